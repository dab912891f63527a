"""Delivery through Kafka, confirmed by finding the messages' offsets in STG."""

import itertools
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from filelock import FileLock
from kafka import KafkaProducer

from clickstream.core.errors import ClickstreamError
from clickstream.core.sources import raw_table
from clickstream.delivery.broker import Broker
from clickstream.delivery.rewind import rewind_recreated_topics
from clickstream.delivery.sender import Chunk, Sender
from clickstream.warehouse.connection import Warehouse
from clickstream.warehouse.consumers import consumers

PRODUCER_OPTIONS = {"compression_type": "lz4", "batch_size": 2**18, "linger_ms": 20, "metrics_enabled": False}
PARCEL_BYTES = 2**19
#: Each parcel on its way is a parameter of the query that looks for them.
MAX_PARCELS = 256
#: The built-in broker silently drops all but the last 5 MiB of a partition, so no more may be on the way.
BUILT_IN_WINDOW_BYTES = 9 * 2**19
#: A real broker keeps everything. The window only bounds our memory.
WINDOW_BYTES = 16 * 2**20
#: What a record takes beyond its value and its shared headers: framing, and the header with its line.
_RECORD_OVERHEAD = 40

# Offsets restart with the built-in broker or a new topic, so older rows may have the same ones as ours.
# A batch's id is the time at which the consumer began to wait for it, which may be before we send.
# Ours therefore come after their partition's last batch, or, if that is old, after a minute ago.
_LAST_BATCHES = """
    with toUInt64(toUnixTimestamp64Micro(now64(6) - interval 1 minute)) as recently
    select recently, maxMap(map(kafka_partition, batch_id))
    from {table}
    where batch_id > recently and kafka_topic = {{name:String}}
"""
_ARRIVED = """
    select parcel
    from {table}
    array join {{parcels:Array(Tuple(UInt32, UInt64, UInt64, UInt64, UInt64))}} as parcel
    where batch_id > {{after:UInt64}}
        and kafka_topic = {{name:String}}
        and kafka_partition = parcel.1
        and kafka_offset between parcel.2 and parcel.3
        and batch_id > parcel.5
    group by parcel
    -- Other producers' messages may lie between ours, so the count alone could be reached too early.
    having uniqExact(kafka_offset) >= parcel.4 and max(kafka_offset) = parcel.3
"""


@dataclass(eq=False)
class Parcel:
    """Messages on their way through one partition."""

    topic: str
    partition: int
    size: int
    count: int
    after: int  # It will be in a batch with a higher id.
    futures: list[Any]  # Until the broker has acknowledged them all, and `offsets` is set.
    offsets: range = range(0)


