"""In a build of many chunks each reads only as far as its keys reach, and still finds a delivery that came much later."""

import pytest

from tests.warehouse.shop import TRACKER, action, uid

pytestmark = pytest.mark.slow

BROWSER, LOCATION, DEVICE, GEO = TRACKER
SELECTED = ("--select", "+dds_event", "+ods_audit")


def sent(name, day, only=TRACKER, happened=None, **more):
    """The messages of an action of March or April, as they arrived on the day with this number."""
    arrival, time = (f"2025-{3 + n // 100:02}-{n % 100:02} 08:00:00" for n in (day, happened or day))
    return action(name, time, received_at=arrival, leave_out=set(TRACKER) - set(only), **more)


def month(offset):
    """Twelve days of two events each, and three events whose messages are days apart."""
    late, again, moved = (f"{name} {offset}" for name in ("late", "again", "moved"))
    return [
        *(sent(f"{offset + day} {n}", offset + day) for day in range(1, 13) for n in range(2)),
        sent(late, offset + 2, [BROWSER, GEO]),
        sent(late, offset + 7, [DEVICE]),
        sent(late, offset + 4, [LOCATION], path="/late"),
        sent(again, offset + 8, path="/first"),
        sent(again, offset + 10, [LOCATION], path="/second"),
        sent(moved, offset + 11, path="/moved"),
        sent(moved, offset + 12, [BROWSER], happened=offset + 9),
    ]


@pytest.fixture(scope="module")
def shop(module_shop):
    """March is a first build and April an increment, both a day at a time."""
    module_shop.dbt("seed").green()
    for offset in (0, 100):
        module_shop.send(*month(offset))
        module_shop.dbt("run", *SELECTED, chunk_rows=3).green()
    return module_shop


@pytest.mark.parametrize("offset, name", [(0, "2025-03"), (100, "2025-04")])
def test_an_event_finds_its_messages_of_other_days(shop, offset, name):
    ids = tuple(uid(f"{case} {offset}") for case in ("late", "again", "moved"))
    assert shop.rows(
        "select event_date, page_url_path, device_category is null, geo_country from {dds}.event"
        f" where event_id in {ids} order by event_date"
    ) == [
        (f"{name}-02", "/late", "0", "DE"),
        (f"{name}-08", "/second", "0", "DE"),
        (f"{name}-09", "/moved", "0", "DE"),
    ]


def test_a_key_of_two_days_is_counted_once(shop):
    assert shop.value("select count() from {dds}.click") == "54"
    for table in ("browser_event", "location_event"):
        counted = f"select sum(current_rows), sum(superseded_rows) from {{ods}}.{table}_accounting"
        assert shop.rows(counted) == [("54", "2")]
    assert shop.rows("select * from {ods}.audit") == []
