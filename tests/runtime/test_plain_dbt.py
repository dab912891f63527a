"""Plain dbt at the root, against `clickstream up`."""

import re
import sys
from pathlib import Path

from clickstream.pipeline.building import WITHOUT_UNIT_TESTS
from tests.conftest import ROOT, run_cli, scratch_settings
from tests.runtime.support import run, up


def test_build_test_and_docs_pass_without_a_warning_empty_and_filled(tmp_path):
    settings = scratch_settings(tmp_path)
    # Only where dbt writes differs from a user's shell, so that the checkout stays clean.
    paths = {"DBT_TARGET_PATH": str(tmp_path / "dbt" / "target"), "DBT_LOG_PATH": str(tmp_path / "logs")}

    def dbt_passes(*command):
        dbt = Path(sys.executable).with_name("dbt")
        output = run(dbt, "--no-use-colors", *command, cwd=ROOT, env=settings.environment() | paths)
        assert re.findall(r"(?im)^.*(?:\bwarn(?:ing)?\b(?!=0)|deprecat).*$", output) == []

    commands = (["build"], ["test", *WITHOUT_UNIT_TESTS], ["docs", "generate"])
    with up(settings):
        for command in commands:
            dbt_passes(*command)
        assert run_cli(settings, "generate", "--day", 0, "--events-per-day", 1000).returncode == 0
        dbt_passes("build", *WITHOUT_UNIT_TESTS)
        for command in commands[1:]:
            dbt_passes(*command)
        assert run_cli(settings, "query", "select count() from dm.daily_traffic", "-f", "CSV").stdout == "1\n"
