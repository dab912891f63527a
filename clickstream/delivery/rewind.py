"""Reads a topic from its start after it was deleted and created again.

A running consumer keeps its position across a quick recreation. If the new topic has grown past that
position when the consumer next looks, the messages before it are skipped without any error.
"""

from datetime import datetime, timezone

from clickstream.core.sources import kafka_table
from clickstream.delivery.broker import Broker
from clickstream.warehouse.connection import Warehouse


def rewind_recreated_topics(warehouse: Warehouse) -> list[str]:
    """Return the names of the topics that are now read again. What had already arrived is a mere repeat."""
    if not warehouse.has_real_broker or "topic" not in warehouse.tables("meta"):
        return []
    broker, register = Broker(warehouse), warehouse.table("meta", "topic")
    known = dict(warehouse.rows(f"select name, argMax(topic_id, seen_at) from {register} group by name"))
    changed = {name: id for name, id in broker.topic_ids().items() if known.get(name) != id}
    recreated = [name for name in changed if name in known]
    if not changed:
        return []
    with warehouse.writing():
        for topic, name in warehouse.settings.topic_names().items():
            if name in recreated:
                # Dropped, not detached: should we die here, any dbt run creates the table again.
                table = warehouse.table("stg", kafka_table(topic))
                warehouse.client.command(f"drop table if exists {table} {warehouse.on_cluster} sync")
                broker.forget_group(warehouse.consumer_group(topic))
        now = datetime.now(timezone.utc)
        warehouse.client.insert(register, [(name, id, now) for name, id in changed.items()])
        warehouse.ensure_staging()
    return recreated
