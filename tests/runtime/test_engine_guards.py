"""Who may talk to the engine, and what SQL can reach. The only files at stake are the tests' own."""

import os
import socket
import subprocess
import sys

import pytest

from clickstream.core.errors import ClickstreamError
from clickstream.engine.access import READER, Access
from clickstream.engine.front import Front
from clickstream.engine.peer import is_another_account
from clickstream.warehouse.connection import open_warehouse
from tests.conftest import ROOT, run_cli, scratch_settings
from tests.runtime.support import curl, run

DICTIONARY = "create dictionary default.d (a String) primary key a layout(complex_key_hashed()) lifetime(0) "


def test_it_listens_on_loopback_only():
    front = Front(0, Access("default", "", "x"), "identity")
    address = front.socket.getsockname()[0]
    front.stop()
    assert address == "127.0.0.1"


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="Only root can become another user.")
def test_another_account_needs_a_password(engine, http, notes):
    # The child takes the other uid once Python has started, since that account cannot read the checkout.
    script = """
import encodings.idna, os, sys
from tests.runtime.support import curl
os.setuid(54321)
port, table, password = int(sys.argv[1]), *sys.argv[2:]
print(curl(port, f"drop table {table}").text, curl(port, query="select 1").status, sep="")
print(curl(port, f"select count() from {table}", user="reader", password=password).text, end="")
print(curl(port, "select 1", password="guess").status)
"""
    arguments = (engine.settings.port, notes, engine.engine.reader_password)
    refusal, *others = run(sys.executable, "-c", script, *arguments, cwd=ROOT).splitlines()
    assert "belongs to another account" in refusal
    assert others == ["403", "0", "403"]
    assert http(f"exists {notes}").text == "1\n"


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux tells.")
def test_a_client_that_has_gone_is_not_taken_for_the_owner():
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        with socket.create_connection(("127.0.0.1", port)) as client:
            address = client.getsockname()
            assert not is_another_account(address, port)
        assert is_another_account(address, port)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "shop.example:8123"},
        {"Host": "localhost.shop.example"},
        {"Origin": "https://shop.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_web_pages_and_other_host_names_are_refused(http, notes, headers):
    assert http(f"insert into {notes} values ('x', 1)", headers=headers).status == 403
    assert http(f"select count() from {notes}", headers={"Host": "localhost"}).text == "0\n"


def test_the_password_is_required_and_the_home_is_private(tmp_path):
    settings = scratch_settings(tmp_path / "home", password="s3cret <&>")
    with open_warehouse(settings) as warehouse:
        assert warehouse.rows("select 1") == [(1,)]
        assert curl(settings.port, "select 1", password=settings.password).text == "1\n"
        assert curl(settings.port, "select 1", headers={"X-ClickHouse-Key": settings.password}).text == "1\n"
        assert curl(settings.port, "select 1").code == "516"
        assert curl(settings.port, "select 1", user="other", password=settings.password).code == "516"
        assert curl(settings.port, "select 1", user=READER).code == "516"
        refused = run_cli(settings.replace(password="wrong"), "query", "select 1")
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "Authentication failed" in refused.stderr
    assert [path for path in (settings.home, *settings.home.iterdir()) if path.stat().st_mode & 0o077] == []


@pytest.mark.parametrize("user", ["default", "analyst"])
def test_a_dictionary_can_sign_in_with_the_users_account(tmp_path, user):
    with open_warehouse(scratch_settings(tmp_path, user=user, password="s3cret")) as warehouse:
        source = f"source(clickhouse(user '{user}' password 's3cret' query 'select toString(42)'))"
        warehouse.client.command(DICTIONARY + source)
        assert warehouse.rows("select * from default.d") == [("42",)]


def test_get_and_the_reader_account_change_nothing(engine, http, notes):
    reader = {"user": READER, "password": engine.engine.reader_password}
    assert http(query=f"drop table {notes}").code == "164"
    for sql in (f"drop table {notes}", f"insert into {notes} values ('x', 1)", "set readonly = 0"):
        assert http(sql, session_id="shared", readonly=0, **reader).code == "164"
    assert http(f"select count() from {notes}", max_threads=1, **reader).text == "0\n"


@pytest.mark.parametrize(
    "sql",
    [
        "select file('{file}')",
        "select FILE /* x */ ('{file}')",
        "select `fi\\x6ce`('{file}')",
        "select `fi\\Nle`('{file}')",
        "select \u201cfile\u201d\u00a0('{file}')",
        "select * apply file from (select '{file}')",
        "select * from file('{file}')",
        "select * from '{file}'",
        "select 1 into outfile '{folder}/new'",
        "insert into default.notes from infile '{file}' format CSV",
        "insert into default.notes values (file('{file}'), 1)",
        "select * from format(Values, 'a String', '(file(''{file}''))')",
        "create table default.f (a String) engine File(CSV, '{file}')",
        "create database files engine Filesystem('{folder}')",
        "attach table default.f from '{folder}' (a String) engine Log",
        "create table default.f (a String) engine Log settings disk = disk(path = '{folder}/')",
        "backup table default.notes to File('{folder}/new')",
        DICTIONARY + "source(file(path '{file}' format 'CSV'))",
        DICTIONARY + "source(executable(command 'cat {file}' format 'CSV'))",
        DICTIONARY + "source(clickhouse(query 'select file(''{file}'')'))",
        "select 1 settings additional_result_filter = 'notEmpty(file(''{file}''))'",
        "select 1 settings format_template_resultset = '{file}' format Template",
    ],
)
def test_sql_cannot_reach_files(http, notes, tmp_path, sql):
    file = tmp_path / "private.csv"
    file.write_text("private,1\n")
    assert http(sql.format(file=file, folder=tmp_path)).code == "497"
    assert list(tmp_path.iterdir()) == [file]


def test_a_setting_in_the_url_cannot_reach_files(http, tmp_path):
    assert http("select 1", input_format_record_errors_file_path=tmp_path / "new").code == "497"


def test_text_that_only_mentions_files_passes(http):
    sql = "select 'file(x) into outfile' as file, length(file) -- from infile\n"
    assert http(sql).text == "file(x) into outfile\t20\n"


def test_the_sandbox_holds_without_the_parser(tmp_path):
    own, private = tmp_path / "own", tmp_path / "private"
    own.mkdir()
    private.write_text("private")
    script = f"""
import pathlib, sys
from clickstream.engine.sandbox import confine_process
own = pathlib.Path({str(own)!r})
if not confine_process([own], []):
    sys.exit(3)
(own / "note").write_text("written")
open({str(private)!r})
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    if result.returncode == 3:
        pytest.skip("This system has no Landlock.")
    assert (own / "note").read_text() == "written"
    assert "PermissionError" in result.stderr


def test_memory_is_capped_and_big_queries_spill(tmp_path):
    groups = "select count() from (select number, count() from numbers_mt(30000000) group by number)"
    with open_warehouse(scratch_settings(tmp_path, memory=2**30)) as warehouse:
        assert warehouse.rows(groups) == [(30_000_000,)]
        assert warehouse.rows("select value from system.events where event = 'ExternalAggregationWritePart'")
        with pytest.raises(ClickstreamError, match="MEMORY_LIMIT_EXCEEDED"):
            warehouse.stream(f"{groups} settings max_bytes_before_external_group_by = 0", "Null")
        assert warehouse.rows("select 1") == [(1,)]
