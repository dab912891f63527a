"""`clickstream erase`."""

from typing import Annotated

import typer

from clickstream.core.errors import ClickstreamError, printable

_SHOWN = 10


def erase(
    user_ids: Annotated[
        list[str] | None,
        typer.Option("--user-id", metavar="ID", help="A user_id or user_custom_id. Repeatable."),
    ] = None,
    client_ids: Annotated[
        list[str] | None, typer.Option("--client-id", metavar="ID", help="One cookie. Repeatable.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Don't ask.")] = False,
) -> None:
    """Remove a user with their cookies, or one cookie, from every layer, and keep replays out."""
    given = [*(user_ids or []), *(client_ids or [])]
    if not given or not all(value.strip() for value in given):
        raise ClickstreamError("Name the person with --user-id or --client-id.")
    if any(not value.strip("0- ") for value in client_ids or []):
        raise ClickstreamError("A client id of zero stands for everyone without a cookie, not for a person.")

    from clickstream.erasure import register, traces
    from clickstream.erasure.eraser import erase_person
    from clickstream.erasure.person import find_person
    from clickstream.warehouse.connection import open_warehouse

    with open_warehouse() as warehouse, warehouse.writing():
        if "subject_v" not in warehouse.tables("meta"):
            raise ClickstreamError("This warehouse has not been set up, so there is nobody to erase.")
        person = find_person(warehouse, user_ids or [], client_ids or [])
        found = traces.search(warehouse, person)
        if not found:
            if not register.remembers(warehouse, person):
                raise ClickstreamError("No table holds that id, so nothing was erased or recorded.")
            print("That id was erased before, and no table holds it.")
            return

        print("This erases, for good:")
        _print_ids("user ids", person.users)
        _print_ids("cookies", person.cookies)
        _print_ids("orders", person.orders)
        print("with the rows that name them, and their clicks, events and locations:")
        for trace in found:
            print(printable(f"  {trace.rows:9,}  {warehouse.database(trace.database)}.{trace.table}"))
        if person.neighbours:
            print("Others used these cookies too. They lose the events there, and keep all else:")
            _print_ids("user ids", person.neighbours)
        if not yes:
            typer.confirm("Erase?", abort=True)

        print("Erasing and rebuilding...", flush=True)
        report = erase_person(warehouse, person, found)

    print(f"Removed {sum(report.messages.values()):,} messages, and all that was made from them:")
    for table, count in report.messages.items():
        print(f"  {count:9,}  {warehouse.database('stg')}.{table}")
    if report.left:
        places = ", ".join(f"{warehouse.database(t.database)}.{t.table} ({t.rows:,})" for t in report.left)
        raise ClickstreamError(
            f"Rows that name the person are left in {places}. Mend the cause and erase again."
        )
    print("Verified: no table holds these ids. Each build purges their replays.")
    if not report.build_is_green:
        print("The build is not green, so totals in the marts may still count the person until it is.")


def _print_ids(label: str, ids: set[str]) -> None:
    if ids:
        more = f" and {len(ids) - _SHOWN:,} more" if len(ids) > _SHOWN else ""
        print(printable(f"  {label}: {', '.join(sorted(ids)[:_SHOWN])}{more}"))