class KafkaSender(Sender):
    def __init__(self, warehouse: Warehouse) -> None:
        super().__init__(warehouse)
        settings = warehouse.settings
        if not settings.kafka:
            raise ClickstreamError("CLICKSTREAM_KAFKA is false, so nothing reads Kafka. Use --via direct.")
        self._broker = Broker(warehouse)
        self._broker.create_missing_topics()
        warehouse.ensure_staging()
        rewind_recreated_topics(warehouse)
        # The built-in broker is private to a home, whose warehouses must not get each other's messages.
        self._addressee = {"warehouse": warehouse.identity()} if self._broker.built_in else {}
        self._window = BUILT_IN_WINDOW_BYTES if self._broker.built_in else WINDOW_BYTES
        self._turn = FileLock(settings.home / "broker.lock")
        self._names = settings.topic_names()
        self._pending: list[Parcel] = []
        self._next_offset: Counter[tuple[str, int]] = Counter()
        self._rotation = itertools.count()
        with self._broker.naming_failures():
            self._producer = KafkaProducer(**self._broker.options(), **PRODUCER_OPTIONS)

    def _send(self, chunk: Chunk) -> None:
        if self._broker.built_in and not self._turn.is_locked:
            self._turn.acquire()  # Two senders at once would overfill the window.
        name = self._names[chunk.topic]
        headers = [(key, value.encode()) for key, value in (chunk.origin | self._addressee).items()]
        overhead = _RECORD_OVERHEAD + sum(len(key) + len(value) + 4 for key, value in headers)
        ((recently, last_batches),) = self._ask(_LAST_BATCHES, chunk.topic)
        with self._broker.naming_failures():
            partitions = len(self._producer.partitions_for(name))
            for rows, size in _parcels(chunk.rows, overhead):
                # Kafka keeps order within a partition only, and in a file the later line wins.
                partition = 0 if "file" in chunk.origin else next(self._rotation) % partitions
                self._make_room(chunk.topic, partition, size)
                futures = self._produce(name, partition, rows, headers)
                after = last_batches.get(partition, recently)
                self._pending.append(Parcel(chunk.topic, partition, size, len(futures), after, futures))
                self._note_acknowledgements()

    def _produce(self, name: str, partition: int, rows: pa.Table, headers: list[Any]) -> list[Any]:
        send, messages = self._producer.send, rows["raw"].to_numpy().tolist()
        if "line" not in rows.column_names:
            return [send(name, message, None, headers, partition) for message in messages]
        return [
            send(name, message, None, [*headers, ("line", b"%d" % line)], partition)
            for message, line in zip(messages, rows["line"].to_numpy().tolist(), strict=True)
        ]

    def _make_room(self, topic: str, partition: int, size: int) -> None:
        def on_the_way() -> int:
            return sum(p.size for p in self._pending if (p.topic, p.partition) == (topic, partition))

        self._wait_until(lambda: len(self._pending) < MAX_PARCELS and on_the_way() + size <= self._window)

    def flush(self) -> None:
        with self._broker.naming_failures():
            self._wait_until(lambda: not self._pending)
        self._turn.release()

    def close(self) -> None:
        self._turn.release()
        self._producer.close(timeout=0)

    def _wait_until(self, done: Callable[[], bool]) -> None:
        patience = self.warehouse.settings.delivery_timeout
        deadline = time.monotonic() + patience
        while not done():
            self._note_acknowledgements()
            if arrived := {parcel for topic in self._names for parcel in self._arrived(topic)}:
                self._pending = [parcel for parcel in self._pending if parcel not in arrived]
                deadline = time.monotonic() + patience
            elif time.monotonic() > deadline:
                raise ClickstreamError(self._why_stuck(patience))
            else:
                time.sleep(0.05)

    def _note_acknowledgements(self) -> None:
        """Raise the failure of any send. The producer's own `flush` would keep quiet about it."""
        for parcel in self._pending:
            if not parcel.futures or not parcel.futures[-1].is_done:
                continue
            patience = self.warehouse.settings.delivery_timeout
            offsets = [(future.value or future.get(patience)).offset for future in parcel.futures]
            if offsets[0] < self._next_offset[parcel.topic, parcel.partition]:
                raise ClickstreamError(f"{self._names[parcel.topic]} was recreated meanwhile. Send again.")
            self._next_offset[parcel.topic, parcel.partition] = offsets[-1] + 1
            parcel.futures, parcel.offsets = [], range(offsets[0], offsets[-1] + 1)

    def _arrived(self, topic: str) -> list[Parcel]:
        acknowledged = [parcel for parcel in self._pending if parcel.topic == topic and parcel.offsets]
        if not acknowledged:
            return []
        keyed = {(p.partition, p.offsets[0], p.offsets[-1], p.count, p.after): p for p in acknowledged}
        found = self._ask(_ARRIVED, topic, parcels=list(keyed), after=min(p.after for p in acknowledged))
        return [keyed[key] for (key,) in found]

    def _ask(self, sql: str, topic: str, **parameters: Any) -> list[tuple[Any, ...]]:
        table = self.warehouse.table("stg", raw_table(topic))
        return self.warehouse.rows(sql.format(table=table), {"name": self._names[topic], **parameters})

    def _why_stuck(self, patience: float) -> str:
        first, count = self._pending[0], sum(parcel.count for parcel in self._pending)
        if any(parcel.futures for parcel in self._pending):
            return f"The Kafka broker at {self._broker.address} has accepted nothing for {patience:g} s."
        error = next((each.error for each in consumers(self.warehouse) if each.topic == first.topic), None)
        return (
            f"Up to {count:,} messages reached the Kafka broker at {self._broker.address} but not STG in "
            f"{patience:g} s. The consumer of {self._names[first.topic]} reports: "
            f"{error or 'no error'}"
        )


def _parcels(rows: pa.Table, overhead: int) -> Iterator[tuple[pa.Table, int]]:
    """Cut rows into slices of about PARCEL_BYTES, each with the most that it can take on the broker."""
    sizes = pc.binary_length(rows["raw"]).to_numpy() + overhead
    _, starts = np.unique(np.cumsum(sizes) // PARCEL_BYTES, return_index=True)
    for start, end in itertools.pairwise([*starts, len(sizes)]):
        yield rows[start:end], int(sizes[start:end].sum())
