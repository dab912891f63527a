"""Runs commands and then queries on one engine. PYTHONPATH makes `clickstream` that of the release."""

import json
import os
import sys
from pathlib import Path

from clickstream import cli, warehouse

assert Path(cli.__file__).is_relative_to(os.environ["PYTHONPATH"].partition(":")[0])
told = json.loads(sys.argv[1])
with warehouse.open_warehouse() as home:
    for step in told["steps"]:
        assert not cli.app(step, standalone_mode=False), step
    rows = {name: list(map(bytes.decode, home.stream(sql, "TSV"))) for name, sql in told["queries"].items()}
Path(told["out"]).write_text(json.dumps(rows))
