"""Files as they really are, to the marts. Each has a day of its own, so one build serves all.

Some files are mistakes. They are built, then unloaded, and the tests read what is left.
"""

import csv
import io
import itertools
import json
import re
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import pyarrow as pa
import pytest
from snowplow_analytics_sdk.event_transformer import transform

from clickstream.pipeline.summary import print_summary
from tests.files import metrica_pro, reading
from tests.files.logs_api import CLIENT, EXPORT
from tests.files.marts import build_green, load_all, run_here, write
from tests.files.reading import as_parquet, as_zip, story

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


def typed(row):
    big = {key: pa.uint64() for key, value in row.items() if isinstance(value, int)}
    return as_parquet(pa.table({key: pa.array([value], big.get(key)) for key, value in row.items()}))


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
    "Parquet": (typed, {}),
}
DAYS = {name: date(2026, 4, 1) + timedelta(number) for number, name in enumerate(SAVED)}
ORDERS = "order_id,status,created_at,total\n"


TRACKERS = ("snowplow_enriched.tsv", "segment.jsonl", "ga4.jsonl")
STORIES = list(itertools.product(TRACKERS, ("shopify_orders.csv", "woocommerce_orders.json")))


def retold(name, number):
    """A file of the one story, on the day May 1 + `number`, and with people and orders of its own."""
    text = story(name).replace("2026-04-06", f"2026-05-0{number + 1}")
    text = re.sub(r"\b1775\d{12}\b", lambda time: str(int(time[0]) + (25 + number) * 86400 * 10**6), text)
    text = re.sub(r"(?<![\d.-])(100[123]|501)(?![\d.-])", rf"\g<1>{number}", text)
    return re.sub(r"\b[0-9a-f](?=[0-9a-f]{7}-)|(?<=\d[.]1775)\d|(?=@mail)", str(number), text)


def in_other_shapes():
    """Each tracker's first telling again, as its table or as a batch. These later deliveries win."""
    events = [transform(line) for line in retold(TRACKERS[0], 0).splitlines()]
    cells = [
        {key: json.dumps(cell) if isinstance(cell, list | dict) else cell for key, cell in event.items()}
        for event in events
    ]
    calls = list(map(json.loads, retold(TRACKERS[1], 2).splitlines()))
    with_integers = re.sub(
        r'((?:timestamp|int_value|quantity|"batch_\w+)": )"(\d+)"', r"\1\2", retold(TRACKERS[2], 4)
    )
    return {
        "snowplow's table": reading.as_csv(cells),
        "segment's batch": json.dumps({"batch": calls}),
        "ga4's table": as_parquet(pa.Table.from_pylist(list(map(json.loads, with_integers.splitlines())))),
    }


MOVED = spelt(tables(DAYS["clean"])["hits"]) | {"HitVersion": 2, "UTCEventTime": "2026-06-01 10:00:00"}
MISTAKES = {
    "moved.jsonl": [MOVED, MOVED | {"WatchID": 99}],
    "mistaken.csv": ORDERS + "A-1,paid,2026-06-01 10:00,19.99\n",
}


def files(names):
    return {
        f"{name} {topic}": SAVED[name][0](row) for name in names for topic, row in tables(DAYS[name]).items()
    }


def with_mistakes(warehouse):
    """The tables of the business layers that have a row of the mistakes' day."""
    layers = {warehouse.database(name): name for name in ("ods", "dds", "dm")}
    sql = "select database, name from system.tables where total_rows and database in {layers:Array(String)}"
    searches = [
        f"select '{layers[database]}.{name}' from `{database}`.`{name}` "
        "where toString(tuple(*)) like '%2026-06-01%'"
        for database, name in warehouse.rows(sql, {"layers": list(layers)})
    ]
    return {name for (name,) in warehouse.rows(" union all ".join(searches))}


