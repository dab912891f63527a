"""Snowplow, Segment and GA4 from STG to the contract: typing, errors, repeats, late data and accounting."""

import json
from collections import Counter
from datetime import datetime

import pytest

from clickstream.core.sources import declaration
from clickstream.delivery import deliver
from clickstream.warehouse import loads
from clickstream.warehouse.dbt import failures, run_dbt
from tests.files.marts import load_all
from tests.warehouse.shop import Shop, encoded
from tests.warehouse.tracker_cases import AT, GA4_IDENTITIES, READ, REJECTED
from tests.warehouse.tracker_libraries import (
    SEGMENT_CALLS,
    sdk_json,
    sent_by_libraries,
    snowplow_lines,
)
from tests.warehouse.trackers import TRACKERS

pytestmark = pytest.mark.slow

ODS_MODELS = [f"ods_{source}_event" for source in TRACKERS]
TO_THE_CONTRACT = ("--select", "+dds_source_event_v", "+ods_key_daily")


def records(shop, sql):
    settings = {"output_format_json_quote_64bit_integers": 0}
    text = shop.warehouse.client.raw_query(shop._named(sql), settings=settings, fmt="JSONEachRow")
    return [json.loads(line) for line in text.splitlines()]


def events(shop):
    utc = "toString(event_time, 'UTC') as utc"
    return records(shop, f"select *, {utc} from {{dds}}.source_event_v order by sequence")


def each(*arguments, **fields):
    return [tell(*arguments, **fields) for tell in TRACKERS.values()]


@pytest.fixture(scope="module")
def story(make_warehouse):
    """Two builds: every case, and then a repeat and a late event of each tracker."""
    with make_warehouse(timezone="Asia/Tokyo", kafka=False) as warehouse:
        shop, lines = Shop(warehouse), snowplow_lines()
        sent = [messages for messages, _ in (*READ.values(), *REJECTED)]
        sent += [row for rows, _ in GA4_IDENTITIES.values() for row in rows]
        sent += each("twice", "2026-03-01 16:00:00", login="twice") * 2
        sent += [[("segment_events", call)] for call in sent_by_libraries()]
        sent += [[("snowplow_events", each)] for line in lines for each in (line, sdk_json(line))]
        shop.send(*sent)
        shop.build(*TO_THE_CONTRACT).green()
        first = events(shop)

        later = each("twice", "2026-03-01 16:00:00", login="twice")
        later += [
            TRACKERS[source]("late", "2026-02-20 10:00:00", login="late", **{stamp: "2026-03-05 10:00:00"})
            for source, stamp in [
                ("snowplow", "collector_tstamp"),
                ("segment", "receivedAt"),
                ("ga4", "received_at"),
            ]
        ]
        shop.send(*later)
        shop.dbt("run", "--select", *ODS_MODELS, "ods_key_daily").green()
        yield shop, first, Counter(topic for messages in sent + later for topic, _ in messages)


def found(rows, login, *columns):
    return [tuple(row[name] for name in columns) for row in rows if row["login_id"] == login]


@pytest.mark.parametrize("name", READ)
def test_a_message_is_read_as_its_specification_says(story, name):
    expected = READ[name][1]
    (values,) = found(story[1], name, *expected)
    assert dict(zip(expected, values, strict=True)) == expected


@pytest.mark.parametrize("name", GA4_IDENTITIES)
def test_ga4_tells_one_event_from_another(story, name):
    assert [each["x"] for (each,) in found(story[1], name, "properties")] == GA4_IDENTITIES[name][1]


def test_a_bad_message_is_rejected_with_its_reason_and_kept(story):
    rejected = {
        (f"{source}_events", bytes.fromhex(raw)): error
        for source in TRACKERS
        for raw, error in story[0].rows(f"select hex(raw), error from {{ods}}.{source}_event_errors")
    }
    expected = {(topic, encoded(body)): error for ((topic, body),), error in REJECTED}
    assert [(key[1][:200], rejected.get(key)) for key in expected if rejected.get(key) != expected[key]] == []
    assert len(rejected) == len(expected)


