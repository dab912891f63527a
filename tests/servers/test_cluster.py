"""With CLICKHOUSE_CLUSTER, every statement must suit replicas. `lone_replica` says what chDB can show."""

import re
import sys

import pytest

from clickstream.engine.process import running_engine
from clickstream.pipeline.building import WITHOUT_UNIT_TESTS
from clickstream.warehouse.connection import open_warehouse
from tests.conftest import ROOT, free_port, run_cli, scratch_settings
from tests.runtime.support import accepts_connections, hits, running
from tests.servers.lone_replica import CLUSTER

pytestmark = pytest.mark.cluster
ZOOKEEPER = [
    "java",
    "-cp",
    "/usr/share/java/zookeeper.jar",
    "org.apache.zookeeper.server.ZooKeeperServerMain",
]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """After a build, a backup, an erasure, an unload and a reset: the DDL sent, and the replicas it made."""
    folder, port = tmp_path_factory.mktemp("cluster"), free_port()
    options = f"dataDir={folder}\nclientPort={port}\nclientPortAddress=127.0.0.1\nadmin.enableServer=false\n"
    (folder / "zoo.cfg").write_text(options + "forceSync=no\n")
    (folder / "hits.jsonl").write_text("\n".join(hits(range(3))))
    settings = scratch_settings(folder / "home", cluster=CLUSTER)
    replica = [sys.executable, "-m", "tests.servers.lone_replica", str(port)]

    def succeed(*command):
        result = run_cli(settings, *command)
        assert result.returncode == 0, result.output

    with (
        running([*ZOOKEEPER, folder / "zoo.cfg"], lambda: accepts_connections(port)),
        running(replica, lambda: running_engine(settings), env=settings.environment(), cwd=ROOT),
        open_warehouse(settings) as warehouse,
    ):
        succeed("generate", "--day", 0, "--events-per-day", 500)
        succeed("load", folder / "hits.jsonl", "--mix")
        succeed("build", *WITHOUT_UNIT_TESTS)
        succeed("generate", "--mix")
        succeed("build", "--select", "ods_hit")  # An increment, which replaces days.
        succeed("status")
        succeed("backup")
        succeed("erase", "--client-id", 7, "--yes")
        loads = warehouse.rows("select load_id from meta.load")
        succeed("unload", loads[0][0], "--yes")
        succeed("reset", "--yes")
        replicas = warehouse.rows("select zookeeper_path from system.replicas")
    return (settings.home / "engine" / "statements.log").read_text().splitlines(), replicas


def test_all_ddl_goes_to_every_replica(cluster):
    ddl = [line for line in cluster[0] if re.match(r"(CREATE|DROP|RENAME|EXCHANGE) (?!TEMPORARY)", line)]
    assert len(ddl) > 100
    local = [line for line in ddl if f" ON CLUSTER {CLUSTER}" not in line]
    # ODS fans an insert out through a Null table and two views. They hold no rows, and last for that insert.
    assert [line for line in local if not re.match(r"[A-Z ]+ \S+__build_\w+_(pipe|to_\w+)\b", line)] == []


def test_every_table_that_holds_rows_is_replicated(cluster):
    statements, replicas = cluster
    tables = [line for line in statements if line.startswith("CREATE TABLE") and " ENGINE = " in line]
    engines = [re.search(r" ENGINE = `?(\w+)", line)[1] for line in tables]
    assert {"Kafka", "ReplicatedMergeTree", "ReplicatedReplacingMergeTree"} <= set(engines)
    assert [
        name for name in engines if not name.startswith("Replicated") and name not in ("Kafka", "Null")
    ] == []
    assert len(set(replicas)) == sum(name.startswith("Replicated") for name in engines)


def test_replicas_never_take_a_repeated_block_for_a_retry(cluster):
    """A seed is one insert into a new table."""
    replicated = [line for line in cluster[0] if "ENGINE = Replicated" in line and " ref." not in line]
    assert [line for line in replicated if not re.search("replicated_deduplication_window = '?0", line)] == []


def test_mutations_give_the_same_result_on_every_replica(cluster):
    """Replicas run a mutation each for itself, so ClickHouse refuses one that reads another table."""
    mutations = [line for line in cluster[0] if re.match(r"ALTER .*\b(DELETE|UPDATE) |DELETE ", line)]
    assert mutations
    assert [line for line in mutations if re.search(r"\(SELECT |\bnow(64)?\(|dictGet|joinGet", line)] == []


def test_changes_of_data_wait_for_every_replica_and_lift_the_limit_on_drops(cluster):
    statements = cluster[0]
    partitions = [line for line in statements if re.match(r"ALTER .*(REPLACE|DROP) PARTITION", line)]
    drops = [line for line in statements if re.match(r"DROP TABLE .*__build_.* ON CLUSTER", line)]
    assert partitions and drops
    assert [line for line in partitions if not re.search("alter_sync = 2.*size_to_drop = 0", line)] == []
    assert [line for line in drops if "max_table_size_to_drop = 0" not in line] == []
