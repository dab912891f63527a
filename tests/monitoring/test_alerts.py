"""What is sent and when, on a real webhook. test_unattended.py has the causes, on a real warehouse."""

import pytest
import yaml

from clickstream.pipeline.alerts import report_step
from clickstream.pipeline.alerts.runs import Node, Run, failed_nodes
from clickstream.pipeline.alerts.state import State
from clickstream.pipeline.alerts.wording import WORDS
from clickstream.pipeline.metrics import METRICS
from tests.conftest import ROOT, run_cli, scratch_settings
from tests.monitoring.support import Webhook

FAILED, RECOVERED = "A run failed", "Runs succeed again"


def test_a_dead_service_gets_its_messages_later_and_no_other_gets_them_twice(tmp_path, capsys):
    with Webhook() as dead, Webhook() as alive:
        settings = scratch_settings(tmp_path, alert_url=f"{dead.url} nonsense://Secret {alive.url}")
        dead.is_down = True
        for error in [ValueError("Cannot parse ann@example.com. (CANNOT_PARSE_TEXT)"), ValueError(), None]:
            report_step(settings, "play", error)
        dead.is_down = False
        report_step(settings, "play", None)
        messages = dead.take()
        assert alive.titles() == [title for title, _ in messages] == [FAILED, RECOVERED]
    assert messages[0][1].startswith("The step play failed (CANNOT_PARSE_TEXT).\n")
    printed = capsys.readouterr().err
    assert "could not be sent to URL 1" in printed and "URL 2 of CLICKSTREAM_ALERT_URL is not" in printed
    assert "Secret" not in printed + (tmp_path / "alerts.json").read_text()


def test_a_server_that_is_down_is_reported_once_and_without_a_url_not_at_all(tmp_path):
    settings = scratch_settings(tmp_path, host="127.0.0.1")
    report_step(settings, "play", ValueError())
    assert list(tmp_path.iterdir()) == []
    with Webhook() as webhook:
        for _ in range(2):
            assert run_cli(settings.replace(alert_url=webhook.url), "build").returncode
        assert webhook.titles() == [FAILED]


@pytest.mark.parametrize(
    ("status", "arguments", "recovers"),
    [
        (None, {}, True),
        (None, {"select": ["other"]}, False),
        ("skipped", {}, False),
        ("success", {"select": ["mart"]}, True),
    ],
)
def test_a_node_recovers_by_running_or_by_leaving_the_project(status, arguments, recovers):
    state = State(open={"run": {"mart": "It failed."}}, outboxes={"url": []})
    nodes = [Node("other", "success", "", None), *([Node("mart", status, "", None)] if status else [])]
    state.take(failed_nodes(Run(nodes, arguments), a_gate_is_closed=False))
    assert len(state.outboxes["url"]) == recovers


def test_every_alert_is_in_the_runbook_and_every_metric_in_the_manual():
    (group,) = yaml.safe_load((ROOT / "deploy/prometheus/rules.yml").read_text())["groups"]
    names = [rule["alert"] for rule in group["rules"]] + [title for title, *_ in WORDS.values()]
    assert [name for name in names if name not in (ROOT / "docs/operations.md").read_text()] == []
    assert [name for name in METRICS if f"`{name}`" not in (ROOT / "docs/monitoring.md").read_text()] == []
