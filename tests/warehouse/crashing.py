"""A dbt run that dies between two writes."""

from collections import Counter
from contextlib import contextmanager

import pytest
from dbt.adapters.clickhouse.httpclient import ChHttpClient
from dbt_common.events.contextvars import get_node_info
from dbt_common.exceptions import DbtDatabaseError


@contextmanager
def connection_cut_after(writes):
    """Each node gets so many writes through to the real server, and then no more, as if dbt had been killed."""
    send, sent = ChHttpClient.command, Counter()

    def command(client, sql, **options):
        node = get_node_info()
        if node.get("resource_type") in ("model", "seed", "snapshot"):
            sent[node["unique_id"]] += 1
            if sent[node["unique_id"]] > writes:
                raise DbtDatabaseError("cut")
        return send(client, sql, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ChHttpClient, "command", command)
        yield
