"""Builds, queries, disk and memory, against the baseline and against themselves as history grows."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import marts
from benchmarks.rig import Result, Rig, Size, medians, open_rig, ratio
from clickstream.core.settings import Settings
from clickstream.warehouse.connection import DATABASES

#: The baseline joins all of history at once. It gets four times our memory, and still has to spill.
BASELINE_MEMORY = 16 * 2**30
TO_DDS = ("build", "--full-refresh", "--select", "+dds_event", "--resource-type", "model", "seed")
WHOLE = ("build", "--full-refresh")


def measure_pipeline(settings: Settings, size: Size) -> Iterator[Result]:
    roomy, peaks = settings.replace(memory=BASELINE_MEMORY), list[float]()

    def reload() -> float:
        with open_rig(roomy) as rig:
            return rig.with_merges(lambda: _build_baseline(rig))

    def refresh(*arguments: str) -> float:
        with open_rig(settings) as rig:
            took = rig.time("dbt", *arguments)
            peaks.append(rig.peak_memory() / 1e9)
            return took

    with open_rig(settings) as rig:
        grow_to(rig, size, size.days)
    baseline, to_dds, whole = medians(
        size.refreshes, reload, partial(refresh, *TO_DDS), partial(refresh, *WHOLE)
    )
    yield ratio(
        "Full refresh from STG to `dds.event` and `dds.click`: baseline / ours", baseline, to_dds, least=2.5
    )
    yield ratio("Whole `dbt build --full-refresh`: baseline / ours", baseline, whole, least=1.3)
    yield Result("Peak memory of a full refresh", "≤ 2 GB", f"{max(peaks):.2f} GB", max(peaks) <= 2)

    with open_rig(roomy) as rig:
        yield _disk(rig)
        yield from _queries(rig, size)
        rig.execute("drop database {base} sync")

    with open_rig(settings) as rig:
        idle, parse = medians(
            size.repeats, partial(rig.time, "dbt", "build"), partial(rig.time, "dbt", "parse")
        )
        yield ratio("`dbt build` with nothing new / `dbt parse`", idle, parse, most=3)
        daily, early = daily_builds(rig, size)
        yield ratio(
            f"`dbt build` of day {size.days + 1}: baseline's rebuild / ours", baseline, daily, least=10
        )
        yield ratio(f"Day {size.days + 1} / day {size.early_day}", daily, early, most=1.25)


def grow_to(rig: Rig, size: Size, days: int) -> None:
    rig.warehouse.ensure_staging()
    ((played,),) = rig.rows("select count() from {meta}.manifest_v")
    world = ("--events-per-day", size.events_per_day, "--source", "tracker", "--via", "direct")
    rig.time("clickstream", "generate", "--day", played, "--days", days - played, *world)


def daily_builds(rig: Rig, size: Size) -> tuple[float, float]:
    """This warehouse's next days, and those of a young one beside it. A day can be processed only once."""

    def next_day(rig: Rig) -> float:
        rig.run("clickstream", "generate", "--via", "direct")
        return rig.time("dbt", "build")

    with open_rig(rig.warehouse.settings.replace(prefix="young_")) as young:
        grow_to(young, size, size.early_day - 1)
        young.run("dbt", "build")
        old, early = medians(size.repeats, partial(next_day, rig), partial(next_day, young))
        young.run("clickstream", "reset", "--yes")
    return old, early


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
    return Result("Disk, all layers: ours / baseline", "≤ 0.6×", found, ours <= 0.6 * baseline)


def _queries(rig: Rig, size: Size) -> Iterator[Result]:
    ((day,),) = rig.rows("select max(event_date) - 1 from {dds}.event")

    for name, pair in marts.QUERIES.items():
        theirs, ours = medians(size.repeats, *(partial(rig.query_time, sql) for sql in pair))
        yield ratio(f"All-history {name} query: baseline / ours", theirs, ours, least=20)
    pair = marts.THROUGH_THE_CONTRACT, marts.BENEATH_THE_CONTRACT
    through, beneath = medians(15, *(partial(rig.query_time, sql, day=day) for sql in pair))
    yield ratio("One day through `dds.event_v` / the table beneath", through, beneath, most=1.5)
