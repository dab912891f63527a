"""What the user says about a file, and how a file is refused."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from clickstream.core.errors import ClickstreamError
from clickstream.core.sources import raw_table


class Refusal(Exception):
    """The file is ambiguous or damaged. Whoever knows its name and the line adds them."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line

    def placed(self, header: str, line: int) -> "Refusal":
        """The refusal of a value, with its column and line, unless it has a place already."""
        return self if self.line else Refusal(f"in {shown(header)}, {self.cause}", line)


class Unrecognised(Refusal):
    """The file holds nothing that a source declares."""


def shown(value: str) -> str:
    """A value from a file, quoted and short enough for a message."""
    return repr(value if len(value) <= 60 else value[:60] + "...")


def listed(headers: Sequence[str]) -> str:
    """The first few headers, for a message."""
    return ", ".join(map(shown, headers[:12])) + (f" and {len(headers) - 12} more" if headers[12:] else "")


@dataclass(frozen=True)
class Options:
    """The options of `load` that decide which messages a file gives."""

    topic: str | None = None
    limit: int | None = None
    timezone: str = ""
    encoding: str = "utf-8"
    #: Field -> the file's header for it.
    mapping: dict[str, str] = field(default_factory=dict)
    #: "point" or "comma".
    decimal: str | None = None
    #: "dmy" or "mdy".
    date_order: str | None = None
    #: Field -> its value in a file that lacks it.
    constants: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.topic is not None:
            raw_table(self.topic)
        try:
            "".encode(self.encoding)
        except (LookupError, UnicodeError):
            raise ClickstreamError(f"--encoding {self.encoding!r} is not one such as cp1251.") from None
