"""Fixtures for every test: one real engine, warehouses on it, and the command line."""

import itertools
import os
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from clickstream.core.settings import VARIABLE_PREFIXES, Settings
from clickstream.warehouse.connection import DATABASES, Warehouse, open_warehouse

ROOT = Path(__file__).resolve().parent.parent

# The user's own servers are out of reach: their variables are dropped, and tests run away from their `.env`.
for _name in [
    name for name in os.environ if name.upper().startswith((*VARIABLE_PREFIXES, "DBT_", "DAGSTER_"))
]:
    del os.environ[_name]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def scratch_settings(home, **changes):
    """Settings for an embedded engine of its own."""
    return Settings().replace(home=Path(home), port=free_port(), **changes)


def run_cli(settings, *arguments, env=None, input=None, cwd=None, timeout=600):
    """Run `clickstream` as a user would. The result has `returncode`, `stdout`, `stderr` and `output`."""
    result = subprocess.run(
        [sys.executable, "-m", "clickstream", *map(str, arguments)],
        env=settings.environment() | {"COLUMNS": "160"} | (env or {}),
        input=input or "",
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=timeout,
    )
    result.output = result.stdout + result.stderr
    return result


def drop_databases(warehouse):
    for name in DATABASES:
        warehouse.client.command(
            f"drop database if exists `{warehouse.database(name)}` {warehouse.on_cluster} sync",
            settings={"check_table_dependencies": 0},
        )


@pytest.fixture(scope="session", autouse=True)
def _scratch_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("cwd"))
        yield


@pytest.fixture(scope="session")
def engine(tmp_path_factory, _scratch_folder):
    """The session's engine, as a Warehouse without a prefix."""
    with open_warehouse(scratch_settings(tmp_path_factory.mktemp("home"))) as warehouse:
        yield warehouse


def warehouse_maker(engine):
    """Prefixes are used again once they are free, which spares dbt a full parse."""
    taken = set()

    @contextmanager
    def make(**changes):
        prefix = next(name for n in itertools.count() if (name := f"t{n}_") not in taken)
        warehouse = Warehouse(engine.settings.replace(**{"prefix": prefix, **changes}), engine.engine)
        with ExitStack() as cleanup:
            taken.add(prefix)
            cleanup.callback(taken.remove, prefix)
            cleanup.callback(drop_databases, warehouse)
            yield warehouse

    return make


@pytest.fixture(scope="session")
def make_warehouse(engine):
    """`with make_warehouse(**settings) as warehouse:` an empty warehouse, dropped after the block."""
    return warehouse_maker(engine)


@pytest.fixture
def warehouse(make_warehouse):
    with make_warehouse() as warehouse:
        yield warehouse


@pytest.fixture(scope="module")
def staged(make_warehouse):
    """One warehouse with STG in place, for a file whose cases empty it between them."""
    with make_warehouse() as warehouse:
        warehouse.ensure_staging()
        yield warehouse


@pytest.fixture
def cli(warehouse):
    """`cli("query", "select 1", env={...}, input="y\\n")`: the command line, on this test's warehouse."""
    return lambda *arguments, **options: run_cli(warehouse.settings, *arguments, **options)
