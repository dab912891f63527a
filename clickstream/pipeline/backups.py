"""A backup of the whole warehouse, and its restore as a warehouse of its own."""

import re
import uuid

from clickhouse_connect.driver.exceptions import DatabaseError

from clickstream.core.errors import ClickstreamError
from clickstream.core.sources import declarations, kafka_table, stem
from clickstream.engine.sql import identifier, literal
from clickstream.erasure.eraser import apply_saved_erasures
from clickstream.warehouse.connection import DATABASES, Warehouse, cause


def back_up(warehouse: Warehouse, name: str) -> None:
    archive = _archive(name)
    with warehouse.writing():
        if "warehouse" not in warehouse.tables("meta"):
            raise ClickstreamError("This warehouse has not been set up, so there is nothing to back up.")
        apply_saved_erasures(warehouse)
        present = {database for (database,) in warehouse.rows("show databases")}
        parts = [
            f"database {identifier(database)}"
            for layer in DATABASES
            if layer != "stg" and (database := warehouse.database(layer)) in present
        ]
        parts.append(f"database {identifier(warehouse.database('stg'))} except tables {_streams(warehouse)}")
        before = _last_write(warehouse)
        warehouse.client.command(f"backup {', '.join(parts)} to {archive}")
        if _last_write(warehouse) != before:
            raise ClickstreamError(
                f"A dbt run wrote during the backup, so {name} may not be consistent. Take another."
            )


def restore(warehouse: Warehouse, name: str) -> list[str]:
    """Restore into an empty warehouse. Returns a line if later erasures were applied."""
    archive, claims = _archive(name), warehouse.table("meta", "warehouse")
    with warehouse.writing():
        if taken := [warehouse.database(layer) for layer in DATABASES if warehouse.tables(layer)]:
            raise ClickstreamError(
                f"The database {taken[0]} is not empty, so nothing was restored. "
                "Use another home, or drop this warehouse with `clickstream reset`."
            )
        meta = identifier(warehouse.database("meta"))
        warehouse.client.command(f"create database if not exists {meta} {warehouse.on_cluster}")
        try:
            warehouse.client.command(f"restore table {claims} {warehouse.on_cluster} from {archive}")
        except DatabaseError as error:
            raise ClickstreamError(
                f"{name} cannot be restored under the prefix {warehouse.settings.prefix!r}: {cause(error)}"
            ) from None
        # The earliest row gives the id. It changes first, so no consumer ever joins the original's groups.
        warehouse.client.command(
            f"insert into {claims} (id, database, created_at) "
            f"select '{uuid.uuid4().hex}', '', min(created_at) - interval 1 second from {claims}"
        )
        warehouse.client.command(
            f"restore all except tables {claims}, {_streams(warehouse)} {warehouse.on_cluster} from {archive}"
        )
        notes = apply_saved_erasures(warehouse)
        warehouse.ensure_staging()
    return notes


def _archive(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise ClickstreamError(f"{name!r} must be a file's name in the backups folder, such as monday.tar.")
    return f"Disk('backups', {literal(name)})"


def _streams(warehouse: Warehouse) -> str:
    """The Kafka tables and their views, which dbt creates anew."""
    names = (name for topic in declarations() for name in (kafka_table(topic), f"{stem(topic)}_mv"))
    return ", ".join(warehouse.table("stg", name) for name in names)


def _last_write(warehouse: Warehouse) -> list[tuple[object, ...]]:
    """Changes when a dbt run starts, and whenever one takes or finishes work."""
    builds, ledger = warehouse.table("meta", "build"), warehouse.table("meta", "ledger")
    return warehouse.rows(f"select (select max(build_number) from {builds}), max(written_at) from {ledger}")
