import pytest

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
