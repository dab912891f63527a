"""The manifest and its check, for people."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from clickstream.pipeline.summary import plain_console, print_table
from clickstream.warehouse.connection import Warehouse
from clickstream.world.manifest import PlayedDay, read_manifest
from clickstream_generator.profile import Faults, Incidents

if TYPE_CHECKING:
    from clickstream.world.check import Verdict

_DAYS_SHOWN = 10


def describe_faults(faults: Faults | Incidents) -> str:
    return ", ".join(f"{name} {share * 100:g}%" for name, share in asdict(faults).items() if share)


def describe_day(day: PlayedDay) -> str:
    incidents = describe_faults(day.incidents)
    counts = f"{day.events:,} events of {day.visits:,} visits, in {day.messages:,} messages"
    return f"Played {day.name}: {counts}{f' ({incidents})' if incidents else ''}."


def print_manifest(warehouse: Warehouse, console: Console) -> None:
    """Print the world's profile, its bounds and its newest days. Nothing, if no day was ever played."""
    manifest = read_manifest(warehouse)
    if (profile := manifest.profile) is None:
        return
    lines = {
        "World": f"seed {profile.seed}, {profile.events_per_day:,} events a day, source {profile.source}",
        "Faults": describe_faults(profile.faults) or "none",
    }
    lines["World"] += ", untidy" * profile.untidy + ", with marketing" * profile.marketing
    if finished := manifest.finished:
        left, last = finished[0].left_bound, finished[-1]
        lines["Bounds"] = f"{left:%Y-%m-%d %H:%M} to {last.right_bound:%Y-%m-%d %H:%M}, {profile.timezone}"
        lines["In all"] = (
            f"{last.total_events:,} events, {last.total_visits:,} visits, "
            f"{last.total_visitors:,} visitors (cookies), {last.total_users:,} users (people)"
        )
    lines["Next"] = f"day {manifest.next_day}"
    console.print()
    for label, text in lines.items():
        console.print(Text.assemble((f"{label:<9}", "bold"), text))

    rows = [
        (
            *(day.day, day.left_bound.date(), day.messages, day.events, day.visits, day.content_hash[:12]),
            describe_faults(day.incidents) if day.finished else "unfinished",
        )
        for day in manifest.days.values()
    ]
    headers = ("Day", "Date", "Messages", "Events", "Visits", "Content hash", "")
    print_table(console, headers, rows[-_DAYS_SHOWN:])
    if len(rows) > _DAYS_SHOWN:
        console.print(f"All {len(rows)} days are in {warehouse.database('meta')}.manifest_v.")


def print_verdicts(verdicts: "list[Verdict]") -> bool:
    """Print each check with its problems, and say whether all passed."""
    console = plain_console()
    for verdict in verdicts:
        mark = ("FAIL ", "bold red") if verdict.problems else ("ok   ", "green")
        console.print(Text.assemble(mark, verdict.claim))
        for problem in verdict.problems:
            console.print(f"     {problem}")
    return not any(verdict.problems for verdict in verdicts)
