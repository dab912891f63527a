"""The writes of an erasure that precede a build, whose purge does the rest."""

from collections import Counter

from clickstream.erasure import register
from clickstream.warehouse.connection import Warehouse
from clickstream.warehouse.dbt import run_dbt_or_fail


def prepare(warehouse: Warehouse) -> None:
    """Create what an erasure reads, in a warehouse that today's code has not built yet."""
    warehouse.ensure_staging()
    if "placeholder_ids" not in warehouse.tables("ref"):
        run_dbt_or_fail(warehouse, ["build", "--select", "placeholder_ids meta_subject_v meta_erasure_sql_v"])


def index_messages(warehouse: Warehouse) -> None:
    """Bring meta.erasure_index up to date, so that a search of STG reads only the batches that name an id."""
    register.ensure_key(warehouse)
    run_dbt_or_fail(warehouse, ["run-operation", "clickstream.purge_erased", "--args", "{always: true}"])


def forget(warehouse: Warehouse, ids: set[str], forever: bool) -> int:
    """Register the ids, and return the Unix time of the erasure. The copy comes first, and finishes the job
    in the next build if this is interrupted."""
    register.ensure_key(warehouse)
    moment = int(warehouse.rows("select toUInt32(now())")[0][0])
    entries = register.entries_for(warehouse, ids, register.FOREVER if forever else moment)
    _apply(warehouse, register.save_copy(warehouse, entries), ids)
    return moment


def apply_saved_erasures(warehouse: Warehouse) -> list[str]:
    """Bring the register and its copy level. Returns a line if a restore had left the register behind."""
    tables = warehouse.tables("meta")
    if not {"warehouse", "erasure", "erasure_key"} <= tables:
        return []
    is_empty = not warehouse.rows(f"select 1 from {warehouse.table('meta', 'erasure')} limit 1")
    if is_empty and not register.copy_path(warehouse).exists():
        return []
    with warehouse.writing():
        if "erasure_sql_v" not in tables:  # Format 1.
            warehouse.ensure_staging()
        if not (missing := register.save_copy(warehouse)):
            return []
        _apply(warehouse, missing, register.ids_behind(warehouse, missing))
    return [f"Applied the later erasures in {register.copy_path(warehouse)}. A build completes them."]


def removed_messages(warehouse: Warehouse) -> Counter[tuple[str, str]]:
    """(`erased` or `blanked`, STG table) -> how many messages so far."""
    rows = warehouse.rows(
        f"select reason, table_name, sum(rows_removed) from {warehouse.table('meta', 'removal')} "
        "where reason in ('erased', 'blanked') group by all order by all"
    )
    return Counter({(reason, table): count for reason, table, count in rows})


def _apply(warehouse: Warehouse, entries: set[register.Entry], ids: set[str]) -> None:
    from clickstream.erasure.traces import clear_derived  # Every build imports this module.

    # These go first: once STG is purged, nothing says which cookies and orders were the person's.
    clear_derived(warehouse, ids)
    register.record(warehouse, entries)
