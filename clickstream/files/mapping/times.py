"""Rewrites the spellings of a time that ODS does not read into ISO 8601. It never guesses."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

from clickstream.files.options import Refusal, shown

_DATE = r"\d{4}-\d\d-\d\d"
_CLOCK = r"[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?"
ZONELESS = rf"{_DATE}(?:{_CLOCK})?"
#: What needs no rewriting: ISO 8601, epoch seconds and epoch milliseconds.
STANDARD = rf"{_DATE}(?:{_CLOCK}(?:Z|[+-]\d\d(?::\d\d)?)?)?|\d{{9,13}}"

_MONTHS = {
    name: number
    for names in (
        "jan feb mar apr may jun jul aug sep oct nov dec",
        "янв фев мар апр мая июн июл авг сен окт ноя дек",
    )
    for number, name in enumerate(names.split(), 1)
}
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[^\W\d]*\.?"
_TIME = (
    r"(?:(?:,?\s+|T)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?"
    r"\s*(?P<half>[AP]M)?\s*(?P<utc>Z|UTC|GMT)?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?)?"
)
_FORMS = [
    re.compile(date + _TIME, re.IGNORECASE)
    for date in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<next>\d\d?)(?P=mark)(?P<year>\d{4}|\d\d)",
        rf"(?:[a-z]+,\s*)?(?P<day>\d\d?)[ -]{_MONTH},?[ -](?P<year>\d{{4}})(?: г\.)?",
        rf"(?:[a-z]+,?\s+)?{_MONTH} (?P<day>\d\d?),? (?P<year>\d{{4}})",
    )
]
_COMPACT = re.compile(r"(20\d\d)(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d)(Z?))?")
_FINE_EPOCH = re.compile(r"(\d{10})(?:[.,](\d+)|(\d{6}|\d{9}))")
_SPREADSHEET_SERIAL = re.compile(r"[3-6]\d{4}(?:[.,]\d+)?")


class DateOrder:
    """Whether a file writes 03/01/2026 day first or month first: as the user says, or as its dates show."""

    def __init__(self, given: str | None, survey: Callable[[], str | None]) -> None:
        self.given = given
        #: The order that a date has shown, by having no other reading.
        self.shown: str | None = None
        #: Looks through the rest of the file for such a date.
        self._survey = survey

    def of(self, value: str, first: int, second: int, *, may_start_with_year: bool) -> str:
        if self.given or first == second:
            return self.given or "dmy"
        if min(first, second) > 12:
            return "dmy"  # No date either way, which ODS will say.
        if max(first, second) > 12 and not may_start_with_year:
            only = "dmy" if first > 12 else "mdy"
            if self.shown not in (None, only):
                raise Refusal(f"{shown(value)} has its day and month the other way round than other dates.")
            self.shown = only
        if order := self.shown or self._survey():
            return order
        raise Refusal(
            f"{shown(value)} is ambiguous: dates like it are written day first or month first. "
            "Pass --date-order dmy or --date-order mdy."
        )


def to_iso(value: str, date_order: DateOrder) -> str:
    """The same time in ISO 8601. Text that is no time comes back unchanged, for ODS to reject."""
    for form in _FORMS:
        if match := form.fullmatch(value):
            parts = match.groupdict()
            return _date(parts, value, date_order) + _clock(parts)
    if match := _COMPACT.fullmatch(value):
        return match.expand(r"\1-\2-\3 \4:\5:\6\7" if match[4] else r"\1-\2-\3")
    if match := _FINE_EPOCH.fullmatch(value):
        moment = datetime.fromtimestamp(int(match[1]), timezone.utc)
        return f"{moment:%Y-%m-%d %H:%M:%S}.{(match[2] or match[3])[:6]}Z"
    if _SPREADSHEET_SERIAL.fullmatch(value):
        raise Refusal(
            f"{shown(value)} is a spreadsheet's count of days. Format the column as a date and save."
        )
    return value


def _date(parts: dict[str, str], value: str, date_order: DateOrder) -> str:
    if "first" in parts:
        day, month, is_short = parts["first"], parts["next"], len(parts["year"]) == 2
        # Only 01.03.2026 is read one way by everyone who writes it.
        if parts["mark"] == "." and not is_short:
            order = date_order.given
        else:
            doubtful = is_short and parts["mark"] == "-"
            order = date_order.of(value, int(day), int(month), may_start_with_year=doubtful)
        if order == "mdy":
            day, month = month, day
    else:
        day, month = parts["day"], str(_MONTHS.get(parts["month"].lower(), parts["month"]))
    year = parts["year"] if len(parts["year"]) == 4 else "20" + parts["year"]
    return f"{year}-{month:0>2}-{day:0>2}"


def _clock(parts: dict[str, str]) -> str:
    if not parts["hour"]:
        return ""
    hour = int(parts["hour"])
    if parts["half"] and hour <= 12:
        hour = hour % 12 + (12 if parts["half"].upper() == "PM" else 0)
    clock = f" {hour:02}:{parts['minute']}:{parts['second'] or '00'}"
    if parts["fraction"]:
        clock += "." + parts["fraction"]
    if parts["sign"]:
        return f"{clock}{parts['sign']}{parts['hours']:0>2}:{parts['minutes'] or '00'}"
    return clock + ("Z" if parts["utc"] else "")


def to_utc(local: str, zone: str) -> str:
    """A zoneless ISO time in UTC. An hour that the clocks repeat is read as its first pass."""
    clock, point, fraction = local.partition(".")
    try:
        moment = datetime.fromisoformat(clock)
        moment -= ZoneInfo(zone).utcoffset(moment) or timedelta()
    except (ValueError, OverflowError):
        return local
    return f"{moment.isoformat(' ')}{point}{fraction}"
