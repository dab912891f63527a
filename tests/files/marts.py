"""Helpers for the tests that go all the way to the marts."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import SimpleNamespace

import pytest

from clickstream.commands.cli import main
from clickstream.files.importer import load_files
from clickstream.files.options import Options
from clickstream.pipeline.building import WITHOUT_UNIT_TESTS, build

OPERATIONAL = ("dq_", "pipeline_runs", "day_status")


def write(name, content):
    """Write a file to the tests' scratch folder. A list is written as JSON Lines."""
    if isinstance(content, list):
        content = "".join((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in content)
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def load(warehouse, name, content, **options):
    return load_all(warehouse, {name: content}, **options)[name]


def load_all(warehouse, files, **options):
    """Load files, in this order, with one command. Name -> its load."""
    for name, content in files.items():
        write(name, content)
    return {outcome.file: outcome.load for outcome in load_files(warehouse, list(files), Options(**options))}


def run_here(warehouse, *arguments, input=""):
    """Run the command line in this process, which spares it its imports."""
    out, err = io.StringIO(), io.StringIO()
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(out), redirect_stderr(err):
        for name, value in warehouse.settings.variables().items():
            patch.setenv(name, value)
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(input.encode())))
        with pytest.raises(SystemExit) as stopped:
            main(list(map(str, arguments)))
    out, err = out.getvalue(), err.getvalue()
    return SimpleNamespace(returncode=stopped.value.code, stdout=out, stderr=err, output=out + err)


def build_green(warehouse, *arguments):
    assert build(warehouse, [*WITHOUT_UNIT_TESTS, *arguments], quiet=True) == 0


def contents(warehouse, *databases):
    """Every row of every table and view in these databases, as sorted text."""
    return {
        f"{database}.{name}": sorted(
            row
            for (row,) in warehouse.rows(f"select toString(tuple(*)) from {warehouse.table(database, name)}")
        )
        for database in databases
        for name in sorted(warehouse.tables(database))
        if not name.endswith(("_kafka", "_mv"))
    }


def business_rows(warehouse):
    return {
        name: rows
        for name, rows in contents(warehouse, "dds", "dm").items()
        if not name.partition(".")[2].startswith(OPERATIONAL)
    }
