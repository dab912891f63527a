"""A build that dies, or meets another, leaves nothing that the next one does not put right."""

import os
import random
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pyarrow
import pytest

from clickstream.delivery import Via, open_sender
from clickstream.warehouse.connection import open_warehouse
from clickstream.warehouse.dbt import dbt_environment
from tests.conftest import ROOT, scratch_settings
from tests.warehouse.crashing import connection_cut_after
from tests.warehouse.shop import Shop, action, encoded, hit
from tests.warehouse.test_property import FIRST_SEED, assert_agrees, scenario

pytestmark = pytest.mark.resilience
LENIENT = {"max_orphan_share": 1}
#: One node of each materialization. Those in a step don't read each other, so each dies on its own.
STEPS = [
    ["stg_topics", "device_categories", "meta_manifest"],
    ["ods_hit", "ods_device_by_click"],
    ["ods_snowplow_event", "ods_segment_event", "ods_ga4_event"],
    ["dds_click", "dds_order", "ods_key_daily"],
    ["dds_session", "order_status"],
]


@pytest.fixture
def shop(either_shop):
    return either_shop


def die_at_every_step(shop, nodes):
    """Die after one write, then after three, and so on; with the next PROPERTY_SEED, after the even ones.

    Every run starts from the wreck of the one before.
    """
    selection = [
        "--select",
        *nodes,
        "--exclude-resource-type",
        "unit_test",
        "--exclude-resource-type",
        "test",
    ]
    # These three write as ods_hit does, and ClickHouse takes seconds to analyse each of them.
    for writes in range(2 - FIRST_SEED % 2, 60, 9 if "ods_ga4_event" in nodes else 2):
        with connection_cut_after(writes):
            outcome = shop.dbt("build", *selection, **LENIENT)
        if outcome.success:
            return writes
        errors = [outcome.message[name] for name in outcome.named("error")]
        assert errors and all(re.search(r"\bcut\b", message) for message in errors), outcome.failures
    raise AssertionError(f"{nodes} never got through.")


def assert_equals_rebuild(shop, deliveries):
    outcome = shop.build(**LENIENT).green()
    assert shop.leftovers() == []
    assert_agrees(shop, deliveries)
    return outcome


def start_dbt(shop):
    settings = shop.warehouse.settings
    environment = settings.environment() | dbt_environment(settings) | {"CLICKSTREAM_MAX_ORPHAN_SHARE": "1"}
    command = [Path(sys.executable).with_name("dbt"), "build", "--exclude-resource-type", "unit_test"]
    return subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True)


def test_a_build_that_dies_at_any_write_needs_no_clean_up(shop):
    deliveries = scenario(random.Random(1))
    assert die_at_every_step(shop, STEPS[0]) > 3
    for part in (deliveries[:400], deliveries[400:]):
        shop.send(part)
        done = []
        for nodes in STEPS[1:]:
            exclusion = ["--exclude", *nodes, *done, "--exclude-resource-type", "test"]
            shop.build("--select", *(f"+{node}" for node in nodes), *exclusion, **LENIENT).green()
            assert die_at_every_step(shop, nodes) > 3
            done += nodes
        assert_equals_rebuild(shop, deliveries[:400] if part[0] is deliveries[0] else deliveries)
    versions = "select count(), uniqExact(order_id) from {history}.order_status where dbt_valid_to is null"
    assert shop.rows(versions) == shop.rows("select count(), count() from {dds}.order")


def test_a_killed_first_build_and_two_builds_at_once(shop):
    deliveries = scenario(random.Random(2))
    shop.send(deliveries[:300])
    with start_dbt(shop) as killed:
        next(line for line in killed.stdout if "START" in line and "`session_part`" in line)
        killed.kill()

    shop.send(deliveries[300:])
    with start_dbt(shop) as earlier:
        next(line for line in earlier.stdout if "START" in line and "`browser_event`" in line)
        shop.build(**LENIENT).green()
        assert "has taken over" in earlier.stdout.read() or earlier.wait() != 0
    assert_agrees(shop, deliveries)
    assert_equals_rebuild(shop, deliveries)


