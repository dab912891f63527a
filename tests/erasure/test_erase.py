"""`clickstream erase` through every layer, step by step: each test goes on from the one before."""

import shutil

import pytest

from clickstream.erasure.person import find_person, spell
from clickstream.pipeline.backups import back_up
from clickstream.warehouse.connection import DATABASES, open_warehouse
from tests.conftest import run_cli, scratch_settings
from tests.erasure.shop import hit, order, purge, send, soon, uid, visit
from tests.files.marts import build_green
from tests.runtime.wire import listening

pytestmark = pytest.mark.slow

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
    # A guest's order, and messages that ODS rejects.
    *order("ANNA-3", None, email=EMAIL),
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
MENTIONS = [
    *order("TOM-1", "tom", note=f"packed by {EMAIL}", total=7),
    *hit(903, 5, URL="https://shop.example/?to=anna%40example.com"),
]
#: An event of hers whose device has yet to arrive, and which is nobody's so far.
UNCLAIMED = [message for message in visit(4, PHONE) if message[0] != "device_events"]


@pytest.fixture(scope="module")
def shop(make_warehouse):
    """Built, with a table of the team's own in `history`, and backed up."""
    with make_warehouse(kafka=False) as warehouse:
        send(warehouse, [*OTHERS[:4], *ANNA, *MENTIONS, *UNCLAIMED, *OTHERS[4:]])
        build_green(warehouse)
        warehouse.client.command(
            f"create table {warehouse.table('history', 'notes')} engine MergeTree order by order_id as "
            "select order_id, [note] as notes from values('order_id String, note String', "
            f"('ANNA-1', 'a gift'), ('TOM-1', 'packed by {EMAIL}'))"
        )
        back_up(warehouse, "before.tar")
        yield warehouse


def stored_rows(warehouse, *databases):
    """Every row of every table, as sorted text."""
    names = {warehouse.database(name): name for name in databases}
    tables = "select database, name from system.tables where engine like '%MergeTree' and database in "
    return {
        f"{names[database]}.{name}": sorted(
            row for (row,) in warehouse.rows(f"select toString(tuple(*)) from `{database}`.`{name}`")
        )
        for database, name in warehouse.rows(tables + str(tuple(names)))
    }


def holding(warehouse, texts):
    """The tables, seeds aside, in whose rows any of the texts stands, in any case."""
    return {
        name
        for name, rows in stored_rows(warehouse, *set(DATABASES) - {"ref"}).items()
        if any(text in row.lower() for row in rows for text in texts)
    }


def rows_of_others(warehouse):
    marks = (JOANNA, BORIS, "J-1", "B-1", "B-2", "'42'", "('4'", "garbage", "ad-11", "ad-12", "113.11x")
    return {
        name: [row for row in rows if any(mark in row for mark in marks)]
        for name, rows in stored_rows(warehouse, "stg", "ods", "dds", "history").items()
        if name != "history.rfm_segment"  # Scores are ranks, so they move when a customer goes.
    }


def one(warehouse, what, database, table):
    return warehouse.rows(f"select {what} from {warehouse.table(database, table)}")[0][0]


def totals(warehouse):
    return one(warehouse, "sum(events)", "dm", "daily_traffic"), one(
        warehouse, "sum(revenue)", "dm", "revenue_daily"
    )


@pytest.mark.parametrize("given", [USER, " ANNA@example.com"])
def test_either_name_leads_to_the_whole_person(shop, given):
    assert find_person(shop, spell(shop, [given], [])).ids == {
        *(f"user:{user}" for user in (USER, EMAIL)),
        *(f"cookie:{cookie}" for cookie in (LAPTOP, PHONE, OFFICE)),
        *(f"order:ANNA-{n}" for n in (1, 2, 3)),
    }


