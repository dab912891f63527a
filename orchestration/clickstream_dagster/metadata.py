"""Adds a row count, the columns and their lineage to each model's event.

dagster-dbt can do this too, but it parses a model once for every column and gives up on much of
ClickHouse's SQL.
"""

import logging
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import dagster as dg
from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.lineage import lineage

from clickstream.warehouse.connection import Warehouse
from clickstream_dagster.project import Manifest, Translator, relation

Schema = dict[str, dict[str, dict[str, str]]]
"""Database -> table -> column -> type."""

_COLUMNS = """
    select database, table, name, type from system.columns
    where database in {databases:Array(String)} and table in {tables:Array(String)}
    order by position
"""

_SYSTEM = {("system", "tables"), ("system", "time_zones")}
#: The relations that one ODS model writes.
_OF_ODS = ("", "_v", "_errors", "_deliveries", "_accounting")

# It warns of each scalar `with`, which has no lineage to lose.
logging.getLogger("sqlglot").setLevel(logging.ERROR)


def column_origins(sql: str, schema: Schema) -> dict[str, set[tuple[str, str, str]]]:
    """For each column of a SELECT, the (database, table, column) that it is computed from."""
    # sqlglot knows some array functions without their lambda. Under another name it takes any arguments.
    sql = re.sub(r"\b(array[A-Z]\w*\()", r"any_\1", sql)
    sql = re.sub(r"\bfrom view\(", "from (", sql)
    untyped = {
        database: {table: dict.fromkeys(columns, "unknown") for table, columns in tables.items()}
        for database, tables in schema.items()
    }
    return {
        column: {
            (leaf.expression.db, leaf.expression.name, exp.to_column(leaf.name).name)
            for leaf in root.walk()
            if isinstance(leaf.expression, exp.Table)
        }
        for column, root in lineage(None, sql, untyped, dialect="clickhouse", trim_selects=False).items()
    }


class Describer:
    def __init__(self, warehouse: Warehouse, manifest: Manifest, target: Path) -> None:
        self._warehouse, self._nodes, self._target = warehouse, manifest["nodes"], target
        self._schema: Schema = defaultdict(dict)
        translator, everything = Translator(warehouse.settings.prefix), self._nodes | manifest["sources"]
        self._keys = {
            (node["schema"], relation(node)[1] + suffix): translator.get_asset_key(node)
            for node in everything.values()
            if node["resource_type"] in ("model", "seed", "snapshot", "source")
            for suffix in (_OF_ODS if node["config"].get("materialized") == "ods" else [""])
        }

    def __call__(self, event: Any) -> Any:
        if not isinstance(event, dg.Output | dg.AssetMaterialization):
            return event
        node = self._nodes[event.metadata["unique_id"].value]
        database, table = relation(node)
        built = {(database, table + suffix) for suffix in _OF_ODS}
        self._read_schema(built if self._schema else built | self._keys.keys() | _SYSTEM)
        columns = self._schema[database].get(table, {})
        described = [
            dg.TableColumn(name, kind, node["columns"].get(name, {}).get("description"))
            for name, kind in columns.items()
        ]
        facts: dict[str, Any] = {"dagster/column_schema": dg.TableSchema(described)}
        # Counting a view would run it over all of history.
        if node["config"]["materialized"] not in ("view", "ephemeral"):
            facts["dagster/row_count"] = self._warehouse.rows(f"select count() from {node['relation_name']}")[
                0
            ][0]
        if node["resource_type"] == "model":
            try:
                facts["dagster/column_lineage"] = self._lineage(node, columns)
            except SqlglotError as error:
                dg.get_dagster_logger().warning(f"No column lineage for {node['name']}: {error}")
        return event.with_metadata({**event.metadata, **facts})

    def _read_schema(self, relations: set[tuple[str, str]]) -> None:
        """All of it is read at the first event. After that, only what has just been built can differ."""
        databases, tables = (sorted(set(names)) for names in zip(*relations, strict=True))
        found: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for database, table, column, kind in self._warehouse.rows(
            _COLUMNS, {"databases": databases, "tables": tables}
        ):
            found[database, table][column] = kind
        for (database, table), columns in found.items():
            self._schema[database][table] = columns

    def _lineage(self, node: dict[str, Any], columns: dict[str, str]) -> dg.TableColumnLineage:
        sql = (self._target / "compiled" / node["package_name"] / node["original_file_path"]).read_text()
        return dg.TableColumnLineage(
            {
                column: [
                    dg.TableColumnDep(self._keys[database, table], name)
                    for database, table, name in sorted(origins)
                    if (database, table) in self._keys
                ]
                for column, origins in column_origins(sql, self._schema).items()
                if column in columns
            }
        )
