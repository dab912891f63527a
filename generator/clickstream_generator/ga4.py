"""The `ga4` wire format: each action is one row of the BigQuery export, in which integers are strings."""

import json
from hashlib import md5

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clickstream_generator import identity, text
from clickstream_generator.actions import STEPS
from clickstream_generator.audience import DEVICES, LINKS, PLACES
from clickstream_generator.catalog import CATALOG, CURRENCY
from clickstream_generator.chance import Chance, Ints
from clickstream_generator.pages import PAGES
from clickstream_generator.scene import Rendered, Scene
from clickstream_generator.text import Text, join, members, only, table
from clickstream_generator.timeline import SECOND

TOPIC = "ga4_events"
TOPICS = (TOPIC,)

_IDENTITY = (
    *("stream_id", "user_pseudo_id", "event_timestamp", "event_name"),
    *("batch_page_id", "batch_ordering_id", "batch_event_index"),
)
_CATEGORIES = {"Computer": "desktop", "Mobile": "mobile", "Tablet": "tablet", "TV": "smart tv"}
_TAG_NAMES = ("manual_source", "manual_medium", "manual_campaign_name", "manual_content", "manual_term")
_NOT_SET = "(not set)"


def _parameter(key: str, kind: str = "string") -> str:
    return f'{{"key": "{key}", "value": {{"{kind}_value": '


_NAMES = table(["page_view", "add_to_cart", "purchase", "view_item", "experiment_viewed"])
_TITLES = table(f", {_parameter('page_title')}{json.dumps(page.title)}}}}}" for page in PAGES)
_TAGS = table(
    members({"collected_traffic_source": dict(zip(_TAG_NAMES, utm, strict=False)) or None})
    for utm in (*(link.utm for link in LINKS), ())
)
_DEVICES = table(
    f', "device": {{"category": "{_CATEGORIES[d.kind]}"'
    + members({"operating_system": d.os_name, "operating_system_version": d.os, "mobile_model_name": d.model})
    + members({"web_info": {"browser": d.browser, "browser_version": f"{d.version}.0"}})
    for d in DEVICES
)
_LANGUAGES = table(
    members({"language": name.lower()}) for name in (*(f"{p.language}-{p.country}" for p in PLACES), "de-DE")
)
_REGIONS = table(
    members({"geo": {"country": country, "city": city}})
    for country, city in (*((p.country_name, p.city) for p in PLACES), (_NOT_SET, _NOT_SET))
)
_ITEMS = table(
    f'{{"item_id": "{product.sku}"'
    + members({"item_name": product.name, "item_category": product.category, "price": product.price / 100})
    + ', "quantity": "'
    for product in CATALOG
)


def client_ids(chance: Chance, cookies: Ints) -> Text:
    """A random number, and the second at which the cookie was set. Together they differ for every cookie."""
    bits = chance.bits("pseudo id", cookies, width=52).astype(np.int64)
    return join(text.number(bits >> 22), ".", text.number(1_767_000_000 + bits % 2**22))


def _identity(scene: Scene) -> list[Text | str]:
    """The values of _IDENTITY. The time is part of it, so no repeat can state another."""
    actions = scene.actions
    return [
        *("4400112233", client_ids(scene.chance, scene.cookie), text.number(actions.time)),
        *(
            _NAMES.take(actions.type),
            text.number(actions.time // 1000),
            text.number(actions.key % STEPS + 1),
            "1",
        ),
    ]


def _hashed(identity: str) -> str:
    return md5(identity.encode(), usedforsecurity=False).hexdigest()


def event_ids(scene: Scene) -> Text:
    """GA4 sends none. These are the ones that docs/sources/ga4.md defines."""
    identities = pc.binary_join_element_wise(*_identity(scene), "\t").to_pylist()
    return pa.array(map(_hashed, identities), pa.string())


def ids_in(message: str) -> dict[str, str]:
    found = identity.json_ids(message, *_IDENTITY)
    if len(found) < len(_IDENTITY):
        return {}
    return {"event_id": _hashed("\t".join(found.values())), "user_pseudo_id": found["user_pseudo_id"]}


def render(scene: Scene) -> Rendered:
    actions, referer = scene.actions, scene.referer
    referred = pc.binary_length(referer).to_numpy() > 0
    named = (
        join(f'"{name}": "', value, '", ') for name, value in zip(_IDENTITY, _identity(scene), strict=True)
    )
    purchase = join(
        *(', "ecommerce": {"transaction_id": "', scene.order_id),
        *('", "purchase_revenue": ', text.money(scene.carts.declared), "}"),
    )
    rows = join(
        *("{", *named, '"platform": "WEB"', scene.login(', "user_id": "', '"')),
        *(f', "event_params": [{_parameter("page_location")}"', scene.url, '"}}', _TITLES.take(actions.page)),
        only(referred, join(f', {_parameter("page_referrer")}"', referer.filter(referred), '"}}')),
        table(["", f', {_parameter("currency")}"{CURRENCY}"}}}}']).take(scene.buys.astype(np.int64)),
        scene.exposure(lambda seen: "".join(f', {_parameter(key)}"{seen[key]}"}}}}' for key in seen)),
        f', {_parameter("ga_session_id", "int")}"',
        *(text.number(scene.visits.start[scene.visit] // SECOND), '"}}]'),
        *(_DEVICES.take(scene.device), _LANGUAGES.take(scene.language), "}", _REGIONS.take(scene.place)),
        *(_TAGS.take(np.where(actions.opens_visit, scene.link, len(LINKS))), only(scene.buys, purchase)),
        *(', "items": [', scene.goods(lambda product, quantity: join(_ITEMS.take(product), quantity, '"}'))),
        # The export doesn't say when a row came. This is the stamp that a message of any topic may carry.
        *('], "received_at": "', text.microseconds(scene.sent.received_at), '"}'),
    )
    return {TOPIC: (rows, scene.sent.received_at)}
