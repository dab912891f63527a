"""Campaigns, products, landing pages, paths, periods, the funnel of people, cohorts and experiments, worked by hand.

Times are UTC, and the reporting zone is four hours ahead. The figures are those after a second build, whose late
events, refund, login and restatement change what the first had written.
"""

from itertools import count

import pytest
from scipy import stats

from clickstream.pipeline.gates import closed_gates
from tests.files.marts import load
from tests.warehouse.shop import Shop, hit, order
from tests.warehouse.trackers import segment

_IDS = count()
ADS = "/tee?utm_source=Google&utm_medium=cpc&utm_campaign=Spring+Sale"
COSTS = "date,source,medium,campaign,cost,clicks\n"
#: experiment -> variant -> people and buyers
TESTS = {
    "even": {"control": (120, 20), "b": (110, 33), "c": (130, 14)},
    "skewed": {"0": (150, 30), "1": (60, 10)},
    "planned": {"new": (20, 5), "old": (170, 30), "x": (9, 1), "y": (1, 1)},
}


def event(cookie, time, page="/", kind="pageview", **fields):
    return segment(
        f"e{next(_IDS)}", f"2026-{time}:00", cookie, f"https://shop.example{page}", event=kind, **fields
    )


def cost(day, campaign, amount, **fields):
    return [
        (
            "ad_costs",
            {"date": day, "source": "google", "medium": "cpc", "campaign": campaign, "cost": amount} | fields,
        )
    ]


def sees(cookie, time, experiment, variant, keys=("experiment_id", "variation_id"), **fields):
    return event(
        cookie,
        time,
        kind="Experiment Viewed",
        properties=dict(zip(keys, (experiment, variant), strict=True)),
        **fields,
    )


def crowds():
    for name, variants in TESTS.items():
        keys = ("test", "arm") if name == "planned" else ("experiment_id", "variation_id")
        for variant, (people, buyers) in variants.items():
            for n in range(people):
                user = f"{name} {variant} {n}"
                yield sees(None, "07-01 10:00", name, variant, keys, login=user)
                if n < buyers:
                    yield order(user, "2026-07-02 10:00:00", 10, user)


@pytest.fixture(scope="module")
def shop(make_warehouse):
    tees = [{"sku": "TEE", "qty": 2, "price": 20}]
    with make_warehouse(kafka=False) as warehouse:
        shop = Shop(warehouse)
        shop.send(
            # Ann clicks an ad on her phone on a Sunday, and buys on her laptop on Tuesday.
            event("phone", "03-01 10:00", ADS), event("phone", "03-01 10:01", "/tee", "product_view", sku="TEE"),
            event("laptop", "03-03 10:00", "/cart"), event("laptop", "03-03 10:01", "/cart", "add_to_cart", sku="TEE"),
            event("laptop", "03-03 10:02", "/thanks", "purchase", order_id="1", amount=40),
            order("1", "2026-03-03 10:02:00", 45, "ann", items=tees, items_total=40, currency="USD"),
            order("2", "2026-05-10 10:00:00", 30, "ann"), order("3", "2026-03-03 11:00:00", 7),
            # Bob reads across midnight, and puts something in his cart after the window has closed.
            event("bob", "03-02 19:50", "/a"), event("bob", "03-02 20:10", "/c"),
            event("bob", "03-10 10:00", "/c", "add_to_cart", sku="TEE"),
            hit(1, "2026-03-03 12:00:00", 5, "/tee", productID=["TEE", "CAP"], productEventType=["detail", "impression"]),
            sees("cy", "06-01 10:00", "even", "b"), sees("cy", "06-01 10:01", "even", "c"),
            order("4", "2026-06-30 10:00:00", 99, "even b 109"), *crowds(),
            cost("2026-03-02", "typo", 3), cost("2026-03-02", "euros", 10, currency="eur"), cost("someday", "x", 1),
        )  # fmt: skip
        load(warehouse, "monday.csv", COSTS + "2026-03-01,google,cpc,Spring Sale,100,1\n")
        shop.dbt("seed").green()
        shop.run("insert into {ref}.experiments select 'planned', v, if(v = 'old', 'true', ''), s, 'test', 'arm' from values('v String, s UInt8', ('old', 85), ('new', 10), ('x', 4), ('y', 1))")  # fmt: skip
        shop.first = shop.dbt("run")
        shop.closed = closed_gates(warehouse)

        shop.run("insert into {ref}.exchange_rates values ('2026-03-01', 'EUR', 1.1)")
        load(
            warehouse,
            "tuesday.csv",
            COSTS + "2026-03-01,Google,CPC,spring%20sale,6,2\n2026-03-01,google,cpc,Spring Sale,5,7\n",
        )
        shop.send(
            event("phone", "03-04 10:00", "/account", login="ann"), event("bob", "03-02 20:05", "/b"),
            event("bob", "02-20 10:00", "/a"), cost("2026-03-02", "Typo", 4),
            order("2", "2026-05-10 10:00:00", 30, "ann", refunded=10, updated_at="2026-05-11 10:00:00"),
        )  # fmt: skip
        shop.dbt("build", "--exclude-resource-types", "seed unit_test").green()
        yield shop


def lines(shop, sql):
    return [" ".join(value or "-" for value in row) for row in shop.rows(f"{sql} order by all")]


def test_a_cost_without_a_rate_closes_the_money_gate(shop):
    assert "`2026-03-02,EUR,RATE`" in "".join(shop.closed)
    assert (shop.first.status["dm_campaign_daily"], shop.first.status["dm_landing_pages_daily"]) == (
        "error",
        "success",
    )
    assert lines(shop, "select error from {ods}.ad_cost_errors") == ["bad_time"]


