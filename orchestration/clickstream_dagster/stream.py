"""The topics, and the checks that tell a dead stream from a quiet one."""

import time
from collections.abc import Iterator
from typing import Any, NamedTuple

import dagster as dg

from clickstream.core.errors import ClickstreamError
from clickstream.core.settings import Settings
from clickstream.core.sources import raw_table
from clickstream.pipeline import health
from clickstream.pipeline.lag import unread
from clickstream.warehouse.connection import Warehouse
from clickstream_dagster.failures import attempt
from clickstream_dagster.project import stg_key, topic_key
from clickstream_dagster.world import WORLD

_CONSUMER, _FRESH = "consumer_healthy", "source_fresh"
_PATIENCE_SECONDS = 10


class TopicState(NamedTuple):
    #: Of the topic, and of its STG table.
    facts: dict[dg.AssetKey, dict[str, Any]]
    health: dg.AssetCheckResult


def _drain(warehouse: Warehouse) -> dict[str, int]:
    """Wait while the backlog shrinks, and return what is left. A live stream never reaches zero."""
    least, patience = float("inf"), 0.0
    while backlog := sum((waiting := unread(warehouse)).values()):
        if backlog < least:
            least, patience = backlog, time.monotonic() + _PATIENCE_SECONDS
        elif time.monotonic() > patience:
            break
        time.sleep(1)
    return waiting


def read_topics(warehouse: Warehouse) -> Iterator[TopicState]:
    """Let STG take what waits on the broker, and report on each topic. A sick one doesn't stop the build."""
    warehouse.ensure_staging()
    try:
        waiting, broker_error = _drain(warehouse), None
    except ClickstreamError as error:
        waiting, broker_error = {}, str(error)
    troubles = health.consumer_troubles(warehouse, waiting)
    for topic, name in warehouse.settings.topic_names().items():
        trouble = troubles.get(topic) or broker_error
        ((rows,),) = warehouse.rows(f"select count() from {warehouse.table('stg', raw_table(topic))}")
        state = "The consumer reports no error." if topic in troubles else "Kafka is switched off."
        check = dg.AssetCheckResult(
            asset_key=topic_key(topic), check_name=_CONSUMER, passed=not trouble, description=trouble or state
        )
        of_topic = {"topic": name, "dagster/row_count": rows, "unread": waiting.get(topic, 0)}
        yield TopicState({topic_key(topic): of_topic, stg_key(topic): {"dagster/row_count": rows}}, check)


def judge_freshness(warehouse: Warehouse) -> Iterator[dg.AssetCheckResult]:
    """`dbt source freshness`, whose limits are in the dbt project, as a check on each STG table."""
    for topic, status, text in health.freshness(warehouse):
        passed, severe = status == "pass", status.endswith("error")
        yield dg.AssetCheckResult(
            asset_key=stg_key(topic),
            check_name=_FRESH,
            passed=passed,
            severity=dg.AssetCheckSeverity.ERROR if severe else dg.AssetCheckSeverity.WARN,
            description=text,
        )


def topic_assets(names: dict[str, str]) -> dg.AssetsDefinition:
    @dg.multi_asset(
        specs=[
            dg.AssetSpec(
                topic_key(topic),
                deps=[WORLD],
                group_name="kafka",
                kinds={"kafka"},
                skippable=True,
                description=f"The topic `{name}`. STG reads it all the time; a run waits for its backlog.",
            )
            for topic, name in names.items()
        ]
        + [
            dg.AssetSpec(
                stg_key(topic),
                deps=[topic_key(topic)],
                group_name="stg",
                skippable=True,
                description=f"Every message of the topic `{name}`, and of its files, as received.",
            )
            for topic, name in names.items()
        ],
        check_specs=[
            dg.AssetCheckSpec(_CONSUMER, asset=topic_key(topic), description="Its consumer has no error.")
            for topic in names
        ],
        can_subset=True,
    )
    def topics(
        context: dg.AssetExecutionContext, settings: dg.ResourceParam[Settings]
    ) -> Iterator[dg.MaterializeResult[None] | dg.AssetCheckResult]:
        with attempt(settings) as warehouse:
            for topic in read_topics(warehouse):
                for key, facts in topic.facts.items():
                    if key in context.selected_asset_keys:
                        yield dg.MaterializeResult(asset_key=key, metadata=facts)
                    if dg.AssetCheckKey(key, _CONSUMER) in context.selected_asset_check_keys:
                        yield topic.health

    return topics


def freshness_checks(names: dict[str, str]) -> dg.AssetChecksDefinition:
    keys = {stg_key(topic) for topic in names}
    description = "Deliveries keep coming, by `dbt source freshness`."

    @dg.multi_asset_check(
        specs=[dg.AssetCheckSpec(_FRESH, asset=key, description=description) for key in sorted(keys)],
        can_subset=True,
    )
    def freshness(
        context: dg.AssetCheckExecutionContext, settings: dg.ResourceParam[Settings]
    ) -> Iterator[dg.AssetCheckResult]:
        selected = {key.asset_key for key in context.selected_asset_check_keys}
        with attempt(settings) as warehouse:
            yield from (check for check in judge_freshness(warehouse) if check.asset_key in selected)

    return freshness
