"""The little that the front must know about SQL: quoting, errors, and where an INSERT's data starts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_TOKEN = re.compile(
    rb"""
      (?P<skip> \s+ | (?:--|//|\#[ !])[^\n]* | /\*.*?\*/ )
    | '(?:[^'\\]|\\.)*' | "(?:[^"\\]|\\.)*" | `(?:[^`\\]|\\.)*` | \w+ | .
    """,
    re.VERBOSE | re.DOTALL,
)
_FORMAT = re.compile(rb"\s+(\w+)[ \t\f]*\r?\n?")
_NAME_FOLLOWS = {b"INTO", b"TABLE", b"."}


class QueryError(Exception):
    """A refusal or a failure, in ClickHouse's terms."""

    def __init__(self, message: str, code: int) -> None:
        super().__init__(message)
        self.code = code

    @classmethod
    def of(cls, code: int, name: str, cause: str) -> "QueryError":
        return cls(f"Code: {code}. DB::Exception: {cause} ({name})", code)


@dataclass(frozen=True)
class InlineInsert:
    """`INSERT INTO target options FORMAT format`, followed by data from byte `start` on."""

    target: bytes
    options: bytes
    format: bytes
    start: int


def escape(text: str) -> str:
    """Text as the value of a query parameter, or as the inside of a string literal."""
    return text.translate({92: "\\\\", 39: "\\'", 9: "\\t", 10: "\\n", 0: "\\0"})


def literal(text: str) -> str:
    return f"'{escape(text)}'"


def identifier(name: str) -> str:
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


def tokens(sql: bytes) -> Iterator[re.Match[bytes]]:
    """Words, quoted text and punctuation, without blanks and comments."""
    return (token for token in _TOKEN.finditer(sql) if not token["skip"])


def inline_insert(sql: bytes) -> InlineInsert | None:
    """Find the data that follows an INSERT. Any other statement, INSERT ... SELECT included, gives None."""
    depth, previous = 0, b""
    options_at: int | None = None
    for token in tokens(sql):
        word = token[0].upper()
        if not previous and word != b"INSERT":
            return None
        depth += (word == b"(") - (word == b")")
        if depth == 0 and previous not in _NAME_FOLLOWS:
            if word in (b"SELECT", b"WITH"):
                return None
            if word == b"SETTINGS":
                options_at = token.start()
            elif word in (b"VALUES", b"FORMAT"):
                split = options_at or token.start()
                target, options = sql[:split], sql[split : token.start()]
                if word == b"VALUES":
                    return InlineInsert(target, options, b"Values", token.end())
                named = _FORMAT.match(sql, token.end())
                return InlineInsert(target, options, named[1], named.end()) if named else None
        previous = word
    return None
