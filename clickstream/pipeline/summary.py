"""What a build left in the warehouse: layer counts, quality and money, as far as they are built."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from clickstream.core.errors import printable
from clickstream.core.sources import declarations, raw_table
from clickstream.pipeline.gates import closed_gates
from clickstream.warehouse.connection import Warehouse

_DDS = {"event_v": "events", "click": "clicks", "session": "sessions", "order": "orders"}
_CHECKS = {
    "orphan_events": "orphan events",
    "events_without_client": "events without a client",
    "identity_conflicts": "events moved in time by a repeat",
    "version_conflicts": "equal versions that differ",
}
_EXAMPLES = 3
_CHART_DAYS, _CHART_WIDTH = 14, 36


def plain_console() -> Console:
    """A console that prints data as it is: no markup, no highlighting, no emoji codes."""
    return Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def print_table(console: Console, headers: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Numbers get thousands separators and stand right. The first row tells which columns hold them."""
    rows = list(rows)
    table = Table(box=None, pad_edge=False)
    for header, value in zip(headers, rows[0], strict=True):
        table.add_column(header, justify="right" if isinstance(value, int) else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(f"{cell:,}" if isinstance(cell, int) else printable(str(cell))) for cell in row))
    console.print()
    console.print(table)


def print_summary(warehouse: Warehouse, console: Console | None = None) -> None:
    from clickstream.pipeline.rejections import mostly_rejected

    console = console or plain_console()
    layers = _Layers(warehouse)
    topics = [row for row in layers.topics() if row[1] or row[2]]
    if not topics:
        console.print("\nThe warehouse holds no data. Try `clickstream demo` or `clickstream load PATH`.")
        return
    print_table(console, ("Topic", "STG deliveries", "ODS current", "Rejected", "Why"), topics)
    console.print()
    for label, text in layers.findings():
        console.print(Text.assemble((f"{label:<9}", "bold"), printable(text)))
    recent = "qualify is_anomaly and check_date > max(check_date) over () - 7 order by 1 desc limit 10"
    for (message,) in layers.select("dm", "dq_anomalies", "message", recent):
        console.print(Text.assemble(("Unusual  ", "bold"), message, style="yellow"))
    for line in [*mostly_rejected(warehouse), *closed_gates(warehouse)]:
        console.print(Text(printable(line), style="bold red"))


def print_daily_chart(warehouse: Warehouse, console: Console | None = None) -> None:
    """Events, sessions and visitors of the newest days."""
    days = _Layers(warehouse).select(
        "dm",
        "daily_traffic",
        "event_date, events, sessions, visitors",
        f"order by 1 desc limit {_CHART_DAYS}",
    )
    if days:
        most = max(1, *(day[1] for day in days))
        rows = [(*day, "█" * round(_CHART_WIDTH * day[1] / most)) for day in reversed(days)]
        print_table(console or plain_console(), ("Day", "Events", "Sessions", "Visitors", ""), rows)


class _Layers:
    def __init__(self, warehouse: Warehouse) -> None:
        self._warehouse = warehouse
        self._tables = {database: warehouse.tables(database) for database in ("stg", "ods", "dds", "dm")}
        # The build has counted already. Counting the layers again would cost their whole history.
        columns = "layer, table_name, check_name, toUInt64(sum(check_value))"
        checks = self.select("dm", "dq_summary", columns, "group by all")
        self._totals = {(layer, table): n for layer, table, check, n in checks if check == "total_rows"}
        self._checks = {name: sum(n for *_, check, n in checks if check == name) for name in _CHECKS}

    def select(self, database: str, table: str, columns: str, rest: str = "") -> list[tuple[Any, ...]]:
        if table not in self._tables[database]:
            return []
        return self._warehouse.rows(f"select {columns} from {self._warehouse.table(database, table)} {rest}")

    def topics(self) -> Iterator[tuple[str, int, int, int, str]]:
        for topic, declared in declarations().items():
            ods = declared.ods_table
            delivered = sum(count for (count,) in self.select("stg", raw_table(topic), "count()"))
            errors = self.select("ods", f"{ods}_errors", "error, count()", "group by 1 order by 2 desc, 1")
            reasons = ", ".join(f"{error} {count:,}" for error, count in errors)
            rejected = sum(count for _, count in errors)
            yield topic, delivered, self._totals.get(("ods", ods), 0), rejected, reasons

    def findings(self) -> Iterator[tuple[str, str]]:
        if self._totals:
            totals = {noun: self._totals.get(("dds", table), 0) for table, noun in _DDS.items()}
            yield "DDS", ", ".join(f"{noun} {count:,}" for noun, count in totals.items())
            shown = [name for name in _CHECKS if self._checks[name] or name == "orphan_events"]
            yield "Quality", ", ".join(f"{_CHECKS[name]} {self._checks[name]:,}" for name in shown)
        yield from self._money()

    def _money(self) -> Iterator[tuple[str, str]]:
        for revenue, days in self.select("dm", "revenue_daily", "sum(revenue), count()"):
            if days:
                yield "Revenue", f"{revenue:,.2f} paid"
        matching = self.select(
            "dm",
            "purchase_vs_orders",
            f"""
            countIf(mismatch_class != 'awaiting_order'),
            countIf(mismatch_class != 'awaiting_order' and purchase_events > 0),
            groupArraySortedIf({_EXAMPLES})(order_id, purchase_events = 0),
            groupArraySortedIf({_EXAMPLES})(order_id, mismatch_class = 'awaiting_order')
            """,
        )
        for orders, matched, without_purchase, without_order in matching:
            if orders:
                yield "Orders", f"{matched:,} of {orders:,} ({matched / orders:.1%}) match a tracked purchase"
                if without_purchase:
                    yield "", f"orders without a purchase include {', '.join(without_purchase)}"
                if without_order:
                    yield "", f"purchases without an order include {', '.join(without_order)}"
