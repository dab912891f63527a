"""One message must not hurt the rest. Hostile and random messages share one build, in an engine of 1 GiB.

PROPERTY_SEED chooses the random ones.
"""

import json
import os
import random
from collections import Counter

import pytest

from clickstream.core.sources import declarations
from clickstream.warehouse.connection import open_warehouse
from tests.conftest import scratch_settings
from tests.warehouse.shop import Shop, action, encoded, hit, order, purchase
from tests.warehouse.trackers import TRACKERS

TIME, FUTURE = "2026-03-01 10:00:00", "2099-01-01 10:00:00"
HUGE_LINE = [{"sku": "KIT-101", "qty": 4294967295, "price": "25000000.00"}]


def many(count):
    return {
        "EventType": "purchase",
        "purchaseID": [f"p{n}" for n in range(count)],
        "purchaseRevenue": [1] * count,
    }


REJECTED = {
    "too many purchases": (hit(10, TIME, **many(20_000)), "too_large"),
    "one purchase too many": (hit(11, TIME, **many(5_001)), "too_large"),
    "a long text": (hit(12, TIME, Title="x" * 65_537), "too_large"),
    "a long id in a list": (hit(13, TIME, purchaseID=["x" * 513]), "too_large"),
    "a long message": (hit(14, TIME, unknown="x" * 900_000), "too_large"),
    "a long id": (order("x" * 513, TIME, 1), "too_large"),
    "both clocks in 2099": (hit(15, FUTURE, received_at=FUTURE), "time_out_of_range"),
    "a version in 2099": (order("o1", TIME, 99, updated_at=FUTURE, received_at=FUTURE), "bad_version"),
    "an amount of 10^12": (order("rich", TIME, "1000000000000"), "bad_total"),
}
KEPT = [
    *hit(1, TIME, **many(5_000)),
    *hit(2, TIME, Title="x" * 65_536),
    *hit(3, TIME, Title="whole \U0001f600, cut \ud83d"),
    *hit(4, TIME, received_at=FUTURE),
    *order("o1", TIME, "10.00", "ann"),
    *order("overflow", TIME, "5.00", "ann", items=HUGE_LINE),
]
ODD_VALUES = [
    None, True, "", " ", "null", "0", 0, -1, 2**31, 2**63, 2**64, -(2**63), 1e308, 0.005, "999999999999.99", "-999999999999.99",
    "nan", float("nan"), float("inf"), "\0", "\ud83d", "%", "%ff%00", "'\\", "{}", "[" * 2000, "😀" * 100, [], {}, [None], [[1]], {"a": {"b": []}},
    ["999999999999.99"] * 300, HUGE_LINE, [{"sku": "", "qty": 999, "price": "999999999.99"}] * 300, "1970-01-01 00:00:00", "9999-12-31 23:59:59",
    "0000-00-00", FUTURE, "2000-01-01 00:00:00", 1772359200, "http://", "https://xn--/#/?%=&&", "https://" + "a." * 3000, "Mozilla/5.0 (" + ";" * 5000,
]  # fmt: skip


def sound_messages(n):
    """Of every topic, and apart from the cases above in keys and in time."""
    time = "2026-02-01 10:00:00"
    return [
        *action(n, time, purchase_id=[f"t{n}"], purchase_revenue=[1], browser_user_agent="Mozilla/5.0"),
        *purchase(1000 + n, time, 1000 + n, f"f{n}", 1, Referer="https://example.com/"),
        *(
            message
            for name, tell in TRACKERS.items()
            for message in tell(
                f"{name}{n}", time, f"c{n}", event="purchase", order_id=f"{name}{n}", amount=1, sku="a"
            )
        ),
        *order(f"f{n}", time, 1, f"u{n}", items=[{"sku": "a", "qty": 1, "price": 1}]),
    ]


