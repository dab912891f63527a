"""The dbt docs site, as one file."""

import shutil
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socket import socket

from clickstream.dbt import dbt_environment, run_dbt_or_fail
from clickstream.warehouse import Warehouse


def write_site(warehouse: Warehouse, folder: Path) -> Path:
    """Write `index.html`, which holds everything and opens without a server."""
    folder.mkdir(parents=True, exist_ok=True)
    run_dbt_or_fail(warehouse, ["docs", "generate", "--static"])
    target = Path(dbt_environment(warehouse.settings)["DBT_TARGET_PATH"])
    return Path(shutil.copyfile(target / "static_index.html", folder / "index.html"))


class _QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def serve_folder(folder: Path, listener: socket) -> None:
    """Serve until interrupted."""
    handler = partial(_QuietFiles, directory=str(folder))
    with ThreadingHTTPServer(listener.getsockname(), handler, bind_and_activate=False) as server:
        server.socket.close()
        server.socket = listener
        with suppress(KeyboardInterrupt):
            server.serve_forever()
