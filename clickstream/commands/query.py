import shutil
import sys
from typing import Annotated

import typer


def query(
    sql: Annotated[str, typer.Argument(help="One statement, or - to read it from standard input.")],
    format: Annotated[
        str, typer.Option("--format", "-f", help="Any ClickHouse output format, such as CSVWithNames.")
    ] = "PrettyCompact",
) -> None:
    """Run SQL on the warehouse and print the result."""
    from clickstream.warehouse.connection import open_warehouse

    statement = sys.stdin.read() if sql == "-" else sql
    with open_warehouse() as warehouse, warehouse.stream(statement, format) as result:
        shutil.copyfileobj(result, sys.stdout.buffer)
        sys.stdout.buffer.flush()
