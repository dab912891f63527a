from typing import Annotated

import typer


def reset(yes: Annotated[bool, typer.Option("--yes", help="Don't ask.")] = False) -> None:
    """Drop the warehouse, raw data included. Other people's tables stay."""
    from clickstream.core.errors import printable
    from clickstream.warehouse.connection import open_warehouse
    from clickstream.warehouse.inventory import drop, inventory

    with open_warehouse() as warehouse, warehouse.writing():
        relations = inventory(warehouse)
        ours = [relation for relation in relations if relation.ours]
        if not ours:
            print("There is nothing of ours to drop.")
            return
        print(f"This drops, from {warehouse.settings.home if warehouse.engine else warehouse.settings.url}:")
        for database in dict.fromkeys(relation.database for relation in ours):
            found = [relation for relation in ours if relation.database == database]
            names = ", ".join(printable(relation.name) for relation in found)
            print(f"  {warehouse.database(database)}, {sum(r.rows for r in found):,} rows: {names}")
        if kept := [f"{warehouse.database(r.database)}.{r.name}" for r in relations if not r.ours]:
            print(f"It keeps what is not ours: {printable(', '.join(kept))}")
        if not yes:
            typer.confirm("STG is the only copy of the raw data. Drop it all?", abort=True)
        drop(warehouse, ours)
        print("The warehouse is empty.")
