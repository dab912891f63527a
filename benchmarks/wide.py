"""Every interface, on shapes of data that nothing was tuned to. There are no targets here, only times."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.rig import Result, Rig, open_rig, seconds
from clickstream.core.settings import Settings

#: name -> days, events a day, and further arguments of `generate`
SHAPES: dict[str, tuple[int, int, tuple[object, ...]]] = {
    "Tiny: 3 days of 100": (3, 100, ()),
    "Tracker: 10 days of 100,000": (10, 100_000, ("--source", "tracker")),
    "Metrica: 10 days of 100,000": (10, 100_000, ("--source", "metrica")),
    "400 days of 1,000": (400, 1_000, ()),
    "30% repeats: 10 days of 100,000": (10, 100_000, ("--fault", "repeats=0.3")),
    "Late over all history: 50 days of 20,000": (50, 20_000, ("--max-late-days", 50)),
}
ONE_CLIENT = """
    insert into {stg}.hits_raw (raw)
    select toJSONString(map(
        'WatchID', toString(number), 'ClientID', '1', 'UTCEventTime', toString(1772323200 + intDiv(number, 4)),
        'URL', 'https://shop.example/product/' || toString(number % 100)
    ))
    from numbers(FIRST, COUNT)
"""
ORDERS = """
    select toString(number) as order_id, toString(number % 50000) as user_id, 'paid' as status,
        formatDateTime(toDateTime(1772323200 + number * 10, 'UTC'), '%FT%TZ') as created_at, '1990.50' as total
    from numbers(300000)
"""
FORMATS = {"jsonl": "JSONEachRow", "csv": "CSVWithNames", "tsv": "TSVWithNames", "parquet": "Parquet"}


def measure_wide(settings: Settings, folder: Path) -> Iterator[Result]:
    with open_rig(settings) as rig:
        for name, (days, events, options) in SHAPES.items():
            world = ("--events-per-day", events, "--via", "direct", *options)
            rig.run("clickstream", "generate", "--day", 0, "--days", days, *world)
            times = {"first build": rig.time("dbt", "build")}
            rig.run("clickstream", "generate", "--via", "direct")
            times |= {"next day": rig.time("dbt", "build"), "check": rig.time("clickstream", "check")}
            yield _times(name, times | {"erase": erase_one(rig)} | _slowest_mart(rig))
            if name.startswith(("Tiny", "Tracker")):
                yield _times(f"{name}, in Dagster", _jobs(rig, folder))
            rig.run("clickstream", "reset", "--yes")

        rig.warehouse.ensure_staging()
        times = {}
        for step, first, count in [("first build", 0, 1_000_000), ("10,000 more", 1_000_000, 10_000)]:
            rig.execute(ONE_CLIENT.replace("FIRST", str(first)).replace("COUNT", str(count)))
            times[step] = rig.time("dbt", "build")
        yield _times("One client, a million events", times | _slowest_mart(rig))

        times = {}
        for suffix, format in FORMATS.items():
            file = folder / f"orders.{suffix}"
            file.write_bytes(rig.warehouse.client.raw_query(ORDERS, fmt=format))
            times[suffix] = rig.time("clickstream", "load", file)
        yield _times("`load` of 300,000 orders", times | {"their build": rig.time("dbt", "build")})


def _times(name: str, times: dict[str, float]) -> Result:
    return Result(name, "", "; ".join(f"{step} {took:.3g} s" for step, took in times.items()))


def _slowest_mart(rig: Rig) -> dict[str, float]:
    names = [name for (name,) in rig.rows("show tables from {dm}")]
    reads = {name: partial(rig.execute, f"select * from {{dm}}.{name} format Null") for name in names}
    took, name = max((seconds(read), name) for name, read in reads.items())
    return {f"slowest mart to read whole (`{name}`)": took}


def _jobs(rig: Rig, folder: Path) -> dict[str, float]:
    os.environ["DAGSTER_HOME"] = str(folder)
    (folder / "dagster.yaml").write_text("telemetry: {enabled: false}\n")
    execute = ("job", "execute", "--module-name", "clickstream_dagster.definitions", "--job")
    return {
        job: rig.time("dagster", *execute, job) for job in ("next_day", "daily_increment", "full_refresh")
    }


def erase_one(rig: Rig) -> float:
    ((client,),) = rig.rows("select argMax(client_id, events) from {dds}.session")
    return rig.time("clickstream", "erase", "--client-id", client, "--yes")
