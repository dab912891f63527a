"""Snowplow's, Segment's and GA4's files, and those of a user's own source, are told by their content."""

import gzip
import json
from datetime import datetime
from pathlib import Path

import pyarrow as pa
import pytest

from clickstream.core import sources
from clickstream.core.errors import ClickstreamError
from clickstream.files.options import Refusal
from tests.files.reading import as_csv, as_parquet, messages, read_file, story

SNOWPLOW, SEGMENT, GA4 = map(story, ("snowplow_enriched.tsv", "segment.jsonl", "ga4.jsonl"))
CALLS = list(map(json.loads, SEGMENT.splitlines()))
PRODUCTS = "contexts_com_snowplowanalytics_snowplow_ecommerce_product_1"
EVENT = {
    "event_id": "e",
    "collector_tstamp": "2026-04-06 10:00:00",
    "domain_userid": "1.50",
    PRODUCTS: [{"id": "A", "price": 30}],
}


@pytest.mark.parametrize("pack", [str, lambda text: gzip.compress(text.replace("\n", "\r\n").encode())])
@pytest.mark.parametrize(
    ("text", "topic"),
    [
        (SNOWPLOW, "snowplow_events"),
        ("garbage\n" + SNOWPLOW.replace("web\t", "\t", 1), "snowplow_events"),
        (json.dumps(EVENT), "snowplow_events"),
        (SEGMENT, "segment_events"),
        (GA4, "ga4_events"),
    ],
    ids=["enriched", "enriched after garbage", "SDK", "Segment", "GA4"],
)
def test_a_trackers_lines_are_sent_as_they_are(text, topic, pack):
    assert read_file(pack(text), "part-0") == (topic, list(enumerate(text.splitlines(), 1)))


def test_snowplows_table_gives_the_sdks_json():
    as_text = {
        key.upper(): json.dumps(value, indent=1) if key == PRODUCTS else value for key, value in EVENT.items()
    }
    assert messages(as_csv([as_text])) == [EVENT]
    assert messages(as_parquet(pa.Table.from_pylist([as_text])), "export") == [EVENT]
    typed = EVENT | {"collector_tstamp": datetime(2026, 4, 6, 10)}
    assert messages(as_parquet(pa.Table.from_pylist([typed])), "export") == [
        EVENT | {"collector_tstamp": "2026-04-06 10:00:00.000000"}
    ]
    assert messages(as_csv([EVENT | {PRODUCTS: '[1],"event_id":"x"'}]))[0]["event_id"] == "e"


def test_ga4s_parquet_gives_its_json():
    row = {
        "event_timestamp": 1775469600000000,
        "event_name": "x",
        "user_pseudo_id": "1.0",
        "geo": {"city": "Bonn"},
    }
    values = [{"key": "a", "value": {"string_value": "b"}}, {"key": "n", "value": {"int_value": 2**60 + 1}}]
    table = pa.Table.from_pylist([row | {"event_params": values}])
    assert messages(as_parquet(table), "export") == [
        row | {"event_timestamp": "1775469600000000", "event_params": values}
    ]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("copies", [1, 300], ids=["small", "larger than a message may be"])
def test_a_batch_is_split(indent, copies):
    assert messages(json.dumps({"batch": CALLS * copies}, indent=indent), "export") == CALLS * copies


def test_a_call_inherits_from_its_batch_and_only_a_batch_is_split():
    call = {
        "messageId": "m",
        "timestamp": "t",
        "sentAt": "own",
        "context": {"ip": "own"},
        "properties": {"batch": [1]},
    }
    batch = {"batch": [call], "sentAt": "all", "receivedAt": "all", "context": {"ip": "all", "locale": "all"}}
    assert messages(f"{json.dumps(batch)}\n{json.dumps(call)}\n", "export") == [
        call | {"receivedAt": "all", "context": {"ip": "own", "locale": "all"}},
        call,
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SEGMENT.replace("messageId", "id"), "segment_events, which needs messageId"),
        (GA4.replace("event_timestamp", "at"), "ga4_events, which needs event_timestamp"),
        (
            "event_id,app_id,domain_userid,page_url\n1,2,3,4\n",
            "snowplow_events, which needs collector_tstamp",
        ),
        (SNOWPLOW.replace("\t\t\n", "\n"), "have 131 tab-separated fields, not 129"),
        (story("shopify_orders.csv").replace(",Total,", ",Sum,"), "Shopify's order CSV), but the file lacks"),
    ],
    ids=["Segment", "GA4", "Snowplow's table", "enriched", "Shopify"],
)
def test_a_file_that_fits_no_source_names_the_nearest_and_what_it_lacks(content, cause):
    with pytest.raises(Refusal) as caught:
        read_file(content, "export")
    assert cause in caught.value.cause


@pytest.fixture
def declare(tmp_path, monkeypatch):
    def write(**keys):
        fields = {"tap_id": "id", "at": "time", "tip": "money"}
        meta = {"topic": "taps", "table": "tap", "key": "tap_id", "time": "at", "fields": fields} | keys
        table = {"name": "taps_raw", "config": {"meta": meta}}
        Path(tmp_path, "taps.yml").write_text(
            json.dumps({"sources": [{"tables": [table]}]}).replace('"topic":', "topic:")
        )
        folders = [*sources.model_folders(), tmp_path]
        monkeypatch.setattr(sources, "model_folders", lambda: folders)

    return write


def test_a_declared_source_loads_by_its_fields_alone(declare):
    declare()
    assert read_file("Tap ID;At;Tip\n7.0;1772359200;1,5\n") == (
        "taps",
        [(2, '{"tap_id":"7","at":"1772359200","tip":"1.5"}')],
    )


def test_a_declared_source_has_its_own_aliases(declare):
    declare(files=[{"aliases": {"tap_id": ["Touch", "Click"], "at": ["When"]}}])
    assert messages("Click,Touch,When\n1,2,1772359200\n") == [
        {"Click": "1", "tap_id": "2", "at": "1772359200"}
    ]


def test_a_mistake_in_a_declaration_is_named(declare):
    declare(files=[{"alias": {}}])
    with pytest.raises(ClickstreamError, match="source taps is not valid: alias"):
        read_file("a,b\n")
