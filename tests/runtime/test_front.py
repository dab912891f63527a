"""The HTTP front speaks ClickHouse's protocol."""

import gzip
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import clickhouse_connect
import pytest

from clickstream.engine.sql import inline_insert
from tests.runtime.support import eventually


def test_sql_comes_in_the_body_or_the_url(http):
    assert http(path="/ping").text == "Ok.\n"
    assert http("select 1, 'a'").text == "1\ta\n"
    assert http(query="select 2").text == "2\n"
    assert http("3", query="select").text == "3\n"
    assert http("select 1 as a", default_format="CSVWithNames").text == '"a"\n1\n'
    assert http("select 1 as a format JSONEachRow;").text == '{"a":1}\n'
    assert http("select currentDatabase()", database="system").text == "system\n"


@pytest.mark.parametrize("times", [1, 5000], ids=["in the URL", "in a form"])
def test_parameters_stay_text(engine, times):
    text = "it's \\ я\r\n\ttrap'); drop table x; -- file('x')" * times
    assert engine.rows("select {text:String}", {"text": text}) == [(text,)]


@pytest.mark.parametrize(
    ("sql", "status", "code"),
    [
        ("selec 1", 400, "62"),
        ("", 400, "62"),
        ("select 1; select 2", 400, "62"),
        ("select * from default.missing", 404, "60"),
        ("select toUInt8(unhex('ff'))", 500, "6"),  # Its message is not UTF-8.
        ("select '" + "x" * 2**24 + "'", 400, "62"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_errors_carry_their_code(http, sql, status, code):
    reply = http(sql)
    assert (reply.status, reply.code) == (status, code)


def test_a_failed_query_leaves_nothing_in_the_next_result(http):
    assert http("select throwIf(number = 100000) from numbers(200000)", session_id="leak").code == "395"
    assert http("select 5", session_id="leak").text == "5\n"


def test_sessions_keep_their_own_settings_and_temporary_tables(http):
    http("set max_block_size = 123", session_id="a")
    http("create temporary table mine as select 7", session_id="a")
    assert http("select getSetting('max_block_size'), * from mine", session_id="a").text == "123\t7\n"
    assert http("select * from mine", session_id="b").code == "60"
    http("set max_block_size = 123")
    assert http("select getSetting('max_block_size')").text != "123\n"


def test_a_setting_in_the_url_lasts_one_request(http):
    ask = "select getSetting('max_block_size')"
    http("set max_block_size = 123", session_id="c")
    assert http(ask, session_id="c", max_block_size=5).text == "5\n"
    assert http(ask, session_id="c").text == "123\n"
    assert http(ask, no_such_setting=1).code == "115"


def test_an_idle_session_expires(http):
    http("create temporary table brief as select 7", session_id="d", session_timeout=0)
    assert eventually(lambda: http("select * from brief", session_id="d", session_timeout=0).code == "60")


def test_idle_connections_stay_open_and_hold_up_nobody(engine):
    with ExitStack() as stack:
        clients = [
            stack.enter_context(closing(HTTPConnection("127.0.0.1", engine.settings.port, timeout=60)))
            for _ in range(200)
        ]
        for client in clients:
            client.connect()
        sockets = [client.sock for client in clients]
        for client in clients[100:] * 2:
            client.request("POST", "/?session_id=idle", iter([b"select ", b"1"]))  # In chunks.
            assert client.getresponse().read() == b"1\n"
        assert [client.sock for client in clients] == sockets


def test_queries_run_side_by_side(http):
    running = "select count() from system.processes where query like 'select sleep%'"
    with ThreadPoolExecutor() as pool:
        sleepers = [pool.submit(http, "select sleep(1)") for _ in range(3)]
        assert eventually(lambda: http(running).text == "3\n", timeout=5)
    assert [sleeper.result().status for sleeper in sleepers] == [200] * 3


@pytest.mark.parametrize("compress", [False, "gzip", "lz4", "zstd"])
def test_clickhouse_connect_inserts(engine, notes, compress):
    client = clickhouse_connect.get_client(port=engine.settings.port, compress=compress)
    rows = [(f"row\n\n{n}", n) for n in range(50_000)]
    client.insert(notes, rows)
    assert engine.rows(f"select * from {notes} order by n") == rows


def test_data_after_a_blank_line_is_data(http, notes):
    assert http(f'insert into {notes} format CSV\n"a\n\ndrop table {notes};",1\n').status == 200
    assert http(f"/* dbt */ insert into {notes} values ('a file (x)\n\n', 1 + 1);").status == 200
    packed = {"body": gzip.compress(b"c\t3\n"), "headers": {"Content-Encoding": "gzip"}}
    assert http(**packed, query=f"insert into {notes} format TSV").status == 200
    assert http(f"insert into {notes} select a, 4 from input('a String') format CSV\nd").status == 501
    assert http(f"select text from {notes} order by n").text.splitlines() == [
        f"a\\n\\ndrop table {notes};",
        "a file (x)\\n\\n",
        "c",
    ]


def test_half_an_insert_is_not_applied(engine, http, notes):
    insert = f"insert into {notes} format CSV\na,1\n"
    for rest in (
        f"Content-Length: 999\r\n\r\n{insert}",
        f"Transfer-Encoding: chunked\r\n\r\n{len(insert):x}\r\n{insert}\r\n",
        f"Transfer-Encoding: chunked\r\n\r\n999\r\n{insert}",
    ):
        with socket.create_connection(("127.0.0.1", engine.settings.port)) as client:
            client.sendall(f"POST / HTTP/1.1\r\n{rest}".encode())
            client.shutdown(socket.SHUT_WR)
            assert client.recv(100).startswith(b"HTTP/1.1 400")
    damaged = {"body": gzip.compress(b"c\t3\n" * 999)[:-12], "headers": {"Content-Encoding": "gzip"}}
    assert http(**damaged, query=f"insert into {notes} format TSV").status == 400
    assert http(f"select count() from {notes}").text == "0\n"


@pytest.mark.parametrize(
    ("sql", "data"),
    [
        (b"INSERT INTO t FORMAT CSV\n\n1", b"\n1"),
        (b"insert into db.format (`values`) settings a='format x' format TSV \r\n1", b"1"),
        (b"-- insert\ninsert into values values(1)", b"(1)"),
        (b"insert into t select * from values((1)) format CSV", None),
        (b"insert into t with a as (select 1) select format('{}', 'input(') from a", None),
        (b"select 1 format CSV", None),
    ],
)
def test_where_inline_data_starts(sql, data):
    found = inline_insert(sql)
    assert (found and sql[found.start :]) == data
