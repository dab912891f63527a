"""The shop's pages. An action names one by its index in PAGES."""

from typing import NamedTuple

import numpy as np

from clickstream_generator.catalog import CATALOG

ORIGIN = "https://hearth.example"
PAYMENT_PROVIDER = "https://www.paypal.com/"


class Page(NamedTuple):
    path: str
    title: str


_CATEGORIES = tuple(dict.fromkeys(product.category for product in CATALOG))
_FIXED = (
    Page("/", "Hearth: goods for the home"),
    Page("/sale", "Weekend sale"),
    Page("/search", "Search"),
    Page("/delivery", "Delivery and returns"),
    Page("/cart", "Cart"),
    Page("/checkout", "Checkout"),
    Page("/checkout/payment", "Payment"),
    Page("/thank-you", "Thank you for your order"),
)
HOME, SALE, SEARCH, DELIVERY, CART, CHECKOUT, PAYMENT, THANK_YOU = range(len(_FIXED))

PAGES = (
    *_FIXED,
    *(Page(f"/catalog/{name.replace(' ', '-')}", name.capitalize()) for name in _CATEGORIES),
    *(Page(f"/product/{product.sku.lower()}", product.name) for product in CATALOG),
)

# Both by the product's index in the catalogue.
CATEGORY_PAGE = len(_FIXED) + np.array([_CATEGORIES.index(product.category) for product in CATALOG])
PRODUCT_PAGE = len(_FIXED) + len(_CATEGORIES) + np.arange(len(CATALOG))
