"""The model shop behaves like a shop, and each fault does what its name says."""

from collections import Counter
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise

import pytest

from clickstream_generator.profile import NO_FAULTS, Faults, Incidents, Profile
from clickstream_generator.world import World, topics_of
from tests.world.reading import (
    SAMARA,
    deliveries,
    events,
    good,
    grouped,
    is_garbage,
    latest_orders,
    local_date,
    moment,
    raw_day,
    read,
)

CLEAN = Profile(events_per_day=8000, faults=NO_FAULTS)
DAYS = range(14)
TOPICS = topics_of(CLEAN)


@pytest.fixture(scope="module")
def topics():
    return read(CLEAN, DAYS)


@pytest.fixture(scope="module")
def seen(topics):
    return events(topics)


@pytest.fixture(scope="module")
def visits(seen):
    return list(grouped(seen, lambda event: event.visit).values())


def test_a_world_without_faults_sends_each_action_once_to_each_topic(topics, seen):
    assert len({len(topics[topic]) for topic in TOPICS if topic.endswith("_events")}) == 1
    assert len(seen) == len(topics["browser_events"]) + len(topics["hits"])
    assert max(event.received - event.time for event in seen) < timedelta(seconds=3)


def test_both_wire_formats_tell_the_same_story():
    def story(source):
        topics = read(Profile(events_per_day=4000, source=source), range(2))
        told = [event._replace(id="", visit="", client="") for event in events(topics)]
        return Counter(e._replace(time=e.time.replace(microsecond=0)) for e in told), topics["orders"]

    assert story("tracker") == story("metrica") == story("both")


def test_visits_are_exactly_the_sessions_of_thirty_minutes(seen):
    for of_client in grouped(seen, lambda event: event.client).values():
        for earlier, later in pairwise(of_client):
            assert (later.time - earlier.time <= timedelta(minutes=30)) == (later.visit == earlier.visit)


def test_some_visits_cross_each_midnight(visits):
    crossing = {local_date(v[0].time) for v in visits if local_date(v[0].time) != local_date(v[-1].time)}
    assert len(crossing) == len(DAYS) - 1


def test_traffic_has_its_size_and_a_daily_and_weekly_rhythm(seen):
    days = Counter(local_date(event.time) for event in seen)
    ordinary = [count for day, count in days.items() if day.day not in (6, 7, 8)]
    assert sum(ordinary) / len(ordinary) == pytest.approx(CLEAN.events_per_day, rel=0.05)
    assert (
        days[date(2026, 3, 14)] < days[date(2026, 3, 9)] < days[date(2026, 3, 8)]
    )  # Saturday, Monday, a sale.
    hours = Counter(event.time.astimezone(SAMARA).hour for event in seen)
    assert hours[20] > hours[13] > 5 * hours[4]


def test_campaigns_keep_to_their_days(visits):
    days = grouped(visits, lambda visit: visit[0].campaign)
    assert {local_date(visit[0].time).day for visit in days["weekend_sale"]} == {6, 7, 8}
    assert {local_date(visit[0].time).strftime("%A") for visit in days["weekly_digest"]} == {"Tuesday"}


def test_the_funnel_leaks_at_every_step(visits):
    steps = (
        lambda event: event.path.startswith("/product/"),
        lambda event: event.type == "add_to_cart",
        lambda event: event.path.startswith("/checkout"),
        lambda event: event.type == "purchase",
    )
    reached = [len(visits), *(sum(any(map(step, visit)) for visit in visits) for step in steps)]
    assert all(0.1 * wider < narrower < 0.85 * wider for wider, narrower in pairwise(reached))
    assert 0.015 < reached[-1] / reached[0] < 0.04


def test_people_return_and_use_several_cookies(topics, seen, visits):
    assert 0.2 < 1 - len({visit[0].client for visit in visits}) / len(visits) < 0.4
    orders = latest_orders(topics)
    buys = {
        (orders[e.purchase[0]].get("user_id"), e.client)
        for e in seen
        if e.purchase and e.purchase[0] in orders
    }
    cookies = Counter(user for user, _ in buys if user)
    assert max(cookies.values()) > 1
    assert None in {user for user, _ in buys}


def test_every_mismatch_class_is_there_after_the_demos_three_days():
    topics = read(Profile(), range(3), purchases_only=True)
    orders = latest_orders(topics)
    purchases = grouped(
        (event for event in events(topics) if event.purchase), lambda event: event.purchase[0]
    )

    def mismatch(order_id):
        order, declared = orders.get(order_id), purchases.get(order_id, [])
        if order is None:
            return "awaiting_order"
        fits = {
            "cancelled": order["status"] in ("cancelled", "refunded"),
            "outside_tracking": local_date(moment(order["created_at"])) < date(2026, 3, 1),
            "lost_event": not declared,
            "duplicate_event": len(declared) > 1,
            "amount_delta": declared and declared[0].purchase[1] != order["items_total"],
            "match": True,
        }
        return next(name for name, fit in fits.items() if fit)

    classes = Counter(map(mismatch, orders.keys() | purchases.keys()))
    assert len(classes) == 7 and min(classes.values()) >= 3
    assert classes["match"] > 0.75 * classes.total()


def test_an_orders_money_adds_up(topics):
    for order in topics["orders"]:
        assert order["items_total"] == sum(item["qty"] * item["price"] for item in order["items"])
        assert order["total"] == order["items_total"] - order["discount"] + order["delivery"] > 0
        assert len({item["sku"] for item in order["items"]}) == len(order["items"])


