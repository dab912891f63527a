"""The generator as a function: the same bytes for the same arguments, at the same cost."""

import csv
import json
import subprocess
import sys
import uuid
from datetime import datetime, time, timedelta
from decimal import Decimal
from itertools import pairwise
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from clickstream_generator import traffic
from clickstream_generator.catalog import CATALOG
from clickstream_generator.chance import Chance
from clickstream_generator.files import write_files
from clickstream_generator.manifest import manifest_of
from clickstream_generator.profile import EDITION, MAX_DAYS, Faults, Incidents, Profile, WorldError
from clickstream_generator.world import World, topics_of
from tests.conftest import ROOT
from tests.world.reading import events, good, grouped, local_date, moment, raw_day, read

SMALL = Profile(events_per_day=3000)


def test_the_seed_is_the_generators_catalogue():
    with (ROOT / "seeds" / "product_catalog.csv").open(newline="") as file:
        rows = [
            (row["sku"], row["name"], row["category"], Decimal(row["price"])) for row in csv.DictReader(file)
        ]
    assert rows == [(item.sku, item.name, item.category, Decimal(item.price) / 100) for item in CATALOG]


def test_a_day_does_not_depend_on_what_was_generated_before():
    world = World(SMALL)
    for number in (7, 0, 4):
        raw_day(world.day(number))
    assert raw_day(world.day(5)) == raw_day(World(SMALL).day(5))


def test_the_bytes_of_this_edition_are_pinned():
    """Stored worlds rely on it. If the change is meant, raise EDITION and pin the new hash."""
    day = World(SMALL).day(6, Incidents(lost_clicks=0.1, conflicting_versions=0.1))
    assert (EDITION, manifest_of(day).content_hash[:16]) == (1, "9cc128e5317f7860")


def test_another_seed_shares_no_id():
    ours, theirs = (events(read(Profile(seed=seed, events_per_day=3000), [0])) for seed in (1, 2))
    for name in ("id", "visit", "client"):
        assert not {getattr(event, name) for event in ours} & {getattr(event, name) for event in theirs}


def test_cutting_a_day_anywhere_changes_no_message():
    day = World(Profile(events_per_day=40_000)).day(2)
    assert len(day.windows()) > 1
    cuts = [day.start, day.start + 1, *range(day.start + 10**9, day.end, 7 * 10**9), day.end]
    pieces = grouped((batch for cut in pairwise(cuts) for batch in day.batches(*cut)), lambda b: b.topic)
    joined = {
        topic: [text for batch in batches for text in batch.messages.to_pylist()]
        for topic, batches in pieces.items()
    }
    assert joined == raw_day(day)


@pytest.mark.parametrize(
    ("zone", "number", "hours"),
    [("Europe/Samara", 3, 24), ("Europe/Berlin", 28, 23), ("America/New_York", 245, 25)],
)
def test_a_day_holds_what_is_received_between_its_midnights(zone, number, hours):
    profile = Profile(events_per_day=3000, timezone=zone)
    start = datetime.combine(
        datetime(2026, 3, 1) + timedelta(days=number), time(), ZoneInfo(zone)
    ).timestamp()
    topics = read(profile, [number])
    assert set(topics) == set(topics_of(profile))
    for messages in topics.values():
        received = [moment(message["received_at"]).timestamp() for message in messages]
        assert received == sorted(received)
        assert start <= received[0] and received[-1] < start + hours * 3600
    assert all(event.time <= event.received for event in events(topics))
    assert World(profile).day(number).end / 1e6 == start + hours * 3600


@pytest.mark.parametrize("max_late_days", [2, 9])
def test_skipping_visits_that_are_done_loses_no_message(monkeypatch, max_late_days):
    profile = Profile(
        events_per_day=6000, max_late_days=max_late_days, faults=Faults(repeats=0.5, late_events=0.3)
    )
    quick = raw_day(World(profile).day(12))
    monkeypatch.setattr(traffic.Traffic, "_still_sending", lambda self, keys: keys)
    assert raw_day(World(profile).day(12)) == quick


