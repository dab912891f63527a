"""Every format, and every way of saving it, gives the messages of the clean file, with the right lines."""

import csv
import gzip
import io
import json
import uuid
from datetime import date, datetime, timezone
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clickstream.files.opening import sources
from tests.files.reading import messages, read_file

CLEAN = (
    "order_id,user_id,status,created_at,total\n"
    "A-1,Иван,paid,2026-03-01 10:00:00,1234.50\n"
    "A-2,,created,2026-03-02 09:05:00,19.99\n"
)
ORDERS = [
    {
        "order_id": "A-1",
        "user_id": "Иван",
        "status": "paid",
        "created_at": "2026-03-01 10:00:00",
        "total": "1234.50",
    },
    {"order_id": "A-2", "status": "created", "created_at": "2026-03-02 09:05:00", "total": "19.99"},
]
HEADER, FIRST, SECOND = CLEAN.splitlines()
LINES = "".join(json.dumps(order, ensure_ascii=False) + "\n" for order in ORDERS)

SAVED = {
    "clean": (CLEAN, [2, 3]),
    "byte-order mark": ("\ufeff" + CLEAN, [2, 3]),
    "CRLF": (CLEAN.replace("\n", "\r\n"), [2, 3]),
    "CR": (CLEAN.replace("\n", "\r"), [2, 3]),
    "blank rows": (f"\n{HEADER}\n\n{FIRST}\n,,,,\n  \n{SECOND}\n\n,,\n", [4, 7]),
    "no final newline": (CLEAN.rstrip(), [2, 3]),
    "title": ('"Orders, March\n2026"\nTotal,status\n\n' + CLEAN, [6, 7]),
    "Excel's sep line": ("sep=;\n" + CLEAN.replace(",", ";"), [3, 4]),
    "semicolons and decimal commas": (CLEAN.replace(",", ";").replace(".", ","), [2, 3]),
    "tabs": (CLEAN.replace(",", "\t"), [2, 3]),
    "pipes": (CLEAN.replace(",", "|"), [2, 3]),
    "headers as people type them": (
        f" Order ID ,USER_ID,Status,Created At,total \n{FIRST}\n{SECOND}",
        [2, 3],
    ),
    "padded cells": (CLEAN.replace(",", " , "), [2, 3]),
    "padded quotes": (CLEAN.replace(",paid", ', "paid"'), [2, 3]),
    "NULL for a guest": (CLEAN.replace(",,", ",NULL,"), [2, 3]),
    "two files joined": (f"{HEADER}\n{FIRST}\n\ufeff{HEADER}\n{SECOND}\n", [2, 4]),
    "reordered": ("\n".join(",".join(line.split(",")[::-1]) for line in CLEAN.splitlines()), [2, 3]),
    "gzip": (gzip.compress(CLEAN.encode()), [2, 3]),
    "JSON Lines": (LINES, [1, 2]),
    "JSON Lines from Windows": ("\ufeff" + LINES.replace("\n", "\r\n\r\n").rstrip(), [1, 3]),
    "JSON Lines with other keys": (LINES.replace("order_id", "Order ID").replace('"19.99"', "19.99"), [1, 2]),
    "JSON array": (json.dumps(ORDERS), [1, 2]),
    "JSON array with a byte-order mark": ("\ufeff" + json.dumps(ORDERS), [1, 2]),
    "JSON array, an element a line": ("[" + LINES.strip().replace("\n", ",\n") + "]", [1, 2]),
    "indented JSON array": (json.dumps(ORDERS, indent=2), [1, 2]),
    "indented objects": ("\n".join(json.dumps(order, indent=2) for order in ORDERS), [1, 2]),
}


@pytest.mark.parametrize(("content", "lines"), SAVED.values(), ids=SAVED)
def test_a_file_gives_the_clean_messages_however_it_was_saved(content, lines):
    topic, rows = read_file(content, "export", timezone="UTC")
    assert topic == "orders"
    assert [(line, json.loads(message)) for line, message in rows] == list(zip(lines, ORDERS, strict=True))


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16", "koi8-r"])
@pytest.mark.parametrize("text", [CLEAN, LINES], ids=["CSV", "JSON Lines"])
def test_another_encoding_is_read_when_named(text, encoding):
    assert messages(text.encode(encoding), "export", timezone="UTC", encoding=encoding) == ORDERS


@pytest.mark.parametrize("garbage", ["[1, 2]", "[INFO] started", '[{"a": 1}]', "{", "text"])
def test_json_lines_are_kept_byte_for_byte_even_when_broken(garbage):
    lines = [
        garbage,
        '{"WatchID": 18446744073709551615,  "ClientID": 1.10, "UTCEventTime": 1772359200}',
        "{oops",
    ]
    assert read_file("\n".join(lines), "export.jsonl") == ("hits", list(enumerate(lines, 1)))


def test_a_byte_that_is_not_utf8_spoils_only_its_line():
    content = LINES.replace("order_id", "Order ID").encode().replace(b'created"', b'cr\xe9ated"')
    (_, good), (line, bad) = read_file(content, "export")[1]
    assert json.loads(good) == ORDERS[0]
    assert (line, bad.encode(errors="surrogateescape")) == (2, content.splitlines()[1])


