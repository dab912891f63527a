"""Bytes as text, and text as lines."""

import codecs
import io
import itertools
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clickstream.files.blocks import Chunk, too_large
from clickstream.files.opening.sources import Unreadable
from clickstream.files.options import Refusal, Unrecognised


def not_text(encoding: str, line: int) -> Refusal:
    return Refusal(
        f"this is not {encoding.upper()} text. Name its encoding, as in --encoding cp1251 or utf-16.", line
    )


def refuse_binary(first_line: str, encoding: str) -> None:
    if "\0" in first_line[:4]:
        raise Unrecognised(not_text(encoding, 1).cause, 1)


def decode(blocks: Iterable[bytes], encoding: str) -> Iterator[str]:
    """Text in blocks, without a byte-order mark, every line ending in a line feed alone.

    A byte that is not UTF-8 becomes a surrogate: each format decides whether that spoils more than its line.
    """
    errors = "surrogateescape" if codecs.lookup(encoding).name.startswith("utf-8") else "strict"
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(errors), translate=True)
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
        raise not_text(encoding, line) from None
    except Unreadable as error:
        raise error.after(line) from None


def read_lines(texts: Iterable[str], *, longest: int, trim: bool) -> Iterator[Chunk]:
    """Every line that is not blank, whatever it holds: ODS rejects a broken one with its reason."""
    line, carried = 1, b""
    for text in itertools.chain(texts, ["\n"]):
        # Files joined end to end leave their marks in the middle.
        data = carried + text.replace("\n\ufeff", "\n").encode(errors="surrogateescape")
        pieces = pc.split_pattern(pa.array([data], pa.binary()), "\n").flatten()
        carried, messages = pieces[-1].as_py(), pieces[:-1]
        trimmed = pc.ascii_trim(messages.view(pa.string()), " \t\x1a").view(pa.binary())
        filled = pc.greater(pc.binary_length(trimmed), 0)
        messages, lines = trimmed if trim else messages, np.arange(len(messages)) + line
        line += len(lines)
        yield (
            Chunk(messages.filter(filled), lines[np.asarray(filled)])
            if filled.false_count
            else Chunk(messages, lines)
        )
        if len(carried) > longest:
            raise too_large(line)
