"""Finds the loads of which ODS rejected nearly everything."""

from clickstream.warehouse.connection import Warehouse


def mostly_rejected(warehouse: Warehouse) -> list[str]:
    """A line of warning for each such load."""
    if "dq_rejected_loads_v" not in warehouse.tables("dm"):
        return []
    rows = warehouse.rows(f"select * from {warehouse.table('dm', 'dq_rejected_loads_v')} order by file")
    return [
        f"WARNING: {rejected:,} of the {messages:,} rows of {file} were rejected, most as {error} (first at "
        f"line {line}). Mend the cause, or take the file out with `clickstream unload {load_id}`."
        for load_id, file, messages, rejected, error, line in rows
    ]
