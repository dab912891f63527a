"""The dashboard in real Superset, installed from its lock file, on the embedded engine."""

import json
import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from clickstream.dashboard.definition import read_definition
from tests.browsing import chromium, serving, until_ready
from tests.conftest import ROOT, free_port, run_cli

pytestmark = pytest.mark.dashboard

TABS = {tab.title: tab for tab in read_definition().tabs}
SCREENSHOTS = ROOT / ".cache" / "screenshots"
PAID = "from {dds}.order where status = 'paid'"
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
    with make_warehouse() as warehouse, serving(warehouse.settings, "dashboard", "--port", port) as process:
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
            )


def chart(page, title):
    return page.locator(f'[data-test-chart-name="{title}"]')


def headline(page, title):
    return chart(page, title).locator(".header-line")


def by_sql(warehouse, sql, format):
    databases = {name: warehouse.database(name) for name in ("stg", "ods", "dds")}
    return f"{warehouse.rows(sql.format(**databases))[0][0]:{format}}"


@pytest.mark.parametrize("title", TABS)
def test_every_chart_renders_and_the_headlines_equal_sql(superset, title):
    page = superset.page
    page.get_by_role("tab", name=title).click()
    for each in TABS[title].charts:
        drawn = chart(page, each.title).locator("canvas, tbody td, .header-line, [role=alert]")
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


def test_the_date_filter_narrows_the_headlines(superset):
    page = superset.page
    page.get_by_role("tab", name="Traffic").click()
    page.get_by_text("No filter").click()
    page.locator(".ant-select", has=page.get_by_role("combobox", name="Range type")).click()
    page.locator(".ant-select-item-option", has_text="Advanced").click()
    dialog = page.locator(".time-range-popover, .ant-modal").last
    for field, day in zip(dialog.locator("input.ant-input").all(), ("2026-03-02", "2026-03-03"), strict=True):
        field.fill(day)
    expect(dialog).to_contain_text("2026-03-02 ≤ col < 2026-03-03")
    dialog.get_by_role("button", name="Apply").click()
    expect(dialog).to_be_hidden()
    page.get_by_role("button", name="Apply").first.click()
    for title, day in (("Events", "event_date"), ("Sessions", "session_date"), ("Visitors", "event_date")):
        sql, format = HEADLINES[title]
        expected = by_sql(superset.warehouse, f"{sql} where {day} = '2026-03-02'", format)
        expect(headline(page, title)).to_have_text(expected)


def test_the_next_day_appears_and_markup_in_it_stays_text(superset):
    page, settings = superset.page, superset.warehouse.settings
    page.get_by_role("tab", name="Data quality and runs").click()
    assert "2026-03-04" not in chart(page, "Newest days").inner_text()
    hit = {"ClientID": 1, "UTCEventTime": "2026-03-04 10:00:00", "URL": "https://shop.example/<b>sale</b>"}
    hits = "\n".join(json.dumps({"WatchID": number, **hit}) for number in range(1, 2001))
    for arguments in (["load", "-", "--topic", "hits"], ["next-day"]):
        result = run_cli(settings, *arguments, "--mix", input=hits)
        assert result.returncode == 0, result.output

    page.goto(superset.address + "?native_filters=()")
    page.get_by_role("tab", name="Traffic").click()
    expect(headline(page, "Events")).to_have_text(by_sql(superset.warehouse, *HEADLINES["Events"]))
    expect(chart(page, "Top pages")).to_contain_text("/<b>sale</b>")
    page.get_by_role("tab", name="Data quality and runs").click()
    expect(chart(page, "Newest days").locator("tbody td").first).to_have_text("2026-03-04")


def test_superset_cannot_write_even_if_its_own_guard_is_lifted(superset):
    api, requests = f"http://127.0.0.1:{superset.port}/api/v1", superset.page.request
    headers = {"X-CSRFToken": requests.get(f"{api}/security/csrf_token/").json()["result"]}
    assert requests.put(f"{api}/database/1", data={"allow_dml": True}, headers=headers).ok
    traffic = superset.warehouse.table("dm", "daily_traffic")
    statement = {"database_id": 1, "sql": f"truncate table {traffic}"}
    answer = requests.post(f"{api}/sqllab/execute/", data=statement, headers=headers)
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
