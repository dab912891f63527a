import sys
from pathlib import Path
from typing import Annotated

import typer

from clickstream.core.errors import ClickstreamError


def docs(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write DIR/index.html and exit, instead of serving.")
    ] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, help="The site's port.")] = 8080,
) -> None:
    """Open the dbt site: the course, every model, and the lineage graph."""
    import webbrowser
    from threading import Thread

    from clickstream.core.serving import interrupt_on_termination, listen
    from clickstream.course.site import TITLE, serve_folder, write_site
    from clickstream.warehouse.connection import open_warehouse

    if out:
        page = out / "index.html"
        if page.exists() and TITLE not in page.read_bytes():
            raise ClickstreamError(f"{page} exists and is not a dbt site. Choose another folder.")
        with open_warehouse() as warehouse:
            print(f"Wrote {write_site(warehouse, out)}")
        return

    interrupt_on_termination()
    with listen(host, port) as listener:
        print("Generating the site.", flush=True)
        with open_warehouse() as warehouse:
            page = write_site(warehouse, warehouse.settings.home / f"{warehouse.settings.prefix}site")
        address = f"http://{host}:{port}"
        print(f"Docs  {address}\nReady. Ctrl-C stops it.", flush=True)
        if sys.stdout.isatty():
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        serve_folder(page.parent, listener)