def test_one_unreadable_value_does_not_stop_a_stream_whose_keys_are_rewritten():
    content = (LINES + LINES.replace("19.99", "1,234")).replace("order_id", "Order ID")
    assert [order["total"] for order in messages(content, "export")] == [
        "1234.50",
        "19.99",
        "1234.50",
        "1,234",
    ]


def test_extra_columns_are_kept_and_other_headers_are_mapped():
    content = "№;Статус;Дата;Сумма;total;note;note;\n7;paid;01.03.2026 10:00;1 234,50 ₽;9;a;b;c\n"
    mapping = {
        "order_id": "№",
        "status": "статус",
        "created_at": "Дата",
        "total": "Сумма",
        "items_total": "Сумма",
    }
    assert messages(content, timezone="UTC", mapping=mapping) == [
        {
            "order_id": "7",
            "status": "paid",
            "created_at": "2026-03-01 10:00:00",
            "items_total": "1234.50",
            "total": "1234.50",
            "total (not mapped)": "9",
            "note": "a",
            "note (column 7)": "b",
            " (column 8)": "c",
        }
    ]


@pytest.mark.parametrize(
    ("header", "topic"),
    [
        ("event_id,event_timestamp,click_id", "browser_events"),
        ("event_id,page_url", "location_events"),
        ("click_id,os", "device_events"),
        ("click_id,geo_country", "geo_events"),
        ("watchid,clientid,utceventtime", "hits"),
    ],
)
def test_the_fields_tell_the_topic(header, topic):
    assert read_file(header) == (topic, [])


def test_a_quote_that_starts_a_cell_without_enclosing_it_is_text():
    assert messages('click_id\tos\n1\t"Rose" OS\n2\t12" pad\n') == [
        {"click_id": "1", "os": '"Rose" OS'},
        {"click_id": "2", "os": '12" pad'},
    ]


def test_a_local_time_mapped_to_the_utc_field_is_converted():
    content = "WatchID,ClientID,When\n1,2,2026-07-01 10:00\n1,2,2026-01-01 10:00\n1,2,2026-01-01 10:00Z\n"
    hits = messages(content, mapping={"UTCEventTime": "When"}, timezone="Europe/Berlin")
    assert [hit["UTCEventTime"] for hit in hits] == [
        "2026-07-01 08:00:00",
        "2026-01-01 09:00:00",
        "2026-01-01 10:00Z",
    ]


@pytest.mark.parametrize("content", [CLEAN, LINES, json.dumps(ORDERS)], ids=["CSV", "JSON Lines", "array"])
def test_limit_takes_the_first_rows(content):
    assert messages(content, "export", timezone="UTC", limit=1) == ORDERS[:1]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_parquet_types_become_exact_text(pack):
    key = uuid.UUID("8cca1c7d-b0cc-4738-be92-c644101e3fff")
    table = pa.table(
        {
            "order_id": pa.array([2**64 - 1], pa.uint64()),
            "user_id": [123456789012345.0],
            "status": pa.array(["paid"]).dictionary_encode(),
            "created_at": pa.array(
                [datetime(2026, 3, 1, 6, tzinfo=timezone.utc)], pa.timestamp("ms", "Asia/Tokyo")
            ),
            "snapshot_date": [date(2026, 3, 2)],
            "total": [Decimal("1.234")],
            "discount": pa.array([19.99], pa.float32()),
            "delivery": [float("nan")],
            "items": [[{"sku": 'a"b', "qty": 2, "price": Decimal("0.10")}]],
            "key": pa.array([key.bytes], pa.binary(16)),
        }
    )
    file = io.BytesIO()
    pq.write_table(table, file)
    assert messages(pack(file.getvalue()), "export") == [
        {
            "order_id": "18446744073709551615",
            "user_id": "123456789012345",
            "status": "paid",
            "created_at": "2026-03-01 06:00:00.000Z",
            "snapshot_date": "2026-03-02",
            "total": "1.234",
            "discount": "19.99",
            "items": [{"sku": 'a"b', "qty": "2", "price": "0.10"}],
            "key": str(key),
        }
    ]


CELLS = st.text('ab я"\\\n\t,;{}[]\x01', max_size=8).map(str.strip)


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.tuples(CELLS, CELLS), max_size=8), st.sampled_from(",;\t"), st.integers(32, 64), st.booleans()
)
def test_any_text_survives_wherever_the_blocks_are_cut(cells, delimiter, block, as_json):
    text, expected = io.StringIO(), []
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerow(["os", "click_id", "os_name"])
    for number, (first, last) in enumerate(cells, 1):
        members = {"os": first, "click_id": str(number), "os_name": last}
        line = number if as_json else text.getvalue().count("\n") + 1
        expected.append((line, {key: value for key, value in members.items() if value}))
        writer.writerow(members.values())
    content = json.dumps([members for _, members in expected], indent=1) if as_json else text.getvalue()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sources, "BLOCK_BYTES", block)
        rows = read_file(content, "export.json" if as_json else "export.csv", topic="device_events")[1]
    assert [(line, json.loads(message)) for line, message in rows] == expected
