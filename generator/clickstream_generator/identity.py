"""The ids and addresses that more than one wire format shows."""

import numpy as np
import pyarrow.compute as pc

from clickstream_generator import text
from clickstream_generator.audience import LINKS, UTM_FIELDS
from clickstream_generator.chance import Chance, Ints, Mask
from clickstream_generator.pages import ORIGIN, PAGES
from clickstream_generator.text import Text

_URLS = text.table(ORIGIN + page.path for page in PAGES)
_QUERIES = text.table(
    "".join(
        f"{'&' if place else '?'}utm_{UTM_FIELDS[place]}={value.replace(' ', '+')}"
        for place, value in enumerate(link.utm)
    )
    for link in LINKS
)
_REFERERS = text.table([*(ORIGIN + page.path for page in PAGES), *(link.referer or "" for link in LINKS)])


def order_id(chance: Chance, visit_keys: Ints) -> Text:
    return pc.ascii_upper(text.code(chance, "order id", visit_keys, (4, 4, 4)))


def user_id(chance: Chance, people: Ints) -> Text:
    return text.join("u", text.code(chance, "user id", people, (12,)))


def has_account(chance: Chance, people: Ints) -> Mask:
    """The others buy as guests."""
    return chance.happens("has account", people, 0.88)


def ip_address(chance: Chance, cookies: Ints) -> Text:
    """From 198.18.0.0/15, which is set aside for tests and is nobody's address."""
    host = chance.below("address", cookies, 2**17)
    octets = (18 + (host >> 16), host >> 8 & 255, host & 255)
    return pc.binary_join_element_wise("198", *map(text.number, octets), ".")


def url(page: Ints, link: Ints, is_landing: Mask) -> Text:
    return text.join(_URLS.take(page), text.only(is_landing, _QUERIES.take(link[is_landing])))


def referer(previous_page: Ints, link: Ints) -> Text:
    return _REFERERS.take(np.where(previous_page < 0, len(PAGES) + link, previous_page))
