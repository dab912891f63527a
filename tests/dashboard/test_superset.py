"""The dashboard in real Superset, installed from its lock file, on the embedded engine."""

import json
import re
from contextlib import ExitStack
from datetime import datetime, timezone
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from clickstream.dashboard.definition import RELATION, read_definition
from tests.browsing import chromium, serving, until_ready
from tests.conftest import ROOT, free_port, run_cli
from tests.dashboard.reading import api, ask, by_sql, chart, dataset, figures, headline, open_tab, rows

pytestmark = pytest.mark.dashboard

TABS = {tab.title: tab for tab in read_definition().tabs}
SCREENSHOTS = ROOT / ".cache" / "screenshots"
#: A zone in which it is another day than in UTC.
ZONE = "Etc/GMT+12" if datetime.now(timezone.utc).hour < 11 else "Pacific/Kiritimati"
PAID = "from {dds}.order where status = 'paid'"
ADS = (
    "from {dds}.order_touch where is_last_non_direct and (utm_source, utm_medium, utm_campaign)"
    " in (select utm_source, utm_medium, utm_campaign from {dds}.ad_cost)"
)
COST = "(select toFloat64(sum(cost)) from {dds}.ad_cost)"
#: Worked out from the layers beneath the marts, wherever they have the figure.
HEADLINES = {
    "Events": ("select count() from {dds}.event_v", ",d"),
    "Page views": ("select count() from {dds}.event_v where event_type = 'pageview'", ",d"),
    "Sessions": ("select count() from {dds}.session", ",d"),
    "Visitors": ("select uniqExact(client_id) from {dds}.event_v", ",d"),
    "Entered the funnel": ("select countIf(funnel_depth >= 1) from {dds}.session", ",d"),
    "Completed the funnel": ("select countIf(funnel_depth = 4) from {dds}.session", ",d"),
    "Conversion": ("select countIf(funnel_depth = 4) / countIf(funnel_depth >= 1) from {dds}.session", ".2%"),
    "Paid revenue": (f"select sum(total) {PAID}", ",.2f"),
    "Paid orders": (f"select count() {PAID}", ",d"),
    "Average order": (f"select avg(total) {PAID}", ",.2f"),
    "Orders seen by a tracker": (
        "select avg(order_id in (select order_id from {dds}.purchase)) from {dds}.order",
        ".1%",
    ),
    "Bounce rate": ("select avg(pageviews <= 1 and carts + purchases = 0) from {dds}.session", ".1%"),
    "First sessions": ("select uniqExact(client_id) / count() from {dds}.session", ".1%"),
    "Buying sessions": ("select avg(purchases > 0) from {dds}.session", ".2%"),
    "Ad cost": (f"select {COST}", ",.2f"),
    "Revenue from ads": (f"select sum(paid_revenue) {ADS}", ",.2f"),
    "ROAS": (f"select toFloat64(sum(paid_revenue)) / {COST} {ADS}", ",.2f"),
    "Cost of a new customer": (f"select {COST} / countIf(is_first_order) {ADS}", ",.2f"),
    "Product views": ("select sum(views) from {dds}.product_interest", ",d"),
    "Carts per view": ("select sum(carts) / sum(views) from {dds}.product_interest", ".1%"),
    "Units sold": (f"select sum(arraySum(item -> item.qty, items)) {PAID}", ",d"),
    "Deliveries": ("select count() from merge('{stg}', '_raw$')", ",d"),
    "Repeats": (
        "select count() - uniqExact(key) from (select toString(key) as key, error from {ods}.hit_deliveries"
        " union all select toString(key), error from {ods}.browser_event_deliveries) where error = ''",
        ",d",
    ),
    "Rejected": ("select count() from merge('{ods}', '_errors$')", ",d"),
    "Orphan events": ("select countIf(click_hash is null and click_id is not null) from {dds}.event", ",d"),
}


