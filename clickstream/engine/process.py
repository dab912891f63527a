"""Finds this home's running engine, or starts one for as long as somebody uses it.

Two file locks in the home decide, because the system releases a lock however its holder ends. The engine
holds `engine.lock`. Each command holds `users.lock`, shared; an engine that was started on demand stops
when it can take that lock for itself.
"""

import fcntl
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from clickstream.core.errors import ClickstreamError
from clickstream.core.settings import LOOPBACK, Settings

IDENTITY_HEADER = "X-Clickstream-Engine"


@dataclass(frozen=True)
class Engine:
    """What a running engine writes into its home."""

    pid: int
    port: int
    identity: str  # New on each start, and sent with each answer.
    brokers: str
    built_in_broker: bool
    reader_password: str
    on_demand: bool


def private_folder(settings: Settings, name: str) -> Path:
    """A folder of the home that only its owner can read. So is the whole home, unless it existed before."""
    folder = settings.home / name
    try:
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        if folder.stat().st_mode & 0o077:
            folder.chmod(0o700)
    except OSError as error:
        raise ClickstreamError(f"CLICKSTREAM_HOME {settings.home} is unusable: {error.strerror}.") from None
    return folder


def engine_folder(settings: Settings) -> Path:
    """The engine's data and configuration."""
    private_folder(settings, "dbt")  # Its logs quote rows.
    return private_folder(settings, "engine")


def try_lock(file: IO[str] | int) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def running_engine(settings: Settings) -> Engine | None:
    """This home's engine, if it answers. Another server that has since taken its port does not count."""
    from http.client import HTTPConnection, HTTPException

    try:
        engine = Engine(**json.loads((settings.home / "engine" / "engine.json").read_text()))
        os.kill(engine.pid, 0)
        connection = HTTPConnection(LOOPBACK, engine.port, timeout=10)
        connection.request("GET", "/ping")
        with connection.getresponse() as response:
            identity = response.getheader(IDENTITY_HEADER)
        connection.close()
    except (OSError, HTTPException):
        return None
    return engine if identity == engine.identity else None


@contextmanager
def use_engine(settings: Settings) -> Iterator[Engine]:
    folder = engine_folder(settings)
    child = None
    with (folder / "users.lock").open("a") as users:
        fcntl.flock(users, fcntl.LOCK_SH)
        with (folder / "start.lock").open("a") as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            engine = running_engine(settings)
            if engine is None:
                child = _spawn(settings, folder)
                engine = _await_start(settings, child, folder)
        try:
            yield engine
        finally:
            if engine.on_demand and try_lock(users):  # Nobody else is using it.
                fcntl.flock(users, fcntl.LOCK_UN)
                _await_stop(folder, child)


def _spawn(settings: Settings, folder: Path) -> "subprocess.Popen[bytes]":
    with (folder / "engine.log").open("w") as log:
        return subprocess.Popen(
            [sys.executable, "-m", "clickstream.engine"],
            env=settings.environment(),
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,  # Ctrl-C ends the command, which then lets the engine go in order.
        )


def _await_start(settings: Settings, child: "subprocess.Popen[bytes]", folder: Path) -> Engine:
    while (engine := running_engine(settings)) is None:
        if child.poll() is not None:
            lines = (folder / "engine.log").read_text(errors="replace").strip().splitlines()
            raise ClickstreamError(lines[-1] if lines else f"The engine ended with {child.returncode}.")
        time.sleep(0.02)
    return engine


def _await_stop(folder: Path, child: "subprocess.Popen[bytes] | None") -> None:
    """Return once the data folder is closed, or the engine turns out to have a new user."""
    patience = time.monotonic() + 1
    with (folder / "engine.lock").open("a") as held:
        while not try_lock(held):
            if time.monotonic() > patience and (folder / "engine.json").exists():
                return
            time.sleep(0.02)
    if child:
        child.wait()
