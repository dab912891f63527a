import codecs
import re
import shutil
import sys
from typing import Annotated

import typer

from clickstream.core.errors import printable

#: What a terminal would obey, but for tabs and line ends.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]+")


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
        if sys.stdout.isatty():
            for line in codecs.iterdecode(result, "utf-8", "backslashreplace"):
                sys.stdout.write(_CONTROLS.sub(lambda found: printable(found[0]), line))
        else:
            shutil.copyfileobj(result, sys.stdout.buffer)
        sys.stdout.flush()
        if re.match(r"(?i)\s*restore\b", statement):
            from clickstream.erasure.eraser import apply_saved_erasures

            for note in apply_saved_erasures(warehouse):
                print(note, file=sys.stderr)
