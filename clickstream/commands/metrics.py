from contextlib import suppress
from typing import Annotated

import typer


def metrics(
    host: Annotated[str, typer.Option(help="The endpoint has no login.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to serve on.")] = 9464,
) -> None:
    """Serve the warehouse's state to Prometheus until Ctrl-C."""
    from prometheus_client import CollectorRegistry, start_http_server

    from clickstream.core.serving import interrupt_on_termination, listen
    from clickstream.pipeline.metrics import WarehouseCollector
    from clickstream.warehouse.connection import open_warehouse

    listen(host, port).close()  # For its message on a port that is taken.
    interrupt_on_termination()
    with suppress(KeyboardInterrupt), open_warehouse() as warehouse:
        registry = CollectorRegistry()
        registry.register(WarehouseCollector(warehouse))
        _, serving = start_http_server(port, host, registry)
        print(f"Metrics  http://{host}:{port}/metrics")
        print("Ready. Ctrl-C stops it.", flush=True)
        serving.join()
