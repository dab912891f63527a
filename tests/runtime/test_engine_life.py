"""Starting, sharing and stopping the engine."""

import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from clickstream.core.settings import Settings
from clickstream.engine.process import running_engine
from clickstream.warehouse.connection import open_warehouse
from tests.conftest import run_cli, scratch_settings
from tests.runtime.support import curl, eventually, up


@pytest.fixture
def settings(tmp_path):
    return scratch_settings(tmp_path / "home of the engine")


@pytest.fixture
def other_server():
    """Answers as a ClickHouse server would, and records what it is asked."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"Ok.\n")

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_up_stops_cleanly_under_a_running_query_and_keeps_its_data(settings):
    with up(settings) as process, ThreadPoolExecutor() as pool:
        curl(settings.port, "create table kept engine MergeTree order by () as select 42")
        endless = pool.submit(curl, settings.port, "select max(sipHash64(number)) from system.numbers")
        eventually(lambda: curl(settings.port, "select count() from system.processes").text == "2\n")
        second = run_cli(settings, "up")
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=30) == 0
        assert endless.exception() or endless.result().status != 200
    assert (second.returncode, "already runs" in second.stderr) == (1, True)
    assert run_cli(settings, "query", "select * from kept", "--format", "CSV").stdout == "42\n"
    assert running_engine(settings) is None


def test_an_engine_on_demand_lasts_until_its_last_user_leaves(settings):
    with ExitStack() as first:
        starter = first.enter_context(open_warehouse(settings))
        with open_warehouse(settings) as second:
            assert second.engine == starter.engine
            first.close()
            assert second.rows("select 1") == [(1,)]
    assert running_engine(settings) is None


def test_commands_started_together_share_one_engine(settings):
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda n: run_cli(settings, "query", f"select {n}", "-f", "CSV"), range(3)))
    assert [result.output for result in results] == ["0\n", "1\n", "2\n"]


def test_a_killed_command_leaves_no_engine_behind(settings):
    command = [sys.executable, "-m", "clickstream", "query", "select max(number) from system.numbers"]
    with subprocess.Popen(command, env=settings.environment()) as process:
        eventually(lambda: running_engine(settings))
        process.kill()
    assert eventually(lambda: running_engine(settings) is None)


def test_another_server_on_the_port_is_never_taken_for_ours(settings, other_server):
    taken = settings.replace(port=other_server.server_port)
    for arguments in (["query", "create database intruder"], ["up"]):
        result = run_cli(taken, *arguments)
        assert result.returncode == 1
        assert result.stderr.startswith(f"Error: Port {taken.port} belongs to another server.")
    assert other_server.requests == []


def test_requests_for_the_engine_go_past_a_proxy(warehouse, cli, other_server):
    result = cli(
        "build",
        "--select",
        "meta_topic",
        env={"http_proxy": f"http://127.0.0.1:{other_server.server_port}", "no_proxy": "", "NO_PROXY": ""},
    )
    assert (result.returncode, other_server.requests) == (0, [])
    assert "topic" in warehouse.tables("meta")


def test_a_home_can_have_any_name_and_be_moved(settings, tmp_path):
    odd = settings.replace(home=tmp_path / "it's 100% {odd}? & <дом>")
    with open_warehouse(odd) as warehouse:
        warehouse.client.command("create database stg")
        warehouse.client.command("create table stg.kept engine MergeTree order by () as select 42")
    moved = settings.replace(home=odd.home.rename(tmp_path / "moved"))
    assert run_cli(moved, "query", "select * from stg.kept", "--format", "CSV").output == "42\n"


def test_another_homes_engine_is_not_ours(settings, engine):
    # The record of an engine that died, after which another home's took over the port.
    (settings.home / "engine").mkdir(parents=True)
    record = (engine.settings.home / "engine" / "engine.json").read_text()
    (settings.home / "engine" / "engine.json").write_text(record.replace(engine.engine.identity, "gone"))
    assert running_engine(settings) is None


def test_settings_come_from_the_environment_and_then_the_file(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("CLICKSTREAM_PREFIX=file_\nCLICKHOUSE_PORT=1234\nCLICKHOUSE_HOST=\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLICKSTREAM_PREFIX", "env_")
    settings = Settings()
    assert (settings.prefix, settings.port, settings.embedded) == ("env_", 1234, True)
    assert settings.home == tmp_path / ".clickstream"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CLICKHOUSE_PORT", "http"),
        ("CLICKSTREAM_PREFIX", "a`; drop"),
        ("CLICKSTREAM_TIMEZONE", "Mars/Olympus"),
        ("CLICKSTREAM_TOPICS", "hits"),
        ("CLICKSTREAM_MEMORY", "1kB"),
    ],
)
def test_a_bad_setting_is_named_in_one_line(settings, name, value):
    result = run_cli(settings, "query", "select 1", env={name: value})
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert result.stderr.startswith(f"Error: {name} ")
