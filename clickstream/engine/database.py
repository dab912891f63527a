"""Runs statements on chDB as a ClickHouse server would: with sessions, settings and inline data."""

import os
import re
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from clickstream.engine.confinement import confine, confine_values
from clickstream.engine.sql import InlineInsert, QueryError, escape, identifier, inline_insert, literal

#: The longest statement. An INSERT's data does not count, unless it is in VALUES.
MAX_STATEMENT_BYTES = 16 * 2**20

#: As `dbt clone` writes it. ClickHouse 26.1 takes the rows from the current database, whichever one is named.
_CLONE = re.compile(rb"(?i)`\s+clone as `(\w+)`\.`\w+`\s*$")
_CLONE_BYTES = 1000


@dataclass(frozen=True)
class Request:
    sql: bytes  # The statement, and the start of its data if it has any.
    rest: IO[bytes]  # What did not fit in MAX_STATEMENT_BYTES.
    format: str = "TabSeparated"
    database: str | None = None
    session_id: str | None = None
    session_timeout: float = 60
    read_only: bool = False
    settings: Mapping[str, str] = field(default_factory=dict)
    parameters: Mapping[str, str] = field(default_factory=dict)


class Session:
    """One chDB connection, which holds a client's `SET`s and temporary tables."""

    def __init__(self, connection: Any, read_only: bool) -> None:
        self.lock = threading.Lock()
        self.expires = float("inf")
        self._connection = connection
        self._database: str | None = None
        self._applied: dict[str, str] = {}
        self._displaced: dict[str, str] = {}
        if read_only:
            self.query(b"SET readonly = 2")

    def query(self, sql: bytes, format: str = "TabSeparatedRaw", parameters: Mapping[str, Any] = {}) -> bytes:
        try:
            return bytes(self._connection.query(sql, format, params=dict(parameters)).bytes())
        except RuntimeError as error:
            message = str(error)
        except UnicodeDecodeError as error:  # The message quotes data that is not UTF-8.
            message = error.object.decode(errors="replace")
        # The output of a query that failed half-way would otherwise open the next result.
        self._connection.query("SELECT 1 FORMAT Null")
        code = re.match(r"Code: (\d+)", message)
        raise QueryError(message, int(code[1]) if code else 1002)

    def canonical(self, sql: bytes) -> bytes:
        text = escape(sql.decode(errors="replace"))
        return self.query(b"SELECT formatQuerySingleLine({sql:String})", parameters={"sql": text})

    def use(self, database: str | None) -> None:
        if database and database != self._database:
            self.query(f"USE {identifier(database)}".encode())
            self._database = database

    def apply(self, settings: Mapping[str, str]) -> None:
        """Give this request its settings and take back the last one's. Clients mostly repeat them."""
        if settings == self._applied:
            return
        displaced = {name: self._displaced.get(name) or self._setting(name) for name in settings}
        values = {**self._displaced, **settings}
        sql = "SET " + ", ".join(f"{identifier(name)} = {literal(value)}" for name, value in values.items())
        confine(sql.encode(), self.canonical)
        self.query(sql.encode())
        self._applied, self._displaced = dict(settings), displaced

    def _setting(self, name: str) -> str:
        return self.query(f"SELECT toString(getSetting({literal(name)}))".encode()).decode()[:-1]

    def close(self) -> None:
        self._connection.close()


class Database:
    """The data folder, opened. Only one process may hold it."""

    def __init__(self, folder: Path, config: Path) -> None:
        from chdb import _chdb

        data, self._inbox = folder / "data", folder / "inbox"
        # Without this folder at the first start, DROP ... SYNC never returns.
        (data / "metadata").mkdir(parents=True, exist_ok=True)
        shutil.rmtree(self._inbox, ignore_errors=True)
        self._inbox.mkdir()
        # Relative to the engine's working folder: chDB reads this like a URL, and a home may have any name.
        address = f"{os.path.relpath(data)}?config-file={os.path.relpath(config)}"
        self._connect = lambda: _chdb.connect(address)
        self._sessions: dict[tuple[str, bool], Session] = {}
        self._lock = threading.Lock()
        self._running, self._closed = 0, False
        # chDB shuts down with its last connection, so this one stays open.
        self._own = Session(self._connect(), read_only=False)

    def execute(self, request: Request) -> bytes:
        with self._counted(), self._session(request) as session:
            clone = _CLONE.search(request.sql[-_CLONE_BYTES:])
            session.use(clone[1].decode() if clone else request.database)
            session.apply(request.settings)
            insert = inline_insert(request.sql)
            is_sql = insert is None or insert.format.lower() == b"values"  # Values may hold expressions.
            if is_sql and request.rest.read(1):
                raise QueryError.of(62, "SYNTAX_ERROR", "The statement is longer than 16 MiB.")
            if insert:
                if is_sql:
                    confine_values(request.sql[insert.start :])
                return self._insert(session, insert, request)
            if not request.sql.strip():
                raise QueryError.of(62, "SYNTAX_ERROR", "Empty query.")
            confine(request.sql, session.canonical)
            return session.query(request.sql, request.format, request.parameters)

    def _insert(self, session: Session, insert: InlineInsert, request: Request) -> bytes:
        """Pass the data through a file: inline, chDB would end it at a blank line and run the rest as SQL."""
        data = memoryview(request.sql)[insert.start :]
        tail = insert.options + b"\nFORMAT " + insert.format
        confine(insert.target + b"\n" + tail, session.canonical)
        with tempfile.NamedTemporaryFile(dir=self._inbox) as file:
            file.write(data)
            shutil.copyfileobj(request.rest, file, 2**20)
            file.flush()
            if file.tell() == 0:
                return b""
            source = f"\nFROM INFILE {literal(file.name)} COMPRESSION 'none'\n".encode()
            return session.query(insert.target + source + tail, request.format, request.parameters)

    @contextmanager
    def _counted(self) -> Iterator[None]:
        with self._lock:
            if self._closed:
                raise QueryError.of(236, "ABORTED", "The engine is stopping.")
            self._running += 1
        try:
            yield
        finally:
            with self._lock:
                self._running -= 1

    @contextmanager
    def _session(self, request: Request) -> Iterator[Session]:
        if request.session_id is None:
            session = Session(self._connect(), request.read_only)
            try:
                yield session
            finally:
                session.close()
            return
        key = (request.session_id, request.read_only)
        with self._lock:
            if key not in self._sessions:
                self._sessions[key] = Session(self._connect(), request.read_only)
            session = self._sessions[key]
            if not session.lock.acquire(blocking=False):
                raise QueryError.of(373, "SESSION_IS_LOCKED", "The session is in use by another query.")
        try:
            yield session
        finally:
            session.expires = time.monotonic() + request.session_timeout
            session.lock.release()

    def close_expired_sessions(self, now: float) -> None:
        with self._lock:
            for key, session in list(self._sessions.items()):
                if session.expires < now and not session.lock.locked():
                    self._sessions.pop(key).close()

    def close(self) -> None:
        """Cancel what still runs, and close the folder."""
        with self._lock:
            self._closed = True
        deadline = time.monotonic() + 10
        while self._running:
            if time.monotonic() > deadline:
                os._exit(1)  # chDB cannot close under a running query. MergeTree survives a crash.
            self._own.query(b"KILL QUERY WHERE 1 ASYNC")
            time.sleep(0.05)
        self.close_expired_sessions(float("inf"))
        self._own.close()
