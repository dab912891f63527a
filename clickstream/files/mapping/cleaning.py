"""Undoes what spreadsheets and locales do to a value. Whether the value is valid is for ODS to say."""

import ast
import re
import unicodedata
import warnings
from typing import Any

from clickstream.files.layouts import CURRENCY_CODES, Kind
from clickstream.files.mapping import times
from clickstream.files.options import Options, Refusal, shown
from clickstream.files.values import JSON, to_json

#: What databases, pandas and spreadsheets write for "no value", in a column that is not free text.
NOTHING = frozenset({"", "\\n", "null", "none", "nan", "nat", "<na>", "n/a", "#n/a", "#н/д", "-", "—"})

#: Nothing longer is a number or a time, and the patterns below are not meant for it.
_LONGEST = 100
_FLAGS = {"true": "1", "false": "0", "t": "1", "f": "0", "yes": "1", "no": "0", "истина": "1", "ложь": "0"}
_EXPONENT = re.compile(r"\d(?:[.,]\d+)?E\+\d+|\d[.,]\d+E\d+", re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r"=\"(.*)\"|'(\d+)")
_WHOLE = re.compile(r"(-?\d+)[.,]0+")
_GROUPED = re.compile(r"\d{1,3}([,\s])\d{3}(?:\1\d{3})*")
_CURRENCY = r"(?:[$€£¥₽₸₴₹]|[A-Z]{3}|руб\.?|р\.?)"
_AMOUNT = re.compile(rf"(-?)\s*{_CURRENCY}?\s*(-?)([\d.,][\d.,'’\s]*?)\s*{_CURRENCY}?")
_AMBIGUOUS_AMOUNT = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_AMOUNT_FORMS = {
    "point": re.compile(r"(\d*|\d{1,3}(?:,\d{2,3})*,\d{3})(?:\.(\d+))?"),
    "comma": re.compile(r"(\d*|\d{1,3}(?:\.\d{3})+)(?:,(\d+))?"),
}
# Not every exporter escapes an apostrophe, so one ends a string only before the next string or the bracket.
_QUOTED = re.compile(r"""'((?:\\.|[^\\])*?)'(?:, ?(?=['"])|\]$)""", re.DOTALL)
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r", "b": "\b", "f": "\f", "0": "\0", "'": "'", "\\": "\\"}


def unescape(text: str) -> str:
    """Undo ClickHouse's backslash escapes."""
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[0]), text)


