"""A file to load, and its bytes."""

import gzip
import hashlib
import io
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from clickstream.files.blocks import BLOCK_BYTES
from clickstream.files.options import Refusal

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".csv", ".tsv")


@dataclass(frozen=True)
class Source:
    """A file that can be read more than once. `name` is what the user called it."""

    name: str
    path: Path
    #: Which sheet, if the file is a workbook.
    sheet: str = ""
    #: Whether it may well hold something else than data, and is passed over if no source fits it.
    optional: bool = False

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    @property
    def stem(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).stem

    @property
    def size(self) -> int:
        return self.path.stat().st_size

    def digest(self) -> str:
        digest = hashlib.sha256(self.sheet.encode())
        with self.path.open("rb") as file:
            while block := file.read(BLOCK_BYTES):
                digest.update(block)
        return digest.hexdigest()

    @property
    def gzipped(self) -> bool:
        with self.path.open("rb") as file:
            return file.read(2) == b"\x1f\x8b"

    def blocks(self, on_position: Callable[[int], None]) -> Iterator[bytes]:
        """The file's bytes, unpacked if it is gzipped."""
        with self.path.open("rb") as file:
            stream: io.BufferedIOBase = gzip.GzipFile(fileobj=file) if self.gzipped else file
            pieces: list[bytes] = []
            size = 0
            try:
                # read1 hands over what it has, so that the readable lines of a damaged gzip can be counted.
                while piece := stream.read1(BLOCK_BYTES):
                    pieces.append(piece)
                    size += len(piece)
                    if size >= BLOCK_BYTES:
                        on_position(file.tell())
                        yield b"".join(pieces)
                        pieces, size = [], 0
            except (EOFError, zlib.error, gzip.BadGzipFile) as error:
                state = "truncated" if isinstance(error, EOFError) else "damaged"
                raise Unreadable(f"the gzip is {state}. Fetch the file again.", b"".join(pieces)) from None
            yield b"".join(pieces)


class Unreadable(Refusal):
    """The bytes end or break here. `rest` is what was readable after the last whole block."""

    def __init__(self, cause: str, rest: bytes) -> None:
        super().__init__(cause)
        self.rest = rest

    def after(self, line: int) -> Refusal:
        """The refusal with its line, given the line that the last whole block ended in."""
        return Refusal(self.cause, line + self.rest.count(b"\n"))
