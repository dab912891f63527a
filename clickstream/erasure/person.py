"""Works out which ids belong to the person who is to be erased."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from clickstream.core.errors import ClickstreamError
from clickstream.erasure.session import Session, open_session
from clickstream.warehouse.connection import Warehouse

_LINKS = """
    as select distinct
        user,
        cookie,
        arrayFilter(id -> startsWith(id, 'order:'), ids) as orders,
        startsWith(own_id, 'order:') as is_order,
        if(empty(orders), [], ties) as order_ties
    from {subjects}
    where notEmpty(orders) or (user != '' and cookie != '')
"""
# Who was seen on each cookie: a login that the tracker reported, or the buyer of an order placed there.
_SIGHTINGS = """
    with purchases as (
        select cookie, order_ties, arrayJoin(orders) as order_id from links where not is_order
    ),
    tied as (select arrayJoin(order_ties) as tie, order_id from purchases),
    ordered_on as (
        select cookie, order_id from purchases
        union distinct
        select devices.cookie, tied.order_id
        from (select own_id, cookie from {subjects} where not has_time) as devices
        inner join tied on devices.own_id = tied.tie
    ),
    buyers as (select distinct orders[1] as order_id, user from links where is_order)

    select distinct cookie, user, '' as order_id from links where cookie != '' and user != ''
    union all
    select ordered_on.cookie, buyers.user, buyers.order_id
    from ordered_on inner join buyers on ordered_on.order_id = buyers.order_id
    where ordered_on.cookie != ''
"""


@dataclass
class Person:
    #: As meta.subject_v spells and tags them: `user:42`, `cookie:…`, `order:…`.
    ids: set[str]
    #: Other users seen on these cookies. Their orders and their other cookies stay.
    neighbours: set[str] = field(default_factory=set)


def of_kind(kind: str, ids: Iterable[str]) -> set[str]:
    """The ids of one kind, without their tag."""
    return {each.partition(":")[2] for each in ids if each.startswith(f"{kind}:")}


def spell(warehouse: Warehouse, user_ids: list[str], client_ids: list[str]) -> set[str]:
    """Ids as someone typed them, spelt and tagged."""
    with open_session(warehouse) as session:
        given = [*(("user", text) for text in user_ids), *(("cookie", text) for text in client_ids)]
        session.put("given", "kind String, text String", given)
        spelling = f"if(kind = 'user', {session.sql.user_spelling}, {session.sql.cookie_spelling})"
        rows = session.rows(f"select kind, text, {spelling} from given")
    for _, text, spelt in rows:
        if not spelt:
            raise ClickstreamError(f"{text!r} is a placeholder that many share, not a person.")
    return {f"{kind}:{spelt}" for kind, _, spelt in rows}


def find_person(warehouse: Warehouse, given: set[str]) -> Person:
    """Follow users to their other names, orders and cookies. A cookie leads nowhere: others may share it."""
    users = {each for each in given if each.startswith("user:")}
    if not users:
        return Person(given)
    with open_session(warehouse) as session:
        session.create("links", _LINKS.format(subjects=session.subjects))
        seen = _Sightings(session)
        # A login leads to its account, and an account to its logins, unless a name has several partners.
        accounts = users & seen.accounts
        for login in users - accounts:
            if len(partners := seen.partners(login)) == 1:
                accounts |= partners
        users |= accounts | {
            name for account in accounts for name in seen.partners(account) if seen.partners(name) <= accounts
        }
        session.put("users", "user String", ((user,) for user in users))
        rows = session.rows("select distinct orders[1] from links where is_order and user in users")
    orders = {order for (order,) in rows}
    cookies = given - users | seen.values("cookie", user=users) | seen.values("cookie", order_id=orders)
    return Person(users | orders | cookies, seen.values("user", cookie=cookies) - users)


class _Sightings:
    """Rows of cookie, user and order_id. Those without an order are logins; the others name an account."""

    def __init__(self, session: Session) -> None:
        self._table = table = session.warehouse.client.query_arrow(
            _SIGHTINGS.format(subjects=session.subjects), settings=session.settings, use_strings=True
        )
        self.accounts = set(table.filter(pc.field("order_id") != "")["user"].unique().to_pylist()) - {""}

    def values(self, column: str, **where: set[str]) -> set[str]:
        ((key, wanted),) = where.items()
        rows = self._table.filter(pc.is_in(self._table[key], pa.array(wanted, pa.string())))
        return set(rows[column].unique().to_pylist()) - {""}

    def partners(self, name: str) -> set[str]:
        """The accounts of a login, or the logins of an account: from cookies that have one of each."""
        found: set[str] = set()
        for cookie in self.values("cookie", user={name}):
            others = self.values("user", cookie={cookie}) - {name}
            if len(others) == 1 and len((others | {name}) & self.accounts) == 1:
                found |= others
        return found
