"""Runs the embedded engine in this process."""

import errno
import json
import os
import secrets
import shutil
import signal
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

from clickstream.core.errors import ClickstreamError
from clickstream.core.settings import Settings
from clickstream.engine.access import Access
from clickstream.engine.broker import start_broker
from clickstream.engine.config import write_config
from clickstream.engine.database import Database
from clickstream.engine.front import CannotListen, Front
from clickstream.engine.process import Engine, engine_folder, private_folder, running_engine, try_lock
from clickstream.engine.sandbox import confine_process


def serve(settings: Settings, *, on_demand: bool, ready: Callable[[Engine], None] = lambda _: None) -> None:
    """Serve until a signal comes or, `on_demand`, until the last command has let go."""
    folder = engine_folder(settings)
    # Both stay open until the process ends: only then is the data folder free for the next engine.
    held, users = (os.open(folder / name, os.O_RDWR | os.O_CREAT) for name in ("engine.lock", "users.lock"))
    deadline = time.monotonic() + 60
    while not try_lock(held):  # Another engine is starting, running or stopping.
        if time.monotonic() > deadline:
            raise ClickstreamError(
                f"An engine holds {folder} but does not answer. Resume or end its process."
            )
        if other := running_engine(settings):
            raise ClickstreamError(
                f"This home's engine already runs: port {other.port}, process {other.pid}."
            )
        time.sleep(0.05)
    topics = list(settings.topic_names().values())  # The sandbox hides the project that declares them.
    _confine(settings, folder)
    access = Access(settings.user, settings.password, _reader_password(folder))
    with ExitStack() as stack:
        front = _listen(settings, access, on_demand)
        stack.callback(front.stop)
        brokers = settings.kafka_bootstrap_servers or start_broker(topics)
        database = Database(folder, write_config(settings, folder, brokers))
        stack.callback(database.close)  # Before the front, which waits for the queries that this cancels.
        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: stop.set())
        front.open(database)
        engine = Engine(
            pid=os.getpid(),
            port=front.port,
            identity=front.identity,
            brokers=brokers,
            built_in_broker=not settings.kafka_bootstrap_servers,
            reader_password=access.reader_password,
            on_demand=on_demand,
        )
        (folder / "engine.new").write_text(json.dumps(asdict(engine)))
        record = (folder / "engine.new").replace(folder / "engine.json")
        stack.callback(record.unlink, missing_ok=True)
        ready(engine)
        while not stop.is_set() and not (on_demand and try_lock(users)):
            database.close_expired_sessions(time.monotonic())
            time.sleep(0.05)


def _confine(settings: Settings, folder: Path) -> None:
    """Before chDB is imported, since that starts threads."""
    scratch, backups = folder / "tmp", private_folder(settings, "backups")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    os.environ["TMPDIR"] = str(scratch)
    os.chdir(folder)
    confine_process([folder, backups], filter(None, [settings.kafka_ssl_ca_location]))


def _listen(settings: Settings, access: Access, on_demand: bool) -> Front:
    identity = secrets.token_hex(16)
    try:
        return Front(settings.port, access, identity)
    except CannotListen as failure:
        if (error := failure.error).errno != errno.EADDRINUSE:
            raise ClickstreamError(f"Cannot listen on port {settings.port}: {error.strerror}.") from None
        if on_demand and not settings.chosen("port"):
            return Front(0, access, identity)  # Commands find the port in the home, so any will do.
        raise ClickstreamError(
            f"Port {settings.port} belongs to another server. Set CLICKHOUSE_PORT to a free port for the "
            "embedded engine, or CLICKHOUSE_HOST to use that server."
        ) from None


def _reader_password(folder: Path) -> str:
    file = folder / "reader-password"
    if not file.exists():
        file.write_text(secrets.token_urlsafe(24))
    return file.read_text()
