from contextlib import ExitStack

import typer

#: Whatever follows `build` belongs to dbt.
PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True}


def build(context: typer.Context) -> None:
    """Run `dbt build`, with any of its arguments, and print a summary."""
    from clickstream.core.settings import Settings
    from clickstream.pipeline import building
    from clickstream.pipeline.alerts import reporting_failure
    from clickstream.pipeline.summary import print_summary
    from clickstream.warehouse.connection import open_warehouse

    with ExitStack() as stack:
        with reporting_failure(settings := Settings()):  # The engine may not start.
            warehouse = stack.enter_context(open_warehouse(settings))
        status = building.build(warehouse, context.args)
        if status != 2:  # 2: dbt never got as far as the models.
            print_summary(warehouse)
    raise typer.Exit(status)
