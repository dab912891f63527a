"""What Metrica's exports of hits leave to be worked out: event types, purchases, devices and addresses."""

from collections.abc import Iterator
from ipaddress import IPv4Address
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from clickstream.files.blocks import NO_TEXT, first_true, matches, rewrite
from clickstream.files.layouts import fold
from clickstream.files.mapping.cells import Fields
from clickstream.files.options import Refusal, shown
from clickstream.files.values import parse, to_json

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
#: Flag, and the device category that it stands for. A later one overrules an earlier one.
_DEVICES = {"IsMobile": "2", "IsTablet": "3", "IsTV": "4"}
_PRODUCT_KEYS = {"productID": "id", "productName": "name", "productCategory": "category"}


def complete(fields: Fields) -> Fields:
    _read_ecommerce(fields)
    columns = {fold(key): column for key, column in fields.columns.items()}
    if "EventType" not in fields.columns:
        fields.columns["EventType"] = _event_types(columns, fields)
    if "DeviceCategory" not in fields.columns and fold("IsMobile") in columns:
        category = pa.repeat("1", len(fields.lines))
        for flag, code in _DEVICES.items():
            category = _where(columns, flag, _SET, code, category)
        fields.columns["DeviceCategory"] = category
    if "IPAddress" not in fields.columns and (number := columns.get(fold("ClientIP"))) is not None:
        fields.columns["IPAddress"] = rewrite(number, matches(number, r"\d{1,10}"), _dotted)
    return fields


def _where(columns: dict[str, pa.Array], field: str, pattern: str, then: str, other: pa.Array) -> pa.Array:
    if fold(field) not in columns:
        return other
    return pc.if_else(matches(columns[fold(field)], pattern).fill_null(False), then, other)


def _dotted(number: str) -> str | None:
    return str(IPv4Address(int(number))) if 0 < int(number) < 2**32 else None


def _event_types(columns: dict[str, pa.Array], fields: Fields) -> pa.Array:
    """Only `isPageView=1` is a page view."""
    nothing = pa.repeat("", len(fields.lines))
    flag = columns.get(fold("isPageView"), nothing).fill_null("")
    is_hit = matches(columns.get(fold("WatchID"), nothing), r"\d+")
    if (index := first_true(pc.and_not(is_hit, matches(flag, f"{_SET}|{_UNSET}")))) is not None:
        cause = f"isPageView is {shown(flag[index].as_py())}, neither 0 nor 1."
        raise Refusal(cause, int(fields.lines[index]))
    names = pa.repeat("other", len(fields.lines))
    for name, field, pattern in reversed(_EVENT_TYPES):
        names = _where(columns, field, pattern, name, names)
    return names


def _read_ecommerce(fields: Fields) -> None:
    """An export without the purchase and product fields still has the shop's own JSON."""
    documents = [column for key, column in fields.columns.items() if fold(key) in ("ecommerce", "params")]
    action = f'"(?:{"|".join(_ACTIONS)})"'
    acted = [pc.if_else(pc.match_substring_regex(column, action), column, NO_TEXT) for column in documents]
    if not acted or {"purchaseID", "productEventType"} <= fields.columns.keys():
        return
    distinct = pc.coalesce(*acted).dictionary_encode()
    read = [_arrays(text) for text in distinct.dictionary.to_pylist()]
    for key in _arrays("{}"):
        if key not in fields.columns:
            values = pa.array([to_json(arrays[key]) for arrays in read], pa.string())
            fields.columns[key] = values.take(distinct.indices)
            fields.nested.add(key)


def _arrays(text: str) -> dict[str, list[Any]]:
    """A hit's purchase and product fields, from its e-commerce JSON."""
    actions = list(_actions(parse(text)))
    details = [action.get("actionField") for name, action in actions if name == "purchase"]
    purchases = [detail for detail in details if isinstance(detail, dict) and "id" in detail]
    products = [
        (name, product if isinstance(product, dict) else {})
        for name, action in actions
        for product in action.get("products") or [None]
    ]
    return {
        "purchaseID": [purchase["id"] for purchase in purchases],
        "purchaseRevenue": [purchase.get("revenue") for purchase in purchases],
        "productEventType": [name for name, _ in products],
        "productQuantity": [product.get("quantity", 1) for _, product in products],
    } | {field: [product.get(key, "") for _, product in products] for field, key in _PRODUCT_KEYS.items()}


def _actions(document: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    waiting: list[tuple[Any, Any]] = [(None, document)]
    while waiting:
        key, node = waiting.pop()
        if isinstance(node, list):
            waiting += [(None, child) for child in reversed(node)]
        elif isinstance(node, dict) and key not in _ACTIONS:
            waiting += reversed(node.items())
        elif isinstance(node, dict):
            has_content = node.keys() & {"products", "actionField"}
            if has_content and isinstance(node.get("products", []), list):
                yield key, node
