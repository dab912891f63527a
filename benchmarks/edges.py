"""The ways in, and the command line's own cost."""

import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import pyarrow as pa
from kafka import KafkaProducer

from benchmarks.rig import Result, Rig, Size, medians, open_rig, seconds
from clickstream.core.settings import LOOPBACK, Settings
from clickstream.delivery import deliver
from clickstream.delivery.kafka import PRODUCER_OPTIONS
from tests.servers.apache_kafka import ApacheKafka

DAYS = 5


def measure_edges(settings: Settings, size: Size, folder: Path) -> Iterator[Result]:
    with open_rig(settings) as rig:
        (took,) = medians(size.repeats, partial(_generate, rig, size, folder / "world"))
        file = folder / "world" / "browser_events.jsonl"
        messages = file.read_bytes().splitlines()
        rate = len(messages) / took
        yield Result(
            "Generator, to JSON Lines", "≥ 250,000 events/s", f"{rate:,.0f} events/s", rate >= 250_000
        )

        rig.warehouse.ensure_staging()
        yield _share(
            "`load` of JSON Lines / ClickHouse's own insert", 0.7, len(messages), _load(rig, size, file)
        )
        for arguments, limit in [(["--help"], 0.3), (["query", "select 1"], 0.5)]:
            (took,) = medians(9, partial(seconds, partial(rig.run, "clickstream", *arguments)))
            yield Result(f"`clickstream {arguments[0]}`", f"≤ {limit} s", f"{took:.2f} s", took <= limit)

    (folder / "kafka").mkdir()
    broker = ApacheKafka(folder / "kafka")
    broker.start()
    try:
        with broker.admin() as admin:
            admin.create_topics({"unread": {"num_partitions": 4, "replication_factor": 1}})
        with open_rig(settings.replace(prefix="kafka_", kafka_bootstrap_servers=broker.address)) as rig:
            some = messages[: 2 * size.events_per_day]
            yield _share(
                "Apache Kafka to STG / a bare send loop",
                0.8,
                len(some),
                _kafka(rig, size, broker.address, some),
            )
    finally:
        broker.kill()


def _generate(rig: Rig, size: Size, out: Path) -> float:
    shutil.rmtree(out, ignore_errors=True)
    world = ("--day", 0, "--days", DAYS, "--events-per-day", size.events_per_day, "--source", "tracker")
    return rig.time("clickstream", "generate", *world, "--out", out)


def _share(measure: str, least: float, messages: int, times: list[float]) -> Result:
    ours, bare = times
    found = f"{bare / ours:.0%} ({messages / ours:,.0f} / {messages / bare:,.0f} messages/s)"
    return Result(measure, f"≥ {least:.0%}", found, bare / ours >= least)


def _load(rig: Rig, size: Size, file: Path) -> list[float]:
    port, table = rig.warehouse.settings.port, f"{rig.names['stg']}.browser_raw"
    url = f"http://{LOOPBACK}:{port}/?query=insert+into+{table}+(raw)+format+LineAsString"

    def on_empty_stg(work: Callable[[], object]) -> float:
        rig.execute("truncate table {stg}.browser_raw sync")
        rig.execute("truncate table {meta}.load sync")
        return rig.with_merges(work)

    def bare() -> None:
        with file.open("rb") as lines:
            subprocess.run(
                ["curl", "-sSf", "-X", "POST", "-H", "Expect:", "-T", "-", url], stdin=lines, check=True
            )

    ours = partial(rig.run, "clickstream", "load", file)
    return medians(size.repeats, partial(on_empty_stg, ours), partial(on_empty_stg, bare))


def _kafka(rig: Rig, size: Size, address: str, messages: list[bytes]) -> list[float]:
    def ours(part: list[bytes]) -> None:
        deliver(rig.warehouse, "browser_events", pa.array(part), via="kafka", load_id="")

    def bare() -> None:
        with closing(KafkaProducer(bootstrap_servers=address, **PRODUCER_OPTIONS)) as producer:
            for message in messages:
                producer.send("unread", message)
            producer.flush()

    ours(messages[:1])  # The consumer joins its group once, not with every delivery.
    return medians(size.repeats, partial(seconds, partial(ours, messages)), partial(seconds, bare))
