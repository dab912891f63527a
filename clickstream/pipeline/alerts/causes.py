"""What is wrong with the warehouse and its streams, a function for each cause."""

from collections.abc import Iterator

from clickstream.core.errors import ClickstreamError
from clickstream.pipeline import health
from clickstream.pipeline.alerts.state import Finding, State
from clickstream.pipeline.alerts.wording import as_text, error_code
from clickstream.pipeline.lag import unread
from clickstream.warehouse.connection import Warehouse


def gates(warehouse: Warehouse) -> Iterator[Finding]:
    """As the last build that got so far found them. The gates' views would also tell of a run in halves."""
    if "closed_gates" in warehouse.tables("dm"):
        table = warehouse.table("dm", "closed_gates")
        rows = warehouse.rows(f"select gate, cause, min(message) from {table} group by all order by all")
        for kind in ("events", "money"):
            yield Finding(kind, {cause: as_text(message) for gate, cause, message in rows if gate == kind})


def sick_consumers(warehouse: Warehouse) -> Iterator[Finding]:
    try:
        waiting = unread(warehouse)
    except ClickstreamError:
        lines = {"the broker": "The Kafka broker cannot be used."}
        yield Finding("consumer", lines, lambda subject: subject in lines)
        return
    troubles = health.consumer_troubles(warehouse, waiting)
    lines = {
        topic: f"The consumer of {topic} fails{error_code(trouble)}."
        + (f" Unread messages: {waiting[topic]:,}." if topic in waiting else "")
        for topic, trouble in troubles.items()
        if trouble
    }
    yield Finding("consumer", lines)


def stale_sources(warehouse: Warehouse) -> Iterator[Finding]:
    verdicts = list(health.freshness(warehouse))
    unknown = {topic for topic, status, _ in verdicts if status == "runtime error"}
    lines = {topic: f"{topic}: {text}" for topic, status, text in verdicts if status == "error"}
    yield Finding("stale", lines, lambda topic: topic not in unknown)


def anomalies(state: State, warehouse: Warehouse) -> Iterator[Finding]:
    """Of the newest finished day, and of any that has finished since the last look."""
    if "dq_anomalies" not in warehouse.tables("dm"):
        return
    table = warehouse.table("dm", "dq_anomalies")
    ((newest,),) = warehouse.rows(f"select maxOrNull(check_date) from {table}")
    rows = newest and warehouse.rows(
        f"select source || ' ' || metric, argMax(message, check_date) from {table} where is_anomaly "
        "and (check_date = {newest:Date} or check_date > {judged:Date}) group by 1 order by 1",
        {"newest": newest, "judged": state.judged_day or newest},
    )
    state.judged_day = newest
    yield Finding("anomaly", dict(rows or ()))
