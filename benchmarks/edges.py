"""The ways in, and the command line's own cost."""

import subprocess
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pyarrow as pa
from kafka import KafkaProducer

from benchmarks.rig import Result, Rig, Size, median, open_rig, seconds
from clickstream.delivery import deliver
from clickstream.settings import LOOPBACK, Settings
from tests.servers.apache_kafka import ApacheKafka

DAYS = 5


def measure_edges(settings: Settings, size: Size, folder: Path) -> Iterator[Result]:
    with open_rig(settings) as rig:
        world = ("--day", 0, "--days", DAYS, "--events-per-day", size.events_per_day, "--source", "tracker")
        outs = iter(range(size.repeats))
        took = median(
            size.repeats,
            lambda: rig.time("clickstream", "generate", *world, "--out", folder / f"w{next(outs)}"),
        )
        file = folder / "w0" / "browser_events.jsonl"
        messages = file.read_bytes().splitlines()
        rate = len(messages) / took
        yield Result(
            "Generator, to JSON Lines", "≥ 250,000 events/s", f"{rate:,.0f} events/s", rate >= 250_000
        )

        rig.warehouse.ensure_staging()
        yield _share(
            "`load` of JSON Lines / ClickHouse's own insert", 0.7, len(messages), *_load(rig, size, file)
        )
        for arguments, limit in [(["--help"], 0.3), (["query", "select 1"], 0.5)]:
            took = median(9, lambda a=arguments: seconds(lambda: rig.run("clickstream", *a)))  # type: ignore[misc]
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
                *_kafka(rig, size, broker.address, some),
            )
    finally:
        broker.kill()


def _share(measure: str, least: float, messages: int, ours: float, bare: float) -> Result:
    found = f"{bare / ours:.0%} ({messages / ours:,.0f} / {messages / bare:,.0f} messages/s)"
    return Result(measure, f"≥ {least:.0%}", found, bare / ours >= least)


def _load(rig: Rig, size: Size, file: Path) -> tuple[float, float]:
    port, table = rig.warehouse.settings.port, f"{rig.names['stg']}.browser_raw"
    url = f"http://{LOOPBACK}:{port}/?query=insert+into+{table}+(raw)+format+LineAsString"

    def ours() -> float:
        took = rig.time("clickstream", "load", file, "--mix")
        rig.run("clickstream", "reset", "--yes")
        rig.warehouse.ensure_staging()
        return took

    def bare() -> float:
        with file.open("rb") as lines:
            send = ["curl", "-sSf", "-X", "POST", "-H", "Expect:", "-T", "-", url]
            return rig.with_merges(lambda: subprocess.run(send, stdin=lines, check=True))

    return median(size.repeats, ours), median(size.repeats, bare)


def _kafka(rig: Rig, size: Size, address: str, messages: list[bytes]) -> tuple[float, float]:
    def ours(part: list[bytes]) -> None:
        deliver(rig.warehouse, "browser_events", pa.array(part), via="kafka", load_id="")

    def bare() -> None:
        with closing(KafkaProducer(bootstrap_servers=address, batch_size=2**19, linger_ms=20)) as producer:
            for message in messages:
                producer.send("unread", message)
            producer.flush()

    ours(messages[:1])  # The consumer joins its group once, not with every delivery.
    return median(size.repeats, lambda: seconds(lambda: ours(messages))), median(
        size.repeats, lambda: seconds(bare)
    )
