"""Makes whole orders of an export's rows: a row may be an order, one of its items, or a refund.

The rows of one order may stand anywhere in the file, so SQLite sorts them on disk and memory stays flat.
"""

import itertools
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from decimal import Decimal
from typing import Any

from clickstream.delivery import MAX_MESSAGE_BYTES
from clickstream.files.blocks import too_large
from clickstream.files.mapping.objects import Record
from clickstream.files.options import Refusal, shown
from clickstream.files.values import JSON, to_json

Row = dict[str, Any]
Numbered = tuple[int, Row]

#: These tell when a row was sent, not what the order holds.
_DELIVERY = ("received_at", "snapshot_date")
_ITEM = ("sku", "qty", "price", "line_total")
#: The amounts that an export with a row for each item may give for the item instead of for the order.
_ADDITIVE = ("total", "discount", "tax", "refunded")
_AMOUNT = re.compile(r"-?\d{1,15}(\.\d{1,20})?([eE][+-]?0?\d)?", re.ASCII)
_REFUND = re.compile(r"(?i)(shop_order_)?refund|return|возврат")
_CENT = Decimal("0.01")


def amount(value: Any) -> Decimal | None:
    return Decimal(value) if isinstance(value, str) and _AMOUNT.fullmatch(value) else None


def item(sku: Any, qty: Any, price: Any, line_total: Any) -> Row:
    """An order line. What is missing or unusable stays so, for ODS to say."""
    qty = "1" if qty is None else qty
    if price is None and (whole := amount(line_total)) is not None and (count := amount(qty)):
        price = f"{whole / count:.2f}"
    return {"sku": sku, "qty": qty, "price": price}


def is_item(row: Row) -> bool:
    return "items" not in row and any(row.get(key) is not None for key in ("sku", "price", "line_total"))


def is_marked_refund(row: Row) -> bool:
    if _REFUND.fullmatch(str(row.get("row_type"))) or str(row.get("status")).lower() == "refund":
        return True
    says_so = _parent(row) is not None or _REFUND.search(str(row.get("status")))
    return bool(says_so) and _is_negative(row.get("total"))


def _parent(row: Row) -> Any:
    return None if row.get("parent_id") in ("0", "") else row.get("parent_id")


def _is_negative(value: Any) -> bool:
    return (amount(value) or 0) < 0


def _is_refund(row: Row) -> bool:
    if is_marked_refund(row):
        return True
    if is_item(row):
        # A negative price is a discount among the items.
        return _is_negative(row.get("qty")) or (
            _is_negative(row.get("total")) and not _is_negative(row.get("price"))
        )
    return _is_negative(row.get("total")) or (row.get("total") is None and bool(amount(row.get("refunded"))))


def _line_amount(row: Row) -> Decimal | None:
    if (whole := amount(row.get("line_total"))) is not None:
        return whole
    qty, price = amount(row.get("qty", "1")), amount(row.get("price"))
    return None if qty is None or price is None else qty * price


def _sum(values: Iterable[Decimal | None]) -> Decimal | None:
    terms = list(values)
    return None if None in terms else sum(filter(None, terms), Decimal())


def _version(row: Row) -> str:
    return repr(row.get("updated_at") or [row.get(key) for key in _DELIVERY])