@pytest.fixture(scope="module")
def superset(make_warehouse):
    """Superset installs itself while the demo fills the warehouse."""
    port = free_port()
    with make_warehouse(timezone=ZONE) as warehouse, ExitStack() as server:

        def start():
            server.close()
            return server.enter_context(serving(warehouse.settings, "dashboard", "--port", port))

        process = start()
        demo = run_cli(warehouse.settings, "demo", "--events-per-day", 4000)
        assert demo.returncode == 0, demo.output
        printed = until_ready(process)
        home = warehouse.settings.home / f"{warehouse.settings.prefix}superset"
        password = (home / "password").read_text().strip()
        with chromium() as page:
            address = re.search(r"http://\S+", printed)[0]
            page.goto(address)
            page.fill("#username", "admin")
            page.fill("#password", password)
            page.keyboard.press("Enter")
            expect(page.get_by_role("tab", name="Traffic")).to_be_visible()
            yield SimpleNamespace(
                warehouse=warehouse,
                page=page,
                port=port,
                address=address,
                home=home,
                password=password,
                printed=printed,
                restart=lambda: until_ready(start()),
            )


@pytest.mark.parametrize("title", TABS)
def test_every_chart_renders_and_the_headlines_equal_sql(superset, title):
    page = superset.page
    state = open_tab(page, title)
    expect(state.locator("tbody td")).to_have_text(
        [re.compile(f"as of .*{re.escape(ZONE)}.*reach 2026-03-0")]
    )
    expect(state.locator("tbody td")).to_be_visible()
    for each in TABS[title].charts:
        drawn = chart(page, each.title).locator("canvas, tbody td, .header-line, [role=alert]")
        if each.dataset in ("spend_without_visits", "visits_without_spend"):  # The demo's tags all match.
            drawn = drawn.or_(chart(page, each.title).get_by_text("No results"))
        expect(drawn.first).to_be_visible()
        assert chart(page, each.title).get_by_role("alert").all_inner_texts() == [], each.title
        if each.kind == "number":
            assert headline(page, each.title).inner_text() == by_sql(
                superset.warehouse, *HEADLINES[each.title]
            )
    page.wait_for_timeout(1000)  # The charts grow into place.
    page.screenshot(path=SCREENSHOTS / f"{title}.png")
    assert page.crashes == []
    assert page.outside == []


def test_the_date_filter_takes_whole_days_and_narrows_every_tab(superset):
    page = superset.page
    page.get_by_role("tab", name="Traffic").click()
    page.get_by_text("No filter").click()
    page.locator(".ant-select", has=page.get_by_role("combobox", name="Range type")).click()
    page.locator(".ant-select-item-option", has_text="Advanced").click()
    dialog = page.locator(".time-range-popover, .ant-modal").last
    start, end = dialog.locator("input.ant-input").all()
    start.fill("2026-03-02 09:00:00")
    end.fill("2026-03-02 18:00:00")
    expect(dialog).to_contain_text("whole days")
    expect(dialog.get_by_role("button", name="Apply")).to_be_disabled()
    start.fill("2026-03-02")
    end.fill("2026-03-03")
    expect(dialog).to_contain_text("2026-03-02 ≤ col < 2026-03-03")
    dialog.get_by_role("button", name="Apply").click()
    expect(dialog).to_be_hidden()
    page.get_by_role("button", name="Apply").first.click()
    for title, day in (("Events", "event_date"), ("Sessions", "session_date"), ("Visitors", "event_date")):
        sql, format = HEADLINES[title]
        expected = by_sql(superset.warehouse, f"{sql} where {day} = '2026-03-02'", format)
        expect(headline(page, title)).to_have_text(expected)
    # These tables got their new rows while their tabs were closed.
    for tab, table in (
        ("Funnel and channels", "Conversion by channel"),
        ("Data quality and runs", "Newest days"),
    ):
        open_tab(page, tab)
        expect(chart(page, table).locator("tbody td").last).to_be_visible()
    expect(chart(page, "Newest days").locator("tbody tr")).to_have_count(1)