def test_a_red_gate_and_running_any_one_model_alone_lose_nothing(shop):
    """Each model runs alone, children before parents, so each sees inputs that are only partly up to date."""
    deliveries = scenario(random.Random(3))
    shop.send(deliveries[:60])  # So few that some events lack their clicks.
    assert shop.build().named("fail", "error") == {"orphan_gate", "events_gate_is_open"}
    shop.send(deliveries[60:500])
    order = assert_equals_rebuild(shop, deliveries[:500]).status
    tables = {
        table.replace("`", "").replace(".", "_").removeprefix(shop.warehouse.settings.prefix)
        for table in shop.tables("engine != 'View'")
    }
    models = [name for name in order if name in tables]
    shop.send(deliveries[500:])
    for name in ["ods_hit", "ods_browser_event", "ods_order", *reversed(models)]:
        outcome = shop.dbt("run", "--select", name, **LENIENT)
        assert outcome.success or "If only some models were run" in outcome.failures
    assert_equals_rebuild(shop, deliveries)


def test_a_batch_is_picked_up_however_old_it_looks(shop):
    def events():
        shop.dbt("run", "--select", "+ods_hit").green()
        return shop.value("select count() from {ods}.hit_v")

    origin = {"kafka_topic": "hits", "kafka_offset": 7}
    shop.send(hit(1, "2026-03-01 10:00:00"), batch_id=200, **origin)
    assert events() == "1"
    shop.send(hit(2, "2026-03-01 10:00:00"), batch_id=100, ingest_ts=1772360000_000000, **origin)
    assert events() == "2"
    shop.send(
        hit(3, "2026-03-01 10:00:00"), batch_id=200, **origin
    )  # The rest of an insert of several blocks.
    assert events() == "3"


def test_builds_stay_green_under_a_live_stream(shop):
    stop, sent = threading.Event(), []

    def stream():
        with open_sender(shop.warehouse, via=Via.kafka) as sender:
            while not stop.is_set():
                for topic, body in action(len(sent), "2026-03-01 10:00:00") + hit(
                    len(sent), "2026-03-01 10:00:00"
                ):
                    sender.send(topic, pyarrow.array([encoded(body)]), load_id="")
                sent.append(1)
                time.sleep(0.05)

    shop.warehouse.ensure_staging()
    producer = threading.Thread(target=stream)
    producer.start()
    try:
        while shop.value("select count() from {stg}.hits_raw") == "0":
            time.sleep(0.1)
        for _ in range(2):
            shop.build().green()
    finally:
        stop.set()
        producer.join()
    shop.build().green()
    assert shop.value("select events from {dm}.daily_traffic") == str(2 * len(sent))


def test_replaced_days_stay_replaced_when_the_engine_stops_at_once(tmp_path):
    settings = scratch_settings(tmp_path, prefix="t0_")
    selection = ("run", "--select", "+ods_hit")
    with open_warehouse(settings) as warehouse:
        shop = Shop(warehouse)
        shop.send(hit(1, "2026-03-01 10:00:00"), hit(2, "2026-03-01 10:00:00"), [("hits", "garbage")])
        shop.dbt(*selection).green()
        shop.send(hit(1, "2026-03-02 10:00:00", HitVersion=2), [("hits", "more garbage")])
        # The old parts cannot be deleted while this reads them.
        slow = "select sleepEachRow(2), day from {ods}.hit_accounting array join range(3) as n settings max_block_size = 1"
        reader = threading.Thread(target=shop.rows, args=[slow])
        reader.start()
        shop.dbt(*selection).green()
        reader.join()
        os.kill(warehouse.engine.pid, signal.SIGKILL)
    with open_warehouse(settings) as warehouse:
        shop = Shop(warehouse)
        assert shop.rows("select WatchID from {ods}.hit where EventDate = '2026-03-01'") == [("2",)]
        assert shop.rows("select day, current_rows from {ods}.hit_accounting order by day") == [
            *[("2026-03-01", "1"), ("2026-03-02", "1")]
        ]
