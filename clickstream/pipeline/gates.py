"""What the closed gates say."""

from clickstream.warehouse.connection import Warehouse

_MOST_MESSAGES = 20


def closed_gates(warehouse: Warehouse, *gates: str) -> list[str]:
    """A line for each cause: its days, its rows and the way back. By default, of both gates."""
    views = {f"{gate}_gate_v" for gate in gates or ("events", "money")} & warehouse.tables("dds")
    return [
        message
        for view in sorted(views)
        for (message,) in warehouse.rows(
            f"select message from {warehouse.table('dds', view)} order by message limit {_MOST_MESSAGES}"
        )
    ]
