"""Finds the files to load, and reads their bytes and text."""

import codecs
import gzip
import hashlib
import io
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np

from clickstream.core.errors import ClickstreamError
from clickstream.files.options import Refusal

#: How much of a file is in memory at a time.
BLOCK_BYTES = 4 * 2**20
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".csv", ".tsv")
SUFFIXES = (*JSON_SUFFIXES, *TABLE_SUFFIXES, ".parquet")


@dataclass(frozen=True)
class Source:
    """A file that can be read more than once. `name` is what the user called it."""

    name: str
    path: Path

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
        digest = hashlib.sha256()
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


def find_sources(paths: Iterable[str], stack: ExitStack, scratch: Path) -> tuple[list[Source], list[str]]:
    """The files at or below the paths, and the names of those passed over for their suffix."""
    sources, passed_over = [], []
    for name in paths:
        path = Path(name)
        if name != "-" and path.is_dir():
            found = [
                Source(_text(file), file)
                for file in sorted(path.rglob("*"))
                if file.is_file() and not any(part.startswith(".") for part in file.relative_to(path).parts)
            ]
            if not any(source.suffix in SUFFIXES for source in found):
                raise ClickstreamError(f"{name} holds no {', '.join(SUFFIXES)} file, plain or gzipped.")
            sources += [source for source in found if source.suffix in SUFFIXES]
            passed_over += [source.name for source in found if source.suffix not in SUFFIXES]
        elif name != "-" and path.is_file():
            sources.append(Source(_text(path), path))
        elif name == "-" or path.exists():
            with sys.stdin.buffer if name == "-" else path.open("rb") as pipe:
                copy = _copy(pipe, stack, scratch)
            sources.append(Source("standard input" if name == "-" else _text(path), copy))
        else:
            raise ClickstreamError(f"There is no file or folder {name}.")
    return sources, passed_over


def _copy(pipe: IO[bytes], stack: ExitStack, scratch: Path) -> Path:
    copy = stack.enter_context(tempfile.NamedTemporaryFile(dir=scratch))  # noqa: SIM115
    shutil.copyfileobj(pipe, copy)
    copy.flush()
    return Path(copy.name)


def _text(path: Path) -> str:
    """A path as storable text: a file's name may hold any bytes."""
    return str(path).encode(errors="backslashreplace").decode()


def decode(blocks: Iterable[bytes], encoding: str) -> Iterator[str]:
    """Text in blocks, without a byte-order mark, every line ending in a line feed alone."""
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    line = 1
    try:
        for number, block in enumerate(blocks):
            text = decoder.decode(block)
            line += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            yield text if number else text.removeprefix("\ufeff")
        yield decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
        raise Refusal(
            f"this is not {encoding.upper()} text. Name its encoding, as in --encoding cp1251 or utf-16.",
            line,
        ) from None
    except Unreadable as error:
        raise error.after(line) from None
