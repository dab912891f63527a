"""Runs Dagster's web server and daemon on an instance in the home."""

import signal
import subprocess
import sys
import time
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

import dagster as dg
from filelock import FileLock, Timeout

from clickstream.core.errors import ClickstreamError
from clickstream.core.serving import answers, interrupt_on_termination, listen, stop
from clickstream.warehouse.connection import Warehouse
from clickstream_dagster.definitions import definitions_for
from clickstream_dagster.world import adopt_played_days

_MODULE = "clickstream_dagster.definitions"
_UNDER_WAY = [dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING]


def serve(warehouse: Warehouse, host: str, port: int, ready: Callable[[Path], None]) -> None:
    """Serve until interrupted. `ready` is given Dagster's log file once the UI answers."""
    settings = warehouse.settings
    home = settings.home / f"{settings.prefix}dagster"
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        lock = FileLock(home / "ui.lock", timeout=0).acquire()
    except Timeout:
        raise ClickstreamError("`clickstream ui` is already running for this warehouse.") from None
    with lock:
        listen(host, port).close()
        definitions_for(settings)  # A broken project fails here in one line, not later in the browser.
        _prepare_instance(home, warehouse)
        log = home / "ui.log"
        workspace = home / "workspace.yaml"
        workspace.write_text(
            f"load_from: [python_module: {{module_name: {_MODULE}, location_name: clickstream}}]"
        )
        interrupt_on_termination()
        # A shell starts `ui &` with SIGINT ignored. Dagster would inherit that, and not hear our stop.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with log.open("w") as output:
            dagster = subprocess.Popen(
                [
                    sys.executable,
                    "-m",
                    "dagster",
                    "dev",
                    "-w",
                    workspace,
                    "--host",
                    host,
                    "--port",
                    str(port),
                ],
                env=settings.environment() | {"DAGSTER_HOME": str(home)},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,  # So that Ctrl-C reaches it once, from here.
            )
        try:
            while dagster.poll() is None and not answers(host, port, "/server_info"):
                time.sleep(0.2)
            if dagster.poll() is None:
                ready(log)
            raise ClickstreamError(f"Dagster ended with status {dagster.wait()}. Its log is {log}.")
        except KeyboardInterrupt:
            stop(dagster)


def _prepare_instance(home: Path, warehouse: Warehouse) -> None:
    """The user may edit the instance's configuration, so an existing one is kept."""
    if not (config := home / "dagster.yaml").exists():
        config.write_text(files("clickstream_dagster").joinpath("dagster.yaml").read_text())
    with dg.DagsterInstance.from_config(str(home)) as instance:
        # Their processes ended with the last Dagster, and they would hold up the queue.
        for run in instance.get_runs(dg.RunsFilter(statuses=_UNDER_WAY)):
            instance.report_run_failed(run, "Dagster was stopped during this run.")
        adopt_played_days(instance, warehouse)
