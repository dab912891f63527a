"""Random deliveries, cut into random builds: the increment, a full refresh and the reference must agree.

A build takes seconds, so each example is a whole world of some 600 deliveries. PROPERTY_EXAMPLES asks for more.
"""

import os
from collections import Counter
from datetime import datetime, timedelta

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from tests.warehouse.reference import Reference
from tests.warehouse.shop import Shop, uid

COLUMNS = {
    "dm.events_enriched_v": "event_id, client_id, event_time, event_date, event_type, url_path, channel, user_id",
    "dm.user_sessions_v": "client_id, session_date, session_start, session_end, events, entry_page, exit_page, user_id",
    "dds.identity_map": "client_id, user_id, is_current",
    "dm.daily_traffic": "event_date, events, pageviews, sessions, visitors, known_users",
    "dm.traffic_segments_daily": "event_date, region_country, device_category, utm_medium, events, visitors",
    "dm.top_pages_daily": "event_date, url_path, pageviews, visitors",
    "dm.user_daily_metrics": "event_date, client_id, sessions, events, declared_revenue",
    "dm.funnel_daily": "session_date, channel, device_category, step, sessions",
    "dm.retention_cohorts": "cohort_date, age_days, visitors, cohort_size",
    "dm.utm_effectiveness": "event_date, utm_medium, sessions, carts, declared_revenue, paid_revenue",
    "dm.attribution_daily": "order_date, model, channel, revenue",
    "dm.revenue_daily": "order_date, category, orders, units, revenue",
    "dm.purchase_vs_orders": "order_id, mismatch_class",
    "dm.rfm_user_metrics": "user_id, recency_days, order_count, total_amount, rfm_segment",
    "dm.day_status": "event_date, status, deliveries, repeats, late_events, max_lag_seconds",
}
#: Midnights in the reporting zone, in UTC: neighbours, and months apart.
MIDNIGHTS = [datetime(2025, 1, 1, 20) + timedelta(days) for days in (0, 1, 2, 3, 25, 33, 34, 150)]
STEPS = [
    ("pageview", "/"),
    ("pageview", "/product/1"),
    ("add_to_cart", "/product/1"),
    ("pageview", "/checkout"),
]
AMOUNTS = ["19.99", "1000.00", "7000.01"]
PARTIAL_RUNS = [
    "ods_hit",
    "+dds_click",
    "+dds_session_part",
    "dds_event+",
    "+ods_browser_event dds_event",
    "+dds_order",
]


