"""Playing days into STG: the manifest, replays, interruptions, refusals and the live stream."""

import re
import signal
import subprocess
import sys
import time
from datetime import timedelta

import pytest

from clickstream.core.errors import ClickstreamError
from clickstream.core.sources import raw_table, raw_tables
from clickstream.delivery import Via, deliver
from clickstream.delivery.direct import DirectSender
from clickstream.warehouse.connection import Warehouse
from clickstream.world.check import check_world
from clickstream.world.live import play_live
from clickstream.world.manifest import read_manifest, record
from clickstream.world.options import WorldOptions
from clickstream.world.play import play_days, take_stage
from clickstream_generator.profile import Faults, Incidents, Profile
from clickstream_generator.world import World, topics_of
from tests.conftest import run_cli, scratch_settings
from tests.world.marts import execute, value
from tests.world.reading import events, raw_day, read

SMALL = WorldOptions(seed=5, events_per_day=1500)
PROFILE = Profile(seed=5, events_per_day=1500)


@pytest.fixture
def warehouse(staged):
    for table in raw_tables():
        execute(staged, f"truncate table {{stg}}.{table}")
    execute(staged, "truncate table {meta}.manifest")
    return staged


def play(warehouse, days=None, options=SMALL, **more):
    return play_days(warehouse, days, options, Via.direct, **more)


def stg(warehouse, day):
    sql = "select raw from {} where load_id = 'world-{}'"
    return {
        topic: sorted(raw for (raw,) in warehouse.rows(sql.format(warehouse.table("stg", table), day)))
        for topic, table in ((topic, raw_table(topic)) for topic in topics_of(PROFILE))
    }


def sent(day):
    return {topic: sorted(messages) for topic, messages in raw_day(World(PROFILE).day(day)).items()}


def problems(warehouse):
    return [problem for verdict in check_world(warehouse, stg_only=True) for problem in verdict.problems]


def test_the_manifest_counts_what_was_sent_and_status_prints_it(warehouse, cli):
    play(warehouse, range(2, 3))
    assert "day 0 (2026-03-01): missing" in problems(warehouse)[0]
    assert [play(warehouse, options=WorldOptions())[0].day for _ in range(3)] == [0, 1, 3]
    assert problems(warehouse) == []

    topics = read(PROFILE, range(4))
    seen, manifest = events(topics), read_manifest(warehouse)
    last = manifest.days[3]
    assert manifest.profile == PROFILE
    assert sum(day.messages for day in manifest.finished) == sum(map(len, topics.values()))
    assert last.total_events == len(seen)
    assert last.total_visits == len({event.visit for event in seen})
    assert last.total_users < last.total_visitors == len({event.client for event in seen})
    assert last.right_bound - manifest.days[0].left_bound == timedelta(days=4)

    status = cli("status").stdout
    for text in (
        "seed 5",
        "2026-03-01 00:00 to 2026-03-05 00:00",
        f"{len(seen):,} events",
        last.content_hash[:12],
    ):
        assert text in status


def test_a_replay_sends_the_same_bytes(warehouse):
    (first,) = play(warehouse)
    assert stg(warehouse, 0) == sent(0)
    (again,) = play_days(warehouse, range(1), via=Via.kafka)
    assert again == first
    assert stg(warehouse, 0) == {topic: sorted(messages * 2) for topic, messages in sent(0).items()}
    assert problems(warehouse) == []


@pytest.mark.parametrize("source", ["snowplow", "segment", "ga4"])
def test_each_format_goes_through_kafka_and_a_live_day_finds_where_it_was(warehouse, source):
    with take_stage(warehouse, 0, 1, WorldOptions(events_per_day=1500, source=source), Via.kafka) as stage:
        list(stage.play())
    assert problems(warehouse) == []

    day = stage.world.day(0)
    record(warehouse, day, None)
    with take_stage(warehouse, via=Via.direct) as stage:
        said = []
        list(play_live(stage, 1_000_000, said.append))
    assert "live from 2026-03-01 23:" in said[0]

    table = f"{{stg}}.{source}_raw"
    one = f"select min(raw) from {table} where raw like '%/cart%'"
    execute(warehouse, f"alter table {table} delete where raw = ({one})")
    assert re.search(r"lacks 1 message \((event_id|messageId) [0-9a-f-]{32,36}\)", problems(warehouse)[0])


def test_an_interrupted_day_is_replayed_and_not_skipped(warehouse, monkeypatch):
    play(warehouse)
    send = DirectSender.send

    def fail_at_hits(self, topic, messages, **origin):
        if topic == "hits":
            raise KeyboardInterrupt
        send(self, topic, messages, **origin)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(DirectSender, "send", fail_at_hits)
        play(warehouse)
    assert stg(warehouse, 1)["device_events"] and not stg(warehouse, 1)["hits"]
    assert "day 1 (2026-03-02): unfinished" in problems(warehouse)[0]

    assert play(warehouse)[0].day == 1
    assert problems(warehouse) == []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (WorldOptions(seed=6), "has seed 5, not 6"),
        (
            WorldOptions(events_per_day=2000, source="tracker"),
            "events_per_day 1500, not 2000; source both, not tracker",
        ),
        (WorldOptions(faults={"repeats": 0.3}), "repeats 0.02, not 0.3"),
        (WorldOptions(no_faults=True), "garbage 0.001, not 0"),
        (WorldOptions(faults={"lost_clicks": 0.2}), "Day 0 has been played"),
    ],
)
def test_another_world_is_refused_before_anything_is_sent(warehouse, options, cause):
    play(warehouse)
    before = read_manifest(warehouse)
    with pytest.raises(ClickstreamError, match=cause):
        play(warehouse, range(2), options)
    assert read_manifest(warehouse) == before
    assert stg(warehouse, 0) == sent(0)


