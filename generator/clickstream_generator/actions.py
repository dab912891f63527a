"""What a visitor does, step by step: land, browse, fill a cart, check out, buy."""

from dataclasses import dataclass, replace

import numpy as np

from clickstream_generator import pages
from clickstream_generator.audience import LINKS
from clickstream_generator.carts import MAX_LINES, count_lines, draw_carts
from clickstream_generator.catalog import CATALOG
from clickstream_generator.chance import Chance, Ints, Mask
from clickstream_generator.columns import Columns, spread
from clickstream_generator.timeline import MINUTE, SECOND
from clickstream_generator.visits import BEGAN_CHECKOUT, BOUGHT, BOUNCED, FILLED_CART, Visits

EVENT_TYPES = ("pageview", "add_to_cart", "purchase", "product_view", "experiment_viewed")
PAGEVIEW, ADD_TO_CART, PURCHASE, PRODUCT_VIEW, EXPOSURE = range(5)

STEPS = 64
_FOLLOWER = 2**50
"""Added to a page view's key for the event that its page sends next. No visit's keys reach it."""
LONGEST_VISIT = 80 * MINUTE
"""With the 30 minutes that end a session, this still fits in a block, even on a 23-hour day."""

_PAGES_BROWSED = {0: 1, 0.2: 2, 0.55: 5, 0.85: 9, 0.97: 16, 1: 30}
_PAUSE = {0: 8 * SECOND, 0.5: 35 * SECOND, 0.85: 2 * MINUTE, 0.97: 7 * MINUTE, 1: 25 * MINUTE}
_LANDINGS = ("home", "sale", "search", "delivery", "category", "product")
_NEXT_PAGE_WEIGHTS = (7, 0, 10, 3, 32, 48)
_LINK_LANDING = np.array([_LANDINGS.index(link.landing) for link in LINKS])


@dataclass(frozen=True)
class Actions(Columns):
    key: Ints
    visit: Ints
    """The row of its visit in the table that it was drawn from."""
    time: Ints
    type: Ints
    page: Ints
    previous_page: Ints
    """-1 on the landing page."""
    product: Ints
    blocked: Mask
    """An ad blocker hid this purchase from the tracker. The order is still placed."""

    @property
    def opens_visit(self) -> Mask:
        return self.previous_page < 0


def _times(chance: Chance, keys: Ints, start: Ints, visit: Ints, step: Ints) -> Ints:
    pause = np.where(step == 0, 0, chance.amount("pause", keys, _PAUSE))
    elapsed = np.cumsum(pause)
    elapsed -= elapsed[np.arange(len(step)) - step]
    length = np.bincount(visit, weights=pause, minlength=len(start))
    haste = LONGEST_VISIT / np.maximum(length, LONGEST_VISIT)
    return start[visit] + (elapsed * haste[visit]).astype(np.int64)


def draw_actions(chance: Chance, visits: Visits) -> Actions:
    """Every action of these visits, visit by visit, in the order of time."""
    stage = visits.stage
    browsing = 1 + np.where(stage == BOUNCED, 0, chance.amount("browsing", visits.key, _PAGES_BROWSED))
    # Each line of a cart takes two steps: the product's page, then the button.
    picking = np.where(stage >= FILLED_CART, 2 * count_lines(chance, visits.key), 0)
    # The way out is a prefix of: cart, checkout, payment, thank-you page, that page reloaded.
    leaving = np.select(
        [stage == BOUGHT, stage == BEGAN_CHECKOUT, stage == FILLED_CART],
        [
            4 + chance.happens("reloads", visits.key, 0.02),
            2 + chance.happens("sees payment", visits.key, 0.4),
            chance.happens("opens cart", visits.key, 0.6),
        ],
    )
    visit, step = spread(browsing + picking + leaving)
    keys = visits.key[visit] * STEPS + step
    pick_step = step - browsing[visit]
    leave_step = pick_step - picking[visit]
    picks = (pick_step >= 0) & (leave_step < 0)

    product = chance.pick("looked at", keys, [product.appeal for product in CATALOG])
    carts = draw_carts(chance, visits.key[visit[picks]])
    product[picks] = carts.product.ravel()[np.arange(len(carts)) * MAX_LINES + pick_step[picks] // 2]

    category_page, product_page = pages.CATEGORY_PAGE[product], pages.PRODUCT_PAGE[product]
    kind = np.where(
        step == 0, _LINK_LANDING[visits.link[visit]], chance.pick("page", keys, _NEXT_PAGE_WEIGHTS)
    )
    page = np.select(
        [leave_step >= 0, picks | (kind == _LANDINGS.index("product")), kind == _LANDINGS.index("category")],
        [np.minimum(pages.CART + leave_step, pages.THANK_YOU), product_page, category_page],
        pages.HOME + kind,
    )
    buys = page == pages.THANK_YOU
    return Actions(
        key=keys,
        visit=visit,
        time=_times(chance, keys, visits.start, visit, step),
        type=np.select([buys, picks & (pick_step % 2 == 1)], [PURCHASE, ADD_TO_CART], PAGEVIEW),
        page=page,
        previous_page=np.where(step == 0, -1, np.roll(page, 1)),
        product=product,
        blocked=buys & chance.happens("ad blocker", visits.key, 0.035)[visit],
    )


def with_followers(actions: Actions) -> Actions:
    """A product's page goes on to report the product, and the checkout the variant that it showed."""
    shows_product = actions.page == pages.PRODUCT_PAGE[actions.product]
    has_follower = (actions.type == PAGEVIEW) & (shows_product | (actions.page == pages.CHECKOUT))
    row, follows = spread(1 + has_follower)
    both = actions[row]
    return replace(
        both,
        key=both.key + follows * _FOLLOWER,
        time=both.time + follows * 1000,
        type=np.where(follows, np.where(shows_product[row], PRODUCT_VIEW, EXPOSURE), both.type),
        previous_page=np.where(follows, both.page, both.previous_page),
    )
