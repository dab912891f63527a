"""Shops' exports: rows that are orders, items or refunds become one message for each order."""

import csv
import io
import json
from datetime import datetime

import pytest

from clickstream.files.options import Refusal
from tests.files.reading import as_csv, as_workbook, as_zip, messages, read_file, story

SHOPIFY, WOOCOMMERCE = story("shopify_orders.csv"), story("woocommerce_orders.json")
AT = "2026-03-01T10:00Z"


def orders(content, *names, **options):
    """The named fields of each order, and its items as (sku, qty, price)."""
    return [
        (
            *map(order.get, names),
            [(item["sku"], item["qty"], item["price"]) for item in order.get("items", [])],
        )
        for order in messages(content, "export", **options)
    ]


def table(header, *rows):
    """Paid orders of one moment, whose rows start with their ids."""
    return f"status,created_at,order_id,{header}\n" + "".join(f"paid,{AT},{row}\n" for row in rows)


FIRST_ITEMS, SECOND_ITEMS = [("TEE-1", "1", "30.00"), ("CAP-1", "1", "20.00")], [("TEE-1", "3", "30.00")]


@pytest.mark.parametrize(
    "pack", [str, lambda text: as_zip({"a/orders_export_1.csv": text, "__MACOSX/a.csv": "x"})]
)
def test_shopify(pack):
    names = "order_id", "user_id", "status", "total", "tax", "refunded", "cancelled_at"
    assert orders(pack(SHOPIFY), *names) == [
        ("#1001", "ann@mail.example", "paid", "55.00", "0.00", "0.00", None, FIRST_ITEMS),
        ("#1002", "bob@mail.example", "partially_refunded", "100.00", "10.00", "30.00", None, SECOND_ITEMS),
        (
            "#1003",
            "bob@mail.example",
            "voided",
            "20.00",
            "0.00",
            "0.00",
            "2026-04-06 17:30:00+02:00",
            FIRST_ITEMS[1:],
        ),
    ]


def test_shopify_exports_joined_end_to_end_do_not_double_the_items():
    later = SHOPIFY.replace(",paid,", ",refunded,")
    assert orders(SHOPIFY + later, "status")[:2] == [("paid", FIRST_ITEMS), ("refunded", FIRST_ITEMS)]


def test_shopify_tells_a_test_by_its_gateway_and_its_subtotal_is_after_the_discount():
    first, second, *_ = csv.DictReader(io.StringIO(SHOPIFY))
    first |= {"Payment Method": "(for testing) Bogus Gateway", "Subtotal": "45.00", "Discount Amount": "5.00"}
    assert orders(as_csv([first, second]), "is_test", "items_total", "discount") == [
        ("1", "50.00", "5.00", FIRST_ITEMS)
    ]


@pytest.mark.parametrize("content", [WOOCOMMERCE, "\n".join(map(json.dumps, json.loads(WOOCOMMERCE)))])
def test_woocommerce_rest_is_utc_whatever_the_zone_and_a_guest_is_an_address(content):
    names = "order_id", "user_id", "created_at", "updated_at", "delivery", "tax", "refunded"
    assert orders(content, *names, timezone="Asia/Tokyo")[:2] == [
        ("1001", "501", "2026-04-06T10:05:00Z", "2026-04-06T10:45:00Z", "5.00", "0.00", None, FIRST_ITEMS),
        (
            "1002",
            "bob@mail.example",
            "2026-04-06T14:05:00Z",
            "2026-04-06T14:45:00Z",
            "0.00",
            "10.00",
            "30.00",
            SECOND_ITEMS,
        ),
    ]


PLUGIN = "order_id,order_number,order_date,status,order_total,order_currency,customer_id,billing_email,"
PLUGIN_ROW = f"77,1001,{AT},wc-processing,55,USD,0,a@b.example,"
WOOCOMMERCE_CSV = {
    "a row for each item": (
        "Order Number,Order Status,Order Date,Email (Billing),Order Refund Amount,Order Total Amount,"
        "SKU,Item #,Quantity (- Refund),Item Cost,Discount Amount\n"
        f"1001,processing,{AT},a@b.example,7,55,TEE-1,1,1,30.00,\n"
        f"1001,processing,{AT},a@b.example,7,55,CAP-1,2,1,20.00,\n"
    ),
    "packed items": (
        f"{PLUGIN}refund_items,line_item_1,line_item_2,line_item_3\n{PLUGIN_ROW}"
        "amount:5|reason:late; torn;amount:2|reason:,"
        "name:Tee; red|sku:TEE-1|quantity:1|total:27|sub_total:30,"
        "name:Cap|sku:CAP-1|quantity:1|total:20,\n"
    ),
    "numbered items": (
        f"{PLUGIN}refunded_total,"
        + ",".join(f"Product Item {n} {part}" for n in (1, 2) for part in ("SKU", "Quantity", "Subtotal"))
        + f"\n{PLUGIN_ROW}7,TEE-1,1,30,CAP-1,1,20\n"
    ),
}


