"""What tells a dead stream from a quiet one: its consumer's state, and the age of its newest delivery."""

from collections.abc import Iterator, Mapping
from datetime import timedelta
from typing import Literal, NamedTuple

from clickstream.core.errors import ClickstreamError
from clickstream.core.sources import raw_table
from clickstream.warehouse.connection import Warehouse
from clickstream.warehouse.consumers import consumers
from clickstream.warehouse.dbt import failures, run_dbt


class Freshness(NamedTuple):
    topic: str
    status: Literal["pass", "warn", "error", "runtime error"]
    text: str


def consumer_troubles(warehouse: Warehouse, waiting: Mapping[str, int]) -> dict[str, str | None]:
    """Topic -> what ails its consumer, or None. `waiting` is what the broker holds unread."""
    troubles = {}
    for topic, partitions, error in consumers(warehouse):
        # On a cluster the other replicas may hold all the partitions.
        is_idle = waiting.get(topic) and not partitions and not warehouse.settings.cluster
        idle = f"{waiting[topic]:,} messages wait, and the consumer holds no partition." if is_idle else None
        troubles[topic] = error or idle
    return troubles


def freshness(warehouse: Warehouse) -> Iterator[Freshness]:
    """`dbt source freshness`, whose limits are in the dbt project, for each topic that is on."""
    outcome = run_dbt(warehouse, ["source", "freshness", "--select", "source:stg"], quiet=True)
    if outcome.exception:
        raise ClickstreamError(failures(outcome)[0])
    by_table = {result.node.identifier: result for result in getattr(outcome.result, "results", [])}
    for topic in warehouse.settings.topic_names():
        result = by_table.get(raw_table(topic))
        if result is None:
            yield Freshness(topic, "pass", "The source has no freshness limits.")
        elif result.status == "runtime error":
            yield Freshness(topic, "runtime error", result.message)
        elif not warehouse.rows(f"select 1 from {warehouse.table('stg', raw_table(topic))} limit 1"):
            yield Freshness(topic, "pass", "Nothing has ever come, so the source counts as unused.")
        else:
            age = timedelta(seconds=max(round(result.age), 0))
            yield Freshness(topic, result.status.value, f"The newest delivery came {age} ago.")
