"""What the user says about a file, and how a file is refused."""

from dataclasses import dataclass, field

from clickstream.core.errors import ClickstreamError
from clickstream.core.sources import raw_table


class Refusal(Exception):
    """The file is ambiguous or damaged. Whoever knows its name and the line adds them."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line


def shown(value: str) -> str:
    """A value from a file, quoted and short enough for a message."""
    return repr(value if len(value) <= 60 else value[:60] + "...")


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

    def __post_init__(self) -> None:
        if self.topic is not None:
            raw_table(self.topic)
        try:
            "".encode(self.encoding)
        except (LookupError, UnicodeError):
            raise ClickstreamError(f"--encoding {self.encoding!r} is not one such as cp1251.") from None
