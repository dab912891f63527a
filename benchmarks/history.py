"""How the cost of a refresh, a daily build and an erasure grows with a year of history."""

import statistics
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.pipeline import WHOLE, daily_builds, grow_to
from benchmarks.rig import Result, Rig, Size, open_rig, ratio
from benchmarks.wide import erase_one
from clickstream.core.settings import Settings

#: History is loaded and built this many days at a time.
QUARTER = 91


def measure_year(settings: Settings, size: Size) -> Iterator[Result]:
    size = replace(size, events_per_day=size.small_day)
    with open_rig(settings) as rig:
        daily, early = _days_after_a_year(rig, size, built=0)
        yield _growth(size, daily, early)
        yield ratio(
            f"`erase` of one person / the build of day {size.year}, at {size.events_per_day:,} events a day",
            erase_one(rig),
            daily,
            most=2,
        )


def measure_busy_year(settings: Settings, size: Size) -> Iterator[Result]:
    short, _ = _refresh_per_day(settings, size, size.days)
    long, peak = _refresh_per_day(settings, size, size.late_day)
    yield ratio(
        f"Full refresh, time for each day of history: at {size.late_day} days / at {size.days}",
        long,
        short,
        most=1.1,
    )
    yield Result(
        f"Peak memory of a full refresh of {size.late_day} days", "< 4 GB", f"{peak:.2f} GB", peak < 4
    )
    with open_rig(settings) as rig:
        yield _growth(size, *_days_after_a_year(rig, size, built=size.late_day))


def _refresh_per_day(settings: Settings, size: Size, days: int) -> tuple[float, float]:
    """The seconds for each day of history, and the peak in GB of an engine that only refreshes."""
    with open_rig(settings) as rig:
        grow_to(rig, size, days)
    with open_rig(settings) as rig:
        took = statistics.median(rig.time("dbt", *WHOLE) for _ in range(size.refreshes))
        return took / days, rig.peak_memory() / 1e9


def _days_after_a_year(rig: Rig, size: Size, built: int) -> tuple[float, float]:
    for days in [*range(built + QUARTER, size.year - 1, QUARTER), size.year - 1]:
        grow_to(rig, size, days)
        rig.time("dbt", "build")
    return daily_builds(rig, size)


def _growth(size: Size, daily: float, early: float) -> Result:
    at = f"at {size.events_per_day:,} events a day"
    return ratio(f"Day {size.year} / day {size.early_day}, {at}", daily, early, most=1.25)
