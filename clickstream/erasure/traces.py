"""Searches every table for a person's ids in plain text, and deletes the rows of derived tables.

The search shares nothing with the purge's hashes, so it also serves to verify the purge.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from clickstream.engine.sql import identifier, literal
from clickstream.erasure.person import UNLOGGED, UUID, Person, private_rows
from clickstream.warehouse.connection import DATABASES, Warehouse

#: A build makes STG's rows anew from these, but not under a red gate, and never a snapshot's.
DERIVED = ("dds", "dm", "history")

#: Ids that mean the same person wherever they stand, in a URL or in a broken message.
_UNMISTAKABLE = {
    re.compile(UUID): ("", ""),
    re.compile(r"\d{15,}"): (r"(?:^|\D)", r"(?:$|\D)"),
    re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+"): (
        r"(?:^|[^\w.+-]|%[0-9a-f]{2})",
        r"(?:$|[^\w.-]|\.(?:$|[^\w-]))",
    ),
}
_COLUMNS = """
    select database, table, name, type
    from system.columns
    where (database, table) in (
        select database, name from system.tables
        where database in {databases:Array(String)} and engine like '%MergeTree' and total_rows > 0
    )
    order by database, table, position
"""
_ROW = "sipHash64(toString(tuple(*)))"
_ROWS_A_STATEMENT = 50_000


@dataclass(frozen=True)
class Trace:
    """Rows of one table that name the person."""

    database: str  # Without the prefix.
    table: str
    rows: int
    condition: str


def search(warehouse: Warehouse, person: Person) -> list[Trace]:
    traces = []
    for (database, table), columns in _tables(warehouse).items():
        tests = [test for name, kind in columns for test in _tests(name, kind, person)]
        if database == "stg":
            tagged = ", ".join(map(literal, person.tagged()))
            kinds = sorted({each.partition(":")[0] for each in person.tagged()})
            # A filter on `ids` itself would be pushed into the view, which then takes six times as long.
            tests.append(
                f"delivery_id in (select delivery_id from {warehouse.table('meta', 'subject_v')} "
                f"array join ids as id where table_name = {literal(table)} and hasAny(kinds, {kinds}) "
                f"and id in ({tagged}))"
            )
        if tests:
            condition = " or ".join(tests)
            sql = f"select count() from {warehouse.table(database, table)} where {condition}"
            if rows := private_rows(warehouse, sql)[0][0]:
                traces.append(Trace(database, table, rows, condition))
    return traces


def delete(warehouse: Warehouse, trace: Trace) -> None:
    """ClickHouse keeps the text of a mutation, so it names the rows by their hashes and not by the ids."""
    table = warehouse.table(trace.database, trace.table)
    sql = f"select distinct _partition_id, {_ROW} from {table} where {trace.condition}"
    found = private_rows(warehouse, sql)
    columns = ", ".join(identifier(name) for name, _ in _tables(warehouse)[trace.database, trace.table])
    for start in range(0, len(found), _ROWS_A_STATEMENT):
        partitions, hashes = zip(*found[start : start + _ROWS_A_STATEMENT], strict=True)
        warehouse.client.command(
            f"alter table {table} delete where _partition_id in ({', '.join(map(literal, set(partitions)))}) "
            f"and {_ROW.replace('*', columns)} in ({', '.join(map(str, hashes))})",
            settings=UNLOGGED | {"mutations_sync": 2},
        )


def _tables(warehouse: Warehouse) -> dict[tuple[str, str], list[tuple[str, str]]]:
    """(database, table) -> the names and types of its columns, for every table that holds rows."""
    layers = {warehouse.database(name): name for name in DATABASES}
    tables = defaultdict(list)
    for database, table, name, kind in warehouse.rows(_COLUMNS, {"databases": list(layers)}):
        tables[layers[database], table].append((name, kind))
    return dict(sorted(tables.items(), key=lambda item: DATABASES.index(item[0][0])))


def _tests(name: str, kind: str, person: Person) -> Iterator[str]:
    """Conditions under which a column names the person: by its name and value, or by unmistakable text."""
    column = identifier(name)
    named = {
        r"(^|_)user(_custom)?_id$": person.users,
        r"(^|_)(client_?id|user_domain_id)$": person.cookies,
        r"(^|_)(order|purchase)_?id$": person.orders,
    }
    for pattern, values in named.items():
        if values and re.search(pattern, name, re.IGNORECASE):
            listed = ", ".join(map(literal, sorted(values)))
            if kind.startswith("Array"):
                yield f"arrayExists(item -> toString(item) in ({listed}), {column})"
            else:
                yield f"toString({column}) in ({listed})"
    if "String" in kind and not kind.startswith("AggregateFunction") and (pattern := _anywhere(person)):
        yield f"match(toString({column}), {literal(pattern)})"


def _anywhere(person: Person) -> str:
    """A pattern for the person's unmistakable ids, plain or URL-encoded; empty if there are none."""
    patterns = [
        before + re.escape(value).replace("@", "(?:@|%40)").replace(r"\+", r"(?:\+|%2b)") + after
        for value in sorted(person.users | person.cookies)
        for form, (before, after) in _UNMISTAKABLE.items()
        if form.fullmatch(value)
    ]
    return f"(?i){'|'.join(patterns)}" if patterns else ""
