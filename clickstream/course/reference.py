"""What the site says of a model beyond dbt's own: its size, its topics and its gates."""

import re
from typing import Any

from clickstream.core.project import PACKAGE
from clickstream.warehouse.connection import Warehouse

_GATE = re.compile(rf"model\.{PACKAGE}\.dds_(\w+)_gate_v")
#: What a model may wait for without reading it: a gate, the landing, or another source's ODS.
_AWAITED = re.compile(rf"{_GATE.pattern}|model\.{PACKAGE}\.(stg_topics|ods_)")
_SIZES = """
    select database, name, total_rows, total_bytes from system.tables
    where database in {databases:Array(String)} and total_rows is not null
"""


def add_sizes(catalog: dict[str, Any], warehouse: Warehouse) -> None:
    """dbt-clickhouse reports none. A view has none."""
    tables = {
        (table["metadata"]["schema"], table["metadata"]["name"]): table
        for table in (catalog["nodes"] | catalog["sources"]).values()
    }
    for database, name, rows, size in warehouse.rows(_SIZES, {"databases": [key[0] for key in tables]}):
        if table := tables.get((database, name)):
            # The page formats a figure by its id.
            for id, label, value in (("row_count", "Rows stored", rows), ("bytes", "Size on disk", size)):
                table["stats"][id] = {"id": id, "label": label, "value": value, "include": True}


def untangle_lineage(manifest: dict[str, Any]) -> None:
    """Drop the edges that only order a build. A gate reads nearly everything, and gives a mart no data."""
    parents = manifest["parent_map"]
    models = {id: node for id, node in manifest["nodes"].items() if node["resource_type"] == "model"}
    gates: dict[str, list[str]] = {}
    for id, model in models.items():
        awaited = [
            above for above in parents[id] if _AWAITED.match(above) and not _reads(model, models[above])
        ]
        gates[id] = [_GATE.sub(r"[\1](#!/model/\g<0>)", above) for above in awaited if _GATE.match(above)]
        for above in awaited:
            parents[id].remove(above)
            manifest["child_map"][above].remove(id)
            model["depends_on"]["nodes"].remove(above)

    for id, model in models.items():
        sources = (manifest["sources"][above] for above in _above(id, parents) & manifest["sources"].keys())
        topics = sorted(
            f"[{topic}](#!/source/{source['unique_id']})"
            for source in sources
            if (topic := source["config"].get("meta", {}).get("topic"))
        )
        if topics:
            graph = f"#!/model/{id}?g_v=1&g_i=%2B{model['name']}"
            model["description"] += f"\n\n**Topics:** {', '.join(topics)}. [Trace it back]({graph})."
        if gates[id]:
            model["description"] += f"\n\n**Gates that can hold it:** {', '.join(gates[id])}."


def _reads(model: dict[str, Any], other: dict[str, Any]) -> bool:
    return f"{other['schema']}.{other['alias']}" in re.sub('[`"]', "", model.get("compiled_code", ""))


def _above(id: str, parents: dict[str, list[str]]) -> set[str]:
    found, nearest = set[str](), {id}
    while nearest := {parent for child in nearest for parent in parents[child]} - found:
        found |= nearest
    return found
