"""Random deliveries, cut into random builds, some then removed: the increment, a full refresh and the reference must agree.

A build takes seconds, so each example is a whole world of some 900 deliveries, and several share a warehouse, each with
its own year and ids. PROPERTY_SEED picks the first world, and PROPERTY_EXAMPLES says how many to play.
"""

import os
from collections import Counter
from datetime import datetime, timedelta
from pprint import pformat
from random import Random

import pytest

from tests.warehouse.reference_growth import GrowthReference
from tests.warehouse.reference_rules import TOLD
from tests.warehouse.shop import Shop, uid
from tests.warehouse.trackers import CHROME, TRACKERS

pytestmark = pytest.mark.slow

FIRST_SEED = int(os.environ.get("PROPERTY_SEED", "1"))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("PROPERTY_EXAMPLES", "1")))
TOGETHER = 10
COLUMNS = {
    "dm.campaign_daily": "date, channel, utm_medium, sum(cost), sum(touches), sum(orders), sum(new_customers), sum(revenue_first_touch), sum(revenue_last_non_direct), sum(revenue_linear)",
    "dm.product_daily": "*",
    "dm.landing_pages_daily": "session_date, entry_page, channel, sessions, bounces, first_sessions, buying_sessions",
    "dm.period_traffic": "*",
    "dm.page_transitions_daily": "event_date, from_path, to_path, transitions",
    "dm.user_funnel_daily": "first_step_date, step, people",
    "dm.ltv_cohorts": "*",
    "dm.experiment_results": "experiment, variant, people, buyers, revenue",
    "dm.events_enriched_v": "if(source = 'ga4', '', event_id), client_id, event_time, event_date, event_type, url_path, channel, user_id",
    "dm.user_sessions_v": "client_id, session_date, session_start, session_end, events, entry_page, exit_page, user_id",
    "dds.touch": "client_id, session_date, touch_number, touch_time, channel",
    "dm.excluded_traffic_daily": "event_date, source, excluded_as, events",
    "dds.identity_map": "client_id, user_id, is_current",
    "dm.daily_traffic": "event_date, events, pageviews, sessions, visitors, known_users",
    "dm.traffic_segments_daily": "event_date, region_country, device_category, browser, utm_medium, events, visitors",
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
#: Days of the year: neighbours, a funnel's window apart, and months apart.
DAYS = (0, 1, 2, 3, 26, 33, 34, 150)
STEPS = [
    ("pageview", "/"),
    ("pageview", "/product/1"),
    ("product_view", "/product/1/"),
    ("add_to_cart", "/product/1"),
    ("pageview", "/caf%C3%A9"),
    ("other", "/"),
]
QUERIES = ["", "", "", "?utm_medium=cpc", "?UTM_Medium=Email", "?gclid=1", "?gclid=2"]
REFERERS = [
    *[None, "https://s.example/"] * 2,
    *(f"https://{host}/" for host in ("www.google.de", "mail.google.com", "blog.example", "www.paypal.com")),
]
AGENTS = [CHROME] * 4 + [None, "Mozilla/5.0 (compatible; Googlebot/2.1)"]
SOURCES = ("metrica", "tracker", *TOLD)
AMOUNTS = ["19.99", "1000.00", "7000.01"]
PARTIAL_RUNS = [
    "ods_hit",
    "+dds_click",
    "ods_segment_event dds_classified_event dds_touch",
    "ods_hit dds_classified_event dds_session_part",
    "+ods_browser_event dds_event",
    "+dds_order",
]


def scenario(random, year=2025):
    """Deliveries in order of arrival. Keys are drawn from small pools, so they repeat, move and contradict."""
    pick = random.choice

    def key(kind, pool):
        return f"{kind} {year} {random.randrange(pool)}"

    def extras(kind):
        """An event's product, and the variant that it shows."""
        seen = {"experiment_id": key("test", 9), "variation_id": pick("aab")}
        return pick(["KIT-101", "?"]) if kind != "pageview" else None, pick(
            [seen, {}]
        ) if kind == "other" else {}

    def moment():
        # Steps of ten minutes around midnight make gaps of exactly the timeout, and sessions over two days.
        midnight = datetime(year, 1, 1, 20) + timedelta(pick(DAYS))
        return midnight + timedelta(minutes=10 * random.randint(-6, 6), seconds=pick([0, 0, 0, 1]))

    def received(time):
        return str(
            time
            + pick([timedelta(0), timedelta(0), timedelta(hours=5), timedelta(days=1), timedelta(days=150)])
        )

    def deed(source):
        """A source declares orders of its own, or the events gate would close."""
        order_id = f"order {year} {5 * random.randrange(6) + SOURCES.index(source)}"
        bought = ("purchase", "/thanks", order_id, pick(AMOUNTS))
        kind, path, *rest = bought if random.random() < 0.2 else (*pick(STEPS), None, None)
        return kind, f"https://s.example{path}{pick(QUERIES)}", *rest

    def hit():
        time, (kind, url, order_id, amount) = moment(), deed("metrica")
        sku, properties = extras(kind)
        return "hits", {
            "productID": sku, "ParsedParamsKey1": [*properties], "ParsedParamsKey2": [*properties.values()],
            "WatchID": 1000 * year + random.randrange(110), "ClientID": 10 * year + random.randint(1, 4), "UTCEventTime": str(time),
            "HitVersion": pick([1, 1, 2, 3]), "Sign": pick([1] * 7 + [-1]), "EventType": kind, "URL": url,
            "Referer": pick(REFERERS), "UTMMedium": pick(["CPC", None, None]), "DeviceCategory": pick([1, 2, 7]),
            "purchaseID": order_id, "purchaseRevenue": amount, "received_at": received(time),
        }  # fmt: skip

    def browser():
        time, (kind, _, order_id, amount) = moment(), deed("tracker")
        sku, properties = extras(kind)
        return "browser_events", {
            "product_ids": sku, "properties": properties, "event_id": uid(key("event", 70)), "event_timestamp": str(time), "version": pick([1, 1, 2]),
            "event_type": kind, "click_id": uid(key("click", 20)), "purchase_id": order_id,
            "purchase_revenue": amount, "browser_user_agent": pick(AGENTS), "received_at": received(time),
        }  # fmt: skip

    def context():
        click = {"click_id": uid(key("click", 20)), "received_at": received(moment())}
        place = {"event_id": uid(key("event", 70)), "received_at": received(moment())}
        page = {
            "page_url": deed("tracker")[1],
            "referer_url": pick(REFERERS),
            "utm_medium": pick(["cpc", None, None]),
        }
        return pick([
            *[("location_events", place | page)] * 3,
            ("device_events", click | {"user_domain_id": uid(key("cookie", 3)), "device_type": pick(["Computer", "Mobile", None])}),
            ("geo_events", click | {"geo_country": pick(["DE", "BR", None])}),
        ])  # fmt: skip

    def told():
        source = pick(TOLD)
        time, (kind, url, order_id, amount) = moment(), deed(source)
        name, agent = uid(key("event", 70)), pick(AGENTS)
        if source == "ga4":
            # Its id is a hash of ours, so no two of its events share a moment.
            name, agent, time = (
                uid(random.random()),
                None,
                time + timedelta(microseconds=random.randrange(10**6)),
            )
        sku, properties = extras(kind)
        return source, {
            "sku": sku, "properties": properties,
            "id": name, "time": str(time), "cookie": pick([*(f"{source} {year} {n}" for n in range(4)), None, "guest"]),
            "login": pick([None] * 12 + ["0", f"Dee{year}@Mail.example", key("login", 9)]), "event": kind,
            "url": url, "referer": pick(REFERERS), "user_agent": agent, "order_id": order_id, "amount": amount,
            "received_at": received(time),
        }  # fmt: skip

    def order():
        time, amount = moment(), pick(AMOUNTS)
        return "orders", {
            "order_id": key("order", 30), "user_id": pick([f"Ann{year}@Mail.example", f"ann{year}@mail.example", *[key("user", 3)] * 3, "0", None]),
            "status": pick(["paid", "paid", "processing", "partially_refunded", "created", "cancelled", "refunded"]), "created_at": str(time),
            "updated_at": str(time + timedelta(hours=pick([0, 1]))), "items_total": amount, "total": pick([amount, "55.55"]),
            "items": [{"sku": pick(["KIT-101", "?"]), "qty": pick([1, 3]), "price": "9.99"} for _ in range(pick([0, 1, 2]))],
            "refunded": pick([0, 0, 5]), "is_test": random.random() < 0.1, "received_at": received(time),
        }  # fmt: skip

    def cost():
        time = moment()
        return "ad_costs", {
            "date": str(time.date()), "source": "google", "medium": pick(["CPC", "cpc", "email"]),
            "account": pick("ab"), "cost": pick(AMOUNTS), "received_at": received(time),
        }  # fmt: skip

    sent = [
        make()
        for make, count in [(hit, 170), (browser, 110), (context, 170), (told, 270), (order, 45), (cost, 30)]
        for _ in range(count)
    ]
    repeats = [
        (topic, body | {"received_at": pick([body["received_at"], f"{year}-12-01 00:00:00"])})
        for topic, body in random.sample(sent, 100)
    ]
    broken = [("hits", hit()[1] | {"UTCEventTime": "broken", "HitVersion": 9}) for _ in range(10)]
    garbage = [(topic, "{garbage") for topic, _ in random.sample(sent, 10)]
    deliveries = sent + repeats + broken + garbage
    random.shuffle(deliveries)
    return [Delivery(told) for told in deliveries]


class Delivery(tuple):
    """A topic and its message. `told` is the same before a tracker's builder spelled it, for the reference."""

    def __new__(cls, told):
        source, body = message = told
        if source in TOLD and isinstance(body, str):
            message = f"{source}_events", body
        elif source in TOLD:
            fields = dict(body)
            stamp = {"snowplow": "collector_tstamp", "segment": "receivedAt"}.get(source, "received_at")
            fields[stamp] = fields.pop("received_at")
            (message,) = TRACKERS[source](**fields)
        delivery = super().__new__(cls, message)
        delivery.told = told
        return delivery


def plain(row):
    """Times without their zone: the reference works in the reporting zone's wall time."""
    return tuple(value.replace(tzinfo=None) if isinstance(value, datetime) else value for value in row)


def assert_agrees(shop, deliveries):
    reference = GrowthReference([delivery.told for delivery in deliveries])
    differences = {}
    for table, columns in COLUMNS.items():
        layer, name = table.split(".")
        rows = shop.warehouse.rows(
            f"select {columns} from {shop.warehouse.table(layer, name)}"
            + " group by all" * ("sum(" in columns)
        )
        found, expected = Counter(map(plain, rows)), Counter(getattr(reference, name)())
        if found != expected:
            differences[table] = {"extra": list(found - expected)[:3], "missing": list(expected - found)[:3]}
    assert not differences, pformat(differences)


def test_the_seed_decides_the_world():
    assert scenario(Random(1)) == scenario(Random(1)) != scenario(Random(2))


def portions(seed):
    """A world's deliveries in six portions. The last two are small, so that most days are clean and a missed one shows."""
    random = Random(seed)
    deliveries = scenario(random, 2016 + seed % TOGETHER)
    first, second = random.randrange(300, 700), len(deliveries) - random.randint(4, 16)
    cuts = [0, 0, first, random.randint(first, second), second, random.randint(second, len(deliveries)), None]
    return [deliveries[cuts[n] : cuts[n + 1]] for n in range(6)]


@pytest.mark.parametrize("seeds", [SEEDS[n : n + TOGETHER] for n in range(0, len(SEEDS), TOGETHER)], ids=str)
def test_an_increment_equals_a_rebuild_and_the_reference(make_warehouse, seeds):
    random, small_chunks, delivered = Random(seeds[0]), 300 * len(seeds), []
    with make_warehouse(kafka=False) as warehouse:
        shop = Shop(warehouse)
        shop.dbt("seed").green()
        for number, parts in enumerate(zip(*map(portions, seeds), strict=True)):
            shop.send(*parts)
            delivered += [delivery for part in parts for delivery in part]
            if number % 2:
                shop.dbt(
                    "run", max_orphan_share=1, chunk_rows=random.choice([small_chunks, *[10**6] * 5])
                ).green()
                assert_agrees(shop, delivered)
                if random.random() < 0.3:
                    shop.merge()
            elif number:
                shop.dbt("run", "--select", *random.choice(PARTIAL_RUNS).split()).green()

        removed = random.sample(delivered, 20 * len(seeds))
        shop.remove(removed)
        shop.dbt("run", max_orphan_share=1).green()
        assert_agrees(shop, [delivery for delivery in delivered if delivery not in removed])

        increment = shop.contents()
        shop.build("--full-refresh", max_orphan_share=1, chunk_rows=small_chunks).green()
        assert shop.contents() == increment
