"""The `metrica` wire format: each action is one wide hit."""

import json

import numpy as np

from clickstream_generator import identity, text
from clickstream_generator.actions import EVENT_TYPES
from clickstream_generator.audience import DEVICES, LINKS, PLACES
from clickstream_generator.catalog import CATALOG, CURRENCY
from clickstream_generator.chance import Chance, Ints, Mask
from clickstream_generator.pages import PAGES
from clickstream_generator.scene import Rendered, Scene
from clickstream_generator.text import Text, join, members, only, table
from clickstream_generator.visits import Visits

TOPIC = "hits"
TOPICS = (TOPIC,)

_COUNTER = members({"HitVersion": 1, "Sign": 1, "CounterID": 90417263})
_CATEGORY_CODES = {"Computer": 1, "Mobile": 2, "Tablet": 3, "TV": 4}
_UTM_NAMES = ("UTMSource", "UTMMedium", "UTMCampaign", "UTMContent", "UTMTerm")

_TYPES = table(
    members({"EventType": name, "GoalsReached": goals})
    for name, goals in zip(EVENT_TYPES, ([], [3101], [3102], [], []), strict=True)
)
_TITLES = table(members({"Title": page.title}) for page in PAGES)
_LINKS = table(
    members(
        {
            **dict(zip(_UTM_NAMES, link.utm, strict=False)),
            "LastTrafficSource": link.kind,
            "HasGCLID": int(link.search_ad_of == "google"),
        }
    )
    for link in LINKS
)
_HAS_YCLID = np.array([link.search_ad_of == "yandex" for link in LINKS])
_DEVICES = table(
    members(
        {
            "Browser": device.browser,
            "BrowserMajorVersion": device.version,
            "OperatingSystem": device.os,
            "OperatingSystemRoot": device.os_name,
            "DeviceCategory": _CATEGORY_CODES[device.kind],
            "MobilePhoneModel": device.model,
            "ScreenWidth": device.screen[0],
            "ScreenHeight": device.screen[1],
        }
    )
    for device in DEVICES
)
_ZONES = table(members({"ClientTimeZone": place.utc_minutes}) for place in PLACES)
_LANGUAGES = table(members({"BrowserLanguage": name}) for name in (*(p.language for p in PLACES), "de"))
_REGIONS = table(
    members(
        {
            "RegionCountry": place.country,
            "RegionCity": place.city,
            "RegionCountryID": place.country_id,
            "RegionCityID": place.city_id,
        }
    )
    for place in PLACES
)
_PRODUCT_FIELDS = {
    "productID": table(json.dumps(product.sku) for product in CATALOG),
    "productName": table(json.dumps(product.name) for product in CATALOG),
    "productCategory": table(json.dumps(product.category) for product in CATALOG),
    "productPrice": text.money(np.array([product.price for product in CATALOG])),
}


def ids_in(message: str) -> dict[str, str]:
    return identity.json_ids(message, "WatchID", "ClientID")


def event_ids(scene: Scene) -> Text:
    return text.number(scene.chance.bits("watch id", scene.actions.key))


def client_ids(chance: Chance, cookies: Ints) -> Text:
    return text.number(chance.bits("client id", cookies))


def _products(product: Ints, quantity: Ints, lengths: Ints, event_type: str) -> Text:
    columns = {name: values.take(product) for name, values in _PRODUCT_FIELDS.items()}
    columns["productQuantity"] = text.number(quantity)
    columns["productEventType"] = table([f'"{event_type}"']).take(np.zeros_like(product))
    return join(*(join(f', "{name}": ', text.array(values, lengths)) for name, values in columns.items()))


def _goods(scene: Scene) -> Text:
    actions, adds, buys, carts = scene.actions, scene.adds, scene.buys, scene.carts
    filled = carts.quantity > 0
    coupon = table(["", "WELCOME5", "WEEKEND15"]).take(np.searchsorted([0, 5, 15], carts.discount_percent))
    purchase = join(
        *(', "purchaseID": ["', scene.order_id),
        *('"], "purchaseRevenue": [', text.money(carts.declared)),
        *(f'], "purchaseCurrency": ["{CURRENCY}"], "purchaseCoupon": ["', coupon, '"]'),
        _products(carts.product[filled], carts.quantity[filled], filled.sum(axis=1), "purchase"),
    )

    def one(rows: Mask, event_type: str) -> Text:
        ones = np.ones(rows.sum(), np.int64)
        return only(rows, _products(actions.product[rows], ones, ones, event_type))

    return join(one(adds, "add"), one(scene.looks, "detail"), only(buys, purchase))


def _contexts(chance: Chance, visits: Visits, has_geo: Mask) -> Text:
    """The members that all hits of a visit share."""
    from_ad = _HAS_YCLID[visits.link]
    address = identity.ip_address(chance, visits.cookie[has_geo])
    return join(
        *(', "ClientID": ', client_ids(chance, visits.cookie)),
        *(', "VisitID": ', text.number(chance.bits("visit id", visits.key)), _COUNTER),
        _LINKS.take(visits.link),
        only(from_ad, join(', "YCLID": ', identity.ad_click_id(chance, visits.key[from_ad]))),
        *(_DEVICES.take(visits.device), _ZONES.take(visits.place)),
        only(has_geo, join(', "IPAddress": "', address, '"', _REGIONS.take(visits.place[has_geo]))),
    )


def render(scene: Scene) -> Rendered:
    actions, sent = scene.actions, scene.sent
    hits = join(
        *('{"WatchID": ', event_ids(scene), ', "UTCEventTime": "', text.seconds(sent.time), '"'),
        *(_TYPES.take(actions.type), ', "URL": "', scene.url, '", "Referer": "', scene.referer, '"'),
        _TITLES.take(actions.page),
        _contexts(scene.chance, scene.visits, ~scene.traffic.lacks_geo[scene.visit_rows]).take(scene.visit),
        *(_LANGUAGES.take(scene.language), _goods(scene)),
        scene.exposure(
            lambda seen: members({"ParsedParamsKey1": [*seen], "ParsedParamsKey2": [*seen.values()]})
        ),
        *(', "received_at": "', text.microseconds(sent.received_at), '"}'),
    )
    return {TOPIC: (hits, sent.received_at)}
