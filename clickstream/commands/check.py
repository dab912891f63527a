from typing import Annotated

import typer


def check(
    since: Annotated[int, typer.Option(min=0, metavar="DAY", help="Leave out the days before this one.")] = 0,
) -> None:
    """Hold the warehouse against the manifest of the model world."""
    from clickstream.warehouse.connection import open_warehouse
    from clickstream.world.check import check_world
    from clickstream.world.report import print_verdicts

    with open_warehouse() as warehouse:
        verdicts = check_world(warehouse, since)
    if not print_verdicts(verdicts):
        raise typer.Exit(1)
