"""Erases a person from every layer, and verifies that nothing is left."""

from collections import Counter
from dataclasses import dataclass

from clickstream.erasure import register, traces
from clickstream.erasure.person import Person
from clickstream.erasure.traces import Trace
from clickstream.pipeline.building import WITHOUT_UNIT_TESTS, build
from clickstream.warehouse.connection import Warehouse


@dataclass
class Report:
    #: STG table -> the messages removed from it.
    messages: dict[str, int]
    #: What a search of every table still finds. Empty when the erasure is complete.
    left: list[Trace]
    build_is_green: bool


def erase_person(warehouse: Warehouse, person: Person, found: list[Trace]) -> Report:
    """Remove the person, whose traces are `found`. If this is interrupted, running it again finishes it."""
    before = _erased_messages(warehouse)
    with warehouse.writing():
        # These go first: once STG is purged, nothing says which cookies and orders were the person's.
        for trace in found:
            if trace.database in traces.DERIVED:
                traces.delete(warehouse, trace)
        # A stored failure may hold an id under any column name. Tests that still fail store theirs again.
        for table in warehouse.tables("audit"):
            warehouse.client.command(
                f"truncate table {warehouse.table('audit', table)} {warehouse.on_cluster}"
            )
        register.remember(warehouse, person)
        status = build(warehouse, WITHOUT_UNIT_TESTS, quiet=True)
        left = traces.search(warehouse, person)
    return Report(dict(_erased_messages(warehouse) - before), left, status == 0)


def _erased_messages(warehouse: Warehouse) -> Counter[str]:
    removals = warehouse.table("meta", "removal")
    sql = (
        f"select table_name, sum(rows_removed) from {removals} where reason = 'erased' group by 1 order by 1"
    )
    return Counter(dict(warehouse.rows(sql)))
