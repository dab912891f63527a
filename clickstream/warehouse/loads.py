"""The register of loads, and the undoing of one.

One rule keeps half a file out of the marts: STG may hold the rows of a load only while the register calls it
`loaded`. `sweep` removes all others, and a build that finds any refuses to start (macros/loads.sql).
"""

import socket
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from datetime import datetime, timezone

from clickstream.core.sources import raw_table
from clickstream.warehouse.connection import Warehouse

LOADING, LOADED, INTERRUPTED, UNLOADED = "loading", "loaded", "interrupted", "unloaded"


@dataclass(frozen=True)
class Load:
    """A row of meta.load: one file, read with one set of options."""

    load_id: str
    file: str
    topic: str
    file_bytes: int
    messages: int
    options: str
    loader: str
    state: str = LOADING
    revision: int = 0


def loader(warehouse: Warehouse) -> str:
    """Names the home whose writer's lock a load holds while it runs."""
    return f"{socket.gethostname()}:{warehouse.settings.home}"


def history(warehouse: Warehouse) -> list[tuple[Load, datetime]]:
    """Every load in its latest state, with the time of that state, oldest first."""
    if "load" not in warehouse.tables("meta"):
        return []
    columns = ", ".join(column.name for column in fields(Load))
    rows = warehouse.rows(
        f"select {columns}, changed_at from {warehouse.table('meta', 'load')} final order by changed_at, file"
    )
    return [(Load(*row[:-1]), row[-1]) for row in rows]


def registered(warehouse: Warehouse) -> dict[str, Load]:
    return {load.load_id: load for load, _ in history(warehouse)}


def record(warehouse: Warehouse, loads: Sequence[Load], state: str) -> None:
    """Move loads to a state, all or none."""
    if not loads:
        return
    revision = 1 + max((load.revision for load in registered(warehouse).values()), default=0)
    change = {"state": state, "revision": revision, "changed_at": datetime.now(timezone.utc)}
    rows = [asdict(load) | change for load in loads]
    values = [list(row.values()) for row in rows]
    warehouse.client.insert(warehouse.table("meta", "load"), values, column_names=list(rows[0]))


def undo_interrupted(warehouse: Warehouse) -> list[Load]:
    """Remove what the killed loads of this home left in STG, and return those loads."""
    with warehouse.writing():
        # A running load of this home would hold the lock. Nothing is known of another home's.
        ours = [load for load in registered(warehouse).values() if load.loader == loader(warehouse)]
        dead = [load for load in ours if load.state == LOADING]
        record(warehouse, dead, INTERRUPTED)
        sweep(warehouse)
    return dead


def sweep(warehouse: Warehouse) -> None:
    """Remove from STG the rows of interrupted and unloaded loads, even those that Kafka brought in late."""
    undone = [load for load in registered(warehouse).values() if load.state in (INTERRUPTED, UNLOADED)]
    for name in sorted({raw_table(load.topic) for load in undone} & warehouse.tables("stg")):
        table = warehouse.table("stg", name)
        ids = {"ids": [load.load_id for load in undone]}
        shrinking = warehouse.rows(
            f"""
            select batch_id, sumIf(size, has({{ids:Array(String)}}, load_id)) as removed, sum(size) - removed
            from (select batch_id, load_id, count() as size from {table} group by batch_id, load_id)
            group by batch_id
            having removed > 0
            """,
            ids,
        )
        if not shrinking:
            continue
        # The record comes first: a build takes a batch that shrank without one for lost data.
        warehouse.client.insert(
            warehouse.table("meta", "removal"),
            [[name, UNLOADED, *batch] for batch in shrinking],
            column_names=["table_name", "reason", "batch_id", "rows_removed", "rows_left"],
        )
        warehouse.client.command(
            f"alter table {table} delete where load_id in %(ids)s and batch_id in %(batches)s",
            parameters={"ids": tuple(ids["ids"]), "batches": tuple(batch[0] for batch in shrinking)},
            settings={"mutations_sync": 2},
        )
