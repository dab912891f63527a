"""The project or its settings change under a filled warehouse: old and new logic never share a table."""

from datetime import date, timedelta

import pytest

from clickstream.warehouse.connection import Warehouse, open_warehouse
from clickstream.warehouse.dbt import copy_project
from tests.warehouse.merging import settings_without_merges
from tests.warehouse.shop import Shop, action, hit, order

pytestmark = pytest.mark.resilience
HISTORY = [
    hit(1, "2026-03-01 21:30:00", UTMMedium="email"),
    hit(2, "2026-03-01 21:50:00"),
    action("a", "2026-03-05 21:30:00", received_at="2026-03-05 21:31:00"),
    order("o", "2026-03-01 21:30:00", "10.00", "ann", items=[{"sku": "KIT-101", "qty": 1, "price": 10}]),
]
OWN_MARTS = {
    "dm_good": "select event_date, count() as events from {{ ref('dds_event_v') }} group by event_date",
    "dm_running": "select event_date, sum(count()) over (order by event_date) as events"
    " from {{ ref('dds_event_v') }} group by event_date",
}


@pytest.fixture
def shop(either_shop):
    return either_shop


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A copy of the dbt project in the current folder, and a function that edits it."""
    copy_project(tmp_path)
    monkeypatch.chdir(tmp_path)

    def edit(path, old, new):
        text = (tmp_path / path).read_text()
        assert old in text
        (tmp_path / path).write_text(text.replace(old, new, 1))

    return edit


def test_changed_sql_seeds_and_vars_reach_old_days(shop, project, tmp_path):
    for name, sql in OWN_MARTS.items():
        (tmp_path / f"models/dm/{name}.sql").write_text(
            "{{ config(materialized='daily', partition_by='event_date') }}" + sql
        )
    tests = "".join(f"  - {{name: {name}, data_tests: [equals_rebuild]}}\n" for name in OWN_MARTS)
    (tmp_path / "models/dm/own.yml").write_text("models:\n" + tests)
    shop.send(*HISTORY)
    shop.build().green()

    # A user's own mart is kept day by day, and the test tells when a day depends on others.
    shop.send(hit(3, "2026-02-01 10:00:00", client=3))
    outcome = shop.build("--select", "+dm_good", "dm_running")
    assert (outcome.message["dm_good"], outcome.message["dds_event"]) == ("1 day", "nothing new")
    assert outcome.named("fail", "error") == {"equals_rebuild_dm_running_"}

    project("seeds/channel_rules.csv", "medium,email,email", "medium,email,letters")
    project("seeds/product_catalog.csv", ",kitchen,", ",pans,")
    project("models/dm/dm_top_pages_daily.sql", "count() as pageviews", "count() as pageviews, 1 as added")
    shop.build(session_timeout_minutes=10).green()
    assert shop.rows("select channel from {dds}.session where client_id = '1' order by session_start") == [
        *[("letters",), ("direct",)]
    ]
    assert shop.rows("select category from {dm}.revenue_daily") == [("pans",)]
    assert shop.rows("select sum(added), count() from {dm}.top_pages_daily") == [("3", "3")]

    project("models/dds/dds_event_v.yml", "data_type: Date\n", "data_type: String\n")
    assert "contract" in shop.dbt("run", "--select", "dds_event_v").failures


def test_a_new_zone_or_lost_raw_data_stops_the_build(shop):
    shop.send(*HISTORY)
    shop.build().green()
    writes = shop.writes()
    in_utc = type(shop)(Warehouse(shop.warehouse.settings.replace(timezone="UTC"), shop.warehouse.engine))
    assert "dbt build --full-refresh" in in_utc.build().failures
    assert (
        "max_orphan_share is 'many'"
        in shop.dbt("run", "--select", "dds_orphans_v", max_orphan_share="many").failures
    )

    shop.run("alter table {stg}.hits_raw delete where raw like '%21:50%' settings mutations_sync = 2")
    assert "accept_lost_batches" in in_utc.build("--full-refresh").failures
    shop.build().green()  # Trimming STG is allowed, and takes nothing from the layers below.
    assert "accept_lost_batches" in shop.build("--full-refresh").failures
    assert shop.writes() == writes

    in_utc.build("--full-refresh", accept_lost_batches=True).green()
    assert shop.rows("select event_date, events from {dm}.daily_traffic order by 1") == [
        ("2026-03-01", "1"),
        ("2026-03-05", "1"),
    ]


def test_a_backfill_of_102_days_is_the_same_in_any_zone_of_the_machine(
    make_unmerged_warehouse, tmp_path, monkeypatch
):
    days = [date(2025, 1, 1) + timedelta(n) for n in range(102)]
    stamps = [(n, f"{day} 21:30:00", {"received_at": f"{day} 21:31:00"}) for n, day in enumerate(days)]
    backfill = [
        hit(n, time, **at) + action(n, time, **at) + order(n, time, 5, "ann", **at) for n, time, at in stamps
    ]

    def built(shop):
        """The tables with merges stopped, and again after OPTIMIZE FINAL and another build."""
        shop.send(*backfill, batch_id=1, ingest_ts=1790000000_000000)
        for _ in range(2):
            shop.build().green()
            assert shop.rows("select count(), min(event_date), sum(events) from {dm}.daily_traffic") == [
                ("102", "2025-01-02", "204")
            ]
            yield {name: rows for name, rows in shop.contents().items() if "ods`" not in name}
            shop.merge()

    with make_unmerged_warehouse() as warehouse:
        unmerged, merged = built(Shop(warehouse))
    assert merged == unmerged
    monkeypatch.setenv("TZ", "America/Los_Angeles")
    with open_warehouse(settings_without_merges(tmp_path, prefix=warehouse.settings.prefix)) as warehouse:
        far_away = Shop(warehouse)
        assert far_away.value("select serverTimeZone()") == "America/Los_Angeles"
        assert next(built(far_away)) == unmerged
