"""The broker that feeds a warehouse: its address, its topics, and what they hold."""

import logging
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from kafka import KafkaAdminClient, KafkaConsumer, TopicPartition
from kafka.errors import KafkaError, TopicAlreadyExistsError

from clickstream.core.errors import ClickstreamError
from clickstream.core.sources import PARTITIONS
from clickstream.warehouse.connection import Warehouse

# Its failures reach the user as our one line, and its warnings are about its own event loop.
logging.getLogger("kafka").setLevel(logging.CRITICAL)

_CONNECT_MS = 8000
_SAMPLE = 100
_PEEK_SECONDS = 2


class Broker:
    def __init__(self, warehouse: Warehouse) -> None:
        settings, engine = warehouse.settings, warehouse.engine
        address = engine.brokers if engine else settings.kafka_bootstrap_servers
        if address is None:
            raise ClickstreamError("There is no broker: set KAFKA_BOOTSTRAP_SERVERS, or use --via direct.")
        if settings.kafka_bootstrap_servers not in (None, address):
            raise ClickstreamError(
                f"The running engine reads from {address}, not from {settings.kafka_bootstrap_servers}. "
                "Restart `clickstream up` with the same KAFKA_BOOTSTRAP_SERVERS."
            )
        self.address = address
        self.built_in = bool(engine and engine.built_in_broker)
        self._settings = settings

    def options(self) -> dict[str, Any]:
        """The arguments that every kafka-python client needs."""
        settings = self._settings
        options = {
            "bootstrap_servers": self.address.replace(" ", "").split(","),
            "bootstrap_timeout_ms": _CONNECT_MS,
            "reconnect_backoff_max_ms": 1000,
        }
        if self.built_in:
            return options | {"api_version": (2, 1)}  # It cannot negotiate one.
        options["security_protocol"] = settings.kafka_security_protocol
        options["ssl_cafile"] = settings.kafka_ssl_ca_location or None
        if settings.kafka_security_protocol.startswith("SASL"):
            options["sasl_mechanism"] = settings.kafka_sasl_mechanism
            options["sasl_plain_username"] = settings.kafka_sasl_username
            options["sasl_plain_password"] = settings.kafka_sasl_password
        return options

    @contextmanager
    def naming_failures(self) -> Iterator[None]:
        try:
            yield
        except KafkaError as error:
            raise ClickstreamError(f"Cannot use the Kafka broker at {self.address}: {error}") from None

    def create_missing_topics(self) -> None:
        if self.built_in:
            return
        with self._admin() as admin:
            for name in set(self._settings.topic_names().values()) - set(admin.list_topics()):
                with suppress(TopicAlreadyExistsError):
                    admin.create_topics({name: {"num_partitions": PARTITIONS}}, wait_for_metadata=True)

    def topic_ids(self) -> dict[str, str]:
        """Name -> id, for those of our topics that exist."""
        with self._admin() as admin:
            ids = {topic["name"]: str(topic.get("topic_id")) for topic in admin.describe_topics()}
        return {name: ids[name] for name in self._settings.topic_names().values() if name in ids}

    def forget_group(self, group: str) -> None:
        """Delete a group's offsets, once the broker has seen its consumers leave."""
        deadline = time.monotonic() + self._settings.delivery_timeout
        with self._admin() as admin:
            while (outcome := admin.delete_groups([group])[group]) not in ("OK", "GroupIdNotFoundError"):
                if outcome != "NonEmptyGroupError" or time.monotonic() > deadline:
                    raise KafkaError(f"the consumer group {group} cannot be rewound: {outcome}")
                time.sleep(0.2)

    def sample_load_ids(self) -> dict[str, set[str]]:
        """Topic -> the load ids of each partition's oldest and newest messages; '' stands for none."""
        found: dict[str, set[str]] = {}
        with self._consumer() as (consumer, partitions):
            first, end = consumer.beginning_offsets(partitions), consumer.end_offsets(partitions)
            filled = [partition for partition in partitions if end[partition] > first[partition]]
            for starts in (first, {key: max(first[key], end[key] - _SAMPLE) for key in filled}):
                for record in _first_records(consumer, {key: starts[key] for key in filled}, end):
                    load_id = dict(record.headers).get("load_id") or b""
                    found.setdefault(record.topic, set()).add(load_id.decode(errors="replace"))
        return found

    def backlog(self, group: str, topic: str) -> int:
        """How many of a topic's messages a consumer group has yet to read. Zero is exact."""
        # As ClickHouse's consumers do, it reads only what transactions have committed.
        with self._consumer(group_id=group, isolation_level="read_committed") as (consumer, partitions):
            own = [partition for partition in partitions if partition.topic == topic]
            first, end = consumer.beginning_offsets(own), consumer.end_offsets(own)
            starts = {key: max(first[key], consumer.committed(key) or 0) for key in own}
            return sum(_unread(consumer, key, starts[key], end[key]) for key in own if starts[key] < end[key])

    @contextmanager
    def _admin(self) -> Iterator[KafkaAdminClient]:
        with self.naming_failures(), KafkaAdminClient(**self.options()) as admin:
            yield admin

    @contextmanager
    def _consumer(self, **options: Any) -> Iterator[tuple[KafkaConsumer, list[TopicPartition]]]:
        """A consumer that joins no group and commits nothing, and the partitions of our topics."""
        options |= {"enable_auto_commit": False, "allow_auto_create_topics": False, "fetch_max_wait_ms": 20}
        with self.naming_failures(), closing(KafkaConsumer(**self.options(), **options)) as consumer:
            names = consumer.topics() & set(self._settings.topic_names().values())
            numbers = {name: consumer.partitions_for_topic(name) for name in names}
            yield consumer, [TopicPartition(name, number) for name in names for number in numbers[name]]


def _unread(consumer: KafkaConsumer, partition: TopicPartition, start: int, end: int) -> int:
    """A transaction's marker and its aborted messages take offsets too, which a group never commits past."""
    consumer.assign([partition])
    consumer.seek(partition, start)
    deadline = time.monotonic() + _PEEK_SECONDS
    with suppress(KafkaError):  # Such as a compression that we cannot read. The offsets will have to do.
        while (start := consumer.position(partition)) < end and time.monotonic() < deadline:
            if records := consumer.poll(timeout_ms=100, max_records=_SAMPLE).get(partition):
                seen = sum(record.offset < end for record in records)
                return int(seen + max(0, end - consumer.position(partition)))
    return int(max(0, end - start))


def _first_records(
    consumer: KafkaConsumer, starts: dict[TopicPartition, int], end: dict[TopicPartition, int]
) -> Iterator[Any]:
    consumer.assign(list(starts))
    for partition, offset in starts.items():
        consumer.seek(partition, offset)
    consumer.resume(*starts)
    waiting, deadline = set(starts), time.monotonic() + _CONNECT_MS / 1000
    while waiting:
        if time.monotonic() > deadline:
            raise KafkaError(f"{min(waiting).topic} cannot be read")
        for records in consumer.poll(timeout_ms=100, max_records=_SAMPLE).values():
            yield from records
        done = {key for key in waiting if consumer.position(key) >= min(end[key], starts[key] + _SAMPLE)}
        consumer.pause(*done)
        waiting -= done
