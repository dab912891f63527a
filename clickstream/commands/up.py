from clickstream.core.errors import ClickstreamError


def up() -> None:
    """Serve the embedded engine and broker until Ctrl-C."""
    from clickstream.core.settings import Settings
    from clickstream.engine.peer import can_tell_accounts
    from clickstream.engine.process import Engine
    from clickstream.engine.server import serve

    settings = Settings()
    if not settings.embedded:
        raise ClickstreamError(
            f"CLICKHOUSE_HOST names a server, {settings.host}. Unset it to run the engine."
        )

    def announce(engine: Engine) -> None:
        print(f"ClickHouse  {settings.url}")
        print(f"Kafka       {engine.brokers}{' (built in)' if engine.built_in_broker else ''}")
        print(f"Data        {settings.home}")
        if not (settings.password or can_tell_accounts()):
            print("This system cannot keep its other accounts out. Set CLICKHOUSE_PASSWORD if it has any.")
        print("Ready. Ctrl-C stops it.", flush=True)

    serve(settings, on_demand=False, ready=announce)
