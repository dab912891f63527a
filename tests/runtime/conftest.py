from functools import partial

import pytest

from tests.runtime.support import curl


@pytest.fixture
def http(engine):
    return partial(curl, engine.settings.port)


@pytest.fixture
def notes(engine):
    """A scratch table on the session's engine."""
    engine.client.command("create table default.notes (text String, n UInt32) engine MergeTree order by n")
    yield "default.notes"
    engine.client.command("drop table default.notes sync")
