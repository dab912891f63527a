"""Files as they really are, through one build to the marts. Each way of saving them has a day of its own."""

import csv
import io
import json
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from clickstream.pipeline.summary import print_summary
from tests.conftest import run_cli
from tests.files.logs_api import CLIENT, EXPORT
from tests.files.marts import build_green, business_rows, load

ZONE = "Europe/Samara"
SAMARA = timezone(timedelta(hours=4))
HOSTILE = 'Привет, "мир"\n\'); drop table x; -- {{ 1/0 }} [red]\x1b[2J'


def tables(day):
    """One visit that buys at 00:30, which is the day before in UTC."""
    at = datetime(day.year, day.month, day.day, 0, 30, tzinfo=SAMARA)
    event, click, cookie = (f"{letter * 8}-0000-4000-8000-0000{day:%Y%m%d}" for letter in "abc")
    order = int(f"{day:%m%d}1".lstrip("0"))
    return {
        "browser_events": {
            "event_id": event,
            "event_timestamp": at,
            "event_type": "purchase",
            "click_id": click,
            "purchase_id": order,
            "purchase_revenue": Decimal("1234.50"),
        },
        "location_events": {"event_id": event, "page_url_path": "/корзина", "utm_campaign": HOSTILE},
        "device_events": {"click_id": click, "user_domain_id": cookie, "device_type": "Mobile"},
        "geo_events": {"click_id": click, "geo_country": "RU", "geo_latitude": Decimal("53.2")},
        "hits": {"WatchID": 2**63 + order, "ClientID": 2**64 - order, "UTCEventTime": at, "URL": "/home"},
        "orders": {
            "order_id": order,
            "user_id": f"Иван-{order}",
            "status": "paid",
            "created_at": at,
            "items_total": Decimal("1234.50"),
            "total": Decimal("1234.50"),
        },
    }


def spelt(row, time=datetime.isoformat, number=str, text=str):
    spell = {datetime: time, Decimal: number, int: str, str: text}
    return {key: spell[type(value)](value) for key, value in row.items()}


def as_csv(row, delimiter=","):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([row, [], row.values(), [""] * len(row)])
    return file.getvalue()


def as_parquet(row):
    file = io.BytesIO()
    big = {key: pa.uint64() for key, value in row.items() if isinstance(value, int)}
    pq.write_table(pa.table({key: pa.array([value], big.get(key)) for key, value in row.items()}), file)
    return file.getvalue()


def from_a_spreadsheet(row):
    local = spelt(row, lambda at: f"{at:%d.%m.%Y %H:%M}", lambda n: f"{n:,}".translate({44: " ", 46: ","}))
    if "UTCEventTime" in row:
        local["UTCEventTime"] = f"{row['UTCEventTime'].astimezone(timezone.utc):%d.%m.%Y %H:%M}"
    cells = {"Note": "x"} | {f" {key.replace('_', ' ').title()}": local[key] for key in reversed(local)}
    return "Отчёт за март\r\n" + as_csv(cells, ";").replace("paid", " PAID ").rstrip()


def shouted(text):
    return text.upper() if len(text) == 36 else text


SAVED = {
    "clean": (lambda row: [spelt(row)], {}),
    "numbers and epoch seconds": (
        lambda row: [
            spelt(row, lambda at: int(at.timestamp()), float)
            | {k: v for k, v in row.items() if isinstance(v, int)}
        ],
        {},
    ),
    "array with upper-case UUIDs": (lambda row: json.dumps([spelt(row, text=shouted)], indent=2), {}),
    "CSV with offsets": (lambda row: "\ufeff" + as_csv(spelt(row)), {}),
    "TSV with milliseconds": (
        lambda row: as_csv(spelt(row, lambda at: f"{at.timestamp():.0f}000"), "\t"),
        {},
    ),
    "spreadsheet": (
        lambda row: from_a_spreadsheet(row).encode("cp1251"),
        {"timezone": ZONE, "encoding": "cp1251"},
    ),
    "Parquet": (as_parquet, {}),
}
DAYS = {name: date(2026, 4, 1) + timedelta(number) for number, name in enumerate(SAVED)}
ORDERS = "order_id,status,created_at,total\n"


