"""Repeats, corrections and late data, case by case with hand-worked answers. Two builds serve all cases."""

import pytest

from tests.warehouse.shop import TRACKER, Shop, action, hit, order, purchase, uid

BROWSER, LOCATION, DEVICE, GEO = TRACKER
FIRST_OF_OCTOBER = [action(n, "2025-10-01 08:00:00", received_at="2025-10-01 08:00:10") for n in range(15)]
TIRELESS = [
    hit(1000 + n, f"2025-06-{10 + n // 48} {n % 48 // 2:02}:{n % 2 * 30:02}:00", client=13)
    for n in range(3 * 48)
]

FIRST = [
    *FIRST_OF_OCTOBER,
    action("fifth", "2025-10-05 08:00:00", received_at="2025-10-05 08:00:00"),
    action("no location", "2025-01-10 08:00:00", leave_out=[LOCATION], received_at="2025-01-10 08:00:00"),
    action("no device", "2025-01-11 08:00:00", leave_out=[DEVICE], received_at="2025-01-11 08:00:00"),
    action("moved", "2025-02-01 08:00:00", path="/moved"),
    hit(1, "2025-03-01 08:00:00", HitVersion=2, Title="second"),
    hit(2, "2025-03-01 08:00:00", Title="inherited?"),
    hit(3, "2025-03-01 08:00:00", Title="good"),
    hit(4, "2025-03-02 08:00:00", client=4),
    hit(5, "2025-03-03 08:00:00", client=5),
    hit(6, "2025-03-01 08:00:00", Title="later", received_at="2025-03-01 09:00:00"),
    hit(7, "2025-03-01 08:00:00", Sign=-1),
    hit(8, "2025-03-01 08:00:00", Title="earlier in the batch"),
    hit(8, "2025-03-01 08:00:00", Title="later in the batch"),
    hit(10, "2025-05-01 08:00:00", client=10),
    hit(11, "2025-05-01 08:30:00", client=10),
    hit(12, "2025-05-01 09:00:01", client=10),
    hit(13, "2025-05-02 19:50:00", client=11),
    hit(15, "2025-05-04 19:40:00", client=12),
    hit(16, "2025-05-04 20:30:00", client=12),
    *TIRELESS[:40],
    *TIRELESS[100:],
    hit(20, "2025-07-01 08:00:00", client=20, UTMMedium="email"),
    hit(21, "2025-07-01 09:00:00", client=21),
    purchase(22, "2025-07-02 08:00:00", 20, "A", "100.00"),
    purchase(23, "2025-07-02 09:00:00", 21, "B", "50.00"),
    purchase(24, "2025-07-03 08:00:00", 24, "C", "70.00"),
    order("C", "2025-07-03 08:00:00", "70.00", "cy"),
    hit(30, "2025-08-05 08:00:00", client=30),
    hit(31, "2025-08-08 08:00:00", client=30),
    *(action("twice", "2025-08-20 08:00:00", received_at=f"2025-08-{day} 08:00:00") for day in (20, 25)),
]
SECOND = [
    action(0, "2025-10-01 08:00:00", received_at="2025-10-05 08:00:00"),
    action("late", "2025-10-01 09:00:00", received_at="2025-10-05 09:00:00"),
    action("very late", "2025-05-08 08:00:00", received_at="2025-10-05 08:00:00"),
    action(
        "no location", "", path="/found", leave_out=[BROWSER, DEVICE, GEO], received_at="2025-10-05 08:00:00"
    ),
    action(
        "no device", "", cookie="found", leave_out=[BROWSER, LOCATION, GEO], received_at="2025-10-05 08:00:00"
    ),
    action("moved", "2025-04-01 08:00:00", path="/moved", version=2),
    hit(1, "2025-03-01 08:00:00", HitVersion=1, Title="first"),
    hit(2, "2025-03-01 08:00:00", HitVersion=2),
    hit(3, "never", HitVersion=2, Title="broken"),
    hit(4, "2025-04-02 08:00:00", client=4, HitVersion=2),
    hit(5, "2025-03-03 08:00:00", client=5, Sign=-1),
    hit(6, "2025-03-01 08:00:00", Title="earlier", received_at="2025-03-01 08:30:00"),
    hit(7, "2025-03-01 08:00:00"),
    hit(14, "2025-05-02 20:10:00", client=11),
    hit(17, "2025-05-04 20:05:00", client=12),
    *TIRELESS[40:100],
    order("A", "2025-07-02 08:00:00", "100.00", "ann"),
    order("B", "2025-07-02 09:00:00", "50.00", "ann"),
    order("C", "2025-07-03 08:00:00", "70.00", "cy", "refunded", updated_at="2025-09-01 08:00:00"),
    hit(32, "2025-08-01 08:00:00", client=30),
    action("beside", "2025-08-20 09:00:00", received_at="2025-08-20 09:00:00"),
]
SESSIONS = "select client_id, session_date, events from {dds}.session where client_id in ({}) order by 1, session_start"


