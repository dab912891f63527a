"""The built-in Kafka broker: librdkafka's mock cluster, in memory, on a random loopback port."""

from collections.abc import Iterator
from contextlib import contextmanager

from clickstream.settings import Settings


@contextmanager
def broker(settings: Settings) -> Iterator[str]:
    """The address of the user's broker, or of a built-in one that lasts as long as the block."""
    if settings.kafka_bootstrap_servers:
        yield settings.kafka_bootstrap_servers
        return
    from confluent_kafka import Producer

    host = Producer({"test.mock.num.brokers": 1, "log_level": 0})  # The cluster lives as long as this client.
    for name in settings.topic_names().values():
        host.list_topics(name, timeout=30)  # Asking creates it.
    (node,) = host.list_topics(timeout=30).brokers.values()
    yield f"{node.host}:{node.port}"
