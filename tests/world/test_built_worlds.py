"""What the marts make of whole worlds."""

from collections import Counter

from clickstream.delivery import Via
from clickstream.pipeline.building import WITHOUT_UNIT_TESTS
from clickstream.warehouse.dbt import failures, run_dbt, run_dbt_or_fail
from clickstream.world.check import check_world
from clickstream.world.options import WorldOptions
from clickstream.world.play import play_days
from clickstream_generator.profile import NO_FAULTS, Profile
from tests.world.marts import mart_checksums, value
from tests.world.reading import events, grouped, read

_BUILD = ["build", *WITHOUT_UNIT_TESTS]
#: These show event, cookie or session ids, which each tracker makes up for itself.
_WITH_TRACKERS_IDS = {"events_enriched_v", "user_sessions_v", "user_daily_metrics"}


def test_sessions_are_the_trackers_visits_in_a_world_without_faults(warehouse):
    play_days(warehouse, range(3), WorldOptions(events_per_day=6000, no_faults=True), Via.direct)
    outcome = run_dbt_or_fail(warehouse, _BUILD)
    assert [result.node.name for result in outcome.result.results if result.status == "warn"] == []

    seen = events(read(Profile(events_per_day=6000, faults=NO_FAULTS), range(3)))
    visits = Counter(
        (visit[0].client, int(visit[0].time.timestamp()), int(visit[-1].time.timestamp()), len(visit))
        for visit in grouped(seen, lambda event: event.visit).values()
    )
    columns = "client_id, toUnixTimestamp(session_start), toUnixTimestamp(session_end), events"
    assert Counter(warehouse.rows(f"select {columns} from {warehouse.table('dds', 'session')}")) == visits
    assert len(visits) > 3000


def test_either_tracker_gives_the_same_marts(make_warehouse):
    def marts(source):
        with make_warehouse() as warehouse:
            play_days(warehouse, range(4), WorldOptions(events_per_day=6000, source=source), Via.direct)
            run_dbt_or_fail(warehouse, _BUILD)
            assert value(warehouse, "select groupUniqArray(source) from {dds}.event_v") == [source]
            return {
                name: rows if name in _WITH_TRACKERS_IDS else (rows, checksum)
                for name, (rows, checksum) in mart_checksums(warehouse).items()
            }

    assert marts("tracker") == marts("metrica")


def test_the_gate_allows_a_few_lost_clicks_and_stops_a_bad_day(warehouse):
    def lose(share, days):
        options = WorldOptions(events_per_day=5000, source="tracker", faults={"lost_clicks": share})
        play_days(warehouse, days, options, Via.direct)
        return run_dbt(warehouse, [*_BUILD, "--vars", "{max_orphan_share: 0.01}"], quiet=True)

    assert failures(lose(0.002, range(30))) == []
    orphans = "select countIf(check_value > 0) from {dm}.dq_summary where check_name = 'orphan_events'"
    assert value(warehouse, orphans) > 20
    assert not any(verdict.problems for verdict in check_world(warehouse))
    newest = "select toString(max(event_date)) from {dm}.daily_traffic"

    (failure,) = failures(lose(0.2, range(30, 31)))
    assert failure.startswith("orphan_gate")
    assert value(warehouse, newest) == "2026-03-30"
