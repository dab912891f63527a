"""The graph, the schedules and the housekeeping. Nothing here runs a build."""

import os
from datetime import datetime, timedelta, timezone

import dagster as dg
import pytest

from clickstream.core.errors import ClickstreamError
from clickstream.core.sources import declarations, raw_table
from clickstream_dagster import project
from clickstream_dagster.definitions import definitions_for
from clickstream_dagster.failures import final
from clickstream_dagster.metadata import column_origins
from clickstream_dagster.models import KEPT_TARGETS, BuildConfig, new_target
from clickstream_dagster.schedules import schedule
from clickstream_dagster.world import WorldConfig
from tests.conftest import ROOT


@pytest.fixture(scope="module")
def settings(engine):
    return engine.settings.replace(prefix="t0_", timezone="Europe/Samara")


@pytest.fixture(scope="module")
def definitions(settings):
    return definitions_for(settings)


def key(name):
    return dg.AssetKey.from_user_string(name)


def test_the_graph_runs_from_the_world_to_the_marts_and_shows_each_table_once(definitions):
    graph = definitions.resolve_asset_graph()
    nodes = {node.key.to_user_string(): node for node in graph.asset_nodes}
    layers = {"stg", "ods", "dds", "dm", "meta"}
    models = {path.stem.replace("_", "/", 1) for path in (ROOT / "models").rglob("*.sql")}
    built = {name for name, node in nodes.items() if node.is_materializable}
    raw_tables = {f"stg/{raw_table(topic)}" for topic in declarations()}
    assert {name for name in built if nodes[name].group_name in layers} == models | raw_tables
    assert built == nodes.keys()
    assert all(node.group_name == node.key.path[0] for node in nodes.values())

    for topic, table in ((topic, raw_table(topic)) for topic in declarations()):
        assert nodes[f"kafka/{topic}"].parent_keys == {key("world")}
        assert nodes[f"stg/{table}"].parent_keys == {key(f"kafka/{topic}")}
        assert "consumer_healthy" in {check.name for check in nodes[f"kafka/{topic}"].check_keys}
        assert "source_fresh" in {check.name for check in nodes[f"stg/{table}"].check_keys}
    assert key("stg/hits_raw") in nodes["ods/hit"].parent_keys
    above_revenue = dg.AssetSelection.assets("dm/revenue_daily").upstream().resolve(graph)
    assert {key("world"), key("dds/money_gate_v"), key("ref/product_catalog")} <= above_revenue


def test_the_launchpad_describes_its_options_and_advice_names_them():
    for config in (WorldConfig, BuildConfig):
        assert all(field.description for field in config.to_fields_dict().values())
    said = final("Use --via direct. Play it with `clickstream generate --day 2`.").description
    assert (
        said
        == "Use `direct: true` in the launchpad. Play it with the partition 2026-03-03 of the asset `world`."
    )


def test_every_dbt_test_is_a_check(definitions, settings):
    tests = {
        node["name"]
        for node in project.load_manifest(settings)["nodes"].values()
        if node["resource_type"] == "test"
    }
    assert "orphan_gate" in tests
    assert tests <= {check.name for check in definitions.resolve_asset_graph().asset_check_keys}


def test_the_increment_plays_no_day_and_reads_no_manifest(definitions):
    steps = {node.name for node in definitions.resolve_job_def("daily_increment").nodes}
    assert steps == {"topics", "dbt_build", "freshness"}


def test_dbt_parses_again_only_when_something_changed(definitions, settings, monkeypatch):
    def parse(*_):
        raise ClickstreamError("parsed")

    monkeypatch.setattr(project, "run_dbt_or_fail", parse)
    assert project.load_manifest(settings)["nodes"]
    with pytest.raises(ClickstreamError, match="parsed"):
        project.load_manifest(settings.replace(topics={"hits": None}))


def test_schedules_start_stopped_in_the_reporting_zone(definitions):
    assert {each.job_name: each.cron_schedule for each in definitions.schedules} == {
        "daily_increment": "0 4 * * *",
        "next_day": "*/30 * * * *",
        "full_refresh": "0 5 * * 0",
    }
    states = {(each.default_status.value, each.execution_timezone) for each in definitions.schedules}
    assert states == {("STOPPED", "Europe/Samara")}


def test_a_tick_neither_catches_up_nor_piles_up(definitions):
    with dg.instance_for_test() as instance:

        def runs(age):
            context = dg.build_schedule_context(instance, datetime.now(timezone.utc) - age)
            return definitions.resolve_schedule_def("next_day_schedule").evaluate_tick(context).run_requests

        assert len(runs(timedelta(seconds=20))) == 1
        assert runs(timedelta(hours=3)) == []
        instance.add_run(dg.DagsterRun("next_day", status=dg.DagsterRunStatus.STARTED))
        assert runs(timedelta(seconds=20)) == []


def test_a_bad_cron_line_is_named(settings, monkeypatch):
    monkeypatch.setenv("CLICKSTREAM_CRON_NEXT_DAY", "often")
    with pytest.raises(ClickstreamError, match="CLICKSTREAM_CRON_NEXT_DAY must be a cron line"):
        schedule("next_day", settings)


def test_old_target_folders_are_pruned(settings, tmp_path):
    for run in range(KEPT_TARGETS + 3):
        target = new_target(settings.replace(home=tmp_path), f"run-{run}")
        (target / "manifest.json").touch()
        os.utime(target, (run, run))
    assert {path.name for path in target.parent.iterdir()} == {f"run-{n + 3}" for n in range(KEPT_TARGETS)}


def test_lineage_follows_clickhouses_sql():
    sql = """
        with parsed as (select *, JSONExtract(raw, 'Tuple(id String)') as message from stg.raw)
        select message.id as id, arrayMax(x -> x * weight, sizes) as most, count() as n
        from parsed left join ref.weights using (kind)
        group by all
    """
    schema = {
        "stg": {"raw": {"raw": "String", "kind": "String", "sizes": "Array(UInt8)"}},
        "ref": {"weights": {"kind": "String", "weight": "UInt8"}},
    }
    assert column_origins(sql, schema) == {
        "id": {("stg", "raw", "raw")},
        "most": {("stg", "raw", "sizes"), ("ref", "weights", "weight")},
        "n": set(),
    }
