"""The six topics and their STG tables."""

from clickstream.errors import ClickstreamError

#: Default topic name -> STG table. Every function takes the default name; `Settings.topic_name` renames it.
TABLES = {
    "browser_events": "browser_raw",
    "location_events": "location_raw",
    "device_events": "device_raw",
    "geo_events": "geo_raw",
    "hits": "hits_raw",
    "orders": "orders_raw",
}
TOPICS = tuple(TABLES)
#: Of each topic that we create.
PARTITIONS = 4


def raw_table(topic: str) -> str:
    """The STG table that keeps a topic's messages."""
    if topic not in TABLES:
        raise ClickstreamError(f"There is no topic {topic!r}. The topics are {', '.join(TOPICS)}.")
    return TABLES[topic]


def stem(topic: str) -> str:
    """What the names of a topic's STG objects start with."""
    return raw_table(topic).removesuffix("_raw")


def kafka_table(topic: str) -> str:
    """The Kafka-engine table that reads a topic."""
    return f"{stem(topic)}_kafka"