def sessions(shop, clients):
    return shop.rows(SESSIONS.replace("{}", ", ".join(f"'{client}'" for client in clients)))


@pytest.fixture(scope="module")
def story(make_unmerged_warehouse):
    """The warehouse after the second build, with what the first one had left."""
    with make_unmerged_warehouse(kafka=False) as warehouse:
        shop = Shop(warehouse)
        shop.send(*FIRST)
        shop.build().green()
        shop.before = {
            "sessions": sessions(shop, [11, 12, 13]),
            "classes": shop.rows("select order_id, mismatch_class from {dm}.purchase_vs_orders order by 1"),
            "gaps": shop.rows(
                "select location_not_found, device_not_found, geo_not_found from {dds}.event"
                " where event_date in ('2025-01-10', '2025-01-11') order by event_date"
            ),
            "known": shop.value("select known_users from {dm}.daily_traffic where event_date = '2025-07-01'"),
        }
        shop.send(*SECOND)
        shop.second = shop.build().green()
        yield shop


@pytest.fixture(scope="module", params=["unmerged", "merged"])
def shop(request, story):
    parts = "select count() from system.parts where database = '{ods}' and table = 'hit' and partition = '2025-03-01' and active"
    if request.param == "merged":
        story.merge()
    assert story.value(parts) == ("1" if request.param == "merged" else "2")
    return story


def test_a_repeat_counts_once_and_a_late_event_counts_on_its_own_day(shop):
    assert shop.value("select count() from {stg}.browser_raw where raw like '%2025-10-01 08:00:00%'") == "16"
    assert shop.value("select count() from {dds}.event where event_time = '2025-10-01 12:00:00'") == "15"
    assert shop.rows(
        "select event_date, status, events, deliveries, repeats, late_events, max_lag_seconds from {dm}.day_status"
        " where event_date >= '2025-10-01' or event_date = '2025-05-08' order by 1"
    ) == [
        ("2025-05-08", "settled", "1", "1", "0", "1", str(150 * 86400)),
        ("2025-10-01", "provisional", "16", "17", "1", "1", str(4 * 86400)),
        ("2025-10-05", "provisional", "1", "1", "0", "0", "0"),
    ]
    assert shop.rows(
        "select events from {dm}.daily_traffic where event_date >= '2025-10-01' order by event_date"
    ) == [
        ("16",),
        ("1",),
    ]


def test_data_months_late_is_applied(shop):
    assert shop.value("select events from {dm}.daily_traffic where event_date = '2025-05-08'") == "1"
    assert shop.before["gaps"] == [("true", "false", "false"), ("false", "true", "false")]
    assert shop.value("select url_path from {dm}.top_pages_daily where event_date = '2025-01-10'") == "/found"
    assert shop.value("select client_id from {dds}.session where session_date = '2025-01-11'") == uid("found")


def test_the_highest_version_wins_whole_and_then_the_later_delivery(shop):
    assert shop.rows(
        "select event_id, title from {dds}.event_v where event_date = '2025-03-01' order by 1"
    ) == [
        ("1", "second"),
        ("2", None),
        ("3", "good"),
        ("6", "later"),
        ("8", "later in the batch"),
    ]


def test_a_moved_event_counts_once_under_any_filter(shop):
    moved = f"select event_date from {{dds}}.event_v where event_id in ('4', '{uid('moved')}')"
    assert shop.rows(moved + " order by 1") == [("2025-04-01",), ("2025-04-02",)]
    assert shop.rows(moved + " and event_date < '2025-04-01'") == []
    assert shop.rows("select WatchID from {ods}.hit final where EventDate = '2025-03-02'") == []


