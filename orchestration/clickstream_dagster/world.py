"""The model world: an asset with a partition for each day, and the manifest's checks."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Any, get_args

import dagster as dg
from pydantic import Field

from clickstream.core.settings import Settings
from clickstream.delivery import Via
from clickstream.warehouse.connection import Warehouse
from clickstream.world.check import CLAIMS, Verdict, check_world
from clickstream.world.manifest import PlayedDay, read_manifest
from clickstream.world.options import INCIDENTS, STANDING_FAULTS, WorldOptions, parse_faults
from clickstream.world.play import play_days, take_stage
from clickstream_dagster.failures import attempt, final, refusals_are_final
from clickstream_dagster.wording import for_dagster, partition_of
from clickstream_generator.profile import FIRST_DATE, MAX_DAYS, Source

warnings.filterwarnings("ignore", "Parameter `backfill_policy`", dg.BetaWarning)

WORLD = dg.AssetKey("world")

# The world can go on for ten years. Only the days that were played, and the next few, are partitions.
DAYS = dg.DynamicPartitionsDefinition(name="model_days")
_DAYS_AHEAD = 3


class WorldConfig(dg.Config):
    """What is left out is taken from the warehouse's world, which keeps the options of its first day."""

    seed: int | None = Field(None, description="The same seed gives the same world, byte for byte.")
    events_per_day: int | None = Field(None, description="About how many events a day has.")
    source: str | None = Field(
        None, description=f"The tracker that sends them: {', '.join(get_args(Source))}."
    )
    faults: list[str] = Field(
        [],
        description="Each as NAME or NAME=SHARE, such as lost_clicks=0.2. "
        f"For this day: {', '.join(INCIDENTS)}. For the whole world: {', '.join(STANDING_FAULTS)}.",
    )
    untidy: bool | None = Field(
        None, description="Add bots, click ids, payment returns, refunds and guest ids."
    )
    marketing: bool | None = Field(None, description="Add ad costs, product views and an experiment.")
    direct: bool = Field(
        False, description="Write to STG without Kafka. Orphans then close the gate with no grace period."
    )

    def options(self) -> WorldOptions:
        faults = parse_faults(self.faults)
        return WorldOptions(
            self.seed,
            self.events_per_day,
            self.source,
            faults=faults,
            untidy=self.untidy,
            marketing=self.marketing,
        )

    def play(self, warehouse: Warehouse, day: int) -> PlayedDay:
        (played,) = play_days(
            warehouse, range(day, day + 1), self.options(), Via.direct if self.direct else None
        )
        return played

    def admit(self, warehouse: Warehouse, day: int | None) -> int:
        """The day to play, unless it is refused. A server or a broker that is down is no refusal."""
        warehouse.rows("select 1")
        with refusals_are_final(), take_stage(warehouse, day, 1, self.options(), Via.direct) as stage:
            return stage.days.start


def facts(day: PlayedDay) -> dict[str, Any]:
    return {
        "day": day.day,
        "dagster/partition_row_count": day.messages,
        "events": day.events,
        "visits": day.visits,
        "content hash": day.content_hash,
        "right bound": day.right_bound.isoformat(),
    }


def materialization(day: PlayedDay) -> dg.AssetMaterialization:
    return dg.AssetMaterialization(WORLD, partition=partition_of(day.day), metadata=facts(day))


def offer_days(instance: dg.DagsterInstance, warehouse: Warehouse) -> None:
    """Make partitions of the days up to the last one played, and of the next few."""
    end = min(max(read_manifest(warehouse).days, default=-1) + 1 + _DAYS_AHEAD, MAX_DAYS)
    instance.add_dynamic_partitions(str(DAYS.name), [partition_of(day) for day in range(end)])


def _day_of(partition: str) -> int:
    with suppress(ValueError):
        if partition_of(day := (date.fromisoformat(partition) - FIRST_DATE).days) == partition:
            return day
    raise final(f"A partition of the world is a date, such as {FIRST_DATE}, not {partition!r}.")


def adopt_played_days(instance: dg.DagsterInstance, warehouse: Warehouse) -> None:
    """Tell Dagster of the days that the command line has played."""
    offer_days(instance, warehouse)
    known = instance.get_materialized_partitions(WORLD)
    for event in map(materialization, read_manifest(warehouse).finished):
        if event.partition not in known:
            instance.report_runless_asset_event(event)


@dg.asset(
    key=WORLD,
    group_name="world",
    kinds={"python"},
    partitions_def=DAYS,
    backfill_policy=dg.BackfillPolicy.single_run(),
)
def world(
    context: dg.AssetExecutionContext, config: WorldConfig, settings: dg.ResourceParam[Settings]
) -> None:
    """A model shop, a day at a time. Playing a day again sends the same bytes and changes no mart."""
    days = {key: _day_of(key) for key in context.partition_keys}
    with attempt(settings) as warehouse:
        for day in days.values():
            config.admit(warehouse, day)
        for key, day in days.items():
            context.add_asset_metadata(facts(config.play(warehouse, day)), partition_key=key)
        offer_days(context.instance, warehouse)


# Each check sits on the last asset that it reads, so a day played but not yet built turns nothing red.
_JUDGED = {
    "days_complete": WORLD,
    "stg_matches": WORLD,
    "dds_matches": dg.AssetKey(["dds", "event_v"]),
    "within_bounds": dg.AssetKey(["dds", "session"]),
    "midnight_visits_whole": dg.AssetKey(["dds", "session"]),
    "untidy_facts_hold": dg.AssetKey(["dds", "touch"]),
}
_SPECS = {
    name: dg.AssetCheckSpec(f"manifest_{name}", asset=_JUDGED[name], description=claim)
    for name, claim in CLAIMS.items()
}


def result(verdict: Verdict) -> dg.AssetCheckResult:
    spec = _SPECS[verdict.name]
    return dg.AssetCheckResult(
        asset_key=spec.asset_key,
        check_name=spec.name,
        passed=not verdict.problems,
        description=for_dagster(" ".join(verdict.problems)) or verdict.claim,
    )


def _manifest_checks(name: str, on_world: bool) -> dg.AssetChecksDefinition:
    specs = [spec for spec in _SPECS.values() if (spec.asset_key == WORLD) == on_world]

    @dg.multi_asset_check(name=name, specs=specs, can_subset=True)
    def checks(
        context: dg.AssetCheckExecutionContext, settings: dg.ResourceParam[Settings]
    ) -> Iterator[dg.AssetCheckResult]:
        with attempt(settings) as warehouse:
            nothing = [Verdict(name, "This warehouse has no model world.", []) for name in CLAIMS]
            verdicts = check_world(warehouse, stg_only=on_world) if read_manifest(warehouse).days else nothing
        # Dagster wants an answer to every check, and a tidy world makes no claim about bots or refunds.
        judged = {verdict.name for verdict in verdicts}
        verdicts += [Verdict(name, "This world makes no such claim.", []) for name in CLAIMS.keys() - judged]
        for verdict in verdicts:
            if _SPECS[verdict.name].key in context.selected_asset_check_keys:
                yield result(verdict)

    return checks


manifest_checks = [
    _manifest_checks("check_stg", on_world=True),
    _manifest_checks("check_dds", on_world=False),
]
