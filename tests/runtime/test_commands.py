"""`build`, `status`, `query`, `env`, `init` and `reset`, and plain dbt, on one small shop."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from clickstream.delivery import deliver
from clickstream.pipeline.building import WITHOUT_UNIT_TESTS
from clickstream.warehouse.connection import DATABASES
from tests.conftest import ROOT, run_cli
from tests.runtime.support import count, hits, plain_dbt, warnings


def order(order_id, status, total):
    time = "2026-03-01 10:00:00"
    money = {"items_total": total, "total": total}
    return json.dumps(
        {"order_id": order_id, "status": status, "created_at": time, "updated_at": time, **money}
    )


def purchase(number, order_id, revenue):
    bought = {"EventType": "purchase", "purchaseID": [order_id], "purchaseRevenue": [revenue]}
    return json.dumps(json.loads(hits([number])[0]) | bought)


@pytest.fixture(scope="module")
def shop(make_warehouse):
    """A built warehouse, and what `clickstream build` printed."""
    with make_warehouse(kafka=False) as warehouse:
        messages = [*hits([1, 2, 3, 3]), "garbage", purchase(4, "1", "10.50"), purchase(5, "9", "1")]
        deliver(warehouse, "hits", messages, via="direct", load_id="")
        orders = [
            order("1", "paid", "10.50"),
            order("2", "paid", "1000"),
            order("[red]\x1b[2j", "new", "5"),
        ]
        deliver(warehouse, "orders", orders, via="direct", load_id="")
        yield warehouse, run_cli(warehouse.settings, "build", *WITHOUT_UNIT_TESTS)


def lines(result):
    return [" ".join(line.split()) for line in result.stdout.splitlines()]


def test_a_build_ends_with_its_summary(shop):
    _, build = shop
    assert (build.returncode, warnings(build.output)) == (0, []), build.output
    summary = lines(build)[lines(build).index("Topic STG deliveries ODS current Rejected Why") + 1 :]
    assert summary == [
        "hits 7 5 1 bad_json 1",
        "orders 3 3 0",
        "",
        "DDS events 5, clicks 0, sessions 1, orders 3",
        "Quality orphan events 0",
        "Revenue 1,010.50 paid",
        "Orders 1 of 3 (33.3%) match a tracked purchase",
        r"orders without a purchase include 2, [red]\x1b[2j",
        "purchases without an order include 9",
    ]


def test_build_hands_on_dbts_arguments_and_status(shop):
    result = run_cli(shop[0].settings, "build", "--no-such-option")
    assert (result.returncode, "--no-such-option" in result.output) == (2, True)


def test_status_shows_counts_and_lag(shop):
    status = lines(run_cli(shop[0].settings, "status"))
    assert "hits 7 5 1 bad_json 1" in status
    assert "geo_events none -" in status
    assert any(line.startswith("orders") and "ago" in line for line in status)


def test_status_and_reset_leave_an_empty_warehouse_empty(warehouse, cli):
    assert "holds no data" in cli("status").stdout
    assert "nothing of ours" in cli("reset").stdout
    assert not any(name.startswith(warehouse.settings.prefix) for (name,) in warehouse.rows("show databases"))


def test_query_prints_any_format_or_one_line(cli):
    assert cli("query", "-", "--format", "JSONEachRow", input="select 'я' as a").stdout == '{"a":"я"}\n'
    for arguments in (["selec 1"], ["select 1", "--format", "Nope"]):
        result = cli("query", *arguments)
        assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    down = cli("query", "select 1", env={"CLICKHOUSE_HOST": "127.0.0.1", "CLICKHOUSE_SECURE": "true"})
    assert down.stderr.startswith("Error: Cannot use ClickHouse at https://127.0.0.1:")


def test_query_shows_escapes_as_text_on_a_terminal_and_keeps_them_in_a_pipe(engine):
    command = [
        sys.executable,
        "-m",
        "clickstream",
        "query",
        r"select '\x1b[2Jя\xc2\x9b\xff\r', 1",
        "-f",
        "Raw",
    ]
    options = {"env": engine.settings.environment(), "check": True}
    piped = subprocess.run(command, stdout=subprocess.PIPE, **options)
    assert piped.stdout == b"\x1b[2J\xd1\x8f\xc2\x9b\xff\r\t1\n"
    screen, terminal = os.openpty()
    subprocess.run(command, stdout=terminal, **options)
    assert os.read(screen, 999).decode() == r"\x1b[2Jя\x9b\xff\r" + "\t1\r\n"
    os.close(screen)
    os.close(terminal)


def test_env_carries_the_settings_file_to_plain_dbt(shop, tmp_path):
    warehouse, _ = shop
    settings = warehouse.settings.variables() | {"CLICKSTREAM_MAX_ORPHAN_SHARE": "0.25"}
    (tmp_path / ".env").write_text("".join(f"{name}='{value}'\n" for name, value in settings.items()))
    tools = shlex.quote(str(Path(sys.executable).parent))
    sql = "select count(), {{ setting('max_orphan_share') }} as share from {{ source('stg', 'hits_raw') }}"
    script = (
        f'eval "$({tools}/clickstream env)" && cd "$0" && {tools}/dbt show -q --output json --inline "$1"'
    )
    result = subprocess.run(["sh", "-c", script, ROOT, sql], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert json.loads(result.stdout)["show"] == [{"count()": 7, "share": 0.25}]


def test_plain_dbt_tests_and_documents_a_filled_warehouse_without_a_warning(shop):
    for command in (["test", *WITHOUT_UNIT_TESTS], ["docs", "generate"]):
        assert warnings(plain_dbt(shop[0].settings, *command)) == []


def test_init_overwrites_nothing(cli, tmp_path):
    assert cli("init", tmp_path).returncode == 0
    assert (tmp_path / ".github" / "workflows" / "dbt.yml").is_file()
    again = cli("init", tmp_path)
    assert (again.returncode, "not empty" in again.stderr) == (1, True)


def test_reset_asks_and_then_drops_only_what_is_ours(shop):
    warehouse, _ = shop
    theirs = warehouse.table("dm", "their_report")
    warehouse.client.command(f"create table {theirs} engine MergeTree order by () as select 1")

    declined = run_cli(warehouse.settings, "reset", input="n\n")
    assert (declined.returncode, "hits_raw" in declined.stdout, count(warehouse, "hits_raw")) == (1, True, 7)
    assert run_cli(warehouse.settings, "reset", "--yes").returncode == 0
    assert {name: warehouse.tables(name) for name in DATABASES if warehouse.tables(name)} == {
        "dm": {"their_report"}
    }
