import typer

from clickstream.commands.generate import (
    EventsPerDay,
    FaultOption,
    Marketing,
    Mix,
    Seed,
    SourceOption,
    Untidy,
    ViaOption,
    announce,
)


def next_day(
    events_per_day: EventsPerDay = None,
    seed: Seed = None,
    source: SourceOption = None,
    untidy: Untidy = None,
    marketing: Marketing = None,
    via: ViaOption = None,
    fault: FaultOption = None,
    mix: Mix = False,
) -> None:
    """Play the first missing model day and build."""
    from clickstream.pipeline.building import WITHOUT_UNIT_TESTS, build
    from clickstream.pipeline.summary import print_daily_chart, print_summary
    from clickstream.warehouse.connection import open_warehouse
    from clickstream.world.options import WorldOptions, parse_faults
    from clickstream.world.play import play_days

    faults = parse_faults(fault or [])
    options = WorldOptions(
        seed, events_per_day, source and source.value, faults=faults, untidy=untidy, marketing=marketing
    )
    with open_warehouse() as warehouse:
        announce(*play_days(warehouse, None, options, via, mix))
        print("Building.", flush=True)
        status = build(warehouse, WITHOUT_UNIT_TESTS, quiet=True)
        if status != 2:  # 2: dbt never got as far as the models.
            print_summary(warehouse)
            print_daily_chart(warehouse)
    raise typer.Exit(status)
