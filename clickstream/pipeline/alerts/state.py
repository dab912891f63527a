"""What has been reported, and what is still to be sent. It is a file, since ClickHouse may be what failed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, timezone
from hashlib import sha256
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field, ValidationError

from clickstream.core.settings import Settings

Kind = Literal["events", "money", "run", "stale", "consumer", "anomaly"]
_MOST_WAITING = 50


class Finding(NamedTuple):
    kind: Kind
    #: Subject -> a line on it. A subject stays the same for as long as its problem lasts.
    problems: dict[str, str]
    #: Whether a subject was looked at. One that was not cannot recover.
    covers: Callable[[str], bool] = lambda _: True


class Message(BaseModel):
    kind: Kind
    #: A recovery has none.
    lines: list[str]
    at: datetime = Field(default_factory=lambda: datetime.now(timezone.utc))


class State(BaseModel):
    open: dict[Kind, dict[str, str]] = {}
    #: By `address_of` a URL, so that one dead service makes no other get a message twice.
    outboxes: dict[str, list[Message]] = {}
    #: The newest day that has been searched for anomalies.
    judged_day: date | None = None

    def take(self, finding: Finding) -> None:
        """Queue an alert if there is a new subject, and a recovery if the last one is gone."""
        before = self.open.get(finding.kind, {})
        unseen = {subject: line for subject, line in before.items() if not finding.covers(subject)}
        now = self.open[finding.kind] = finding.problems | unseen
        if now.keys() - before.keys() or (before and not now):
            lines = [now[subject] for subject in sorted(now, key=lambda subject: subject in before)]
            for outbox in self.outboxes.values():
                outbox.append(Message(kind=finding.kind, lines=lines))
                del outbox[:-_MOST_WAITING]


def address_of(url: str) -> str:
    """A URL holds a token, so the file has only its hash."""
    return sha256(url.encode()).hexdigest()[:16]


@contextmanager
def open_state(settings: Settings, urls: list[str]) -> Iterator[State]:
    from filelock import FileLock

    file = settings.home / f"{settings.prefix}alerts.json"
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(file.with_suffix(".lock")):
        try:
            state = State.model_validate_json(file.read_bytes())
        except (FileNotFoundError, ValidationError):
            state = State()
        # A new URL, which may be a mended one, is told what is wrong now.
        wrong = [Message(kind=kind, lines=[*lines.values()]) for kind, lines in state.open.items() if lines]
        state.outboxes = {key: state.outboxes.get(key, [*wrong]) for key in map(address_of, urls)}
        try:
            yield state
        finally:
            file.with_suffix(".new").write_text(state.model_dump_json(indent=2))
            file.with_suffix(".new").replace(file)