class Cleaner:
    """Rewrites one file's values. A `typed` format, unlike CSV, writes 1.234 only for a fraction."""

    def __init__(
        self, options: Options, dates: times.DateOrder, *, typed: bool, zone: str, one_currency: bool
    ) -> None:
        self.options = options
        self.dates = dates
        self.typed = typed
        self._one_currency = one_currency
        self.zone = zone
        self._currency: str | None = None
        fraction = r"\d+" if typed else r"(?:\d\d?|\d{4,})"
        #: Values of these forms stay as they are, which lets a whole column skip `clean`.
        self.standard = {
            Kind.ID: r"\d+|[0-9A-Fa-f-]{36}",
            Kind.INTEGER: r"-?\d+",
            Kind.FLAG: "[01]",
            Kind.MONEY: r"-?\d+" if options.decimal == "comma" else rf"-?\d+(?:\.{fraction})?",
            Kind.DEGREES: r"-?\d+(?:\.\d+)?",
            Kind.TIME: times.STANDARD,
            Kind.UTC_TIME: times.STANDARD,
        }

    def clean(self, kind: Kind, value: str) -> Any:
        """The value as ODS reads it: text, a list, or None for a cell that stands for no value."""
        if kind is Kind.TEXT:
            return value
        value = value.strip()
        if value.lower() in NOTHING:
            return None
        if len(value) > _LONGEST and not value.startswith("["):
            return value
        if kind not in (Kind.ID, Kind.LIST):
            value = unicodedata.normalize("NFKC", value).replace("−", "-")
        match kind:
            case Kind.ID:
                return _identifier(value)
            case Kind.INTEGER:
                return _integer(value)
            case Kind.FLAG:
                return _FLAGS.get(value.lower(), _integer(value))
            case Kind.MONEY:
                return self._money(value)
            case Kind.DEGREES:
                return value.replace(",", ".")
            case Kind.LIST | Kind.MONEY_LIST if value.startswith("["):
                return _list(value)
            case Kind.LIST:
                return [_identifier(value)]
            case Kind.MONEY_LIST:
                return [self._money(value)]
        return self._time(kind, value)

    def _money(self, value: str) -> str:
        match = _AMOUNT.fullmatch(re.sub(r"^\((.*)\)$", r"-\1", value))
        if not match:
            return value
        if self._one_currency and (sign := re.search(_CURRENCY, value)):
            currency = CURRENCY_CODES.get(sign[0].rstrip("."), sign[0])
            if self._currency not in (None, currency):
                raise Refusal(
                    f"{shown(value)} follows amounts in {self._currency}. "
                    "Use one currency, or add a column that names each row's."
                )
            self._currency = currency
        digits = re.sub(r"['’\s](?=\d{3})", "", match[3])
        mark = self.options.decimal
        if mark is None and _AMBIGUOUS_AMOUNT.fullmatch(match[3]) and not (self.typed and "." in digits):
            raise Refusal(
                f"{shown(value)} is ambiguous: its mark may set off thousands or a fraction. "
                "Pass --decimal point or --decimal comma."
            )
        # Otherwise the last mark is the decimal one, unless it occurs twice.
        for name, form in _AMOUNT_FORMS.items():
            if mark in (None, name) and (parts := form.fullmatch(digits)):
                whole = re.sub(r"\D", "", parts[1]) or "0"
                if mark is None and whole.startswith("0") and "," in parts[1]:
                    continue
                return (match[1] or match[2]) + whole + (f".{parts[2]}" if parts[2] else "")
        if mark:
            raise Refusal(f"{shown(value)} is not written with a decimal {mark}, as --decimal says.")
        return value

    def _time(self, kind: Kind, value: str) -> str:
        _refuse_exponent(value)
        if not re.fullmatch(times.STANDARD, value):
            value = times.to_iso(value, self.dates)
        if kind is Kind.UTC_TIME or not re.fullmatch(times.ZONELESS, value):
            return value
        if kind is Kind.NAMED_UTC:
            return value + ("Z" if ":" in value else " 00:00Z")
        if not self.zone:
            raise Refusal(
                f"{shown(value)} names no time zone, and reading it in the wrong one would move it to "
                "another hour or day. Pass the file's zone, as in --timezone Europe/Berlin or --timezone UTC."
            )
        return times.to_utc(value, self.zone) if kind is Kind.LOCAL_TIME else value


def lost_digits(value: str) -> Refusal:
    return Refusal(
        f"{shown(value)} has lost digits to a spreadsheet or a floating-point column. "
        "Export the file again with this column as text."
    )


def _refuse_exponent(value: str) -> None:
    if _EXPONENT.fullmatch(value):
        raise lost_digits(value)


def _identifier(value: str) -> str:
    if match := _KEPT_AS_TEXT.fullmatch(value):
        return match[match.lastindex or 0]
    _refuse_exponent(value)
    whole = _integer(value)
    if _WHOLE.fullmatch(value) and len(whole) > 15:
        raise lost_digits(value)
    return whole


def _integer(value: str) -> str:
    """A whole number without the `.0` of a float column or the separators of a number format."""
    if _GROUPED.fullmatch(value):
        return re.sub(r"\D", "", value)
    match = _WHOLE.fullmatch(value)
    return match[1] if match and not _AMBIGUOUS_AMOUNT.fullmatch(value) else value


def _list(value: str) -> Any:
    """A list written by JSON, ClickHouse or Python. Text that is none of these stays text."""
    literal = unescape(value) if value.startswith("[\\'") else value
    items, position = [], 1
    while match := _QUOTED.match(literal, position):
        items.append(unescape(match[1]))
        position = match.end()
    if items and position == len(literal):
        return items
    for parse in (JSON.decode, _python_literal):
        try:
            return parse(literal)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return value


def _python_literal(text: str) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return JSON.decode(to_json(ast.literal_eval(text)))
