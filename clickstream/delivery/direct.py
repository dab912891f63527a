"""Delivery by INSERT."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

import pyarrow as pa

from clickstream.core.sources import raw_table
from clickstream.delivery.sender import Chunk, Sender
from clickstream.warehouse.connection import Warehouse

#: The server compresses an insert on one core.
IN_FLIGHT = 2


class DirectSender(Sender):
    """Inserts chunks while the caller prepares the next."""

    def __init__(self, warehouse: Warehouse) -> None:
        super().__init__(warehouse)
        warehouse.ensure_staging()
        self._worker = ThreadPoolExecutor(IN_FLIGHT)
        self._running: deque[Future[None]] = deque()

    def _send(self, chunk: Chunk) -> None:
        self._wait(IN_FLIGHT - 1)
        # The later delivery wins, and inserts may overtake each other, so the clock is read here, in order.
        ((now,),) = self.warehouse.rows("select toUnixTimestamp64Micro(now64(6))")
        stamps = pa.repeat(pa.scalar(now, pa.timestamp("us", "UTC")), chunk.rows.num_rows)
        stamped = replace(chunk, rows=chunk.rows.append_column("ingest_ts", stamps))
        self._running.append(self._worker.submit(self._insert, stamped))

    def _insert(self, chunk: Chunk) -> None:
        rows = chunk.rows
        zeros = pa.repeat(pa.scalar(0, pa.int8()), rows.num_rows)
        for name, value in chunk.origin.items():
            rows = rows.append_column(name, pa.DictionaryArray.from_arrays(zeros, [value]))
        self.warehouse.client.insert_arrow(self.warehouse.table("stg", raw_table(chunk.topic)), rows)

    def _wait(self, left: int) -> None:
        while len(self._running) > left:
            self._running.popleft().result()

    def flush(self) -> None:
        self._wait(0)

    def close(self) -> None:
        self._worker.shutdown()