def damaged(chance, topic, body):
    """A value anywhere in the message is swapped for an odd one, a declared field is added, or bytes are cut."""
    if isinstance(body, str) and chance.random() < 0.7:
        cells = body.split("\t")
        cells[chance.choice([n for n, cell in enumerate(cells) if cell])] = json.dumps(
            chance.choice(ODD_VALUES)
        ).strip('"')
        return "\t".join(cells)
    if isinstance(body, str) or chance.random() < 0.15:
        text = encoded(body)
        cut = chance.randrange(1, len(text))
        return text[:cut] + chance.randbytes(chance.randrange(3)) + text[cut + chance.randrange(40) :]
    place = body = json.loads(json.dumps(body))
    key = chance.choice([*body, *body, *declarations()[topic].meta["fields"]])
    while (
        isinstance(inner := place.get(key) if isinstance(place, dict) else place[key], dict | list) and inner
    ):
        if chance.random() < 0.3:
            break
        place, key = inner, chance.choice(list(inner) if isinstance(inner, dict) else range(len(inner)))
    place[key] = chance.choice(ODD_VALUES)
    return body


def is_known_money(body):
    """A new status or currency rightly closes the money gate, and its marts would then go untried."""
    text = encoded(body)
    return b'"status": "paid",' in text and b"currency" not in text


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    chance = random.Random(os.environ.get("PROPERTY_SEED", "0"))
    fuzz = [(topic, damaged(chance, topic, body)) for n in range(400) for topic, body in sound_messages(n)]
    fuzz = [(topic, body) for topic, body in fuzz if topic != "orders" or is_known_money(body)]
    messages = [*KEPT, *(message for (message,), _ in REJECTED.values()), *fuzz]
    settings = scratch_settings(tmp_path_factory.mktemp("capped"), memory=2**30, kafka=False, timezone="UTC")
    with open_warehouse(settings) as warehouse:
        shop = Shop(warehouse)
        shop.send(messages)
        shop.sent, shop.outcome = Counter(topic for topic, _ in messages), shop.build(max_orphan_share=1)
        yield shop


@pytest.mark.parametrize("case", REJECTED)
def test_a_message_past_a_limit_is_rejected(shop, case):
    ((topic, body),), reason = REJECTED[case]
    errors = shop.warehouse.table("ods", f"{declarations()[topic].ods_table}_errors")
    start = {"start": json.dumps(body)[:200]}
    assert shop.warehouse.rows(
        f"select error from {errors} where startsWith(raw, {{start:String}})", start
    ) == [(reason,)]


def test_messages_at_the_limits_count(shop):
    assert (
        shop.value("select count() from {dds}.purchase where event_id = '1' and source = 'metrica'") == "5000"
    )
    assert shop.rows(
        "select left(Title, 30), parse_errors from {ods}.hit_v where WatchID in (2, 3, 4) order by WatchID"
    ) == [("x" * 30, "[]"), ("whole \U0001f600, cut ", "[]"), (None, "['received_at']")]
    assert shop.rows(
        "select order_id, total, parse_errors from {ods}.order_v where user_id = 'ann' order by 1"
    ) == [*[("o1", "10", "[]"), ("overflow", "5", "['items']")]]
    assert shop.value("select sum(revenue) from {dm}.revenue_daily where order_date = '2026-03-01'") == "15"
    assert shop.value("select max(event_date) <= today() + 1 from {dm}.day_status") == "1"


def test_whatever_arrives_the_build_is_green_and_the_accounting_adds_up(shop):
    shop.outcome.green()
    for topic, sent in shop.sent.items():
        table = declarations()[topic].ods_table
        accepted = f"select sum(current_rows + cancelled_rows + superseded_rows) from {{ods}}.key_daily where table_name = '{table}'"
        counts = int(shop.value(accepted)), int(shop.value(f"select count() from {{ods}}.{table}_errors"))
        assert (sum(counts), min(counts) > 0) == (sent, True), topic
