"""Each gate holds its own marts, however they are invoked, and says why."""

import pytest

from clickstream.pipeline.gates import closed_gates
from tests.warehouse.shop import TRACKER, action, hit, order, uid

pytestmark = pytest.mark.slow

BROWSER, LOCATION, DEVICE, GEO = TRACKER
TIME = "2026-03-01 10:00:00"
GATE = ("test", "--select", "orphan_gate", "orphans_in_grace")
CLOSED = {"orphan_gate", "events_gate_is_open"}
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


def test_an_orphan_closes_the_events_gate_until_its_click_comes(shop):
    shop.send(
        action("whole", TIME),
        action("geo only", TIME, leave_out=[DEVICE]),
        action("orphan", TIME, leave_out=[DEVICE, GEO]),
        order("o1", TIME, "10.00", "ann"),
    )
    first = shop.build()
    assert first.named("fail", "error") == CLOSED
    assert first.named("success") >= ALWAYS_BUILT | {"dm_revenue_daily", "dm_rfm_user_metrics"}
    assert first.status["dm_top_pages_daily"] == first.status["dm_attribution_daily"] == "skipped"
    assert (context_of(shop, "orphan"), context_of(shop, "geo only")) == ([(None, None)], [(None, "DE")])
    assert shop.value(ORPHANS) == "1"
    assert shop.rows("select some_event_ids from {dds}.orphans_v") == [(f"['{uid('orphan')}']",)]

    (message,) = closed_gates(shop.warehouse)
    assert "Rows: 1. Days: 2026-03-01." in message
    assert "`2026-03-01,<reason>` to seeds/accepted_orphan_days.csv" in message
    assert shop.value("select message from {dm}.closed_gates") == message
    assert shop.value("select message from {audit}.orphan_gate") == message
    for command in ("run", "build"):
        assert message in shop.dbt(command, "--select", "dm_top_pages_daily").failures
    assert "top_pages_daily" not in shop.warehouse.tables("dm")

    shop.send(action("orphan", TIME, cookie="found", leave_out=[BROWSER, LOCATION]))
    shop.build().green()
    assert context_of(shop, "orphan") == [(uid("found"), "DE")]
    assert shop.rows("select events, visitors from {dm}.daily_traffic") == [("3", "2")]
    assert shop.rows("show tables from {audit}") == shop.rows("select * from {dm}.closed_gates") == []

    # A hand-made row that claims to have its context. No audit has seen it, and still the gate is closed.
    shop.run(
        f"insert into {{dds}}.event select * replace (toUUID('{uid('planted')}') as event_id, toUUID('{uid('none')}') as click_id)"
        " from {dds}.event limit 1"
    )
    assert shop.dbt(*GATE).named("fail") == {"orphan_gate"}
    assert "dds.event differs from ODS. Rows: 1." in shop.dbt("run", "--select", "dm_daily_traffic").failures

    # The event itself comes, and a streamed one that gets its grace.
    shop.send(action("planted", TIME, click="none"))
    shop.send(action("streamed", TIME, leave_out=[DEVICE, GEO]), kafka_topic="browser_events")
    assert shop.build().green().named("warn") == {"orphans_in_grace"}
    assert shop.rows("select events from {dm}.daily_traffic") == [("5",)]

    def verdict(**variables):
        shop.dbt("run", "--select", "dds_orphans_v", orphan_grace_seconds=0, **variables).green()
        return shop.dbt(*GATE).named("fail", "warn", "error")

    assert verdict(max_orphan_share=0.2) == set()
    assert verdict() == {"orphan_gate"}
    shop.run("insert into {ref}.accepted_orphan_days values ('2026-03-01', 'lost for good')")
    assert verdict() == set()

    # Broken accounting of orders closes the other gate, and only that.
    shop.run("truncate table {ods}.order")
    shop.send(hit(1, "2026-03-02 10:00:00"))
    last = shop.dbt("run", max_orphan_share=1)
    assert "money gate is closed: wrong winners in ods.order. Rows: 1. Days: 2026-03-01." in last.failures
    assert (last.status["dm_revenue_daily"], last.status["dm_daily_traffic"]) == ("error", "success")
    assert shop.value("select sum(revenue) from {dm}.revenue_daily") == "10"
