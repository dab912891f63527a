"""Installs Superset into the home, and runs it."""

import json
import os
import secrets
import subprocess
import sys
import time
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout
from uv import find_uv_bin

from clickstream.core.errors import ClickstreamError
from clickstream.core.project import package_dir
from clickstream.core.serving import answers, interrupt_on_termination, listen, stop
from clickstream.core.settings import VARIABLE_PREFIXES, Settings
from clickstream.dashboard.assets import SLUG, assets
from clickstream.dashboard.definition import Definition, read_definition
from clickstream.engine.access import READER
from clickstream.warehouse.connection import Warehouse

_SHIPPED = package_dir() / "dashboard"


def serve(warehouse: Warehouse, host: str, port: int, say: Callable[[str], None]) -> None:
    """Serve until interrupted."""
    definition, reader = read_definition(), _reader(warehouse).replace(timezone=_zone(warehouse))
    home = warehouse.settings.home / f"{warehouse.settings.prefix}superset"
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        lock = FileLock(home / "superset.lock", timeout=0).acquire()
    except Timeout:
        raise ClickstreamError("`clickstream dashboard` is already running for this warehouse.") from None

    interrupt_on_termination()
    log = home / "superset.log"
    with lock:
        with listen(host, port) as listener:
            _install(home / "venv", say)
            for name in ("secret", "password"):
                if not (home / name).exists():
                    (home / name).touch(mode=0o600)
                    (home / name).write_text(secrets.token_hex(32 if name == "secret" else 12) + "\n")
            (home / "assets.json").write_text(json.dumps(assets(definition, reader)))
            say("Starting Superset.")
            superset = _start(home, listener.fileno(), reader, log)
        try:
            while superset.poll() is None and not answers(host, port, "/health"):
                time.sleep(0.2)
            if superset.poll() is None:
                say(f"Dashboard  http://{host}:{port}/superset/dashboard/{SLUG}/")
                say("User       admin")
                say(f"Password   {_password(home / 'password')}")
                if not _is_built(warehouse, definition):
                    say("The marts are not built yet. Run `clickstream demo` or `clickstream build`.")
                say("Ready. Ctrl-C stops it.")
            raise ClickstreamError(f"Superset ended with status {superset.wait()}. Its log is {log}.")
        except KeyboardInterrupt:
            stop(superset)


def _reader(warehouse: Warehouse) -> Settings:
    """The read-only account. Superset never learns the one that builds."""
    settings = warehouse.settings
    if warehouse.engine:
        return settings.replace(user=READER, password=warehouse.engine.reader_password)
    reader = settings.replace(user=settings.reader_user, password=settings.reader_password)
    try:
        Warehouse(reader).rows("select 1")
    except ClickstreamError as error:
        raise ClickstreamError(
            "The dashboard needs a read-only account, named by CLICKHOUSE_READER_USER and "
            f"CLICKHOUSE_READER_PASSWORD. {error}"
        ) from None
    return reader


def _zone(warehouse: Warehouse) -> str:
    """The zone that the warehouse was built in, which a project may have set as a dbt var."""
    if "event_v" not in warehouse.tables("dds"):
        return warehouse.settings.timezone
    events = warehouse.table("dds", "event_v")
    return str(warehouse.rows(f"select timezoneOf(any(event_time)) from {events} where false")[0][0])


def _password(file: Path) -> str:
    """A password is shown to a person, and kept out of collected logs."""
    if not (password := file.read_text().strip()):
        return f"the one set in Superset. To replace it, write another into {file} and restart."
    return password if sys.stdout.isatty() else f"in {file}"


def _is_built(warehouse: Warehouse, definition: Definition) -> bool:
    tables = {database: warehouse.tables(database) for database in ("dds", "dm")}
    datasets = definition.datasets.values()
    return all(table in tables[database] for dataset in datasets for database, table in dataset.relations)


def _install(venv: Path, say: Callable[[str], None]) -> None:
    """Superset's pins conflict with dbt's and Dagster's, so it gets an environment of its own."""
    pins, stamp = _SHIPPED / "requirements.lock", venv / "installed"
    wanted = sha256(pins.read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted and (venv / "bin" / "python").exists():
        return
    say(f"Installing Superset into {venv}. This happens once.")
    # Superset's pandas has no build for Python 3.13. There uv finds, or fetches, an older Python.
    python = sys.executable if sys.version_info < (3, 13) else ">=3.10,<3.13"
    for step in (
        ["venv", "--clear", "--no-project", "--python", python, str(venv)],
        ["pip", "sync", "--python", str(venv), str(pins)],
    ):
        done = subprocess.run([find_uv_bin(), "--quiet", *step], capture_output=True, text=True)
        if done.returncode:
            raise ClickstreamError(f"Cannot install Superset: {done.stderr}")
    stamp.write_text(wanted)


def _start(home: Path, listener: int, reader: Settings, log: Path) -> "subprocess.Popen[bytes]":
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(VARIABLE_PREFIXES)}
    options = ["--bind", f"fd://{listener}", "--threads", "8", "--timeout", "0", "--no-control-socket"]
    with log.open("w") as output:
        return subprocess.Popen(
            [home / "venv" / "bin" / "python", "-m", "gunicorn", *options, "superset_app:create()"],
            env={
                **inherited,
                "PYTHONPATH": str(_SHIPPED),
                "PYTHONPYCACHEPREFIX": str(home / "bytecode"),  # Nothing is written beside the package.
                "TZ": reader.timezone,  # Where "today" and "Last week" begin.
                "SUPERSET_HOME": str(home),
                "SUPERSET_CONFIG_PATH": str(_SHIPPED / "superset_config.py"),
                "WAREHOUSE_READER_PASSWORD": reader.password,
            },
            cwd=home,
            pass_fds=[listener],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,  # So that Ctrl-C reaches it once, from here.
        )
