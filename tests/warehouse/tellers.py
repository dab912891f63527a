"""One event through any of the five trackers, so that a rule is tested once for all of them."""

from tests.warehouse.shop import action, hit, uid
from tests.warehouse.trackers import TRACKERS, Event


def _tracker(e):
    location = {"page_url": e.url, "referer_url": e.referer}
    bought = {"purchase_id": e.order_id, "purchase_revenue": e.amount}
    fields = {"event_type": e.event, "browser_user_agent": e.user_agent} | bought
    messages = action(e.id, e.time, cookie=e.cookie, path=None, location=location, **fields)
    return [
        (topic, body | {"ip_address": e.ip} if topic == "geo_events" else body) for topic, body in messages
    ]


def _metrica(e):
    fields = {"URL": e.url, "Referer": e.referer, "EventType": e.event, "IPAddress": e.ip}
    return hit(e.id, e.time, e.cookie, purchaseID=e.order_id, purchaseRevenue=e.amount, **fields)


SOURCES = ("tracker", "metrica", *TRACKERS)
WITH_AGENT = tuple(source for source in SOURCES if source not in ("metrica", "ga4"))
WITH_LOGIN = SOURCES[2:]


def client_id(source, cookie):
    """What the contract calls the cookie with this number."""
    return {"tracker": uid(cookie), "metrica": str(cookie)}.get(source, f"{source}-{cookie}")


def tell(source, number, time, cookie, **fields):
    """Events and cookies are numbers, which every source can spell. A time is UTC."""
    if source in TRACKERS:
        return TRACKERS[source](uid(number), time, cookie=cookie and client_id(source, cookie), **fields)
    return {"tracker": _tracker, "metrica": _metrica}[source](Event(number, time, cookie, **fields))
