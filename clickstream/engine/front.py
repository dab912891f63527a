"""ClickHouse's HTTP interface, as far as dbt, clickhouse-connect, Superset and curl use it."""

import socketserver
from collections import deque
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from clickstream.core.settings import LOOPBACK
from clickstream.engine import body
from clickstream.engine.access import Access, refuse_web_pages
from clickstream.engine.database import MAX_STATEMENT_BYTES, Database, Request
from clickstream.engine.process import IDENTITY_HEADER
from clickstream.engine.sql import QueryError

#: URL arguments that belong to the protocol. All others, but for `param_*`, are settings.
_PROTOCOL = {
    *("query", "database", "default_format", "user", "password", "query_id", "quota_key", "readonly"),
    *("session_id", "session_timeout", "session_check", "close_session"),
    *("wait_end_of_query", "buffer_size", "client_protocol_version", "stacktrace"),
}
#: ClickHouse's error code -> HTTP status. The rest are 500.
_STATUS = {62: 400, 48: 501, 497: 403, 516: 403, 164: 403, 46: 404, 47: 404, 60: 404, 81: 404, 115: 404}


class Front(socketserver.ThreadingTCPServer):
    """Listens on loopback from construction on, and answers once `database` is set and it is served."""

    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 128
    database: Database

    def __init__(self, port: int, access: Access, identity: str) -> None:
        super().__init__((LOOPBACK, port), _Handler)
        self.access = access
        self.identity = identity


class _Handler(BaseHTTPRequestHandler):
    server: Front
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # It would add 40 ms to each request.

    def handle(self) -> None:
        try:
            super().handle()
        except ConnectionError:
            self.close_connection = True

    def do_POST(self) -> None:
        blocks = body.frames(self.headers, self.rfile)
        try:
            try:
                result = self._answer(blocks)
            finally:
                deque(blocks, maxlen=0)  # A client reads no answer before it has sent everything.
        except QueryError as error:
            self._fail(error)
        except ConnectionError:
            raise
        except (ValueError, OSError) as error:
            self.close_connection = True
            self._fail(QueryError.of(62, "SYNTAX_ERROR", f"The request cannot be read: {error}"))
        else:
            self._reply(200, result)

    do_GET = do_POST

    def _answer(self, blocks: Iterator[bytes]) -> bytes:
        refuse_web_pages(self.headers)
        url = urlsplit(self.path)
        if url.path == "/ping" or (self.command == "GET" and self.path == "/"):
            return b"Ok.\n"
        if url.path not in ("", "/"):
            raise QueryError.of(46, "UNKNOWN_FUNCTION", "The embedded engine serves / and /ping only.")
        arguments = dict(parse_qsl(url.query, keep_blank_values=True))
        reader = self.server.access.admit(self.headers, arguments)
        stream = body.decoded(self.headers, blocks)
        arguments |= body.form_fields(self.headers, stream, MAX_STATEMENT_BYTES)
        opening = arguments["query"].encode() + b"\n" if "query" in arguments else b""
        named = {name: value for name, value in arguments.items() if name not in _PROTOCOL}
        request = Request(
            sql=opening + body.head(stream, MAX_STATEMENT_BYTES),
            rest=stream,
            format=self.headers.get("X-ClickHouse-Format", arguments.get("default_format", "TabSeparated")),
            database=self.headers.get("X-ClickHouse-Database", arguments.get("database")),
            session_id=arguments.get("session_id"),
            session_timeout=float(arguments.get("session_timeout", 60)),
            read_only=reader or self.command == "GET" or arguments.get("readonly", "0") != "0",
            settings={name: value for name, value in named.items() if not name.startswith("param_")},
            parameters={name[6:]: value for name, value in named.items() if name.startswith("param_")},
        )
        return self.server.database.execute(request)

    def _fail(self, error: QueryError) -> None:
        header = f"X-ClickHouse-Exception-Code: {error.code}\r\n"
        self._reply(_STATUS.get(error.code, 500), f"{error}\n".encode(), header)

    def _reply(self, status: int, content: bytes, headers: str = "") -> None:
        head = (
            f"HTTP/1.1 {status} {self.responses[status][0]}\r\n"
            "Content-Type: text/plain; charset=UTF-8\r\n"
            "X-Content-Type-Options: nosniff\r\n"
            f"Content-Length: {len(content)}\r\n"
            f"{IDENTITY_HEADER}: {self.server.identity}\r\n{headers}\r\n"
        )
        self.wfile.write(head.encode() + content)

    def log_message(self, format: str, *args: Any) -> None:
        """URLs can carry passwords, so requests are not logged."""
