"""Runs a benchmark on an engine of its own, and prints a Markdown table row by row."""

import argparse
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.edges import measure_edges
from benchmarks.growth import measure_growth
from benchmarks.history import measure_busy_year, measure_year
from benchmarks.pipeline import measure_pipeline
from benchmarks.rig import Result, Size
from benchmarks.scale import measure_big_day, measure_small_work
from benchmarks.sources import measure_sources
from benchmarks.wide import measure_wide
from clickstream.core.settings import Settings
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
        late_day=5,
        year=7,
        small_day=1_000,
        big_day=20_000,
        repeats=1,
        refreshes=1,
    ),
}
#: The parts of a whole run, each of which can be run alone.
PARTS: dict[str, Callable[[Settings, Size], Iterator[Result]]] = {
    "pipeline": measure_pipeline,
    "growth": measure_growth,
    "small-work": measure_small_work,
    "big-day": measure_big_day,
    "year": measure_year,
    "busy-year": measure_busy_year,
    "sources": measure_sources,
    "edges": lambda settings, size: measure_edges(settings, size, Path.cwd()),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=[*SIZES, *PARTS, "wide"])
    parser.add_argument("--refreshes", type=int, help="how often to repeat each full refresh")
    parser.add_argument("--short", action="store_true", help="leave out the years of history")
    parser.add_argument(
        "--keep", action="store_true", help="leave each part's warehouse in a temporary folder"
    )
    arguments = parser.parse_args()
    size = SIZES.get(arguments.kind, SIZES["full"])
    size = replace(size, refreshes=arguments.refreshes or size.refreshes)
    whole = [name for name in PARTS if not (arguments.short and name.endswith("year"))]

    print("| Measure | Target | Measured | Met |\n|---|---|---|---|")
    for name in whole if arguments.kind in SIZES else [arguments.kind]:
        folder = Path(tempfile.mkdtemp(prefix=f"bench-{name}-"))
        os.chdir(folder)  # Away from the user's .env, and so from their servers.
        settings = scratch_settings(folder / "home")
        results = measure_wide(settings, folder) if name == "wide" else PARTS[name](settings, size)
        try:
            for result in results:
                verdict = {True: "yes", False: "**no**", None: ""}[result.met]
                print(f"| {result.measure} | {result.target} | {result.found} | {verdict} |", flush=True)
        finally:
            if not arguments.keep:
                shutil.rmtree(folder)


main()
