"""What a day should leave in a warehouse, small enough to keep and worked out from that day alone."""

import zlib
from dataclasses import dataclass, replace
from datetime import date, datetime
from hashlib import sha256
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clickstream_generator import orders, untidy
from clickstream_generator.audience import LINKS
from clickstream_generator.chance import Ints, Mask
from clickstream_generator.files import json_lines
from clickstream_generator.formats import FORMATS
from clickstream_generator.profile import Profile
from clickstream_generator.text import Text
from clickstream_generator.timeline import date_of, to_datetime
from clickstream_generator.world import Batch, Day, topics_of

ORDER = "order"
"""The one kind of fact that doesn't add up over days: a later day tells of a date's orders anew."""


class Tally(NamedTuple):
    """A set of strings in brief. It ignores their order, and the tallies of disjoint sets add up."""

    size: int = 0
    checksum: int = 0
    """The sum of their CRC-32s, which SQL can work out too."""

    @classmethod
    def of(cls, values: Text) -> "Tally":
        distinct = pc.unique(values).cast(pa.binary()).to_numpy(zero_copy_only=False)
        return cls(len(distinct), sum(map(zlib.crc32, distinct)))

    def plus(self, other: "Tally") -> "Tally":
        return Tally(self.size + other.size, self.checksum + other.checksum)


class MidnightVisit(NamedTuple):
    client_id: str
    midnight: datetime
    events: int


@dataclass(frozen=True)
class DayManifest:
    messages: dict[str, Tally]
    """By topic."""
    content_hash: str
    events: dict[date, Tally]
    """The ids of the events that were first delivered on this day, by the date on which they happened."""
    visits: int
    new_visitors: int
    new_users: int
    midnight_visits: list[MidnightVisit]
    """The visits across a midnight whose last piece came on this day."""
    facts: dict[tuple[str, date], Tally]


_IS_SEARCH_AD = np.array([bool(link.search_ad_of) for link in LINKS])


def _event_ids(day: Day, actions: Mask) -> dict[date, Text]:
    """The ids of those of these actions that are first delivered on this day, by the date of the action."""
    scenes = list(day.scenes(day.traffic.once(actions & day.traffic.is_new)))
    ids = pa.concat_arrays([wire.event_ids(scene) for wire, scene in scenes])
    return _by_date(day, np.concatenate([scene.actions.time for _, scene in scenes]), ids)


def _by_date(day: Day, moments: Ints, values: Text) -> dict[date, Text]:
    days = day.world.timeline.day_at(moments)
    return {date_of(number): values.filter(days == number) for number in np.unique(days).tolist()}


def _by_people(day: Day) -> Mask:
    return ~untidy.is_bot(day.traffic.visits.key)[day.traffic.actions.visit]


def new_event_ids(day: Day) -> dict[date, Text]:
    """People's events that are first delivered on this day, by the date on which they happened."""
    return _event_ids(day, _by_people(day))


def facts(day: Day) -> dict[str, dict[date, Text]]:
    """The truth behind an untidy world, by kind and date. A fact begins with an event's or order's id."""
    if not day.world.profile.untidy:
        return {}
    actions, by_people = day.traffic.actions, _by_people(day)
    arrivals = by_people & actions.opens_visit
    return {
        "bot event": _event_ids(day, ~by_people),
        "arrival": _event_ids(day, arrivals),
        "paid search arrival": _event_ids(
            day, arrivals & _IS_SEARCH_AD[day.traffic.visits.link[actions.visit]]
        ),
        ORDER: _by_date(day, *orders.standing(day.world.chance, day.orders)),
    }


def _midnight_visits(day: Day) -> list[MidnightVisit]:
    traffic, timeline = day.traffic, day.world.timeline
    first = np.flatnonzero(traffic.actions.opens_visit)
    midnight = timeline.midnights(timeline.day_at(traffic.visits.start) + 1)
    crosses = np.maximum.reduceat(traffic.actions.time, first) >= midnight
    completed = np.maximum.reduceat(traffic.first_received_at, first)
    chosen = crosses & (day.start <= completed) & (completed < day.end) & ~traffic.lost_click
    chosen &= ~untidy.is_bot(traffic.visits.key)
    events = np.bincount(traffic.actions.visit)
    found: list[MidnightVisit] = []
    for name, told in traffic.told_by.items():
        rows = chosen & told
        clients = FORMATS[name].client_ids(day.world.chance, traffic.visits.cookie[rows]).to_pylist()
        found += map(MidnightVisit, clients, map(to_datetime, midnight[rows].tolist()), events[rows].tolist())
    return found


def _hashed_topics(profile: Profile) -> tuple[str, ...]:
    """Stored hashes of either of the first two trackers cover the topics of both."""
    return topics_of(replace(profile, source="both") if profile.source in ("tracker", "metrica") else profile)


class Recorder:
    """Sees each batch of a day once, in order, and then gives the day's manifest."""

    def __init__(self, day: Day) -> None:
        self._day = day
        self._tallies: dict[str, Tally] = {}
        self._hashes = {topic: sha256() for topic in _hashed_topics(day.world.profile)}

    def see(self, batch: Batch) -> None:
        self._tallies[batch.topic] = self._tallies.get(batch.topic, Tally()).plus(Tally.of(batch.messages))
        self._hashes[batch.topic].update(json_lines(batch.messages))

    def manifest(self) -> DayManifest:
        traffic = self._day.traffic
        opens = traffic.is_new & traffic.actions.opens_visit & _by_people(self._day)
        begun = traffic.visits[traffic.actions.visit[opens]]
        return DayManifest(
            messages=dict(self._tallies),
            content_hash=sha256(b"".join(part.digest() for part in self._hashes.values())).hexdigest(),
            events={when: Tally.of(ids) for when, ids in new_event_ids(self._day).items()},
            visits=len(begun),
            new_visitors=int((begun.cookie == begun.key).sum()),
            new_users=int((begun.person == begun.key).sum()),
            midnight_visits=_midnight_visits(self._day),
            facts={
                (kind, when): Tally.of(values)
                for kind, dates in facts(self._day).items()
                for when, values in dates.items()
            },
        )


def manifest_of(day: Day) -> DayManifest:
    recorder = Recorder(day)
    for batch in day.batches():
        recorder.see(batch)
    return recorder.manifest()
