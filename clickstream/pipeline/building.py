"""A build, as every command runs it."""

from collections.abc import Sequence

from clickstream.core.errors import ClickstreamError, one_line, printable
from clickstream.erasure.eraser import apply_saved_erasures
from clickstream.pipeline.alerts import report_build, reporting_failure
from clickstream.pipeline.alerts.runs import Run
from clickstream.warehouse.connection import Warehouse
from clickstream.warehouse.dbt import failures, run_dbt
from clickstream.warehouse.loads import undo_interrupted

#: For a build that follows a change of data: unit tests judge only the SQL.
WITHOUT_UNIT_TESTS = ("--exclude-resource-type", "unit_test")


def prepare_build(warehouse: Warehouse) -> list[str]:
    """Mend what dbt cannot see, and return a line on each thing done."""
    notes = [
        f"Undid the interrupted load of {printable(load.file)}. Load it again."
        for load in undo_interrupted(warehouse)
    ]
    notes += apply_saved_erasures(warehouse)
    if warehouse.has_real_broker:
        from clickstream.delivery.rewind import rewind_recreated_topics

        try:
            names = rewind_recreated_topics(warehouse)
            notes += [
                f"The topic {name} was recreated, so it is being read from its start." for name in names
            ]
        except ClickstreamError as error:  # What is already in STG can be built without the broker.
            notes.append(f"Warning: {one_line(str(error))}")
    return notes


def build(warehouse: Warehouse, arguments: Sequence[str] = (), quiet: bool = False) -> int:
    """Run `dbt build` as the only writer and return dbt's exit status. `quiet` prints failures only."""
    with reporting_failure(warehouse.settings), warehouse.writing():
        for note in prepare_build(warehouse):
            print(note)
        outcome = run_dbt(warehouse, ["build", *arguments], quiet=quiet)
        report_build(warehouse, Run.of_outcome(outcome))
    if quiet or outcome.exception:
        for failure in failures(outcome):
            print(f"Failed: {one_line(failure)}")
    return 0 if outcome.success else 2 if outcome.exception else 1
