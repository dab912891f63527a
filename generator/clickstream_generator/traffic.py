"""The actions that reach the collector on one day: on time, late, repeated or in conflict."""

from dataclasses import dataclass, replace

import numpy as np

from clickstream_generator import untidy
from clickstream_generator.actions import LONGEST_VISIT, Actions, draw_actions, with_followers
from clickstream_generator.chance import Chance, Ints, Mask
from clickstream_generator.columns import Columns
from clickstream_generator.profile import Incidents, Profile
from clickstream_generator.timeline import DAY, HOUR, MINUTE, SECOND, Timeline
from clickstream_generator.visits import Visits, draw_visits

_NETWORK = {0: 0.02 * SECOND, 0.9: 0.3 * SECOND, 1: 2 * SECOND}
_RETRY = {0: SECOND, 0.7: 30 * SECOND, 0.95: 10 * MINUTE, 1: HOUR}
_LAST_MESSAGE = LONGEST_VISIT + HOUR + MINUTE
"""After this long, a visit that stayed online has sent everything, repeats included."""
_HELD_BACK = 0.6
"""The share of an offline visit's actions, its first aside, that wait for the connection."""
_LATE_IF_OFFLINE = _HELD_BACK * 0.8
_HIDE_BOTS = ("metrica", "ga4")
"""These services leave known bots out of their exports."""


@dataclass(frozen=True)
class Deliveries(Columns):
    action: Ints
    """A row of the day's actions."""
    received_at: Ints
    time: Ints
    """The action's time as this delivery states it."""
    other_language: Mask


class Traffic:
    """`visits` and `actions` hold every visit that may send something on the day, whole."""

    def __init__(self, profile: Profile, timeline: Timeline, day: int, incidents: Incidents) -> None:
        self.chance = chance = Chance(profile.seed)
        self.profile, self._timeline = profile, timeline
        self._start, self._end = timeline.midnight(day), timeline.midnight(day + 1)

        earliest = max(day - profile.max_late_days - 2, 0)
        keys = [self._still_sending(self._visits_of(earlier)) for earlier in range(earliest, day)]
        visits = draw_visits(chance, timeline, np.concatenate([*keys, self._visits_of(day)]))
        self.visits: Visits = untidy.disguised(chance, visits) if profile.untidy else visits
        actions = draw_actions(chance, self.visits)
        actions = with_followers(actions) if profile.marketing else actions
        self.actions: Actions = actions[~actions.blocked]

        self.first_received_at = self._first_received_at()
        self.is_new = self._today(self.first_received_at)
        """For each action, whether this is the day of its first delivery."""
        self.deliveries = self._deliveries(incidents.conflicting_versions)

        self.told_by = self._told_by(self.visits.cookie)
        """For each of the world's trackers, its visits."""
        self.lacks_geo = chance.happens("missing geo", self.visits.key, profile.faults.missing_geo)
        self.lost_click = self._lost_clicks(incidents.lost_clicks)

    def _told_by(self, cookies: Ints) -> dict[str, Mask]:
        if self.profile.source != "both":
            return {self.profile.source: np.ones(len(cookies), bool)}
        on_metrica = self.chance.happens("tracker", cookies, 0.5)
        return {"tracker": ~on_metrica, "metrica": on_metrica}

    def _visits_of(self, day: int) -> Ints:
        keys = self._timeline.visits_of(day)
        if not self.profile.untidy:
            return keys
        bots = untidy.bot_visits(self.chance, keys)
        shown = [bots[told] for name, told in self._told_by(bots).items() if name not in _HIDE_BOTS]
        return np.sort(np.concatenate([keys, *shown]))

    def _today(self, moments: Ints) -> Mask:
        return (self._start <= moments) & (moments < self._end)

    def _offline(self, keys: Ints) -> Mask:
        return self.chance.happens("offline", keys, self.profile.faults.late_events / _LATE_IF_OFFLINE)

    def _time_offline(self, keys: Ints) -> Ints:
        longest = self.profile.max_late_days * DAY - MINUTE
        quantiles = {0: MINUTE, 0.35: 15 * MINUTE, 0.6: 2 * HOUR, 0.8: 10 * HOUR, 1: longest}
        return self.chance.amount("time offline", keys, quantiles)

    def _still_sending(self, keys: Ints) -> Ints:
        """Those of an earlier day's visits that may deliver today, found without working them out."""

        def reach_today(keys: Ints, delay: Ints | int) -> Ints:
            start = self._timeline.moment_in_block(keys, self.chance.uniform("start", keys)) + delay
            return keys[(start < self._end) & (start + _LAST_MESSAGE >= self._start)]

        offline = keys[self._offline(keys)]
        late = reach_today(offline, self._time_offline(offline))
        ended_long_ago = not len(reach_today(keys[-1:], 3 * HOUR))
        return late if ended_long_ago else np.union1d(late, reach_today(keys, 0))

    def _first_received_at(self) -> Ints:
        chance, actions, keys = self.chance, self.actions, self.visits.key
        # A visit's first action is never late: its page has just loaded. So the manifest can count a
        # visit, and a new visitor, on the day of that action and remember nothing.
        held = self._offline(keys)[actions.visit] & chance.happens("held", actions.key, _HELD_BACK)
        delay = np.where(held & ~actions.opens_visit, self._time_offline(keys)[actions.visit], 0)
        return actions.time + delay + chance.amount("network", actions.key, _NETWORK)

    def _lost_clicks(self, share: float) -> Mask:
        """Random tracker visits that hold `share` of the day's tracker events.

        A coin for each visit would let one long visit make five times that share of a small day.
        """
        if not share or "tracker" not in self.told_by:
            return np.zeros(len(self.visits), bool)
        sending = self.actions.visit[self._deliveries(conflict_share=0).action]
        events = np.bincount(sending, minlength=len(self.visits)) * self.told_by["tracker"]
        order = np.argsort(self.chance.bits("lost", self.visits.key))
        lost = np.empty(len(events), bool)
        lost[order] = np.cumsum(events[order]) - events[order] / 2 < share * events.sum()
        return lost & (events > 0)

    def once(self, actions: Mask) -> Deliveries:
        """The first delivery of each of these actions."""
        rows = np.flatnonzero(actions)
        return Deliveries(
            rows, self.first_received_at[rows], self.actions.time[rows], np.zeros(len(rows), bool)
        )

    def _deliveries(self, conflict_share: float) -> Deliveries:
        chance, actions = self.chance, self.actions
        first = self.once(np.ones(len(actions), bool))

        repeats = first[chance.happens("repeat", actions.key, self.profile.faults.repeats)]
        retry = chance.amount("retry", actions.key[repeats.action], _RETRY)
        repeats = replace(repeats, received_at=repeats.received_at + retry)

        conflicts = first[self.is_new & chance.happens("conflict", actions.key, conflict_share)]
        moved = chance.happens("moved", actions.key[conflicts.action], 0.5)
        next_midnight = self._timeline.midnights(self._timeline.day_at(conflicts.time) + 1)
        moved &= conflicts.time + SECOND < next_midnight
        conflicts = Deliveries(
            conflicts.action, conflicts.received_at + 5 * SECOND, conflicts.time + moved * SECOND, ~moved
        )

        sent = Deliveries.stack([first, repeats, conflicts])
        sent = sent[self._today(sent.received_at)]
        return sent[np.argsort(sent.received_at, kind="stable")]
