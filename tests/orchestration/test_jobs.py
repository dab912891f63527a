"""The jobs, on the real engine. The tests tell one story of one warehouse, in order."""

import json
import time

import dagster as dg
import pytest

from clickstream.core.errors import ClickstreamError
from clickstream.delivery import deliver
from clickstream.world.manifest import read_manifest
from clickstream.world.play import take_stage
from clickstream_dagster import stream
from clickstream_dagster.definitions import definitions_for
from clickstream_dagster.models import explained
from clickstream_dagster.world import DAYS, WORLD, offer_days, world
from tests.monitoring.support import Webhook
from tests.world.marts import execute, mart_checksums, value

pytestmark = pytest.mark.dagster

SMALL = {"events_per_day": 3000}
CLICK = "7c0a6e52-3d1b-4f7e-9a58-2b64c1d0e9f3"


@pytest.fixture(scope="module")
def webhook():
    with Webhook() as webhook:
        yield webhook


@pytest.fixture(scope="module")
def warehouse(make_warehouse, webhook):
    with make_warehouse(alert_url=webhook.url) as warehouse:
        yield warehouse


@pytest.fixture(scope="module")
def instance():
    with dg.DagsterInstance.ephemeral() as instance:
        yield instance


@pytest.fixture(scope="module")
def run(warehouse, instance):
    definitions = definitions_for(warehouse.settings)
    return lambda job, **config: definitions.resolve_job_def(job).execute_in_process(
        run_config=config or None, instance=instance, raise_on_error=False
    )


@pytest.fixture
def backfill(warehouse, instance):
    offer_days(instance, warehouse)
    return lambda first, last: dg.materialize(
        [world],
        instance=instance,
        resources={"settings": warehouse.settings},
        run_config={"ops": {"world": {"config": SMALL}}},
        tags={"dagster/asset_partition_range_start": first, "dagster/asset_partition_range_end": last},
    )


def materialized(result):
    events = (event.materialization for event in result.get_asset_materialization_events())
    return {event.asset_key.to_user_string(): event.metadata for event in events}


def red(result):
    checks = result.get_asset_check_evaluations()
    return [f"{check.asset_key.to_user_string()}:{check.check_name}" for check in checks if not check.passed]


def retried(result):
    return [event.step_key for event in result.all_events if event.is_step_up_for_retry]


def failure(result):
    (event,) = result.get_step_failure_events()
    return event.step_key, event.step_failure_data.error.message


def test_a_backfill_plays_several_days(warehouse, instance, backfill):
    assert backfill("2026-03-01", "2026-03-03").success
    assert [day.day for day in read_manifest(warehouse).finished] == [0, 1, 2]
    assert instance.get_materialized_partitions(WORLD) == {"2026-03-01", "2026-03-02", "2026-03-03"}
    assert instance.get_dynamic_partitions(DAYS.name) == [f"2026-03-0{day}" for day in range(1, 7)]


def test_next_day_plays_builds_and_checks_and_outlives_a_lost_connection(
    warehouse, instance, run, monkeypatch
):
    errors, read_topics = [ConnectionResetError()], stream.read_topics

    def once_broken(warehouse):
        if errors:
            raise errors.pop()
        return read_topics(warehouse)

    monkeypatch.setattr(stream, "read_topics", once_broken)
    result = run("next_day")
    assert result.success and red(result) == [] and retried(result) == ["play"]
    assert [day.day for day in read_manifest(warehouse).finished] == [0, 1, 2, 3]
    assert "2026-03-04" in instance.get_materialized_partitions(WORLD)
    checks = {check.check_name for check in result.get_asset_check_evaluations()}
    assert {"orphan_gate", "source_fresh", "consumer_healthy", "manifest_dds_matches"} <= checks

    assets = materialized(result)
    assert assets["dm/daily_traffic"]["dagster/row_count"].value == 4
    assert assets["dm/daily_traffic"]["Execution Duration"].value > 0
    assert all(
        "dagster/column_lineage" in facts for name, facts in assets.items() if name.startswith(("ods", "d"))
    )
    origins = assets["dds/metrica_event_v"]["dagster/column_lineage"].value.deps_by_column["event_id"]
    assert {(each.asset_key.to_user_string(), each.column_name) for each in origins} == {
        ("ods/hit", "WatchID")
    }


def test_a_partition_played_again_and_a_full_refresh_change_no_mart(warehouse, run, backfill):
    marts, manifest = mart_checksums(warehouse), read_manifest(warehouse)
    assert backfill("2026-03-02", "2026-03-02").success
    result = run("full_refresh")
    assert result.success and red(result) == []
    assert (mart_checksums(warehouse), read_manifest(warehouse)) == (marts, manifest)
    builds = "select groupUniqArray(is_full_refresh) from {dm}.pipeline_runs where command = 'build'"
    assert sorted(value(warehouse, builds)) == [False, True]


