"""Progress bars for long work. They go to standard error, and only to a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

from rich import progress
from rich.console import Console

from clickstream.core.errors import printable


@contextmanager
def progress_bar(
    description: str, total: float | None, unit: Literal["rows", "bytes"] = "rows"
) -> Iterator[Callable[[float], None]]:
    """Show a bar for the length of the block, and yield the function that advances it."""
    console = Console(stderr=True)
    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.DownloadColumn() if unit == "bytes" else progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task(printable(description), total=total)
        yield lambda amount: bar.advance(task, amount)
