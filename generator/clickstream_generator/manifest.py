"""What a day should leave in a warehouse, small enough to keep and worked out from that day alone."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from hashlib import sha256
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clickstream_generator import metrica, tracker
from clickstream_generator.chance import Chance, Ints, Mask
from clickstream_generator.files import json_lines
from clickstream_generator.text import Text
from clickstream_generator.timeline import date_of, to_datetime
from clickstream_generator.world import TOPICS, Batch, Day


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


Ids = Callable[[Chance, Ints], Text]


def _ids(day: Day, keys: Ints, on_metrica: Mask, tracker_ids: Ids, metrica_ids: Ids) -> Text:
    return pc.if_else(on_metrica, metrica_ids(day.world.chance, keys), tracker_ids(day.world.chance, keys))


def new_event_ids(day: Day) -> dict[date, Text]:
    """The events that are first delivered on this day, by the date on which they happened."""
    actions = day.traffic.actions[day.traffic.is_new]
    ids = _ids(day, actions.key, day.traffic.on_metrica[actions.visit], tracker.event_ids, metrica.event_ids)
    happened = day.world.timeline.day_at(actions.time)
    return {date_of(number): ids.filter(happened == number) for number in np.unique(happened).tolist()}


def _midnight_visits(day: Day) -> list[MidnightVisit]:
    traffic, timeline = day.traffic, day.world.timeline
    first = np.flatnonzero(traffic.actions.opens_visit)
    midnight = timeline.midnights(timeline.day_at(traffic.visits.start) + 1)
    crosses = np.maximum.reduceat(traffic.actions.time, first) >= midnight
    completed = np.maximum.reduceat(traffic.first_received_at, first)
    chosen = crosses & (day.start <= completed) & (completed < day.end) & ~traffic.lost_click
    cookies, on_metrica = traffic.visits.cookie[chosen], traffic.on_metrica[chosen]
    clients = _ids(day, cookies, on_metrica, tracker.client_ids, metrica.client_ids).to_pylist()
    events = np.bincount(traffic.actions.visit)[chosen].tolist()
    return list(map(MidnightVisit, clients, map(to_datetime, midnight[chosen].tolist()), events))


class Recorder:
    """Sees each batch of a day once, in order, and then gives the day's manifest."""

    def __init__(self, day: Day) -> None:
        self._day = day
        self._tallies: dict[str, Tally] = {}
        self._hashes = {topic: sha256() for topic in TOPICS}

    def see(self, batch: Batch) -> None:
        self._tallies[batch.topic] = self._tallies.get(batch.topic, Tally()).plus(Tally.of(batch.messages))
        self._hashes[batch.topic].update(json_lines(batch.messages))

    def manifest(self) -> DayManifest:
        traffic = self._day.traffic
        begun = traffic.visits[traffic.actions.visit[traffic.is_new & traffic.actions.opens_visit]]
        return DayManifest(
            messages=dict(self._tallies),
            content_hash=sha256(b"".join(part.digest() for part in self._hashes.values())).hexdigest(),
            events={when: Tally.of(ids) for when, ids in new_event_ids(self._day).items()},
            visits=len(begun),
            new_visitors=int((begun.cookie == begun.key).sum()),
            new_users=int((begun.person == begun.key).sum()),
            midnight_visits=_midnight_visits(self._day),
        )


def manifest_of(day: Day) -> DayManifest:
    recorder = Recorder(day)
    for batch in day.batches():
        recorder.see(batch)
    return recorder.manifest()
