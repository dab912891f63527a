"""Reads an HTTP request's body as a stream, whatever its framing and compression."""

import io
from collections.abc import Iterator
from email import message_from_bytes
from typing import IO, Any, cast

from clickstream.engine.sql import QueryError

_CODECS = {"gzip": "gzip", "lz4": "lz4", "zstd": "zstd", "br": "brotli"}
_BLOCK = 2**20

#: A request, as WSGI describes it.
Environ = dict[str, Any]


def blocks(environ: Environ) -> Iterator[bytes]:
    """The body as sent. A client that hangs up early raises, so that half an insert is never run."""
    source = environ["wsgi.input"]
    while block := source.read(_BLOCK):
        yield block
    if environ["wsgi.input_terminated"]:  # In chunks. cheroot would take their last line for a new request.
        list(source.read_trailer_lines())
    elif source.remaining:
        raise ConnectionAbortedError("the client hung up before its end")


def decoded(environ: Environ, blocks: Iterator[bytes]) -> IO[bytes]:
    stream = io.BufferedReader(_Stream(blocks))
    encoding = environ.get("HTTP_CONTENT_ENCODING", "identity").lower()
    if encoding == "identity":
        return stream
    if encoding not in _CODECS:
        raise QueryError.of(48, "NOT_IMPLEMENTED", f"Content-Encoding must be one of {', '.join(_CODECS)}.")
    import pyarrow

    return cast(IO[bytes], pyarrow.CompressedInputStream(stream, _CODECS[encoding]))


def form_fields(environ: Environ, stream: IO[bytes], limit: int) -> dict[str, str]:
    """A multipart body, in which clickhouse-connect sends a query whose parameters are too long for a URL."""
    if not (kind := environ.get("CONTENT_TYPE", "")).lower().startswith("multipart/form-data"):
        return {}
    content = head(stream, limit)
    if stream.read(1):
        raise ValueError(f"the form is longer than {limit:,} bytes")
    parts = list(message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + content).walk())[1:]
    if any(part.get_filename() for part in parts):
        raise QueryError.of(48, "NOT_IMPLEMENTED", "The embedded engine takes no external data.")
    return {
        str(part.get_param("name", header="Content-Disposition")): cast(
            bytes, part.get_payload(decode=True)
        ).decode()
        for part in parts
    }


def head(stream: IO[bytes], limit: int) -> bytes:
    """The first `limit` bytes. One `read(limit)` would allocate them all for the smallest query."""
    content = stream.read(2**16)
    return content if len(content) < 2**16 else content + stream.read(limit - len(content))


class _Stream(io.RawIOBase):
    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self._block = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._block or memoryview(next(self._blocks, b""))
        size = min(len(buffer), len(block))
        buffer[:size], self._block = block[:size], block[size:]
        return size
