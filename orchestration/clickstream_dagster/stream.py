"""The topics, and the checks that tell a dead stream from a quiet one."""

import time
from collections.abc import Iterator
from datetime import timedelta
from typing import Any, NamedTuple

import dagster as dg

from clickstream.core.errors import ClickstreamError
from clickstream.core.settings import Settings
from clickstream.core.sources import raw_table
from clickstream.pipeline.lag import unread
from clickstream.warehouse.connection import Warehouse, open_warehouse
from clickstream.warehouse.consumers import consumers
from clickstream.warehouse.dbt import failures, run_dbt
from clickstream_dagster.failures import RETRY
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
    reading = {consumer.topic: consumer for consumer in consumers(warehouse)}
    for topic, name in warehouse.settings.topic_names().items():
        consumer, trouble = reading.get(topic), broker_error
        if consumer and consumer.error:
            trouble = consumer.error
        elif consumer and waiting.get(topic) and not consumer.partitions and not warehouse.settings.cluster:
            trouble = f"{waiting[topic]:,} messages wait, and the consumer holds no partition."
        ((rows,),) = warehouse.rows(f"select count() from {warehouse.table('stg', raw_table(topic))}")
        state = "The consumer reports no error." if consumer else "Kafka is switched off."
        check = dg.AssetCheckResult(
            asset_key=topic_key(topic), check_name=_CONSUMER, passed=not trouble, description=trouble or state
        )
        of_topic = {"topic": name, "dagster/row_count": rows, "unread": waiting.get(topic, 0)}
        yield TopicState({topic_key(topic): of_topic, stg_key(topic): {"dagster/row_count": rows}}, check)


def judge_freshness(warehouse: Warehouse) -> Iterator[dg.AssetCheckResult]:
    """`dbt source freshness`, whose limits are in the dbt project, as a check on each STG table."""
    outcome = run_dbt(warehouse, ["source", "freshness", "--select", "source:stg"], quiet=True)
    by_table = {result.node.identifier: result for result in getattr(outcome.result, "results", [])}
    if outcome.exception:
        raise ClickstreamError(failures(outcome)[0])
    for topic in warehouse.settings.topic_names():
        result = by_table.get(raw_table(topic))
        if result is None:
            passed, severe, text = True, False, "The source has no freshness limits."
        elif result.status == "runtime error":
            passed, severe, text = False, True, result.message
        elif not warehouse.rows(f"select 1 from {warehouse.table('stg', raw_table(topic))} limit 1"):
            passed, severe, text = True, False, "Nothing has ever come, so the source counts as unused."
        else:
            passed, severe = result.status == "pass", result.status == "error"
            text = f"The newest delivery came {timedelta(seconds=max(round(result.age), 0))} ago."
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
        retry_policy=RETRY,
    )
    def topics(
        context: dg.AssetExecutionContext, settings: dg.ResourceParam[Settings]
    ) -> Iterator[dg.MaterializeResult[None] | dg.AssetCheckResult]:
        with open_warehouse(settings) as warehouse:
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
        retry_policy=RETRY,
    )
    def freshness(
        context: dg.AssetCheckExecutionContext, settings: dg.ResourceParam[Settings]
    ) -> Iterator[dg.AssetCheckResult]:
        selected = {key.asset_key for key in context.selected_asset_check_keys}
        with open_warehouse(settings) as warehouse:
            yield from (check for check in judge_freshness(warehouse) if check.asset_key in selected)

    return freshness
