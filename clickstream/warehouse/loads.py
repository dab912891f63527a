"""The register of loads, and the undoing of one.

One rule keeps half a file out of the marts: STG may hold the rows of a load only while the register calls it
`loaded`. `sweep` removes all others, and a build that finds any refuses to start (macros/hooks/loads.sql).
"""

import socket
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from datetime import datetime, timezone

from clickstream.core.sources import declarations, raw_table
from clickstream.warehouse.connection import Warehouse

LOADING, LOADED, INTERRUPTED, UNLOADED = "loading", "loaded", "interrupted", "unloaded"
#: Never stored: a loaded file some of whose rows STG has dropped since.
EXPIRED = "expired"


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


def as_held(warehouse: Warehouse) -> list[tuple[Load, datetime]]:
    """The history, in which a load is expired if STG lacks rows of it that no erasure took."""
    entries = history(warehouse)
    held: Counter[str] = Counter()
    for topic in {load.topic for load, _ in entries} & declarations().keys():
        if raw_table(topic) in warehouse.tables("stg"):
            ends = {load.load_id: since for load, since in entries if load.topic == topic}
            held += _rows_held(warehouse, raw_table(topic), ends)
    return [
        (
            replace(load, state=EXPIRED)
            if load.state == LOADED and held[load.load_id] < load.messages
            else load,
            since,
        )
        for load, since in entries
    ]


def _rows_held(warehouse: Warehouse, table: str, ends: dict[str, datetime]) -> Counter[str]:
    """Load -> its rows in STG, and those that erasures took. `ends` says when each load ended."""
    removals = warehouse.rows(
        f"""
        select batch_id, max(rows_removed + rows_left) - min(rows_left), min(rows_left)
        from {warehouse.table("meta", "removal")}
        where table_name = {{table:String}} and reason != {{unloaded:String}}
        group by batch_id
        """,
        {"table": table, "unloaded": UNLOADED},
    )
    erased = {batch: count for batch, count, _ in removals}
    held: Counter[str] = Counter()
    sizes = (
        f"select batch_id, load_id, count() from {warehouse.table('stg', table)} group by batch_id, load_id"
    )
    for batch, load_id, size in warehouse.rows(f"select * from ({sizes}) where load_id != ''"):
        held[load_id] += size + erased.get(batch, 0)
    # Nothing says whose an emptied batch was but its id, the microsecond of its insert.
    times = {load_id: end.replace(tzinfo=timezone.utc).timestamp() * 1e6 for load_id, end in ends.items()}
    for batch, count, left in removals:
        if not left:
            next_end = min((time for time in times.values() if time >= batch), default=None)
            held.update({load_id: count for load_id, time in times.items() if time == next_end})
    return held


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
    tables = {raw_table(load.topic) for load in undone if load.topic in declarations()}
    for name in sorted(tables & warehouse.tables("stg")):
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
