"""What the warehouse's databases hold, and which of it is ours to drop."""

from typing import TYPE_CHECKING, NamedTuple, cast

from clickstream.engine.sql import identifier
from clickstream.warehouse.connection import DATABASES, Warehouse
from clickstream.warehouse.dbt import run_dbt_or_fail

if TYPE_CHECKING:
    from dbt.contracts.graph.manifest import Manifest

# Ours is what carries our mark in its comment, what dbt builds in a database that we have claimed, and the
# scratch tables of a build that crashed.
# Views that stream come first, and `meta` last, so that an interrupted drop can be run again.
_RELATIONS = """
    select
        substring(database, length({prefix:String}) + 1) as layer,
        name,
        engine = 'Dictionary',
        coalesce(total_rows, 0),
        position(comment, '[clickstream') > 0 or match(name, '__build_[0-9a-f]{16}')
        or has({built:Array(String)}, concat(database, '.', splitByString('__', name)[1]))
    from system.tables
    where database in {databases:Array(String)}
    order by layer = 'meta', engine != 'MaterializedView', layer, name
"""
_OUR_STRATEGY = "clickstream.check_with_text_id"


class Relation(NamedTuple):
    database: str  # Without the prefix.
    name: str
    is_dictionary: bool
    rows: int
    ours: bool


def inventory(warehouse: Warehouse) -> list[Relation]:
    names = {
        "built": _built_by_dbt(warehouse),
        "prefix": warehouse.settings.prefix,
        "databases": [warehouse.database(name) for name in DATABASES],
    }
    return [Relation(*row) for row in warehouse.rows(_RELATIONS, names)]


def _built_by_dbt(warehouse: Warehouse) -> list[str]:
    """dbt's own views, seeds and snapshots carry no mark."""
    if "warehouse" not in warehouse.tables("meta"):
        return []
    claimed = {
        name for (name,) in warehouse.rows(f"select database from {warehouse.table('meta', 'warehouse')}")
    }
    manifest = cast("Manifest", run_dbt_or_fail(warehouse, ["parse", "--no-write-json"]).result)
    return [
        f"{node.schema}.{node.alias}"
        for node in manifest.nodes.values()
        if node.schema in claimed
        and (node.config.materialized in ("view", "seed") or node.config.get("strategy") == _OUR_STRATEGY)
    ]


def drop(warehouse: Warehouse, relations: list[Relation]) -> None:
    """Drop these relations, and each database that they leave empty."""
    settings = {"check_table_dependencies": 0, "max_table_size_to_drop": 0}
    for relation in relations:
        kind = "dictionary" if relation.is_dictionary else "table"
        name = warehouse.table(relation.database, relation.name)
        warehouse.client.command(
            f"drop {kind} if exists {name} {warehouse.on_cluster} sync", settings=settings
        )
    for database in DATABASES:
        if not warehouse.tables(database):
            name = identifier(warehouse.database(database))
            warehouse.client.command(f"drop database if exists {name} {warehouse.on_cluster} sync")
