"""dbt's own flags and commands on a filled warehouse: each does what is expected, or refuses before its first write."""

import shutil
from pathlib import Path

import pytest

from clickstream.warehouse.dbt import dbt_environment, run_dbt, run_dbt_or_fail
from tests.warehouse.shop import Shop, action, hit

pytestmark = pytest.mark.package


def state(shop):
    streams = shop.rows(
        "select name, uuid from system.tables where database = '{stg}' and name != 'topics' order by 1"
    )
    return streams, shop.contents(), shop.rows("select * from {history}.order_status order by all")


@pytest.fixture(scope="module")
def shop(make_warehouse, story):
    with make_warehouse() as warehouse:
        shop = Shop(warehouse)
        shop.send(story)
        shop.build().green()
        yield shop


@pytest.fixture(scope="module")
def artifacts(shop, tmp_path_factory):
    run_dbt_or_fail(shop.warehouse, ["parse"])
    folder = tmp_path_factory.mktemp("state")
    shutil.copy(Path(dbt_environment(shop.warehouse.settings)["DBT_TARGET_PATH"]) / "manifest.json", folder)
    return str(folder)


def test_empty_is_refused(shop):
    before = state(shop)
    assert any(name == "hits_mv" for name, _ in before[0])
    for command in ("build", "snapshot"):
        assert "--empty would empty" in shop.dbt(command, "--empty").failures
    assert state(shop) == before


def test_the_others_change_nothing(shop, artifacts):
    before = state(shop)
    window = ["--event-time-start", "2026-03-02", "--event-time-end", "2026-03-03"]
    shop.build("--sample", "1 day", "--fail-fast", *window).green()
    shop.dbt("show", "--select", "dm_daily_traffic", "ods_hit", "stg_topics").green()
    shop.dbt("clone", "--state", artifacts).green()
    assert state(shop) == before


def test_another_prefix_can_defer_to_it_or_clone_it(shop, artifacts, make_warehouse):
    before, traffic = state(shop), "select * from {dm}.daily_traffic order by all"
    with make_warehouse(kafka=False) as warehouse:
        dev = Shop(warehouse)
        arguments = ["run", "--select", "dm_daily_traffic", "--defer", "--state", artifacts]
        run_dbt_or_fail(warehouse, arguments)
        assert dev.rows(traffic) == shop.rows(traffic) != []
        run_dbt_or_fail(warehouse, ["clone", "--state", artifacts, "--full-refresh"])
        assert dev.rows(traffic) == shop.rows(traffic)
        dev.build().green()
    assert state(shop) == before


def test_retry_meets_the_gate_again(shop):
    shop.send(action("orphan", "2026-03-03 10:00:00", leave_out=["device_events", "geo_events"]))
    shop.send(hit(7, "2026-03-03 10:00:00"))
    days = "select count() from {dm}.daily_traffic"
    assert not run_dbt(shop.warehouse, ["run"], quiet=True).success
    assert not run_dbt(shop.warehouse, ["retry"], quiet=True).success
    assert shop.value(days) == "2"
    shop.run("insert into {ref}.accepted_orphan_days values ('2026-03-03', 'lost')")
    run_dbt_or_fail(shop.warehouse, ["retry"])
    assert shop.value(days) == "3"
