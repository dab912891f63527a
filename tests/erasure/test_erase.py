"""Erasure, step by step on one warehouse: each test goes on from the one before."""

import pytest

from clickstream.erasure import traces
from clickstream.erasure.person import Person, find_person
from clickstream.pipeline.building import WITHOUT_UNIT_TESTS
from clickstream.warehouse.connection import DATABASES
from clickstream.warehouse.dbt import run_dbt_or_fail
from tests.conftest import run_cli
from tests.erasure.shop import hit, order, send, uid, visit
from tests.files.marts import build_green, contents

USER, EMAIL = "anna'42 {{ 1 }} %s", "anna@example.com"
LAPTOP, PHONE, OFFICE = uid("a", 1), uid("a", 2), 17712345678901234567
ANNA = [
    *visit(1, LAPTOP, EMAIL, order="#ANNA-1"),
    *visit(2, LAPTOP.upper()),
    *visit(3, PHONE, "Anna@Example.com"),
    *hit(901, OFFICE, EventType="purchase", purchaseID=["ANNA-2"]),
    *hit(902, str(OFFICE)),
    *order("ANNA-1", USER),
    *order("ANNA-2", None, updated_at="2026-03-01 09:59:00"),
    *order("ANNA-2", USER),
    # A guest's order, a link from a newsletter, and messages that ODS rejects.
    *order("ANNA-3", None, email=EMAIL),
    *hit(903, 5, URL="https://shop.example/?to=anna%40example.com"),
    *hit(904, OFFICE, UTCEventTime="never"),
    ("device_events", f'{{"user_custom_id": "{EMAIL}", "os": '),
    ("orders", f'{{"user_id": "{USER}", "total": '),
]
#: Nothing of hers may be left: her ids, and what came only with them.
HERS = [
    *("anna'", "anna\\'", '"anna@', "'anna@", "anna%40", "anna-", LAPTOP, PHONE, str(OFFICE)),
    *(text for n in (1, 2, 3) for text in (uid("e", n), uid("c", n), f"ad-{n}-x", f"113.{n}x")),
]
JOANNA, BORIS = uid("b", 1), uid("b", 2)
OTHERS = [
    *visit(11, JOANNA, "joanna@example.com", order="J-1"),
    *visit(12, BORIS, "boris@example.com", order="B-1"),
    *hit(911, 42, EventType="purchase", purchaseID=["B-2"]),
    *order("J-1", "42"),
    *order("B-1", "4"),
    *order("B-2", "4"),
    ("hits", "garbage"),
]


@pytest.fixture(scope="module")
def shop(make_warehouse):
    with make_warehouse() as warehouse:
        send(warehouse, [*OTHERS[:4], *ANNA, *OTHERS[4:]])
        build_green(warehouse)
        yield warehouse


def holding(warehouse, texts):
    """The tables and views in whose rows any of the texts stands, in any case. Mutations keep their SQL."""
    tables = contents(warehouse, *DATABASES)
    tables["system.mutations"] = [
        command for (command,) in warehouse.rows("select command from system.mutations")
    ]
    return {
        name for name, rows in tables.items() if any(text in row.lower() for row in rows for text in texts)
    }


def rows_of_others(warehouse):
    marks = (JOANNA, BORIS, "J-1", "B-1", "B-2", "'42'", "('4'", "garbage", "ad-11", "ad-12", "113.11x")
    return {
        name: [row for row in rows if any(mark in row for mark in marks)]
        for name, rows in contents(warehouse, "stg", "ods", "dds", "dm", "history").items()
    }


def one(warehouse, sql, database, table):
    return warehouse.rows(sql.format(warehouse.table(database, table)))[0][0]


@pytest.mark.parametrize("given", [USER, " ANNA@example.com"])
def test_either_name_leads_to_the_whole_person(shop, given):
    assert find_person(shop, [given], []) == Person(
        {USER, EMAIL}, {LAPTOP, PHONE, str(OFFICE)}, {"ANNA-1", "ANNA-2", "ANNA-3"}
    )


