"""`clickstream load`."""

import json
from typing import Annotated, Literal

import typer

from clickstream.core.errors import ClickstreamError, printable
from clickstream.delivery import Via


def load(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="PATH...", help="Files, folders, or - for standard input.")
    ] = None,
    topic: Annotated[
        str | None, typer.Option(help="What the files hold. By default their name says, else their fields.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Load only the first N rows of each file.")] = None,
    timezone: Annotated[str, typer.Option(help="The zone of times that name none, such as UTC.")] = "",
    encoding: Annotated[str, typer.Option(help="The encoding of text files, such as cp1251.")] = "utf-8",
    mapping: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="FIELD=COLUMN", help="Read a field from another header. Repeatable."),
    ] = None,
    constants: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="FIELD=VALUE", help="Supply a field that a file lacks. Repeatable."),
    ] = None,
    decimal: Annotated[
        Literal["point", "comma"] | None, typer.Option(help="The decimal mark of amounts such as 1,234.")
    ] = None,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, typer.Option(help="How to read dates such as 03/01/2026.")
    ] = None,
    via: Annotated[Via, typer.Option(help="Insert directly, or send through Kafka.")] = Via.direct,
    mix: Annotated[bool, typer.Option("--mix", help="Load even into a generated world.")] = False,
    list_loads: Annotated[
        bool, typer.Option("--list", help="List the loads so far, with their ids.")
    ] = False,
) -> None:
    """Import trackers' and shops' exports: JSON, CSV, TSV, Parquet or Excel, plain, gzipped or zipped."""
    if list_loads == bool(paths):
        raise ClickstreamError(
            "Name the files or folders to load (- is standard input), or pass --list alone."
        )
    if not paths:
        _list()
        return

    from clickstream.files.importer import load_files
    from clickstream.files.layouts import parse_pairs
    from clickstream.files.options import Options
    from clickstream.warehouse.connection import open_warehouse

    columns = parse_pairs("--map", mapping or [], "total=Sum")
    values = parse_pairs("--set", constants or [], "status=paid")
    options = Options(topic, limit, timezone, encoding, columns, decimal, date_order, values)
    with open_warehouse() as warehouse:
        outcomes = load_files(warehouse, paths, options, via, mix)
    for outcome in outcomes:
        done = outcome.load
        if done and not outcome.skipped:
            result = f"{done.messages:,} rows to {done.topic}, as load {done.load_id}"
        else:
            result = (
                "passed over: " * outcome.foreign
                + outcome.skipped
                + (f", as load {done.load_id}" if done else "")
            )
        print(printable(f"{outcome.file}: {result}"))
        for note in outcome.notes:
            print(printable(f"  {note}"))
    if any(not outcome.skipped for outcome in outcomes):
        print("Next: `clickstream build` takes the rows to the marts and says if any are rejected.")


def _list() -> None:
    from clickstream.warehouse.connection import open_warehouse
    from clickstream.warehouse.loads import as_held

    with open_warehouse() as warehouse:
        loads = as_held(warehouse)
    if not loads:
        print("Nothing has been loaded.")
        return
    print(f"{'ID':12}  {'STATE':11}  {'SINCE (UTC)':16}  {'TOPIC':15}  {'ROWS':>11}  FILE")
    for load, since in loads:
        options = {name: value for name, value in json.loads(load.options).items() if name != "topic"}
        details = f"  {json.dumps(options, ensure_ascii=False)}" if options else ""
        start = (
            f"{load.load_id}  {load.state:11}  {since:%Y-%m-%d %H:%M}  {load.topic:15}  {load.messages:11,}"
        )
        print(printable(f"{start}  {load.file}{details}"))
