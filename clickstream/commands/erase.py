"""`clickstream erase`."""

from typing import TYPE_CHECKING, Annotated

import typer

from clickstream.core.errors import ClickstreamError, printable

if TYPE_CHECKING:
    from clickstream.erasure.person import Person
    from clickstream.erasure.traces import Trace
    from clickstream.warehouse.connection import Warehouse

_SHOWN = 10


def erase(
    user_ids: Annotated[
        list[str] | None, typer.Option("--user-id", metavar="ID", help="An account or a login. Repeatable.")
    ] = None,
    client_ids: Annotated[
        list[str] | None, typer.Option("--client-id", metavar="ID", help="One cookie. Repeatable.")
    ] = None,
    forever: Annotated[
        bool, typer.Option("--forever", help="Also drop all that they do from now on.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Don't ask.")] = False,
) -> None:
    """Remove the past of a user with their cookies, or of one cookie, from every layer."""
    typed = [*(user_ids or []), *(client_ids or [])]
    if not typed or not all(value.strip() for value in typed):
        raise ClickstreamError("Name the person with --user-id or --client-id.")

    from clickstream.erasure import eraser, register, traces
    from clickstream.erasure.person import find_person, spell
    from clickstream.warehouse.connection import open_warehouse

    with open_warehouse() as warehouse, warehouse.writing():
        if "erasure" not in warehouse.tables("meta"):
            raise ClickstreamError("This warehouse has not been set up, so there is nobody to erase.")
        eraser.prepare(warehouse)
        for note in eraser.apply_saved_erasures(warehouse):
            print(note)
        given = spell(warehouse, user_ids or [], client_ids or [])
        eraser.index_messages(warehouse)
        held = traces.held(warehouse, given)
        again = register.erased_before(warehouse, given - held)
        if not held | again:
            raise ClickstreamError("No table holds that id, so nothing was erased or recorded.")
        _print_ids("No table holds these, so they are not recorded", given - held - again)
        _print_ids("These were erased before, and no table holds them", again)
        if not (wanted := held | again if forever else held):
            return

        person = find_person(warehouse, wanted)
        _print_plan(warehouse, person, traces.search(warehouse, person.ids), forever)
        if not yes:
            typer.confirm("Erase?", abort=True)
        print("Erasing and rebuilding...", flush=True)
        _erase_and_verify(warehouse, person, forever)


def _erase_and_verify(warehouse: "Warehouse", person: "Person", forever: bool) -> None:
    from clickstream.erasure import eraser, register, traces
    from clickstream.pipeline.building import WITHOUT_UNIT_TESTS, build
    from clickstream.pipeline.gates import closed_gates

    before = eraser.removed_messages(warehouse)
    moment = eraser.forget(warehouse, person.ids, forever)
    status = build(warehouse, WITHOUT_UNIT_TESTS, quiet=True)
    register.save_copy(warehouse)
    removed = eraser.removed_messages(warehouse) - before
    for reason, heading in (
        ("erased", "Removed {:,} messages, and all that was made from them:"),
        ("blanked", "Blanked the mentions in {:,} other messages:"),
    ):
        if counts := {table: count for (why, table), count in removed.items() if why == reason}:
            print(heading.format(sum(counts.values())))
            for table, count in counts.items():
                print(f"  {count:9,}  {warehouse.database('stg')}.{table}")

    left = traces.search(warehouse, person.ids)
    in_stg = any(trace.database == "stg" for trace in left)
    if in_stg and not traces.search(warehouse, person.ids, ["stg"], f"toInt64(ingest_ts) <= {moment}"):
        print("Verified: STG holds no earlier message with these ids. New ones have arrived since.")
    elif left:
        places = ", ".join(f"{warehouse.database(t.database)}.{t.table}" for t in left)
        raise ClickstreamError(f"The person is still named in {places}. Mend the cause and erase again.")
    else:
        print("Verified: no table holds these ids. Each build purges their replays.")
    if status:
        print("The build is not green, so totals in the marts may still count the person until it is.")
        for message in closed_gates(warehouse):
            print(printable(message))


def _print_plan(warehouse: "Warehouse", person: "Person", found: list["Trace"], forever: bool) -> None:
    print(f"This erases {'the past and the future' if forever else 'the past'} of:")
    for kind, label in {"user": "user ids", "cookie": "cookies", "order": "orders"}.items():
        _print_ids(f"  {label}", {each for each in person.ids if each.startswith(f"{kind}:")})
    print("Their rows go for good, with their clicks, events and locations. Mentions in others are blanked.")
    print(f"  {'Rows':>9}  {'Mentions':>9}")
    for database, table, rows, mentions in found:
        print(printable(f"  {rows:9,}  {mentions:9,}  {warehouse.database(database)}.{table}"))
    _print_ids(
        "Others used these cookies too. They lose the events there, and keep all else", person.neighbours
    )


def _print_ids(label: str, ids: set[str]) -> None:
    if values := sorted(each.partition(":")[2] for each in ids):
        more = f" and {len(values) - _SHOWN:,} more" if len(values) > _SHOWN else ""
        print(printable(f"{label}: {', '.join(values[:_SHOWN])}{more}"))
