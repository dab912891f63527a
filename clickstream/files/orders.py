"""Refuses an export that has several rows for one version of an order, which ODS would collapse into one."""

import sqlite3
from collections.abc import Iterable
from typing import Any

from clickstream.files.options import Refusal, shown

#: These tell when a row was sent, not what the order holds.
_DELIVERY = ("received_at", "snapshot_date")


class OrderVersions:
    """What each row said of its order. SQLite keeps that in a temporary file, so memory stays flat."""

    def __init__(self) -> None:
        self._seen = sqlite3.connect("", check_same_thread=False)  # Later chunks are read in another thread.
        self._seen.execute("create table seen (order_id text, version int, content int, line int)")

    def add(self, orders: Iterable[tuple[dict[str, Any], int]]) -> None:
        """Note orders, each with its line."""
        self._seen.executemany(
            "insert into seen values (?, ?, ?, ?)",
            (
                (ascii(order["order_id"])[1:-1], _version(order), _content(order), line)
                for order, line in orders
                if isinstance(order.get("order_id"), str)
            ),
        )

    def check(self) -> None:
        conflict = self._seen.execute(
            """
            select order_id, line, other from (
                select order_id, line, content,
                       first_value(content) over rows_of_version as first,
                       first_value(line) over rows_of_version as other
                from seen
                where (order_id, version) in (
                    select order_id, version from seen group by 1, 2 having min(content) != max(content)
                )
                window rows_of_version as (partition by order_id, version order by line)
            )
            where content != first order by line limit 1
            """
        ).fetchone()
        self._seen.close()
        if conflict:
            order, line, other = conflict
            raise Refusal(
                f"order {shown(order)} differs from line {other}, and no updated_at tells the two apart. "
                "If the file has a row for each item, export one for each order instead.",
                line,
            )


def _version(order: dict[str, Any]) -> int:
    return hash(repr(order.get("updated_at") or [order.get(key) for key in _DELIVERY]))


def _content(order: dict[str, Any]) -> int:
    return hash(frozenset((key, repr(value)) for key, value in order.items() if key not in _DELIVERY))
