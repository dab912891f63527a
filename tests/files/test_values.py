"""One cell at a time: what people and programs write, and what ODS is given."""

import csv
import io

import pytest

from clickstream.files.opening import sources
from clickstream.files.options import Refusal
from tests.files.reading import messages

ORDER = {"order_id": "1", "status": "paid", "created_at": "2026-03-01T10:00:00Z", "total": "1"}


def cell(field, value, **options):
    text = io.StringIO()
    order = ORDER | {field: value}
    csv.writer(text).writerows([order, order.values()])
    return messages(text.getvalue(), **{"timezone": "UTC"} | options)[0].get(field)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("19.99", "19.99"),
        ("19,99", "19.99"),
        ("0,125", "0.125"),
        (",5", "0.5"),
        ("1234,567", "1234.567"),
        ("1,234.50", "1234.50"),
        ("1.234,50", "1234.50"),
        ("1.234.567", "1234567"),
        ("1,234,567", "1234567"),
        ("1\xa0234,50\xa0₽", "1234.50"),
        ("1 234 руб.", "1234"),
        ("CHF 1'234.50", "1234.50"),
        ("-$5.00", "-5.00"),
        ("(5.00)", "-5.00"),
        ("−5,00", "-5.00"),
        ("１９．９９", "19.99"),
        ("N/A", None),
        ("12 34", "12 34"),
        ("free", "free"),
    ],
)
def test_amounts(written, read):
    assert cell("total", written) == read


@pytest.mark.parametrize(
    ("written", "point", "comma"), [("1,234", "1234", "1.234"), ("1.234", "1.234", "1234")]
)
def test_an_amount_that_reads_two_ways_needs_the_decimal_mark(written, point, comma):
    with pytest.raises(Refusal, match="--decimal"):
        cell("total", written)
    assert cell("total", written, decimal="point") == point
    assert cell("total", written, decimal="comma") == comma


def test_an_amount_against_the_named_decimal_mark_is_refused():
    with pytest.raises(Refusal, match="decimal comma"):
        cell("total", "19.99", decimal="comma")


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("2026-03-01T10:00:00+04:00", "2026-03-01T10:00:00+04:00"),
        ("2026-03-01 10:00:00 +0400", "2026-03-01 10:00:00+04:00"),
        ("2026-03-01 10:00:00.25 UTC", "2026-03-01 10:00:00.25Z"),
        ("1772359200", "1772359200"),
        ("1772359200000", "1772359200000"),
        ("1772359200250000", "2026-03-01 10:00:00.250000Z"),
        ("1772359200.25", "2026-03-01 10:00:00.25Z"),
        ("01.03.2026 10:00", "2026-03-01 10:00:00"),
        ("1.3.2026, 9:05", "2026-03-01 09:05:00"),
        ("2026/3/1 12:05 AM", "2026-03-01 00:05:00"),
        ("March 1, 2026 12:05 PM", "2026-03-01 12:05:00"),
        ("Sun, 01 Mar 2026 10:00:00 GMT", "2026-03-01 10:00:00Z"),
        ("1 марта 2026 г., 10:00", "2026-03-01 10:00:00"),
        ("20260301", "2026-03-01"),
        ("yesterday", "yesterday"),
    ],
)
def test_times(written, read):
    assert cell("created_at", written) == read


@pytest.mark.parametrize("written", ["03/01/2026", "3-1-2026", "03.01.26"])
def test_a_date_that_reads_two_ways_needs_its_order(written):
    with pytest.raises(Refusal, match="--date-order"):
        cell("created_at", written)
    assert cell("created_at", written, date_order="dmy") == "2026-01-03"
    assert cell("created_at", written, date_order="mdy") == "2026-03-01"


def dates(*written):
    rows = "".join(f"{number},paid,{day},1\n" for number, day in enumerate(written))
    return [
        order["created_at"] for order in messages("order_id,status,created_at,total\n" + rows, timezone="UTC")
    ]


def test_a_date_with_one_reading_settles_the_others_wherever_it_stands(monkeypatch):
    monkeypatch.setattr(sources, "BLOCK_BYTES", 40)
    assert dates(*["03/01/2026"] * 9, "14/03/2026") == [*["2026-01-03"] * 9, "2026-03-14"]
    assert dates("3/14/26 9:05", "3/1/26") == ["2026-03-14 09:05:00", "2026-03-01"]
    assert dates("03/03/2026") == ["2026-03-03"]
    with pytest.raises(Refusal, match="the other way round"):
        dates("14/03/2026", "03/14/2026")
    with pytest.raises(Refusal, match="--date-order"):
        dates("26-03-10")


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("007", "007"),
        ("1001.0", "1001"),
        ('="007"', "007"),
        ("1,001", "1001"),
        ("12E45", "12E45"),
        ("null", None),
    ],
)
def test_ids(written, read):
    assert cell("user_id", written) == read


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ('[{"sku": "a", "qty": 1, "price": 0.10}]', [{"sku": "a", "qty": "1", "price": "0.10"}]),
        ("[{'sku': \"it's\", 'qty': 1}]", [{"sku": "it's", "qty": "1"}]),
        ("['a','it\\'s']", ["a", "it's"]),
        ("['a', \"it's\"]", ["a", "it's"]),
        ("[]", []),
        ('[1],"total":0,"x":[2]', '[1],"total":0,"x":[2]'),
    ],
)
def test_lists(written, read):
    assert cell("items", written) == read
