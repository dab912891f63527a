"""Messages of shoppers, and ways to see what is left of them."""

import json
from collections import defaultdict
from datetime import datetime, timedelta, timezone

from clickstream.delivery import deliver
from clickstream.erasure.eraser import forget, prepare
from clickstream.erasure.person import find_person, spell
from clickstream.warehouse.dbt import run_dbt_or_fail

TIME = "2026-03-01 10:00:00"


def uid(kind, number):
    return f"{kind * 8}-0000-4000-8000-{number:012}"


def visit(number, cookie, login=None, order=None, time=TIME):
    """A tracker's event with its location and its click."""
    event, click = {"event_id": uid("e", number)}, {"click_id": uid("c", number)}
    action = {"event_type": "purchase", "purchase_id": order} if order else {"event_type": "pageview"}
    return [
        ("browser_events", event | click | action | {"event_timestamp": time}),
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
        by_topic[topic].append(message if isinstance(message, str) else json.dumps(message))
    for topic, texts in by_topic.items():
        deliver(warehouse, topic, texts, via=via, load_id="")


def soon():
    """A time after every erasure so far."""
    return f"{datetime.now(timezone.utc) + timedelta(seconds=2):%Y-%m-%d %H:%M:%S}"


def purge(warehouse):
    """The shortest plain dbt run: it purges STG and builds nothing."""
    run_dbt_or_fail(warehouse, ["run", "--select", "meta_erasure_sql_v"])


def register(warehouse, users=(), cookies=(), forever=False):
    """What `clickstream erase` does before it builds."""
    prepare(warehouse)
    forget(warehouse, find_person(warehouse, spell(warehouse, users, cookies)).ids, forever)


def erase(warehouse, *ids):
    register(warehouse, *ids)
    purge(warehouse)


def in_stg(warehouse):
    """The text of every message, sorted."""
    rows = warehouse.rows(f"select raw from merge('{warehouse.database('stg')}', '_raw$')")
    return sorted(raw for (raw,) in rows)


def texts(messages):
    return sorted(message if isinstance(message, str) else json.dumps(message) for _, message in messages)
