"""Every dbt data test goes red on a planted fault. One that cannot fail proves nothing, and is to be deleted."""

import pytest

from tests.warehouse.shop import Shop, action, hit, order, purchase
from tests.warehouse.trackers import segment

pytestmark = pytest.mark.slow

TIME = "2026-03-01 10:00:00"
#: Their faults are planted in test_gate.py, and in the tests of `load` and of monitoring.
ELSEWHERE = {
    "events_gate_is_open", "money_gate_is_open", "orphan_gate", "orphans_in_grace", "dds_event_matches_ods",
    "every_delivery_is_accounted_for", "ods_holds_the_winning_deliveries", "no_load_is_mostly_rejected",
    "recent_days_are_usual", "dm_dq_anomalies_grain",
}  # fmt: skip
WRONG_VALUES = [
    ("{dds}.purchase", "order_id", "'no order'"),
    ("{dds}.session", "client_id", "'nobody'"),
    ("{dm}.rfm_user_metrics", "user_id", "'nobody'"),
    ("{dm}.funnel_daily", "step_name", "'no step'"),
    ("{dm}.dq_visits", "sessions", "100"),
    ("{dm}.dq_summary", "check_name", "'version_conflicts'"),
    ("{dm}.daily_traffic", "sessions", "100"),
    ("{dm}.retention_cohorts", "visitors", "100"),
    ("{dm}.experiment_results", "experiment", "'none'"),
    ("{ref}.channel_rules", "field", "'colour'"),
    ("{ref}.traffic_exclusions", "field", "'colour'"),
    ("{ref}.order_statuses", "status", "'lost'"),
]


def test_every_dbt_test_fails_on_a_planted_fault(make_warehouse):
    with make_warehouse(kafka=False) as warehouse:
        shop = Shop(warehouse)
        shop.send(
            action("a", TIME), action("robot", TIME, browser_user_agent="Googlebot/2.1"), hit(1, TIME, VisitID=1),
            purchase(2, TIME, 1, "o1", "10.00", VisitID=1), order("o1", TIME, "10.00", "ann"), [("hits", "garbage")],
            segment("s", TIME, login="bob", sku="TEE", event="product_view", properties={"experiment_id": "a", "variation_id": "b"}),
            [("ad_costs", {"date": "2026-03-01", "source": "google", "medium": "cpc", "cost": 5})],
        )  # fmt: skip
        shop.dbt("seed").green()
        shop.dbt("run").green()

        # Each table is copied into itself more often than what it is made from, so no two totals agree again.
        for table in [
            *shop.tables("engine = 'MergeTree' and name != 'pipeline_runs'"),
            "{ref}.product_catalog",
        ]:
            for _ in range(1 + 2 * (shop.names["dm"] in table) + ("session`" in table)):
                shop.run(f"insert into {table} select * from {table}")
        for table, column, value in WRONG_VALUES:
            shop.run(
                f"insert into {table} select * replace ({value} as {column}) from {table} order by all desc limit 1"
            )
        outcome = shop.dbt("test", "--select", "test_type:data", test_all=True)
        assert not outcome.named("error"), outcome.failures
        assert outcome.named("pass") <= ELSEWHERE
        assert len(outcome.named("fail", "warn")) > 40
