"""The static docs site of a built warehouse, in Chromium."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from clickstream.course.lessons import lessons
from clickstream.warehouse.connection import open_warehouse
from clickstream.warehouse.dbt import dbt_environment, run_dbt_or_fail
from tests.browsing import chromium, serving, until_ready
from tests.conftest import ROOT, free_port, scratch_settings
from tests.course.reader import steps

pytestmark = pytest.mark.course

SCREENSHOTS = ROOT / ".cache" / "screenshots"
TOPICS = "model.clickstream.stg_topics"
STEPS = {f"model.clickstream.dds_event_{step}_v" for step in ("page", "channel", "exclusion")}
PASSWORD = "a-password-for-this-test"


def check_the_front_page(page, address):
    page.goto(address)
    expect(page.get_by_role("heading", level=1)).to_have_text("A clickstream warehouse, hands on")
    page.screenshot(path=SCREENSHOTS / "Course.png")


def links_on(page):
    return set(
        page.locator(".app-details a[href]").evaluate_all("all => all.map(a => a.getAttribute('href'))")
    )


def check_every_link(page, address):
    links = links_on(page)
    for number, lesson in lessons().items():
        page.goto(f"{address}#!/overview")
        page.get_by_role("link", name=lesson.title).click()
        expect(page.get_by_role("heading", level=1)).to_have_text(f"Lesson {number}. {lesson.title}")
        # What a reader copies from the page is what the lesson's test ran.
        shown = "\n".join(page.locator(".app-details pre").all_text_contents())
        assert [step for step in steps(lesson.text.read_text()) if step.commands.strip() not in shown] == []
        assert any("#!/model/" in link for link in links_on(page))
        links |= links_on(page)
    page.screenshot(path=SCREENSHOTS / "Lesson.png")

    manual = {f"#!/overview/{name}" for name in ("primer", "glossary", "definitions", "term_topic")}
    assert manual <= links
    for link in manual:
        page.goto(address + link)
        expect(page.get_by_role("heading", level=1)).to_have_text(re.split("[/_]", link)[-1].title())
    for link in sorted(link for link in links if not link.startswith("#!/overview")):
        name = re.fullmatch(r"#!/(model|seed|exposure)/\1\.clickstream\.(\w+)", link)[2]
        page.goto(address + link)
        expect(page.get_by_role("heading", level=1)).to_contain_text(re.compile(f"{name}|Dashboard"))


def check_the_lineage_graph(page, address):
    page.goto(f"{address}#!/overview")
    page.locator(".launcher-btn a").click()
    expect(page.locator("#cy canvas").first).to_be_visible()
    page.wait_for_function("document.querySelector('#cy')._cyreg.cy.edges().length > 0")
    downstream = page.evaluate(
        """() => document.querySelector('#cy')._cyreg.cy
            .getElementById('source.clickstream.stg.hits_raw').successors('node').map(node => node.id())"""
    )
    assert {"model.clickstream.dds_event_v", "exposure.clickstream.dashboard_traffic"} <= set(downstream)
    page.screenshot(path=SCREENSHOTS / "Lineage.png")


def check_a_mart(page, address):
    page.goto("about:blank")  # The graph is still open.
    page.goto(f"{address}#!/model/model.clickstream.dm_revenue_daily")
    for fact in ("Rows stored", "Size on disk", "Topics: orders.", "Gates that can hold it: money."):
        expect(page.locator(".app-details").first).to_contain_text(fact)
    page.screenshot(path=SCREENSHOTS / "Model.png")
    page.get_by_role("link", name="Trace it back").click()
    sources = "document.querySelector('#cy')?._cyreg?.cy.nodes('[resource_type = \"source\"]')"
    page.wait_for_function(f"{sources}?.map(node => node.id()).join() == 'source.clickstream.stg.orders_raw'")
    page.screenshot(path=SCREENSHOTS / "Trace.png")


def check_a_phone(page, address):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto("about:blank")
    for link in ("overview", "overview/lesson_1", "overview/definitions", f"model/{TOPICS}"):
        page.goto(f"{address}#!/{link}")
        for part in (page.get_by_role("heading", level=1), page.locator(".app-details p").first):
            box = part.bounding_box()
            assert 0 <= box["x"] < box["x"] + box["width"] <= 390, link
        page.screenshot(path=SCREENSHOTS / f"Phone {link.replace('/', ' ')}.png")
    page.get_by_role("button", name="Models").click()
    expect(page.locator(".app-menu")).to_be_in_viewport()


def undescribed(target):
    """Held against the columns that the tables really have, not only those that the YAML lists."""
    manifest, catalog = (
        json.loads((target / f"{name}.json").read_text()) for name in ("manifest", "catalog")
    )
    built, missing = catalog["nodes"] | catalog["sources"], []
    for id, node in (manifest["nodes"] | manifest["sources"]).items():
        if node["resource_type"] in ("model", "seed", "snapshot", "source"):
            described = {name for name, column in node["columns"].items() if column["description"].strip()}
            if id.startswith("source.clickstream.stg."):  # All raw tables are alike, and are described once.
                described = set(re.findall(r"`(\w+)`", manifest["nodes"][TOPICS]["description"]))
            if id in STEPS:  # They describe the columns that they make. The others pass through.
                described |= set(built[id]["columns"])
            missing += [] if node["description"].strip() else [id]
            missing += [
                f"{id}.{name}" for name in {*built.get(id, node)["columns"], *node["columns"]} - described
            ]
    return sorted(missing)


def test_the_site(tmp_path):
    """One test, so that one worker builds the warehouse once."""
    port = free_port()
    with open_warehouse(scratch_settings(tmp_path / "home", password=PASSWORD)) as warehouse:
        settings = warehouse.settings
        run_dbt_or_fail(warehouse, ["build", "--exclude-resource-types", "test unit_test"])
        with serving(settings, "docs", "--port", port) as process, chromium() as page:
            check_the_front_page(page, re.search(r"http://\S+", until_ready(process))[0])
            static = settings.home / "site" / "index.html"
            check_the_front_page(page, static.as_uri())
            check_every_link(page, static.as_uri())
            check_the_lineage_graph(page, static.as_uri())
            check_a_mart(page, static.as_uri())
            check_a_phone(page, static.as_uri())
            assert (page.outside, page.crashes) == ([], [])
    assert PASSWORD not in static.read_text()
    assert undescribed(Path(dbt_environment(settings)["DBT_TARGET_PATH"])) == []
