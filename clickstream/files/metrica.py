"""The hits export of Yandex Metrica's Logs API: its headers, its escapes and its event types."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from clickstream.files.fields import fold
from clickstream.files.options import Options, Refusal, shown
from clickstream.files.rows import NO_TEXT, Lines, Rows, bytes_of, first_true, matches, rewrite
from clickstream.files.values import JSON, to_json, unescape

#: The fields that the Logs API names otherwise. The rest differ from ours in case alone.
MAPPING = {"UTCEventTime": "dateTime", "EventDate": "date", "GoalsReached": "goalsID"}

_PREFIX = re.compile(r"^\W*ym[:_]pv[:_]", re.IGNORECASE)
_SET, _UNSET = r"(?i:1|1\.0+|true)", r"(?i:0|0\.0+|false)"
_FILLED = r'(?s)\[.*[^\[\]",].*\]'
#: Event type, field, pattern. The first that fits names the hit.
_EVENT_TYPES = (
    ("purchase", "purchaseID", _FILLED),
    ("purchase", "productEventType", '.*"purchase".*'),
    ("pageview", "isPageView", _SET),
    ("add_to_cart", "productEventType", '.*"add".*'),
    ("remove_from_cart", "productEventType", '.*"remove".*'),
    ("product_view", "productEventType", '.*"detail".*'),
    ("download", "download", _SET),
    ("link", "link", _SET),
    ("not_bounce", "notBounce", _SET),
    ("goal", "GoalsReached", _FILLED),
)
_ACTIONS = ("purchase", "add", "remove", "detail")


def field_name(header: str) -> str:
    return _PREFIX.sub("", header)


def is_escaped(headers: Sequence[str]) -> bool:
    """Whether these are the Logs API's own headers, under which text carries backslash escapes."""
    return any(_PREFIX.match(header) for header in headers)


def refuse_visits(headers: Sequence[str]) -> None:
    if any(re.match(r"ym[:_]s[:_]", header, re.IGNORECASE) for header in headers):
        raise Refusal(
            "this is a Metrica export of visits (ym:s:...), which has no row for each event. "
            "Request the log with source=hits (ym:pv:...)."
        )


def is_export(headers: Sequence[str], options: Options) -> bool:
    """Whether these are Logs API hits, even if a script has taken the prefix off their headers."""
    names = {fold(header) for header in headers}
    stripped = {"watchid", "datetime"} <= names and "utceventtime" not in names
    return options.topic in (None, "hits") and (is_escaped(headers) or stripped)


def check_export(names: Sequence[str], options: Options) -> dict[str, str]:
    """Refuse an export that cannot be read exactly. Returns the mapping of its fields."""
    present = {fold(name) for name in names}
    needed = {
        "WatchID": "watchID",
        "ClientID": "clientID",
        "UTCEventTime": "dateTime",
        "EventType": "isPageView",
    }
    missing = [
        f"ym:pv:{column}"
        for name, column in needed.items()
        if name not in options.mapping and not present & {fold(name), fold(column)}
    ]
    if missing:
        raise Refusal(f"the export lacks {', '.join(missing)}. Add that to the log request's fields.")
    if not options.timezone:
        raise Refusal(
            "Metrica writes ym:pv:dateTime in the counter's time zone, which the file does not name. "
            "Pass the zone from the counter's settings, as in --timezone Europe/Moscow."
        )
    return {name: column for name, column in MAPPING.items() if fold(column) in present} | options.mapping


def unescape_rows(rows: Rows) -> Rows:
    """Undo the escapes of text cells. A list undoes its own, since its quotes are escaped too."""

    def text(value: str) -> str:
        return value if value.startswith("[\\'") else unescape(value)

    columns = [
        rewrite(column, pc.match_substring(column, "\\"), text) if b"\\" in bytes_of(column) else column
        for column in rows.columns
    ]
    return Rows(columns, rows.lines)


def add_event_types(fields: dict[str, pa.Array], lines: Lines) -> None:
    """Name each hit. Only `isPageView=1` is a page view."""
    if "EventType" in fields:
        return
    _read_ecommerce(fields)
    columns = {fold(key): column for key, column in fields.items()}
    flag = columns[fold("isPageView")].fill_null("")
    is_hit = matches(fields["WatchID"], r"\d+")
    if (index := first_true(pc.and_not(is_hit, matches(flag, f"{_SET}|{_UNSET}")))) is not None:
        raise Refusal(f"isPageView is {shown(flag[index].as_py())}, neither 0 nor 1.", int(lines[index]))
    names = pa.repeat("other", len(fields["WatchID"]))
    for name, field, pattern in reversed(_EVENT_TYPES):
        if fold(field) in columns:
            names = pc.if_else(matches(columns[fold(field)], pattern).fill_null(False), name, names)
    fields["EventType"] = names


def _read_ecommerce(fields: dict[str, pa.Array]) -> None:
    """An export without the purchase and product fields still has the shop's own JSON."""
    documents = [column for key, column in fields.items() if fold(key) in ("ecommerce", "params")]
    if not documents:
        return
    document = pc.coalesce(*documents)
    acted = pc.match_substring_regex(document, f'"(?:{"|".join(_ACTIONS)})"')
    document = pc.if_else(acted, document, NO_TEXT)
    if "productEventType" not in fields:
        fields["productEventType"] = rewrite(document, acted, _action_names)
    if "purchaseID" not in fields:
        fields["purchaseID"] = rewrite(document, acted, lambda text: _purchases(text, "id"))
        fields.setdefault(
            "purchaseRevenue", rewrite(document, acted, lambda text: _purchases(text, "revenue"))
        )


def _action_names(text: str) -> str:
    return to_json([name for name, action in _actions(text) for _ in action.get("products") or [None]])


def _purchases(text: str, key: str) -> str:
    details = [action.get("actionField") for name, action in _actions(text) if name == "purchase"]
    return to_json([detail.get(key) for detail in details if isinstance(detail, dict) and "id" in detail])


def _actions(text: str) -> list[tuple[str, dict[str, Any]]]:
    def walk(node: Any) -> Iterator[tuple[str, dict[str, Any]]]:
        children = (
            node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
        )
        for key, child in children:
            if key not in _ACTIONS or not isinstance(child, dict):
                yield from walk(child)
            elif isinstance(child.get("products", []), list) and child.keys() & {"products", "actionField"}:
                yield str(key), child

    try:
        return list(walk(JSON.decode(text)))
    except (json.JSONDecodeError, RecursionError):
        return []
