from typing import Annotated

import typer


def lesson(
    number: Annotated[int | None, typer.Argument(metavar="[N]", help="Leave it out to list them.")] = None,
) -> None:
    """Open a shell on a scratch warehouse, at the start of a lesson of the course."""
    from clickstream.course.lessons import lessons, take_lesson

    if number is not None:
        raise typer.Exit(take_lesson(number))
    for found in lessons().values():
        print(f"{found.number:2}  {found.title}")
    print("Read them with `clickstream docs`, and start one with `clickstream lesson N`.")
