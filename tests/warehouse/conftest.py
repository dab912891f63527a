import os
import re

import pytest

from clickstream.warehouse.connection import open_warehouse
from tests.conftest import warehouse_maker
from tests.warehouse.merging import MergedShop, settings_without_merges
from tests.warehouse.shop import Shop


@pytest.fixture
def shop(make_warehouse):
    with make_warehouse(kafka=False) as warehouse:
        yield Shop(warehouse)


@pytest.fixture(scope="module")
def module_shop(make_warehouse):
    """One warehouse for a file whose cases share their builds."""
    with make_warehouse(kafka=False) as warehouse:
        yield Shop(warehouse)


@pytest.fixture(scope="session")
def make_unmerged_warehouse(tmp_path_factory):
    with open_warehouse(settings_without_merges(tmp_path_factory.mktemp("unmerged"))) as engine:
        yield warehouse_maker(engine)


@pytest.fixture
def either_shop(request, make_unmerged_warehouse):
    """No table is ever merged, or all are after each dbt run. The next PROPERTY_SEED gives a test the other."""
    kind = (Shop, MergedShop)[(len(request.node.name) + int(os.environ.get("PROPERTY_SEED", 1))) % 2]
    with make_unmerged_warehouse(kafka=bool(re.search("stream|dies", request.node.name))) as warehouse:
        shop = kind(warehouse)
        yield shop
        merged = shop.value(f"select count() from {shop.parts} and min_block_number < max_block_number")
        assert (merged != "0") == (kind is MergedShop)
