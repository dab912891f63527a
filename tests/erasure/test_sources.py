"""Erasure in the sources whose ids are nested, computed or not in JSON at all."""

import json

import pytest

from tests.erasure.shop import TIME, erase, in_stg, order, purge, send, soon, texts
from tests.warehouse.trackers import SNOWPLOW, TRACKERS, contexts, described, ga4, segment, snowplow

pytestmark = pytest.mark.slow


@pytest.fixture
def warehouse(make_warehouse):
    with make_warehouse(timezone="UTC", kafka=False) as warehouse:
        yield warehouse


def journey(name, time, batch=""):
    """In each tracker: a login on one cookie, an order on another, and a bare view on each."""
    messages = order(f"{name}-1{batch}", name, created_at=time)
    for source, tell in TRACKERS.items():
        first, second = f"{source}.{name}.1{batch}", f"{source}.{name}.2{batch}"
        messages += [
            *tell(f"{first}a", time, first, login=name),
            *tell(f"{first}b", time, first),
            *tell(f"{second}a", time, second, event="purchase", order_id=f"#{name}-1{batch}", amount=5),
            *tell(f"{second}b", time, second),
            *tell(f"{second}c", time, None, login=name, event="refund"),
        ]
    return messages


def in_other_shapes(name):
    """Cookies and orders where the three formats also keep them. Each leads to a bare view."""
    app = described(f"{SNOWPLOW}/client_session", {"sessionIndex": 1, "userId": f"app.{name}"})
    row = {"event_id": f"row.{name}", "collector_tstamp": f"{TIME}.000 UTC", "domain_userid": f"row.{name}"}
    sale = {
        "contexts_com_snowplowanalytics_snowplow_ecommerce_transaction_1": [{"transaction_id": f"{name}-1"}]
    }
    phone = {
        "contexts_com_snowplowanalytics_snowplow_client_session_1": json.dumps([{"user_id": f"app.{name}"}])
    }
    # The device's clock is ten years fast, which its sentAt shows.
    clocks = {
        "timestamp": None,
        "originalTimestamp": "2036-03-01T10:00:00Z",
        "sentAt": "2036-03-01T10:00:00Z",
    }
    return [
        *snowplow(f"app.{name}", TIME, None, login=name, contexts=contexts(app)),
        ("snowplow_events", row | sale),
        ("snowplow_events", row | {"event_id": f"view.{name}"}),
        ("snowplow_events", row | {"event_id": f"phone.{name}", "domain_userid": None} | phone),
        *segment(f"fast.{name}", TIME, f"fast.{name}", properties={"orderId": f"{name}-1"}, **clocks),
        *segment(f"slow.{name}", TIME, f"fast.{name}", **clocks),
        *ga4(1, TIME, f"9.{name}", event="purchase", properties={"transaction_id": f"{name}-1"}),
        *ga4(2, TIME, f"9.{name}"),
    ]


def test_a_person_goes_from_snowplow_segment_and_ga4_however_late_and_may_come_back(warehouse):
    others = [*journey("bo", TIME), *in_other_shapes("bo")]
    # A cookie that means nobody is no part of the person who was seen with it.
    others += segment("nobody", TIME, "undefined")
    send(warehouse, [*journey("al", TIME), *segment("al", TIME, "undefined", login="al"), *others])
    erase(warehouse, ["al"])
    assert in_stg(warehouse) == texts(others)

    later = journey("al", soon(), "+")
    send(warehouse, [*journey("al", TIME), *in_other_shapes("al"), *later])
    purge(warehouse)
    assert in_stg(warehouse) == texts([*others, *later])
