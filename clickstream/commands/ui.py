from pathlib import Path
from typing import Annotated

import typer


def ui(
    host: Annotated[
        str, typer.Option(help="Dagster has no login, so keep it off shared networks.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port of the web UI.")] = 3000,
) -> None:
    """Serve Dagster, with its schedules, until Ctrl-C."""
    from clickstream.warehouse.connection import open_warehouse
    from clickstream_dagster.serve import serve

    def announce(log: Path) -> None:
        print(f"Dagster  http://{host}:{port}/asset-groups")
        print(f"Log      {log}")
        print("Ready. Ctrl-C stops it.", flush=True)

    print("Starting Dagster.", flush=True)
    with open_warehouse() as warehouse:
        serve(warehouse, host, port, announce)
