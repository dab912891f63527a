"""A build, as every command runs it."""

from collections.abc import Sequence

from clickstream.dbt import failures, run_dbt
from clickstream.errors import one_line, printable
from clickstream.files.loads import undo_interrupted
from clickstream.warehouse import Warehouse


def build(warehouse: Warehouse, arguments: Sequence[str] = (), quiet: bool = False) -> int:
    """Run `dbt build` as the only writer and return dbt's exit status. `quiet` prints failures only."""
    with warehouse.writing():
        for load in undo_interrupted(warehouse):
            print(f"Undid the interrupted load of {printable(load.file)}. Load it again.")
        outcome = run_dbt(warehouse, ["build", *arguments], quiet=quiet)
    if quiet or outcome.exception:
        for failure in failures(outcome):
            print(f"Failed: {one_line(failure)}")
    return 0 if outcome.success else 2 if outcome.exception else 1