@pytest.mark.parametrize("content", WOOCOMMERCE_CSV.values(), ids=WOOCOMMERCE_CSV)
def test_woocommerce_plugins(content):
    assert orders(content, "order_id", "user_id", "status", "total", "refunded") == [
        ("1001", "a@b.example", "processing", "55", "7", FIRST_ITEMS)
    ]


def test_woocommerce_analytics_has_a_row_for_each_refund():
    content = (
        "Date,Order #,Status,Customer,Customer type,Product(s),Items sold,Net sales\n"
        "2026-03-09 08:00:00,1002,completed,Bob,new,1× Tee,-1,-30\n"
        "2026-03-01 10:00:00,1002,completed,Bob,new,3× Tee,3,90\n"
    )
    assert orders(content, "order_id", "created_at", "total", "refunded", timezone="UTC") == [
        ("1002", "2026-03-01 10:00:00", "90", "30", [])
    ]


A, B = ("A", "2", "10"), ("B", "1", "5")
#: Each gives (total, refunded, items) of each order.
ASSEMBLED = {
    "the order's total on each row, and rows apart": (
        table("total,sku,quantity,price", "1,27,A,2,10", "2,5,B,1,5", "1,27.00,B,1,5"),
        [("27", None, [A, B]), ("5", None, [B])],
    ),
    "only the first row names the order": (
        table("total,sku,qty,price", "1,27,A,2,10") + ",,,,B,1,5\n",
        [("27", None, [A, B])],
    ),
    "no total": (
        table("sku,qty,unit price,shipping,discount", "1,A,2,10,4,1", "1,B,1,5,4,2"),
        [("26", None, [A, B])],
    ),
    "the total is the item's": (
        table("sku,qty,price,total", "1,A,2,10,20", "1,B,1,5,5"),
        [("25", None, [A, B])],
    ),
    "a row of totals": (
        table("sku,qty,price,total", "1,A,2,10,20", "1,B,1,5,5") + ",,Total,,3,15,25\n",
        [("25", None, [A, B]), ("25", None, [(None, "3", "15")])],
    ),
    "two items that cost the same": (
        table("sku,qty,price,total", "1,B,1,5,5", "1,B,1,5,5"),
        [("10", None, [B, B])],
    ),
    "an item's total and no price": (
        table("sku,qty,total", "1,A,2,20", "1,B,1,5"),
        [("25", None, [("A", "2", "10.00"), ("B", "1", "5.00")])],
    ),
    "two refunds under the order's id": (table("total", "1,-10", "1,100", "1,-10"), [("100", "20", [])]),
    "an order and its refund, both repeated": (
        table("total", "1,100", "1,-10", "1,100", "1,-10"),
        [("100", "10", [])] * 2,
    ),
    "a refund with an id of its own": (
        table("total,type,parent_id", "9,30,refund,1", "1,100,order,0", "8,-5,,1", "2,7,renewal,1"),
        [("100", "35", []), ("7", None, [])],
    ),
    "a refund that the order names too": (table("total,refunded", "1,100,30", "1,-30,"), [("100", "30", [])]),
    "a row with nothing but the refunded amount": (
        table("total,refunded", "1,100,", "1,,30"),
        [("100", "30", [])],
    ),
    "items without prices": (table("total,product", "1,27,Tee", "1,27,Cap"), [("27", None, [])]),
    "a returned item": (table("sku,qty,price", "1,A,2,10", "1,A,-1,10"), [("20", "10", [A])]),
    "a refund of two items": (
        table("total,sku,qty,price", "1,27,A,2,10", "1,27,B,1,5", "1,-15,A,-1,10", "1,-15,B,-1,5"),
        [("27", "15", [A, B])],
    ),
    "a discount among the items": (
        table("sku,qty,price", "1,A,2,10", "1,OFF,1,-3"),
        [("17", None, [A, ("OFF", "1", "-3")])],
    ),
    "two versions": (
        table("updated_at,sku,qty,price", f"1,{AT},A,2,10", "1,2026-03-02T10:00Z,B,1,5"),
        [("20", None, [A]), ("5", None, [B])],
    ),
}


