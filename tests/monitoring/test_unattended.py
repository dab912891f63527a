"""Everything goes wrong in one warehouse and is mended, while a webhook and Prometheus watch."""

import json
import sys
from contextlib import closing
from datetime import datetime, timedelta, timezone

import pytest
from kafka import KafkaProducer

from clickstream.delivery.broker import Broker
from clickstream.pipeline.building import WITHOUT_UNIT_TESTS, build
from clickstream.warehouse.consumers import consumers
from tests.conftest import ROOT, free_port
from tests.monitoring.support import Webhook, prometheus
from tests.runtime.support import accepts_connections, count, eventually, failing_inserts, running
from tests.warehouse.shop import Shop, action, hit, order, purchase

pytestmark = pytest.mark.monitoring

TIME, STATUS = "2026-03-01 10:00:00", "<!channel> *ask* ann@example.com https://example.com"
#: The marts behind the gates have tests of their own.
QUALITY = (
    "--select",
    "+dm_closed_gates",
    "+dm_dq_anomalies",
    "dm_dq_errors_daily",
    "+dds_events_gate_v",
    "+dds_money_gate_v",
)


def visits(day, number):
    """They last into the day's last hour, in the reporting zone."""
    return [hit(day * 1000 + n, f"2026-03-{day:02} 19:30:00", client=day * 1000 + n) for n in range(number)]


def purchases(day):
    ids = range(day * 1000, day * 1000 + 12)
    return [purchase(n + 500, f"2026-03-{day:02} 19:31:00", n, f"o{n}", "10.00") for n in ids]


@pytest.fixture
def query(warehouse, tmp_path):
    port = free_port()
    command = [sys.executable, "-m", "clickstream", "metrics", "--port", str(port)]
    with (
        running(command, lambda: accepts_connections(port), env=warehouse.settings.environment()),
        prometheus(tmp_path, port) as query,
    ):
        yield query


def test_each_cause_gives_one_alert_and_one_recovery(warehouse, query):
    def alerting():
        return {series["metric"]["alertname"].removeprefix("Clickstream") for series in query("ALERTS")}

    def run(*selection):
        return build(warehouse, [*WITHOUT_UNIT_TESTS, *selection], quiet=True)

    shop = Shop(warehouse)
    # Three usual Sundays, and one with half the visits and no purchase.
    usual = [group for day in (1, 8, 15) for group in visits(day, 100) + purchases(day)]
    orphan = action("a", TIME, leave_out=["geo_events", "device_events"])
    shop.send(*usual, *visits(22, 50), [("hits", "garbage")], orphan)
    shop.send(order("o1", TIME, "10.00", status=STATUS), ingest_ts=datetime.now(timezone.utc) - timedelta(2))

    with Webhook() as webhook:
        warehouse.settings = warehouse.settings.replace(alert_url=webhook.url)
        with failing_inserts(warehouse, "location_raw"):
            with closing(KafkaProducer(**Broker(warehouse).options())) as producer:
                producer.send("location_events", json.dumps(action("a", TIME)[1][1]).encode()).get(30)
            eventually(lambda: any(consumer.error for consumer in consumers(warehouse)))
            assert run(*QUALITY) == 1
            messages = webhook.take()
            assert [title for title, _ in messages] == [
                "The events gate is closed", "The money gate is closed", "A consumer is sick",
                "A source is stale", "A day is unusual",
            ]  # fmt: skip
            events, money, consumer, stale, unusual = (text for _, text in messages)
            assert "2026-03-01" in events and "accepted_orphan_days.csv" in events
            assert "order_statuses.csv" in money
            assert [part for part in ("<", "*", "ann@", "example.com") if part in money] == []
            assert "location_events fails (" in consumer and "planted" not in consumer
            assert stale.startswith("orders: The newest delivery came 2 days")
            assert "2026-03-22: purchases of metrica is 0, and usually 12" in unusual
            assert "2026-03-22: sessions of metrica is 50, and usually 100" in unusual
            assert shop.value("select count() from {audit}.recent_days_are_usual") == "3"

            eventually(lambda: alerting() == {"GateClosed", "ConsumerSick", "SourceStale", "Anomaly"})
            panels = json.loads((ROOT / "deploy/grafana/clickstream.json").read_text())["panels"]
            # The built-in broker has no lag. test_kafka.py has.
            filled = [panel for panel in panels if panel["title"] != "Unread in Kafka"]
            eventually(lambda: all(query(panel["targets"][0]["expr"]) for panel in filled))
            assert [query(panel["targets"][0]["expr"]) for panel in panels if panel not in filled] == [[]]

            shop.run("insert into {dm}.dq_anomalies select * from {dm}.dq_anomalies")
            assert run("--select", "dm_dq_anomalies_grain") == 1
            assert webhook.titles() == ["A run failed"]

        eventually(lambda: count(warehouse, "location_raw") == 2)
        eventually(lambda: not any(consumer.error for consumer in consumers(warehouse)))
        shop.send(*visits(22, 100), *purchases(22), action("a", TIME), order("o1", TIME, "10.00"))
        assert run(*QUALITY) == 0
        assert webhook.titles() == [
            "The events gate is open again", "The money gate is open again",
            "Every consumer is healthy again", "Every source is fresh again",
            "The newest day is usual again", "Runs succeed again",
        ]  # fmt: skip
    eventually(lambda: not alerting())
    eventually(lambda: query('clickstream_deliveries{topic="location_events"} == 3'))
