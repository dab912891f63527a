"""What the tests of the runtime share."""

import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from urllib.parse import urlencode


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


def eventually(probe, timeout=90):
    """The first true value of `probe()`."""
    deadline = time.monotonic() + timeout
    while not (value := probe()):
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.05)
    return value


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
