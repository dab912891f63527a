"""The messages of a few shoppers. Anna is the one who asks to be forgotten."""

from collections import defaultdict

from clickstream.delivery import deliver
from clickstream.files.values import to_json

TIME = "2026-03-01 10:00:00"


def uid(kind, number):
    return f"{kind * 8}-0000-4000-8000-{number:012}"


def visit(number, cookie, login=None, order=None):
    """A tracker's event with its location and its click."""
    event, click = {"event_id": uid("e", number)}, {"click_id": uid("c", number)}
    action = {"event_type": "purchase", "purchase_id": order} if order else {"event_type": "pageview"}
    return [
        ("browser_events", event | click | action | {"event_timestamp": TIME}),
        ("location_events", event | {"page_url_path": "/", "utm_content": f"ad-{number}-x"}),
        ("device_events", click | {"user_domain_id": cookie, "user_custom_id": login}),
        ("geo_events", click | {"ip_address": f"203.0.113.{number}x"}),
    ]


def hit(number, cookie, **fields):
    return [("hits", {"WatchID": number, "ClientID": cookie, "UTCEventTime": TIME} | fields)]


def order(order_id, user_id, **fields):
    sent = {"order_id": order_id, "user_id": user_id, "status": "paid", "created_at": TIME, "total": 100}
    return [("orders", sent | {"updated_at": TIME} | fields)]


def send(warehouse, messages, via="direct"):
    by_topic = defaultdict(list)
    for topic, message in messages:
        by_topic[topic].append(message if isinstance(message, str) else to_json(message))
    for topic, texts in by_topic.items():
        deliver(warehouse, topic, texts, via=via, load_id="")
