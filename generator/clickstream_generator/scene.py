"""A batch of deliveries, with what every wire format tells of them."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from clickstream_generator import experiment, identity, text, untidy
from clickstream_generator.actions import ADD_TO_CART, EXPOSURE, PRODUCT_VIEW, PURCHASE
from clickstream_generator.audience import LINKS, PLACES, UTM_FIELDS
from clickstream_generator.carts import MAX_LINES, draw_carts
from clickstream_generator.chance import Ints, Mask
from clickstream_generator.pages import CHECKOUT, ORIGIN, PAGES, PAYMENT_PROVIDER, THANK_YOU
from clickstream_generator.text import Text, join, only, table
from clickstream_generator.traffic import Deliveries, Traffic

Rendered = dict[str, tuple[Text, Ints]]
"""Each topic's messages, with the times at which they are received."""

_URLS = [ORIGIN + page.path for page in PAGES]
_QUERIES = table(
    f"?{link.click_id}="
    if link.click_id
    else "".join(
        f"{'&' if place else '?'}utm_{UTM_FIELDS[place]}={value.replace(' ', '+')}"
        for place, value in enumerate(link.utm)
    )
    for link in LINKS
)
_HAS_CLICK_ID = np.array([bool(link.click_id) for link in LINKS])
_REFERERS = table([*_URLS, *(link.referer or "" for link in LINKS), PAYMENT_PROVIDER])


class Scene:
    """A row for each delivery, but `visits` has one for each visit, and `carts` for each purchase."""

    def __init__(self, traffic: Traffic, sent: Deliveries) -> None:
        self.traffic, self.sent, self.chance = traffic, sent, traffic.chance
        self.actions = traffic.actions[sent.action]
        self.visit_rows, self.visit = np.unique(self.actions.visit, return_inverse=True)
        self.visits = traffic.visits[self.visit_rows]
        self.visit_key, self.cookie = self.visits.key[self.visit], self.visits.cookie[self.visit]
        self.link, self.device = self.visits.link[self.visit], self.visits.device[self.visit]
        self.language = np.where(sent.other_language, len(PLACES), self.visits.place[self.visit])
        """A row of PLACES, or the one after the last."""
        self.has_geo = ~traffic.lacks_geo[self.actions.visit]
        self.place = np.where(self.has_geo, self.visits.place[self.visit], len(PLACES))
        """Likewise."""
        self.adds, self.buys = self.actions.type == ADD_TO_CART, self.actions.type == PURCHASE
        self.looks, self.exposes = self.actions.type == PRODUCT_VIEW, self.actions.type == EXPOSURE
        self.carts = draw_carts(self.chance, self.visit_key[self.buys])
        self.order_id = identity.order_id(self.chance, self.visit_key[self.buys])

    @property
    def url(self) -> Text:
        lands = self.actions.opens_visit
        clicked = lands & _HAS_CLICK_ID[self.link]
        return join(
            _REFERERS.take(self.actions.page),
            only(lands, _QUERIES.take(self.link[lands])),
            only(clicked, identity.ad_click_id(self.chance, self.visit_key[clicked])),
        )

    @property
    def referer(self) -> Text:
        previous = self.actions.previous_page
        share = untidy.PAYMENT_RETURNS * self.traffic.profile.untidy
        returns = (
            self.buys & (previous != THANK_YOU) & self.chance.happens("pays outside", self.visit_key, share)
        )
        return _REFERERS.take(
            np.select([returns, previous < 0], [len(_REFERERS) - 1, len(PAGES) + self.link], previous)
        )

    @cached_property
    def signed_in(self) -> Mask:
        """People with an account sign in at the checkout."""
        page = self.actions.page
        has_account = identity.has_account(self.chance, self.visits.person)[self.visit]
        return has_account & (page >= CHECKOUT) & (page <= THANK_YOU)

    def login(self, before: str = "", after: str = "") -> Text:
        people = self.visits.person[self.visit[self.signed_in]]
        return only(self.signed_in, join(before, identity.user_id(self.chance, people), after))

    @property
    def ip_address(self) -> Text:
        return identity.ip_address(self.chance, self.visits.cookie).take(self.visit)

    def exposure(self, spell: Callable[[dict[str, str]], str]) -> Text:
        """The experiment and the variant seen, as `spell` writes these properties."""
        spelt = table(
            spell({"experiment_id": experiment.NAME, "variation_id": name}) for name in experiment.VARIANTS
        )
        people = self.visits.person[self.visit[self.exposes]]
        return only(self.exposes, spelt.take(experiment.variant_of(self.chance, people)))

    def goods(self, line: Callable[[Ints, Text], Text], before: str = "", after: str = "") -> Text:
        """What is looked at, put in the cart or bought, as `line(product, quantity)` with commas between."""
        single = self.adds | self.looks
        shown = single | self.buys
        product, quantity = np.zeros((2, shown.sum(), MAX_LINES), np.int64)
        added, bought = single[shown], self.buys[shown]
        product[added, 0], quantity[added, 0] = self.actions.product[single], 1
        product[bought], quantity[bought] = self.carts.product, self.carts.quantity
        filled = quantity > 0
        lines = line(product[filled], text.number(quantity[filled]))
        return only(shown, join(before, text.listed(lines, filled.sum(axis=1)), after))
