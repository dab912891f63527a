"""Works out which ids belong to the person who is to be erased."""

import re
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from clickstream.warehouse.connection import Warehouse

UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
#: The queries here hold the person's ids, which a server would otherwise keep in its query log.
UNLOGGED = {"log_queries": 0, "max_query_size": 2**28}

# Who was seen on each cookie: a login that the tracker reported, or the buyer of an order placed there.
_SIGHTINGS = """
    with purchases as (
        select cookie, click_id, order_id
        from {subjects} array join order_ids as order_id
        where table_name in ('hits_raw', 'browser_raw')
    ),
    devices as (select distinct click_id, cookie, user_id from {subjects} where table_name = 'device_raw'),
    ordered_on as (
        select cookie, order_id from purchases
        union distinct
        select devices.cookie, purchases.order_id
        from devices inner join purchases on devices.click_id = purchases.click_id
        where purchases.click_id != ''
    ),
    buyers as (
        select distinct order_ids[1] as order_id, user_id from {subjects} where table_name = 'orders_raw'
    )

    select distinct cookie, user_id, '' as order_id from devices where cookie != '' and user_id != ''
    union all
    select ordered_on.cookie, buyers.user_id, buyers.order_id
    from ordered_on inner join buyers on ordered_on.order_id = buyers.order_id
    where ordered_on.cookie != ''
"""


@dataclass
class Person:
    """Ids as meta.subject_v spells them."""

    #: Values of `user_id` and `user_custom_id`.
    users: set[str] = field(default_factory=set)
    cookies: set[str] = field(default_factory=set)
    orders: set[str] = field(default_factory=set)
    #: Other users seen on these cookies. Their orders and their other cookies stay.
    neighbours: set[str] = field(default_factory=set)

    def tagged(self) -> list[str]:
        kinds = {"user": self.users, "cookie": self.cookies, "order": self.orders}
        return sorted(f"{kind}:{value}" for kind, values in kinds.items() for value in values)


def spelling(value: str) -> str:
    """E-mail addresses and UUIDs are the same in any case. Other ids may not be."""
    value = value.strip()
    return value.lower() if "@" in value or re.fullmatch(UUID, value.lower()) else value


def find_person(warehouse: Warehouse, user_ids: list[str], client_ids: list[str]) -> Person:
    """Follow users to their other names, orders and cookies. A cookie leads nowhere: others may share it."""
    cookies = {re.sub(r"^0+(?=\d+$)", "", spelling(cookie)) for cookie in client_ids}
    person = Person({spelling(user) for user in user_ids}, cookies)
    if not person.users:
        return person
    subjects = warehouse.table("meta", "subject_v")
    seen = _Sightings(
        warehouse.client.query_arrow(
            _SIGHTINGS.format(subjects=subjects), settings=UNLOGGED, use_strings=True
        )
    )
    # A login leads to its account, and an account to all of its logins, unless a name has several partners.
    accounts = person.users & seen.accounts
    for login in person.users - accounts:
        if len(partners := seen.partners(login)) == 1:
            accounts |= partners
    logins = {
        name for account in accounts for name in seen.partners(account) if seen.partners(name) <= accounts
    }
    person.users |= accounts | logins

    orders = private_rows(
        warehouse,
        f"""
        select distinct order_ids[1], user_id from {subjects}
        where table_name = 'orders_raw' and notEmpty(order_ids)
            and hasAny(arrayConcat(ids, mentions), %(ids)s)
        """,
        {"ids": Person(person.users).tagged()},
    )
    person.orders = {order for order, _ in orders}
    own = {order for order, buyer in orders if buyer in person.users or not buyer}
    person.cookies |= seen.values("cookie", user_id=person.users) | seen.values("cookie", order_id=own)
    person.neighbours = seen.values("user_id", cookie=person.cookies) - person.users
    return person


def private_rows(
    warehouse: Warehouse, sql: str, parameters: dict[str, Any] | None = None
) -> list[tuple[Any, ...]]:
    """Run a query that holds personal ids. They travel in its body, as `%(name)s`, never in a URL."""
    return [tuple(row) for row in warehouse.client.query(sql, parameters, settings=UNLOGGED).result_rows]


class _Sightings:
    """Rows of cookie, user_id and order_id. Those without an order are logins; the others name an account."""

    def __init__(self, table: pa.Table) -> None:
        self._table = table
        self.accounts = set(table.filter(pc.field("order_id") != "")["user_id"].unique().to_pylist()) - {""}

    def values(self, column: str, **where: set[str]) -> set[str]:
        ((key, wanted),) = where.items()
        rows = self._table.filter(pc.is_in(self._table[key], pa.array(wanted, pa.string())))
        return set(rows[column].unique().to_pylist()) - {""}

    def partners(self, name: str) -> set[str]:
        """The accounts of a login, or the logins of an account: from cookies that have one of each."""
        found: set[str] = set()
        for cookie in self.values("cookie", user_id={name}):
            others = self.values("user_id", cookie={cookie}) - {name}
            if len(others) == 1 and len((others | {name}) & self.accounts) == 1:
                found |= others
        return found
