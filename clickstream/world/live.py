"""Plays the world against the wall clock. A live day sends the very messages of a batch day."""

import time
from collections.abc import Callable, Iterator

from clickstream.core.progress import progress_bar
from clickstream.core.sources import raw_table
from clickstream.delivery.sender import Sender
from clickstream.world.manifest import PlayedDay, load_id
from clickstream.world.play import Stage
from clickstream_generator.formats import FORMATS
from clickstream_generator.timeline import MINUTE, SECOND, to_datetime
from clickstream_generator.world import Batch, Day

_TICK_SECONDS = 0.5
#: Where a message says when it was received, for the sources that have a field of their own.
_STAMPS = {"snowplow": "splitByChar('\\t', raw)[4]", "segment": "JSONExtractString(raw, 'receivedAt')"}


def play_live(stage: Stage, speed: float, announce: Callable[[str], None]) -> Iterator[PlayedDay]:
    """Play the stage's days, `speed` model seconds to a second, and yield each as it ends."""

    def batches(day: Day, sender: Sender) -> Iterator[Batch]:
        resumed_at, began = _reached(stage, day), time.monotonic()
        clock = to_datetime(resumed_at).astimezone(day.world.timeline.zone)
        announce(f"Day {day.number} is live from {clock:%Y-%m-%d %H:%M}, {speed:g} times as fast as life.")
        sent_until = day.start
        with progress_bar(f"Day {day.number}: model minutes", (day.end - day.start) // MINUTE) as advance:
            while sent_until < day.end:
                time.sleep(_TICK_SECONDS)
                now = min(resumed_at + int((time.monotonic() - began) * speed * SECOND), day.end)
                yield from day.batches(sent_until, now)
                sender.flush()
                advance((now - sent_until) / MINUTE)
                sent_until = now

    return stage.play(batches)


def _reached(stage: Stage, day: Day) -> int:
    """The model time that an interrupted day had reached. All before it is sent again, at once."""
    before = stage.manifest.days.get(day.number)
    if before is None or before.finished:
        return day.start
    source = day.world.profile.trackers[0]
    topic = FORMATS[source].TOPICS[-1]
    stamp = _STAMPS.get(source, "JSONExtractString(raw, 'received_at')")
    sql = f"""
        with parseDateTime64BestEffortOrZero({stamp}, 6, 'UTC') as received_at
        select max(toUnixTimestamp64Micro(received_at))
        from {stage.warehouse.table("stg", raw_table(topic))}
        where load_id = {{load_id:String}}
    """
    return max(day.start, int(stage.warehouse.rows(sql, {"load_id": load_id(day.number)})[0][0]))
