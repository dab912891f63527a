"""The `segment` wire format: each action is one `page` or `track` call."""

import json

import numpy as np

from clickstream_generator import identity, text
from clickstream_generator.actions import PAGEVIEW
from clickstream_generator.audience import DEVICES, LINKS, PLACES
from clickstream_generator.catalog import CATALOG, CURRENCY
from clickstream_generator.pages import PAGES
from clickstream_generator.scene import Rendered, Scene
from clickstream_generator.text import Text, join, members, only, table

TOPIC = "segment_events"
TOPICS = (TOPIC,)

_KINDS = table(
    members({"type": "track" if event else "page", "event": event})
    for event in (None, "Product Added", "Order Completed", "Product Viewed", "Experiment Viewed")
)
_PAGES = table(members({"path": page.path, "title": page.title}) for page in PAGES)
_CAMPAIGNS = table(
    members(
        {"campaign": dict(zip(("source", "medium", "name", "content", "term"), utm, strict=False)) or None}
    )
    for utm in (*(link.utm for link in LINKS), ())
)
_DEVICES = table(
    members({"userAgent": d.user_agent, "screen": {"width": d.screen[0], "height": d.screen[1]}})
    for d in DEVICES
)
_LOCALES = table(
    members({"locale": name}) for name in (*(f"{p.language}-{p.country}" for p in PLACES), "de-DE")
)
_REGIONS = table([*(members({"location": {"country": p.country, "city": p.city}}) for p in PLACES), ""])
_PRODUCTS = table(
    f'{{"sku": "{product.sku}"'
    + members({"name": product.name, "category": product.category, "price": product.price / 100})
    + ', "quantity": '
    for product in CATALOG
)

event_ids, client_ids = identity.event_uuids, identity.cookie_uuids


def ids_in(message: str) -> dict[str, str]:
    return identity.json_ids(message, "messageId", "anonymousId")


def _properties(scene: Scene, url: Text) -> Text:
    """A page's address, the product that is seen or added, the order with its products, or a variant."""
    views = scene.actions.type == PAGEVIEW
    order = join(
        *('{"order_id": "', scene.order_id, '", "revenue": ', text.money(scene.carts.declared)),
        f', "currency": {json.dumps(CURRENCY)}, "products": [',
    )
    return join(
        *(only(views, join('{"url": "', url.filter(views), '"}')), only(scene.buys, order)),
        scene.goods(lambda product, quantity: join(_PRODUCTS.take(product), quantity, "}")),
        scene.exposure(json.dumps),
        table(["", "]}"]).take(scene.buys.astype(np.int64)),
    )


def render(scene: Scene) -> Rendered:
    actions, url = scene.actions, scene.url
    calls = join(
        *('{"messageId": "', event_ids(scene), '", "anonymousId": "', client_ids(scene.chance, scene.cookie)),
        *('"', scene.login(', "userId": "', '"'), _KINDS.take(actions.type)),
        *(', "timestamp": "', text.iso(scene.sent.time), '", "properties": ', _properties(scene, url)),
        *(', "context": {"page": {"url": "', url, '", "referrer": "', scene.referer, '"'),
        *(
            _PAGES.take(actions.page),
            "}",
            _CAMPAIGNS.take(np.where(actions.opens_visit, scene.link, len(LINKS))),
        ),
        *(_DEVICES.take(scene.device), _LOCALES.take(scene.language), _REGIONS.take(scene.place)),
        *(', "ip": "', scene.ip_address, '"}, "receivedAt": "', text.iso(scene.sent.received_at), '"}'),
    )
    return {TOPIC: (calls, scene.sent.received_at)}
