"""Memory does not grow with the file."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.large

MESSAGE = b'{"WatchID": %d, "ClientID": 7, "UTCEventTime": 1772359200, "Title": "' + b"x" * 400 + b'"}\n'
BLOCK_ROWS = 20_000
BLOCK = b"".join(MESSAGE % number for number in range(BLOCK_ROWS))


def peak_of_load(warehouse, path, megabytes):
    blocks = megabytes * 10**6 // len(BLOCK) + 1
    with path.open("wb") as file:
        file.writelines([BLOCK] * blocks)
    command = [sys.executable, "-m", "clickstream", "load", str(path)]
    process = subprocess.Popen(command, env=warehouse.settings.environment())
    _, status, usage = os.wait4(process.pid, 0)
    path.unlink()
    assert status == 0
    return blocks * BLOCK_ROWS, usage.ru_maxrss


def test_ten_times_the_file_takes_no_more_memory(warehouse, tmp_path):
    # A child's peak starts at its parent's size, so dbt must not run in this process.
    subprocess.run(
        [sys.executable, "-m", "clickstream", "build", "--select", "tag:landing"],
        env=warehouse.settings.environment(),
        check=True,
    )
    few, small = peak_of_load(warehouse, tmp_path / "hits.jsonl", 200)
    many, large = peak_of_load(warehouse, tmp_path / "hits.jsonl", 2000)
    assert warehouse.rows(f"select count() from {warehouse.table('stg', 'hits_raw')}") == [(few + many,)]
    print(f"Peak resident size: {small:,} and {large:,}")
    assert large < 1.25 * small