def test_next_day_refuses_at_once_what_a_retry_cannot_mend(warehouse, run, webhook):
    refused = run("next_day", seed=7)
    assert failure(refused)[0] == "precheck" and "has seed 42, not 7" in failure(refused)[1]
    with take_stage(warehouse):
        busy = run("next_day")
    assert "Another command is playing" in failure(busy)[1]
    assert retried(refused) == retried(busy) == []
    assert webhook.titles() == ["A run failed"]
    assert read_manifest(warehouse).next_day == 4


def test_one_model_can_be_materialized_alone(warehouse, instance):
    job = definitions_for(warehouse.settings).resolve_job_def("daily_increment")
    result = job.execute_in_process(instance=instance, asset_selection=[dg.AssetKey(["dm", "daily_traffic"])])
    assert list(materialized(result)) == ["dm/daily_traffic"]
    assert result.get_asset_check_evaluations() and red(result) == []


def test_a_planted_orphan_closes_the_events_gate_for_any_selection(warehouse, run, webhook):
    event = {
        "event_id": CLICK,
        "click_id": CLICK,
        "event_type": "pageview",
        "event_timestamp": "2026-03-04 09:00",
    }
    deliver(warehouse, "browser_events", [json.dumps(event)], via="direct", load_id="world-3")
    result = run("daily_increment")
    assert sorted(red(result)) == ["dds/events_gate_v:events_gate_is_open", "dds/events_gate_v:orphan_gate"]
    said = [check.description for check in result.get_asset_check_evaluations() if not check.passed]
    # `next_day` builds in an op, which reports a check in another form.
    in_an_op = dg.AssetCheckEvaluation(dg.AssetKey(["dds", "events_gate_v"]), "orphan_gate", passed=False)
    said.append(explained(warehouse, in_an_op).description)
    assert all("Rows: 1. Days: 2026-03-04." in text for text in [*said, failure(result)[1]])
    assert retried(result) == []
    assets = materialized(result)
    assert {"dds/event", "dm/dq_summary", "dm/events_enriched_v", "dm/revenue_daily"} <= set(assets)
    assert not {"dm/daily_traffic", "dm/top_pages_daily"} & set(assets)

    job = definitions_for(warehouse.settings).resolve_job_def("daily_increment")
    alone = job.execute_in_process(
        asset_selection=[dg.AssetKey(["dm", "daily_traffic"])], raise_on_error=False
    )
    assert "The events gate is closed" in failure(alone)[1] and retried(alone) == []
    assert webhook.titles() == ["The events gate is closed"]

    tampered = run("next_day")
    assert red(tampered) == ["world:manifest_stg_matches"] and CLICK in failure(tampered)[1]


def test_the_increment_takes_the_click_and_a_dead_stream_is_red(warehouse, run, webhook):
    deliver(warehouse, "device_events", [json.dumps({"click_id": CLICK})], via="kafka", load_id="world-3")
    aged = "select * replace (ingest_ts - interval 2 day as ingest_ts) from {stg}.hits_raw"
    execute(warehouse, "insert into {stg}.hits_raw " + aged)
    execute(warehouse, "alter table {stg}.hits_raw delete where ingest_ts > now() - interval 1 day")
    before = value(warehouse, "select sum(events) from {dm}.daily_traffic")
    result = run("daily_increment")
    assert result.success and red(result) == ["stg/hits_raw:source_fresh"]
    assert webhook.titles() == ["The events gate is open again", "A source is stale"]
    assert value(warehouse, "select sum(events) from {dm}.daily_traffic") == before + 1
    assert read_manifest(warehouse).next_day == 4


def test_a_consumer_that_cannot_write_is_red(warehouse):
    def verdicts():
        checks = (topic.health for topic in stream.read_topics(warehouse))
        return {check.asset_key.path[-1]: check.description for check in checks if not check.passed}

    execute(warehouse, "alter table {stg}.geo_raw add constraint broken check raw = ''")
    impatient = type(warehouse)(warehouse.settings.replace(delivery_timeout=2), warehouse.engine)
    with pytest.raises(ClickstreamError):
        deliver(impatient, "geo_events", ["{}"], via="kafka", load_id="world-3")
    deadline = time.monotonic() + 60
    while not (found := verdicts()) and time.monotonic() < deadline:
        time.sleep(0.5)
    assert list(found) == ["geo_events"] and "broken" in found["geo_events"]
