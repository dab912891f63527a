"""The state of the Kafka tables' consumers, as ClickHouse reports it."""

from typing import NamedTuple

from clickstream.core.sources import kafka_table
from clickstream.warehouse.connection import Warehouse, cause

# ClickHouse keeps the last errors for ever. One counts only while recent, and not followed by a commit.
_STATE = """
    select
        table,
        sum(length(assignments.partition_id)),
        argMaxIf(
            exceptions.text[-1],
            exceptions.time[-1],
            exceptions.time[-1] > greatest(last_commit_time, now() - interval 1 minute)
        )
    from system.kafka_consumers
    where database = {database:String}
    group by table
"""


class Consumer(NamedTuple):
    topic: str
    partitions: int  # How many are assigned to this server.
    error: str | None


def consumers(warehouse: Warehouse) -> list[Consumer]:
    """One entry for each topic that has a Kafka table."""
    rows = warehouse.rows(_STATE, {"database": warehouse.database("stg")})
    state = {table: (partitions, cause(error) or None) for table, partitions, error in rows}
    tables = warehouse.tables("stg")
    return [
        Consumer(topic, *state.get(kafka_table(topic), (0, None)))
        for topic in warehouse.settings.topic_names()
        if kafka_table(topic) in tables
    ]
