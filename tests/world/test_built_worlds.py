"""What one warehouse makes of one untidy world, told by all five trackers."""

from collections import Counter
from dataclasses import replace

import pytest

from clickstream.delivery import Via, open_sender
from clickstream.pipeline.building import WITHOUT_UNIT_TESTS
from clickstream.warehouse.connection import Warehouse
from clickstream.warehouse.dbt import run_dbt_or_fail
from clickstream.world.manifest import load_id
from clickstream_generator.formats import FORMATS
from clickstream_generator.manifest import facts, new_event_ids
from clickstream_generator.profile import NO_FAULTS, Profile
from clickstream_generator.world import World
from tests.world.marts import mart_checksums, with_databases
from tests.world.reading import events, grouped, read

pytestmark = pytest.mark.slow

WORLD, DAYS = Profile(events_per_day=5000, faults=NO_FAULTS, untidy=True, marketing=True), range(3)
#: These show ids, which each tracker makes up for itself, or the bots, which Metrica leaves out.
_COUNTED, _LEFT_OUT = {"events_enriched_v", "user_sessions_v", "user_daily_metrics"}, "excluded_traffic_daily"


def days_told_by(source):
    return map(World(replace(WORLD, source=source)).day, DAYS)


def rows(warehouse, sql):
    return Counter(warehouse.rows(with_databases(warehouse, sql)))


def only(warehouse, source):
    return Warehouse(warehouse.settings.replace(sources=source), warehouse.engine)


@pytest.fixture(scope="module")
def built(make_warehouse):
    """The marts from `tracker`, then from `metrica`. Then DDS from all five, which closes the gate."""
    with make_warehouse(kafka=False) as warehouse:
        warehouse.ensure_staging()
        with open_sender(warehouse, Via.direct) as sender:
            for source in FORMATS:
                for day in days_told_by(source):
                    for topic, messages in day.batches():
                        sender.send(topic, messages, load_id=load_id(day.number))
            sender.flush()
        marts, warnings = {}, []
        for source, command in [("tracker", ["build", *WITHOUT_UNIT_TESTS]), ("metrica", ["run"])]:
            outcome = run_dbt_or_fail(only(warehouse, source), command)
            warnings += [result.node.name for result in outcome.result.results if result.status == "warn"]
            assert set(rows(warehouse, "select source from {dds}.session")) == {(source,)}
            marts[source] = mart_checksums(warehouse)
        run_dbt_or_fail(warehouse, ["run", "--select", "+dds_touch", "+dds_session", "+dds_purchase"])
        yield warehouse, marts, warnings


def test_a_world_without_faults_raises_no_warning(built):
    assert built[2] == []


def test_tracker_and_metrica_give_the_same_marts(built):
    ours, theirs = (
        {name: sums[0] if name in _COUNTED else sums for name, sums in marts.items() if name != _LEFT_OUT}
        for marts in built[1].values()
    )
    assert ours == theirs


def test_sessions_are_the_trackers_visits(built):
    seen = events(read(replace(WORLD, source="tracker", untidy=False), DAYS))
    visits = Counter(
        (visit[0].client, int(visit[0].time.timestamp()), int(visit[-1].time.timestamp()), len(visit))
        for visit in grouped(seen, lambda event: event.visit).values()
    )
    columns = "client_id, toUnixTimestamp(session_start), toUnixTimestamp(session_end), events"
    assert rows(built[0], f"select {columns} from {{dds}}.session where source = 'tracker'") == visits
    assert len(visits) > 1500


@pytest.mark.parametrize("source", [source for source in FORMATS if source != "tracker"])
def test_each_tracker_gives_the_same_sessions_funnel_and_revenue(built, source):
    for sql in (
        "select toUnixTimestamp(session_start), events, pageviews, carts, purchases, funnel_depth, channel,"
        " utm_campaign, entry_page, exit_page, device_category, declared_revenue from {dds}.session",
        "select toUnixTimestamp(touch_time), channel from {dds}.touch",
        "select toUnixTimestamp(event_time), replaceOne(lower(event_type), ' ', '_'),"
        " toString(product_id), properties['variation_id'] from {dds}.event_v",
        "select order_id, declared_revenue from {dds}.purchase",
    ):
        theirs, ours = (rows(built[0], f"{sql} where source = '{name}'") for name in (source, "tracker"))
        assert list((theirs - ours).items())[:3] == list((ours - theirs).items())[:3] == []


@pytest.mark.parametrize("source", FORMATS)
def test_the_manifest_names_the_events_that_count_and_the_bots(built, source):
    days = list(days_told_by(source))
    for table, sent in [
        ("classified_event where excluded_as is null", map(new_event_ids, days)),
        ("classified_event where excluded_as = 'bot'", (facts(day)["bot event"] for day in days)),
    ]:
        ids = Counter((each,) for dates in sent for ids in dates.values() for each in ids.to_pylist())
        assert rows(built[0], f"select event_id from {{dds}}.{table} and source = '{source}'") == ids