@pytest.fixture(scope="module")
def built(make_warehouse):
    with make_warehouse() as warehouse:
        for name, (save, options) in SAVED.items():
            for topic, row in tables(DAYS[name]).items():
                assert load(warehouse, "export", save(row), **options).topic == topic
        load(warehouse, "log.tsv", EXPORT, timezone=ZONE)
        load(warehouse, "monday.csv", ORDERS + "A-1,created,2026-03-02 00:32,19.99\n", timezone=ZONE)
        load(warehouse, "tuesday.csv", ORDERS + "A-1,paid,2026-03-02 00:32,19.99\n", timezone=ZONE)
        wrong = "".join(f"B-{number},paid,2026-03-02 10:00,{number or 'free'}$$\n" for number in range(19))
        load(warehouse, "wrong.csv", ORDERS + "B,created,2026-03-02 10:00,1\n" + wrong, timezone=ZONE)
        build_green(warehouse)
        yield warehouse


def select(warehouse, columns, relation, where):
    table = warehouse.table(*relation.split("."))
    return warehouse.rows(f"select {columns} from {table} where {where} order by all")


@pytest.mark.parametrize("name", SAVED)
def test_each_way_of_saving_gives_the_same_marts(built, name):
    day, money = DAYS[name], Decimal("1234.50")
    traffic = "events, pageviews, sessions, visitors, known_users"
    assert select(built, traffic, "dm.daily_traffic", f"event_date = '{day}'") == [(2, 1, 2, 2, 1)]
    columns = "toString(event_time), client_id, url_path, utm_campaign, region_country, user_id"
    sent = tables(day)
    assert select(built, f"source, {columns}", "dm.events_enriched_v", f"event_date = '{day}'") == [
        ("metrica", f"{day} 00:30:00.000000", str(sent["hits"]["ClientID"]), "/home", None, None, None),
        (
            "tracker",
            f"{day} 00:30:00.000000",
            sent["device_events"]["user_domain_id"],
            "/корзина",
            HOSTILE,
            "RU",
            sent["orders"]["user_id"],
        ),
    ]
    on_the_day = f"order_date = '{day}'"
    assert select(built, "category, revenue", "dm.revenue_daily", on_the_day) == [("unknown", money)]
    matched = select(built, "declared_revenue, mismatch_class", "dm.purchase_vs_orders", on_the_day)
    assert matched == [(money, "match")]


def test_the_logs_api_export_imports_exactly(built):
    columns = "toString(event_time), event_id, client_id, event_type, title, product_name, purchase_revenue"
    events = select(built, columns, "dds.event_v", "event_date = '2026-03-02'")
    assert events[0] == (
        "2026-03-02 00:30:00.000000",
        str(2**64 - 1),
        CLIENT,
        "pageview",
        "Men's shoes",
        [],
        [],
    )
    assert events[2][3:] == ("purchase", "C:\\new", ['1/2" pipe', "Men's, large"], [Decimal("19.99")])
    assert select(built, "events, pageviews", "dm.daily_traffic", "event_date = '2026-03-02'") == [(8, 1)]


def test_without_updated_at_the_later_load_wins(built):
    assert select(built, "status", "dds.order", "order_id = 'A-1'") == [("paid",)]


def test_the_summary_says_what_was_rejected_and_warns_of_a_file_that_nearly_all_was(built, capsys):
    print_summary(built)
    summary = capsys.readouterr().out
    assert "bad_total 19" in summary
    assert summary.count("WARNING") == 1
    assert "19 of the 20 rows of wrong.csv were rejected, most as bad_total (first at line 3)" in summary
    assert len(built.rows(f"select 1 from {built.table('audit', 'no_load_is_mostly_rejected')}")) == 1


def test_after_unload_the_marts_are_as_if_the_file_had_never_come(built):
    before = business_rows(built)
    moved = spelt(tables(DAYS["clean"])["hits"]) | {"HitVersion": 2, "UTCEventTime": "2026-06-01 10:00:00"}
    hits = load(built, "hits.jsonl", [moved, moved | {"WatchID": 99}])
    orders = load(built, "orders.csv", ORDERS + "A-1,refunded,2026-03-02 00:32,19.99\n", timezone=ZONE)
    load(built, "same bytes again", [spelt(tables(DAYS["clean"])["hits"])])
    build_green(built)
    changed = {name for name, rows in business_rows(built).items() if rows != before[name]}
    assert {"dm.daily_traffic", "dm.revenue_daily", "dds.session"} <= changed

    result = run_cli(built.settings, "unload", hits.load_id, orders.load_id, "--yes")
    assert result.returncode == 0, result.output
    assert business_rows(built) == before
