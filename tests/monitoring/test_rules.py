"""promtool accepts the configuration, and each rule fires on its own trouble and on no other."""

import pytest
import yaml

from tests.conftest import ROOT
from tests.runtime.support import run

pytestmark = pytest.mark.monitoring

FOLDER = ROOT / "deploy" / "prometheus"
HOUR = 3600
#: rule -> a series, its usual value, and one that is wrong. The clock stands at one hour.
SERIES = {
    "MetricsDown": ('up{job="clickstream"}', 1, 0),
    "ServerDown": ("clickstream_clickhouse_up", 1, 0),
    "BrokerDown": ("clickstream_broker_up", 1, 0),
    "ConsumerSick": ('clickstream_consumer_healthy{topic="hits"}', 1, 0),
    "LagGrows": ('clickstream_unread_messages{topic="hits"}', 50, 20_000),
    "SourceStale": ('clickstream_last_delivery_timestamp_seconds{topic="ad_costs"}', -72 * HOUR, -200 * HOUR),
    "GateClosed": ('clickstream_gate_closed{gate="money"}', 0, 1),
    "BuildFailed": ('clickstream_last_build_nodes{status="error"}', 0, 1),
    "BuildOverdue": ("clickstream_last_build_timestamp_seconds", -20 * HOUR, -26 * HOUR),
    "Anomaly": ('clickstream_anomaly{source="ga4",metric="events"}', 0, 1),
}


def case(broken):
    firing = [{"labels": f'{{alertname="Clickstream{broken}"}}', "value": 1}] if broken else []
    return {
        "interval": "1m",
        "input_series": [
            {"series": series, "values": f"{wrong if name == broken else usual}+0x60"}
            for name, (series, usual, wrong) in SERIES.items()
        ],
        "promql_expr_test": [
            {
                "expr": 'count by (alertname) (ALERTS{alertstate="firing"})',
                "eval_time": "1h",
                "exp_samples": firing,
            }
        ],
    }


def test_each_rule_fires_alone(tmp_path):
    assert f"{len(SERIES)} rules found" in run("promtool", "check", "config", FOLDER / "prometheus.yml")
    cases = {"rule_files": [str(FOLDER / "rules.yml")], "tests": list(map(case, [None, *SERIES]))}
    (tmp_path / "cases.yml").write_text(yaml.dump(cases))
    assert "SUCCESS" in run("promtool", "test", "rules", tmp_path / "cases.yml")
