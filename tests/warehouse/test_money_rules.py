"""Paid revenue, currencies, RFM, and the gates' causes that a seed answers. The tests are steps of one story."""

import re
from datetime import date, timedelta

import pytest

from tests.warehouse.shop import Shop, action, hit, order, purchase

DAY = "2026-03-02 08:00:00"
TODAY = date(2026, 3, 31)
LARGEST = "999999999999.99"
THRESHOLDS = "(5, 7, 10, 50000), (4, 14, 5, 20000), (3, 30, 3, 5000), (2, 90, 2, 1000)"
RECENCY = {7: 5, 8: 4, 14: 4, 15: 3, 30: 3, 31: 2, 90: 2, 91: 1}
FREQUENCY = {10: 5, 9: 4, 5: 4, 4: 3, 3: 3, 2: 2, 1: 1}
MONEY = {"50000": 5, "49999.99": 4, "20000": 4, "19999.99": 3, "5000": 3, "1000": 2, "999.99": 1}
#: What the tracker declares for an order of 100 in items, 10 off and 95 in all.
DECLARED = {"100": "match", "90": "match", "95": "match", "105": "amount_delta"}
REVENUE = "select sum(revenue) from {dm}.revenue_daily where order_date = '%s'"


def paid(user, days_ago=0, total="1", number=0):
    return order(f"{user}-{number}", f"{TODAY - timedelta(days_ago)} 08:00:00", total, user)


@pytest.fixture(scope="module")
def shop(make_warehouse):
    with make_warehouse(kafka=False) as warehouse:
        yield filled(Shop(warehouse))


def filled(shop):
    many = {
        "purchaseID": [f"{n:0200}" for n in range(4000)] + ["x"] * 1000,
        "purchaseRevenue": [LARGEST] * 1000,
    }
    shop.send(
        *(order(f"guest {n}", DAY, "1", user) for n, user in enumerate(["0", 0, "0", "guest", " Guest"])),
        order("ann 1", DAY, "10", "Ann@Mail.example", "processing", currency="usd"),
        order(
            "ann 2", DAY, "100", "ann@mail.example", "partially_refunded", refunded=30, tax=10, items_total=90
        ),
        order("test", DAY, "500", "tester", is_test=True, currency="XTS"),
        order("called off", DAY, "40", "bob", "any word", cancelled_at=DAY),
        *(
            order(f"d{amount}", "2026-03-03 08:00:00", "95", items_total=100, discount=10)
            for amount in DECLARED
        ),
        *(
            purchase(n, "2026-03-03 08:00:00", n, f"d{amount}", amount)
            for n, amount in enumerate(DECLARED, 1)
        ),
        *(paid(f"q{n}", days_ago=n, total=f"{n + 2}00") for n in range(9)),
        hit(9, "2026-03-04 08:00:00", 9, EventType="purchase", **many),
        *(hit(n, "2026-03-04 08:00:00", 9, purchaseRevenue=[LARGEST] * 5000) for n in range(10, 30)),
        *(
            order(
                f"big {n}",
                "2026-03-05 08:00:00",
                LARGEST,
                items=[{"sku": "x", "qty": 1, "price": LARGEST}] * 5000,
            )
            for n in range(20)
        ),
    )
    shop.build().green()
    return shop


def add_lines(shop, seed, lines):
    shop.warehouse.client.raw_insert(
        shop.warehouse.table("ref", seed), insert_block="\n".join(lines), fmt="CSV"
    )


def run(shop, *marts, **settings):
    """New messages and seed lines up to these marts, with none of the tests."""
    return shop.dbt(
        "run", "--select", *(f"+{mart}" for mart in marts), "--exclude", "tag:landing", **settings
    )


def advice(outcome):
    return sorted(set(re.findall(r"`([^`]*,[^`]*)`", outcome.failures)))


def test_paid_revenue_is_what_was_taken_and_kept(shop):
    assert shop.rows(
        "select category, revenue from {dm}.revenue_daily where order_date = '2026-03-02' order by 1"
    ) == [
        ("adjustments", "-20"),
        ("unknown", "105"),
    ]
    assert shop.rows(
        "select user_id, total_amount from {dm}.rfm_user_metrics where user_id not like 'q%'"
    ) == [("ann@mail.example", "80")]
    assert shop.value("select status from {dds}.order where order_id = 'called off'") == "cancelled"


def test_a_declared_amount_matches_the_items_with_or_without_the_discount_or_the_total(shop):
    found = shop.rows("select order_id, mismatch_class from {dm}.purchase_vs_orders where order_id like 'd%'")
    assert dict(found) == {f"d{amount}": verdict for amount, verdict in DECLARED.items()}


def test_the_largest_messages_overflow_no_sum(shop):
    assert shop.value("select count() from {dds}.purchase where event_id = '9'") == "5000"
    declared = shop.value("select declared_revenue from {dm}.user_daily_metrics where client_id = '9'")
    assert declared == str(10**12 * 101_000 - 1010)
    assert shop.value(REVENUE % "2026-03-05" + " and category = 'unknown'") == str(10**17 - 1000)


