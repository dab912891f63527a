"""A home that the last release filled, under today's code. Each test goes on from the one before."""

import json
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from clickstream.pipeline.building import WITHOUT_UNIT_TESTS
from clickstream.warehouse.connection import open_warehouse
from tests.conftest import run_cli, scratch_settings
from tests.erasure.shop import hit, order, send
from tests.runtime.support import run

pytestmark = pytest.mark.upgrade

RAW = ("browser_raw", "location_raw", "device_raw", "geo_raw", "hits_raw", "orders_raw")
ODS = ("browser_event", "location_event", "device_by_click", "geo_by_click", "hit", "order")
#: What cannot be rebuilt. Each of these rows must still be there, whatever is added.
STORED = {
    **{
        table: f"select raw, ingest_ts, batch_id, delivery_id, kafka_offset, load_id, line from stg.{table}"
        for table in RAW
    },
    "identity": "select distinct id from meta.warehouse",
    "manifest": "select day, finished, profile, content_hash, events_by_date from meta.manifest final",
    "loads": "select load_id, file, topic, messages, state from meta.load final",
    "erasures": "select hex(id_hash), kind, erased_at from meta.erasure where request_id != 0",
    "erasure key": "select secret from meta.erasure_key",
    "removals": "select table_name, batch_id, reason, rows_removed from meta.removal",
    "order history": "select order_id, status, total, dbt_valid_from from history.order_status",
    "closed order history": "select order_id, dbt_valid_to from history.order_status where dbt_valid_to > 0",
    "segment history": "select user_id, rfm_segment, dbt_valid_from from history.rfm_segment",
}
#: What no rule about channels, pages, bots or refunds may move in a tidy world.
FIGURES = {
    **{table: f"select count() from ods.{table}_v" for table in ODS},
    "rejections": "select error, count() from ods.hit_errors group by error",
    "events": "select source, event_date, count(), sum(CRC32(event_id)) from dds.event_v group by all",
    "sessions": "select client_id, session_start, session_end, events from dds.session",
    "orders": "select order_id, user_id, status, order_date, total from dds.order",
    "traffic": "select event_date, events, pageviews, sessions, visitors, known_users from dm.daily_traffic",
    "revenue": "select order_date, category, orders, units, revenue from dm.revenue_daily",
    "open history": "select order_id, status, total from history.order_status where dbt_valid_to is null",
}

# The files' day lies before the world's first, so the manifest says nothing of it.
PAST = {"created_at": "2025-12-01 10:00:00", "updated_at": "2025-12-01 10:00:00"}
SEEN = {"UTCEventTime": "2025-12-01 10:00:00"}
ANNA, ANNAS_COOKIE, BORIS, BORIS_COOKIE = "anna@example.com", 7001, "boris@example.com", 7002
ANNAS = [
    *hit(1, ANNAS_COOKIE, EventType="purchase", purchaseID=["A-1"], **SEEN),
    *order("A-1", ANNA, **PAST),
]
OTHERS = [
    *hit(2, BORIS_COOKIE, EventType="purchase", purchaseID=["B-1"], **SEEN),
    *hit(3, 7003, UTCEventTime="never"),
    *order("B-1", BORIS, **PAST),
    *order("C-1", "clara", status="created", **PAST),
]


def read(warehouse, queries):
    return {name: sorted(warehouse.stream(sql, "TSV")) for name, sql in queries.items()}


def succeeds(settings, *arguments, **options):
    result = run_cli(settings, *arguments, **options)
    assert result.returncode == 0, result.output
    return result.stdout


def as_files(folder, messages):
    folder.mkdir()
    for topic, message in messages:
        with (folder / f"{topic}.jsonl").open("a") as file:
            print(json.dumps(message), file=file)
    return folder


@pytest.fixture(scope="module")
def home(release, tmp_path_factory):
    """The release's engine fills the home and stops. Today's engine then opens it."""
    folder = tmp_path_factory.mktemp("upgrade")
    settings = scratch_settings(folder / "home")
    files = as_files(folder / "files", [*ANNAS, *OTHERS])
    paid = as_files(folder / "paid", order("C-1", "clara", **PAST | {"updated_at": "2025-12-02 10:00:00"}))
    steps = [
        ["generate", "--day", "0", "--days", "2", "--events-per-day", "300", "--via", "kafka"],
        ["load", str(files), "--mix"],
        ["build", *WITHOUT_UNIT_TESTS],
        ["load", str(paid), "--mix"],
        ["erase", "--user-id", ANNA, "--yes"],
    ]
    script = Path(__file__).with_name("as_release.py")
    told = json.dumps({"steps": steps, "queries": STORED | FIGURES, "out": str(folder / "rows.json")})
    run(sys.executable, script, told, env=settings.environment() | release)
    rows = json.loads((folder / "rows.json").read_text())
    with open_warehouse(settings) as warehouse:
        before = {name: sorted(line.encode() for line in lines) for name, lines in rows.items()}
        yield SimpleNamespace(warehouse=warehouse, settings=warehouse.settings, files=files, before=before)


def lost(home):
    now = read(home.warehouse, STORED)
    return {name: gone for name in STORED if (gone := set(home.before[name]) - set(now[name]))}


def one(home, sql):
    return home.warehouse.rows(sql)[0][0]


def test_the_release_stored_something_of_each_kind(home):
    assert [name for name, rows in home.before.items() if rows in ([], [b"0\n"])] == []
    assert one(home, "select countIf(kafka_topic != '') * countIf(file != '') from stg.hits_raw") > 0


def test_it_opens_whole_before_any_build(home):
    assert "hits" in succeeds(home.settings, "status")
    assert succeeds(home.settings, "load", "--list").count("loaded") == 3
    assert lost(home) == {}


def test_a_build_gives_the_same_figures(home):
    succeeds(home.settings, "build", *WITHOUT_UNIT_TESTS)
    assert read(home.warehouse, FIGURES) == {name: home.before[name] for name in FIGURES}
    assert lost(home) == {}


def test_a_loaded_file_is_still_known(home):
    succeeds(home.settings, "load", home.files, "--mix")
    assert read(home.warehouse, STORED)["hits_raw"] == home.before["hits_raw"]


def test_it_takes_a_new_day_and_a_new_erasure_and_keeps_the_old_one_for_ever(home):
    succeeds(home.settings, "generate", "--day", 2, "--mix")
    now = one(home, "select toString(now('UTC') + 1)")
    again = [*hit(4, ANNAS_COOKIE, UTCEventTime=now), *order("A-2", ANNA, created_at=f"{now}Z")]
    send(home.warehouse, [*ANNAS, *again], via="kafka")

    erased = succeeds(home.settings, "erase", "--user-id", BORIS, "--yes")
    assert ("Verified" in erased, "not green" in erased) == (True, False)
    assert one(home, "select groupArray(order_id) from dds.order where order_date < '2026-01-01'") == ["C-1"]
    for table in ("stg.hits_raw", "stg.orders_raw", "dds.event_v", "history.order_status"):
        theirs = rf"(?i)anna@|boris@|\\b({ANNAS_COOKIE}|{BORIS_COOKIE})\\b"
        assert one(home, f"select countIf(match(toString(tuple(*)), '{theirs}')) from {table}") == 0, table
    assert one(home, "select count() from meta.manifest final where finished") == 3
    succeeds(home.settings, "check")