@pytest.fixture(scope="module")
def run(make_warehouse, tmp_path_factory):
    """The warehouse, and the tables that showed the mistakes before they were unloaded."""
    with make_warehouse(timezone=ZONE) as warehouse:
        plain = files(name for name in SAVED if name != "spreadsheet")
        stories = {
            f"story {number}.zip": as_zip({name: retold(name, number) for name in (*names, "google_ads.csv")})
            for number, names in enumerate(STORIES)
        }
        loaded = load_all(
            warehouse,
            plain | stories | in_other_shapes() | metrica_pro.exports(tmp_path_factory.mktemp("pro")),
        )
        loaded |= load_all(warehouse, files(["spreadsheet"]), **SAVED["spreadsheet"][1])
        assert all(name.endswith(f" {loaded[name].topic}") for name in files(SAVED))
        wrong = "".join(f"B-{number},paid,2026-03-02 10:00,{number or 'free'}$$\n" for number in range(19))
        export = story("shopify_orders.csv").replace("2026-04-06", "2026-02-01").replace("#100", "#S")
        local = {
            "log.tsv": EXPORT,
            "monday.csv": ORDERS + "A-1,created,2026-03-02 00:32,19.99\n",
            "tuesday.csv": ORDERS + "A-1,paid,2026-03-02 00:32,19.99\n",
            "wrong.csv": ORDERS + "B,created,2026-03-02 10:00,1\n" + wrong,
            "one bad byte.jsonl": b"\n".join(
                b'{"WatchID": %d, "ClientID": 1, "UTCEventTime": "2026-02-02 10:00:00", "Title": "%s"}' % hit
                for hit in [(11, b"a"), (12, b"caf\xe9"), (13, b"b")]
            ),
            "exports.zip": as_zip(
                {"orders (1).csv": export.replace(",30.00,,,", ",45.00,,,"), "orders.csv": export}
            ),
        }
        loaded = load_all(warehouse, local | MISTAKES, timezone=ZONE)
        build_green(warehouse)
        spoilt = with_mistakes(warehouse)
        result = run_here(warehouse, "unload", *(loaded[name].load_id for name in MISTAKES), "--yes")
        assert result.returncode == 0, result.output
        yield warehouse, spoilt


@pytest.fixture
def built(run):
    return run[0]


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
            HOSTILE.lower(),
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


def test_metrica_pros_hits_count_once_in_whatever_formats_they_come(built):
    columns = "toString(event_time), event_type, device_category, purchase_revenue"
    assert select(built, columns, "dds.event_v", "event_date = '2026-03-05'") == [
        ("2026-03-05 14:00:01.000000", "pageview", "mobile", []),
        ("2026-03-05 14:00:02.000000", "purchase", "tablet", [Decimal("19.99")]),
        ("2026-03-05 14:00:03.000000", "link", "mobile", []),
    ]


def test_without_updated_at_the_later_load_wins(built):
    assert select(built, "status, order_date", "dds.order", "order_id = 'A-1'") == [
        ("paid", date(2026, 3, 2))
    ]


def test_the_summary_says_what_was_rejected_and_warns_of_a_file_that_nearly_all_was(built, capsys):
    print_summary(built)
    summary = capsys.readouterr().out
    assert "bad_total 19" in summary
    assert built.rows(
        f"select sum(deliveries) from {built.table('ods', 'delivery_daily')} where error != ''"
    ) == [(20,)]
    assert summary.count("WARNING") == 1
    assert "19 of the 20 rows of wrong.csv were rejected, most as bad_total (first at line 3)" in summary
    assert len(built.rows(f"select 1 from {built.table('audit', 'no_load_is_mostly_rejected')}")) == 1


def test_load_says_what_it_assumed_of_a_cost_report_and_what_it_skipped(built):
    write("costs.csv", story("google_ads.csv"))
    said = run_here(built, "load", "costs.csv").stdout
    assert "source=google and medium=cpc" in said and "1 of its rows, the first being line 6" in said


def test_a_later_export_of_the_same_orders_corrects_the_earlier_one(built):
    assert select(built, "sum(revenue)", "dm.revenue_daily", "order_date = '2026-02-01'") == [
        (55 + 100 - 45,)
    ]


def test_a_line_that_is_not_utf8_is_accounted_for_and_the_others_count(built):
    assert select(built, "events", "dm.daily_traffic", "event_date = '2026-02-02'") == [(2,)]
    assert select(built, "line, error", "ods.hit_errors", "file = 'one bad byte.jsonl'") == [(2, "bad_json")]


@pytest.mark.parametrize("number", range(len(STORIES)), ids=map(" with ".join, STORIES))
def test_each_tracker_with_each_shop_tells_the_one_story(built, number):
    day = f"'2026-05-0{number + 1}'"
    traffic = "events, pageviews, sessions, visitors, known_users"
    assert select(built, traffic, "dm.daily_traffic", f"event_date = {day}") == [(7, 4, 3, 3, 1)]
    channels = select(built, "channel", "dds.session", f"session_date = {day}")
    assert channels == [("ai_assistant",), ("direct",), ("paid_search",)]
    assert select(built, "sum(revenue)", "dm.revenue_daily", f"order_date = {day}") == [(125,)]
    paid_for = select(
        built,
        "utm_campaign, cost, revenue_last_non_direct, impressions",
        "dm.campaign_daily",
        f"date = {day} and cost > 0",
    )
    assert paid_for == [("brand", 4, 0, 310), ("spring", 11, 55, 1204)]
    assert select(built, "mismatch_class", "dm.purchase_vs_orders", f"order_id = '1001{number}'") == [
        ("match",)
    ]


def test_after_unload_the_marts_are_as_if_the_file_had_never_come(run):
    """That the hit and the order which it had moved are back on their days, the tests above show."""
    warehouse, spoilt = run
    assert {"dm.daily_traffic", "dm.revenue_daily", "dds.session"} <= spoilt
    assert with_mistakes(warehouse) == set()
