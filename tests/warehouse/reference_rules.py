"""Deliveries made into events, sessions and orders in plain Python, from the rules' description and no SQL.

Deliveries come in order of arrival, as the scenario makes them: every one has `received_at`, times are
`YYYY-MM-DD hh:mm:ss` in UTC, and a broken one has a time that is no time. Those of Snowplow, Segment and GA4 are
given as what they tell, before a builder spells them.
"""

from collections import defaultdict
from datetime import datetime, timedelta
from decimal import Decimal
from types import SimpleNamespace
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.world.reading import grouped

OFFSET = timedelta(hours=4)  # Europe/Samara
TIMEOUT = timedelta(minutes=30)
MEDIUMS = {"cpc": "paid_search", "email": "email"}
REFERERS = {"www.google.de": "organic_search", "mail.google.com": "email", "blog.example": "referral"}
DEVICES = {1: "desktop", 2: "mobile", "Computer": "desktop", "Mobile": "mobile", 7: "7", None: None}
STATUSES = {"processing": "paid", "partially_refunded": "paid"}
NOBODY = {None, "0", "guest"}
FUNNEL = [
    lambda e: e.kind == "pageview",
    lambda e: e.kind in ("product_view", "add_to_cart") or (e.kind == "pageview" and e.path == "/product/1"),
    lambda e: e.kind == "add_to_cart",
    lambda e: e.kind == "purchase",
]
TOLD = ("snowplow", "segment", "ga4")
#: topic -> key, time, and the version of a message
RULES = {
    "browser_events": ("event_id", "event_timestamp", lambda m: m.get("version", 1)),
    "location_events": ("event_id", None, lambda m: 1),
    "device_events": ("click_id", None, lambda m: 1),
    "geo_events": ("click_id", None, lambda m: 1),
    "hits": ("WatchID", "UTCEventTime", lambda m: (m.get("HitVersion", 1), -m.get("Sign", 1))),
    "orders": ("order_id", "created_at", lambda m: m["updated_at"]),
} | dict.fromkeys(TOLD, ("id", "time", lambda m: 1))


def local(text):
    return datetime.fromisoformat(text) + OFFSET


def person(name):
    return None if name in NOBODY else name.lower() if "@" in name else name


def accepted(deliveries, topic):
    """Each key's deliveries, the winner last. The sort is stable, so arrival breaks the last tie."""
    key, time, version = RULES[topic]
    good = [m for name, m in deliveries if name == topic and isinstance(m, dict) and m.get(time) != "broken"]
    return grouped(sorted(good, key=lambda m: (version(m), m["received_at"])), lambda m: m[key])


def events_of(deliveries):
    latest = {topic: {key: sent[-1] for key, sent in accepted(deliveries, topic).items()} for topic in RULES}
    for key, sent in accepted(deliveries, "browser_events").items():
        m, place = sent[-1], latest["location_events"].get(key, {})
        device, geo = (latest[topic].get(m["click_id"], {}) for topic in ("device_events", "geo_events"))
        yield _event(
            "tracker", sent, key, m["event_timestamp"], device.get("user_domain_id"), m["event_type"],
            place.get("page_url"), place.get("referer_url"), m["purchase_id"], m["purchase_revenue"],
            user_agent=m["browser_user_agent"], medium=place.get("utm_medium"),
            device=DEVICES[device.get("device_type")], country=geo.get("geo_country"),
            sku=m["product_ids"], properties=m["properties"],
        )  # fmt: skip
    for key, sent in accepted(deliveries, "hits").items():
        m = sent[-1]
        yield _event(
            "metrica", sent, str(key), m["UTCEventTime"], str(m["ClientID"]), m["EventType"], m["URL"], m["Referer"],
            m["purchaseID"], m["purchaseRevenue"], medium=m["UTMMedium"], device=DEVICES[m["DeviceCategory"]],
            cancelled=m["Sign"] == -1, sku=m["productID"],
            properties=dict(zip(m["ParsedParamsKey1"], m["ParsedParamsKey2"], strict=True)),
        )  # fmt: skip
    for source in TOLD:
        for sent in accepted(deliveries, source).values():
            yield _event(
                source, sent, **{name: value for name, value in sent[-1].items() if name != "received_at"}
            )