@pytest.mark.parametrize(("content", "expected"), ASSEMBLED.values(), ids=ASSEMBLED)
def test_rows_become_orders(content, expected):
    assert orders(content, "total", "refunded") == expected
    rows = [{key: cell for key, cell in row.items() if cell} for row in csv.DictReader(io.StringIO(content))]
    assert orders(json.dumps(rows), "total", "refunded") == expected


def test_a_refund_on_a_json_line_of_its_own_reduces_its_order():
    order = {"order_id": 1, "status": "paid", "created_at": AT, "total": 100}
    lines = [json.dumps(order), "{broken", json.dumps(order | {"status": "refunded", "total": -30})]
    (_, whole), broken = read_file("\n".join(lines), "export")[1]
    assert (json.loads(whole)["refunded"], broken) == ("30", (2, "{broken"))


def test_an_item_keeps_the_cells_of_its_row():
    (order,) = messages(table("sku,price,title", "1,A,10,Tee", "1,B,5,Cap"))
    assert (order["title"], order["items"][1]["title"]) == ("Tee", "Cap")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (table("total,type,parent_id", "2,5,,", "9,-30,refund,1"), "refunds order '1', which the file lacks"),
        (table("sku,qty,price,total", "1,A,2,10,18", "1,B,1,5,4"), "--map line_total=COLUMN"),
        (table("total", "1,5") + f"refunded,{AT},2,-30\n", "refunds order '2', which the file lacks"),
        (table("sku,price,user_id", "1,A,10,ann", "1,B,5,bob"), "another user_id than on line 2"),
    ],
)
def test_rows_that_make_no_one_order_are_refused(content, cause):
    with pytest.raises(Refusal) as caught:
        read_file(content)
    assert (cause in caught.value.cause, caught.value.line) == (True, 3)


def test_a_column_of_currencies_allows_several():
    content = table("total,order_currency,test", "1,$10,USD,yes", "2,¥1500,JPY,")
    assert orders(content, "total", "currency", "is_test") == [
        ("10", "USD", "1", []),
        ("1500", "JPY", None, []),
    ]


@pytest.mark.parametrize(
    "content",
    [
        f"order_id,date,total,currency\n1,{AT},5,EUR\n",
        json.dumps({"order_id": "1", "date": AT, "total": "5", "currency": "EUR"}),
    ],
)
def test_set_supplies_only_what_the_file_lacks(content):
    constants = {"status": "paid", "currency": "USD", "delivery": "1,50", "EventType": "x"}
    assert messages(content, "export", constants=constants) == [
        {
            "order_id": "1",
            "created_at": AT,
            "total": "5",
            "currency": "EUR",
            "status": "paid",
            "delivery": "1.50",
        }
    ]


def test_a_workbook_has_typed_cells_and_its_own_row_numbers():
    rows = [
        [],
        [None, "Sales in March"],
        [None, "Order ID", "Status", "Created at", "Total", "Test"],
        [None, 1001, "paid", datetime(2026, 3, 1, 10, 0, 1), 1.234, True],
        [],
        [None, "007", "paid", datetime(2026, 3, 2), 0.1 + 0.2, False],
    ]
    topic, found = read_file(as_workbook(Sales=rows), "export", timezone="UTC")
    assert (topic, [line for line, _ in found]) == ("orders", [4, 6])
    assert [list(json.loads(message).values()) for _, message in found] == [
        ["1001", "paid", "2026-03-01 10:00:01", "1.2340", "1"],
        ["007", "paid", "2026-03-02", "0.3", "0"],
    ]
    rows[3][4] = "1.234"
    with pytest.raises(Refusal, match="--decimal"):
        read_file(as_workbook(Sales=rows), "export", timezone="UTC")
    with_commas = messages(as_workbook(Sales=rows), "export", timezone="UTC", decimal="comma")
    assert [order["total"] for order in with_commas] == ["1234", "0.3"]
    rows[3][1] = 5880000010011234567
    with pytest.raises(Refusal, match="lost digits"):
        read_file(as_workbook(Sales=rows), "export", timezone="UTC")
