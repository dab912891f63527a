"""Messages of Snowplow, Segment and GA4, each with what its format's specification makes of it."""

import json

from tests.warehouse.trackers import (
    SNOWPLOW,
    contexts,
    described,
    ga4,
    parameters,
    segment,
    snowplow,
    unstruct,
)

AT = "2026-03-01 10:00:00"
#: Name -> (messages, columns of dds.source_event_v)
READ = {}
#: (messages, error)
REJECTED = []


def reads(name, tell, fields, **columns):
    """The event is found again by its login, which is the case's name."""
    assert name not in READ
    READ[name] = tell(name, AT, login=name, **fields), columns


def changed(messages, change):
    return [(topic, change(body if isinstance(body, str) else json.dumps(body))) for topic, body in messages]


def _goods(ids, prices, quantities):
    return {"product_id": ids, "product_price": prices, "product_quantity": quantities}


_MUG = described(f"{SNOWPLOW}.ecommerce/product", {"id": "MUG", "price": 19.99, "quantity": 2})
_CAP = described(f"{SNOWPLOW}.ecommerce/product", {"id": "CAP", "name": "Кепка", "price": "5"})
_ORDER = described(
    f"{SNOWPLOW}.ecommerce/transaction", {"transaction_id": "7", "revenue": 44.98, "currency": "EUR"}
)
_APP = contexts(
    described(f"{SNOWPLOW}/client_session", {"userId": "install-1", "eventIndex": 3}, "1-0-2"),
    described(f"{SNOWPLOW}/mobile_context", {"osType": "android", "deviceModel": "Pixel 9"}, "1-0-3"),
)
_IN_AN_APP = {"cookie": None, "url": None, "user_agent": "okhttp/4.12.0"}

reads(
    "snowplow page",
    snowplow,
    {"mkt_source": "News", "mkt_network": "Microsoft", "derived_tstamp": "2026-03-01 09:59:58.125"}
    | {"page_title": 'A "quoted" \\n title', "dvce_screenwidth": 390, "geo_country": "DE"},
    event_type="page_view",
    utc="2026-03-01 09:59:58.125000",
    client_id="cookie",
    utm_source="News",
    click_id_name="msclkid",
    title='A "quoted" \\n title',
    screen_width=390,
    region_country="DE",
    properties={},
    purchase_id=[],
    product_id=[],
)
reads("snowplow collector's time", snowplow, {"derived_tstamp": None}, utc=f"{AT}.000000")
reads(
    "snowplow order",
    snowplow,
    {"event": "purchase", "contexts": contexts(_MUG, _ORDER, _CAP)},
    event_type="transaction",
    event_name="snowplow_ecommerce_action",
    purchase_id=["7"],
    purchase_revenue=[44.98],
    purchase_currency=["EUR"],
    product_name=["", "Кепка"],
    **_goods(["MUG", "CAP"], [19.99, 5], [2, None]),
)
reads(
    "snowplow first order format",
    snowplow,
    {"event_name": "transaction", "tr_orderid": "8", "tr_total": "10.50"},
    event_type="transaction",
    purchase_id=["8"],
    purchase_revenue=[10.5],
)
reads(
    "snowplow first item format",
    snowplow,
    {"event_name": "transaction_item", "ti_orderid": "8", "ti_sku": "MUG", "ti_price": 3.5, "ti_quantity": 3},
    purchase_id=[],
    **_goods(["MUG"], [3.5], [3]),
)
_ADDED = unstruct(f"{SNOWPLOW}/add_to_cart", {"sku": "MUG", "unitPrice": 3.5, "quantity": 1})
reads(
    "snowplow first cart format", snowplow, _ADDED | {"event": "add_to_cart"}, **_goods(["MUG"], [3.5], [1])
)
reads(
    "snowplow custom",
    snowplow,
    {"event": "video", "properties": {"id": 5, "seen": {"to": [1, 2]}, "muted": False, "none": None}},
    event_type="video",
    properties={"id": "5", "seen": '{"to":[1,2]}', "muted": "false"},
    product_id=[],
)
reads(
    "snowplow structured",
    snowplow,
    {"kind": "struct", "event_name": "event", "se_action": "play", "se_category": "video", "se_value": 1.5},
    event_type="play",
    properties={"category": "video", "value": "1.5"},
)
reads(
    "snowplow screen",
    snowplow,
    _IN_AN_APP
    | {"event": "screen_view", "properties": {"name": "Basket"}, "platform": "mob", "contexts": _APP},
    event_type="screen_view",
    client_id="install-1",
    site="shop",
    url_path="Basket",
    user_agent=None,
    device_category="mobile",
    operating_system_root="android",
    mobile_phone_model="Pixel 9",
)
reads("snowplow server", snowplow, _IN_AN_APP | {"platform": "srv"}, client_id=None, user_agent=None)
_SPIDER = described("com.iab.snowplow/spiders_and_robots", {"spiderOrRobot": True})
reads("snowplow spider", snowplow, {"derived_contexts": contexts(_SPIDER)}, is_bot=True)
_CUT = described("com.acme/cut", {"title": "\ud83d", "count": 2**70})
reads("snowplow odd entity", snowplow, {"contexts": contexts(_CUT, _ORDER)}, purchase_id=["7"])
reads("snowplow odd amount", snowplow, {"order_id": "9", "amount": 1e13}, purchase_revenue=[None])