def test_a_chart_of_ones_own_is_right_at_any_grain_and_range(superset):
    def within(column, range):
        return [{"col": column, "op": "TEMPORAL_RANGE", "val": range}]

    def count(sql):
        return int(by_sql(superset.warehouse, sql, "d"))

    assert figures(superset, "traffic", metrics=["Visitors"]) == [
        {"Visitors": count(HEADLINES["Visitors"][0])}
    ]
    entered = count(HEADLINES["Entered the funnel"][0])
    assert figures(superset, "funnel", metrics=["Sessions"]) == [{"Sessions": entered}]

    office = "2026-03-02T09:00:00 : 2026-03-02T18:00:00"
    assert "whole days" in ask(superset, "traffic", metrics=["Events"], filters=within("day", office)).text()
    events = count(
        f"{HEADLINES['Events'][0]} where event_date = '2026-03-02' and toHour(event_time) between 9 and 17"
    )
    assert figures(superset, "hours", metrics=["Events"], filters=within("hour", office)) == [
        {"Events": events}
    ]
    until = api(superset, "GET", "time_range/?q='Last day'").json()["result"][0]["until"]
    assert until == f"{datetime.now(ZoneInfo(ZONE)):%Y-%m-%d}T00:00:00"


def test_the_tables_of_growth_equal_sql(superset):
    def same(name, by, metrics, sql):
        shown = figures(superset, name, columns=by, metrics=metrics)
        expected = {row[: len(by)]: row[len(by) :] for row in map(tuple, rows(superset.warehouse, sql))}
        assert expected
        for key, values in expected.items():
            (row,) = [row for row in shown if tuple(row[column] for column in by) == key]
            assert [row[metric] for metric in metrics] == pytest.approx(list(values)), (name, key)

    same(
        "spend",
        ["Campaign"],
        ["Paid revenue"],
        "select channel || ' (no tags)', toFloat64(sum(paid_revenue)) from {dds}.order_touch"
        " where is_last_non_direct and utm_source is null group by channel",
    )
    same(
        "cohorts",
        ["Channel"],
        ["Paid back so far", "By month 3"],
        "select channel, toFloat64(revenue) / toFloat64(spent), null"
        " from (select channel, sum(cost) as spent from {dds}.ad_cost group by channel) as costs"
        " join {dm}.ltv_cohorts as cohorts using channel",
    )
    same(
        "exits",
        ["Page"],
        ["Exits"],
        "select page, count() from (select argMax(url_path, event_time) as page from {dm}.events_enriched_v"
        " where event_type = 'pageview' group by session_id) group by page",
    )
    same(
        "experiments",
        ["Variant"],
        ["Conversion", "Lift", "From", "To"],
        "select variant, buyers / people, lift, lift_low, lift_high from {dm}.experiment_results",
    )

    campaigns = superset.warehouse.table("dm", "campaign_daily")
    superset.warehouse.client.command(
        f"insert into {campaigns} (date, channel, utm_source, utm_medium, utm_campaign, cost, touches) values"
        " ('2026-03-02', 'display', 'x', 'cpm', 'spring', 50, 0),"
        " ('2026-03-02', 'display', 'x', 'cpm', 'sprnig', 0, 9)"
    )
    same("spend_without_visits", ["Campaign"], ["Cost"], "select 'x / cpm / spring', 50")
    same("visits_without_spend", ["Campaign"], ["Touches"], "select 'x / cpm / sprnig', 9")


def test_a_phone_gets_each_chart_at_its_full_width(superset):
    page = superset.page
    desktop = page.viewport_size
    page.goto("about:blank")
    page.set_viewport_size({"width": 390, "height": 2400})
    try:
        page.goto(superset.address)
        expect(chart(page, "Events by hour").locator("canvas")).to_be_visible()
        for title, tab in TABS.items():
            expect(open_tab(page, title).locator("tbody td")).to_be_visible()
            for each in tab.charts:
                chart(page, each.title).scroll_into_view_if_needed()
                box = chart(page, each.title).bounding_box()
                assert box["width"] > (130 if each.kind == "number" else 320), each.title
                assert box["x"] + box["width"] <= 390, each.title
            expect(page.locator(".loading:visible")).to_have_count(0)
            page.wait_for_timeout(1000)  # The charts grow into place.
            page.screenshot(path=SCREENSHOTS / f"Phone {title}.png")
    finally:
        page.set_viewport_size(desktop)


