"""The layouts in which a source's files come, from the `files:` key of its declaration (docs/input.md)."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from fnmatch import fnmatchcase
from functools import cache, cached_property, lru_cache
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from clickstream.core.errors import ClickstreamError
from clickstream.core.sources import Declaration, declarations


class Kind(Enum):
    """How a field may be misspelt on its way through a spreadsheet."""

    TEXT = auto()
    ID = auto()
    INTEGER = auto()
    FLAG = auto()
    MONEY = auto()
    DEGREES = auto()
    #: A time that is read in the zone of its load.
    TIME = auto()
    #: A date, or a time that is UTC by definition.
    UTC_TIME = auto()
    #: A local time that fills a UTC field, and so must be converted.
    LOCAL_TIME = auto()
    #: A time whose header says that it is UTC, whatever the zone of its load.
    NAMED_UTC = auto()
    LIST = auto()
    MONEY_LIST = auto()


LISTS = (Kind.LIST, Kind.MONEY_LIST)
#: The kind of a declared type is the first whose pattern fits.
_KINDS = {
    Kind.ID: "id|order_id|uuid|UInt64",
    Kind.INTEGER: r"U?Int\d+",
    Kind.FLAG: "flag",
    Kind.MONEY: "money",
    Kind.DEGREES: "degrees",
    Kind.TIME: "time",
    Kind.UTC_TIME: "utc_time|date",
    Kind.MONEY_LIST: r"money\[\]",
    Kind.LIST: r"items|.*\[\]",
    Kind.TEXT: ".*",
}
CURRENCY_CODES = {"$": "USD", "€": "EUR", "£": "GBP", "₽": "RUB", "руб": "RUB", "р": "RUB", "₸": "KZT"}
_WITH_CURRENCY = re.compile(r"([^(,]+?)\s*[(,].*?(\b[A-Z]{3}|руб|[$€£₽₸])\.?\)?")
#: A name, or several of which any will do.
Choice = str | list[str]


@lru_cache(maxsize=4096)
def fold(header: str) -> str:
    """A header without its case, spaces and punctuation, so that `Order ID` is `order_id`."""
    return re.sub(r"[\W_]+", "", header.casefold().replace(" #", " number")) or header.strip()


def split_currency(header: str) -> tuple[str, str | None]:
    """`Amount spent (USD)` as its name and its currency."""
    match = _WITH_CURRENCY.fullmatch(header[:200])
    return (match[1], CURRENCY_CODES.get(match[2], match[2])) if match else (header, None)


@cache
def _kind(declared: str) -> Kind:
    return next(kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, declared))


class Layout(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    topic: str
    name: str = ""
    recognise: list[Choice] = []
    needs: list[Choice] = []
    prefix: str = ""
    aliases: dict[str, list[str]] = {}
    fields: dict[str, str] = {}
    as_sent: bool = False
    #: The fields of a line without a header, from the declaration's `tsv`.
    columns: list[str] = []
    batch: str = ""
    json_columns: list[str] = Field([], alias="json")
    binary: list[str] = []
    escaped: bool = False
    #: The values of fields that its files lack.
    defaults: dict[str, str] = {}
    #: What its files may be in besides UTF-8. A header of `recognise`, so encoded, shows it.
    encoding: str = ""
    reader: Literal["orders", "shopify", "woocommerce", "metrica", "costs"] | None = None
    refuse: str = ""

    @property
    def title(self) -> str:
        return f"{self.topic} ({self.name})" if self.name else self.topic

    @property
    def is_plain(self) -> bool:
        """Whether it stands for the source's files in general, rather than for one program's."""
        return not (self.recognise or self.prefix or self.columns)

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return {name: _kind(declared) for name, declared in self.fields.items()}

    @cached_property
    def _prefix(self) -> re.Pattern[str]:
        return re.compile(
            r"^\W*" + r"[\W_]".join(map(re.escape, re.split(r"\W", self.prefix))), re.IGNORECASE
        )

    def bare(self, header: str) -> str:
        """A header without the prefix, which a database may have spelt with underscores."""
        return self._prefix.sub("", header) if self.prefix else header

    @property
    def encoded_marks(self) -> dict[bytes, str]:
        names = (
            name for choice in self.recognise for name in ([choice] if isinstance(choice, str) else choice)
        )
        marks = {name.encode(self.encoding or "utf-8"): name for name in names}
        return {mark: self.encoding for mark, name in marks.items() if mark != name.encode()}

    def holds_json(self, header: str) -> bool:
        return any(fnmatchcase(header.lower(), pattern.lower()) for pattern in self.json_columns)


def layouts() -> list[Layout]:
    return [layout for declaration in declarations().values() for layout in _declared(declaration)]


def _declared(declaration: Declaration) -> list[Layout]:
    """A source's layouts. The others start from the plain one, which starts from the declared fields."""
    plain = _plain(declaration)
    try:
        entries = [dict(entry) for entry in declaration.meta.get("files", [])]
        special = [entry for entry in entries if entry.keys() & {"recognise", "prefix"}]
        if "tsv" in declaration.meta:
            special.append({"name": "tab-separated lines", "columns": declaration.meta["tsv"]})
        for entry in entries:
            plain = plain if entry in special else _over(plain, entry)
        return [Layout(**entry) for entry in (plain, *(_over(plain, entry) for entry in special))]
    except ValidationError as error:
        fault = "; ".join(f"{'.'.join(map(str, part['loc']))}: {part['msg']}" for part in error.errors())
    except (KeyError, TypeError, ValueError) as error:
        fault = f"it must be a list of layouts ({error!r})"
    raise ClickstreamError(f"The `files:` of the source {declaration.topic} is not valid: {fault}.")


def _plain(declaration: Declaration) -> dict[str, Any]:
    """The keys that a message has at its top: not what ODS works out, or finds further down."""
    meta = declaration.meta
    inner = {*meta.get("computed", []), *meta.get("paths", {})}
    objects = sorted({path.partition(".")[0] for path in meta.get("paths", {}).values()})
    fields = dict.fromkeys([*meta.get("tsv", []), *objects], "text")
    fields |= {name: str(declared) for name, declared in meta["fields"].items() if name not in inner}
    if "received_at" not in meta and fold("received_at") not in map(fold, fields):
        fields["received_at"] = "time"
    needs = [name for name in declaration.required if name in fields]
    return {"topic": declaration.topic, "fields": fields, "aliases": {}, "needs": needs, "json": objects}


def _over(base: dict[str, Any], entry: dict[str, Any]) -> dict[str, Any]:
    return base | entry | {key: base[key] | entry.get(key, {}) for key in ("fields", "aliases")}


def parse_pairs(option: str, pairs: Iterable[str], example: str) -> dict[str, str]:
    """Read the FIELD=TEXT values of an option."""
    known = {name for layout in layouts() for name in layout.fields}
    parsed: dict[str, str] = {}
    for pair in pairs:
        name, _, text = (part.strip() for part in pair.partition("="))
        if name not in known or not text or name in parsed:
            raise ClickstreamError(
                f"{option} {pair!r} must name a source's field, once, as in {option} {example}."
            )
        parsed[name] = text.encode(errors="backslashreplace").decode()
    return parsed
