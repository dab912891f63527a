"""`clickstream backup` and `clickstream restore`."""

from datetime import datetime, timezone
from typing import Annotated

import typer


def backup(
    name: Annotated[
        str | None, typer.Argument(help="The archive's name. By default the present time.")
    ] = None,
) -> None:
    """Write the whole warehouse into one archive in the backups folder."""
    from clickstream.pipeline.backups import back_up
    from clickstream.warehouse.connection import open_warehouse

    with open_warehouse() as warehouse:
        settings = warehouse.settings
        name = name or f"{settings.prefix}{datetime.now(timezone.utc):%Y%m%d-%H%M%S}.tar"
        back_up(warehouse, name)
        place = settings.home / "backups" if warehouse.engine else f"the disk `backups` of {settings.url}"
        print(f"Wrote {name} to {place}.")


def restore(name: Annotated[str, typer.Argument(help="An archive in the backups folder.")]) -> None:
    """Fill an empty warehouse from a backup, and apply the erasures that came after it."""
    from clickstream.pipeline import backups
    from clickstream.pipeline.building import WITHOUT_UNIT_TESTS, build
    from clickstream.warehouse.connection import open_warehouse

    with open_warehouse() as warehouse, warehouse.writing():
        notes = backups.restore(warehouse, name)
        print(f"Restored {name}.", *notes, sep="\n", flush=True)
        if warehouse.has_real_broker:
            print("Its topics are read again from their start, under new consumer groups.")
        if notes:
            print("Building...", flush=True)
            raise typer.Exit(build(warehouse, WITHOUT_UNIT_TESTS, quiet=True))
