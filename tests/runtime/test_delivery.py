"""Delivery to STG, directly and through the built-in broker."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest

from clickstream.core.errors import ClickstreamError
from clickstream.core.sources import declarations
from clickstream.delivery import MAX_MESSAGE_BYTES, deliver, open_sender
from clickstream.delivery.direct import DirectSender
from clickstream.engine.process import running_engine
from clickstream.pipeline.building import WITHOUT_UNIT_TESTS
from clickstream.warehouse.connection import Warehouse, open_warehouse
from clickstream.warehouse.dbt import run_dbt_or_fail
from tests.conftest import scratch_settings
from tests.runtime.support import count, eventually, failing_inserts, hits, up

BOTH_WAYS = pytest.mark.parametrize("via", ["direct", "kafka"])


def delivered(warehouse, table, load_id, columns):
    source = warehouse.table("stg", table)
    sql = f"select {columns} from {source} where load_id = {{id:String}} order by all"
    return warehouse.rows(sql, {"id": load_id})


@BOTH_WAYS
def test_any_bytes_arrive_with_their_origin(staged, via):
    messages = pa.array([b"{}", b"\xff\x00\n\n'", b"", None, b"x" * MAX_MESSAGE_BYTES])
    file = "it's {{ a }} `файл`.csv"
    deliver(
        staged, "geo_events", messages, via=via, load_id=via, file=file, lines=range(1, 6), timezone="UTC"
    )
    assert delivered(staged, "geo_raw", via, "line, hex(left(raw, 5)), length(raw), file, timezone") == [
        (1, "7B7D", 2, file, "UTC"),
        (2, "FF000A0A27", 5, file, "UTC"),
        (5, "7878787878", MAX_MESSAGE_BYTES, file, "UTC"),
    ]


@BOTH_WAYS
def test_a_message_above_the_limit_is_refused_by_place(staged, via):
    messages = ["{}", "x" * (MAX_MESSAGE_BYTES + 1)]
    with pytest.raises(ClickstreamError, match=r"big\.jsonl, line 9: a message of 900,001 bytes"):
        deliver(staged, "geo_events", messages, via=via, load_id="big", file="big.jsonl", lines=[8, 9])
    assert delivered(staged, "geo_raw", "big", "line") == []


def test_an_insert_that_is_overtaken_is_still_the_earlier_delivery(staged, monkeypatch):
    insert, overtaken = DirectSender._insert, threading.Event()

    def first_one_last(sender, chunk):
        if chunk.rows["raw"][0].as_py() == b"first":
            assert overtaken.wait(60)
        insert(sender, chunk)
        overtaken.set()

    monkeypatch.setattr(DirectSender, "_insert", first_one_last)
    with open_sender(staged, "direct") as sender:
        for message in ("first", "second"):
            sender.send("geo_events", [message], load_id="race")
    assert delivered(staged, "geo_raw", "race", "argMax(raw, batch_id), argMax(raw, ingest_ts)") == [
        ("first", "second")
    ]


def test_a_burst_of_200_mb_arrives_whole(staged):
    with open_sender(staged, "kafka") as sender:
        for _ in range(20):
            # Random bytes: text would be compressed to less than the broker keeps, and prove nothing.
            sender.send("device_events", [os.urandom(2001) for _ in range(5000)], load_id="burst")
    totals = "count(), uniqExact(cityHash64(raw)), sum(length(raw)) > 200e6"
    assert delivered(staged, "device_raw", "burst", totals) == [(100_000, 100_000, 1)]


def test_a_file_keeps_its_order_through_kafka(staged):
    deliver(staged, "orders", hits(range(6000), 1000), via="kafka", load_id="a", file="a", lines=range(6000))
    order = "uniqExact(kafka_partition), uniqExact(kafka_offset - line), count()"
    assert delivered(staged, "orders_raw", "a", order) == [(1, 1, 6000)]


def test_a_full_refresh_under_a_running_producer_loses_nothing(staged):
    refreshed = threading.Event()

    def produce():
        sent = 0
        with open_sender(staged, "kafka") as sender:
            while not refreshed.wait(0.05):
                sender.send("hits", hits(range(sent, sent + 20)), load_id="live")
                sent += 20
        return sent

    with ThreadPoolExecutor() as pool:
        producer = pool.submit(produce)
        try:
            eventually(lambda: producer.done() or count(staged, "hits_raw"))
            run_dbt_or_fail(staged, ["build", "--full-refresh", "--select", "+ods_hit", *WITHOUT_UNIT_TESTS])
        finally:
            refreshed.set()
    sent = producer.result()
    assert delivered(staged, "hits_raw", "live", "count(), uniqExact(raw)") == [(sent, sent)]


@BOTH_WAYS
def test_a_send_that_does_not_reach_stg_fails(staged, via):
    impatient = Warehouse(staged.settings.replace(delivery_timeout=3), staged.engine)
    cause = "planted" if via == "direct" else "but not STG in 3 s. .* planted"
    with failing_inserts(staged, "location_raw"), pytest.raises(Exception, match=cause):
        deliver(impatient, "location_events", ["refused"], via=via, load_id="stuck")


def test_data_survives_a_kill_and_a_restart_of_the_engine(tmp_path):
    off = dict.fromkeys(declarations().keys() - {"hits"})
    settings = scratch_settings(tmp_path, topics=off)
    with up(settings) as process, open_warehouse(settings) as warehouse:
        deliver(warehouse, "hits", hits(range(100)), via="kafka", load_id="before")
        process.send_signal(signal.SIGKILL)
        process.wait()
    assert running_engine(settings) is None
    with open_warehouse(settings) as warehouse:
        assert count(warehouse, "hits_raw") == 100
        # The new broker hands out the same offsets again, and the old rows must not pass for these.
        deliver(warehouse, "hits", hits(range(100, 200)), via="kafka", load_id="after")
        assert count(warehouse, "hits_raw", "(count(), uniqExact(kafka_offset))") == (200, 100)
        with pytest.raises(ClickstreamError, match="switched off"):
            deliver(warehouse, "browser_events", ["{}"], via="direct", load_id="off")
    with open_warehouse(settings) as warehouse:
        renamed = Warehouse(warehouse.settings.replace(topics=off | {"hits": "my_hits"}), warehouse.engine)
        deliver(renamed, "hits", hits([200]), via="kafka", load_id="renamed")
        assert count(warehouse, "hits_raw", "(uniqExact(raw), countIf(kafka_topic = 'my_hits'))") == (201, 1)
