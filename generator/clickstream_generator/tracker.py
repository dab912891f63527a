"""The `tracker` wire format: each action is four messages, one to a topic."""

import numpy as np

from clickstream_generator import identity, text
from clickstream_generator.actions import ADD_TO_CART, EVENT_TYPES, PURCHASE, Actions
from clickstream_generator.audience import DEVICES, LINKS, PLACES, UTM_FIELDS, Device
from clickstream_generator.carts import draw_carts
from clickstream_generator.catalog import CATALOG
from clickstream_generator.chance import Chance, Ints
from clickstream_generator.pages import PAGES
from clickstream_generator.text import Text, join, members, only, table
from clickstream_generator.traffic import Deliveries, Traffic
from clickstream_generator.visits import BEGAN_CHECKOUT, Visits

TOPICS = ("browser_events", "location_events", "device_events", "geo_events")


def _user_agent(device: Device) -> str:
    platform = "; ".join(filter(None, (device.os, device.model)))
    engine = "Gecko/20100101" if device.browser == "Firefox" else "AppleWebKit/537.36 (KHTML, like Gecko)"
    return f"Mozilla/5.0 ({platform}) {engine} {device.browser.replace(' ', '')}/{device.version}.0"


_TYPES = table(EVENT_TYPES)
_SKUS = table(f'"{product.sku}"' for product in CATALOG)
_PATHS = table(page.path for page in PAGES)
_BROWSERS = table(members({"browser_name": d.browser, "browser_user_agent": _user_agent(d)}) for d in DEVICES)
_LANGUAGES = table([*(f"{place.language}_{place.country}" for place in PLACES), "de_DE"])
_MEDIUMS = {"https://yandex.ru/": "search", "https://www.google.com/": "search", "https://vk.com/": "social"}
_MEDIUMS |= {"https://www.bing.com/": "search", "https://t.me/": "social"}
_REFERER_MEDIUMS = table([*(_MEDIUMS.get(link.referer or "", "unknown") for link in LINKS), "internal"])
_UTM = table(
    members({f"utm_{name}": value for name, value in zip(UTM_FIELDS[:4], link.utm, strict=False)})
    for link in LINKS
)
_DEVICES = table(
    members({"os": d.os, "os_name": d.os_name, "device_type": d.kind, "device_is_mobile": d.kind == "Mobile"})
    for d in DEVICES
)
_ZONES = table(members({"os_timezone": place.timezone}) for place in PLACES)
_PLACES = table(
    members(
        {
            "geo_latitude": str(place.latitude),
            "geo_longitude": str(place.longitude),
            "geo_country": place.country,
            "geo_timezone": place.timezone,
            "geo_region_name": place.city,
        }
    )
    for place in PLACES
)


def event_ids(chance: Chance, action_keys: Ints) -> Text:
    return text.uuid(chance, "event id", action_keys)


def client_ids(chance: Chance, cookies: Ints) -> Text:
    return text.uuid(chance, "cookie id", cookies)


def _goods(chance: Chance, actions: Actions, visit_keys: Ints) -> Text:
    adds, buys = actions.type == ADD_TO_CART, actions.type == PURCHASE
    carts = draw_carts(chance, visit_keys[buys])
    filled = carts.quantity > 0
    purchase = join(
        *(', "purchase_id": "', identity.order_id(chance, visit_keys[buys])),
        *('", "purchase_revenue": ', text.money(carts.declared)),
        *(', "product_ids": ', text.array(_SKUS.take(carts.product[filled]), filled.sum(axis=1))),
    )
    added = join(', "product_ids": [', _SKUS.take(actions.product[adds]), "]")
    return join(only(adds, added), only(buys, purchase))


def _contexts(chance: Chance, visits: Visits, click_id: Text) -> tuple[Text, Text]:
    """The device and the geo message of each visit, all but their ends."""
    signed_in = (visits.stage >= BEGAN_CHECKOUT) & identity.has_account(chance, visits.person)
    email = join(', "user_custom_id": "', identity.user_id(chance, visits.person[signed_in]), '@example.com"')
    device = join(
        *('{"click_id": "', click_id, '"', _DEVICES.take(visits.device), _ZONES.take(visits.place)),
        *(only(signed_in, email), ', "user_domain_id": "', client_ids(chance, visits.cookie), '"'),
    )
    geo = join(
        *('{"click_id": "', click_id, '"', _PLACES.take(visits.place)),
        *(', "ip_address": "', identity.ip_address(chance, visits.cookie), '"'),
    )
    return device, geo


def render(traffic: Traffic, sent: Deliveries) -> dict[str, tuple[Text, Ints]]:
    """Each topic's messages, with the times at which they are received."""
    chance, actions = traffic.chance, traffic.actions[sent.action]
    rows, visit = np.unique(actions.visit, return_inverse=True)
    visits = traffic.visits[rows]
    link = visits.link[visit]
    event_id, click_id = event_ids(chance, actions.key), text.uuid(chance, "click id", visits.key)
    end = join(', "received_at": "', text.microseconds(sent.received_at), '"}')
    language = np.where(sent.other_language, len(PLACES), visits.place[visit])

    browser = join(
        *('{"event_id": "', event_id, '", "event_timestamp": "', text.microseconds(sent.time)),
        *('", "event_type": "', _TYPES.take(actions.type), '", "click_id": "', click_id.take(visit), '"'),
        *(_BROWSERS.take(visits.device[visit]), ', "browser_language": "', _LANGUAGES.take(language), '"'),
        *(_goods(chance, actions, visits.key[visit]), end),
    )
    location = join(
        *('{"event_id": "', event_id),
        *('", "page_url": "', identity.url(actions.page, link, actions.opens_visit)),
        *('", "page_url_path": "', _PATHS.take(actions.page)),
        *('", "referer_url": "', identity.referer(actions.previous_page, link)),
        *('", "referer_medium": "', _REFERER_MEDIUMS.take(np.where(actions.opens_visit, link, len(LINKS)))),
        *('"', _UTM.take(link), end),
    )
    device, geo = _contexts(chance, visits, click_id)
    has_device = ~traffic.lost_click[actions.visit]
    has_geo = has_device & ~traffic.lacks_geo[actions.visit]
    messages = (
        (browser, sent.received_at),
        (location, sent.received_at),
        (join(device.take(visit[has_device]), end.filter(has_device)), sent.received_at[has_device]),
        (join(geo.take(visit[has_geo]), end.filter(has_geo)), sent.received_at[has_geo]),
    )
    return dict(zip(TOPICS, messages, strict=True))
