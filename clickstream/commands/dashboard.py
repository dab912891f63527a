from functools import partial
from typing import Annotated

import typer


def dashboard(
    host: Annotated[str, typer.Option(help="The address to listen on. There is no TLS.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, help="Superset's port.")] = 8088,
) -> None:
    """Serve the marts in Superset until Ctrl-C. The first start installs it."""
    from clickstream.dashboard.superset import serve
    from clickstream.warehouse.connection import open_warehouse

    with open_warehouse() as warehouse:
        serve(warehouse, host, port, partial(print, flush=True))