class Assembler:
    """`fields` must agree among an order's rows; where they may not, a `strict` assembler refuses the file.

    In a `headed` export only an order's first row has its total, so a second such row is the order again.
    """

    def __init__(self, fields: Iterable[str], *, strict: bool, headed: bool) -> None:
        self._fields = [name for name in fields if name not in (*_ITEM, *_DELIVERY)]
        self._strict = strict
        self._headed = headed
        #: The amounts that this file gives for each item.
        self._per_item: set[str] = set()
        self.notes: list[str] = []

    def orders(self, records: Iterable[Record]) -> Iterator[tuple[int, bytes | str]]:
        # Later chunks are read in another thread.
        with closing(sqlite3.connect("", check_same_thread=False)) as rows:
            rows.execute("create table rows (key text, line int, is_item int, body blob)")
            rows.executemany("insert into rows values (?, ?, ?, ?)", _keyed(records))
            if not self._headed:
                self._per_item = _amounts_per_item(
                    self._versions(group) for group in _groups(rows, "is_item")
                )
            for group in _groups(rows, "true"):
                yield from ((line, to_json(order)) for line, order in self._assembled(group))
            yield from rows.execute("select line, body from rows where key is null")

    def _versions(self, group: list[Numbered]) -> list[list[Numbered]]:
        """An order's rows, but for refunds, parted into those that make one message each."""
        versions: dict[object, list[Numbered]] = {}
        key: object = None
        for line, row in group:
            if _is_refund(row):
                continue
            if not is_item(row) or (self._headed and "total" in row):
                key = line, len(versions)
            elif key is None or not (self._headed or row.keys().isdisjoint(("status", "created_at"))):
                key = _version(row)
            versions.setdefault(key, []).append((line, row))
        return list(versions.values())

    def _assembled(self, group: list[Numbered]) -> list[Numbered]:
        orders = [(rows[0][0], self._merged(rows)) for rows in self._versions(group)]
        refunds = [(line, row) for line, row in group if _is_refund(row)]
        if not orders:
            return self._without_their_order(refunds)
        if self._strict and not self._headed:
            _refuse_conflicts(orders)
        if refunds:
            is_repeated = len({_version(order) for _, order in orders}) < len(orders)
            refunded = self._refunded(refunds, orders[0][1].get("order_id"), is_repeated=is_repeated)
            for _, order in orders:
                # An order that names its refunded amount has counted these rows already.
                order["refunded"] = f"{max(refunded, amount(order.get('refunded')) or 0):f}"
                order["refund rows"] = [row for _, row in refunds]
        return orders

    def _merged(self, rows: list[Numbered]) -> Row:
        (first_line, first), *others = rows
        order = dict(first)
        for line, row in others:
            for name in self._fields:
                differs = name in row and order.setdefault(name, row[name]) != row[name]
                if differs and name not in self._per_item and not _are_equal(order[name], row[name]):
                    way_on = (
                        "If that is an item's amount, pass --map line_total=COLUMN. "
                        if name == "total"
                        else ""
                    )
                    raise Refusal(
                        f"order {shown(str(order.get('order_id')))} has another {name} than on line "
                        f"{first_line}. {way_on}An order's rows must agree, or have each its updated_at.",
                        line,
                    )
        if items := [row for _, row in rows if is_item(row)]:
            self._add_items(order, items)
        if _is_negative(order.get("refunded")):
            order["refunded"] = order["refunded"].removeprefix("-")
        return order

    def _add_items(self, order: Row, rows: list[Row]) -> None:
        if "total" in self._per_item:
            rows = [{"line_total": row.get("total")} | row for row in rows]
            order.pop("total", None)
        for name in self._per_item - {"total"}:
            if (summed := _sum(amount(row.get(name, "0")) for row in rows)) is not None:
                order[name] = f"{summed:f}"
        for name in _ITEM:
            order.pop(name, None)
        # An item keeps the cells in which its row differs from the order's.
        has_prices = any("price" in row or "line_total" in row for row in rows)
        order["items" if has_prices else "items without prices"] = [
            {key: value for key, value in row.items() if order.get(key) != value} | item(*map(row.get, _ITEM))
            for row in rows
        ]
        if "total" not in order and not self._headed:
            parts = [amount(order.get(name, "0")) for name in ("delivery", "tax", "discount")]
            discount = parts.pop()
            total = _sum([*map(_line_amount, rows), *parts, discount and -abs(discount)])
            order["total"] = None if total is None else f"{total:f}"
        if (goods := _sum(map(_line_amount, rows))) is not None:
            order.setdefault("items_total", f"{goods:f}")

    def _refunded(self, refunds: list[Numbered], order_id: Any, *, is_repeated: bool) -> Decimal:
        """What the refunds come to. One that the file repeats, or spreads over its items, counts once."""
        amounts = {}
        for line, row in refunds:
            total, key = (
                amount(row.get("total")),
                repr(row) if is_repeated or row.get("order_id") != order_id else line,
            )
            if is_item(row) and "total" not in self._per_item:
                if total is not None and (total < 0 or is_marked_refund(row)):
                    key = repr([row.get(name) for name in ("order_id", "created_at", "total")])
                else:
                    total = _line_amount(row)
            if total is None and (total := amount(row.get("refunded"))) is None:
                raise Refusal(f"the refund of order {shown(str(order_id))} has no amount.", line)
            amounts[key] = abs(total)
        return sum(amounts.values(), Decimal())

    def _without_their_order(self, refunds: list[Numbered]) -> list[Numbered]:
        line, row = refunds[0]
        order_id = shown(str(_parent(row) or row.get("order_id")))
        if is_marked_refund(row) or not _is_negative(row.get("total")) or is_item(row):
            raise Refusal(
                f"this row refunds order {order_id}, which the file lacks. Sent alone, it would replace "
                "the order. Export a period that includes the order.",
                line,
            )
        self.notes[:] = [
            f"a negative total whose order is not in the file is an order itself, as {order_id} is"
        ]
        return refunds


