def status() -> None:
    """Show where the warehouse runs, its counts, quality and lag, and the manifest."""
    from clickstream.pipeline.lag import print_lag
    from clickstream.pipeline.summary import plain_console, print_summary
    from clickstream.warehouse.connection import open_warehouse
    from clickstream.world.report import print_manifest

    console = plain_console()
    with open_warehouse() as warehouse:
        settings = warehouse.settings
        ((version,),) = warehouse.rows("select version()")
        place = f"embedded in {settings.home}" if warehouse.engine else f"at {settings.url}"
        console.print(f"ClickHouse {version}, {place}" + (settings.prefix and f", prefix {settings.prefix}"))
        print_summary(warehouse, console)
        print_lag(warehouse, console)
        print_manifest(warehouse, console)
