"""The embedded engine, standing in for a replica: `python -m tests.servers.lone_replica ZOOKEEPER_PORT`.

chDB runs no distributed DDL, and its replicated tables stay read-only because it serves no other replica.
So each statement is parsed and recorded as it was sent, each replicated table is also created for real in
ZooKeeper, and then the statement runs without ON CLUSTER and on the plain engine, so that the build goes on.
The account has only the grants of deploy/clickhouse/grants.sql.
"""

import re
import sys
import uuid
from pathlib import Path

from clickstream.core.settings import Settings
from clickstream.engine import config, server
from clickstream.engine.database import Session

ROOT = Path(__file__).parents[2]
CLUSTER = "clickstream"
_FOR_THE_TEST = ("GRANT CREATE TABLE, SHOW ON default.*", "GRANT SELECT ON system.replicas")
_DDL = re.compile(rb"(?i)\s*(create|drop|alter|rename|exchange|truncate|delete|optimize|system sync)\b")
_ON_CLUSTER = re.compile(rb"(?i)\bon cluster\s+\S?" + CLUSTER.encode() + rb"['\"`]?")
_REPLICATED = re.compile(rb"\bReplicated(\w*MergeTree\()'[^']*', '[^']*',?")


def main(zookeeper_port):
    plain_server, plain_query = config._server, Session.query

    def replica_config(settings, brokers):
        result = plain_server(settings, brokers)
        result["macros"] |= {"shard": 1, "replica": "only"}
        return result | {
            "zookeeper": {"node": {"host": "127.0.0.1", "port": zookeeper_port}},
            # The cluster's one replica is this server, so reading from it opens no connection.
            "tcp_port": settings.port,
            "remote_servers": {CLUSTER: {"shard": {"replica": {"host": "127.0.0.1", "port": settings.port}}}},
        }

    def query(session, sql, *arguments, **options):
        if not _DDL.match(sql):
            return plain_query(session, sql, *arguments, **options)
        parsed = session.canonical(sql)
        with open("statements.log", "ab") as log:  # noqa: PTH123
            log.write(parsed)
        if parsed.startswith(b"SYSTEM SYNC REPLICA"):
            return b""
        if _REPLICATED.search(parsed):
            twin = f"CREATE TABLE default.`{uuid.uuid4()}` UUID '{uuid.uuid4()}'".encode()
            plain_query(session, twin + _ON_CLUSTER.split(parsed, maxsplit=1)[-1])
        return plain_query(session, _REPLICATED.sub(rb"\1", _ON_CLUSTER.sub(b"", sql)), *arguments, **options)

    config._server, Session.query = replica_config, query
    documented = re.findall(r"(?m)^(GRANT .*) TO ", (ROOT / "deploy/clickhouse/grants.sql").read_text())
    config.GRANTS = (*documented, *_FOR_THE_TEST)
    server.serve(Settings(), on_demand=False)


if __name__ == "__main__":
    main(int(sys.argv[1]))
