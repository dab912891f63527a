"""One very large day, and the smallest pieces of work."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from benchmarks.pipeline import grow_to
from benchmarks.rig import Result, Size, medians, open_rig, ratio
from benchmarks.wide import erase_one
from clickstream.core.settings import Settings

A_HUNDRED_HITS = """
    insert into {stg}.hits_raw (raw)
    select toJSONString(map(
        'WatchID', toString(rand64()), 'ClientID', toString(number % 20), 'URL', 'https://shop.example/',
        'UTCEventTime', toString(toUnixTimestamp((select max(session_start) from {dds}.session)) - number)
    ))
    from numbers(100)
"""


def measure_big_day(settings: Settings, size: Size) -> Iterator[Result]:
    """A build that runs out of memory stops the benchmark."""
    with open_rig(settings.replace(memory=2 * 2**30)) as rig:
        world = ("--events-per-day", size.big_day, "--source", "tracker", "--via", "direct")
        rig.run("clickstream", "generate", "--day", 2, *world)  # A Tuesday, which is above the mean.
        took = rig.time("dbt", "build")
        ((events,),) = rig.rows("select max(events) from {dds}.event_daily")
        found = f"{events:,} events, in {took:.0f} s"
        yield Result("One day under `CLICKSTREAM_MEMORY=2GiB`", "10 million events", found, events >= 10**7)


def measure_small_work(settings: Settings, size: Size) -> Iterator[Result]:
    size = replace(size, events_per_day=size.small_day)
    with open_rig(settings) as rig:

        def build_a_hundred() -> float:
            rig.execute(A_HUNDRED_HITS)
            return rig.time("dbt", "build")

        grow_to(rig, size, size.early_day - 1)
        rig.run("dbt", "build")
        rig.run("clickstream", "generate", "--via", "direct")
        daily = rig.time("dbt", "build")
        yield ratio(
            f"`erase` of one person / the build of day {size.early_day}", erase_one(rig), daily, most=2
        )
        few, parse = medians(size.repeats, build_a_hundred, partial(rig.time, "dbt", "parse"))
        yield ratio("`dbt build` of 100 new events / `dbt parse`", few, parse, most=4)
