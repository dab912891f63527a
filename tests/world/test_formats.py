"""Snowplow, Segment and GA4 tell the tracker's story, and an untidy world only changes how it looks."""

import json
from collections import Counter
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from urllib.parse import parse_qs, urlsplit

import pytest
from snowplow_analytics_sdk.event_transformer import transform

from clickstream_generator.manifest import manifest_of
from clickstream_generator.profile import NO_FAULTS, Faults, Incidents, Profile
from clickstream_generator.world import World
from tests.world.reading import grouped, latest_orders, raw_day, read

TIDY = Profile(events_per_day=6000, source="tracker", faults=NO_FAULTS)
UNTIDY = replace(TIDY, untidy=True)
_SHOP = "com_snowplowanalytics_snowplow_ecommerce"


def _milliseconds(text):
    return round(datetime.fromisoformat(f"{text[:23]}+00:00").timestamp() * 1000)


def _snowplow(line):
    event = transform(line)
    action = event.get(f"unstruct_event_{_SHOP}_snowplow_ecommerce_action_1", {"type": "pageview"})["type"]
    (order,) = event.get(f"contexts_{_SHOP}_transaction_1", [{}])
    return (
        *(_milliseconds(event["derived_tstamp"]), action.replace("transaction", "purchase")),
        *(
            event["page_url"],
            event.get("page_referrer", ""),
            order.get("transaction_id"),
            order.get("revenue"),
        ),
        *(tuple(item["id"] for item in event.get(f"contexts_{_SHOP}_product_1", [])), event["domain_userid"]),
    )


def _segment(line):
    call = json.loads(line)
    page, about = call["context"]["page"], call["properties"]
    kind = {None: "pageview", "Product Added": "add_to_cart", "Order Completed": "purchase"}[
        call.get("event")
    ]
    return (
        *(_milliseconds(call["timestamp"]), kind, page["url"], page["referrer"]),
        *(about.get("order_id"), about.get("revenue")),
        *(
            tuple(item["sku"] for item in about.get("products", [about]) if "sku" in item),
            call["anonymousId"],
        ),
    )


def _ga4(line):
    row = json.loads(line)
    texts = {each["key"]: each["value"].get("string_value") for each in row["event_params"]}
    order = row.get("ecommerce", {})
    return (
        *(int(row["event_timestamp"]) // 1000, row["event_name"].replace("page_view", "pageview")),
        *(texts["page_location"], texts.get("page_referrer", "")),
        *(order.get("transaction_id"), order.get("purchase_revenue")),
        *(tuple(item["item_id"] for item in row["items"]), row["user_pseudo_id"]),
    )


def _tracker(topics):
    names = ("browser_events", "location_events", "device_events")
    for event, place, device in zip(*(map(json.loads, topics[name]) for name in names), strict=True):
        if not any(word in event["browser_user_agent"].lower() for word in ("bot", "headless")):
            yield (
                *(_milliseconds(event["event_timestamp"]), event["event_type"]),
                *(place["page_url"], place["referer_url"], event.get("purchase_id")),
                *(
                    event.get("purchase_revenue"),
                    tuple(event.get("product_ids", [])),
                    device["user_domain_id"],
                ),
            )


def stories(events):
    """What each cookie did, whatever the cookie is called."""
    return Counter(tuple(event[:-1] for event in each) for each in grouped(events, lambda e: e[-1]).values())


@pytest.mark.parametrize("profile", [TIDY, UNTIDY], ids=["tidy", "untidy"])
@pytest.mark.parametrize("source", ["snowplow", "segment", "ga4"])
def test_each_format_tells_the_trackers_story(profile, source):
    ours, theirs = (raw_day(World(replace(profile, source=name)).day(2)) for name in ("tracker", source))
    by_people = [line for line in theirs.pop(f"{source}_events") if "Headless" not in line]
    by_people = [line for line in by_people if "compatible;" not in line]
    reader = {"snowplow": _snowplow, "segment": _segment, "ga4": _ga4}[source]
    assert stories(map(reader, by_people)) == stories(_tracker(ours))
    assert theirs == {"orders": ours["orders"]}


@pytest.mark.parametrize(
    ("source", "untidy", "pinned"),
    [
        ("tracker", False, "b96606aad1f04c9a"),
        ("both", True, "a65b3cf4c3a76b6a"),
        ("snowplow", True, "6442ffa0cab16c4e"),
        ("segment", True, "c5827a4a0d30ac7e"),
        ("ga4", True, "dab3fe8787840910"),
    ],
)
def test_the_bytes_of_each_format_are_pinned(source, untidy, pinned):
    profile = Profile(events_per_day=3000, source=source, untidy=untidy, faults=Faults(garbage=0.01))
    assert manifest_of(World(profile).day(6, Incidents(0.1, 0.1))).content_hash[:16] == pinned


def test_an_untidy_world_has_each_trait_and_its_manifest_counts_them():
    tidy, untidy = read(TIDY, [9]), read(UNTIDY, [9])
    people = {event["event_id"] for event in tidy["browser_events"]}
    places = [place for place in untidy["location_events"] if place["event_id"] in people]
    assert len(places) == len(people)
    bots = len(untidy["browser_events"]) - len(people)
    assert 0.03 < bots / len(people) < 0.08

    queries = [parse_qs(urlsplit(place["page_url"]).query) for place in places]
    clicked = Counter(name for query in queries for name in query if name.endswith("clid"))
    assert set(clicked) == {"gclid", "yclid"}
    assert {place["page_url_path"] for place in places if "paypal" in place["referer_url"]} == {"/thank-you"}

    before, orders = latest_orders(tidy), latest_orders(untidy).values()
    assert {order.get("user_id") for order in orders if "user_id" not in before[order["order_id"]]} == {
        None,
        0,
        "guest",
    }
    refunds = [order for order in orders if order["status"] == "partially_refunded"]
    assert refunds and all(Decimal(0) < order["refunded"] < order["total"] for order in refunds)

    manifest, counts = manifest_of(World(UNTIDY).day(9)), Counter()
    for (kind, _), tally in manifest.facts.items():
        counts[kind] += tally.size
    assert counts == {
        "bot event": bots,
        "arrival": sum(place["referer_medium"] != "internal" for place in places),
        "paid search arrival": clicked.total() + sum(query.get("utm_medium") == ["cpc"] for query in queries),
        "order": len(orders),
    }
    assert manifest.events == manifest_of(World(TIDY).day(9)).events
