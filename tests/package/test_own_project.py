"""A project made by `dbt init`, with its own profile, models and macros, adds the package from a git URL."""

import sys
from pathlib import Path

import pytest
import yaml

from clickstream.warehouse.connection import Warehouse
from clickstream.warehouse.dbt import copy_project
from tests.conftest import drop_databases, run_cli
from tests.runtime.support import run
from tests.warehouse.shop import Shop, order

pytestmark = pytest.mark.package
OWN_FILES = {
    "models/staging/stg_stores.sql": "select 'ann' as user_id, 'Berlin' as city",
    "models/marts/city_revenue.sql": """
        {{ config(materialized='table') }}
        {{ clickstream.behind_the_gate('money') }}
        select city, {{ money('sum(total)') }} as revenue
        from {{ ref('dds_order') }} as orders inner join {{ ref('stg_stores') }} as stores using (user_id)
        group by city
    """,
    "models/marts/city_events.sql": """
        {{ config(materialized='daily', partition_by='event_date') }}
        {{ clickstream.behind_the_gate('events') }}
        select event_date, city, count() as events
        from {{ ref('dds_event_v') }} cross join {{ ref('city_revenue') }}
        where {{ clickstream.changed('event_date') }}
        group by event_date, city
    """,
    "models/marts/marts.yml": "models: [{name: city_events, data_tests: [clickstream.equals_rebuild]}]",
    "snapshots/stores.sql": """
        {% snapshot stores %}
        {{ config(unique_key='user_id', strategy='check', check_cols='all') }}
        select * from {{ ref('stg_stores') }}
        {% endsnapshot %}
    """,
    # Named like macros of the package.
    "macros/own.sql": "{% macro money(x) %}round({{ x }}){% endmacro %}{% macro run(x) %}{{ 1 / 0 }}{% endmacro %}",
}


@pytest.fixture(scope="module")
def team(engine, tmp_path_factory):
    folder = tmp_path_factory.mktemp("team")
    copy_project(folder / "origin")
    for command in (
        "init -q -b main",
        "add .",
        "-c user.name=a -c user.email=a@example.com commit -qm package",
    ):
        run("git", "-C", folder / "origin", *command.split())
    output = {
        "type": "clickhouse",
        "host": "127.0.0.1",
        "port": engine.settings.port,
        "schema": "analytics",
        "threads": 2,
    }
    (folder / "profiles.yml").write_text(yaml.dump({"team": {"target": "dev", "outputs": {"dev": output}}}))
    variables = {"PATH": "/usr/bin:/bin", "DBT_PROFILES_DIR": str(folder), "DO_NOT_TRACK": "1"}

    def dbt(*arguments, cwd=folder / "team"):
        return run(
            Path(sys.executable).with_name("dbt"), "--no-use-colors", *arguments, cwd=cwd, env=variables
        )

    dbt("init", "team", "--skip-profile-setup", cwd=folder)
    # dbt's own example fails its own test, on purpose.
    (folder / "team" / "models" / "example" / "schema.yml").unlink()
    package = {"git": (folder / "origin").as_uri(), "revision": "main", "warn-unpinned": False}
    for name, text in (OWN_FILES | {"packages.yml": yaml.dump({"packages": [package]})}).items():
        (folder / "team" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "team" / name).write_text(text)
    dbt("deps")
    shop = Shop(Warehouse(engine.settings.replace(prefix="analytics_"), engine.engine))
    yield shop, dbt, folder
    drop_databases(shop.warehouse)
    shop.run("drop database analytics sync")


def business_rows(shop):
    return {name.split("_", 1)[1]: rows for name, rows in shop.contents().items() if "ods`" not in name}


def test_it_builds_the_same_figures_as_this_repository(team, story, make_warehouse):
    theirs, dbt, folder = team
    dbt("run", "--select", "tag:landing")
    later = order("o2", "2026-03-01 10:00:00", "5.00", "bob", "refunded", updated_at="2026-03-02 10:00:00")
    with make_warehouse(kafka=False) as warehouse:
        ours = Shop(warehouse)
        for batch, messages in enumerate([story, later], 1):
            for shop in (ours, theirs):
                shop.send(messages, batch_id=batch, ingest_ts=1790000000_000000)
            ours.build().green()
            output = dbt("build")
            assert "WARN=0 ERROR=0 SKIP=0" in output
        assert business_rows(theirs) == business_rows(ours)

    assert theirs.rows("select * from analytics.city_revenue") == [("Berlin", "10")]
    assert theirs.rows("select event_date, events from analytics.city_events order by 1") == [
        *[("2026-03-01", "3"), ("2026-03-02", "1")]
    ]
    assert "analytics`.`city_events` ..." in output and "nothing new" in output.split("city_events")[2]
    assert theirs.value("select count() from analytics.stores") == "1"
    history = (
        "select status, dbt_valid_to is null from {history}.order_status where order_id = 'o2' order by 2"
    )
    assert theirs.rows(history) == [("paid", "0"), ("refunded", "1")]
    assert theirs.rows("select user_id from {history}.rfm_segment where dbt_valid_to is null") == [("ann",)]

    # Our commands work there too, once they know the prefix.
    options = {"cwd": folder / "team", "env": {"DBT_PROFILES_DIR": str(folder)}}
    (folder / "orders.csv").write_text("order_id,status,created_at,total\no3,paid,2026-03-01T10:00:00Z,1\n")
    lost = run_cli(theirs.warehouse.settings.replace(prefix=""), "load", folder / "orders.csv", **options)
    assert "CLICKSTREAM_PREFIX=analytics_" in lost.stderr
