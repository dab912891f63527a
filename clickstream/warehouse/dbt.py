"""Runs dbt in this process, on the warehouse that the settings name."""

import os
import re
import shutil
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from clickstream.core.errors import ClickstreamError
from clickstream.core.project import installed_in, installed_package, package_dir, project_dir
from clickstream.core.settings import LOOPBACK, Settings

if TYPE_CHECKING:
    from dbt.cli.main import dbtRunnerResult
    from dbt.contracts.graph.manifest import Manifest

    from clickstream.warehouse.connection import Warehouse

_PARTS = ("models", "macros", "starter/macros", "seeds", "snapshots", "tests/dbt", "lessons")
#: The variables that macros/settings.sql reads, beyond those that `Settings` knows.
_VAR_PREFIX = "CLICKSTREAM_"


def copy_project(folder: Path) -> None:
    """Copy the shipped dbt project into a folder that holds none."""
    folder.mkdir(parents=True, exist_ok=True)
    for part in _PARTS:
        shutil.copytree(package_dir() / part, folder / part)
    for name in ("dbt_project.yml", "profiles.yml"):
        shutil.copyfile(package_dir() / name, folder / name)


def dbt_environment(settings: Settings) -> dict[str, str]:
    """The variables that point dbt at this warehouse. Plain dbt reads no `.env`, so its vars are here too."""
    from dotenv import dotenv_values

    in_file = dotenv_values(".env") if Path(".env").is_file() else {}
    dbt_vars = {
        name: os.environ.get(name) or value
        for name, value in in_file.items()
        if value and name.startswith(_VAR_PREFIX)
    }
    # Each prefix has a target of its own, because dbt parses everything again when the prefix changes.
    # So has each copy of the project: dbt would take one's cached files for another's.
    copy = "" if project_dir() == package_dir() else f"{zlib.crc32(bytes(project_dir())):08x}_"
    return {
        **dbt_vars,
        **settings.variables(),
        **_masked_secrets(settings),
        **(_past_the_proxy() if settings.embedded else {}),
        "CLICKHOUSE_PORT": str(settings.port),
        "DBT_TARGET_PATH": str(settings.home / "dbt" / f"{settings.prefix}{copy}target"),
        "DBT_LOG_PATH": str(settings.home / "dbt" / "logs"),
        "CLICKSTREAM_PACKAGE": str(package_dir()),
        "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    }


def _past_the_proxy() -> dict[str, str]:
    """The adapter would send even a request for loopback, with its data and password, to HTTP_PROXY."""
    from clickhouse_connect.driver.httputil import check_env_proxy

    if not check_env_proxy("http", LOOPBACK, 0):
        return {}
    return {
        "no_proxy": f"{os.environ.get('no_proxy') or os.environ.get('NO_PROXY', '')},{LOOPBACK}".lstrip(",")
    }


def _masked_secrets(settings: Settings) -> dict[str, str]:
    """dbt masks the values of DBT_ENV_SECRET_ variables in its output. See macros/kafka/engine.sql."""
    # Byte by byte, so that the mask matches whatever the password holds, and nothing else.
    kafka = "".join(f"\\x{byte:02x}" for byte in settings.kafka_sasl_password.encode())
    return {"KAFKA_SASL_PASSWORD_SQL": kafka, "DBT_ENV_SECRET_KAFKA": kafka} if kafka else {}


def run_dbt(
    warehouse: "Warehouse", arguments: Sequence[str], quiet: bool = False, manifest: "Manifest | None" = None
) -> "dbtRunnerResult":
    """Run a dbt command. With `quiet` it prints nothing; its log is in the home either way.

    A `manifest`, the result of `parse` under the same settings, spares dbt reading the project again.
    """
    from dbt.adapters.clickhouse import dbclient
    from dbt.cli.main import dbtRunner

    # The adapter remembers, for the life of the process, databases that may since have been dropped.
    dbclient._ensured_databases.clear()
    arguments = [*arguments, *project_options(), *(["--log-level", "none"] if quiet else [])]
    with dbt_variables(warehouse.settings):
        install_package()
        return dbtRunner(manifest).invoke(arguments)


def profiles_dir() -> Path:
    """Where dbt itself would look, were it run in the project's folder."""
    if (project_dir() / "profiles.yml").is_file():
        return project_dir()
    return Path(os.environ.get("DBT_PROFILES_DIR") or Path.home() / ".dbt")


def project_options() -> list[str]:
    return ["--project-dir", str(project_dir()), "--profiles-dir", str(profiles_dir())]


def install_package() -> None:
    """Run `dbt deps` in a project that lists our package and lacks it, as a fresh clone does."""
    from dbt.cli.main import dbtRunner

    if project_dir() not in (installed_package(), package_dir()) and not installed_in(project_dir()).is_dir():
        outcome = dbtRunner().invoke(["deps", "--upgrade", "--log-level", "none", *project_options()])
        if not outcome.success:
            raise ClickstreamError(f"dbt deps failed: {' '.join(failures(outcome))}")


def run_dbt_or_fail(warehouse: "Warehouse", arguments: Sequence[str]) -> "dbtRunnerResult":
    """Run a dbt command silently, and raise its first failure."""
    outcome = run_dbt(warehouse, arguments, quiet=True)
    if not outcome.success:
        raise ClickstreamError(next(iter(failures(outcome)), f"dbt {arguments[0]} failed."))
    return outcome


def failures(outcome: "dbtRunnerResult") -> list[str]:
    """What went wrong in a run: a line for each failed hook, model or test."""
    if outcome.exception:
        return [plain(str(outcome.exception))]
    return [
        f"{result.node.name}: {plain(result.message or '')}"
        for result in getattr(outcome.result, "results", [])
        if result.status in ("error", "fail", "runtime error")
    ]


def plain(message: str) -> str:
    """A message without dbt's heading and its trail of macro calls."""
    message = re.sub(r"(?m)^\s*(> (in|called by) .*|\w+ Error( in .*)?)$", "", message)
    return " ".join(message.split())


@contextmanager
def dbt_variables(settings: Settings) -> Iterator[None]:
    """Point dbt at this warehouse for the length of the block. dbt reads `os.environ` and nothing else."""
    before = dict(os.environ)
    _set_environment(settings.environment() | dbt_environment(settings))
    try:
        yield
    finally:
        _set_environment(before)


def _set_environment(variables: dict[str, str]) -> None:
    for name in os.environ.keys() - variables.keys():
        del os.environ[name]
    os.environ.update(variables)