def test_the_next_day_appears_with_its_markup_as_text_and_a_held_tab_says_why(superset):
    page, settings = superset.page, superset.warehouse.settings
    order = {"order_id": "odd", "status": "mislaid", "created_at": "2026-03-02 12:00:00", "total": 1}
    hit = {"ClientID": 1, "UTCEventTime": "2026-03-04 12:00:00", "URL": "https://shop.example/<b>sale</b>"}
    hits = "\n".join(json.dumps({"WatchID": number, **hit}) for number in range(1, 2001))
    for topic, lines in (("hits", hits), ("orders", json.dumps(order))):
        result = run_cli(settings, "load", "-", "--topic", topic, "--mix", input=lines)
        assert result.returncode == 0, result.output
    paid = by_sql(superset.warehouse, *HEADLINES["Paid revenue"])
    assert "The money gate is closed" in run_cli(settings, "next-day", "--mix").output

    page.goto(superset.address + "?native_filters=()")
    page.get_by_role("tab", name="Traffic").click()
    expect(headline(page, "Events")).to_have_text(by_sql(superset.warehouse, *HEADLINES["Events"]))
    expect(chart(page, "Top pages")).to_contain_text("/<b>sale</b>")
    expect(chart(page, "State of Traffic").locator("tbody td")).to_have_text(
        [re.compile("reach 2026-03-0[45]")]
    )
    expect(open_tab(page, "Revenue and RFM")).to_contain_text(
        re.compile("Held.*money gate.*order_statuses.csv")
    )
    expect(headline(page, "Paid revenue")).to_have_text(paid)


def test_a_tab_says_what_data_it_lacks(superset):
    warehouse = superset.warehouse
    for table in {
        table for tab in TABS.values() for need in tab.needs for _, table in RELATION.findall(need.rows)
    }:
        warehouse.client.command(f"truncate table {warehouse.table('dds', table)}")
    for title, tab in TABS.items():
        said = {row["State"] for row in figures(superset, f"'State of {title}'", columns=["State"])}
        assert {need.otherwise for need in tab.needs} <= said


def test_superset_cannot_write_even_if_its_own_guard_is_lifted(superset):
    assert api(superset, "PUT", "database/1", {"allow_dml": True}).ok
    traffic = superset.warehouse.table("dm", "daily_traffic")
    statement = {"database_id": 1, "sql": f"truncate table {traffic}"}
    answer = api(superset, "POST", "sqllab/execute/", statement)
    assert re.search("READONLY|ACCESS_DENIED", answer.text())
    assert superset.warehouse.rows(f"select count() from {traffic}")[0][0] >= 3


def test_secrets_stay_in_a_private_folder(superset):
    assert superset.home.stat().st_mode & 0o077 == 0
    for secret in (superset.password, superset.warehouse.engine.reader_password):
        assert len(secret) >= 16
        assert secret not in superset.printed + (superset.home / "superset.log").read_text()


def test_a_second_dashboard_is_refused(superset):
    result = run_cli(superset.warehouse.settings, "dashboard", "--port", free_port())
    assert (result.returncode, "already running" in result.stderr) == (1, True)


def test_a_restart_keeps_what_the_user_saved(superset):
    def signs_in(password):
        login = {"username": "admin", "password": password, "provider": "db"}
        return api(superset, "POST", "security/login", login).ok

    pages = dataset(superset, "pages")
    fields = {"metrics": ("id", "metric_name", "expression"), "columns": ("id", "column_name")}
    edit = {
        part: [{name: item[name] for name in names} for item in pages[part]] for part, names in fields.items()
    }
    edit["metrics"][0]["expression"] = "-1"
    edit["metrics"].append({"metric_name": "Mine", "expression": "max(7)", "d3format": ".1f"})
    edit["columns"].append({"column_name": "Shop", "expression": "'ours'"})
    assert api(superset, "PUT", f"dataset/{pages['id']}", edit).ok
    assert api(superset, "PUT", "me/", {"password": "Chosen-in-Superset-1"}).ok

    assert "the one set in Superset" in superset.restart()
    kept = figures(superset, "pages", metrics=["Mine", "Page views"], columns=["Shop"])
    assert kept == [{"Shop": "ours", "Mine": 7, "Page views": -1}]
    assert ".1f" in [metric["d3format"] for metric in dataset(superset, "pages")["metrics"]]
    assert (signs_in("Chosen-in-Superset-1"), signs_in(superset.password)) == (True, False)

    (superset.home / "password").write_text(superset.password)
    superset.restart()
    assert (signs_in("Chosen-in-Superset-1"), signs_in(superset.password)) == (False, True)
