"""`backup` and `restore`. tests/erasure restores a built warehouse, and tests/servers one on Apache Kafka."""

import pytest

from clickstream.core.errors import ClickstreamError
from clickstream.delivery import deliver
from clickstream.erasure.register import copy_path
from clickstream.pipeline import backups
from clickstream.pipeline.building import prepare_build
from clickstream.warehouse.connection import DATABASES, Warehouse
from tests.conftest import drop_databases, run_cli
from tests.erasure.shop import erase, hit, in_stg, purge, send, texts


@pytest.fixture(scope="module")
def saved(staged):
    """A warehouse with two backups, ours and a plain statement's, after which the cookie 7 was erased."""
    send(staged, [*hit(1, 7), *hit(2, 8)])
    result = run_cli(staged.settings, "backup", "monday.tar")
    assert (result.returncode, str(staged.settings.home) in result.stdout) == (0, True), result.output
    databases = ", ".join(f"database {staged.database(name)}" for name in DATABASES)
    staged.client.command(f"backup {databases} to Disk('backups', 'plain.tar')")
    erase(staged, [], ["7"])
    return staged


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["backup", "monday.tar"], "already exists"),
        (["backup", "../monday.tar"], "must be a file's name"),
        (["restore", "monday.tar"], "is not empty, so nothing was restored"),
    ],
)
def test_nothing_is_overwritten(saved, arguments, cause):
    result = run_cli(saved.settings, *arguments)
    assert (result.returncode, cause in result.stderr) == (1, True), result.output
    assert in_stg(saved) == texts(hit(2, 8))


def test_a_missing_archive_or_another_prefix_is_named(saved, warehouse):
    with pytest.raises(ClickstreamError, match="nothing to back up"):
        backups.back_up(warehouse, "empty.tar")
    for name in ("monday.tar", "sunday.tar"):
        with pytest.raises(ClickstreamError, match=f"{name} cannot be restored under the prefix"):
            backups.restore(warehouse, name)


def test_a_dbt_run_during_a_backup_is_noticed(saved):
    class Raced(Warehouse):
        def rows(self, sql, params=None):
            answer = super().rows(sql, params)
            if "max(build_number)" in sql:
                self.client.command(
                    f"insert into {self.table('meta', 'build')} (build_number) select {answer[0][0] + 1}"
                )
            return answer

    with pytest.raises(ClickstreamError, match="may not be consistent"):
        backups.back_up(Raced(saved.settings, saved.engine), "raced.tar")


def test_a_plain_restore_statement_meets_the_later_erasure_too(saved):
    drop_databases(saved)
    result = run_cli(saved.settings, "query", "restore all from Disk('backups', 'plain.tar')")
    assert ("RESTORED" in result.stdout, "later erasures" in result.stderr) == (True, True), result.output
    purge(saved)
    assert in_stg(saved) == texts(hit(2, 8))


def test_a_copy_has_its_own_consumer_groups_and_keeps_the_erasures(saved):
    group, register = saved.consumer_group("hits"), copy_path(saved)
    drop_databases(saved)
    assert backups.restore(saved, "plain.tar")
    deliver(saved, "hits", texts(hit(3, 9)), via="kafka", load_id="")
    assert in_stg(saved) == texts([*hit(2, 8), *hit(3, 9)])
    (definition,) = saved.rows(f"show create table {saved.table('stg', 'hits_kafka')}")[0]
    assert (group in definition, saved.consumer_group("hits") in definition) == (False, True)
    assert copy_path(saved) == register


def test_a_damaged_copy_of_the_register_stops_a_build(saved):
    copy_path(saved).write_text("{")
    with pytest.raises(ClickstreamError, match="is damaged"):
        prepare_build(saved)
