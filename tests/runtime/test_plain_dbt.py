"""Plain dbt at the root, against `clickstream up` with a password, which nothing may keep."""

import base64

import pytest

from clickstream.warehouse.connection import open_warehouse
from tests.conftest import run_cli, scratch_settings
from tests.runtime.support import hits, plain_dbt, up, warnings
from tests.runtime.wire import listening

pytestmark = pytest.mark.slow

PASSWORD = "Secret-in-no-log"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """An empty warehouse, and what dbt printed when it built and documented it."""
    settings = scratch_settings(tmp_path_factory.mktemp("plain"), password=PASSWORD)
    with up(settings), open_warehouse(settings) as warehouse:
        commands = (["build"], ["docs", "generate", "--static"])
        yield warehouse, "".join(plain_dbt(settings, *each, "--log-level-file", "debug") for each in commands)


def test_an_empty_warehouse_builds_without_a_warning(served):
    assert warnings(served[1]) == []


def test_no_statement_log_artifact_or_backup_holds_the_password(served, tmp_path):
    warehouse, printed = served
    home = warehouse.settings.home
    (tmp_path / "hits.jsonl").write_text(hits([1])[0])
    commands = (["load", tmp_path / "hits.jsonl"], ["build", "--debug", "--select", "+ods_hit"], ["backup"])
    with listening(warehouse) as (settings, statements):
        results = [run_cli(settings, *command) for command in commands]
    assert [result.returncode for result in results] == [0] * 3, [result.output for result in results]

    definitions = warehouse.rows("select create_table_query from system.tables where database != 'system'")
    files = [*(home / "dbt").rglob("*"), *(home / "backups").iterdir(), home / "engine" / "engine.log"]
    assert {".log", ".json", ".html", ".msgpack", ".sql", ".tar"} <= {file.suffix for file in files}
    places = {file: file.read_bytes() for file in files if file.is_file()}
    places["output"] = (printed + "".join(result.output for result in results)).encode()
    places["statements"] = str([statements, definitions]).encode()
    assert (
        b"create table" in places["output"] and b"create table" in places[home / "dbt" / "logs" / "dbt.log"]
    )

    secrets = (PASSWORD.encode(), base64.b64encode(f"default:{PASSWORD}".encode()))
    assert [place for place, content in places.items() if any(each in content for each in secrets)] == []
