"""The orphan gate, and every dbt test failing on a fault planted for it."""

import pytest

from tests.warehouse.shop import TRACKER, action, hit, order, purchase, uid

BROWSER, LOCATION, DEVICE, GEO = TRACKER
TIME = "2026-03-01 10:00:00"
GATE = ("test", "--select", "orphan_gate", "orphans_in_grace")
ORPHANS = "select sum(check_value) from {dm}.dq_summary where check_name = 'orphan_events'"
ALWAYS_BUILT = {
    "dds_event",
    "dds_session",
    "dds_order",
    "dm_events_enriched_v",
    "dm_dq_summary",
    "dm_dq_errors_daily",
}


def context_of(shop, name):
    return shop.rows(
        f"select client_id, region_country from {{dm}}.events_enriched_v where event_id = '{uid(name)}'"
    )


def test_an_orphan_closes_the_gate_until_its_click_comes(shop):
    shop.send(
        action("whole", TIME),
        action("geo only", TIME, leave_out=[DEVICE]),
        action("orphan", TIME, leave_out=[DEVICE, GEO]),
    )
    first = shop.build()
    assert first.named("fail", "error") == {"orphan_gate"}
    assert first.named("success") >= ALWAYS_BUILT
    assert first.status["dm_top_pages_daily"] == first.status["dm_rfm_user_metrics"] == "skipped"
    assert (context_of(shop, "orphan"), context_of(shop, "geo only")) == ([(None, None)], [(None, "DE")])
    assert shop.value(ORPHANS) == "1"
    assert shop.rows("select some_event_ids from {audit}.orphan_gate") == [(f"['{uid('orphan')}']",)]

    shop.send(action("orphan", TIME, cookie="found", leave_out=[BROWSER, LOCATION]))
    shop.build().green()
    assert context_of(shop, "orphan") == [(uid("found"), "DE")]
    assert shop.rows("select events, visitors from {dm}.daily_traffic") == [("3", "2")]
    assert shop.rows("show tables from {audit}") == []

    # A hand-made row that claims to have its context. The marts keep their last good state.
    shop.run(
        f"insert into {{dds}}.event select * replace (toUUID('{uid('planted')}') as event_id, toUUID('{uid('none')}') as click_id)"
        " from {dds}.event limit 1"
    )
    assert shop.dbt(*GATE).named("fail") == {"orphan_gate"}
    shop.send(hit(1, "2026-03-02 10:00:00"))
    assert shop.build().named("fail", "error") == {"orphan_gate", "dds_event_matches_ods"}
    assert shop.value(ORPHANS) == "1"
    assert shop.rows("select events, visitors from {dm}.daily_traffic") == [("3", "2")]

    shop.send(action("planted", TIME, click="none"))
    shop.build().green()
    assert shop.rows("select events from {dm}.daily_traffic order by event_date") == [("4",), ("1",)]

    # A streamed event gets its grace, and is looked at again although nothing has been written since.
    shop.send(action("streamed", TIME, leave_out=[DEVICE, GEO]), kafka_topic="browser_events")
    shop.dbt("run", "--select", "ods_browser_event", "dds_event").green()
    assert shop.dbt(*GATE).green().named("warn") == {"orphans_in_grace"}
    assert shop.dbt(*GATE, orphan_grace_seconds=0).named("fail") == {"orphan_gate"}
    assert not shop.dbt(*GATE, orphan_grace_seconds=0, max_orphan_share=0.2).named("fail", "warn", "error")
    shop.run("insert into {ref}.accepted_orphan_days values ('2026-03-01', 'lost for good')")
    assert not shop.dbt(*GATE, orphan_grace_seconds=0).named("fail", "warn", "error")


@pytest.fixture
def filled(shop):
    shop.send(
        action("a", TIME), action("b", TIME), hit(1, TIME, VisitID=1), purchase(2, TIME, 1, "o1", "10.00", VisitID=1),
        order("o1", TIME, "10.00", "ann", currency="EUR"), [("hits", "garbage")],
    )  # fmt: skip
    shop.build().green()
    return shop


def test_every_dbt_test_fails_on_a_planted_fault(filled):
    shop = filled
    # One event lost and another invented leave every count as it was.
    shop.run(f"alter table {{dds}}.event delete where event_id = '{uid('a')}' settings mutations_sync = 2")
    shop.run(
        f"insert into {{dds}}.event select * replace (toUUID('{uid('c')}') as event_id) from {{dds}}.event"
    )
    shop.run(
        "insert into {ods}.location_event select * replace (toUUID(repeat('1', 32)) as event_id) from {ods}.location_event limit 1"
    )
    shop.run("truncate table {ods}.hit_errors")
    assert shop.dbt("test", "--select", "test_type:data").named("fail", "error", "warn") == {
        "dds_event_matches_ods", "ods_holds_the_winning_deliveries", "every_delivery_is_accounted_for",
    }  # fmt: skip
    assert shop.rows("select id, problem from {audit}.dds_event_matches_ods order by 2") == [
        *[(uid("c"), "extra"), (uid("a"), "missing")]
    ]

    for table in [*shop.tables("engine = 'MergeTree' and name != 'pipeline_runs'"), "{ref}.product_catalog"]:
        for _ in range(1 + ("{dm}".format(**shop.names) in table or "session" in table)):
            shop.run(f"insert into {table} select * from {table}")
    for table, column, value in [
        ("{dds}.order", "currency", "'USD'"),
        ("{dds}.identity_map", "user_id", "'nobody'"),
        ("{dds}.identity_map", "client_id", "'nobody'"),
        ("{dds}.session", "client_id", "'nobody'"),
        ("{dds}.event", "click_id", "generateUUIDv4()"),
        ("{dm}.rfm_user_metrics", "user_id", "'nobody'"),
        ("{dm}.funnel_daily", "step_name", "'no step'"),
        ("{dm}.dq_visits", "sessions", "100"),
        ("{dm}.dq_summary", "check_name", "'version_conflicts'"),
        ("{dm}.daily_traffic", "sessions", "100"),
        ("{dm}.retention_cohorts", "visitors", "100"),
        ("{ref}.channel_rules", "field", "'colour'"),
        ("{ref}.order_statuses", "status", "'lost'"),
    ]:
        shop.run(
            f"insert into {table} select * replace ({value} as {column}) from {table} order by all desc limit 1"
        )
    outcome = shop.dbt("test", "--select", "test_type:data", test_all=True)
    assert not outcome.named("error")
    # FINAL leaves an ODS view no way to repeat a key within a day; the other two have faults of their own above and in load's tests.
    assert outcome.named("pass") == {
        "ods_browser_event_v_grain", "ods_hit_v_grain", "ods_order_v_grain", "orphans_in_grace", "no_load_is_mostly_rejected",
    }  # fmt: skip
