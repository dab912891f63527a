"""The few numbers that decide everything about a world."""

from dataclasses import dataclass, field, fields
from datetime import date
from typing import Literal, get_args
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

Source = Literal["tracker", "metrica", "both", "snowplow", "segment", "ga4"]

FIRST_DATE = date(2026, 3, 1)
MAX_DAYS = 3650
MAX_EVENTS_PER_DAY = 10_000_000
EDITION = 1
"""Raised with any change to the bytes that a profile gives, so that no older world is continued."""


class WorldError(ValueError):
    """A world or a day that can't exist. The message is fit to show to a user."""


def _require(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise WorldError(f"{name} must be between {low:,} and {high:,}, not {value}.")


def require_day(day: int) -> None:
    _require("The day", day, 0, MAX_DAYS - 1)


@dataclass(frozen=True)
class _Shares:
    def __post_init__(self) -> None:
        for share in fields(self):
            _require(f"The share of {share.name}", getattr(self, share.name), 0, 1)


@dataclass(frozen=True)
class Faults(_Shares):
    """What is always wrong with a world's stream, as shares. None of it turns a build red."""

    repeats: float = 0.02
    """Actions that are delivered twice."""
    late_events: float = 0.02
    """Actions that wait on a device that went offline."""
    missing_geo: float = 0.01
    """Visits whose address is never resolved."""
    garbage: float = 0.001
    """Unusable messages, added to each topic."""

    def __post_init__(self) -> None:
        # A visit's first action is never late, and one that goes offline sends some of the others in time.
        _require("The share of late_events", self.late_events, 0, 0.45)
        super().__post_init__()


@dataclass(frozen=True)
class Incidents(_Shares):
    """Faults of one day at the collector, as shares. They are opt-in, and no other day depends on them."""

    lost_clicks: float = 0.0
    """Tracker visits whose device and geo messages are dropped, which makes orphans."""
    conflicting_versions: float = 0.0
    """Actions that come again under the same version, with another time or language."""


NO_FAULTS = Faults(repeats=0, late_events=0, missing_geo=0, garbage=0)
NO_INCIDENTS = Incidents()


@dataclass(frozen=True)
class Profile:
    """Two worlds with equal profiles send the same bytes."""

    seed: int = 42
    events_per_day: int = 50_000
    source: Source = "both"
    timezone: str = "Europe/Samara"
    max_late_days: int = 2
    faults: Faults = field(default_factory=Faults)
    untidy: bool = False
    """With bots, click ids, returns from a payment page, partial refunds and guests under a made-up id."""
    marketing: bool = False
    """With ad costs, product views, and an experiment at the checkout."""
    edition: int = EDITION

    @property
    def trackers(self) -> tuple[str, ...]:
        return ("tracker", "metrica") if self.source == "both" else (self.source,)

    def __post_init__(self) -> None:
        if self.edition != EDITION:
            raise WorldError("This world was made by another edition of the generator, so it cannot go on.")
        _require("The seed", self.seed, 0, 2**63 - 1)
        _require("Events per day", self.events_per_day, 1, MAX_EVENTS_PER_DAY)
        _require("The maximum lateness in days", self.max_late_days, 1, MAX_DAYS)
        if self.source not in get_args(Source):
            raise WorldError(f"The source must be one of {', '.join(get_args(Source))}, not {self.source!r}.")
        try:
            ZoneInfo(self.timezone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise WorldError(f"Unknown time zone {self.timezone!r}.") from None
