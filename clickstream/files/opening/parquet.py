"""Parquet: reads typed columns a batch at a time and writes each value as exact text."""

import tempfile
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from clickstream.files.blocks import BLOCK_BYTES, NO_TEXT, Rows
from clickstream.files.opening.sources import Source
from clickstream.files.opening.tables import Dialect
from clickstream.files.options import Refusal, shown
from clickstream.files.values import to_json

MAGIC = b"PAR1"
_BATCH_ROWS = 8192
#: Arrow passes on what Python makes of a damaged name, time or zone.
_FAULTS = (pa.ArrowException, OSError, ValueError, OverflowError, KeyError)
#: A double holds every whole number up to here. A larger one keeps its exponent and is refused as an id.
_EXACT = 2.0**53


class Parquet:
    """A Parquet file. Its rows are numbered from 1, in place of lines."""

    typed = True
    unit = "row"
    line = None

    def __init__(
        self, source: Source, blocks: Iterator[bytes], scratch: Path, on_position: Callable[[int], None]
    ) -> None:
        self._size = source.size
        self._on_position = on_position
        file: Any = source.path
        if source.gzipped:
            # The index of a Parquet file is at its end.
            file = tempfile.TemporaryFile(dir=scratch)  # noqa: SIM115
            file.writelines(blocks)
        try:
            self._file = pyarrow.parquet.ParquetFile(file, buffer_size=BLOCK_BYTES, pre_buffer=False)
            schema = self._file.schema_arrow
            self.headers: list[str] = schema.names
            self._nested = frozenset(field.name for field in schema if pa.types.is_nested(field.type))
        except _FAULTS as error:
            raise _damaged(error, None) from None

    def blocks(self, dialect: Dialect) -> Iterator[Rows]:
        done = 0
        try:
            for batch in self._file.iter_batches(self._batch_rows(), use_threads=False):
                columns = [
                    _as_hexadecimal(column)
                    if header in dialect.binary
                    else _as_text(header, column, done + 1)
                    for header, column in zip(self.headers, batch.columns, strict=True)
                ]
                yield Rows(self.headers, columns, np.arange(len(batch)) + done + 1, self._nested)
                done += len(batch)
                self._on_position(self._size * done // max(self._file.metadata.num_rows, 1))
        except _FAULTS as error:
            raise _damaged(error, done + 1) from None

    def _batch_rows(self) -> int:
        """Fewer rows at a time where they are wide."""
        metadata = self._file.metadata
        size = sum(metadata.row_group(number).total_byte_size for number in range(metadata.num_row_groups))
        most = _BATCH_ROWS // 4 if self._nested else _BATCH_ROWS
        return int(np.clip(BLOCK_BYTES * metadata.num_rows // max(size, 1), 1, most))


def _as_hexadecimal(column: pa.Array) -> pa.Array:
    return pa.array(
        [value.hex() if value else None for value in column.cast(pa.binary()).to_pylist()], pa.string()
    )


def _damaged(error: Exception, row: int | None) -> Refusal:
    return Refusal(f"the Parquet file is truncated or damaged ({error}).", row)


def _as_text(header: str, column: pa.Array, first_row: int) -> pa.Array:
    if isinstance(column, pa.ExtensionArray):
        column = column.storage
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    kind = column.type
    if pa.types.is_nested(kind):
        values = column.to_pylist()
        return pa.array([None if value is None else to_json(_plain(value)) for value in values], pa.string())
    if kind == pa.binary(16):
        return pa.array([value and str(uuid.UUID(bytes=value)) for value in column.to_pylist()], pa.string())
    if pa.types.is_timestamp(kind):
        # Without its zone a timestamp prints as UTC, and many times faster.
        text = column.cast(pa.timestamp(kind.unit)).cast(pa.string())
        return pc.binary_join_element_wise(text, "Z" if kind.tz else "", "")
    if pa.types.is_floating(kind):
        exact = _EXACT if kind == pa.float64() else 2.0**24
        whole = pc.and_(pc.equal(column, pc.floor(column)), pc.less(pc.abs(column), exact))
        digits = pc.if_else(whole, column, 0).cast(pa.int64()).cast(pa.string())
        return pc.if_else(whole, digits, pc.if_else(pc.is_nan(column), NO_TEXT, column.cast(pa.string())))
    try:
        text = column.cast(pa.string())
        text.validate(full=True)
    except pa.ArrowInvalid:
        raise Refusal(f"{shown(header)} is not UTF-8 text, here or in a row soon after.", first_row) from None
    return pc.if_else(pc.equal(text, ""), NO_TEXT, text)


def _plain(value: Any) -> Any:
    """A nested value in JSON's terms. ClickHouse writes strings as bytes, and JSON has no NaN."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return None if isinstance(value, float) and not np.isfinite(value) else value
