"""What `clickstream ui` and `dagster dev` load."""

import dagster as dg

from clickstream.core.settings import Settings
from clickstream_dagster import jobs, models, schedules, stream, world
from clickstream_dagster.project import load_manifest, outside_sources


def definitions_for(settings: Settings) -> dg.Definitions:
    manifest, topics = load_manifest(settings), settings.topic_names()
    return dg.Definitions(
        assets=[
            world.world,
            stream.topic_assets(topics),
            models.model_assets(manifest, settings.prefix),
            *outside_sources(manifest, settings),
        ],
        asset_checks=[stream.freshness_checks(topics), *world.manifest_checks],
        jobs=[jobs.daily_increment, jobs.next_day_job(manifest), jobs.full_refresh],
        schedules=[schedules.schedule(job, settings) for job in schedules.CRONS],
        resources={"settings": settings, "run_end": models.run_end},
        # Steps follow one another anyway, and a process for each would cost seconds.
        executor=dg.in_process_executor,
    )


@dg.definitions
def defs() -> dg.Definitions:
    return definitions_for(Settings())
