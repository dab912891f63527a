from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clickstream.core.errors import ClickstreamError
from clickstream.delivery import Via

if TYPE_CHECKING:
    from clickstream.world.manifest import PlayedDay
    from clickstream.world.play import Stage


class Source(str, Enum):
    tracker = "tracker"
    metrica = "metrica"
    both = "both"
    snowplow = "snowplow"
    segment = "segment"
    ga4 = "ga4"


# The options that `demo` and `next-day` share. What is left out is taken from the warehouse's world.
Seed = Annotated[int | None, typer.Option(help="The world's seed. 42 for a new world.")]
EventsPerDay = Annotated[int | None, typer.Option(help="About how many. 50,000 for a new world.")]
SourceOption = Annotated[
    Source | None,
    typer.Option(help="The wire format. With both, the default, each cookie gets tracker or metrica."),
]
ViaOption = Annotated[Via | None, typer.Option(help="The way into STG. Kafka, unless it is switched off.")]
FaultOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME[=SHARE]",
        help="Repeatable. For a whole world: repeats, late_events, missing_geo, garbage. "
        "For the days played now: lost_clicks, conflicting_versions.",
    ),
]
Untidy = Annotated[
    bool | None,
    typer.Option("--untidy", help="Add bots, click ids, payment returns, partial refunds and guest ids."),
]
Marketing = Annotated[
    bool | None, typer.Option(help="With ad costs, product views and an experiment. A new demo has them.")
]
Mix = Annotated[bool, typer.Option("--mix", help="Allow invented data beside real data.")]

_DEFAULT_SPEED = 60


def generate(
    day: Annotated[
        int | None, typer.Option(help="The first day to play; 0 is 2026-03-01. By default the first missing.")
    ] = None,
    days: Annotated[int | None, typer.Option(help="How many days: one, or with --live until Ctrl-C.")] = None,
    events_per_day: EventsPerDay = None,
    seed: Seed = None,
    source: SourceOption = None,
    untidy: Untidy = None,
    marketing: Marketing = None,
    via: ViaOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a file for each topic instead.")
    ] = None,
    live: Annotated[bool, typer.Option("--live", help="Send each message when its time comes.")] = False,
    speed: Annotated[
        float | None,
        typer.Option(help=f"With --live: model seconds to a second, {_DEFAULT_SPEED} by default."),
    ] = None,
    fault: FaultOption = None,
    no_faults: Annotated[
        bool, typer.Option("--no-faults", help="Only the faults that --fault names.")
    ] = False,
    max_late_days: Annotated[int | None, typer.Option(help="The longest delay. 2 for a new world.")] = None,
    mix: Mix = False,
) -> None:
    """Play model days into STG, or into files."""
    from clickstream.world.options import WorldOptions, day_range, parse_faults

    if out and (live or via):
        raise ClickstreamError("--out writes files, so it goes with neither --live nor --via.")
    if speed is not None and not live:
        raise ClickstreamError("--speed needs --live.")
    if speed is not None and not 1 <= speed <= 1_000_000:
        raise ClickstreamError(f"The speed-up must be between 1 and 1,000,000, not {speed:g}.")
    faults = parse_faults(fault or [])
    options = WorldOptions(
        seed, events_per_day, source and source.value, max_late_days, faults, no_faults, untidy, marketing
    )
    asked = day_range(day or 0, 1 if days is None else days)

    if out:
        from clickstream.core.settings import Settings
        from clickstream.world.export import export_days

        for topic, messages in sorted(export_days(out, asked, options, Settings().timezone).items()):
            print(f"{messages:>12,} messages of {topic}")
        return

    from clickstream.warehouse.connection import open_warehouse
    from clickstream.world.play import take_stage

    count = None if live and days is None else len(asked)
    with open_warehouse() as warehouse, take_stage(warehouse, day, count, options, via, mix) as stage:
        if live:
            _stream(stage, speed or _DEFAULT_SPEED)
        else:
            for played in stage.play():
                announce(played)


def announce(day: "PlayedDay") -> None:
    from clickstream.world.report import describe_day

    print(describe_day(day), flush=True)


def _stream(stage: "Stage", speed: float) -> None:
    from clickstream.world.live import play_live

    try:
        for played in play_live(stage, speed, lambda line: print(line, flush=True)):
            announce(played)
    except KeyboardInterrupt:
        print("Stopped. `generate --live` goes on from here, and `next-day` finishes the day at once.")
