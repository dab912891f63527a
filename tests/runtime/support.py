"""What the tests of the runtime share."""

import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from clickstream.core.sources import kafka_table
from clickstream.warehouse.consumers import consumers
from tests.conftest import ROOT


@dataclass
class Reply:
    status: int
    text: str
    code: str | None


def curl(port, body=None, *, path="/", headers=None, **arguments):
    """A request as curl would send it: GET without a body, POST with one."""
    connection = HTTPConnection("127.0.0.1", port, timeout=120)
    try:
        target = f"{path}?{urlencode(arguments)}" if arguments else path
        data = body.encode() if isinstance(body, str) else body
        connection.request("GET" if body is None else "POST", target, data, headers or {})
        response = connection.getresponse()
        text = response.read().decode(errors="replace")
        return Reply(response.status, text, response.getheader("X-ClickHouse-Exception-Code"))
    finally:
        connection.close()


def accepts_connections(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def run(*command, **options):
    """Run a program that must succeed, and return what it printed."""
    result = subprocess.run([str(part) for part in command], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def plain_dbt(settings, *command):
    """dbt at the root. Only where it writes differs from a user's shell, so that the checkout stays clean."""
    folder = settings.home / "dbt"
    paths = {
        "DBT_TARGET_PATH": str(folder / f"{settings.prefix}target"),
        "DBT_LOG_PATH": str(folder / "logs"),
    }
    dbt = Path(sys.executable).with_name("dbt")
    return run(dbt, "--no-use-colors", *command, cwd=ROOT, env=settings.environment() | paths)


def warnings(output):
    return re.findall(r"(?im)^.*(?:\bwarn(?:ing)?\b(?!=0)|deprecat).*$", output)


def eventually(probe, timeout=180):
    """The first true value of `probe()`."""
    deadline = time.monotonic() + timeout
    while not (value := probe()):
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.05)
    return value


@contextmanager
def running(command, ready, **options):
    """A server, once `ready()`, that is killed after the block."""
    with subprocess.Popen(command, **options) as process:
        try:
            eventually(lambda: process.poll() is not None or ready())
            assert process.poll() is None
            yield
        finally:
            process.kill()


@contextmanager
def up(settings, **options):
    """`clickstream up`, ready, as a process that ends with the block."""
    command = [sys.executable, "-m", "clickstream", "up"]
    with subprocess.Popen(
        command, env=settings.environment(), stdout=subprocess.PIPE, text=True, **options
    ) as process:
        try:
            assert any(line.startswith("Ready") for line in process.stdout)
            yield process
        finally:
            process.terminate()


def count(warehouse, table, what="count()"):
    return warehouse.rows(f"select {what} from {warehouse.table('stg', table)}")[0][0]


def hits(numbers, padding=0):
    """Valid Metrica hits, one for each number."""
    fixed = f'"ClientID":7,"UTCEventTime":"2026-03-01 10:00:00","Title":"{"x" * padding}"'
    return [f'{{"WatchID":{number + 1},{fixed}}}' for number in numbers]


@contextmanager
def failing_inserts(warehouse, table):
    """A raw table that takes no row, not even from a materialized view, which a constraint would let pass."""
    alter = f"alter table {warehouse.table('stg', table)}"
    warehouse.client.command(f"{alter} add column planted UInt8 default throwIf(notEmpty(raw), 'planted')")
    # A consumer's insert that is already under way would not see the new column.
    consumer = table.removesuffix("_raw") + "_kafka"
    if consumer in warehouse.tables("stg"):
        warehouse.client.command(f"detach table {warehouse.table('stg', consumer)} sync")
        warehouse.client.command(f"attach table {warehouse.table('stg', consumer)}")
        eventually(
            lambda: any(kafka_table(c.topic) == consumer and c.partitions for c in consumers(warehouse))
        )
    try:
        yield
    finally:
        warehouse.client.command(f"{alter} drop column planted")
