"""The manual names every command, option and setting."""

import re
import subprocess
import sys

import typer

from clickstream.commands.cli import app
from clickstream.core.settings import Settings
from tests.conftest import ROOT


def test_every_command_and_option_is_documented():
    parts = re.split(r"(?m)^## (.*)\n", (ROOT / "docs" / "commands.md").read_text())
    sections = dict(zip(parts[1::2], parts[2::2], strict=True))
    commands = typer.main.get_command(app).commands
    assert set(sections) == set(commands)
    for name, command in commands.items():
        options = {flag for option in command.params for flag in option.opts if flag.startswith("--")}
        assert options - set(re.findall(r"--[a-z-]+", sections[name])) == set(), name


def test_every_setting_is_documented():
    page = (ROOT / "docs" / "operations.md").read_text()
    assert [field.alias for field in Settings.model_fields.values() if f"`{field.alias}`" not in page] == []


def test_help_imports_nothing_heavy():
    script = "import sys, clickstream.commands.cli; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    heavy = {"chdb", "clickhouse_connect", "dagster", "dbt", "kafka", "numpy", "pyarrow", "pydantic"}
    assert heavy & set(modules.stdout.split()) == set()
