"""Every message, however broken, is typed exactly or rejected with its reason. All cases share one build."""

import itertools
import json

import pytest

from tests.warehouse.shop import action, hit, order, uid

TIME = "2026-03-01 10:00:00"
HIDDEN = {
    "visit_id",
    "sign",
    "hit_version",
    "version",
    "ecommerce",
    "utc_event_time",
    "ingest_ts",
    "received_at",
}
_ids = itertools.count(1000)


def raw_hit(**fields):
    """A hit whose values are JSON text, so that they can be what no encoder would write."""
    values = {"WatchID": str(next(_ids)), "ClientID": "1", "UTCEventTime": f'"{TIME}"'} | fields
    return "{" + ", ".join(f'"{name}": {value}' for name, value in values.items() if value) + "}"


def raw_order(**fields):
    return json.dumps(order(f"o{next(_ids)}", TIME, 10)[0][1] | fields)


def raw_event(**fields):
    return json.dumps({"event_id": uid(next(_ids)), "event_timestamp": TIME} | fields)


REJECTED = [
    ("hits", "not json", "bad_json"),
    ("hits", '{"WatchID": 1, "ClientID"', "bad_json"),
    ("hits", f'[1, 1, "{TIME}"]', "bad_json"),
    ("hits", "42", "bad_json"),
    ("hits", b'{"WatchID": 1, "Title": "\xff\xfe"}', "bad_json"),
    ("hits", "{}", "bad_key"),
    *[
        ("hits", raw_hit(WatchID=key), "bad_key")
        for key in (
            '"nan"',
            "NaN",
            "18446744073709551616",
            "-1",
            "1.5",
            '"1.23E+18"',
            "1.23E+18",
            "null",
            "[]",
        )
    ],
    ("hits", raw_hit(ClientID='"abc"'), "bad_client_id"),
    *[
        ("hits", raw_hit(UTCEventTime=f'"{time}"'), "bad_time")
        for time in (
            *(
                "12",
                "0000-00-00 00:00:00",
                "03/01/2026",
                "03/13/2026",
                "2026-02-30 10:00:00",
                "2026-03-01 25:00:00",
            ),
            *(
                "9999-01-01 00:00:00",
                "2026-03-01 10:00:00 tomorrow",
                "2026-03-01T10:00:00+99:00",
                "2026-13-01",
                "",
            ),
        )
    ],
    ("hits", raw_hit(UTCEventTime='"1999-12-31 23:59:59"'), "time_out_of_range"),
    ("hits", raw_hit(UTCEventTime='"2200-01-01 00:00:00"'), "time_out_of_range"),
    ("hits", raw_hit(received_at='"2026-02-28 09:59:59"'), "time_out_of_range"),
    ("hits", raw_hit(HitVersion='"two"'), "bad_version"),
    ("hits", raw_hit(Sign="0"), "bad_sign"),
    ("hits", raw_hit(Sign="257"), "bad_sign"),
    ("browser_events", raw_event(event_id="zzzzzzzz-zzzz-zzzz-zzzz-zzzzzzzzzzzz"), "bad_key"),
    ("browser_events", raw_event(event_id="00000000-0000-0000-0000-000000000000"), "bad_key"),
    ("browser_events", raw_event(version=-1), "bad_version"),
    ("location_events", '{"event_id": 7}', "bad_key"),
    ("device_events", "<html>", "bad_json"),
    ("geo_events", '{"geo_country": "DE"}', "bad_key"),
    ("orders", raw_order(order_id=" "), "bad_key"),
    ("orders", raw_order(status=None), "bad_status"),
    ("orders", raw_order(updated_at="yesterday"), "bad_version"),
    *[("orders", raw_order(total=total), "bad_total") for total in (1e20, "nan", "-", "1,5", None, "1e16")],
]

