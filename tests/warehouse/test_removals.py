"""Messages that `unload` or `erase` takes out of STG leave every layer, and only their days are written again."""

import pytest

from tests.warehouse.crashing import connection_cut_after
from tests.warehouse.shop import TRACKER, action, hit, uid

pytestmark = pytest.mark.slow

BROWSER, LOCATION, DEVICE, GEO = TRACKER
ORIGINAL = hit(1, "2025-03-01 08:00:00", Title="original")
CORRECTION = hit(1, "2025-03-02 08:00:00", Title="correction", HitVersion=2)
ALONE = hit(2, "2025-03-03 08:00:00")
GARBAGE = [("hits", "{garbage")]
PLACED = action("placed", "2025-03-04 08:00:00", path="/placed", received_at="2025-03-04 08:00:00")
ITS_LOCATION = [message for message in PLACED if message[0] == LOCATION]
BYSTANDERS = [
    hit(3, "2025-04-01 08:00:00"),
    action("other", "2025-04-02 08:00:00", received_at="2025-04-02 08:00:00"),
]
WRITES = (
    "select table, partition, max_block_number, (select groupArray(uuid) from system.tables where database = '{dds}'"
    " and name in ('event', 'classified_event')) from system.parts where active and database = '{dds}'"
    " and table in ('event', 'classified_event') and partition >= '2025-04' order by all"
)


@pytest.fixture(scope="module")
def shop(module_shop):
    shop = module_shop
    shop.send(ORIGINAL, ALONE, GARBAGE, PLACED)
    shop.send(CORRECTION, *BYSTANDERS)
    shop.build().green()
    shop.merge()
    shop.before = shop.rows(WRITES)
    assert shop.rows("select title from {dds}.event_v where event_id = '1'") == [("correction",)]
    shop.remove(CORRECTION, ALONE, GARBAGE, ITS_LOCATION)
    shop.outcome = shop.build().green()
    return shop


def test_the_delivery_that_a_removed_one_had_beaten_counts_again(shop):
    assert shop.rows("select event_date, title from {dds}.event_v where event_id = '1'") == [
        ("2025-03-01", "original")
    ]


def test_nothing_is_left_of_a_removed_message(shop):
    assert shop.rows("select key, error from {ods}.hit_deliveries final order by key") == [
        ("1", ""),
        ("3", ""),
    ]
    assert shop.rows("select event_date, events, repeats from {dm}.day_status order by 1") == [
        (day, "1", "0") for day in ("2025-03-01", "2025-03-04", "2025-04-01", "2025-04-02")
    ]
    assert shop.leftovers() == []


def test_an_event_loses_its_removed_location(shop):
    found = shop.rows(
        f"select page_url_path, location_not_found from {{dds}}.event where event_id = '{uid('placed')}'"
    )
    assert found == [(None, "true")]


def test_other_days_are_not_written(shop):
    assert len(shop.before) == 3 and shop.rows(WRITES) == shop.before
    assert shop.outcome.message["ods_location_event"] == "rows removed"


@pytest.mark.parametrize("writes", [2, 8, 15])
def test_a_removal_that_dies_is_finished_by_the_next_build(shop, writes):
    stays, goes = (hit(100 + writes, f"2025-05-0{n} 08:00:00", HitVersion=n) for n in (1, 2))
    shop.send(stays, goes)
    shop.dbt("run", "--select", "ods_hit").green()
    shop.remove(goes)
    with connection_cut_after(writes):
        assert not shop.dbt("run", "--select", "ods_hit").success
    shop.dbt("run", "--select", "ods_hit").green()
    assert shop.rows(f"select EventDate from {{ods}}.hit where WatchID = {100 + writes}") == [("2025-05-01",)]
    assert shop.rows("select sum(superseded_rows) from {ods}.hit_accounting") == [("0",)]
