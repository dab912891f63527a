"""How far STG is behind the topics."""

from rich.console import Console

from clickstream.core.errors import ClickstreamError, one_line
from clickstream.core.sources import declarations, raw_table
from clickstream.pipeline.summary import print_table
from clickstream.warehouse.connection import Warehouse
from clickstream.warehouse.consumers import consumers


def unread(warehouse: Warehouse) -> dict[str, int]:
    """Topic -> messages that wait on the broker. Empty with the built-in one, where a send waits for STG."""
    from clickstream.delivery.broker import Broker

    if not warehouse.has_real_broker or not (reading := consumers(warehouse)):
        return {}
    broker, names = Broker(warehouse), warehouse.settings.topic_names()
    return {topic: broker.backlog(warehouse.consumer_group(topic), names[topic]) for topic, *_ in reading}


def print_lag(warehouse: Warehouse, console: Console) -> None:
    """For each topic: its newest delivery, the messages still on the broker, and its consumer's error."""
    try:
        waiting, trouble = unread(warehouse), None
    except ClickstreamError as error:
        waiting, trouble = {}, one_line(str(error))
    errors = {consumer.topic: consumer.error for consumer in consumers(warehouse)}
    tables = warehouse.tables("stg")
    rows = [
        (topic, _newest(warehouse, topic), waiting.get(topic, "-"), errors.get(topic) or "")
        for topic in declarations()
        if raw_table(topic) in tables
    ]
    if rows:
        print_table(console, ("Topic", "Newest delivery", "Unread in Kafka", "Consumer's error"), rows)
    if trouble:
        console.print(trouble, style="red")


def _newest(warehouse: Warehouse, topic: str) -> str:
    age = "formatReadableTimeDelta(greatest(dateDiff('second', max(ingest_ts), now()), 0), 'days')"
    table = warehouse.table("stg", raw_table(topic))
    return str(warehouse.rows(f"select if(count() = 0, 'none', {age} || ' ago') from {table}")[0][0])
