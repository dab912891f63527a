"""The shop's backend: it reports each change of an order, and every night re-sends the last seven days."""

from dataclasses import dataclass

import numpy as np

from clickstream_generator import identity, text, untidy
from clickstream_generator.actions import PURCHASE, draw_actions
from clickstream_generator.carts import PRICES, Carts, draw_carts
from clickstream_generator.catalog import CATALOG
from clickstream_generator.chance import Chance, Ints, Mask, Quantiles
from clickstream_generator.columns import Columns
from clickstream_generator.scene import Rendered
from clickstream_generator.text import Text, join, only, table
from clickstream_generator.timeline import DAY, HOUR, MINUTE, SECOND, SOFT_LAUNCH, Timeline, date_of
from clickstream_generator.visits import BOUGHT, draw_visits, may_buy

TOPIC = "orders"
RESENT_DAYS = 7

_STATUSES = table(("created", "paid", "cancelled", "refunded", "partially_refunded"))
_CREATED, _PAID, _CANCELLED, _REFUNDED, _PARTLY_REFUNDED = range(5)
_NEVER = 2**62
_EXPORT_HOUR = 3 * HOUR
_FREE_DELIVERY_FROM, _DELIVERY = 3_000_00, 349_00

# Most pay by card at once, the rest on delivery. An order is settled within six days, while it is re-sent.
_UNTIL_PAID = {0: 20 * SECOND, 0.88: 4 * MINUTE, 0.89: 6 * HOUR, 1: 2 * DAY}
_UNTIL_CANCELLED = {0: 5 * MINUTE, 0.6: 2 * HOUR, 1: 2 * DAY}
_UNTIL_REFUNDED: Quantiles = {0: 6 * HOUR, 1: 4 * DAY}

_PLACEHOLDERS = table([', "user_id": 0', ', "user_id": "guest"'])
_ITEMS = table(f'{{"sku": "{product.sku}", "qty": ' for product in CATALOG)


@dataclass(frozen=True)
class OrderMessages(Columns):
    key: Ints
    """Of the visit that placed the order."""
    person: Ints
    status: Ints
    created_at: Ints
    updated_at: Ints
    received_at: Ints
    resent: Mask


def _placed(chance: Chance, timeline: Timeline, day: int) -> tuple[Ints, Ints, Ints]:
    """The visit, the buyer and the time of every order that is recent enough to be sent on this day."""
    # One day more, for a visit that starts before midnight and buys after it.
    days = range(max(day - RESENT_DAYS - 1, SOFT_LAUNCH), day + 1)
    keys = np.concatenate([may_buy(chance, timeline.visits_of(earlier)) for earlier in days])
    visits = draw_visits(chance, timeline, keys)
    visits = visits[visits.stage == BOUGHT]
    actions = draw_actions(chance, visits)
    purchases = actions[actions.type == PURCHASE]
    _, first = np.unique(purchases.visit, return_index=True)
    return visits.key, visits.person, purchases.time[first] // SECOND * SECOND


def draw_orders(chance: Chance, timeline: Timeline, day: int, is_untidy: bool) -> OrderMessages:
    """The day's messages, in the order in which they are received."""
    keys, people, created = _placed(chance, timeline, day)
    cancels = chance.happens("cancels", keys, 0.06)
    returns = chance.happens("asks for a refund", keys, 0.04) & ~cancels
    in_part = chance.happens("returns a part", keys, untidy.PARTIAL_REFUNDS * is_untidy) & ~cancels & ~returns
    paid = np.where(cancels, _NEVER, created + chance.amount("paid", keys, _UNTIL_PAID))
    cancelled = np.where(cancels, created + chance.amount("cancelled", keys, _UNTIL_CANCELLED), _NEVER)
    refunded = np.where(returns | in_part, paid + chance.amount("refunded", keys, _UNTIL_REFUNDED), _NEVER)
    changes = np.column_stack([created, paid, cancelled, refunded])

    # An order that is held for a manual review is first heard of in the next night's export.
    placed_on = timeline.day_at(created)
    first_export = timeline.midnights(placed_on + 1) + _EXPORT_HOUR
    silent_until = np.where(chance.happens("held for review", keys, 0.06), first_export, 0)
    heard_at = changes + chance.amount("backend", keys, {0: SECOND, 1: 10 * SECOND})[:, None]
    start, end = timeline.midnight(day), timeline.midnight(day + 1)
    changed, change = np.nonzero((heard_at >= np.maximum(silent_until, start)[:, None]) & (heard_at < end))

    export_at = start + _EXPORT_HOUR
    exported = np.flatnonzero((day - RESENT_DAYS <= placed_on) & (placed_on < day))
    current = np.where(changes[exported] <= export_at, changes[exported], 0).argmax(axis=1)

    order, status = np.concatenate([changed, exported]), np.concatenate([change, current])
    messages = OrderMessages(
        key=keys[order],
        person=people[order],
        status=np.where((status == _REFUNDED) & in_part[order], _PARTLY_REFUNDED, status),
        created_at=created[order],
        updated_at=changes[order, status],
        received_at=np.concatenate([heard_at[changed, change], export_at + np.arange(len(exported)) * 1000]),
        resent=np.arange(len(order)) >= len(changed),
    )
    return messages[np.argsort(messages.received_at, kind="stable")]