def _are_equal(one: Any, other: Any) -> bool:
    if amount(one) is not None:
        return amount(one) == amount(other)
    return str(one).casefold() == str(other).casefold()


def _keyed(records: Iterable[Record]) -> Iterator[tuple[str | None, int, bool, bytes]]:
    """Each row under the id of its order. A row that is no order's has no key, and goes to ODS as it is."""
    previous = None
    for line, members in records:
        if isinstance(members, bytes):
            yield None, line, False, members
            continue
        row = {key: value for key, value in members.items() if value is not None}
        key = (_parent(row) if is_marked_refund(row) else None) or row.get("order_id")
        if key is None and "sku" in row and row.keys().isdisjoint(("status", "created_at")):
            key = previous  # Only the first of an order's rows may name it.
        previous = key
        name = ascii(key.removeprefix("#")) if isinstance(key, str) else None
        yield name, line, is_item(row), to_json(row).encode()


def _groups(rows: sqlite3.Connection, condition: str) -> Iterator[list[Numbered]]:
    """The rows of each order, in the file's order."""
    found = rows.execute(
        f"select key, line, body from rows where key is not null and {condition} "
        "order by min(rowid) over (partition by key), rowid"
    )
    for _, members in itertools.groupby(found, lambda row: row[0]):
        group, size = [], 0
        for _, line, body in members:
            if (size := size + len(body)) > 10 * MAX_MESSAGE_BYTES:
                raise too_large(line)
            group.append((line, JSON.decode(body.decode())))
        yield group


def _amounts_per_item(orders: Iterable[list[list[Numbered]]]) -> set[str]:
    """An amount is the item's if it differs within an order. A total must also fit quantity and price."""
    per_item, always_fits, is_repeated = set(), True, False
    for rows in itertools.chain.from_iterable(orders):
        if "created_at" not in rows[0][1]:
            continue  # A row of totals.
        for name in _ADDITIVE:
            if len({amount(row.get(name)) for _, row in rows} - {None}) > 1:
                per_item.add(name)
        pairs = [(amount(row.get("total")), _line_amount(row)) for _, row in rows]
        gaps = [abs(total - own) for total, own in pairs if total is not None and own is not None]
        always_fits &= all(gap <= _CENT for gap in gaps)
        is_repeated |= len(gaps) > 1
    return per_item - {"total"} if not always_fits else per_item | ({"total"} if is_repeated else set())


def _refuse_conflicts(orders: list[Numbered]) -> None:
    """ODS would keep one of two rows that claim to be the same version, and the other would be lost."""
    seen: dict[str, Numbered] = {}
    for line, order in orders:
        content = {key: value for key, value in order.items() if key not in _DELIVERY}
        other, first = seen.setdefault(_version(order), (line, content))
        if content != first:
            raise Refusal(
                f"order {shown(str(order.get('order_id')))} differs from line {other}, and no updated_at "
                "tells the two apart. If the rows are items, name their sku, qty and price with --map.",
                line,
            )