def test_a_day_that_loses_its_last_event_vanishes_from_every_mart(shop):
    dated = shop.rows(
        "select table, name from system.columns where database = '{dm}' and type = 'Date' and table not like 'dq%'"
    )
    assert len(dated) > 12
    for table, column in dated:
        emptied = f"select * from {{dm}}.{table} where {column} in ('2025-02-01', '2025-03-02', '2025-03-03')"
        assert shop.rows(emptied) == [], table


def test_conflicts_are_counted_and_warned_of(shop):
    assert shop.rows(
        "select table_name, check_name, sum(check_value) as n from {dm}.dq_summary"
        " where check_name like '%conflicts' group by all having n > 0 order by all"
    ) == [
        ("browser_event", "identity_conflicts", "1"),
        ("hit", "identity_conflicts", "1"),
        ("hit", "version_conflicts", "2"),
    ]
    assert shop.second.named("warn") == {"repeats_do_not_conflict"}


def test_a_session_ends_after_thirty_minutes_and_not_at_midnight(shop):
    assert sessions(shop, [10]) == [("10", "2025-05-01", "2"), ("10", "2025-05-01", "1")]
    assert [(client, events) for client, _, events in shop.before["sessions"]] == [
        *[("11", "1"), ("12", "1"), ("12", "1"), ("13", "40"), ("13", "44")]
    ]
    assert sessions(shop, [11, 12, 13]) == [
        ("11", "2025-05-02", "2"),
        ("12", "2025-05-04", "3"),
        ("13", "2025-06-10", "144"),
    ]


def test_a_late_first_visit_takes_the_later_ones_to_its_cohort(shop):
    assert shop.rows(
        "select cohort_date, age_days from {dm}.retention_cohorts"
        " where cohort_date between '2025-08-01' and '2025-08-08' order by all"
    ) == [("2025-08-01", "0"), ("2025-08-01", "4"), ("2025-08-01", "7")]


def test_a_day_that_is_counted_again_leaves_a_key_with_its_later_delivery(shop):
    assert shop.rows(
        "select day, current_rows, superseded_rows from {ods}.key_daily"
        " where table_name = 'geo_by_click' and toYYYYMM(day) = 202508 order by day"
    ) == [("2025-08-20", "1", "0"), ("2025-08-25", "1", "1")]


def test_a_purchase_makes_a_known_user_of_its_cookies_past_days(shop):
    assert shop.before["known"] == "0"
    assert shop.rows(
        "select visitors, known_users from {dm}.daily_traffic where event_date = '2025-07-01'"
    ) == [("2", "1")]
    assert shop.rows("select user_id, channel from {dm}.events_enriched_v where event_id = '20'") == [
        ("ann", "email")
    ]


def test_a_late_order_is_matched_and_a_late_refund_leaves_the_money(shop):
    assert shop.before["classes"] == [("A", "awaiting_order"), ("B", "awaiting_order"), ("C", "match")]
    assert shop.rows("select mismatch_class from {dm}.purchase_vs_orders order by order_id") == [
        *[("match",), ("match",), ("cancelled",)]
    ]
    assert shop.rows("select order_date, sum(revenue) from {dm}.revenue_daily group by 1") == [
        ("2025-07-02", "150")
    ]
    assert shop.rows("select model, channel, revenue from {dm}.attribution_daily order by all") == [
        ("first_touch", "email", "150"),
        ("last_non_direct", "email", "150"),
        ("linear", "direct", "104.17"),
        ("linear", "email", "45.83"),
    ]
    assert shop.rows("select user_id, total_amount from {dm}.rfm_user_metrics") == [("ann", "150")]


def test_the_snapshots_show_the_refund(shop):
    assert shop.rows(
        "select status, dbt_valid_to is null from {history}.order_status where order_id = 'C' order by dbt_valid_from"
    ) == [("paid", "0"), ("refunded", "1")]
    assert shop.rows("select user_id, dbt_valid_to is null from {history}.rfm_segment order by 1") == [
        *[("ann", "1"), ("cy", "0")]
    ]


def test_a_build_with_nothing_new_writes_nothing(shop):
    writes = shop.writes()
    shop.dbt("run").green()
    assert shop.writes() == writes