def _amounts(carts: Carts) -> tuple[Ints, Ints, Ints, Ints]:
    """The discount, the delivery, the total, and what a partial refund gives back."""
    discount = carts.items_total * carts.discount_percent // 100
    delivery = np.where(carts.items_total < _FREE_DELIVERY_FROM, _DELIVERY, 0)
    total = carts.items_total - discount + delivery
    return discount, delivery, total, total // 3


def standing(chance: Chance, sent: OrderMessages) -> tuple[Ints, Text]:
    """When each order was placed, and `id revenue buyer` as of its last message: paid revenue in kopecks."""
    sent = sent[np.argsort(-sent.updated_at, kind="stable")]
    sent = sent[np.unique(sent.key, return_index=True)[1]]
    *_, total, given_back = _amounts(draw_carts(chance, sent.key))
    revenue = np.select([sent.status == _PAID, sent.status == _PARTLY_REFUNDED], [total, total - given_back])
    buyer = table([" guest", " customer"]).take(identity.has_account(chance, sent.person).astype(np.int64))
    return sent.created_at, join(identity.order_id(chance, sent.key), " ", text.number(revenue), buyer)


def ids_in(message: str) -> dict[str, str]:
    return identity.json_ids(message, "order_id")


def render(chance: Chance, sent: OrderMessages, day: int, is_untidy: bool) -> Rendered:
    carts = draw_carts(chance, sent.key)
    filled = carts.quantity > 0
    product = carts.product[filled]
    items = join(
        *(_ITEMS.take(product), text.number(carts.quantity[filled])),
        *(', "price": ', text.money(PRICES[product]), "}"),
    )
    discount, delivery, total, given_back = _amounts(carts)
    known, in_part = identity.has_account(chance, sent.person), sent.status == _PARTLY_REFUNDED
    nobody = ~known & chance.happens("placeholder", sent.key, untidy.PLACEHOLDER_GUESTS * is_untidy)
    orders = join(
        *('{"order_id": "', identity.order_id(chance, sent.key), '"'),
        only(known, join(', "user_id": "', identity.user_id(chance, sent.person[known]), '"')),
        only(nobody, _PLACEHOLDERS.take(chance.below("which placeholder", sent.key[nobody], 2))),
        *(', "status": "', _STATUSES.take(sent.status)),
        *('", "created_at": "', text.seconds(sent.created_at)),
        *('", "updated_at": "', text.seconds(sent.updated_at)),
        *('", "items_total": ', text.money(carts.items_total), ', "discount": ', text.money(discount)),
        *(', "delivery": ', text.money(delivery)),
        *(', "total": ', text.money(total)),
        only(in_part, join(', "refunded": ', text.money(given_back[in_part]))),
        *(', "items": ', text.array(items, filled.sum(axis=1))),
        table(["", f', "snapshot_date": "{date_of(day)}"']).take(sent.resent.astype(np.int64)),
        *(', "received_at": "', text.microseconds(sent.received_at), '"}'),
    )
    return {TOPIC: (orders, sent.received_at)}
