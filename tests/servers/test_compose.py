"""The pipeline on the servers of docker-compose.yml, under a prefix and on topics of its own."""

import secrets

import pytest
from dotenv import dotenv_values

from clickstream.core.settings import Settings
from clickstream.core.sources import declarations
from clickstream.warehouse.connection import Warehouse
from tests.conftest import ROOT, drop_databases, run_cli
from tests.runtime.support import eventually
from tests.world.marts import mart_rows

pytestmark = pytest.mark.compose


@pytest.mark.parametrize(
    ("ports", "cluster"), [([8123], ""), ([8124, 8125], "clickstream")], ids=["one", "two"]
)
def test_increments_equal_a_rebuild_on_every_replica(ports, cluster, tmp_path):
    # Only the account comes from .env. The addresses are Compose's, whatever server that file names.
    account, name = dotenv_values(ROOT / ".env"), f"test_{secrets.token_hex(4)}_"
    settings = Settings().replace(
        home=tmp_path,
        host="127.0.0.1",
        port=ports[0],
        user=account.get("CLICKHOUSE_USER") or "default",
        password=account["CLICKHOUSE_PASSWORD"],
        cluster=cluster,
        kafka_bootstrap_servers="127.0.0.1:9092",
        prefix=name,
        topics={topic: name + topic for topic in declarations()},
    )
    replicas = [Warehouse(settings.replace(port=port)) for port in ports]

    def succeed(*command):
        result = run_cli(settings, *command)
        assert result.returncode == 0, result.output

    try:
        succeed("demo", "--events-per-day", 5000)
        succeed("next-day")
        succeed("check")
        incremental = mart_rows(replicas[0])
        assert len(incremental["daily_traffic"]) == 4
        succeed("build", "--full-refresh")
        eventually(lambda: all(mart_rows(replica) == incremental for replica in replicas))
        succeed("reset", "--yes")
        assert [replica.tables("stg") for replica in replicas] == [set()] * len(ports)
    finally:
        drop_databases(replicas[0])