_ROW = {"collector_tstamp": f"{AT} UTC", "app_id": "shop", "event_name": "snowplow_ecommerce_action"}
_SHOP = "com_snowplowanalytics_snowplow_ecommerce"
_ROW |= {
    f"unstruct_event_{_SHOP}_snowplow_ecommerce_action_1_0_2": '{"type": "add_to_cart"}',
    "unstruct_event_com_acme_video_1": None,
    f"contexts_{_SHOP}_product_1_0_0": json.dumps([_MUG["data"]]),
    f"contexts_{_SHOP}_transaction_error_1": [{"transaction_id": "no"}],
    "contexts_com_snowplowanalytics_snowplow_client_session_1": [{"user_id": "install-2"}],
}
reads(
    "snowplow table row",
    lambda name, _, login: [("snowplow_events", {"event_id": name, "user_id": login} | _ROW)],
    {},
    event_type="add_to_cart",
    utc=f"{AT}.000000",
    client_id="install-2",
    purchase_id=[],
    **_goods(["MUG"], [19.99], [2]),
)

_CLOCK = {"timestamp": None, "originalTimestamp": "2026-03-01T15:59:50+01:00"}
reads(
    "segment wrong clock",
    segment,
    _CLOCK | {"sentAt": "2026-03-01T15:00:00Z"},
    utc="2026-03-01 09:59:50.000000",
)
reads("segment never sent", segment, _CLOCK, utc="2026-03-01 14:59:50.000000")
reads(
    "segment page",
    segment,
    {"context": {"campaign": {"name": "Spring", "source": "news"}, "page": {"url": "https://a.example/x"}}}
    | {"cookie": 12345, "name": "Home", "properties": {"url": "https://a.example/canonical", "ab": 1}},
    event_type="page",
    client_id="12345",
    url="https://a.example/x",
    title="Home",
    utm_campaign="Spring",
    properties={"ab": "1"},
)
reads(
    "segment product",
    segment,
    {"event": "add_to_cart", "url": None, "properties": {"product_id": 17, "price": 1.1, "url": "/p/17"}},
    event_name="Product Added",
    url=None,
    **_goods(["17"], [1.1], [None]),
)
_LINES = [{"sku": "MUG", "product_id": "1", "price": "2.50", "quantity": 4}, {"product_id": "2"}]
reads(
    "segment order",
    segment,
    {
        "event": "purchase",
        "properties": {"order_id": 1001, "total": 12, "currency": "usd", "products": _LINES},
    },
    purchase_id=["1001"],
    purchase_revenue=[12],
    purchase_currency=["usd"],
    **_goods(["MUG", "2"], [2.5, None], [4, None]),
)
_PHONE = {
    "app": {"namespace": "com.shop"},
    "os": {"name": "iOS", "version": "18.1"},
    "userAgent": "CFNetwork/1",
}
reads(
    "segment screen",
    segment,
    {
        "type": "screen",
        "name": "Basket",
        "context": _PHONE | {"device": {"type": "ios", "model": "iPad13,1"}},
    },
    event_type="screen",
    url_path="Basket",
    site="com.shop",
    operating_system="iOS 18.1",
    device_category="tablet",
    user_agent=None,
)
_TRAITS = {"type": "identify", "cookie": None, "traits": {"email": "ann@mail.example"}}
reads("segment identify", segment, _TRAITS, event_type="identify", client_id=None, properties={})
reads("segment odd shapes", segment, {"context": "none", "event": "x", "properties": {"n": 2**70}}, url=None)