def test_an_unusable_value_is_named(story):
    named = "select user_id, parse_errors from {ods}.snowplow_event_v where notEmpty(parse_errors)"
    assert story[0].rows(named) == [("snowplow odd amount", "['revenue']")]


def test_a_repeat_counts_once_and_a_late_event_joins_its_day(story):
    shop, first, _ = story
    now = events(shop)
    assert len(now) == len(first) + 3
    for login, day in [("twice", "2026-03-02"), ("late", "2026-02-20")]:
        assert sorted(found(now, login, "source", "event_date")) == [(name, day) for name in sorted(TRACKERS)]
    late = "select table_name, late_rows, max_lag_seconds from {ods}.key_daily where day = '2026-02-20'"
    assert set(shop.rows(late)) == {(f"{source}_event", "1", str(13 * 86400)) for source in TRACKERS}


@pytest.mark.parametrize("source", TRACKERS)
def test_every_delivery_is_current_superseded_or_rejected(story, source):
    shop, _, sent = story
    ((current, superseded, conflicts),) = shop.rows(
        "select sum(current_rows), sum(superseded_rows), sum(version_conflicts + identity_conflicts)"
        f" from {{ods}}.key_daily where table_name = '{source}_event'"
    )
    rejected = shop.value(f"select count() from {{ods}}.{source}_event_errors")
    assert int(current) == sum(row["source"] == source for row in events(shop))
    assert int(current) + int(superseded) + int(rejected) == sent[f"{source}_events"]
    assert conflicts == "0"


def test_a_line_is_read_as_snowplows_own_sdk_reads_it(story):
    """Each line is there as it is and, under another id, as the SDK's JSON."""
    stored = {
        row.pop("event_id"): row
        for row in records(story[0], "select * except (ingest_ts) from {ods}.snowplow_event_v")
    }
    compared = set()
    for theirs in map(sdk_json, snowplow_lines()):
        ours = stored[theirs["event_id"].removeprefix("sdk ")]
        assert stored[theirs["event_id"]] == ours
        for name in ours.keys() & theirs.keys():
            if name.endswith("_tstamp"):
                assert datetime.fromisoformat(theirs[name][:-1]) == datetime.fromisoformat(ours[name]), name
            else:
                assert theirs[name] == ours[name], name
            compared.add(name)
    declared = declaration("snowplow_events").meta
    assert compared == declared["fields"].keys() - {"event_id", *declared["computed"]}


@pytest.mark.parametrize("library", ["segment", "rudder"])
def test_what_the_python_libraries_send_is_read(story, library):
    columns = ("event_type", "client_id", "url", "purchase_id", "purchase_revenue", "product_id", "utc")
    assert sorted(found(story[1], library, *columns), key=lambda row: row[-1]) == SEGMENT_CALLS


def test_real_events_wait_for_a_reporting_zone(warehouse):
    def refusal():
        return failures(run_dbt(warehouse, ["run", "--select", "meta_load"], quiet=True))

    ((topic, call),) = TRACKERS["segment"]("one", AT)
    deliver(warehouse, topic, [encoded(call)], via="direct", load_id="world-0")
    assert refusal() == []
    deliver(warehouse, topic, [encoded(call)], via="direct", load_id="")
    assert "segment_events has events, and no reporting zone" in refusal()[0]
    warehouse.settings = warehouse.settings.replace(timezone="Europe/Samara")
    assert refusal() == []


def test_unload_takes_a_file_of_each_tracker_out_again(story):
    shop, names = story[0], ("snowplow.tsv", "segment.jsonl", "ga4.jsonl")
    before = events(shop)
    texts = (f"{encoded(body).decode()}\n" for ((_, body),) in each("loaded", AT, login="loaded"))
    loaded = load_all(shop.warehouse, dict(zip(names, texts, strict=True)))
    shop.dbt("run", "--select", *ODS_MODELS).green()
    assert len(found(events(shop), "loaded")) == 3

    loads.record(shop.warehouse, list(loaded.values()), loads.UNLOADED)
    loads.sweep(shop.warehouse)
    shop.dbt("run", "--select", *ODS_MODELS).green()
    assert sorted(map(str, events(shop))) == sorted(map(str, before))
