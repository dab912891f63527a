"""The three guards that keep people's data apart."""

import re

import pytest

from clickstream.core.errors import ClickstreamError
from clickstream.core.sources import declarations
from clickstream.delivery import deliver
from clickstream.delivery.guards import refuse_mixing
from clickstream.warehouse.dbt import failures, run_dbt
from tests.conftest import run_cli
from tests.runtime.support import count, hits


@pytest.fixture(scope="module")
def pair(make_warehouse):
    """One warehouse with real data and one with a generated world, on one engine and one broker."""
    with make_warehouse() as real, make_warehouse() as invented:
        real.ensure_staging()
        deliver(invented, "hits", hits(range(3)), via="kafka", load_id="world-0")
        deliver(real, "hits", hits(range(5)), via="kafka", load_id="")
        yield real, invented


def groups(warehouse):
    sql = "select engine_full from system.tables where database = {stg:String} and engine = 'Kafka'"
    tables = warehouse.rows(sql, {"stg": warehouse.database("stg")})
    return [re.search(r"kafka_group_name = '(.*?)'", definition)[1] for (definition,) in tables]


def test_consumer_groups_carry_the_warehouses_own_id(pair):
    assert len({warehouse.identity() for warehouse in pair}) == 2
    for warehouse in pair:
        assert [warehouse.identity() in group for group in groups(warehouse)] == [True] * len(declarations())


def test_warehouses_on_the_built_in_broker_get_only_their_own_messages(pair):
    real, invented = pair
    # Both consumers are past the other's messages once these, in the same partition, are in.
    deliver(invented, "hits", hits([9]), via="kafka", load_id="world-1")
    assert (count(real, "hits_raw"), count(invented, "hits_raw")) == (5, 4)


def test_invented_and_real_data_mix_only_on_request(pair, tmp_path):
    real, invented = pair
    file = tmp_path / "hits.jsonl"
    file.write_text(hits([1])[0])
    before = count(real, "hits_raw"), count(invented, "hits_raw")
    for result in (run_cli(real.settings, "generate", "--day", 0), run_cli(invented.settings, "load", file)):
        assert result.returncode == 1
        assert all(way in result.stderr for way in ("CLICKSTREAM_PREFIX", "clickstream reset", "--mix"))
    assert (count(real, "hits_raw"), count(invented, "hits_raw")) == before
    refuse_mixing(real, invented=False, mix=False)
    refuse_mixing(real, invented=True, mix=True)


@pytest.mark.parametrize("database", ["stg", "dm"])
def test_nothing_writes_beside_someone_elses_tables(warehouse, cli, database):
    theirs = warehouse.table(database, "hits_raw" if database == "stg" else "daily_traffic")
    warehouse.client.command(f"create database {warehouse.database(database)}")
    warehouse.client.command(f"create table {theirs} engine MergeTree order by () as select 'theirs' as raw")

    outcome = run_dbt(warehouse, ["build", "--full-refresh"], quiet=True)
    assert not outcome.success
    assert "CLICKSTREAM_PREFIX" in failures(outcome)[0]
    with pytest.raises(ClickstreamError, match="CLICKSTREAM_PREFIX"):
        deliver(warehouse, "hits", hits([1]), via="direct", load_id="")
    assert cli("reset", "--yes").returncode == 0

    assert warehouse.rows(f"select * from {theirs}") == [("theirs",)]
    assert len(warehouse.tables(database)) == 1
