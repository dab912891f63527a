"""A scratch warehouse, and a stopwatch for what users run on it."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clickstream.core.project import package_dir
from clickstream.core.settings import Settings
from clickstream.warehouse.connection import DATABASES, Warehouse, open_warehouse
from clickstream.warehouse.dbt import dbt_environment


@dataclass(frozen=True)
class Size:
    events_per_day: int
    early_day: int
    days: int
    late_day: int
    year: int
    small_day: int
    big_day: int
    repeats: int
    refreshes: int


@dataclass(frozen=True)
class Result:
    measure: str
    target: str
    found: str
    met: bool | None = None


def ratio(measure: str, slower: float, faster: float, least: float = 0, most: float = 0) -> Result:
    """`slower / faster`, which should be at least `least` or at most `most`."""
    times = slower / faster
    found = f"{times:.2f}× ({slower:.3g} s / {faster:.3g} s)"
    return Result(
        measure, f"≥ {least}×" if least else f"≤ {most}×", found, times >= least if least else times <= most
    )


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(repeats: int, *measures: Callable[[], float]) -> list[float]:
    """The measures take turns, so that a machine whose speed drifts treats them alike."""
    rounds = [[measure() for measure in measures] for _ in range(repeats)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


class Rig:
    def __init__(self, warehouse: Warehouse) -> None:
        self.warehouse = warehouse
        self.names = {name: warehouse.database(name) for name in (*DATABASES, "base")}

    def rows(self, sql: str, **more: object) -> list[tuple[Any, ...]]:
        return self.warehouse.rows(sql.format(**self.names, **more))

    def execute(self, sql: str, **settings: Any) -> None:
        self.warehouse.client.command(sql.format(**self.names), settings=settings)

    def query_time(self, sql: str, **more: object) -> float:
        return seconds(lambda: self.rows(sql, **more))

    def run(self, program: str, *arguments: object) -> None:
        """Run a program of this environment as a user would, in a process of its own."""
        settings = self.warehouse.settings
        command = [str(Path(sys.executable).with_name(program)), *map(str, arguments)]
        environment = settings.environment() | dbt_environment(settings)
        done = subprocess.run(command, cwd=package_dir(), env=environment, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{' '.join(command)} failed:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")

    def time(self, program: str, *arguments: object) -> float:
        took = self.with_merges(lambda: self.run(program, *arguments))
        print(f"{took:.1f} s:", program, *arguments, file=sys.stderr)
        return took

    def with_merges(self, work: Callable[[], object]) -> float:
        """The time from a quiet engine to the end of the last merge that the work sets off."""
        self._last_merge()
        start = time.perf_counter()
        work()
        return self._last_merge() - start

    def _last_merge(self) -> float:
        last = time.perf_counter()
        while time.perf_counter() - last < 0.5:
            if self.rows("select count() from system.merges")[0][0]:
                last = time.perf_counter()
            time.sleep(0.1)
        return last

    def bytes_in(self, *layers: str) -> int:
        databases = ", ".join(f"'{self.names[layer]}'" for layer in layers)
        return int(
            self.rows(
                f"select sum(bytes_on_disk) from system.parts where active and database in ({databases})"
            )[0][0]
        )

    def peak_memory(self) -> int:
        """The most that the engine's process has held since it started. Linux only."""
        assert self.warehouse.engine
        status = Path(f"/proc/{self.warehouse.engine.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024


@contextmanager
def open_rig(settings: Settings) -> Iterator[Rig]:
    """The engine starts with the block and stops with it."""
    with open_warehouse(settings) as warehouse:
        yield Rig(warehouse)
