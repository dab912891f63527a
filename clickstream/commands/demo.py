from contextlib import ExitStack
from dataclasses import replace

import typer

from clickstream.commands.generate import (
    EventsPerDay,
    Marketing,
    Mix,
    Seed,
    SourceOption,
    Untidy,
    ViaOption,
    announce,
)

_DAYS = 3
_NEXT_STEPS = """
Next:
  clickstream query "select * from {dm}.daily_traffic order by event_date"
  clickstream next-day     play one more day and build it
  clickstream ui           the pipeline in Dagster
  clickstream docs         the course, and every model's documentation
  clickstream dashboard    the marts in Superset
For your own data, run `clickstream reset` and then `clickstream load PATH`."""


def demo(
    events_per_day: EventsPerDay = None,
    seed: Seed = None,
    source: SourceOption = None,
    untidy: Untidy = None,
    marketing: Marketing = None,
    via: ViaOption = None,
    mix: Mix = False,
) -> None:
    """Play three model days through Kafka, build the warehouse and check it."""
    from clickstream.pipeline.building import WITHOUT_UNIT_TESTS, build
    from clickstream.pipeline.summary import print_daily_chart, print_summary
    from clickstream.warehouse.connection import open_warehouse
    from clickstream.world.check import check_world
    from clickstream.world.manifest import read_manifest
    from clickstream.world.options import WorldOptions
    from clickstream.world.play import take_stage
    from clickstream.world.report import print_verdicts

    options = WorldOptions(seed, events_per_day, source and source.value, untidy=untidy, marketing=marketing)
    with open_warehouse() as warehouse, ExitStack() as stack:
        if marketing is None and not read_manifest(warehouse).profile:
            options = replace(options, marketing=warehouse.settings.topic_name("ad_costs") is not None)
        stage = stack.enter_context(take_stage(warehouse, 0, _DAYS, options, via, mix))
        route = "through Kafka" if stage.via.value == "kafka" else "straight"
        print(f"1/3 A model shop sends {_DAYS} days {route} into ClickHouse.", flush=True)
        for day in stage.play():
            announce(day)

        print("\n2/3 dbt builds and tests every layer.", flush=True)
        if status := build(warehouse, WITHOUT_UNIT_TESTS, quiet=True):
            raise typer.Exit(status)
        print_summary(warehouse)
        print_daily_chart(warehouse)

        if mix:
            print("\n3/3 No check: the manifest knows nothing of the data that is mixed in.")
        else:
            print("\n3/3 The warehouse is held against the generator's manifest.", flush=True)
            if not print_verdicts(check_world(warehouse)):
                raise typer.Exit(1)
        print(_NEXT_STEPS.format(dm=warehouse.database("dm")))
