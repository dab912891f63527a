"""Runs a benchmark on an engine of its own, and prints a Markdown table row by row."""

import argparse
import itertools
import os
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.edges import measure_edges
from benchmarks.growth import measure_growth
from benchmarks.pipeline import measure_pipeline
from benchmarks.rig import Size
from benchmarks.scale import measure_big_day, measure_small_work, measure_small_year, measure_year
from benchmarks.sources import measure_sources
from benchmarks.wide import measure_wide
from tests.conftest import scratch_settings

SIZES = {
    "full": Size(
        events_per_day=300_000,
        early_day=10,
        days=30,
        late_day=100,
        year=365,
        small_day=50_000,
        big_day=10_000_000,
        repeats=3,
        refreshes=3,
    ),
    "quick": Size(
        events_per_day=5_000,
        early_day=2,
        days=3,
        late_day=None,
        year=7,
        small_day=1_000,
        big_day=20_000,
        repeats=1,
        refreshes=1,
    ),
}
#: The parts of `full` that can be run alone.
PARTS = {
    "pipeline": measure_pipeline,
    "growth": measure_growth,
    "small-work": measure_small_work,
    "big-day": measure_big_day,
    "year": measure_small_year,
    "busy-year": measure_year,
    "sources": measure_sources,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=[*SIZES, *PARTS, "wide"])
    parser.add_argument("--refreshes", type=int, help="how often to repeat each full refresh")
    parser.add_argument("--short", action="store_true", help="leave out the long histories")
    arguments = parser.parse_args()
    kind, size = arguments.kind, SIZES.get(arguments.kind, SIZES["full"])
    late_day = None if arguments.short else size.late_day
    size = replace(size, refreshes=arguments.refreshes or size.refreshes, late_day=late_day)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.chdir(folder)  # Away from the user's .env, and so from their servers.
        if kind == "wide":
            results = measure_wide(scratch_settings(folder / "wide"), folder)
        elif kind in PARTS:
            results = PARTS[kind](scratch_settings(folder / kind), size)
        else:
            parts = {
                name: measure
                for name, measure in PARTS.items()
                if not name.endswith("year") or not arguments.short
            }
            results = itertools.chain(
                *(measure(scratch_settings(folder / name), size) for name, measure in parts.items()),
                measure_edges(scratch_settings(folder / "edges"), size, folder),
            )
        print("| Measure | Target | Measured | Met |\n|---|---|---|---|")
        for result in results:
            verdict = {True: "yes", False: "**no**", None: ""}[result.met]
            print(f"| {result.measure} | {result.target} | {result.found} | {verdict} |", flush=True)


main()
