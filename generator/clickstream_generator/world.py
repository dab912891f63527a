"""A world and its days."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clickstream_generator import costs, orders
from clickstream_generator.chance import Chance, Ints
from clickstream_generator.formats import FORMATS, Format
from clickstream_generator.garbage import with_garbage
from clickstream_generator.profile import NO_INCIDENTS, Incidents, Profile, require_day
from clickstream_generator.scene import Scene
from clickstream_generator.text import Text
from clickstream_generator.timeline import Timeline, date_of
from clickstream_generator.traffic import Deliveries, Traffic

TOPICS = (*(topic for each in FORMATS.values() for topic in each.TOPICS), orders.TOPIC, costs.TOPIC)

_ACTIONS_PER_BATCH = 32_768


class Batch(NamedTuple):
    topic: str
    messages: Text
    """In the order in which they are received."""


def topics_of(profile: Profile) -> tuple[str, ...]:
    """In the order of sending."""
    tracked = (topic for name in profile.trackers for topic in FORMATS[name].TOPICS)
    return (*tracked, orders.TOPIC, *[costs.TOPIC] * profile.marketing)


class World:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.chance = Chance(profile.seed)
        self.timeline = Timeline(profile, self.chance)

    def day(self, number: int, incidents: Incidents = NO_INCIDENTS) -> "Day":
        return Day(self, number, incidents)


class Day:
    """All that the collector receives between two midnights of the world's zone.

    `start` and `end` are microseconds since the epoch. Only numbers are held; text is made batch by batch.
    """

    def __init__(self, world: World, number: int, incidents: Incidents) -> None:
        require_day(number)
        self.world, self.number, self.incidents = world, number, incidents
        self.date = date_of(number)
        self.start, self.end = world.timeline.midnight(number), world.timeline.midnight(number + 1)
        self.traffic = Traffic(world.profile, world.timeline, number, incidents)
        self.orders = orders.draw_orders(world.chance, world.timeline, number, world.profile.untidy)
        self.costs = (
            costs.draw_costs(world.chance, world.timeline, number) if world.profile.marketing else None
        )

    @property
    def events(self) -> int:
        """How many events are delivered for the first time on this day."""
        return int(self.traffic.is_new.sum())

    def windows(self, start: int | None = None, end: int | None = None) -> list[tuple[int, int]]:
        """The day, or a part of it, cut into spans of time whose messages take little memory."""
        start, end = self.start if start is None else start, self.end if end is None else end
        cuts = self.traffic.deliveries.received_at[_ACTIONS_PER_BATCH::_ACTIONS_PER_BATCH].tolist()
        return list(pairwise([start, *(cut for cut in cuts if start < cut < end), end]))

    def batches(self, start: int | None = None, end: int | None = None) -> Iterator[Batch]:
        """The messages received in [start, end), by default all. How a day is cut never changes them."""
        for window in self.windows(start, end):
            yield from self._render(window)

    def scenes(self, sent: Deliveries) -> Iterator[tuple[Format, Scene]]:
        """The deliveries, shared out among the world's trackers."""
        for name, told in self.traffic.told_by.items():
            yield FORMATS[name], Scene(self.traffic, sent[told[self.traffic.actions.visit[sent.action]]])

    def _render(self, window: tuple[int, int]) -> Iterator[Batch]:
        def within(moments: Ints) -> slice:
            return slice(*np.searchsorted(moments, window))

        deliveries, chance, profile = self.traffic.deliveries, self.world.chance, self.world.profile
        rendered = [
            wire.render(scene) for wire, scene in self.scenes(deliveries[within(deliveries.received_at)])
        ]
        placed = self.orders[within(self.orders.received_at)]
        for topics in (*rendered, orders.render(chance, placed, self.number, profile.untidy)):
            for topic, sent in topics.items():
                if len(messages := with_garbage(chance, profile.faults.garbage, topic, *sent)):
                    yield Batch(topic, messages)
        if self.costs and len(reported := self.costs[0][within(self.costs[1])]):
            yield Batch(costs.TOPIC, reported)
