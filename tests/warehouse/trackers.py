"""One event as Snowplow, Segment or GA4 would send it. The three builders take the same arguments.

    shop.send(*(tell("e1", "2026-03-01 10:00:00", cookie="c1") for tell in TRACKERS.values()))

`event` is one of the contract's types, or any other name. Further keywords are the format's own fields.
"""

import json
from datetime import datetime, timedelta, timezone
from functools import cache
from typing import NamedTuple

import yaml

from clickstream.core.project import package_dir

CHROME = (
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/131.0.0.0 Safari/537.36"
)
SNOWPLOW = "com.snowplowanalytics.snowplow"
_SEGMENT_WORDS = {
    "product_view": "Product Viewed",
    "add_to_cart": "Product Added",
    "purchase": "Order Completed",
}
_ACTIONS = {"product_view": "product_view", "add_to_cart": "add_to_cart", "purchase": "transaction"}


class Event(NamedTuple):
    id: str
    time: str
    """In UTC."""
    cookie: str | None = "cookie"
    url: str | None = "https://shop.example/"
    referer: str | None = None
    user_agent: str | None = CHROME
    """GA4 exports none."""
    login: str | None = None
    event: str = "pageview"
    order_id: str | None = None
    amount: float | str | None = None
    sku: str | None = None
    properties: dict | None = None
    ip: str | None = None
    """GA4 exports none."""


def _builder(topic):
    def decorate(render):
        def build(*arguments, **keywords):
            shared = {name: keywords.pop(name) for name in Event._fields if name in keywords}
            return [(topic, render(Event(*arguments, **shared), keywords))]

        return build

    return decorate


def _present(values):
    return {name: value for name, value in values.items() if value is not None}


def described(name, data, version="1-0-0"):
    """A self-describing JSON, such as `described("com.acme/video", {...})`."""
    return {"schema": f"iglu:{name}/jsonschema/{version}", "data": data}


def contexts(*entities):
    return json.dumps(described(f"{SNOWPLOW}/contexts", list(entities)))


def unstruct(name, data):
    """The fields of a self-describing event."""
    body = json.dumps(described(f"{SNOWPLOW}/unstruct_event", described(name, data)))
    return {"event": "unstruct", "event_name": name.split("/")[1], "unstruct_event": body}


@cache
def _field_names():
    declared = yaml.load((package_dir() / "models/sources/snowplow_events.yml").read_text(), yaml.CSafeLoader)
    return declared["sources"][0]["tables"][0]["config"]["meta"]["tsv"]


def enriched(fields):
    """An enriched TSV line."""
    names, present = _field_names(), _present(fields)
    assert fields.keys() <= set(names)
    return "\t".join(str(present.get(name, "")) for name in names)


@_builder("snowplow_events")
def snowplow(e, own):
    """`kind` is the field `event`."""
    fields = {"app_id": "shop", "platform": "web", "event_id": e.id, "user_id": e.login}
    fields |= {"collector_tstamp": e.time, "derived_tstamp": e.time, "domain_userid": e.cookie}
    fields |= {"page_url": e.url, "page_referrer": e.referer, "useragent": e.user_agent}
    fields |= {"user_ipaddress": e.ip, "event": "page_view", "event_name": "page_view"}
    if e.event in _ACTIONS:
        fields |= unstruct(f"{SNOWPLOW}.ecommerce/snowplow_ecommerce_action", {"type": _ACTIONS[e.event]})
    elif e.event != "pageview":
        fields |= unstruct(f"com.acme/{e.event}", e.properties or {})
    entities = [described(f"{SNOWPLOW}.ecommerce/product", {"id": e.sku})] if e.sku else []
    if e.order_id:
        transaction = {"transaction_id": e.order_id, "revenue": e.amount}
        entities.append(described(f"{SNOWPLOW}.ecommerce/transaction", transaction))
    fields["event"] = own.pop("kind", fields["event"])
    return enriched(fields | {"contexts": contexts(*entities) if entities else None} | own)


@_builder("segment_events")
def segment(e, own):
    time = e.time.replace(" ", "T") + "Z"
    page = _present({"url": e.url, "referrer": e.referer})
    goods = {"products": [{"sku": e.sku}]} if e.sku and e.order_id else {"sku": e.sku}
    call = {"messageId": e.id, "anonymousId": e.cookie, "userId": e.login, "timestamp": time}
    call |= {"receivedAt": time, "context": _present({"page": page, "userAgent": e.user_agent, "ip": e.ip})}
    call |= {"type": "track", "event": _SEGMENT_WORDS.get(e.event, e.event)}
    if e.event == "pageview":
        call |= {"type": "page", "event": None}
    properties = _present({"order_id": e.order_id, "revenue": e.amount} | goods) | (e.properties or {})
    return _present(call | {"properties": properties} | own)


def parameters(values):
    """GA4's `event_params`."""
    kinds = {str: "string_value", int: "int_value", float: "double_value"}
    return [
        {"key": key, "value": {kinds[type(value)]: str(value) if isinstance(value, int) else value}}
        for key, value in _present(values).items()
    ]


@_builder("ga4_events")
def ga4(e, own):
    """GA4 has no event id, so `id` only tells two events of one moment apart."""
    since = datetime.fromisoformat(e.time).replace(tzinfo=timezone.utc) - datetime.fromtimestamp(
        0, timezone.utc
    )
    name = {"pageview": "page_view", "product_view": "view_item"}.get(e.event, e.event)
    row = {"event_timestamp": str(since // timedelta(microseconds=1)), "event_name": name}
    row |= {"user_pseudo_id": e.cookie, "user_id": e.login, "stream_id": "1", "platform": "WEB"}
    page = {"page_location": e.url, "page_referrer": e.referer, "test_id": str(e.id)}
    row |= {"event_params": parameters(page | (e.properties or {}))}
    row |= {"ecommerce": {"transaction_id": e.order_id or "(not set)", "purchase_revenue": e.amount}}
    return row | {"items": [{"item_id": e.sku}] if e.sku else []} | own


TRACKERS = {"snowplow": snowplow, "segment": segment, "ga4": ga4}
