"""What a visit puts in its cart, and how the purchase is reported."""

from dataclasses import dataclass

import numpy as np

from clickstream_generator.catalog import CATALOG
from clickstream_generator.chance import Chance, Ints
from clickstream_generator.columns import Columns
from clickstream_generator.timeline import day_of_visit, on_sale

MAX_LINES = 4
PRICES = np.array([product.price for product in CATALOG])

# Costly goods are looked at more often than they are bought.
_DEMAND = [product.appeal * (0.4 if product.price > 10_000_00 else 1) for product in CATALOG]


@dataclass(frozen=True)
class Carts(Columns):
    """`product` and `quantity` have MAX_LINES columns; an unused line has quantity 0."""

    product: Ints
    quantity: Ints
    items_total: Ints
    declared: Ints
    """The revenue that the page tells the tracker. It is wrong when an item proves to be out of stock."""
    discount_percent: Ints


def count_lines(chance: Chance, keys: Ints) -> Ints:
    return 1 + chance.pick("lines", keys, (55, 27, 12, 6))


def draw_carts(chance: Chance, keys: Ints) -> Carts:
    line_keys = keys[:, None] * MAX_LINES + np.arange(MAX_LINES)
    product = chance.pick("wanted", line_keys, _DEMAND)
    for line in range(1, MAX_LINES):
        while (taken := (product[:, :line] == product[:, [line]]).any(axis=1)).any():
            product[taken, line] = (product[taken, line] + 1) % len(CATALOG)

    price = PRICES[product]
    quantity = np.where(price < 2_500_00, 1 + chance.pick("quantity", line_keys, (70, 22, 8)), 1)
    quantity[np.arange(MAX_LINES) >= count_lines(chance, keys)[:, None]] = 0
    items_total = (price * quantity).sum(axis=1)
    return Carts(
        product=product,
        quantity=quantity,
        items_total=items_total,
        declared=items_total + price[:, 0] * chance.happens("out of stock", keys, 0.025),
        discount_percent=np.where(on_sale(day_of_visit(keys)), 15, 5 * chance.happens("coupon", keys, 0.2)),
    )
