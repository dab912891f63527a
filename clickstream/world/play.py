"""Plays model days into STG."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from filelock import FileLock, Timeout

from clickstream.core.errors import ClickstreamError
from clickstream.core.progress import progress_bar
from clickstream.delivery import Via, open_sender
from clickstream.delivery.guards import refuse_mixing
from clickstream.delivery.sender import Sender
from clickstream.warehouse.connection import Warehouse
from clickstream.world.manifest import Manifest, PlayedDay, load_id, read_manifest, record
from clickstream.world.options import WorldOptions, day_range
from clickstream_generator.formats import FORMATS
from clickstream_generator.manifest import Recorder
from clickstream_generator.profile import MAX_DAYS, Profile
from clickstream_generator.world import Batch, Day, World, topics_of

SAME_WORLD = WorldOptions()
"""Asks for nothing: the warehouse's own world, or the default one."""


class WorldBusy(ClickstreamError):
    pass


def _at_once(day: Day, _: Sender) -> Iterator[Batch]:
    with progress_bar(f"Day {day.number}, {day.date}: events", len(day.traffic.deliveries)) as advance:
        for batch in day.batches():
            yield batch
            if any(batch.topic == wire.TOPICS[-1] for wire in FORMATS.values()):
                advance(len(batch.messages))


@dataclass(frozen=True)
class Stage:
    """The sole right to play a warehouse's world, with everything that could refuse it behind us."""

    warehouse: Warehouse
    world: World
    manifest: Manifest
    options: WorldOptions
    days: range
    via: Via

    def _day(self, number: int) -> Day:
        before = self.manifest.days.get(number)
        return self.world.day(number, self.options.incidents(number, before.incidents if before else None))

    def play(self, batches: Callable[[Day, Sender], Iterable[Batch]] = _at_once) -> Iterator[PlayedDay]:
        """Send each day's batches, and yield the day once it is in STG and in the manifest."""
        with open_sender(self.warehouse, self.via) as sender:
            for day in map(self._day, self.days):
                before = self.manifest.days.get(day.number)
                # An exact replay leaves the day whole, wherever it is interrupted.
                if before is None or before.incidents != day.incidents:
                    record(self.warehouse, day, None)
                recorder = Recorder(day)
                for batch in batches(day, sender):
                    sender.send(batch.topic, batch.messages, load_id=load_id(day.number))
                    recorder.see(batch)
                sender.flush()
                record(self.warehouse, day, recorder.manifest())
                yield read_manifest(self.warehouse).days[day.number]


@contextmanager
def take_stage(
    warehouse: Warehouse,
    first: int | None = None,
    count: int | None = 1,
    options: WorldOptions = SAME_WORLD,
    via: Via | None = None,
    mix: bool = False,
) -> Iterator[Stage]:
    """Get ready to play days, or refuse to. Nothing is sent yet.

    Without `first` they start at the first missing day, and without `count` they go on to the world's end.
    """
    settings = warehouse.settings
    via = Via(via or (Via.kafka if settings.kafka else Via.direct))
    with _sole_player(warehouse):
        manifest = read_manifest(warehouse)
        profile = options.profile(manifest.profile, settings.timezone)
        first = manifest.next_day if first is None else first
        days = day_range(first, max(MAX_DAYS - first, 1) if count is None else count)
        for replayed in manifest.days.keys() & days:
            options.incidents(replayed, manifest.days[replayed].incidents)
        _require_topics(warehouse, profile)
        refuse_mixing(warehouse, invented=True, mix=mix, via=via)
        yield Stage(warehouse, World(profile), manifest, options, days, via)


def play_days(
    warehouse: Warehouse,
    days: range | None = None,
    options: WorldOptions = SAME_WORLD,
    via: Via | None = None,
    mix: bool = False,
) -> list[PlayedDay]:
    """Play these days, by default the first missing one, and return when they are in STG."""
    first, count = (None, 1) if days is None else (days.start, len(days))
    with take_stage(warehouse, first, count, options, via, mix) as stage:
        return list(stage.play())


@contextmanager
def _sole_player(warehouse: Warehouse) -> Iterator[None]:
    # Not the writers' lock: builds must go on under a live stream.
    lock = FileLock(warehouse.settings.home / f"{warehouse.settings.prefix}world.lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise WorldBusy(
            "Another command is playing this world, live or a day at a time. Stop it, or let it finish."
        ) from None
    try:
        yield
    finally:
        lock.release()


def _require_topics(warehouse: Warehouse, profile: Profile) -> None:
    for topic in topics_of(profile):
        if warehouse.settings.topic_name(topic) is None:
            raise ClickstreamError(
                f"A world with source {profile.source} needs the topic {topic}, "
                "which CLICKSTREAM_TOPICS switches off."
            )
