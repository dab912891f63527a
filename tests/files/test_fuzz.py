"""Whatever file arrives, it is refused clearly and loads nothing, or it builds and is accounted for.

PROPERTY_SEED chooses the files.
"""

import os
import subprocess
import sys
from collections import Counter

import pytest

from clickstream.core.errors import ClickstreamError
from clickstream.core.sources import declaration
from clickstream.files.importer import load_files
from clickstream.files.options import Options
from clickstream.warehouse import loads
from tests.conftest import ROOT
from tests.files.fuzzing import CASES, ZONE
from tests.files.marts import build_green

pytestmark = pytest.mark.slow

#: Every file is read. This many of the accepted ones go on to the build.
LOADED = 60


def test_a_damaged_file_is_refused_or_accounted_for(make_warehouse, tmp_path):
    command = [sys.executable, "-m", "tests.files.fuzzing", os.environ.get("PROPERTY_SEED", "1"), tmp_path]
    # Arrow's own allocator reserves a gigabyte at once, which the cap would count.
    environment = os.environ | {"ARROW_DEFAULT_MEMORY_POOL": "system", "OPENBLAS_NUM_THREADS": "1"}
    read = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert read.returncode == 0, f"{read.stdout.splitlines()[-1:]}: {read.stderr}"
    accepted, refused = (sorted(map(str, (tmp_path / name).iterdir())) for name in ("accepted", "refused"))
    assert min(len(accepted), len(refused)) > CASES / 10

    with make_warehouse(timezone=ZONE) as warehouse:
        options = Options(timezone=ZONE)
        with pytest.raises(ClickstreamError, match="Nothing was loaded"):
            load_files(warehouse, [*accepted[:3], str(tmp_path / "refused" / str(CASES))], options)
        assert loads.registered(warehouse) == {}

        load_files(warehouse, accepted[:LOADED], options)
        # A damaged status rightly closes the money gate, so the build stops short of the gates.
        build_green(warehouse, "--select", "+ods_faults_v", "+dds_order", "--indirect-selection", "cautious")
        assert warehouse.rows(f"select * from {warehouse.table('ods', 'faults_v')}") == []
        sent = Counter()
        for entry in loads.registered(warehouse).values():
            sent[declaration(entry.topic).ods_table] += entry.messages
        logged = (
            f"select table_name, sum(deliveries) from {warehouse.table('ods', 'delivery_daily')} group by all"
        )
        assert dict(warehouse.rows(logged)) == sent
