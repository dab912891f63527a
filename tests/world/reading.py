"""Reads the generator's messages as a stranger would: with `json`, and with none of its arrays."""

import json
import re
from collections import defaultdict
from datetime import datetime, timezone
from decimal import Decimal
from typing import NamedTuple
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from clickstream_generator.profile import NO_INCIDENTS
from clickstream_generator.world import World

SAMARA = ZoneInfo("Europe/Samara")
DEVICE_KINDS = {1: "Computer", 2: "Mobile", 3: "Tablet", 4: "TV"}
_parse = json.JSONDecoder(parse_float=Decimal).decode


class Event(NamedTuple):
    id: str
    time: datetime
    type: str
    path: str
    visit: str
    client: str
    device: str
    country: str | None
    campaign: str | None
    purchase: tuple[str, Decimal] | None
    received: datetime


def moment(text):
    return datetime.fromisoformat(text).replace(tzinfo=timezone.utc)


def local_date(when):
    return when.astimezone(SAMARA).date()


def raw_day(day):
    topics = defaultdict(list)
    for topic, messages in day.batches():
        topics[topic] += messages.to_pylist()
    return topics


def read(profile, days, incidents=NO_INCIDENTS, purchases_only=False):
    """Each topic's messages over these days, parsed."""
    world, topics = World(profile), defaultdict(list)
    for number in days:
        for topic, messages in raw_day(world.day(number, incidents)).items():
            if purchases_only and topic != "orders":
                messages = [
                    message for message in messages if "thank-you" in message or "purchase" in message
                ]
            topics[topic] += map(_parse, messages)
    return topics


def is_garbage(topic, message):
    def plausible(text):
        return str(text).startswith("2026-")

    if topic == "orders":
        return not message["order_id"] or message["total"] == "NaN"
    if topic == "hits":
        ids = all(isinstance(message.get(name), int) for name in ("WatchID", "ClientID"))
        return not (ids and plausible(message["UTCEventTime"]) and message.get("Sign", 1) == 1)
    key = message.get("click_id" if topic in ("device_events", "geo_events") else "event_id")
    if not re.fullmatch(r"[0-9a-f-]{36}", str(key)):
        return True
    return topic == "browser_events" and not plausible(message["event_timestamp"])


def good(topics, topic):
    return [message for message in topics[topic] if not is_garbage(topic, message)]


def deliveries(topics):
    """Every delivery of an event by either tracker, with its context."""
    locations = {message["event_id"]: message for message in good(topics, "location_events")}
    devices = {message["click_id"]: message for message in good(topics, "device_events")}
    places = {message["click_id"]: message for message in good(topics, "geo_events")}
    for event in good(topics, "browser_events"):
        location, device = locations[event["event_id"]], devices.get(event["click_id"], {})
        yield Event(
            id=event["event_id"],
            time=moment(event["event_timestamp"]),
            type=event["event_type"],
            path=location["page_url_path"],
            visit=event["click_id"],
            client=device.get("user_domain_id"),
            device=device.get("device_type"),
            country=places.get(event["click_id"], {}).get("geo_country"),
            campaign=location.get("utm_campaign"),
            purchase=(event["purchase_id"], event["purchase_revenue"]) if "purchase_id" in event else None,
            received=moment(event["received_at"]),
        )
    for hit in good(topics, "hits"):
        yield Event(
            id=str(hit["WatchID"]),
            time=moment(hit["UTCEventTime"]),
            type=hit["EventType"],
            path=urlsplit(hit["URL"]).path,
            visit=str(hit["VisitID"]),
            client=str(hit["ClientID"]),
            device=DEVICE_KINDS[hit["DeviceCategory"]],
            country=hit.get("RegionCountry"),
            campaign=hit.get("UTMCampaign"),
            purchase=(hit["purchaseID"][0], hit["purchaseRevenue"][0]) if "purchaseID" in hit else None,
            received=moment(hit["received_at"]),
        )


def events(topics):
    """The first delivery of each event, in the order of their times."""
    first = {}
    for event in deliveries(topics):
        first.setdefault(event.id, event)
    return sorted(first.values(), key=lambda event: event.time)


def grouped(items, key):
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def latest_orders(topics):
    return {
        order["order_id"]: order for order in sorted(good(topics, "orders"), key=lambda o: o["updated_at"])
    }
