"""What a user asks of the world, and how that meets the world that is already there."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from clickstream.core.errors import ClickstreamError
from clickstream_generator.profile import NO_FAULTS, Faults, Incidents, Profile, WorldError, require_day

STANDING_FAULTS = tuple(asdict(Faults()))
INCIDENTS = tuple(asdict(Incidents()))
#: What `--fault NAME` means without a share: enough to see the fault on any day.
_USUAL_SHARES = asdict(Faults()) | asdict(Incidents(lost_clicks=0.02, conflicting_versions=0.01))

ANOTHER_WORLD = (
    "For another world, use another warehouse (set CLICKSTREAM_PREFIX or CLICKSTREAM_HOME) "
    "or empty this one with `clickstream reset`."
)


@contextmanager
def refusals() -> Iterator[None]:
    """Turn the generator's refusals into ours."""
    try:
        yield
    except WorldError as error:
        raise ClickstreamError(str(error)) from None


def day_range(first: int, count: int) -> range:
    if count < 1:
        raise ClickstreamError(f"The number of days must be at least 1, not {count}.")
    with refusals():
        require_day(first)
        require_day(first + count - 1)
    return range(first, first + count)


def parse_faults(specifications: Sequence[str]) -> dict[str, float]:
    """`["repeats=0.3", "lost-clicks"]` as shares by name."""
    shares = {}
    for specification in specifications:
        name, _, share = specification.partition("=")
        name = name.strip().replace("-", "_")
        if name not in _USUAL_SHARES:
            raise ClickstreamError(f"There is no fault {name!r}. The faults are {', '.join(_USUAL_SHARES)}.")
        try:
            shares[name] = float(share) if share else _USUAL_SHARES[name]
        except ValueError:
            raise ClickstreamError(
                f"The share of {name} must be a number such as 0.02, not {share!r}."
            ) from None
    return shares


@dataclass(frozen=True)
class WorldOptions:
    """None leaves a choice to the existing world, or to the default if there is none."""

    seed: int | None = None
    events_per_day: int | None = None
    source: str | None = None
    max_late_days: int | None = None
    faults: Mapping[str, float] = field(default_factory=dict)
    """Shares by name: standing faults and incidents alike."""
    no_faults: bool = False
    """Switches off the standing faults that `faults` does not name."""
    untidy: bool | None = None
    marketing: bool | None = None

    def __post_init__(self) -> None:
        with refusals():
            self._applied_to(Profile())
            Incidents(**self._shares(INCIDENTS))

    def _shares(self, names: Sequence[str]) -> dict[str, float]:
        return {name: share for name, share in self.faults.items() if name in names}

    def _applied_to(self, profile: Profile) -> Profile:
        names = ("seed", "events_per_day", "source", "max_late_days", "untidy", "marketing")
        chosen = {name: value for name in names if (value := getattr(self, name)) is not None}
        faults = replace(NO_FAULTS if self.no_faults else profile.faults, **self._shares(STANDING_FAULTS))
        return replace(profile, **chosen, faults=faults)

    def profile(self, existing: Profile | None, timezone: str) -> Profile:
        """The profile to play. A world keeps the one it began with, its time zone included."""
        wanted = self._applied_to(existing or Profile(timezone=timezone))
        if existing and wanted != existing:
            has, asked = flatten(existing), flatten(wanted)
            changes = (f"{name} {has[name]}, not {asked[name]}" for name in has if has[name] != asked[name])
            raise ClickstreamError(f"This warehouse's world has {'; '.join(changes)}. {ANOTHER_WORLD}")
        return wanted

    def incidents(self, day: int, before: Incidents | None) -> Incidents:
        """A day's incidents. A replay keeps them, and may only change them so as to send more."""
        wanted = replace(before or Incidents(), **self._shares(INCIDENTS))
        if before and (
            wanted.lost_clicks > before.lost_clicks
            or wanted.conflicting_versions < before.conflicting_versions
        ):
            raise ClickstreamError(
                f"Day {day} has been played, and what it sent cannot be taken back. "
                "Ask for that fault on a new day: `clickstream next-day --fault ...`."
            )
        return wanted


def flatten(profile: Profile) -> dict[str, Any]:
    values = asdict(profile)
    faults = values.pop("faults")
    return values | dict(faults)
