"""ClickHouse's HTTP interface, as far as dbt, clickhouse-connect, Superset and curl use it."""

import select
import threading
from collections import deque
from collections.abc import Callable, Iterator
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qsl

from cheroot import wsgi
from cheroot.server import HTTPConnection

from clickstream.core.settings import LOOPBACK
from clickstream.engine import body
from clickstream.engine.access import Access, refuse_web_pages
from clickstream.engine.body import Environ
from clickstream.engine.database import MAX_STATEMENT_BYTES, Database, Request
from clickstream.engine.peer import is_another_account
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
#: cheroot copies all that is left of a block after each send, so a large result goes in pieces.
_BLOCK = 2**18


class CannotListen(Exception):
    """Carries the system's error past cheroot, which would keep only its text."""

    def __init__(self, error: OSError) -> None:
        self.error = error


class Front(wsgi.Server):
    """Listens on loopback from construction on, and answers from `open` to `stop`."""

    keep_alive_conn_limit = None  # type: ignore[assignment]
    expiration_interval = 0.1  # Also how long stopping takes.

    def __init__(self, port: int, access: Access, identity: str) -> None:
        super().__init__(
            (LOOPBACK, port), self._respond, numthreads=64, request_queue_size=128, timeout=86400
        )
        self.gateway, self.ConnectionClass = _Gateway, _Connection
        self.shutdown_timeout = 1
        self.access = access
        self.identity = identity
        self.prepare()
        self.port: int = self.socket.getsockname()[1]

    def open(self, database: Database) -> None:
        self._database = database
        threading.Thread(target=self.serve, daemon=True).start()

    def bind(self, *arguments: Any) -> Any:
        try:
            return super().bind(*arguments)
        except OSError as error:
            raise CannotListen(error) from None

    def process_conn(self, conn: Any) -> None:
        if conn.last_used is None:  # A new connection, which takes no thread until it has something to say.
            conn.is_another_account = is_another_account((conn.remote_addr, conn.remote_port), self.port)
            self.put_conn(conn)
        else:
            super().process_conn(conn)

    def _respond(self, environ: Environ, start_response: Callable[..., Any]) -> Iterator[bytes]:
        blocks = body.blocks(environ)
        status, headers = HTTPStatus.OK, {IDENTITY_HEADER: self.identity}
        try:
            try:
                try:
                    content = self._answer(environ, blocks)
                finally:
                    deque(blocks, maxlen=0)  # A client reads no answer before it has sent everything.
            except (ValueError, OSError) as error:
                environ["cheroot.request"].close_connection = True
                raise QueryError.of(62, "SYNTAX_ERROR", f"The request cannot be read: {error}") from None
        except QueryError as error:
            status, content = HTTPStatus(_STATUS.get(error.code, 500)), f"{error}\n".encode()
            headers["X-ClickHouse-Exception-Code"] = str(error.code)
        headers |= {
            "Content-Type": "text/plain; charset=UTF-8",
            "X-Content-Type-Options": "nosniff",
            "Content-Length": str(len(content)),
        }
        start_response(f"{status.value} {status.phrase}", list(headers.items()))
        return (content[start : start + _BLOCK] for start in range(0, len(content), _BLOCK))

    def _answer(self, environ: Environ, blocks: Iterator[bytes]) -> bytes:
        refuse_web_pages(environ)
        method, path = environ["REQUEST_METHOD"], environ["PATH_INFO"]
        if method not in ("GET", "POST"):
            environ["cheroot.request"].close_connection = True
            raise QueryError.of(48, "NOT_IMPLEMENTED", "The embedded engine takes GET and POST only.")
        if path == "/ping" or (method == "GET" and environ["REQUEST_URI"] == "/"):
            return b"Ok.\n"
        if path != "/":
            raise QueryError.of(46, "UNKNOWN_FUNCTION", "The embedded engine serves / and /ping only.")
        arguments = dict(parse_qsl(environ["QUERY_STRING"], keep_blank_values=True))
        reader = self.access.admit(environ, arguments, environ["cheroot.request"].conn.is_another_account)
        stream = body.decoded(environ, blocks)
        arguments |= body.form_fields(environ, stream, MAX_STATEMENT_BYTES)
        opening = arguments["query"].encode() + b"\n" if "query" in arguments else b""
        named = {name: value for name, value in arguments.items() if name not in _PROTOCOL}
        request = Request(
            sql=opening + body.head(stream, MAX_STATEMENT_BYTES),
            rest=stream,
            format=str(
                environ.get("HTTP_X_CLICKHOUSE_FORMAT", arguments.get("default_format", "TabSeparated"))
            ),
            database=environ.get("HTTP_X_CLICKHOUSE_DATABASE", arguments.get("database")),
            session_id=arguments.get("session_id"),
            session_timeout=float(arguments.get("session_timeout", 60)),
            read_only=reader or method == "GET" or arguments.get("readonly", "0") != "0",
            settings={name: value for name, value in named.items() if not name.startswith("param_")},
            parameters={name[6:]: value for name, value in named.items() if name.startswith("param_")},
        )
        return self._database.execute(request)


class _Connection(HTTPConnection):
    def communicate(self) -> bool:
        """Keep the thread while requests follow each other: handing a connection over doubles their cost."""
        incoming = select.poll()
        incoming.register(self.socket, select.POLLIN)
        while (is_open := super().communicate()) and incoming.poll(20):
            pass
        return bool(is_open)


class _Gateway(wsgi.Gateway_10):
    """WSGI alone gives no way to see a request's connection, or to close it."""

    def get_environ(self) -> Any:
        return {**super().get_environ(), "cheroot.request": self.req}
