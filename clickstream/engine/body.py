"""Reads an HTTP request's body as a stream, whatever its framing and compression."""

import io
from collections.abc import Iterator
from email import message_from_bytes
from email.message import Message
from typing import IO, Any, cast

from clickstream.engine.sql import QueryError

_CODECS = {"gzip": "gzip", "lz4": "lz4", "zstd": "zstd", "br": "brotli"}
_BLOCK = 2**20


def frames(headers: Message, socket: io.BufferedIOBase) -> Iterator[bytes]:
    """The body as sent. A client that hangs up early raises, so that half an insert is never run."""
    if headers.get("Transfer-Encoding", "").lower() != "chunked":
        yield from _exactly(socket, int(headers.get("Content-Length", 0)))
        return
    while size := int(socket.readline(100).split(b";")[0], 16):
        yield from _exactly(socket, size)
        socket.readline(100)
    socket.readline(100)


def decoded(headers: Message, blocks: Iterator[bytes]) -> IO[bytes]:
    stream = io.BufferedReader(_Stream(blocks))
    encoding = headers.get("Content-Encoding", "identity").lower()
    if encoding == "identity":
        return stream
    if encoding not in _CODECS:
        raise QueryError.of(48, "NOT_IMPLEMENTED", f"Content-Encoding must be one of {', '.join(_CODECS)}.")
    import pyarrow

    return cast(IO[bytes], pyarrow.CompressedInputStream(stream, _CODECS[encoding]))


def form_fields(headers: Message, stream: IO[bytes], limit: int) -> dict[str, str]:
    """A multipart body, in which clickhouse-connect sends a query whose parameters are too long for a URL."""
    if headers.get_content_type() != "multipart/form-data":
        return {}
    content = head(stream, limit)
    if stream.read(1):
        raise ValueError(f"the form is longer than {limit:,} bytes")
    parts = list(
        message_from_bytes(f"Content-Type: {headers['Content-Type']}\r\n\r\n".encode() + content).walk()
    )[1:]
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


def _exactly(socket: io.BufferedIOBase, size: int) -> Iterator[bytes]:
    while size > 0:
        block = socket.read(min(size, _BLOCK))
        if not block:
            raise ConnectionAbortedError("The client hung up before the end of its request.")
        size -= len(block)
        yield block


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
