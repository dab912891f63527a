"""What the rows of Shopify's and WooCommerce's exports say in ways that an alias cannot follow."""

import re
from typing import Any

from clickstream.files.layouts import fold
from clickstream.files.mapping.orders import Row, amount, item
from clickstream.files.values import parse

_NUMBERED_ITEM = re.compile(r"productitem(\d+)(sku|quantity|subtotal|total)")


def shopify(row: Row) -> Row:
    """Shopify's CSV marks a test only by its gateway."""
    return row | {"is_test": "1"} if "bogus gateway" in str(row.get("gateway")).lower() else row


def woocommerce(row: Row) -> Row:
    if isinstance(status := row.get("status"), str):
        row["status"] = status.removeprefix("wc-")
    if row.get("user_id") in (None, "", "0"):
        billing = row.get("billing")
        row["user_id"] = (
            row.get("email") or (billing.get("email") if isinstance(billing, dict) else None) or None
        )
    cells = {fold(key): value for key, value in row.items() if value is not None}
    if lines := _lines(cells):
        row["items"] = [
            item(
                line.get("sku") or None, line.get("quantity"), None, line.get("subtotal") or line.get("total")
            )
            for line in lines
        ]
    refunds = _entries(cells.get("refunds")) + _entries(cells.get("refunditems"))
    if refunds and row.get("refunded") is None:
        amounts = [amount(refund.get("total") or refund.get("amount")) for refund in refunds]
        # ODS names an amount that is no number in parse_errors.
        row["refunded"] = "unreadable" if None in amounts else str(sum(abs(part) for part in amounts if part))
    if "netsales" in cells and (amount(row.get("total")) or 0) < 0:
        row["row_type"] = "refund"
    return row


def _lines(cells: dict[str, Any]) -> list[Row]:
    """An order's lines: a JSON array, packed text, or numbered columns."""
    lines, numbered = [], dict[str, Row]()
    for key, value in cells.items():
        if re.fullmatch(r"lineitem(s|\d+)", key):
            lines += _entries(value, several=key == "lineitems")
        elif match := _NUMBERED_ITEM.fullmatch(key):
            numbered.setdefault(match[1], {})[match[2]] = value
    return lines or list(numbered.values())


def _entries(value: Any, *, several: bool = True) -> list[Row]:
    """Objects, from a JSON array or from the export plugins' `sku:A|quantity:1;sku:B|quantity:2`."""
    if isinstance(value, list):
        return [entry for entry in value if isinstance(entry, dict)]
    if not isinstance(value, str):
        return []
    if value.startswith("["):
        return _entries(parse(value))
    # A product's name may hold a semicolon, so only the first key starts the next entry.
    texts = re.split(f";(?={re.escape(value.partition(':')[0][:50])}:)", value) if several else [value]
    pairs = [[part.partition(":") for part in text.split("|")] for text in texts]
    return [{fold(key): cell.strip() for key, _, cell in entry} for entry in pairs]