def test_rfm_scores_by_fifths_until_the_shop_gives_thresholds(shop):
    """Ten buyers: Ann is the longest ago, has the least money, and alone has two orders."""
    found = shop.rows("select rfm_segment from {dm}.rfm_user_metrics order by recency_days")
    assert " ".join(segment for (segment,) in found) == (
        "R5F1M1 R5F1M2 R4F1M2 R4F1M3 R3F1M3 R3F1M4 R2F1M4 R2F1M5 R1F1M5 R1F5M1"
    )

    def scores(letter):
        rows = shop.rows(
            f"select user_id, {letter}_score from {{dm}}.rfm_user_metrics where user_id like '{letter}%'"
        )
        return {user[1:]: int(score) for user, score in rows}

    shop.send(
        *(paid(f"r{days}", days_ago=days) for days in RECENCY),
        *(paid(f"f{count}", number=n) for count in FREQUENCY for n in range(count)),
        *(paid(f"m{total}", total=total) for total in MONEY),
    )
    shop.run(f"insert into {{ref}}.rfm_thresholds values {THRESHOLDS}")
    run(shop, "dm_rfm_user_metrics").green()
    for letter, expected in [("r", RECENCY), ("f", FREQUENCY), ("m", MONEY)]:
        assert scores(letter) == {str(value): score for value, score in expected.items()}

    shop.dbt("run", "--select", "dm_rfm_user_metrics", rfm_as_of=TODAY - timedelta(31)).green()
    assert (scores("r"), scores("f"), scores("m")) == ({"31": 5, "90": 2, "91": 2}, {}, {})


def test_an_unknown_status_or_rate_closes_the_money_gate_and_the_printed_lines_open_it(shop):
    shop.send(
        order("odd", "2026-03-10 08:00:00", "7", status="awaiting-pickup"),
        order("odder", "2026-03-10 08:00:00", "1", status='paid, "mostly"'),
        order("dollars", "2026-03-11 08:00:00", "10", currency="USD"),
        order("yen", "2026-03-11 08:00:00", "1500", currency="JPY"),
        order("later yen", "2026-03-13 08:00:00", "1000", currency="JPY", refunded=500),
        purchase(40, "2026-03-11 08:00:00", 40, "yen", "1500"),
    )
    closed = run(shop, "dm_revenue_daily", "dm_top_pages_daily", currency="USD")
    assert (closed.named("error"), closed.status["dm_top_pages_daily"]) == ({"dm_revenue_daily"}, "success")
    quoted, rate, status = advice(closed)
    assert (rate, status) == ("2026-03-11,JPY,RATE", "awaiting-pickup,paid")

    add_lines(shop, "order_statuses", [status, quoted])
    add_lines(
        shop, "exchange_rates", [rate.replace("RATE", "0.0064"), "2026-03-12,JPY,0.007", "2026-03-14,JPY,1"]
    )
    unset = shop.dbt("run", "--select", "dds_order", "dds_unknown_money_v", "dm_revenue_daily")
    assert "set CLICKSTREAM_CURRENCY" in unset.failures

    money = ("dds_order", "dds_unknown_money_v", "dm_revenue_daily", "dm_purchase_vs_orders")
    shop.dbt("run", "--select", *money, currency="USD").green()
    assert [shop.value(REVENUE % f"2026-03-{day}") for day in (10, 11, 13)] == ["8", "19.6", "3.5"]
    assert shop.rows(
        "select original_total, total, declared_revenue, mismatch_class from {dds}.order"
        " join {dm}.purchase_vs_orders using (order_id) where order_id = 'yen'"
    ) == [("1500", "9.6", "9.6", "match")]


def test_two_trackers_of_the_same_visits_close_the_events_gate_until_each_has_its_period(shop):
    def tracked(name, time):
        return action(name, time, event_type="purchase", purchase_id=name)

    shop.send(
        tracked("d100", "2026-03-03 08:00:00"),
        tracked("its own", "2026-03-03 08:00:00"),
        tracked("both", "2026-03-20 08:00:00"),
        purchase(50, "2026-03-20 08:00:00", 50, "both", "1"),
    )
    closed = run(shop, "dm_revenue_daily", "dm_top_pages_daily", currency="USD")
    assert (closed.named("error"), closed.status["dm_revenue_daily"]) == ({"dm_top_pages_daily"}, "success")
    assert advice(closed) == ["metrica,,,2026-03-19", "tracker,,2026-03-20,"]

    add_lines(shop, "source_periods", [*advice(closed), "metrica,another.example,,"])
    traffic = (
        "dds_classified_event dds_purchase dds_overlap_audit dm_top_pages_daily dm_excluded_traffic_daily"
    )
    shop.dbt("run", "--select", *traffic.split()).green()
    assert shop.value("select count() from {dds}.event_v where event_date = '2026-03-20'") == "1"
    assert shop.rows(
        "select event_date, source, excluded_as, events from {dm}.excluded_traffic_daily order by 1"
    ) == [
        ("2026-03-03", "tracker", "outside_period", "2"),
        ("2026-03-20", "metrica", "outside_period", "1"),
    ]
