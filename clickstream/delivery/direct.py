"""Delivery by INSERT."""

from concurrent.futures import Future, ThreadPoolExecutor

import pyarrow as pa

from clickstream.delivery.sender import Chunk, Sender
from clickstream.topics import raw_table
from clickstream.warehouse import Warehouse


class DirectSender(Sender):
    """Inserts one chunk, in order, while the caller prepares the next."""

    def __init__(self, warehouse: Warehouse) -> None:
        super().__init__(warehouse)
        warehouse.ensure_staging()
        self._worker = ThreadPoolExecutor(max_workers=1)
        self._running: Future[None] | None = None

    def _send(self, chunk: Chunk) -> None:
        self.flush()
        self._running = self._worker.submit(self._insert, chunk)

    def _insert(self, chunk: Chunk) -> None:
        rows = chunk.rows
        zeros = pa.repeat(pa.scalar(0, pa.int8()), rows.num_rows)
        for name, value in chunk.origin.items():
            rows = rows.append_column(name, pa.DictionaryArray.from_arrays(zeros, [value]))
        self.warehouse.client.insert_arrow(self.warehouse.table("stg", raw_table(chunk.topic)), rows)

    def flush(self) -> None:
        if self._running:
            self._running.result()

    def close(self) -> None:
        self._worker.shutdown()
