"""Helpers for the tests that go all the way to the marts."""

import json
from pathlib import Path

from clickstream.files.importer import load_files
from clickstream.files.options import Options
from clickstream.pipeline.building import WITHOUT_UNIT_TESTS, build

OPERATIONAL = ("dq_", "pipeline_runs", "day_status")


def load(warehouse, name, content, **options):
    """Write a file to the tests' scratch folder and load it. A list is written as JSON Lines."""
    if isinstance(content, list):
        content = "".join((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in content)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return load_files(warehouse, [name], Options(**options))[0].load


def build_green(warehouse):
    assert build(warehouse, WITHOUT_UNIT_TESTS, quiet=True) == 0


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
