"""Alerts on the steps of a job, once their retries are spent. A build reports dbt's nodes itself."""

import dagster as dg

from clickstream.pipeline.alerts import report_step
from clickstream.pipeline.alerts.runs import WHOLE_RUN

_BUILDS = ("dbt_build", "build")


@dg.failure_hook(required_resource_keys={"settings"})
def alert_on_failure(context: dg.HookContext) -> None:
    settings, error = context.resources.settings, context.op_exception or RuntimeError()
    if context.op.name not in _BUILDS:
        report_step(settings, context.op.name, error)
    elif not (settings.home / "dbt" / "runs" / context.run_id / "run_results.json").exists():
        report_step(settings, WHOLE_RUN, error)


@dg.success_hook(required_resource_keys={"settings"})
def alert_on_recovery(context: dg.HookContext) -> None:
    if context.op.name not in _BUILDS:
        report_step(context.resources.settings, context.op.name, None)


ALERTS = {alert_on_failure, alert_on_recovery}