def test_a_shared_cookie_or_login_leads_to_nobody_else(warehouse):
    family, own = uid("f", 1), uid("f", 2)
    send(
        warehouse,
        [
            *visit(1, family, "mum@example.com", order="M"),
            *visit(2, family, "son@example.com", order="S"),
            *visit(3, own, "guest", order="S-2"),
            *visit(4, uid("f", 3), "guest", order="X"),
            *order("M", "mum"),
            *order("S", "son"),
            *order("S-2", "son"),
            *order("X", "stranger"),
        ],
    )
    neighbours = {"mum", "mum@example.com", "son@example.com", "guest"}
    assert find_person(warehouse, ["son"], []) == Person({"son"}, {family, own}, {"S", "S-2"}, neighbours)


def test_erase_lists_and_asks_and_records_no_unknown_id(shop):
    declined = run_cli(shop.settings, "erase", "--user-id", USER, input="n\n")
    assert declined.returncode == 1
    assert all(text in declined.stdout for text in (USER, EMAIL, PHONE, "ANNA-3", "history.order_status"))
    assert "No table holds that id" in run_cli(shop.settings, "erase", "--user-id", "anna", "--yes").stderr
    assert one(shop, "select count() from {}", "meta", "erasure") == 0


def test_erase_leaves_nothing_of_her_and_all_of_the_others(shop):
    stored = shop.table("audit", "some_test")
    shop.client.command(f"create table {stored} engine = MergeTree order by () as select 'ANNA-1' as field")
    everywhere = holding(shop, HERS)
    assert {name.partition(".")[0] for name in everywhere} >= {"stg", "ods", "dds", "dm", "history", "audit"}
    assert {"ods.hit_errors", "history.rfm_segment"} <= everywhere
    others = rows_of_others(shop)

    result = run_cli(shop.settings, "erase", "--user-id", USER, "--yes")
    assert result.returncode == 0, result.output
    assert f"Removed {len(ANNA)} messages" in result.stdout
    assert "Verified" in result.stdout
    assert "not green" not in result.stdout
    assert holding(shop, HERS) == set()
    assert rows_of_others(shop) == others
    assert one(shop, "select sum(events) from {}", "dm", "daily_traffic") == 3
    assert one(shop, "select sum(revenue) from {}", "dm", "revenue_daily") == 300
    logs = "".join(path.read_text() for path in (shop.settings.home / "dbt" / "logs").glob("*.log"))
    assert EMAIL not in logs
    assert "erased before" in run_cli(shop.settings, "erase", "--user-id", EMAIL, "--yes").stdout


def test_plain_dbt_purges_her_replays(shop):
    others = rows_of_others(shop)
    send(shop, ANNA, via="kafka")
    assert traces.search(shop, Person({EMAIL})) != []
    # An event of a new click, whose device has yet to arrive, is nobody's so far.
    send(shop, [message for message in visit(4, PHONE) if message[0] != "device_events"])
    run_dbt_or_fail(shop, ["build", *WITHOUT_UNIT_TESTS])
    assert holding(shop, HERS) == set()
    assert rows_of_others(shop) == others
    assert one(
        shop, "select sum(rows_removed) from {} where reason = 'erased'", "meta", "removal"
    ) == 2 * len(ANNA)
    assert one(shop, "select sum(events) from {}", "dm", "daily_traffic") == 4


def test_a_late_device_takes_its_absorbed_event_with_it_and_makes_no_orphan(shop):
    send(shop, [message for message in visit(4, PHONE) if message[0] == "device_events"])
    build_green(shop)
    assert holding(shop, [*HERS, uid("e", 4), uid("c", 4)]) == set()
    assert one(shop, "select sum(events) from {}", "dm", "daily_traffic") == 3


def test_one_cookie_is_erased_under_a_red_gate_and_its_order_stays(shop):
    send(shop, visit(20, None)[:1])
    result = run_cli(shop.settings, "erase", "--client-id", BORIS, "--client-id", "042", "--yes")
    assert result.returncode == 0, result.output
    assert "orphan_gate" in result.stdout
    assert holding(shop, [BORIS, "boris@", uid("e", 12)]) == set()
    assert one(shop, "select groupArray(client_id) from {}", "dm", "user_daily_metrics") == [JOANNA]
    assert one(shop, "select arraySort(groupArray(user_id)) from {}", "dds", "order") == ["4", "4", "42"]
