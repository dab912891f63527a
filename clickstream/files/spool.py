"""Holds messages on disk between the reading of files and their delivery."""

from collections.abc import Callable, Iterable, Iterator
from typing import IO

import pyarrow as pa

from clickstream.files.blocks import Chunk

#: Each insert makes a part and a batch, so chunks are joined up to this size.
INSERT_BYTES = 32 * 2**20
_SCHEMA = pa.schema([("message", pa.binary()), ("line", pa.int64())])


class Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._sections: dict[str, list[tuple[int, int]]] = {}

    def add(self, chunks: Iterable[Chunk], name: Callable[[], str]) -> int:
        """Write one file's messages and return their number. Its `name` need only be known at the end."""
        places, count = [], 0
        for chunk in chunks:
            batch = pa.record_batch([chunk.messages, pa.array(chunk.lines)], _SCHEMA)
            places.append((self._file.tell(), self._file.write(batch.serialize())))
            count += len(batch)
        self._sections[name()] = places
        return count

    def chunks(self, name: str) -> Iterator[tuple[pa.ChunkedArray, pa.ChunkedArray]]:
        """A file's messages and their lines, in order."""
        batches, held = [], 0
        places = self._sections[name]
        for number, (start, size) in enumerate(places, 1):
            self._file.seek(start)
            batches.append(pa.ipc.read_record_batch(pa.py_buffer(self._file.read(size)), _SCHEMA))
            held += size
            if held >= INSERT_BYTES or number == len(places):
                table = pa.Table.from_batches(batches)
                yield table["message"], table["line"]
                batches, held = [], 0
