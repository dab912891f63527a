"""A day of several times `chunk_rows` rows is made in slices, and comes out as if it had been made whole."""

import pytest

from tests.conftest import run_cli

pytestmark = pytest.mark.slow

DOWN_TO_TOUCHES = ("--select", "+dds_touch", "+ods_key_daily", "--indirect-selection", "cautious")
SLICED = {"browser_event_accounting", "click", "event", "session_part", "session", "touch"}
#: The tables that took more inserts than they have days.
WRITTEN_IN_SLICES = """
    select table from system.parts where active and database in ('{ods}', '{dds}')
    group by table having max(max_block_number) > uniqExact(partition_id)
"""


def test_slices_change_no_row(shop):
    def generate(*options):
        done = run_cli(shop.warehouse.settings, "generate", "--via", "direct", *options)
        assert done.returncode == 0, done.stderr

    generate("--days", "1", "--events-per-day", "3000", "--source", "tracker", "--untidy", "--marketing")
    shop.build(*DOWN_TO_TOUCHES, chunk_rows=200).green()
    assert {table for (table,) in shop.rows(WRITTEN_IN_SLICES)} >= SLICED
    generate()
    shop.dbt("run", *DOWN_TO_TOUCHES, chunk_rows=200).green()
    in_slices = shop.contents()

    shop.dbt("run", "--full-refresh", *DOWN_TO_TOUCHES).green()
    assert shop.contents() == in_slices