def test_campaigns(shop):
    columns = "cost, clicks, touches, orders, new_customers, revenue_first_touch, revenue_last_non_direct, revenue_linear"
    assert lines(shop, f"select date, channel, utm_campaign, {columns} from {{dm}}.campaign_daily where date between '2026-03-01' and '2026-03-03'") == [
        "2026-03-01 paid_search spring sale 11 9 1 0 0 0 0 0",
        "2026-03-02 direct - 0 0 1 0 0 0 0 0",
        "2026-03-02 paid_search euros 11 0 0 0 0 0 0 0",
        "2026-03-02 paid_search typo 4 0 0 0 0 0 0 0",
        "2026-03-03 direct - 0 0 2 0 0 0 0 22.5",
        "2026-03-03 paid_search spring sale 0 0 0 1 1 45 45 22.5",
        "2026-03-03 unattributed - 0 0 0 1 0 7 7 7",
    ]  # fmt: skip


def test_products(shop):
    assert lines(shop, "select * from {dm}.product_daily where date < '2026-04-01'") == [
        "2026-03-01 TEE 1 0 0 0 0", "2026-03-03 TEE 1 1 1 2 40", "2026-03-03 - 0 0 1 0 12", "2026-03-10 TEE 0 1 0 0 0",
    ]  # fmt: skip


def test_landing_pages(shop):
    assert lines(shop, "select * except site from {dm}.landing_pages_daily where session_date < '2026-04-01' and site = 'shop.example'") == [
        "2026-02-20 /a direct 1 1 1 0", "2026-03-01 /tee paid_search 1 1 1 0", "2026-03-02 /a direct 1 0 0 0",
        "2026-03-03 /cart direct 1 0 1 1", "2026-03-03 /tee direct 1 1 1 0", "2026-03-04 /account direct 1 1 0 0",
        "2026-03-10 /c direct 1 0 0 0",
    ]  # fmt: skip


def test_periods(shop):
    assert lines(shop, "select * from {dm}.period_traffic where period_start < '2026-04-01'") == [
        "month 2026-02-01 1 1 1 0", "month 2026-03-01 6 4 3 1",
        "week 2026-02-16 1 1 1 0", "week 2026-02-23 1 1 1 1", "week 2026-03-02 4 4 2 1", "week 2026-03-09 1 1 0 0",
    ]  # fmt: skip


def test_transitions(shop):
    assert lines(shop, "select * except site from {dm}.page_transitions_daily where event_date in ('2026-03-02', '2026-03-03')") == [
        "2026-03-02 - /a 1", "2026-03-03 /a /b 1", "2026-03-03 /b /c 1", "2026-03-03 /c - 1", "2026-03-03 /cart - 1",
        "2026-03-03 /tee - 1", "2026-03-03 - /cart 1", "2026-03-03 - /tee 1",
    ]  # fmt: skip


def test_the_funnel_of_people(shop):
    steps = "arrayMap(each -> each.2, arraySort(groupArray((step, people))))"
    assert lines(shop, f"select first_step_date, {steps} from {{dm}}.user_funnel_daily group by 1") == [
        "2026-02-20 [1,0,0,0]", "2026-03-01 [1,1,1,1]", "2026-03-02 [1,0,0,0]", "2026-03-03 [3,1,1,1]", "2026-03-04 [1,0,0,0]",
    ]  # fmt: skip


def test_cohorts(shop):
    assert lines(shop, "select * from {dm}.ltv_cohorts where cohort_month < '2026-06-01'") == [
        "2026-03-01 guest 0 0 0 1 7", "2026-03-01 paid_search 0 1 1 1 45", "2026-03-01 paid_search 2 1 1 1 20",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "control", "plan"),
    [("even", "control", [1, 1, 1]), ("skewed", "0", [1, 1]), ("planned", "old", [10, 85, 4, 1])],
)
def test_experiments_agree_with_scipy(shop, name, control, plan):
    variants, table = TESTS[name], shop.warehouse.table("dm", "experiment_results")
    found = {
        row[0]: row[1:]
        for row in shop.warehouse.rows(f"select * except experiment from {table} where experiment = '{name}'")
    }
    sizes = [people for people, _ in variants.values()]
    chance = stats.chisquare(sizes, [sum(sizes) * share / sum(plan) for share in plan]).pvalue
    for variant, (people, buyers) in variants.items():
        risk = stats.contingency.relative_risk(buyers, people, *reversed(variants[control]))
        lift = (
            [None] * 3
            if variant == control
            else [ratio - 1 for ratio in (risk.relative_risk, *risk.confidence_interval())]
        )
        row = found.pop(variant)
        assert row[:4] == (variant == control, people, buyers, 10 * buyers)
        assert row[4:8] == pytest.approx([*lift, chance], abs=1e-8)
        assert row[8] == (name == "skewed")
    assert {variant: row[:5] for variant, row in found.items()} == (
        {"(mixed)": (False, 1, 0, 0, None)} if name == "even" else {}
    )


def test_one_in_twenty_intervals_of_no_effect_excludes_zero(shop):
    shop.run(
        "insert into {dds}.exposure select '2026-06-01', 'aa' || toString(test.number), toString(sipHash64(test.number, user) % 2),"
        " null, user, '2026-06-01 10:00:00' from numbers(1000) as test"
        " cross join (select distinct login_id as user from {dds}.exposure where login_id is not null) as crowd"
    )
    shop.dbt("run", "--select", "dm_experiment_results").green()
    ((tests, wrong),) = shop.rows(
        "select count(lift), countIf(lift_low > 0 or lift_high < 0) from {dm}.experiment_results where experiment like 'aa%'"
    )
    assert tests == "1000" and 30 <= int(wrong) <= 70
