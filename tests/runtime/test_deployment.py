"""What can be said of docker-compose.yml without running it."""

import re
from xml.etree import ElementTree

import pytest
import typer
import yaml

from clickstream.commands.cli import app
from tests.conftest import ROOT

COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())


@pytest.mark.parametrize("name", COMPOSE["services"])
def test_a_service_is_pinned_checked_private_and_keeps_its_data(name):
    service = COMPOSE["services"][name]
    assert "build" in service or re.search(r":v?\d+\.\d+\.\d+", service["image"])
    assert service["healthcheck"]["test"]
    assert all(port.startswith("127.0.0.1:") for port in service.get("ports", []))
    sources = [volume.split(":")[0] for volume in service["volumes"]]
    assert name in sources and name in COMPOSE["volumes"]
    for file in (source for source in sources if source.startswith("./")):
        if file.endswith(".xml"):
            assert ElementTree.parse(ROOT / file).getroot().tag == "clickhouse"
        else:
            assert yaml.safe_load((ROOT / file).read_text())
    if "./deploy/clickhouse/server.xml" in sources:
        assert any(volume.endswith(":/backups") for volume in service["volumes"])
    if "command" in service:
        _, command, *arguments = service["command"]
        typer.main.get_command(app).commands[command].make_context(command, arguments)


def test_the_tests_run_the_kafka_that_compose_runs():
    version = COMPOSE["services"]["kafka"]["image"].partition(":")[2]
    assert f"<version>{version}</version>" in (ROOT / "tests" / "servers" / "pom.xml").read_text()
