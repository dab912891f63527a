"""JSON as the importer reads and writes it: no id and no cent is lost to floating point."""

import json
from typing import Any


class Number(str):
    """A JSON number, kept as its text."""


JSON = json.JSONDecoder(parse_int=Number, parse_float=Number, parse_constant=Number)
_WRITER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=str)


def to_json(value: Any) -> str:
    text = _WRITER.encode(value)
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def parse(text: str, decoder: json.JSONDecoder = JSON) -> Any:
    """The value of a JSON text, or None if it is broken."""
    try:
        return decoder.decode(text)
    except (ValueError, RecursionError):
        return None


def members_of(message: bytes, decoder: json.JSONDecoder = JSON) -> dict[str, Any] | None:
    """A message's members, or None if it is not a JSON object. Bytes that are not UTF-8 become surrogates."""
    value = parse(message.decode(errors="surrogateescape"), decoder)
    return value if isinstance(value, dict) else None


def is_utf8(message: bytes) -> bool:
    return message.isascii() or message.decode(errors="ignore").encode() == message
