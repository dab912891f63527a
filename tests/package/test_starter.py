"""The project that `clickstream init` writes, with models of a team's own. Each test goes on from the one before."""

import re
from pathlib import Path

import pytest

from clickstream.warehouse.dbt import dbt_environment
from tests.conftest import run_cli
from tests.warehouse.shop import Shop, hit

pytestmark = pytest.mark.package
CITIES = """
    {{ config(
        materialized='daily', partition_by='event_date', order_by='source', engine='SummingMergeTree',
        ttl='event_date + interval 50 year', settings={'index_granularity': 64}, persist_docs={'relation': true},
    ) }}
    {{ behind_the_gate() }}
    select event_date, source, count() as events from {{ ref('dds_event_v') }}
    where {{ changed('event_date') }}
    group by event_date, source
"""
OWN = {
    "models/dm/dm_cities_daily.sql": CITIES,
    "models/dm/own.yml": "models: [{name: dm_cities_daily, description: Ann's, data_tests: [equals_rebuild]}]",
    "models/staging/stg_stores.sql": "select 'Berlin' as city",
    "models/marts/clock.sql": "{{ config(materialized='rebuilt') }} select now64(6) as at",
    "models/marts/notes.sql": "{{ config(materialized='stored') }} select '' as note",
}


@pytest.fixture(scope="module")
def shop(make_warehouse, tmp_path_factory, story):
    folder = tmp_path_factory.mktemp("starter")
    with make_warehouse(kafka=False) as warehouse, pytest.MonkeyPatch.context() as patch:
        assert run_cli(warehouse.settings, "init", folder).returncode == 0
        patch.chdir(folder)
        shop = Shop(warehouse)
        shop.files = [
            path for path in folder.rglob("*") if path.is_file() and "dbt_packages" not in path.parts
        ]
        (folder / "dbt_packages" / "clickstream").unlink()  # As in a fresh clone.
        for name, text in OWN.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text)
        shop.send(story)
        assert not shop.build().green().named("warn")
        yield shop


def test_it_is_thin(shop):
    assert len(shop.files) <= 30
    assert {"dbt.yml", "channel_rules.csv"} <= {path.name for path in shop.files}


def test_own_models_get_their_configs_and_show_the_sql_that_ran(shop):
    ((engine, comment),) = shop.rows(
        "select engine_full, comment from system.tables where database = '{dm}' and name = 'cities_daily'"
    )
    assert re.match("SummingMergeTree .* ORDER BY source TTL .* index_granularity = 64", engine)
    assert comment.startswith("Ann's [clickstream")
    assert shop.rows("select * from {dm}.stg_stores") == [("Berlin",)]
    target = Path(dbt_environment(shop.warehouse.settings)["DBT_TARGET_PATH"])
    assert (target / "run/shop/models/dm/dm_cities_daily.sql").read_text().startswith("insert into")


def test_edits_take_effect(shop):
    shop.run("insert into {dm}.notes values ('kept')")
    before = shop.value("select at from {dm}.clock")
    rules = Path("seeds/channel_rules.csv")
    rules.write_text(rules.read_text().replace("medium,email,email", "medium,email,letters"))
    Path("models/marts/notes.sql").write_text(OWN["models/marts/notes.sql"] + ", 0 as rank")
    Path("models/marts/keyed.sql").write_text(
        "{{ config(materialized='rebuilt', unique_key='a') }} select 1 as a"
    )
    shop.send(hit(9, "2026-03-05 10:00:00"))

    outcome = shop.build()
    assert outcome.named("error", "fail") == {"keyed"}
    assert "does not take the config `unique_key`" in outcome.failures
    assert shop.value("select countIf(channel = 'letters') from {dds}.session") == "1"
    assert shop.rows("select * from {dm}.notes") == [("kept", "0")]
    assert shop.value("select at from {dm}.clock") > before


def test_dagster_and_the_site_serve_the_whole_project(shop, tmp_path):
    from clickstream_dagster.definitions import definitions_for

    assets = definitions_for(shop.warehouse.settings).resolve_asset_graph().get_all_asset_keys()
    assert {"dm/cities_daily", "dm/revenue_daily", "ref/channel_rules"} <= {
        key.to_user_string() for key in assets
    }
    assert run_cli(shop.warehouse.settings, "docs", "--out", tmp_path).returncode == 0
    page = (tmp_path / "index.html").read_text()
    assert "model.shop.dm_cities_daily" in page and "model.clickstream.dm_revenue_daily" in page
