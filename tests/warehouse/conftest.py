import pytest

from clickstream.warehouse.connection import open_warehouse
from tests.conftest import warehouse_maker
from tests.warehouse.merging import MergedShop, settings_without_merges
from tests.warehouse.shop import Shop


@pytest.fixture
def shop(make_warehouse):
    with make_warehouse() as warehouse:
        yield Shop(warehouse)


@pytest.fixture(scope="module")
def module_shop(make_warehouse):
    """One warehouse for a file whose cases share their builds."""
    with make_warehouse() as warehouse:
        yield Shop(warehouse)


@pytest.fixture(scope="session")
def make_unmerged_warehouse(tmp_path_factory):
    with open_warehouse(settings_without_merges(tmp_path_factory.mktemp("unmerged"))) as engine:
        yield warehouse_maker(engine)


@pytest.fixture(params=[Shop, MergedShop], ids=["merges stopped", "after OPTIMIZE FINAL"])
def either_shop(request, make_unmerged_warehouse):
    """Runs a test twice: with no table ever merged, and with all of them merged after each dbt run."""
    with make_unmerged_warehouse() as warehouse:
        shop = request.param(warehouse)
        yield shop
        merged = shop.value(f"select count() from {shop.parts} and min_block_number < max_block_number")
        assert (merged != "0") == (request.param is MergedShop)