def test_an_incident_stays_with_its_day_until_a_replay_heals_it(warehouse):
    (lossy,) = play(warehouse, options=WorldOptions(seed=5, events_per_day=1500, faults={"lost_clicks": 0.3}))
    assert play(warehouse, range(1))[0] == lossy
    assert play(warehouse)[0].incidents == Incidents()
    assert set(stg(warehouse, 0)["device_events"]) < set(sent(0)["device_events"])

    play(warehouse, range(1), WorldOptions(faults={"lost_clicks": 0}))
    assert set(stg(warehouse, 0)["device_events"]) == set(sent(0)["device_events"])
    assert problems(warehouse) == []


def test_real_data_and_switched_off_topics_refuse_a_world(warehouse):
    without_hits = Warehouse(warehouse.settings.replace(topics={"hits": None}), warehouse.engine)
    with pytest.raises(ClickstreamError, match="needs the topic hits"):
        play(without_hits)
    deliver(warehouse, "orders", ['{"order_id": "real"}'], via="direct", load_id="")
    with pytest.raises(ClickstreamError, match=r"real data.*--mix"):
        play(warehouse)
    assert read_manifest(warehouse).profile is None
    assert play(warehouse, mix=True)[0].finished


def test_a_live_day_is_paced_excludes_batch_days_and_resumes(warehouse, cli):
    command = [sys.executable, "-m", "clickstream", "generate", "--live", "--speed", "2000"]
    with subprocess.Popen(
        [*command, "--seed", "5", "--events-per-day", "1500"],
        env=warehouse.settings.environment(),
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as live:
        try:
            assert "Day 0 is live from 2026-03-01 00:00" in live.stdout.readline()
            while not value(warehouse, "select count() from {stg}.browser_raw"):
                assert live.poll() is None
                time.sleep(0.1)
            with pytest.raises(ClickstreamError, match="Another command is playing"):
                play(warehouse, range(1, 2))
            with warehouse.writing():  # A build is not kept waiting.
                assert live.poll() is None
        finally:
            live.send_signal(signal.SIGINT)
        assert "Stopped." in live.stdout.read()
    assert live.returncode == 0
    assert 0 < len(stg(warehouse, 0)["browser_events"]) < len(sent(0)["browser_events"])

    resumed = cli("generate", "--live", "--days", 1, "--speed", 50_000, "--via", "direct")
    assert "Day 0 is live from 2026-03-01" in resumed.stdout and "00:00," not in resumed.stdout
    assert problems(warehouse) == []
    assert read_manifest(warehouse).days[0] == play(warehouse, range(1))[0]


@pytest.fixture
def generate(tmp_path):
    """`generate` with no warehouse behind it."""
    return lambda *arguments: run_cli(scratch_settings(tmp_path / "home"), "generate", *arguments)


def test_out_writes_files_and_replaces_only_its_own(generate, tmp_path):
    out = tmp_path / "out"
    assert generate("--events-per-day", 500, "--out", out).returncode == 0
    options = ("--source", "tracker", "--fault", "repeats=0.3", "--max-late-days", 9, "--events-per-day", 500)
    assert generate("--day", 20, "--days", 2, *options, "--out", out).returncode == 0
    world = World(Profile(events_per_day=500, source="tracker", max_late_days=9, faults=Faults(repeats=0.3)))
    expected = raw_day(world.day(20))["browser_events"] + raw_day(world.day(21))["browser_events"]
    assert (out / "browser_events.jsonl").read_text().splitlines() == expected
    assert not (out / "hits.jsonl").exists() and not (tmp_path / "home").exists()

    (out / "orders.jsonl").write_text("mine")
    refused = generate("--out", out)
    assert refused.returncode == 1 and "orders.jsonl exists" in refused.stderr
    assert (out / "orders.jsonl").read_text() == "mine" and (out / "browser_events.jsonl").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--day -1", "The day must be between 0 and 3,649, not -1"),
        ("--days 0", "at least 1"),
        ("--events-per-day 99999999999", "between 1 and 10,000,000"),
        ("--fault gremlins", "There is no fault 'gremlins'. The faults are repeats,"),
        ("--fault repeats=lots", "must be a number"),
        ("--fault lost-clicks=20", "lost_clicks must be between 0 and 1"),
        ("--speed 5", "needs --live"),
        ("--live --speed nan", "speed-up must be between"),
        ("--live --out x", "neither --live nor --via"),
    ],
)
def test_bad_options_get_one_line_and_start_no_engine(generate, tmp_path, arguments, cause):
    result = generate(*arguments.split())
    assert result.returncode == 1 and cause in result.stderr and result.stderr.count("\n") == 1
    assert not (tmp_path / "home").exists()
