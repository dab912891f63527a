"""The dbt docs site, as one file."""

import json
import warnings
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from pathlib import Path
from socket import socket

from clickstream.course.pages import add_pages
from clickstream.course.reference import add_sizes, untangle_lineage
from clickstream.warehouse.connection import Warehouse
from clickstream.warehouse.dbt import dbt_environment, run_dbt_or_fail

TITLE = b"<title>dbt Docs</title>"


def write_site(warehouse: Warehouse, folder: Path) -> Path:
    """Write `index.html`, which holds everything and opens without a server."""
    from dbt.task.docs import DOCS_INDEX_FILE_PATH

    folder.mkdir(parents=True, exist_ok=True)
    with warnings.catch_warnings():
        # Before the first build the catalog is empty, and agate warns of each column that it then lacks.
        warnings.filterwarnings("ignore", category=RuntimeWarning, module="agate")
        run_dbt_or_fail(warehouse, ["docs", "generate"])
    target = Path(dbt_environment(warehouse.settings)["DBT_TARGET_PATH"])
    manifest, catalog = (
        json.loads((target / f"{name}.json").read_bytes()) for name in ("manifest", "catalog")
    )
    add_pages(manifest)
    untangle_lineage(manifest)
    add_sizes(catalog, warehouse)

    style, script = (files(__package__).joinpath(name).read_bytes() for name in ("site.css", "site.js"))
    html = Path(DOCS_INDEX_FILE_PATH).read_bytes()
    html = html.replace(TITLE, b"%b<style>%b</style><script>%b</script>" % (TITLE, style, script), 1)
    # The browser would fetch each icon's unfilled template as an address, a thousand times over.
    html = html.replace(b'xlink:href="{{', b'xlink:href="" ng-attr-xlink:href="{{')
    for name, data in ((b"CATALOG", catalog), (b"MANIFEST", manifest)):
        # A description that holds `</script>` must not end the script that it is in.
        inline = json.dumps(data).replace("<", r"\u003c").encode()
        html = html.replace(b'"%b.JSON INLINE DATA"' % name, inline, 1)
    page = folder / "index.html"
    page.write_bytes(html)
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
