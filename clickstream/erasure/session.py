"""Queries about a person. A server may log any statement, so ids reach it only as a temporary table."""

import json
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

from clickstream.warehouse.connection import Warehouse


class Expressions(NamedTuple):
    """The row of meta.erasure_sql_v."""

    user_spelling: str
    cookie_spelling: str
    id_hash: str
    short_hash: str


class Session:
    def __init__(self, warehouse: Warehouse) -> None:
        self.warehouse = warehouse
        self.settings = {"session_id": secrets.token_hex(16), "log_queries": 0}
        self.subjects = warehouse.table("meta", "subject_v")
        self.tables: set[str] = set()

    @cached_property
    def sql(self) -> Expressions:
        view = self.warehouse.table("meta", "erasure_sql_v")
        return Expressions(*self.warehouse.rows(f"select {', '.join(Expressions._fields)} from {view}")[0])

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        return [tuple(row) for row in self.warehouse.client.query(sql, settings=self.settings).result_rows]

    def run(self, sql: str) -> None:
        self.warehouse.client.command(sql, settings=self.settings)

    def create(self, table: str, definition: str) -> None:
        """Make a temporary table anew."""
        self.run(f"drop temporary table if exists {table}")
        self.run(f"create temporary table {table} {definition}")
        self.tables.add(table)

    def put(self, table: str, columns: str, rows: Iterable[tuple[Any, ...]]) -> None:
        self.create(table, f"({columns})")
        if data := "\n".join(json.dumps(row, ensure_ascii=False) for row in rows):
            self.warehouse.client.raw_insert(
                table,
                insert_block=data.encode(errors="surrogateescape"),
                fmt="JSONCompactEachRow",
                settings=self.settings,
            )


@contextmanager
def open_session(warehouse: Warehouse) -> Iterator[Session]:
    """A server ends a session that is idle for a minute, so none may span a prompt or a build."""
    session = Session(warehouse)
    yield session
    for table in session.tables:
        session.run(f"drop temporary table {table}")