def _event(
    source, sent, id, time, cookie, event, url, referer, order_id, amount,
    user_agent=None, login=None, medium=None, device=None, country=None, cancelled=False, sku=None, properties=None,
):  # fmt: skip
    page = urlsplit(url or "")
    query = {name.lower(): value for name, value in parse_qsl(page.query)}
    medium = (medium or query.get("utm_medium", "")).lower() or None
    host = urlsplit(referer or "").hostname
    outside = host if host in REFERERS else None
    signs = {"tags": medium, "click": query.get("gclid"), "referer": outside}
    signs = {kind: value for kind, value in signs.items() if value}
    channel = MEDIUMS.get(medium) or ("paid_search" if "click" in signs else REFERERS.get(outside, "direct"))
    return SimpleNamespace(
        source=source, id="" if source == "ga4" else id, client=person(cookie), login=person(login), time=local(time),
        day=local(time).date(), kind=event, path=url and (unquote(page.path).rstrip("/") or "/"), medium=medium,
        channel=channel, signs=signs, rank=2 if host and not outside else 0 if signs else 1,
        device=device or ("desktop" if "Windows" in (user_agent or "") else None), country=country,
        browser="Chrome" if "Chrome" in (user_agent or "") else None,
        is_bot="Googlebot" in (user_agent or ""), order_id=order_id, declared=Decimal(amount or 0),
        deliveries=len(sent), first_received=min(local(m["received_at"]) for m in sent), cancelled=cancelled,
        sku=sku, properties=properties or {},
    )  # fmt: skip


def sessions_of(events):
    runs = []
    for own in grouped([e for e in events if e.client], lambda e: e.client).values():
        own.sort(key=lambda e: (e.time, e.rank, e.id))
        for before, event in zip([None, *own], own, strict=False):
            if before is None or event.time - before.time > TIMEOUT:
                runs.append([])
            runs[-1].append(event)
    return [
        SimpleNamespace(
            events=run, client=run[0].client, day=run[0].day, start=run[0].time, end=run[-1].time,
            channel=run[0].channel, depth=depth_of(run), touches=_touches(run),
        )
        for run in runs
    ]  # fmt: skip


def _touches(events):
    """A session's events, cut before each arrival."""
    touches, last, recent = [], {}, set()
    for e in events:
        is_new = not touches or any(last.get(kind) != value for kind, value in e.signs.items())
        if is_new or e.signs.keys() - recent:
            touches.append([])
        touches[-1].append(e)
        recent = (set() if is_new else recent) | e.signs.keys()
        last |= e.signs
    return touches


def depth_of(events):
    depth = 0
    for _, together in sorted(grouped(events, lambda e: e.time).items()):
        while depth < len(FUNNEL) and any(map(FUNNEL[depth], together)):
            depth += 1
    return depth


def orders_of(deliveries):
    for m in (sent[-1] for sent in accepted(deliveries, "orders").values()):
        yield SimpleNamespace(
            id=m["order_id"], user=person(m["user_id"]), status=STATUSES.get(m["status"], m["status"]),
            time=local(m["created_at"]), day=local(m["created_at"]).date(), total=Decimal(m["total"]),
            kept=Decimal(m["total"]) - m["refunded"], goods=Decimal(m["items_total"]), items=m["items"],
            is_test=m["is_test"],
        )  # fmt: skip


def identities_of(events, orders):
    """Every pair of a cookie and a user, and each cookie's owner."""
    buyers = {o.id: o.user for o in orders if o.user and not o.is_test}
    purchases = [(e, buyers[e.order_id]) for e in events if e.order_id in buyers]
    logins = grouped([e for e in events if e.login and e.client], lambda e: e.client)
    met = defaultdict(set)
    for e, buyer in purchases:
        known = {e.login} if e.login else {seen.login for seen in logins.get(e.client, [])}
        if len(known) == 1:
            met[known.pop()].add(buyer)

    def read(login):
        return min(met[login]) if len(met[login]) == 1 else login

    latest = defaultdict(lambda: [datetime.min, datetime.min])
    sightings = [(0, e, buyer) for e, buyer in purchases if e.client]
    for kind, e, user in sightings + [(1, e, read(e.login)) for own in logins.values() for e in own]:
        latest[e.client, user][kind] = max(latest[e.client, user][kind], e.time)
    return set(latest), dict(sorted(latest, key=lambda link: (latest[link], link[1])))