def test_erase_lists_and_asks_and_refuses_an_id_of_nobody(shop):
    declined = run_cli(shop.settings, "erase", "--user-id", USER, input="n\n")
    assert declined.returncode == 1
    assert all(text in declined.stdout for text in (USER, EMAIL, PHONE, "ANNA-3", "history.order_status"))
    assert "No table holds that id" in run_cli(shop.settings, "erase", "--user-id", "anna", "--yes").stderr
    assert "placeholder" in run_cli(shop.settings, "erase", "--client-id", "00", "--yes").stderr
    assert one(shop, "count()", "meta", "erasure") == 0


def test_erase_leaves_nothing_of_her_and_all_of_the_others_and_no_statement_names_her(shop):
    stored = shop.table("audit", "some_test")
    shop.client.command(f"create table {stored} engine = MergeTree order by () as select 'ANNA-1' as field")
    everywhere = holding(shop, HERS)
    assert {name.partition(".")[0] for name in everywhere} >= {"stg", "ods", "dds", "dm", "history", "audit"}
    assert {"ods.hit_deliveries", "history.rfm_segment"} <= everywhere
    others = rows_of_others(shop)

    with listening(shop) as (settings, statements):
        result = run_cli(settings, "erase", "--user-id", USER, "--user-id", "typo", "--yes")
    assert result.returncode == 0, result.output
    for line in (
        f"Removed {len(ANNA)} messages",
        "mentions in 2 other",
        "not recorded: typo",
        "Verified: no table",
    ):
        assert line in result.stdout
    assert "not green" not in result.stdout, result.stdout
    assert holding(shop, HERS) == set()
    assert rows_of_others(shop) == others
    assert totals(shop) == (5, 307)
    assert shop.rows(f"select * from {shop.table('history', 'notes')}") == [("TOM-1", ["packed by [erased]"])]

    assert any("sipHash128ReferenceKeyed" in statement for statement in statements)
    files = [
        *(shop.settings.home / "dbt" / "logs").glob("*.log"),
        *(shop.settings.home / "backups").glob("*.json"),
    ]
    written = "\n".join([*statements, *(path.read_text() for path in files)]).lower()
    assert [text for text in (*HERS, "anna@", "typo") if text in written] == []
    assert "erased before" in run_cli(shop.settings, "erase", "--user-id", EMAIL, "--yes").stdout


def test_a_restore_of_an_older_backup_does_not_bring_her_back(shop, tmp_path):
    shutil.copytree(shop.settings.home / "backups", tmp_path / "backups")
    shutil.copytree(shop.settings.home / "dbt", tmp_path / "dbt")  # Spares dbt a full parse.
    with open_warehouse(scratch_settings(tmp_path, prefix=shop.settings.prefix, kafka=False)) as restored:
        result = run_cli(restored.settings, "restore", "before.tar")
        assert (result.returncode, "later erasures" in result.stdout) == (0, True), result.output
        assert holding(restored, HERS) == set()
        assert (rows_of_others(restored), totals(restored)) == (rows_of_others(shop), totals(shop))


def test_plain_dbt_purges_her_replays_and_keeps_her_return_and_the_typos_order(shop):
    returning = [*order("NEW-1", USER, created_at=soon(), total=20), *order("NEW-2", "typo", total=30)]
    send(shop, [*ANNA, *MENTIONS, *returning])
    purge(shop)
    assert holding(shop, HERS[2:]) == set()
    assert one(shop, "sumIf(rows_removed, reason = 'erased')", "meta", "removal") == 2 * len(ANNA)


def test_under_a_closed_gate_a_cookie_goes_and_so_does_the_event_of_her_late_device(shop):
    send(shop, [*visit(20, None)[:1], *visit(4, PHONE)[2:3]])
    result = run_cli(shop.settings, "erase", "--client-id", BORIS, "--client-id", "042", "--forever", "--yes")
    assert (result.returncode, "events gate is closed" in result.stdout) == (0, True), result.output
    assert holding(shop, [BORIS, "boris@", uid("e", 12), PHONE, uid("e", 4), uid("c", 4)]) == set()
    assert one(shop, "arraySort(groupArray(client_id))", "dm", "user_daily_metrics") == ["5", JOANNA]
    # Boris's orders stay, and the money gate has let the two new ones through.
    assert totals(shop)[1] == 357
