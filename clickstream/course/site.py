"""The dbt docs site, as one file."""

from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socket import socket

from clickstream.warehouse.connection import Warehouse
from clickstream.warehouse.dbt import dbt_environment, run_dbt_or_fail

TITLE = b"<title>dbt Docs</title>"
# dbt's own style draws commands and their output alike, and as one slab.
_STYLE = b"""<style>
pre:has(> code[class*="-sh"], > code[class*="-text"]) {
    margin: 0 0 12px !important; padding: 12px 16px !important; resize: none !important;
    font: 13px/1.2 Menlo, "DejaVu Sans Mono", Consolas, monospace !important;
    color: #22313a !important; background: #f4f6f8 !important; border: 0 !important;
}
pre:has(> code[class*="-sh"]) {
    color: #fff !important; background: #12394a !important; line-height: 1.5 !important;
}
pre > code[class*="-sh"], pre > code[class*="-text"] {
    font: inherit !important; color: inherit !important; white-space: pre !important;
}
</style>"""


def write_site(warehouse: Warehouse, folder: Path) -> Path:
    """Write `index.html`, which holds everything and opens without a server."""
    folder.mkdir(parents=True, exist_ok=True)
    run_dbt_or_fail(warehouse, ["docs", "generate", "--static"])
    target = Path(dbt_environment(warehouse.settings)["DBT_TARGET_PATH"])
    page = folder / "index.html"
    page.write_bytes((target / "static_index.html").read_bytes().replace(TITLE, TITLE + _STYLE, 1))
    return page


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
