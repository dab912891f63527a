"""One warehouse, as a newcomer meets it: the demo, the demo again, the next day, and `check` on damage."""

import re
from contextlib import contextmanager
from datetime import timedelta

import pytest

from clickstream.world.check import check_world
from clickstream.world.manifest import read_manifest
from tests.conftest import ROOT, run_cli
from tests.world.marts import execute, mart_checksums, value

pytestmark = pytest.mark.slow

EVENTS = "{dds}.classified_event"
LENIENT = {"CLICKSTREAM_MAX_ORPHAN_SHARE": "0.01"}


@pytest.fixture(scope="module")
def story(make_warehouse):
    with make_warehouse() as warehouse:
        seen = {
            "demo": run_cli(warehouse.settings, "demo", "--untidy", "--events-per-day", 8000, env=LENIENT)
        }
        assert seen["demo"].returncode == 0, seen["demo"].output
        seen["marts"], seen["manifest"] = mart_checksums(warehouse), read_manifest(warehouse)
        seen["visitors"] = value(warehouse, "select uniqExact(client_id) from {dds}.event_v")
        seen["second demo"] = run_cli(warehouse.settings, "demo", "--via", "direct", env=LENIENT)
        seen["second marts"] = mart_checksums(warehouse)
        seen["next day"] = run_cli(
            warehouse.settings, "next-day", "--fault", "lost_clicks=0.004", "--via", "direct", env=LENIENT
        )
        yield warehouse, seen


@pytest.fixture
def warehouse(story):
    return story[0]


@pytest.fixture
def seen(story):
    return story[1]


def test_the_demo_goes_through_kafka_and_tells_what_it_built(warehouse, seen):
    output, total = seen["demo"].stdout, seen["manifest"].days[2].total_events
    for text in (f"{total:,}", "orphan", "bad_key", "█", "paid", "next-day"):
        assert text in output
    assert seen["visitors"] == seen["manifest"].days[2].total_visitors
    assert output.count("\nok ") == 6
    assert value(warehouse, "select countIf(kafka_topic = 'hits') from {stg}.hits_raw") > 10_000
    assert value(warehouse, "select uniqExact(source) from {dds}.event_v") == 2
    assert all(rows for rows, _ in seen["marts"].values())


def test_a_second_demo_changes_no_mart(seen):
    assert seen["second demo"].returncode == 0, seen["second demo"].output
    assert seen["second marts"] == seen["marts"]


def test_next_day_moves_the_bound_by_24_hours_and_joins_the_seam(warehouse, seen, cli):
    assert seen["next day"].returncode == 0, seen["next day"].output
    before, after = seen["manifest"].finished[-1], read_manifest(warehouse).finished[-1]
    assert after.right_bound - before.right_bound == timedelta(hours=24)
    assert value(warehouse, "select sum(events) from {dm}.daily_traffic") == after.total_events
    across = "session_date = '2026-03-03' and toDate(session_end) = '2026-03-04'"
    assert value(warehouse, f"select count() from {{dds}}.session where {across}") > 0
    checked = cli("check")
    assert checked.returncode == 0 and "FAIL" not in checked.stdout


def test_every_mismatch_class_reaches_the_mart(warehouse):
    assert value(warehouse, "select uniqExact(mismatch_class) from {dm}.purchase_vs_orders") == 7


@contextmanager
def damaged(warehouse, table, *statements):
    """Run the statements on a table, which is put back afterwards. @ stands for its name."""
    execute(warehouse, f"create table {{meta}}.backup engine = Memory as select * from {table}")
    try:
        for statement in statements:
            execute(warehouse, statement.replace("@", table))
        yield {verdict.name: verdict.problems for verdict in check_world(warehouse) if verdict.problems}
    finally:
        execute(warehouse, f"truncate table {table}")
        execute(warehouse, f"insert into {table} select * from {{meta}}.backup")
        execute(warehouse, "drop table {meta}.backup")


def an_event(warehouse, date):
    """A tracker event of that noon which was delivered only on its own day."""
    return value(
        warehouse,
        f"""select min(JSONExtractString(raw, 'event_id')) from {{stg}}.browser_raw
        where raw like '%"event_timestamp": "{date} 08:%"received_at": "{date} 08:%'
            and JSONExtractString(raw, 'event_id') in (select event_id from {{dds}}.event_v)""",
    )


def test_check_names_the_day_and_the_rows_deleted_from_stg(warehouse, cli):
    event = an_event(warehouse, "2026-03-02")
    with damaged(warehouse, "{stg}.browser_raw", f"alter table @ delete where raw like '%{event}%'") as found:
        checked = cli("check")
    assert list(found) == ["stg_matches"]
    assert checked.returncode == 1
    assert f"day 1 (2026-03-02): stg.browser_raw lacks 1 message (event_id {event})." in checked.stdout


