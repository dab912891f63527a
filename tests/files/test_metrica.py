"""Metrica's hits, from the Logs API and from Metrica Pro's table."""

import json

import pytest

from clickstream.files.options import Refusal
from tests.files import metrica_pro
from tests.files.logs_api import CLIENT, EXPORT
from tests.files.reading import messages


def test_the_export_is_read_exactly():
    view, cart, purchase, *_ = messages(EXPORT, timezone="Europe/Moscow")
    assert (view["WatchID"], view["ClientID"]) == ("18446744073709551615", CLIENT)
    assert view["UTCEventTime"] == "2026-03-01 21:30:00"
    assert [hit["Title"] for hit in (view, cart, purchase)] == ["Men's shoes", 'The "Best" shop', "C:\\new"]
    assert purchase["productName"] == ['1/2" pipe', "Men's, large"]
    assert (purchase["purchaseID"], purchase["purchaseRevenue"]) == (["A-1"], ["19.99"])
    assert purchase["GoalsReached"] == ["7", "8"]
    assert "VisitID" not in view


def test_only_page_views_are_page_views():
    types = [hit["EventType"] for hit in messages(EXPORT, timezone="UTC")]
    assert types == ["pageview", "add_to_cart", "purchase", "link", "download", "not_bounce", "goal", "other"]


def test_a_hit_that_may_or_may_not_be_a_page_view_is_refused():
    with pytest.raises(Refusal, match="neither 0 nor 1") as caught:
        messages(EXPORT.replace("\t1\t0\t0\t0\t", "\t\t0\t0\t0\t"), timezone="UTC")
    assert caught.value.line == 2


def test_headers_without_their_prefix_are_recognised():
    hits = messages(EXPORT.replace("ym:pv:", ""), timezone="Europe/Moscow")
    assert hits[2]["UTCEventTime"] == "2026-03-01 21:32:00"
    assert hits[2]["productName"] == ['1/2" pipe', "Men's, large"]


def test_an_export_without_purchase_fields_takes_them_from_the_ecommerce_json():
    actions = [
        {"purchase": {"actionField": {"id": "A-1", "revenue": 19.99}, "products": [{"id": "p"}]}},
        {"add": {"products": [{"id": "p"}]}},
        {"note": "purchase"},
    ]
    rows = ["ym:pv:watchID\tym:pv:clientID\tym:pv:dateTime\tym:pv:isPageView\tym:pv:params"] + [
        '1\t2\t2026-03-01 10:00:00\t0\t"'
        + json.dumps({"__ym": {"ecommerce": [action]}}).replace('"', '""')
        + '"'
        for action in actions
    ]
    hits = messages("\n".join(rows), timezone="UTC")
    assert [hit["EventType"] for hit in hits] == ["purchase", "add_to_cart", "other"]
    assert (hits[0]["purchaseID"], hits[0]["purchaseRevenue"]) == (["A-1"], ["19.99"])


@pytest.fixture(scope="module")
def pro(tmp_path_factory):
    return metrica_pro.exports(tmp_path_factory.mktemp("pro"))


@pytest.mark.parametrize("name", metrica_pro.FORMATS)
def test_metrica_pros_table_is_read_as_clickhouse_writes_it(pro, name):
    hits = messages(pro[name], "export")
    assert [(hit["EventType"], hit["Title"], hit["DeviceCategory"]) for hit in hits] == [
        ("pageview", "\"Men's\tshoes", "2"),
        ("purchase", "C:\\new", "3"),
        ("link", "Каталог", "2"),
    ]
    expected = {
        "WatchID": "18446744073709551002",
        "ClientID": "1771234567890123456",
        "IPAddress": "203.0.113.7",
        "Browser": "chrome",
        "ScreenWidth": "390",
        "LastTrafficSource": "ad",
        "GoalsReached": ["7"],
        "ParsedParamsKey1": ["it's", "C:\\new"],
        "purchaseID": ["P-1"],
        "purchaseRevenue": ["19.99"],
        "productName": ['1/2" pipe'],
    }
    assert {key: hits[1][key] for key in expected} == expected
    assert hits[1]["UTCEventTime"].startswith(("2026-03-05 10:00:02", "1772704802"))
