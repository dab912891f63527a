"""A lesson is a shell in a scratch copy of the project, with an engine and a broker of its own."""

import os
import shutil
import signal
import subprocess
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from filelock import FileLock, Timeout

from clickstream.core.errors import ClickstreamError
from clickstream.core.project import package_dir
from clickstream.core.serving import listen
from clickstream.core.settings import LOOPBACK, VARIABLE_PREFIXES, Settings
from clickstream.warehouse.connection import Warehouse, open_warehouse
from clickstream.warehouse.dbt import copy_project, dbt_environment, run_dbt_or_fail

_MARKER = "CLICKSTREAM_LESSON"
#: Whatever could lead a command of the lesson to the user's own servers, project or Dagster.
_WITHHELD = (*VARIABLE_PREFIXES, "DBT_", "DAGSTER_", "BASH_ENV")


@dataclass(frozen=True)
class Lesson:
    number: int
    title: str
    text: Path

    @property
    def data(self) -> Path:
        return self.text.parent / "data" / f"{self.number:02}"


def lessons() -> dict[int, Lesson]:
    found = {}
    for text in sorted((package_dir() / "lessons").glob("[0-9][0-9]_*.md")):
        heading = next(
            line for line in text.read_text(encoding="utf-8").splitlines() if line.startswith("# ")
        )
        number = int(text.name[:2])
        found[number] = Lesson(number, heading.partition(". ")[2], text)
    return found


def take_lesson(number: int) -> int:
    """Set the lesson up, hand the terminal to its shell, and return the shell's exit status."""
    if current := os.environ.get(_MARKER):
        raise ClickstreamError(f"This is the shell of lesson {current}. Leave it first, with `exit`.")
    if not (lesson := lessons().get(number)):
        raise ClickstreamError(f"There is no lesson {number}. They run from 1 to {max(lessons())}.")
    if not (bash := shutil.which("bash")):
        raise ClickstreamError("The lessons need bash, which is not on the PATH.")

    with _fresh_copy(lesson, Settings().home / "lessons") as folder:
        print(f"Lesson {number}: {lesson.title}. Setting up a scratch warehouse.", flush=True)
        os.environ["STARTED_IN"] = str(Path.cwd())  # Where a lesson puts what the learner keeps.
        _move_into(folder)
        # Never the default port, where the user's plain dbt and BI tools look for their own warehouse.
        with listen(LOOPBACK, 0) as probe:
            settings = Settings().replace(port=probe.getsockname()[1])
        with open_warehouse(settings) as warehouse:
            landing = ["--select", "tag:landing", "resource_type:seed", "--indirect-selection", "empty"]
            run_dbt_or_fail(warehouse, ["build", *landing])
            print(f"Folder  {folder}")
            print(f"Text    {lesson.text}, or in the browser: clickstream docs")
            print("This shell reaches only the scratch warehouse. `exit` leaves it.", flush=True)
            return _run_shell(bash, warehouse, number)


@contextmanager
def _fresh_copy(lesson: Lesson, parent: Path) -> Iterator[Path]:
    """The last attempt is moved aside, since it may hold models that the learner wrote."""
    parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(parent / f"{lesson.number}.lock", timeout=0).acquire()
    except Timeout:
        raise ClickstreamError(f"Lesson {lesson.number} is open in another terminal.") from None
    with lock:
        folder, previous = parent / str(lesson.number), parent / f"{lesson.number}.previous"
        if folder.exists():
            shutil.rmtree(previous, ignore_errors=True)
            folder.rename(previous)
        copy_project(folder)
        if lesson.data.is_dir():
            shutil.copytree(lesson.data, folder / "data")
        yield folder


def _move_into(folder: Path) -> None:
    """From here on this process sees neither the user's settings nor their `.env`."""
    os.chdir(folder)
    for name in [name for name in os.environ if name.upper().startswith(_WITHHELD)]:
        del os.environ[name]


def _run_shell(bash: str, warehouse: Warehouse, number: int) -> int:
    # The instance that `clickstream ui` serves, so that it shows the runs of plain `dagster` too.
    dagster = warehouse.settings.home / "dagster"
    dagster.mkdir()
    (dagster / "dagster.yaml").write_bytes((files("clickstream_dagster") / "dagster.yaml").read_bytes())
    environment = {
        **os.environ,
        **dbt_environment(warehouse.settings),
        _MARKER: str(number),
        "DAGSTER_HOME": str(dagster),
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)]),
        "PS1": f"(lesson {number}) $ ",
        # A stream left in the background would otherwise run for ever.
        "PROMPT_COMMAND": "trap 'kill $(jobs -p) 2> /dev/null' EXIT",
        "HISTFILE": str(warehouse.settings.home / "history"),
    }
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the shell's commands.
    # No start-up files: they could export CLICKHOUSE_HOST again.
    return subprocess.run([bash, "--norc", "--noprofile", "+H"], env=environment).returncode
