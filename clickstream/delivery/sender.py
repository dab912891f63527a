"""What both ways of delivery share: which messages are sent, and with what origin."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from clickstream.core.errors import ClickstreamError
from clickstream.core.sources import raw_table
from clickstream.delivery import MAX_MESSAGE_BYTES
from clickstream.warehouse.connection import Warehouse


@dataclass(frozen=True)
class Chunk:
    topic: str
    rows: pa.Table  # `raw`, and `line` when the messages come from a file.
    origin: dict[str, str]  # STG column -> the value that all the rows share.


class Sender(ABC):
    def __init__(self, warehouse: Warehouse) -> None:
        self.warehouse = warehouse

    def send(
        self,
        topic: str,
        messages: Any,
        *,
        load_id: str,
        file: str = "",
        lines: Any = None,
        timezone: str = "",
    ) -> None:
        """Start to deliver an Arrow array, or a list, of messages. Empty ones are no messages."""
        raw_table(topic)
        if self.warehouse.settings.topic_name(topic) is None:
            raise ClickstreamError(f"The topic {topic} is switched off in CLICKSTREAM_TOPICS.")
        rows = pa.table({"raw": messages} if lines is None else {"raw": messages, "line": lines})
        rows = rows.cast(pa.schema([("raw", pa.large_binary()), ("line", pa.uint64())][: rows.num_columns]))
        sizes = pc.binary_length(rows["raw"]).fill_null(0)
        if (first := pc.index(pc.greater(sizes, MAX_MESSAGE_BYTES), True).as_py()) >= 0:
            place = topic if lines is None else f"{file}, line {rows['line'][first]}"
            raise ClickstreamError(
                f"{place}: a message of {sizes[first].as_py():,} bytes is above the limit of "
                f"{MAX_MESSAGE_BYTES:,}."
            )
        if pc.min(sizes).as_py() == 0:
            rows = rows.filter(pc.greater(sizes, 0))
        if rows.num_rows:
            origin = {"load_id": load_id, "file": file, "timezone": timezone}
            self._send(Chunk(topic, rows, {name: value for name, value in origin.items() if value}))

    @abstractmethod
    def _send(self, chunk: Chunk) -> None: ...

    @abstractmethod
    def flush(self) -> None:
        """Wait until everything sent so far is in STG."""

    @abstractmethod
    def close(self) -> None: ...