def test_day_300_takes_no_more_draws_than_day_3(monkeypatch):
    drawn, bits = [], Chance.bits
    monkeypatch.setattr(
        Chance,
        "bits",
        lambda self, name, keys, width=64: drawn.append(keys.size) or bits(self, name, keys, width),
    )

    def draws_per_event(number):
        drawn.clear()
        day = World(Profile(events_per_day=20_000)).day(number)
        raw_day(day)
        return sum(drawn) / day.events

    # Day 3 has only four days of orders to send again; from day 8 on there are seven.
    assert draws_per_event(300) < 1.5 * draws_per_event(3)
    assert draws_per_event(3000) < 1.1 * draws_per_event(101)


def test_ids_look_random():
    topics = read(Profile(events_per_day=20_000), [0])
    uuids = [uuid.UUID(message["event_id"]) for message in good(topics, "browser_events")]
    assert {(each.version, each.variant) for each in uuids} == {(4, uuid.RFC_4122)}
    for ids in ([each.int >> 96 for each in uuids], [hit["WatchID"] >> 32 for hit in good(topics, "hits")]):
        bits = np.array(ids)[:, None] >> np.arange(32) & 1
        assert np.abs(bits.mean(axis=0) - 0.5).max() < 0.03
        assert 0.47 < np.mean(np.diff(ids) > 0) < 0.53


def test_narrow_ids_never_collide():
    assert len(np.unique(Chance(3).bits("id", np.arange(2**20), width=20))) == 2**20


def test_the_manifests_days_add_up_to_distinct_counts():
    profile = Profile(events_per_day=8000, faults=Faults(late_events=0.2))
    manifests = [manifest_of(World(profile).day(number)) for number in range(6)]
    seen = events(read(profile, range(6)))

    assert sum(day.visits for day in manifests) == len({event.visit for event in seen})
    assert sum(day.new_visitors for day in manifests) == len({event.client for event in seen})
    for date, of_date in grouped(seen, lambda event: local_date(event.time)).items():
        assert sum(day.events[date].size for day in manifests if date in day.events) == len(of_date)
    visits = grouped(seen, lambda event: event.visit).values()
    crossing = {(v[0].client, len(v)) for v in visits if local_date(v[0].time) != local_date(v[-1].time)}
    listed = {(visit.client_id, visit.events) for day in manifests for visit in day.midnight_visits}
    assert len(listed) > 20 and listed <= crossing


def test_files_hold_one_message_a_line(tmp_path):
    day = World(SMALL).day(1)
    counts = write_files(day.batches(), tmp_path / "new")
    for topic, messages in raw_day(day).items():
        assert (tmp_path / "new" / f"{topic}.jsonl").read_text() == "".join(f"{text}\n" for text in messages)
        assert counts[topic] == len(messages)


@pytest.mark.parametrize("number", [0, MAX_DAYS - 1])
@pytest.mark.parametrize("share", [0, 1])
def test_extreme_worlds_still_give_json(number, share):
    profile = Profile(events_per_day=1, faults=Faults(share, share * 0.4, share, share))
    topics = raw_day(World(profile).day(number, Incidents(share, share)))
    assert sum(len([json.loads(text) for text in messages]) for messages in topics.values()) >= 12


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Profile(seed=-1), "seed must be between 0"),
        (lambda: Profile(events_per_day=10**9), "between 1 and 10,000,000"),
        (lambda: Profile(source="matomo"), "one of tracker, metrica, both, snowplow"),
        (lambda: Profile(timezone="Mars/Olympus"), "Unknown time zone"),
        (lambda: Profile(edition=0), "another edition"),
        (lambda: Faults(repeats=float("nan")), "share of repeats"),
        (lambda: Faults(late_events=0.9), "share of late_events"),
        (lambda: World(SMALL).day(MAX_DAYS), "between 0 and 3,649"),
    ],
)
def test_impossible_worlds_are_refused(make, message):
    with pytest.raises(WorldError, match=message):
        make()


def test_the_generator_knows_nothing_of_the_warehouse():
    script = "import sys, clickstream_generator.manifest; print('clickstream' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
