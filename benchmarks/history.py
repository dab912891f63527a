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
    short, long = (_refresh_per_day(settings, size, days) for days in (size.days, size.late_day))
    yield ratio(
        f"Full refresh, time for each day of history: at {size.late_day} days / at {size.days}",
        long,
        short,
        most=1.1,
    )
    with open_rig(settings) as rig:
        yield _growth(size, *_days_after_a_year(rig, size, built=size.late_day))


def _refresh_per_day(settings: Settings, size: Size, days: int) -> float:
    with open_rig(settings) as rig:
        grow_to(rig, size, days)
        return statistics.median(rig.time("dbt", *WHOLE) for _ in range(size.refreshes)) / days


def _days_after_a_year(rig: Rig, size: Size, built: int) -> tuple[float, float]:
    for days in [*range(built + QUARTER, size.year - 1, QUARTER), size.year - 1]:
        grow_to(rig, size, days)
        rig.time("dbt", "build")
    return daily_builds(rig, size)


def _growth(size: Size, daily: float, early: float) -> Result:
    at = f"at {size.events_per_day:,} events a day"
    return ratio(f"Day {size.year} / day {size.early_day}, {at}", daily, early, most=1.25)
