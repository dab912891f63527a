"""The `snowplow` wire format: each action is one enriched event, a line of 131 tab-separated fields."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from clickstream_generator import identity, text
from clickstream_generator.audience import DEVICES, LINKS, PLACES
from clickstream_generator.catalog import CATALOG, CURRENCY
from clickstream_generator.pages import PAGES
from clickstream_generator.scene import Rendered, Scene
from clickstream_generator.text import Text, join, members, only, table

TOPIC = "snowplow_events"
TOPICS = (TOPIC,)

#: The fields that the shop fills, by their place in the line.
_PLACE = {
    "app_id": 0, "platform": 1, "collector_tstamp": 3, "dvce_created_tstamp": 4, "event": 5, "event_id": 6,
    "user_id": 12, "user_ipaddress": 13, "domain_userid": 15, "geo_country": 18, "geo_city": 20,
    "page_url": 29, "page_title": 30, "page_referrer": 31, "mkt_medium": 47, "mkt_source": 48, "mkt_term": 49,
    "mkt_content": 50, "mkt_campaign": 51, "contexts": 52, "unstruct_event": 58, "useragent": 77,
    "br_lang": 83, "dvce_screenwidth": 104, "dvce_screenheight": 105, "derived_tstamp": 124,
    "event_name": 126,
}  # fmt: skip
_FIELDS = 131
_IGLU = "iglu:com.snowplowanalytics.snowplow"


def _opening(schema: str) -> str:
    return f'{{"schema": "{_IGLU}{schema}/jsonschema/1-0-0", "data": '


_KINDS = {
    "event": table(["page_view", *["unstruct"] * 4]),
    "event_name": table(["page_view", *["snowplow_ecommerce_action"] * 3, "experiment_viewed"]),
    "unstruct_event": table(
        action
        and f"{_opening('/unstruct_event')}{_opening('.ecommerce/snowplow_ecommerce_action')}"
        f"{json.dumps({'type': action})}}}}}"
        for action in ("", "add_to_cart", "transaction", "product_view", "")
    ),
}
_TAGS = {
    f"mkt_{name}": table([*("".join(link.utm[place : place + 1]) for link in LINKS), ""])
    for place, name in enumerate(("source", "medium", "campaign", "content", "term"))
}
_DEVICES = {
    "useragent": table(device.user_agent for device in DEVICES),
    "dvce_screenwidth": table(str(device.screen[0]) for device in DEVICES),
    "dvce_screenheight": table(str(device.screen[1]) for device in DEVICES),
}
_REGIONS = {
    "geo_country": table([*(place.country for place in PLACES), ""]),
    "geo_city": table([*(place.city for place in PLACES), ""]),
}
_LANGUAGES = table([*(f"{place.language}-{place.country}" for place in PLACES), "de-DE"])
_TITLES = table(page.title for page in PAGES)
_PRODUCTS = table(
    f'{_opening(".ecommerce/product")}{{"id": "{product.sku}"'
    + members({"name": product.name, "category": product.category, "price": product.price / 100})
    + f', "currency": "{CURRENCY}", "quantity": '
    for product in CATALOG
)

event_ids, client_ids = identity.event_uuids, identity.cookie_uuids


def line(fields: Mapping[str, Any]) -> list[Any]:
    """The fields in their order, with the tabs between them."""
    parts, last = [], 0
    for name in sorted(fields, key=_PLACE.__getitem__):
        parts += ["\t" * (_PLACE[name] - last), fields[name]]
        last = _PLACE[name]
    return [*parts, "\t" * (_FIELDS - 1 - last)]


def ids_in(message: str) -> dict[str, str]:
    cells = dict(enumerate(message.split("\t")))
    return {name: cells[_PLACE[name]] for name in ("event_id", "domain_userid") if cells.get(_PLACE[name])}


def _contexts(scene: Scene) -> Text:
    transaction = join(
        *(f', {_opening(".ecommerce/transaction")}{{"transaction_id": "', scene.order_id),
        *('", "revenue": ', text.money(scene.carts.declared)),
        f', "currency": "{CURRENCY}", "payment_method": "card"}}}}',
    )
    return join(
        f'{_opening("/contexts")}[{_opening("/web_page")}{{"id": "',
        *(text.uuid(scene.chance, "page id", scene.actions.key), '"}}'),
        scene.goods(lambda product, quantity: join(_PRODUCTS.take(product), quantity, "}}"), before=", "),
        *(only(scene.buys, transaction), "]}"),
    )


def _experiment_viewed(seen: dict[str, str]) -> str:
    event = {"schema": "iglu:example.hearth/experiment_viewed/jsonschema/1-0-0", "data": seen}
    return f"{_opening('/unstruct_event')}{json.dumps(event)}}}"


def render(scene: Scene) -> Rendered:
    actions, time = scene.actions, text.milliseconds(scene.sent.time)
    fields = {
        "app_id": "hearth",
        "platform": "web",
        "collector_tstamp": text.milliseconds(scene.sent.received_at),
        "dvce_created_tstamp": time,
        "derived_tstamp": time,
        "event_id": event_ids(scene),
        "user_id": scene.login(),
        "user_ipaddress": scene.ip_address,
        "domain_userid": client_ids(scene.chance, scene.cookie),
        "page_url": scene.url,
        "page_title": _TITLES.take(actions.page),
        "page_referrer": scene.referer,
        "contexts": _contexts(scene),
        "br_lang": _LANGUAGES.take(scene.language),
    }
    tagged = np.where(actions.opens_visit, scene.link, len(LINKS))
    for tables, rows in (
        (_KINDS, actions.type),
        (_TAGS, tagged),
        (_DEVICES, scene.device),
        (_REGIONS, scene.place),
    ):
        fields |= {name: values.take(rows) for name, values in tables.items()}
    fields["unstruct_event"] = join(fields["unstruct_event"], scene.exposure(_experiment_viewed))
    return {TOPIC: (join(*line(fields)), scene.sent.received_at)}
