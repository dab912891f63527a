"""`clickstream load` as far as STG: all of a file or none, and only once."""

import gzip
import json
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from clickstream.core.errors import ClickstreamError
from clickstream.delivery.direct import DirectSender
from clickstream.files import spool
from clickstream.files.opening import sources
from clickstream.warehouse import loads
from clickstream.warehouse.connection import Warehouse
from clickstream.warehouse.dbt import failures, run_dbt
from tests.files.logs_api import EXPORT
from tests.files.marts import load, run_here, write
from tests.files.reading import as_workbook, as_zip, story

HITS = [{"WatchID": number, "ClientID": 7, "UTCEventTime": 1772359200} for number in range(1, 101)]

# Small inserts, and a kill -9 as soon as the first is in STG.
KILLED_LOAD = """
import os, sys
from clickstream.commands.cli import main
from clickstream.delivery.direct import DirectSender
from clickstream.files import spool
from clickstream.files.opening import sources

sources.BLOCK_BYTES = spool.INSERT_BYTES = 1000
insert = DirectSender._insert
DirectSender._insert = lambda *arguments: (insert(*arguments), os.kill(os.getpid(), 9))
main(["load", sys.argv[1]])
"""


@pytest.fixture
def warehouse(staged, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    filled = (
        "select database, name from system.tables where total_rows and database in {databases:Array(String)}"
    )
    for database, table in staged.rows(
        filled, {"databases": [staged.database("stg"), staged.database("meta")]}
    ):
        if table.endswith("_raw") or table in ("load", "removal"):
            staged.client.command(f"truncate table `{database}`.`{table}`")
    return staged


@pytest.fixture
def cli(warehouse):
    return partial(run_here, warehouse)


def raw(warehouse, columns="raw", table="hits_raw"):
    return warehouse.rows(f"select {columns} from {warehouse.table('stg', table)} order by ingest_ts, line")


def states(warehouse):
    return [entry.state for entry in loads.registered(warehouse).values()]


def write_hits(name):
    write(name, HITS)


def test_the_same_bytes_with_the_same_options_load_once(warehouse):
    first = load(warehouse, "hits.jsonl", HITS)
    assert load(warehouse, "renamed.jsonl", HITS).load_id == first.load_id
    assert raw(warehouse, "line") == [(line,) for line in range(1, 101)]
    assert load(warehouse, "hits.jsonl", HITS, limit=5).load_id != first.load_id
    assert len(raw(warehouse)) == 105


@pytest.mark.parametrize("via", ["direct", "kafka"])
def test_a_folder_arrives_with_its_origin(warehouse, cli, via):
    write_hits("in/hits.jsonl")
    Path("in/shop.csv").write_text("Sales\n\norder_id;status;created_at;Sum\n1;paid;01.03.2026 10:00;9,90\n")
    Path("in/.hidden.csv").write_text("x")
    Path("in/notes.md").write_text("x")
    result = cli("load", "in", "--limit", 2, "--timezone", "Asia/Tokyo", "--map", "total=Sum", "--via", via)
    assert result.returncode == 0, result.output
    assert "in/notes.md: not a data file" in result.stdout
    assert raw(warehouse, "file, line") == [("in/hits.jsonl", 1), ("in/hits.jsonl", 2)]
    assert raw(warehouse, "raw, file, line, timezone, kafka_topic != ''", "orders_raw") == [
        (
            '{"order_id":"1","status":"paid","created_at":"2026-03-01 10:00:00","total":"9.90"}',
            "in/shop.csv",
            4,
            "Asia/Tokyo",
            via == "kafka",
        )
    ]


def test_a_folder_of_mixed_files_is_told_apart_by_content(warehouse, cli):
    order = [["order_id", "created_at", "total"], [7, "2026-03-01T10:00Z", 9.9]]
    files = {
        "in/a/part-00000": story("snowplow_enriched.tsv"),
        "in/b.zip": as_zip({"1775469600.5f3c.gz": gzip.compress(story("segment.jsonl").encode())}),
        "in/c.json": story("ga4.jsonl"),
        "in/d.xlsx": as_workbook(Notes=[["Made by hand"]], Sales=order),
        "in/README.txt": "Our exports\n",
    }
    for name, content in files.items():
        write(name, content)
    result = cli("load", "in", "--set", "status=paid")
    assert result.returncode == 0, result.output
    assert {(entry.file, entry.topic, entry.messages) for entry in loads.registered(warehouse).values()} == {
        ("in/a/part-00000", "snowplow_events", 8),
        ("in/b.zip/1775469600.5f3c.gz", "segment_events", 8),
        ("in/c.json", "ga4_events", 8),
        ("in/d.xlsx/Sales", "orders", 1),
    }
    assert result.stdout.count("passed over") == 2

    write_hits("in/e.jsonl")
    write("in/f.json", story("ga4.jsonl").replace("event_timestamp", "at"))
    assert "ga4_events, which needs event_timestamp" in cli("load", "in").stderr
    assert (raw(warehouse), len(states(warehouse))) == ([], 4)


def test_a_file_whose_rows_have_expired_loads_again(warehouse, cli):
    load(warehouse, "hits.jsonl", HITS)
    ((month,),) = set(raw(warehouse, "toYYYYMM(ingest_ts)"))
    warehouse.client.command(f"alter table {warehouse.table('stg', 'hits_raw')} drop partition {month}")
    assert "expired" in cli("load", "--list").stdout
    assert "100 rows to hits" in cli("load", "hits.jsonl").stdout
    assert "already loaded" in cli("load", "hits.jsonl").stdout
    assert len(raw(warehouse)) == 100


@pytest.mark.parametrize("erased", [1, 100])
def test_a_file_whose_rows_were_erased_does_not_bring_them_back(warehouse, cli, erased):
    load(warehouse, "hits.jsonl", HITS)
    table = warehouse.table("stg", "hits_raw")
    warehouse.client.command(
        f"insert into {warehouse.table('meta', 'removal')} "
        "(table_name, batch_id, reason, rows_removed, rows_left) "
        f"select 'hits_raw', any(batch_id), 'erased', {erased}, {100 - erased} from {table}"
    )
    warehouse.client.command(f"alter table {table} delete where line <= {erased} settings mutations_sync = 2")
    assert "already loaded" in cli("load", "hits.jsonl").stdout


def test_a_source_that_is_off_takes_no_file(warehouse):
    without = Warehouse(warehouse.settings.replace(sources="ga4"), warehouse.engine)
    with pytest.raises(ClickstreamError, match="switched off in CLICKSTREAM_SOURCES"):
        load(without, "hits.jsonl", HITS)


def test_standard_input(warehouse, cli):
    assert cli("load", "-", input=json.dumps(HITS)).returncode == 0
    assert raw(warehouse, "file") == [("standard input",)] * 100
    empty = cli("load", "-")
    assert (empty.returncode, "is empty" in empty.stderr) == (1, True)


def test_one_damaged_file_stops_them_all_with_one_line(warehouse, cli):
    write_hits("in/a.jsonl")
    Path("in/b.csv").write_text("WatchID,ClientID,UTCEventTime\n1,2,1772359200\n2,1.23E+18,1772359200\n")
    result = cli("load", "in")
    assert result.returncode == 1
    assert result.stderr.startswith("Error: in/b.csv, line 3: in 'ClientID', '1.23E+18' has lost digits")
    assert result.stderr.count("\n") == 1
    assert (raw(warehouse), states(warehouse)) == ([], [])


def test_a_counters_zone_must_agree_with_a_reporting_zone_that_nobody_chose(warehouse):
    with pytest.raises(ClickstreamError, match="CLICKSTREAM_TIMEZONE=Europe/Moscow"):
        load(warehouse, "log.tsv", EXPORT, timezone="Europe/Moscow")
    assert load(warehouse, "log.tsv", EXPORT, timezone="Europe/Samara").messages == 8
    chosen = Warehouse(warehouse.settings.replace(timezone="Europe/Samara"), warehouse.engine)
    assert load(chosen, "log.tsv", EXPORT, timezone="Europe/Moscow").messages == 8


def test_an_unknown_zone_is_refused(warehouse):
    with pytest.raises(ClickstreamError, match="'Moscow' is not a time zone"):
        load(warehouse, "hits.jsonl", HITS, timezone="Moscow")


def test_a_file_name_stays_text(warehouse, cli):
    name = "a'); drop table x; {{ 1 }} {x:String} %s [red]\\ \x1b[2J\n.jsonl"
    write_hits(name)
    loaded, listed = cli("load", name), cli("load", "--list")
    assert raw(warehouse, "file")[0] == (name,)
    for result in (loaded, listed):
        assert "a'); drop table x; {{ 1 }} {x:String} %s [red]\\ \\x1b[2J\\n.jsonl" in result.stdout


def test_ctrl_c_takes_back_what_had_arrived(warehouse, monkeypatch):
    def interrupted(sender, chunk):
        sender._insert(chunk)
        assert 0 < len(raw(warehouse)) < 100
        raise KeyboardInterrupt

    monkeypatch.setattr(sources, "BLOCK_BYTES", 1000)
    monkeypatch.setattr(spool, "INSERT_BYTES", 1000)
    monkeypatch.setattr(DirectSender, "_send", interrupted)
    with pytest.raises(KeyboardInterrupt):
        load(warehouse, "hits.jsonl", HITS)
    assert (raw(warehouse), states(warehouse)) == ([], ["interrupted"])


def test_after_a_kill_plain_dbt_refuses_and_loading_again_mends_it(warehouse):
    write_hits("hits.jsonl")
    command = [sys.executable, "-c", KILLED_LOAD, "hits.jsonl"]
    assert subprocess.run(command, env=warehouse.settings.environment()).returncode == -9
    assert 0 < len(raw(warehouse)) < 100

    assert "unfinished load" in failures(run_dbt(warehouse, ["run", "--select", "ods_hit"], quiet=True))[0]
    assert "hit" not in warehouse.tables("ods")

    load(warehouse, "hits.jsonl", HITS)
    assert raw(warehouse, "line") == [(line,) for line in range(1, 101)]
    assert states(warehouse) == ["loaded"]


def test_unload_asks_first_and_knows_its_ids(warehouse, cli):
    load_id = load(warehouse, "hits.jsonl", HITS).load_id
    declined = cli("unload", load_id, input="n\n")
    assert (declined.returncode, "100 rows of hits.jsonl" in declined.stdout) == (1, True)
    assert "There is no load" in cli("unload", "' or 1 --", "--yes").stderr
    assert len(raw(warehouse)) == 100
