"""`clickstream unload`."""

from typing import Annotated

import typer

from clickstream.core.errors import ClickstreamError, printable


def unload(
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="From `clickstream load --list`.")],
    yes: Annotated[bool, typer.Option("--yes", help="Don't ask.")] = False,
) -> None:
    """Undo loads in every layer: remove their rows from STG, then build."""
    from clickstream.pipeline.building import WITHOUT_UNIT_TESTS, build
    from clickstream.warehouse import loads
    from clickstream.warehouse.connection import open_warehouse

    with open_warehouse() as warehouse, warehouse.writing():
        known = loads.registered(warehouse)
        if unknown := [load_id for load_id in ids if load_id not in known]:
            raise ClickstreamError(f"There is no load {unknown[0]!r}. `clickstream load --list` shows them.")
        chosen = [known[load_id] for load_id in dict.fromkeys(ids)]
        print("This removes, from every layer:")
        for load in chosen:
            rows = f"{load.messages:,} rows" if load.state == loads.LOADED else "whatever is left"
            print(printable(f"  {load.load_id} ({load.state}): {rows} of {load.file}, in {load.topic}"))
        if not yes:
            typer.confirm("Unload?", abort=True)
        loads.record(warehouse, chosen, loads.UNLOADED)
        loads.sweep(warehouse)
        print("Removed from STG. Building the layers without them...", flush=True)
        if build(warehouse, WITHOUT_UNIT_TESTS, quiet=True):
            raise ClickstreamError(
                "The rows have left STG, but the build failed, so marts may still count them. "
                "The next green build finishes the unload."
            )
    print("Unloaded.")
