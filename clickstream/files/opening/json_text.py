"""JSON arrays and indented objects, cut into one message for each value."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator

from clickstream.delivery import MAX_MESSAGE_BYTES
from clickstream.files.blocks import too_large
from clickstream.files.options import Refusal
from clickstream.files.values import JSON

_BETWEEN = re.compile(r"[\s,]*")


def read_values(texts: Iterable[str], *, array: bool, longest: int) -> Iterator[tuple[int, bytes]]:
    """The elements of a JSON array, or indented objects one after another, numbered from 1."""
    text, line, count = "", 1, 0
    inside = False
    for more in itertools.chain(texts, [None]):
        text += more or ""
        position = 0
        while (position := _skip(text, position)) < len(text):
            if array and text[position] == ("]" if inside else "["):
                inside, position = not inside, position + 1
                continue
            try:
                end = JSON.raw_decode(text, position)[1]
            except (json.JSONDecodeError, RecursionError) as error:
                if more is not None and len(text) - position <= longest:
                    break
                raise _broken(error, text, position, line) from None
            count += 1
            message = "".join(part.strip() for part in text[position:end].split("\n"))
            yield count, message.encode(errors="surrogateescape")
            position = end
        line += text.count("\n", 0, position)
        text = text[position:]
    if inside:
        raise Refusal("the JSON array is not closed: the file is cut short.", line)


def _skip(text: str, position: int) -> int:
    between = _BETWEEN.match(text, position)
    return between.end() if between else position


def _broken(error: Exception, text: str, start: int, line: int) -> Refusal:
    """Why the value at `start` cannot be read. `line` is that of the text's beginning."""
    if not isinstance(error, json.JSONDecodeError):
        return Refusal("the JSON is nested too deeply.", line + text.count("\n", 0, start))
    ran_out = error.pos - start > MAX_MESSAGE_BYTES or error.msg.startswith("Unterminated")
    if len(text) - start > MAX_MESSAGE_BYTES and ran_out:
        return too_large(line + text.count("\n", 0, start))
    return Refusal(
        f"the JSON is broken or cut short ({error.msg.removesuffix(' at')}).", line + error.lineno - 1
    )
