"""A schedule for each job. All start stopped."""

from datetime import datetime, timedelta, timezone

import dagster as dg

from clickstream.core.errors import ClickstreamError
from clickstream.core.settings import Settings
from clickstream.warehouse.dbt import dbt_environment

#: In the reporting zone. CLICKSTREAM_CRON_<JOB> replaces one.
CRONS = {"daily_increment": "0 4 * * *", "next_day": "*/30 * * * *", "full_refresh": "0 5 * * 0"}

_TOO_LATE = timedelta(minutes=10)
_UNFINISHED = [dg.DagsterRunStatus.QUEUED, dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED]


def schedule(job: str, settings: Settings) -> dg.ScheduleDefinition:
    def tick(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        # After a pause Dagster drops the missed ticks, all but the last. This drops that one too.
        if datetime.now(timezone.utc) - context.scheduled_execution_time > _TOO_LATE:
            return dg.SkipReason("The tick was missed while Dagster was down.")
        if context.instance.get_runs_count(dg.RunsFilter(job_name=job, statuses=_UNFINISHED)):
            return dg.SkipReason(f"The previous run of {job} has not ended.")
        return dg.RunRequest()

    variable = f"CLICKSTREAM_CRON_{job.upper()}"
    cron = (settings.environment() | dbt_environment(settings)).get(variable) or CRONS[job]
    try:
        return dg.ScheduleDefinition(
            name=f"{job}_schedule",
            job_name=job,
            cron_schedule=cron,
            execution_timezone=settings.timezone,
            execution_fn=tick,
            default_status=dg.DefaultScheduleStatus.STOPPED,
        )
    except dg.DagsterInvalidDefinitionError:
        raise ClickstreamError(f"{variable} must be a cron line such as '0 4 * * *', not {cron!r}.") from None
