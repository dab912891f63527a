"""What is ambiguous or damaged is refused, with its line and its cause."""

import gzip
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from clickstream.delivery import MAX_MESSAGE_BYTES
from clickstream.files.blocks import BLOCK_BYTES
from clickstream.files.opening.sources import Source
from clickstream.files.options import Options, Refusal
from clickstream.files.reader import read
from tests.files.logs_api import EXPORT
from tests.files.reading import messages, read_file

ORDERS = "order_id,status,created_at,total,note\n1,paid,2026-03-01T10:00Z,10,\n"
HITS = "WatchID,ClientID,UTCEventTime\n"
HIT = {"WatchID": 1, "ClientID": 2, "UTCEventTime": "2026-03-01 10:00:00"}
ORDER = {"order_id": 1, "status": "paid", "created_at": "2026-03-01", "total": 5}


def parquet(**columns):
    file = io.BytesIO()
    pq.write_table(pa.table({key: [value] for key, value in (HIT | columns).items()}), file)
    return file.getvalue()


REFUSED = {
    "ambiguous date": (ORDERS + "\n2,paid,03/01/2026,10,\n", 4, "'03/01/2026' is ambiguous"),
    "ambiguous dates in JSON Lines": (json.dumps(HIT | {"UTCEventTime": "03/01/2026"}), 1, "ambiguous"),
    "no zone": (ORDERS + "2,paid,2026-03-01 10:00,10,\n", 3, "--timezone"),
    "count of days": (ORDERS + "2,paid,46082.5,10,\n", 3, "count of days"),
    "id with an exponent": (
        HITS + "1,2,1772359200\n2,1.23E+18,1772359200\n",
        3,
        "'1.23E+18' has lost digits",
    ),
    "id with a local exponent": (HITS + '"1,23E+18",2,1772359200\n', 2, "lost digits"),
    "ids rounded to 15 digits": (
        HITS + "".join(f"12345678901234{n}0000,2,1772359200\n" for n in range(1, 7)),
        2,
        "lost digits",
    ),
    "id in a float column": (parquet(ClientID=1.7712345678901234e19), 1, "lost digits"),
    "two currencies": (ORDERS + "2,paid,1772359200,$5,\n3,paid,1772359200,5 €,\n", 4, "one currency"),
    "missing column": ("Report\n" + ORDERS.replace("total", "sum"), 2, "needs total"),
    "missing key": ('\n{"WatchID": 1, "UTCEventTime": 1772359200}', 2, "needs ClientID"),
    "unknown headers": ("a,b\n1,2\n", 1, "--topic"),
    "one field twice": (ORDERS.replace("note", "Total"), 1, "could be total"),
    "row too wide": (ORDERS + "2,paid,2026-03-01T10:00Z,10,50,x\n", 3, "6 cells and the header 5"),
    "row cut short": (ORDERS + "2,paid,2026-03", 3, "3 cells"),
    "open quote": (
        ORDERS + '2,paid,2026-03-01T10:00Z,10,"a\n3,paid,2026-03-01T10:00Z,10,b\n',
        3,
        "not closed",
    ),
    "two stray quotes": (
        ORDERS + '2,paid,2026-03-01T10:00Z,10,"a\n3,paid,2026-03-01T10:00Z,10,b"\n',
        3,
        "takes in the rows",
    ),
    "a row for each item": (
        ORDERS + "2,paid,1772359200,5,\n1,paid,2026-03-01T10:00Z,10,hat\n",
        4,
        "from line 2",
    ),
    "an element for each item": (json.dumps([ORDER, ORDER | {"total": 6}]), 2, "order '1' differs"),
    "another encoding": ((ORDERS + "2,оплачен,1772359200,5,\n").encode("cp1251"), 3, "not UTF-8"),
    "JSON Lines in another encoding": (
        json.dumps(ORDER | {"status": "оплачен"}, ensure_ascii=False).encode("cp1251"),
        1,
        "not UTF-8",
    ),
    "Metrica Pro's visits": ("VisitID,UTCStartTime,CounterUserIDHash,Sign\n1,2,3,1\n", 1, "export of visits"),
    "UTF-16": (ORDERS.encode("utf-16"), 1, "not UTF-8"),
    "UTF-16 without a mark": (ORDERS.encode("utf-16-le"), 1, "not UTF-8"),
    "truncated gzip": (gzip.compress(ORDERS.encode())[:-6], 3, "gzip is truncated"),
    "damaged gzip": (gzip.compress(ORDERS.encode())[:-8] + bytes(8), 3, "gzip is damaged"),
    "truncated Parquet": (parquet()[:-9], None, "truncated or damaged"),
    "truncated array": (json.dumps([HIT, HIT], indent=1)[:-1], 12, "not closed"),
    "broken array": (json.dumps([HIT, HIT], indent=1).replace("2,", "2"), 5, "broken"),
    "Metrica visits": ("ym:s:visitID\tym:s:clientID\tym:s:dateTime\n1\t2\t2026-03-01\n", 1, "source=hits"),
    "Metrica hits without a zone": (EXPORT, 1, "counter's time zone"),
    "Metrica hits without isPageView": (EXPORT.replace("isPageView", "iFrame"), 1, "lacks ym:pv:isPageView"),
}


@pytest.mark.parametrize(("content", "line", "cause"), REFUSED.values(), ids=REFUSED)
def test_the_refusal_names_line_and_cause(content, line, cause):
    with pytest.raises(Refusal) as caught:
        read_file(content, "export")
    assert cause in caught.value.cause
    assert caught.value.line == line


def test_a_mapped_column_must_exist():
    with pytest.raises(Refusal, match="no column 'Sum' for total"):
        read_file(ORDERS, mapping={"total": "Sum"})


def test_repeats_and_later_versions_of_an_order_are_no_conflict():
    content = (
        "order_id,status,created_at,total,updated_at,snapshot_date\n"
        "1,created,1772359200,5,1772359200,2026-03-01\n"
        "1,created,1772359200,5,1772359200,2026-03-02\n"
        "1,paid,1772359200,5,1772359300,2026-03-02\n"
        "2,created,1772359200,5,,2026-03-01\n"
        "2,paid,1772359200,5,,2026-03-02\n"
    )
    assert len(messages(content)) == 5


@pytest.mark.parametrize("size", [MAX_MESSAGE_BYTES, 5 * BLOCK_BYTES])
@pytest.mark.parametrize(
    "template",
    [json.dumps(HIT) + '\n{"URL": "%s"}', json.dumps([HIT])[:-1] + ',\n{"URL": "%s"}]', HITS + '1,2,"%s"\n'],
    ids=["JSON Lines", "array", "CSV"],
)
def test_a_message_above_the_limit_is_refused_without_reading_it_all(template, size, tmp_path):
    path = tmp_path / "export"
    path.write_text(template % ("x" * size))
    positions = [0]
    with pytest.raises(Refusal, match="above the limit of 900,000 bytes") as caught:
        list(read(Source("export", path), Options(), tmp_path, positions.append).chunks)
    assert caught.value.line == 2
    assert max(positions) <= 2 * BLOCK_BYTES
