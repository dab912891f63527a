"""The model world: an asset with a partition for each day, and the manifest's checks."""

import warnings
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

import dagster as dg

from clickstream.core.settings import Settings
from clickstream.delivery import Via
from clickstream.warehouse.connection import Warehouse, open_warehouse
from clickstream.world.check import CLAIMS, Verdict, check_world
from clickstream.world.manifest import PlayedDay, read_manifest
from clickstream.world.options import WorldOptions, parse_faults
from clickstream.world.play import play_days, take_stage
from clickstream_dagster.failures import RETRY, refusals_are_final
from clickstream_generator.profile import FIRST_DATE, MAX_DAYS

warnings.filterwarnings("ignore", "Parameter `backfill_policy`", dg.BetaWarning)

WORLD = dg.AssetKey("world")

# Model time is not the wall clock's: `end_offset` lets a day be played before it has come.
DAYS = dg.DailyPartitionsDefinition(
    start_date=str(FIRST_DATE), end_date=str(FIRST_DATE + timedelta(MAX_DAYS)), end_offset=MAX_DAYS
)


class WorldConfig(dg.Config):
    """As the options of `clickstream next-day`. What is left out is taken from the warehouse's world."""

    seed: int | None = None
    events_per_day: int | None = None
    source: str | None = None
    faults: list[str] = []  # noqa: RUF012  (Pydantic copies it.)
    untidy: bool | None = None
    direct: bool = False

    def options(self) -> WorldOptions:
        faults = parse_faults(self.faults)
        return WorldOptions(self.seed, self.events_per_day, self.source, faults=faults, untidy=self.untidy)

    def play(self, warehouse: Warehouse, days: range) -> list[PlayedDay]:
        return play_days(warehouse, days, self.options(), Via.direct if self.direct else None)

    def admit(self, warehouse: Warehouse, first: int | None, count: int) -> range:
        """The days to play, unless they are refused. A server or a broker that is down is no refusal."""
        warehouse.rows("select 1")
        with refusals_are_final(), take_stage(warehouse, first, count, self.options(), Via.direct) as stage:
            return stage.days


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
    return dg.AssetMaterialization(WORLD, partition=str(day.left_bound.date()), metadata=facts(day))


def adopt_played_days(instance: dg.DagsterInstance, warehouse: Warehouse) -> None:
    """Tell Dagster of the days that the command line has played."""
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
    retry_policy=RETRY,
)
def world(
    context: dg.AssetExecutionContext, config: WorldConfig, settings: dg.ResourceParam[Settings]
) -> None:
    """A model shop, a day at a time. Playing a day again sends the same bytes and changes no mart."""
    keys = context.partition_keys
    with open_warehouse(settings) as warehouse:
        days = config.admit(warehouse, (date.fromisoformat(keys[0]) - FIRST_DATE).days, len(keys))
        for key, day in zip(keys, config.play(warehouse, days), strict=True):
            context.add_asset_metadata(facts(day), partition_key=key)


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
        description=" ".join(verdict.problems) or verdict.claim,
    )


def _manifest_checks(name: str, on_world: bool) -> dg.AssetChecksDefinition:
    specs = [spec for spec in _SPECS.values() if (spec.asset_key == WORLD) == on_world]

    @dg.multi_asset_check(name=name, specs=specs, can_subset=True, retry_policy=RETRY)
    def checks(
        context: dg.AssetCheckExecutionContext, settings: dg.ResourceParam[Settings]
    ) -> Iterator[dg.AssetCheckResult]:
        with open_warehouse(settings) as warehouse:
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