def scenario(random):
    """Deliveries in order of arrival. Keys are drawn from small pools, so they repeat, move and contradict."""
    pick = random.choice

    def moment():
        # Steps of ten minutes around midnight make gaps of exactly the timeout, and sessions over two days.
        return pick(MIDNIGHTS) + timedelta(minutes=10 * random.randint(-6, 6), seconds=pick([0, 0, 0, 1]))

    def received(time):
        return str(
            time
            + pick([timedelta(0), timedelta(0), timedelta(hours=5), timedelta(days=1), timedelta(days=150)])
        )

    def deed():
        bought = ("purchase", "/thanks", f"order {random.randrange(25)}", pick(AMOUNTS))
        return bought if random.random() < 0.2 else (*pick(STEPS), None, None)

    def hit():
        time, (kind, path, order_id, amount) = moment(), deed()
        return "hits", {
            "WatchID": random.randrange(110), "ClientID": random.randint(1, 4), "UTCEventTime": str(time),
            "HitVersion": pick([1, 1, 2, 3]), "Sign": pick([1] * 7 + [-1]), "EventType": kind,
            "URL": f"https://s.example{path}", "UTMMedium": pick(["cpc", "email", None]), "DeviceCategory": pick([1, 2, 7]),
            "purchaseID": order_id, "purchaseRevenue": amount, "received_at": received(time),
        }  # fmt: skip

    def browser():
        time, (kind, _, order_id, amount) = moment(), deed()
        return "browser_events", {
            "event_id": uid(random.randrange(70)), "event_timestamp": str(time), "version": pick([1, 1, 2]),
            "event_type": kind, "click_id": uid(f"click {random.randrange(20)}"), "purchase_id": order_id,
            "purchase_revenue": amount, "received_at": received(time),
        }  # fmt: skip

    def context():
        click = {"click_id": uid(f"click {random.randrange(20)}"), "received_at": received(moment())}
        place = {"event_id": uid(random.randrange(70)), "received_at": received(moment())}
        return pick([
            *[("location_events", place | {"page_url_path": pick(STEPS)[1], "utm_medium": pick(["cpc", None])})] * 3,
            ("device_events", click | {"user_domain_id": uid(pick("abc")), "device_type": pick(["Computer", "Mobile", None])}),
            ("geo_events", click | {"geo_country": pick(["DE", "BR", None])}),
        ])  # fmt: skip

    def order():
        time, amount = moment(), pick(AMOUNTS)
        return "orders", {
            "order_id": f"order {random.randrange(30)}", "user_id": pick(["ann", "bob", "cy", None]),
            "status": pick(["paid"] * 4 + ["created", "cancelled", "refunded"]), "created_at": str(time),
            "updated_at": str(time + timedelta(hours=pick([0, 1]))), "items_total": amount, "total": pick([amount, "55.55"]),
            "items": [{"sku": pick(["KIT-101", "?"]), "qty": pick([1, 3]), "price": "9.99"} for _ in range(pick([0, 1, 2]))],
            "received_at": received(time),
        }  # fmt: skip

    sent = [
        make()
        for make, count in [(hit, 170), (browser, 110), (context, 170), (order, 45)]
        for _ in range(count)
    ]
    repeats = [
        (topic, body | {"received_at": pick([body["received_at"], "2025-12-01 00:00:00"])})
        for topic, body in random.sample(sent, 70)
    ]
    broken = [("hits", hit()[1] | {"UTCEventTime": "broken", "HitVersion": 9}) for _ in range(10)]
    garbage = [(topic, "{garbage") for topic, _ in random.sample(sent, 10)]
    deliveries = sent + repeats + broken + garbage
    random.shuffle(deliveries)
    return deliveries


def plain(row):
    """Times without their zone: the reference works in the reporting zone's wall time."""
    return tuple(value.replace(tzinfo=None) if isinstance(value, datetime) else value for value in row)


def assert_agrees(shop, deliveries):
    reference = Reference(deliveries)
    for table, columns in COLUMNS.items():
        layer, name = table.split(".")
        found = shop.warehouse.rows(f"select {columns} from {shop.warehouse.table(layer, name)}")
        assert Counter(map(plain, found)) == Counter(getattr(reference, name)()), table


@seed(int(os.environ.get("PROPERTY_SEED", "1")))
@settings(
    max_examples=int(os.environ.get("PROPERTY_EXAMPLES", "1")),
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(random=st.randoms(use_true_random=True))
def test_an_increment_equals_a_rebuild_and_the_reference(make_warehouse, random):
    deliveries = scenario(random)
    # The last builds get few deliveries, so that most days are clean and a missed one shows.
    cuts = [
        0,
        random.randrange(200, 450),
        *sorted(random.sample(range(len(deliveries) - 24, len(deliveries)), 3)),
    ]
    with make_warehouse() as warehouse:
        shop = Shop(warehouse)
        for start, end in zip(cuts, [*cuts[1:], len(deliveries)], strict=True):
            middle = random.randint(start, end)
            shop.send(deliveries[start:middle])
            if start:
                shop.dbt("run", "--select", *random.choice(PARTIAL_RUNS).split(), max_orphan_share=1).green()
            shop.send(deliveries[middle:end])
            shop.build(max_orphan_share=1, chunk_rows=random.choice([60, 10**6])).green()
            assert_agrees(shop, deliveries[:end])
            if random.random() < 0.3:
                shop.merge()

        increment = shop.contents()
        shop.build("--full-refresh", max_orphan_share=1, chunk_rows=60).green()
        assert shop.contents() == increment
