"""The marts on growth: their questions against the same on the contract, and their share of a daily build."""

import statistics
from collections.abc import Iterator
from functools import partial

from benchmarks.rig import Result, Rig, Size, medians, open_rig, ratio
from clickstream.core.settings import Settings

#: Each cookie's events in order, cut into sessions: (time, type, path, medium).
_SESSIONS = """(
    select client_id, arrayJoin(arraySplit((e, gap) -> gap > 1800, seen, arrayDifference(arrayMap(e -> toInt64(e.1), seen)))) as visit
    from (
        select client_id, arraySort(e -> e.1, groupArray((event_time, event_type, url_path, utm_campaign))) as seen
        from {dds}.event_v where client_id is not null group by client_id
    )
)"""
#: mart -> the question on the contract, and on the mart. `ltv_cohorts` needs events only through attribution.
QUESTIONS = {
    "campaign_daily": (
        f"select visit[1].4, count() from {_SESSIONS} group by 1",
        "select utm_campaign, sum(touches) from {dm}.campaign_daily group by 1",
    ),
    "product_daily": (
        "select arrayJoin(product_id), countIf(event_type = 'product_view'), countIf(event_type = 'add_to_cart')"
        " from {dds}.event_v group by 1",
        "select sku, sum(views), sum(carts) from {dm}.product_daily group by 1",
    ),
    "landing_pages_daily": (
        f"select visit[1].3, count(), countIf(arrayCount(e -> e.2 = 'pageview', visit) <= 1) from {_SESSIONS} group by 1",
        "select entry_page, sum(sessions), sum(bounces) from {dm}.landing_pages_daily group by 1",
    ),
    "period_traffic": (
        "select toMonday(event_date), uniqExact(client_id) from {dds}.event_v group by 1",
        "select period_start, visitors from {dm}.period_traffic where period = 'week'",
    ),
    "page_transitions_daily": (
        f"select a, b, count() from (select arrayFilter(e -> e.2 = 'pageview', visit).3 as path from {_SESSIONS})"
        " array join arrayPopBack(path) as a, arrayPopFront(path) as b group by a, b order by 3 desc limit 100",
        "select from_path, to_path, sum(transitions) from {dm}.page_transitions_daily group by 1, 2 order by 3 desc limit 100",
    ),
    "user_funnel_daily": (
        "select depth, count() from (select windowFunnel(604800)(toDateTime(event_time), event_type = 'pageview',"
        " event_type = 'product_view', event_type = 'add_to_cart', event_type = 'purchase') as depth"
        " from {dds}.event_v group by client_id) group by depth",
        "select step, sum(people) from {dm}.user_funnel_daily group by step",
    ),
    "experiment_results": (
        "select variant, count(), countIf(bought > seen) from (select max(properties['variation_id']) as variant,"
        " minIf(event_time, notEmpty(properties)) as seen, maxIf(event_time, event_type = 'purchase') as bought"
        " from {dds}.event_v group by client_id having variant != '') group by variant",
        "select variant, people, buyers from {dm}.experiment_results",
    ),
}
#: Matches the names of these marts, of the models that only they need, and of their tests.
_NODES = "ad_cost|campaign|product_(daily|interest|revenue)|landing|period_(traffic|visitors)|weeks_and|transitions|(user|cookie)_funnel|ltv|^cohorts|experiment|exposure|dds_visitor"


def measure_growth(settings: Settings, size: Size) -> Iterator[Result]:
    with open_rig(settings) as rig:
        world = (
            "--events-per-day",
            size.events_per_day,
            "--source",
            "metrica",
            "--marketing",
            "--via",
            "direct",
        )
        rig.run("clickstream", "generate", "--days", size.days, *world)
        rig.time("dbt", "build")
        for mart, pair in QUESTIONS.items():
            events, ours = medians(size.repeats, *(partial(rig.query_time, sql) for sql in pair))
            yield ratio(f"All-history question: `dds.event_v` / `{mart}`", events, ours, least=20)
        added = statistics.median(_added_to_a_day(rig) for _ in range(size.repeats))
        yield Result(
            "What these marts and `ltv_cohorts` add to a daily build", "≤ 20%", f"{added:.0%}", added <= 0.2
        )


def _added_to_a_day(rig: Rig) -> float:
    """With one thread, a node's time is its own."""
    rig.run("clickstream", "generate", "--via", "direct")
    whole = rig.time("dbt", "build", "--threads", 1)
    ((theirs,),) = rig.rows(
        "select sumIf(duration_seconds, match(node_name, '{nodes}')) from {dm}.pipeline_runs"
        " where started_at = (select max(started_at) from {dm}.pipeline_runs)",
        nodes=_NODES,
    )
    return float(theirs / (whole - theirs))
