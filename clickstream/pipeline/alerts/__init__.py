"""One message when something goes wrong, and one when it recovers. Without a URL, it does nothing."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from clickstream.core.errors import one_line
from clickstream.core.settings import Settings
from clickstream.pipeline.alerts import causes
from clickstream.pipeline.alerts.runs import WHOLE_RUN, Run, failed_nodes, failed_step
from clickstream.pipeline.alerts.sending import send_waiting
from clickstream.pipeline.alerts.state import Finding, State, open_state
from clickstream.warehouse.connection import Warehouse, cause


def report_build(warehouse: Warehouse, run: Run) -> None:
    """Look at every cause after a build. One that cannot be read stays as it was."""

    def look(state: State) -> Iterator[Finding]:
        found: list[Finding] = []
        checks = (causes.gates, causes.sick_consumers, causes.stale_sources, partial(causes.anomalies, state))
        for check in checks if run.nodes else ():
            with _failing_no_build():
                found += check(warehouse)
        yield from found
        yield failed_nodes(run, any(gate.problems for gate in found if gate.kind in ("events", "money")))

    _report(warehouse.settings, look)


def report_step(settings: Settings, step: str, error: BaseException | None) -> None:
    """How a part of a run other than dbt's nodes ended."""
    _report(settings, lambda _: [failed_step(step, error)])


@contextmanager
def reporting_failure(settings: Settings) -> Iterator[None]:
    """For what stops a build before dbt runs, such as a server that is down."""
    try:
        yield
    except Exception as error:
        report_step(settings, WHOLE_RUN, error)
        raise


def _report(settings: Settings, look: Callable[[State], Iterable[Finding]]) -> None:
    if urls := settings.alert_url.split():
        with _failing_no_build(), open_state(settings, urls) as state:
            for finding in look(state):
                state.take(finding)
            for trouble in send_waiting(state, urls, settings.prefix):
                print(f"Warning: {trouble}", file=sys.stderr)


@contextmanager
def _failing_no_build() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        print(f"Warning: an alert could not be worked out: {one_line(cause(error))}", file=sys.stderr)
