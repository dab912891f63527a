"""The built-in Kafka broker: librdkafka's mock cluster, in memory, on a random loopback port."""

from ctypes import CDLL, c_char_p, c_size_t, c_void_p

from clickstream.core.errors import ClickstreamError
from clickstream.core.sources import PARTITIONS


def start_broker(topics: list[str]) -> str:
    """Start a broker that lasts as long as the process, and return its address.

    confluent-kafka only supplies the library. Its own way to a mock cluster cannot shorten the three
    seconds that a new consumer group waits, which every command that starts an engine would pay.
    """
    from confluent_kafka import cimpl

    kafka = CDLL(cimpl.__file__)
    for function in (kafka.rd_kafka_conf_new, kafka.rd_kafka_new, kafka.rd_kafka_mock_cluster_new):
        function.restype = c_void_p
    kafka.rd_kafka_mock_cluster_bootstraps.restype = c_char_p

    options = c_void_p(kafka.rd_kafka_conf_new())
    kafka.rd_kafka_conf_set(options, b"log_level", b"0", None, c_size_t(0))
    host = kafka.rd_kafka_new(0, options, None, c_size_t(0))
    cluster = c_void_p(host and kafka.rd_kafka_mock_cluster_new(c_void_p(host), 1))
    if not cluster:
        raise ClickstreamError("The built-in Kafka broker did not start.")
    kafka.rd_kafka_mock_group_initial_rebalance_delay_ms(cluster, 0)
    for name in topics:
        kafka.rd_kafka_mock_topic_create(cluster, name.encode(), PARTITIONS, 1)
    return str(kafka.rd_kafka_mock_cluster_bootstraps(cluster).decode())