#: The message, a column of its row in ODS, and that column's value.
KEPT = [
    *[
        (raw_hit(UTCEventTime=time), "UTCEventTime", f"2026-03-01 10:00:00.{fraction}")
        for time, fraction in [
            ('"2026-03-01T10:00:00Z"', "000000"),
            ('"2026-03-01T13:30:00.25+03:30"', "250000"),
            ('"2026-03-01 05:00:00-0500"', "000000"),
            ('"2026-03-01T10:00:00.123456789Z"', "123456"),
            ('" 01.03.2026 10:00 "', "000000"),
            ("1772359200", "000000"),
            ("1772359200.5", "500000"),
            ('"1772359200123"', "123000"),
        ]
    ],
    (raw_hit(UTCEventTime='"2026-03-01"'), "UTCEventTime", "2026-03-01 00:00:00.000000"),
    (raw_hit(UTCEventTime='"2026-03-01 9:05"'), "UTCEventTime", "2026-03-01 09:05:00.000000"),
    (raw_hit(received_at='"2026-02-28 10:00:00"'), "received_at", "2026-02-28 10:00:00.000000"),
    (raw_hit(received_at='"soon"'), "(parse_errors, received_at = ingest_ts)", "(['received_at'],1)"),
    (raw_hit(ClientID="18446744073709551615"), "ClientID", "18446744073709551615"),
    (raw_hit(ClientID='" 9300000000000000000 "'), "ClientID", "9300000000000000000"),
    *[
        (
            raw_hit(YCLID=value, Title='"a 1e400 \\" NaN"'),
            "(YCLID, parse_errors, Title)",
            "(NULL,['YCLID'],'a 1e400 \" NaN')",
        )
        for value in ("18446744073709551616", "1e400", "NaN", '"nan"', "-Infinity")
    ],
    (raw_hit(ScreenWidth="65537"), "(ScreenWidth, parse_errors)", "(NULL,['ScreenWidth'])"),
    (raw_hit(Unknown="1e400", Title='""'), "(Title, parse_errors)", "(NULL,[])"),
    (raw_hit(purchaseRevenue='[19.99, 0.29, "1.005", 1.5e1]'), "purchaseRevenue", "[19.99,0.29,1.01,15]"),
    (raw_hit(purchaseRevenue="[123456789012.78]"), "purchaseRevenue", "[123456789012.78]"),
    (
        raw_hit(purchaseRevenue="[1e20, 2]"),
        "(purchaseRevenue, parse_errors)",
        "([NULL,2],['purchaseRevenue'])",
    ),
    (raw_hit(purchaseID="77"), "purchaseID", "['77']"),
    (raw_hit(), "(HitVersion, Sign, EventType, parse_errors)", "(1,1,'pageview',[])"),
    (" \n" + raw_hit(Title='"{{ x }}\'; drop table t --"'), "Title", "{{ x }}'; drop table t --"),
]


@pytest.fixture(scope="module")
def shop(module_shop):
    shop = module_shop
    shop.send(
        hit(1, "2026-03-01 21:30:00", DeviceCategory=2, purchaseID=["p"], purchaseRevenue=[19.99], VisitID=5),
        [(topic, body) for topic, body, _ in REJECTED],
        hit(2, "2026-01-05 10:00:00", client=0, DeviceCategory=7, RegionCityID=0),
        [("hits", body) for body, _, _ in KEPT],
        action("a", "2026-03-01 21:30:00"),
        action("b", "2026-01-05 10:00:00"),
        [("browser_events", raw_event(event_id=uid("upper").upper(), click_id="g" * 8 + uid("x")[8:]))],
        order("#7", TIME, 19.99, status=" PAID ", items=[{"sku": "s", "qty": "2", "price": 0.1}]),
        order("8", TIME, 5, status="in the van", items=[{"sku": "s", "qty": 1}]),
    )
    shop.send(
        order("winter", "2026-03-28 10:00", 1),
        order("summer", "29.03.2026 10:00", 1),
        timezone="Europe/Berlin",
    )
    shop.send(order("nowhere", TIME, 1), timezone="Mars/Olympus")
    shop.dbt("seed").green()
    shop.dbt("run", "--select", "+dm_dq_summary", "+dm_dq_errors_daily", "dds_event_v").green()
    return shop


