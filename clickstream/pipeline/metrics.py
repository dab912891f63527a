"""The warehouse's state as Prometheus metrics, read anew at each scrape from small tables and metadata."""

import sys
from calendar import timegm
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from clickhouse_connect.driver.exceptions import ClickHouseError
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from clickstream.core.errors import ClickstreamError, one_line
from clickstream.core.sources import raw_table
from clickstream.pipeline.health import consumer_troubles
from clickstream.pipeline.lag import unread
from clickstream.warehouse.connection import Warehouse, cause

#: Name -> labels and meaning. All are gauges: `unload` and `erase` make even the totals fall.
METRICS = {
    "clickhouse_up": ((), "Whether ClickHouse answered every query of this scrape."),
    "broker_up": ((), "Whether the Kafka broker answered."),
    "unread_messages": (("topic",), "Messages that wait on the broker."),
    "consumer_healthy": (("topic",), "Whether the topic's consumer works."),
    "deliveries": (("topic",), "Messages in STG."),
    "last_delivery_timestamp_seconds": (("topic",), "When the newest message reached STG."),
    "rejections": (("table", "error"), "Messages that ODS has rejected."),
    "gate_closed": (("gate",), "Whether the last build found the gate closed."),
    "anomaly": (("source", "metric"), "Whether the newest finished day's figure is unusual."),
    "last_build_timestamp_seconds": ((), "When the last dbt build ended."),
    "last_build_duration_seconds": ((), "How long it took."),
    "last_build_nodes": (("status",), "Its models, seeds, snapshots and tests."),
    "model_duration_seconds": (("model",), "How long each of its models took."),
}
_STATUSES = ("success", "pass", "warn", "fail", "error", "skipped")
_LAST_BUILD = """
    {dm}.pipeline_runs
    where started_at = (select max(started_at) from {dm}.pipeline_runs where command = 'build')
"""
#: Metric -> the table of `dm` that it needs, and a query of its labels and value.
_FROM_MARTS = {
    "rejections": (
        "dq_errors_daily",
        "select table_name, error_code, sum(rejected_rows) from {dm}.dq_errors_daily group by all",
    ),
    "gate_closed": (
        "closed_gates",
        "select arrayJoin(['events', 'money']) as name, name in (select gate from {dm}.closed_gates)",
    ),
    "anomaly": (
        "dq_anomalies",
        "select source, metric, is_anomaly from {dm}.dq_anomalies "
        "qualify check_date = max(check_date) over ()",
    ),
    "last_build_timestamp_seconds": (
        "pipeline_runs",
        f"select toFloat64(finished_at) from {_LAST_BUILD} limit 1",
    ),
    "last_build_duration_seconds": (
        "pipeline_runs",
        f"select date_diff('millisecond', started_at, finished_at) / 1000 from {_LAST_BUILD} limit 1",
    ),
    "last_build_nodes": (
        "pipeline_runs",
        f"select arrayJoin({list(_STATUSES)}) as name, countIf(status = name) "
        f"from {_LAST_BUILD} group by name",
    ),
    "model_duration_seconds": (
        "pipeline_runs",
        f"select node_name, max(duration_seconds) from {_LAST_BUILD} and node_type = 'model' group by all",
    ),
}


class WarehouseCollector(Collector):
    def __init__(self, warehouse: Warehouse) -> None:
        self._warehouse = warehouse

    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            yield from self._of_streams()
            yield from self._of_builds()
        except (ClickHouseError, ClickstreamError) as error:
            print(f"Warning: {one_line(cause(error))}", file=sys.stderr)
            yield _gauge("clickhouse_up", [[0]])
        else:
            yield _gauge("clickhouse_up", [[1]])

    def _of_streams(self) -> Iterator[GaugeMetricFamily]:
        warehouse = self._warehouse
        tables = warehouse.tables("stg")
        totals = [
            (topic, *warehouse.rows(f"select count(), max(ingest_ts) from {warehouse.table('stg', raw)}")[0])
            for topic in warehouse.settings.topic_names()
            if (raw := raw_table(topic)) in tables
        ]
        yield _gauge("deliveries", [(topic, count) for topic, count, _ in totals])
        newest = [(topic, timegm(time.utctimetuple())) for topic, count, time in totals if count]
        yield _gauge("last_delivery_timestamp_seconds", newest)
        try:
            waiting, answered = unread(warehouse), True
        except ClickstreamError:
            waiting, answered = {}, False
        yield _gauge("broker_up", [[answered]] if warehouse.has_real_broker else [])
        yield _gauge("unread_messages", waiting.items())
        troubles = consumer_troubles(warehouse, waiting)
        yield _gauge("consumer_healthy", [(topic, not trouble) for topic, trouble in troubles.items()])

    def _of_builds(self) -> Iterator[GaugeMetricFamily]:
        warehouse = self._warehouse
        tables = warehouse.tables("dm")
        for name, (table, sql) in _FROM_MARTS.items():
            if table in tables:
                yield _gauge(name, warehouse.rows(sql.format(dm=warehouse.database("dm"))))


def _gauge(name: str, rows: Iterable[Sequence[Any]]) -> GaugeMetricFamily:
    labels, meaning = METRICS[name]
    gauge = GaugeMetricFamily(f"clickstream_{name}", meaning, labels=labels)
    for *values, number in rows:
        gauge.add_metric(values, float(number))
    return gauge