def test_orders_move_forward_and_are_sent_again_for_seven_days(topics):
    lives = Counter()
    for messages in grouped(topics["orders"], lambda order: order["order_id"]).values():
        placed = local_date(moment(messages[0]["created_at"]))
        resent = [order["snapshot_date"] for order in messages if "snapshot_date" in order]
        week = (placed + timedelta(days=age) for age in range(1, 8))
        assert resent == [str(day) for day in week if day <= date(2026, 3, 14)]
        assert all(order["updated_at"] <= order["received_at"] for order in messages)
        versions = {(order["updated_at"], order["status"]) for order in messages}
        assert len(versions) == len(dict(versions))
        lives[tuple(status for _, status in sorted(versions))] += 1
    assert {("created", "paid"), ("created", "cancelled"), ("created", "paid", "refunded")} <= set(lives)
    assert not any({"cancelled", "paid"} <= set(life) for life in lives)


def test_buyers_spread_over_the_rfm_thresholds(topics):
    paid = [
        order for order in latest_orders(topics).values() if order["status"] == "paid" and "user_id" in order
    ]
    buyers = grouped(paid, lambda order: order["user_id"]).values()
    spent = [sum(order["total"] for order in orders) for orders in buyers]
    assert {sum(total >= bar for bar in (1000, 5000, 20000, 50000)) for total in spent} == {0, 1, 2, 3, 4}
    assert {1, 2, 3} <= set(map(len, buyers))


def with_fault(days=range(3), incidents=None, **shares):
    profile = replace(CLEAN, faults=replace(NO_FAULTS, **shares))
    return read(profile, days, incidents or Incidents())


def test_repeats_differ_only_in_when_they_come():
    copies = grouped(deliveries(with_fault(repeats=0.3)), lambda event: event.id).values()
    assert sum(len(each) == 2 for each in copies) / len(copies) == pytest.approx(0.3, abs=0.02)
    assert all(len({event._replace(received=None) for event in each}) == 1 for each in copies)


def test_late_events_are_mostly_minutes_to_hours_late_and_all_come(seen):
    late = events(with_fault(range(6), late_events=0.1))
    delays = sorted(delay for event in late if (delay := event.received - event.time) > timedelta(seconds=30))
    assert len(delays) / len(late) == pytest.approx(0.1, abs=0.015)
    assert delays[len(delays) * 3 // 4] < timedelta(hours=10)
    assert timedelta(days=1.5) < delays[-1] <= timedelta(days=2)
    assert {event.id for event in seen if local_date(event.time).day <= 3} <= {event.id for event in late}


def test_lateness_can_span_all_history():
    profile = Profile(events_per_day=8000, max_late_days=60, faults=Faults(late_events=0.2))
    dates = {local_date(event.time) for event in events(read(profile, [50]))}
    assert len(dates) > 25 and min(dates) < date(2026, 3, 8)


def test_missing_geo_takes_the_place_and_nothing_else():
    for of_source in grouped(events(with_fault(missing_geo=0.2)), lambda event: event.id.isdigit()).values():
        assert sum(not event.country for event in of_source) / len(of_source) == pytest.approx(0.2, abs=0.04)
        assert all(event.client for event in of_source)


def test_garbage_comes_on_top_of_the_good_messages():
    dirty, clean = with_fault(garbage=0.05), with_fault()
    for topic in TOPICS:
        assert good(dirty, topic) == clean[topic]
        assert 0.02 < sum(is_garbage(topic, message) for message in dirty[topic]) / len(clean[topic]) < 0.08


def test_lost_clicks_take_the_device_and_geo_of_whole_tracker_visits():
    lossy, clean = with_fault([1], Incidents(lost_clicks=0.2)), with_fault([1])
    clicks = {topic: {message.get("click_id") for message in lossy[topic]} for topic in TOPICS}
    assert clicks["device_events"] == clicks["geo_events"]
    assert len(clicks["device_events"]) / len(clicks["browser_events"]) == pytest.approx(0.8, abs=0.04)
    assert all(
        lossy[topic] == clean[topic] for topic in ("browser_events", "location_events", "hits", "orders")
    )


def test_a_small_share_of_lost_clicks_stays_small_on_every_small_day():
    world = World(Profile(events_per_day=5000, source="tracker", faults=NO_FAULTS))
    days = (raw_day(world.day(number, Incidents(lost_clicks=0.002))) for number in range(30))
    shares = [1 - len(day["device_events"]) / len(day["browser_events"]) for day in days]
    assert max(shares) < 0.01 and sum(map(bool, shares)) > 20


def test_conflicting_versions_change_the_time_or_the_content():
    topics = with_fault([1], Incidents(conflicting_versions=0.1))
    for topic, key, fields in (
        ("browser_events", "event_id", {"event_timestamp", "browser_language"}),
        ("hits", "WatchID", {"UTCEventTime", "BrowserLanguage"}),
    ):
        pairs = [
            each for each in grouped(topics[topic], lambda m, key=key: m[key]).values() if len(each) == 2
        ]
        changes = Counter(frozenset(name for name in a if a[name] != b[name]) for a, b in pairs)
        assert set(changes) == {frozenset({name, "received_at"}) for name in fields}