@pytest.mark.parametrize(("topic", "body", "reason"), REJECTED)
def test_an_unusable_message_is_rejected_with_its_reason(shop, topic, body, reason):
    table = {
        "hits": "hit",
        "orders": "order",
        "device_events": "device_by_click",
        "geo_events": "geo_by_click",
    }
    raw = (body if isinstance(body, bytes) else body.encode()).hex()
    errors = f"{{ods}}.{table.get(topic, topic[:-1])}_errors"
    assert shop.rows(f"select error from {errors} where raw = unhex('{raw}')") == [(reason,)]


@pytest.mark.parametrize(("body", "column", "expected"), KEPT)
def test_a_usable_message_is_typed_exactly(shop, body, column, expected):
    watch_id = body.split(":")[1].split(",")[0]
    assert shop.value(f"select {column} from {{ods}}.hit_v where WatchID = {watch_id}") == expected


def test_the_summary_counts_the_rejected_and_the_good_rows_around_them_stay(shop):
    rejected = "select sum(check_value) from {dm}.dq_summary where check_name = 'rejected_rows'"
    assert (
        shop.value(rejected)
        == shop.value("select sum(rejected_rows) from {dm}.dq_errors_daily")
        == str(len(REJECTED))
    )
    assert shop.value("select count() from {dds}.event_v where source = 'metrica'") == str(len(KEPT) + 2)


def test_a_bad_uuid_is_null_rather_than_some_other_uuid(shop):
    row = shop.rows(
        f"select click_id, parse_errors from {{ods}}.browser_event_v where event_id = '{uid('upper')}'"
    )
    assert row == [(None, "['click_id']")]


def test_orders_keep_their_cents_their_zone_and_their_unknown_words(shop):
    assert shop.rows(
        "select order_id, status, source_status, total, items, toString(created_at, 'UTC') from {dds}.order order by 1"
    ) == [
        ("7", "paid", "paid", "19.99", "[('s',2,0.1)]", f"{TIME}.000000"),
        ("8", None, "in the van", "5", "[]", f"{TIME}.000000"),
        ("nowhere", "paid", "paid", "1", "[]", f"{TIME}.000000"),
        ("summer", "paid", "paid", "1", "[]", "2026-03-29 08:00:00.000000"),
        ("winter", "paid", "paid", "1", "[]", "2026-03-28 09:00:00.000000"),
    ]
    assert shop.value("select parse_errors from {ods}.order_v where order_id = '8'") == "['items']"


def test_the_contract_translates_both_sources(shop):
    assert shop.rows(
        "select source, event_time, event_date, device_category, purchase_revenue, client_id is null, region_city_id"
        f" from {{dds}}.event_v where event_id in ('1', '2', '{uid('a')}') order by source, event_id"
    ) == [
        ("metrica", "2026-03-02 01:30:00.000000", "2026-03-02", "mobile", "[19.99]", "0", None),
        ("metrica", "2026-01-05 14:00:00.000000", "2026-01-05", "7", "[]", "1", None),
        ("tracker", "2026-03-02 01:30:00.000000", "2026-03-02", "desktop", "[]", "0", None),
    ]
    names = {name.replace("_", "").lower() for name, *_ in shop.rows("describe {dds}.event_v")}
    assert not names & {name.replace("_", "") for name in HIDDEN}


def test_a_filter_on_one_day_reads_one_day(shop):
    def parts_read(where):
        plan = "\n".join(
            line for (line,) in shop.rows(f"explain indexes = 1 select * from {{dds}}.event_v {where}")
        )
        reads = plan.split("ReadFromMergeTree")[1:]
        return {
            read.split(")")[0].split(".")[1]: int(read.rsplit("Parts: ")[-1].split("/")[0]) for read in reads
        }

    assert parts_read("where event_date = '2026-01-05'") == {"classified_event": 1}
    assert parts_read("where event_date > '2026-01-01'") == {"classified_event": 3}
