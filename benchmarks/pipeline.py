"""Builds, queries, disk and memory, against the baseline and against themselves as history grows."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks import marts
from benchmarks.rig import Result, Rig, Size, median, open_rig, ratio, seconds
from clickstream.settings import Settings
from clickstream.warehouse import DATABASES

#: The baseline joins all of history at once. It gets four times our memory, and still has to spill.
BASELINE_MEMORY = 16 * 2**30
TO_DDS = ("run", "--full-refresh", "--select", "+dds_event")


def measure_pipeline(settings: Settings, size: Size) -> Iterator[Result]:
    with open_rig(settings) as rig:
        _grow_to(rig, size, size.early_day - 1)
        early = _daily_build(rig, size)
        _grow_to(rig, size, size.days, build=False)

    with open_rig(settings.replace(memory=BASELINE_MEMORY)) as rig:
        baseline = median(size.refreshes, lambda: rig.with_merges(lambda: _build_baseline(rig)))

    with open_rig(settings) as rig:
        to_dds = median(size.refreshes, lambda: rig.time("dbt", *TO_DDS))
        yield ratio(
            "Full refresh from STG to `dds.event` and `dds.click`: baseline / ours", baseline, to_dds, least=5
        )
        whole = median(size.refreshes, lambda: rig.time("dbt", "build", "--full-refresh"))
        yield ratio("Whole `dbt build --full-refresh`: baseline / ours", baseline, whole, least=2)
        peak = rig.peak_memory() / 1e9
        yield Result("Peak memory of a full refresh", "≤ 2 GB", f"{peak:.2f} GB", peak <= 2)
        yield _disk(rig)

    with open_rig(settings.replace(memory=BASELINE_MEMORY)) as rig:
        yield from _queries(rig, size)
        rig.execute("drop database {base} sync")

    with open_rig(settings) as rig:
        idle, parse = (median(size.repeats, lambda c=c: rig.time("dbt", c)) for c in ("build", "parse"))  # type: ignore[misc]
        yield ratio("`dbt build` with nothing new / `dbt parse`", idle, parse, most=3)
        daily = _daily_build(rig, size)
        yield ratio(
            f"`dbt build` of day {size.days + 1}: baseline's rebuild / ours", baseline, daily, least=10
        )
        yield ratio(f"Day {size.days + 1} / day {size.early_day}", daily, early, most=1.3)

    if size.late_day:
        with open_rig(settings) as rig:
            _grow_to(rig, size, size.late_day - 1, build=False)
        with open_rig(settings) as rig:
            late_refresh = rig.time("dbt", "build", "--full-refresh")
            peak, growth = rig.peak_memory() / 1e9, (size.late_day - 1) / size.days
            found = f"{peak:.2f} GB; {late_refresh / whole:.2f}× the time for {growth:.1f}× the days"
            met = peak * 1e9 < settings.memory and late_refresh / whole <= 1.1 * growth
            yield Result(
                f"Full refresh of {size.late_day - 1} days", "< 4 GiB, time in proportion", found, met
            )
            yield ratio(
                f"Day {size.late_day} / day {size.early_day}", _daily_build(rig, size), early, most=1.6
            )


def _grow_to(rig: Rig, size: Size, days: int, build: bool = True) -> None:
    rig.warehouse.ensure_staging()
    ((played,),) = rig.rows("select count() from {meta}.manifest_v")
    world = ("--events-per-day", size.events_per_day, "--source", "tracker", "--via", "direct")
    rig.run("clickstream", "generate", "--day", played, "--days", days - played, *world)
    if build:
        rig.run("dbt", "build")


def _daily_build(rig: Rig, size: Size) -> float:
    """A day can be absorbed only once, so the median is over consecutive days."""
    times = []
    for _ in range(size.repeats):
        rig.run("clickstream", "generate", "--via", "direct")
        times.append(rig.time("dbt", "build"))
    return statistics.median(times)


def _build_baseline(rig: Rig) -> None:
    rig.execute("create database if not exists {base}")
    for statement in Path(__file__).with_name("baseline.sql").read_text().split(";\n")[:-1]:
        rig.execute(statement, max_insert_threads=2)


def _disk(rig: Rig) -> Result:
    ((events, theirs),) = rig.rows(
        "select (select count() from {dds}.event), (select count() from {base}.dds_event)"
    )
    if abs(events - theirs) > events / 500:  # It keeps a few events with impossible times, which we reject.
        raise RuntimeError(
            f"The baseline has {theirs} events and we have {events}: they did not do the same work."
        )
    ours, baseline = rig.bytes_in(*DATABASES) / events, rig.bytes_in("stg", "base") / events
    found = f"{ours / baseline:.2f}× ({ours:.0f} / {baseline:.0f} bytes an event, {rig.bytes_in('stg') / events:.0f} of each in STG)"
    return Result("Disk, all layers: ours / baseline", "≤ 0.5×", found, ours <= baseline / 2)


def _queries(rig: Rig, size: Size) -> Iterator[Result]:
    ((day,),) = rig.rows("select max(event_date) - 1 from {dds}.event")

    def time(sql: str, repeats: int) -> float:
        return median(repeats, lambda: seconds(lambda: rig.rows(sql, day=day)))

    for name, (theirs, ours) in marts.QUERIES.items():
        yield ratio(
            f"All-history {name} query: baseline / ours", time(theirs, size.repeats), time(ours, 9), least=20
        )
    through, beneath = time(marts.THROUGH_THE_CONTRACT, 15), time(marts.BENEATH_THE_CONTRACT, 15)
    yield ratio("One day through `dds.event_v` / the table beneath", through, beneath, most=1.5)