def test_check_sees_a_swap_in_stg_that_keeps_the_count(warehouse):
    event, other = an_event(warehouse, "2026-03-04"), "00000000-0000-4000-8000-000000000000"
    swap = f"alter table @ update raw = replaceOne(raw, '{event}', '{other}') where raw like '%{event}%'"
    with damaged(warehouse, "{stg}.browser_raw", swap) as found:
        (problem,) = found.pop("stg_matches")
    assert problem.startswith("day 3 (2026-03-04): stg.browser_raw lacks 1 message")
    assert f"holds 1 message (event_id {other}) that the world never sent" in problem and not found


def test_check_sees_a_swap_in_dds_that_keeps_the_count(warehouse):
    event, other = an_event(warehouse, "2026-03-01"), "00000000-0000-4000-8000-000000000000"
    copy = f"""
        insert into @ select * replace ('{other}' as event_id)
        from (select * from @ where event_id = '{event}')
    """
    with damaged(warehouse, EVENTS, copy, f"alter table @ delete where event_id = '{event}'") as found:
        assert found == {
            "dds_matches": [
                f"day 0 (2026-03-01): dds.event_v lacks 1 event ({event}) "
                f"and holds 1 event ({other}) that the world never sent."
            ]
        }


def test_check_sees_what_lies_past_the_right_bound(warehouse):
    copy = f"""
        insert into @ select * replace (addDays(event_time, 1) as event_time, event_date + 1 as event_date)
        from @ where event_id = '{an_event(warehouse, "2026-03-04")}'
    """
    with damaged(warehouse, EVENTS, copy) as found:
        assert found["within_bounds"] == [
            "day 4 (2026-03-05): dds.event_v holds 1 row past the right bound, 2026-03-05 00:00."
        ]
    with damaged(warehouse, "{stg}.geo_raw", "insert into @ (raw, load_id) values ('x', 'world-9')") as found:
        assert found == {"within_bounds": ["world-9: stg.geo_raw holds 1 row of a day not in the manifest."]}


def test_check_sees_sessions_cut_at_midnight(warehouse):
    cut = """
        alter table @ update session_end = session_start
        where session_date = '2026-03-03' and toDate(session_end) = '2026-03-04'
    """
    with damaged(warehouse, "{dds}.session", cut) as found:
        assert list(found) == ["midnight_visits_whole"]
        assert found["midnight_visits_whole"][0].startswith("day 3 (2026-03-04): client ")


@pytest.mark.parametrize(
    ("table", "damage", "problem"),
    [
        ("classified_event", "update excluded_as = 'staff' where excluded_as = 'bot'", "bot events"),
        ("touch", "update channel = 'organic_search' where channel = 'paid_search'", "paid search arrivals"),
        ("touch", "update event_id = 'payment' where channel = 'direct'", "1 arrival (payment)"),
        ("order", "update paid_revenue = total where refunded > 0", "dds.order lacks"),
        ("order", "update user_id = '0' where user_id is null", " customer"),
    ],
)
def test_check_sees_each_rule_for_an_untidy_world_broken(warehouse, table, damage, problem):
    with damaged(warehouse, f"{{dds}}.{table}", f"alter table @ {damage}") as found:
        assert list(found) == ["untidy_facts_hold"] and problem in found["untidy_facts_hold"][0]


def test_check_sees_an_empty_day(warehouse):
    with damaged(
        warehouse, "{meta}.manifest", "alter table @ update events_by_date = [] where day = 2"
    ) as found:
        assert found["days_complete"] == ["day 2 (2026-03-03): empty."]


def test_check_does_not_miss_an_erased_visitor(warehouse, cli):
    across = "toDate(session_end) > session_date and source = 'tracker'"
    client = value(warehouse, f"select min(client_id) from {{dds}}.session where {across}")
    erased = cli("erase", "--client-id", client, "--yes", env=LENIENT)
    assert erased.returncode == 0, erased.output
    assert value(warehouse, f"select count() from {{dds}}.event_v where client_id = '{client}'") == 0
    assert [problem for verdict in check_world(warehouse) for problem in verdict.problems] == []


def test_the_questions_have_answers_with_the_columns_shown(warehouse):
    page = (ROOT / "docs" / "questions.md").read_text()
    answers = re.findall(r"```sql\n(.*?)```\n\n```text\n(.*?)\n", page, re.DOTALL)
    assert len(answers) == 14
    for sql, heading in answers:
        result = warehouse.client.query(sql.replace(" dm.", f" {warehouse.database('dm')}."))
        assert result.result_rows and list(result.column_names) == re.findall(r"\w+", heading)


def test_the_gate_allows_a_few_lost_clicks_and_stops_a_bad_day(warehouse, cli):
    orphans = "select sum(check_value) from {dm}.dq_summary where check_name = 'orphan_events'"
    assert value(warehouse, orphans) > 0
    stopped = cli("next-day", "--fault", "lost_clicks=0.2", "--via", "direct", env=LENIENT)
    assert stopped.returncode == 1 and "The events gate is closed" in stopped.output
    assert value(warehouse, "select toString(max(event_date)) from {dm}.daily_traffic") == "2026-03-04"