_FIRST_VISIT = {"traffic_source": {"source": "newsletter", "medium": "email", "name": "winter"}}
reads(
    "ga4 page",
    ga4,
    _FIRST_VISIT
    | {
        "geo": {"country": "Germany", "city": "(not set)"},
        "cookie": "123.4560",
        "properties": {"n": 3, "x": 0.5},
    }
    | {"device": {"category": "mobile", "web_info": {"browser": "Safari", "browser_version": "17.5"}}},
    client_id="123.4560",
    utc=f"{AT}.000000",
    url="https://shop.example/",
    utm_source=None,
    region_city=None,
    browser_major_version=17,
    purchase_id=[],
    properties={"test_id": "ga4 page", "n": "3", "x": "0.5"},
)
_TAGS = {"manual_source": "google", "manual_medium": "organic", "manual_campaign_name": "(organic)"}
reads(
    "ga4 tags made from a referrer",
    ga4,
    {"referer": "https://www.google.com/", "collected_traffic_source": _TAGS | {"gclid": "abc"}},
    utm_medium=None,
    click_id_name="gclid",
)
reads("ga4 tags", ga4, {"properties": {"source": "vk", "term": "(not set)"}}, utm_source="vk", utm_term=None)
_ITEMS = [{"item_id": "MUG", "item_name": "(not set)", "price": 19.99, "quantity": "2", "item_params": []}]
reads(
    "ga4 order",
    ga4,
    {
        "event": "purchase",
        "items": _ITEMS,
        "properties": {"transaction_id": 77, "value": 39.98, "currency": "EUR"},
    },
    purchase_id=["77"],
    purchase_revenue=[39.98],
    purchase_currency=["EUR"],
    product_name=[""],
    **_goods(["MUG"], [19.99], [2]),
)
reads(
    "ga4 screen",
    ga4,
    {
        "event": "screen_view",
        "url": None,
        "app_info": {"id": "com.shop"},
        "properties": {"firebase_screen": "Basket"},
    },
    site="com.shop",
    url_path="Basket",
)
reads("ga4 without consent", ga4, {"cookie": None, "items": None, "device": None}, client_id=None)


def _row(login, values, **fields):
    return ga4("", AT, login=login, event_params=parameters(values), **fields)


def _numbered(index):
    return {"batch_page_id": "1772359200000", "batch_ordering_id": "1", "batch_event_index": str(index)}


_AS_IN_PARQUET = {
    "event_timestamp": 1772359200_000000,
    "items": [{"item_id": "B"}, {"item_id": "A", "price": 3.0}],
}
#: Login -> GA4's rows, and the parameter `x` of the events that they are, in their order.
GA4_IDENTITIES = {
    "one batch": ([_row("one batch", {"x": n}, cookie="b", **_numbered(n)) for n in (10, 2, 2)], ["2", "10"]),
    "daily, then intraday": (
        [
            _row("daily, then intraday", {"x": "daily"}, cookie="d", is_active_user=True, **_numbered(1)),
            _row("daily, then intraday", {"x": "intraday"}, cookie="d", **_numbered(1)),
        ],
        ["daily"],
    ),
    "in any order": (
        [
            _row(
                "in any order",
                {"x": 1, "y": 2},
                cookie="o",
                items=[{"item_id": "A", "price": 3}, {"item_id": "B"}],
            ),
            _row("in any order", {"y": 2, "x": 1}, cookie="o", **_AS_IN_PARQUET),
        ],
        ["1"],
    ),
    "unnumbered": ([_row("unnumbered", {"x": 1, "y": n}, cookie="u") for n in (1, 2)], ["1", "1"]),
}

_MANY = [{"id": "a", "sku": "a", "item_id": "a"}] * 5001
for _tell in (snowplow, segment, ga4):
    REJECTED += [
        (_tell("early", "1970-01-01 00:00:07"), "time_out_of_range"),
        (_tell("far ahead", "2099-01-01 00:00:00"), "time_out_of_range"),
        (_tell("long cookie", AT, cookie="c" * 513), "too_large"),
        (_tell("long order", AT, order_id="1" * 513), "too_large"),
        (_tell("long address", AT, url="u" * 65537), "too_large"),
        (changed(_tell("cut", AT), lambda text: text[:60]), "bad_tsv" if _tell is snowplow else "bad_json"),
    ]
REJECTED += [
    (snowplow(None, AT), "bad_key"),
    (snowplow("x", AT, derived_tstamp="yesterday"), "bad_time"),
    (snowplow("x", AT, contexts='{"data": ['), "bad_json"),
    (changed(snowplow("x", AT), lambda line: line + "\t"), "bad_tsv"),
    (
        snowplow("x", AT, contexts=contexts(*(described(f"{SNOWPLOW}.ecommerce/product", p) for p in _MANY))),
        "too_large",
    ),
    ([("snowplow_events", '{"event_id": ')], "bad_json"),
    (segment(None, AT), "bad_key"),
    (segment("x", AT, timestamp=None), "bad_time"),
    (segment("x", AT, timestamp="12", originalTimestamp="2026-03-01T10:00:00Z"), "bad_time"),
    (segment("x", AT, properties={"products": _MANY}), "too_large"),
    ([("segment_events", b'{"messageId": "\xff"}')], "bad_json"),
    (ga4("x", AT, event_timestamp="1.7E+15"), "bad_time"),
    (ga4("x", AT, event_timestamp=str(2**64 + 1772359200_000000)), "bad_time"),
    (ga4("x", AT, event_name=None), "bad_event_name"),
    (ga4("x", AT, items=_MANY), "too_large"),
]
