"""The `tracker` wire format: each action is four messages, one to a topic."""

import numpy as np

from clickstream_generator import identity, text
from clickstream_generator.actions import EVENT_TYPES
from clickstream_generator.audience import BOTS, DEVICES, LINKS, PLACES, UTM_FIELDS, Device
from clickstream_generator.catalog import CATALOG
from clickstream_generator.chance import Chance
from clickstream_generator.pages import PAGES
from clickstream_generator.scene import Rendered, Scene
from clickstream_generator.text import Text, join, members, only, table
from clickstream_generator.visits import BEGAN_CHECKOUT, Visits

TOPICS = ("device_events", "geo_events", "location_events", "browser_events")
"""An event's context goes first, so a reader in between meets no orphan."""


def _user_agent(device: Device) -> str:
    if device in BOTS:
        return device.user_agent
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


event_ids, client_ids = identity.event_uuids, identity.cookie_uuids


def ids_in(message: str) -> dict[str, str]:
    return identity.json_ids(message, "event_id", "click_id", "user_domain_id")


def _goods(scene: Scene) -> Text:
    purchase = join(
        ', "purchase_id": "', scene.order_id, '", "purchase_revenue": ', text.money(scene.carts.declared)
    )
    skus = scene.goods(lambda product, _: _SKUS.take(product), ', "product_ids": [', "]")
    return join(only(scene.buys, purchase), skus)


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


def render(scene: Scene) -> Rendered:
    chance, actions, sent, visits, visit = scene.chance, scene.actions, scene.sent, scene.visits, scene.visit
    event_id, click_id = event_ids(scene), text.uuid(chance, "click id", visits.key)
    end = join(', "received_at": "', text.microseconds(sent.received_at), '"}')
    referer_medium = _REFERER_MEDIUMS.take(np.where(actions.opens_visit, scene.link, len(LINKS)))

    browser = join(
        *('{"event_id": "', event_id, '", "event_timestamp": "', text.microseconds(sent.time)),
        *('", "event_type": "', _TYPES.take(actions.type), '", "click_id": "', click_id.take(visit), '"'),
        *(_BROWSERS.take(scene.device), ', "browser_language": "', _LANGUAGES.take(scene.language), '"'),
        *(_goods(scene), scene.exposure(lambda seen: members({"properties": seen})), end),
    )
    location = join(
        *('{"event_id": "', event_id),
        *('", "page_url": "', scene.url, '", "page_url_path": "', _PATHS.take(actions.page)),
        *('", "referer_url": "', scene.referer, '", "referer_medium": "', referer_medium),
        *('"', _UTM.take(scene.link), end),
    )
    device, geo = _contexts(chance, visits, click_id)
    has_device = ~scene.traffic.lost_click[actions.visit]
    has_geo = has_device & scene.has_geo
    messages = (
        (join(device.take(visit[has_device]), end.filter(has_device)), sent.received_at[has_device]),
        (join(geo.take(visit[has_geo]), end.filter(has_geo)), sent.received_at[has_geo]),
        (location, sent.received_at),
        (browser, sent.received_at),
    )
    return dict(zip(TOPICS, messages, strict=True))
