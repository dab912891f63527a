"""The three jobs."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import dagster as dg

from clickstream.core.settings import Settings
from clickstream.world.check import Verdict, check_world
from clickstream.world.manifest import read_manifest
from clickstream_dagster import models, stream
from clickstream_dagster.alerts import ALERTS
from clickstream_dagster.failures import attempt, final
from clickstream_dagster.project import Manifest
from clickstream_dagster.world import (
    WORLD,
    WorldConfig,
    adopt_played_days,
    manifest_checks,
    materialization,
    offer_days,
    result,
)

_WAREHOUSE = dg.AssetSelection.all() - dg.AssetSelection.assets(WORLD)
_MANIFEST_CHECKS = dg.AssetSelection.checks(*manifest_checks)
#: `next_day` checks the seam: the new day and the days that its late events and visits reach back to.
_SEAM_DAYS = 2

daily_increment = dg.define_asset_job(
    "daily_increment",
    selection=_WAREHOUSE - _MANIFEST_CHECKS,
    hooks=ALERTS,
    description="Builds whatever has arrived. It plays no model day: this is the job for a real stream.",
)

full_refresh = dg.define_asset_job(
    "full_refresh",
    selection=_WAREHOUSE,
    hooks=ALERTS,
    config=dg.RunConfig(ops={"dbt_build": models.BuildConfig(full_refresh=True)}),
    description="Rebuilds every layer from STG, which it leaves as it is, and tests all of history.",
)


def _evaluation(check: dg.AssetCheckResult) -> dg.AssetCheckEvaluation:
    """An op reports in this form what an asset would return."""
    assert check.asset_key and check.check_name
    return dg.AssetCheckEvaluation(
        check.asset_key,
        check.check_name,
        check.passed,
        severity=check.severity,
        description=check.description,
    )


@dg.op(out={"day": dg.Out(int)})
def precheck(
    context: dg.OpExecutionContext, config: WorldConfig, settings: dg.ResourceParam[Settings]
) -> Iterator[Any]:
    """Finds the first missing day. Refuses another world, real data, a live stream or a damaged STG."""
    with attempt(settings) as warehouse:
        day = config.admit(warehouse, None)
        adopt_played_days(context.instance, warehouse)
        if read_manifest(warehouse).finished:
            _, stg = check_world(warehouse, since=max(day - 1, 0), stg_only=True)
            yield from _reported([stg])
    yield dg.Output(day, "day")


@dg.op(out={"day": dg.Out(int)})
def play(
    context: dg.OpExecutionContext, config: WorldConfig, settings: dg.ResourceParam[Settings], day: int
) -> Iterator[Any]:
    """Sends the day's messages, and returns once all are in STG."""
    with attempt(settings) as warehouse:
        played = config.play(warehouse, day)
        offer_days(context.instance, warehouse)
        yield materialization(played)
        for topic in stream.read_topics(warehouse):
            yield from (dg.AssetMaterialization(key, metadata=facts) for key, facts in topic.facts.items())
            yield _evaluation(topic.health)
    yield dg.Output(day, "day")


@dg.op(ins={"built": dg.In(dg.Nothing)}, out={})
def check(settings: dg.ResourceParam[Settings], day: int) -> Iterator[Any]:
    """Holds the new day, and its seam with the days before, against the manifest."""
    with attempt(settings) as warehouse:
        yield from map(_evaluation, stream.judge_freshness(warehouse))
        yield from _reported(check_world(warehouse, since=max(day - _SEAM_DAYS, 0)))


def _reported(verdicts: list[Verdict]) -> Iterator[dg.AssetCheckEvaluation]:
    """The manifest's verdicts as checks. Then the step fails, if any did."""
    yield from (_evaluation(result(verdict)) for verdict in verdicts)
    if problems := [problem for verdict in verdicts for problem in verdict.problems]:
        raise final(" ".join(problems))


@dg.config_mapping
def _one_world(config: WorldConfig) -> dg.RunConfig:
    return dg.RunConfig(ops={"precheck": config, "play": config})


def next_day_job(manifest: Manifest) -> dg.JobDefinition:
    """Ops and not assets, because the partition is found at run time, in the warehouse's manifest."""

    @dg.op(ins={"played": dg.In(dg.Nothing)}, out=dg.Out(dg.Nothing))
    def build(
        context: dg.OpExecutionContext,
        settings: dg.ResourceParam[Settings],
        run_end: dg.ResourceParam[ExitStack],
    ) -> Iterator[Any]:
        """Runs `dbt build`."""
        yield from models.build(context, settings, run_end, manifest)

    @dg.job(
        config=_one_world,
        hooks=ALERTS,
        description="Plays the first missing model day, builds it and checks it.",
    )
    def next_day() -> None:
        day = play(precheck())
        check(day, built=build(played=day))

    return next_day
