"""`clickstream ui` in headless Chromium, with its daemon. Screenshots go to pytest's temporary folder."""

import json
import shutil
import signal
import subprocess
import sys
import time
from urllib.request import Request, urlopen

import dagster as dg
import pytest
from playwright.sync_api import expect, sync_playwright

from clickstream.delivery import Via
from clickstream.world.manifest import read_manifest
from clickstream.world.options import WorldOptions
from clickstream.world.play import play_days
from tests.conftest import free_port, run_cli

pytestmark = pytest.mark.dagster

PATIENCE = 300


@pytest.fixture(scope="module")
def warehouse(make_warehouse):
    with make_warehouse() as warehouse:
        play_days(warehouse, range(1), WorldOptions(events_per_day=3000), Via.direct)
        yield warehouse


@pytest.fixture(scope="module")
def url(ui):
    return f"http://127.0.0.1:{ui.args[-1]}"


@pytest.fixture(scope="module")
def ui(warehouse):
    home = warehouse.settings.home / f"{warehouse.settings.prefix}dagster"
    home.mkdir()
    with dg.DagsterInstance.local_temp(str(home)) as instance:
        # Left by a killed Dagster. Were it not cleared, it would hold the queue's only place.
        instance.add_run(dg.DagsterRun("full_refresh", status=dg.DagsterRunStatus.STARTED))
    port = free_port()
    with subprocess.Popen(
        [sys.executable, "-m", "clickstream", "ui", "--port", str(port)],
        env=warehouse.settings.environment() | {"CLICKSTREAM_CRON_NEXT_DAY": "* * * * *"},
        stdout=subprocess.PIPE,
        text=True,
    ) as ui:
        try:
            assert any(line.startswith("Ready") for line in ui.stdout)
            yield ui
        finally:
            ui.send_signal(signal.SIGTERM)
    assert ui.returncode == 0


def graphql(url, query):
    request = Request(
        f"{url}/graphql", json.dumps({"query": query}).encode(), {"Content-Type": "application/json"}
    )
    with urlopen(request) as response:
        (answer,) = json.load(response)["data"].values()
    return answer


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (outcome := condition()):
        assert time.monotonic() < deadline
        time.sleep(1)
    return outcome


def test_the_instance_runs_one_job_at_a_time_and_knows_the_played_days(url, warehouse):
    assert graphql(url, "{instance {runQueueConfig {maxConcurrentRuns}}}") == {
        "runQueueConfig": {"maxConcurrentRuns": 1}
    }
    stats = graphql(
        url,
        '{assetNodeOrError(assetKey: {path: ["world"]}) '
        "{... on AssetNode {partitionStats {numMaterialized numPartitions}}}}",
    )
    assert stats == {"partitionStats": {"numMaterialized": 1, "numPartitions": 4}}
    second = run_cli(warehouse.settings, "ui", "--port", free_port())
    assert second.returncode == 1 and "already running" in second.stderr


def pgrep(*arguments):
    return subprocess.run(["pgrep", *map(str, arguments)], capture_output=True, text=True).stdout.split()


def test_a_run_that_is_terminated_in_its_build_is_cancelled_with_its_dbt(ui, url):
    def builds():
        return pgrep("--session", ",".join(pgrep("--parent", ui.pid)), "--full", "dbt build")

    def state():
        return graphql(url, f'{{runOrError(runId: "{run}") {{... on Run {{status}}}}}}')["status"]

    job = (
        'repositoryLocationName: "clickstream", repositoryName: "__repository__", jobName: "daily_increment"'
    )
    launch = "launchRun(executionParams: {selector: {" + job + "}}) {... on LaunchRunSuccess {run {id}}}"
    run = graphql(url, "mutation {" + launch + "}")["run"]["id"]
    eventually(builds)
    graphql(url, f'mutation {{terminateRun(runId: "{run}") {{__typename}}}}')
    eventually(lambda: state() not in ("STARTED", "CANCELING"))
    assert (state(), builds()) == ("CANCELED", [])


def test_the_graph_opens_and_next_day_is_launched_from_the_browser(url, warehouse, tmp_path):
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1600, "height": 900})
        # The page needs nothing but its own server, and gets nothing else.
        page.route(lambda address: not address.startswith(url), lambda route: route.abort())

        page.goto(f"{url}/asset-groups")
        for layer in ("world", "kafka", "stg", "ods", "dds", "dm"):
            expect(page.get_by_text(layer, exact=True).first).to_be_visible()
        page.screenshot(path=tmp_path / "graph.png")

        page.goto(f"{url}/locations/clickstream/jobs/next_day/playground")
        page.get_by_role("button", name="Launch run").click()
        page.wait_for_url("**/runs/*")
        outcome = page.get_by_text("Success", exact=True).or_(page.get_by_text("Failure", exact=True)).first
        expect(outcome).to_be_visible()
        page.screenshot(path=tmp_path / "run.png")
        assert outcome.inner_text() == "Success"
    assert read_manifest(warehouse).next_day == 2


def test_a_tick_of_the_daemon_adds_one_day(url, warehouse):
    def runs():
        of_schedule = 'filter: {tags: [{key: "dagster/schedule_name", value: "next_day_schedule"}]}'
        found = graphql(url, "{runsOrError(" + of_schedule + ") {... on Runs {results {status}}}}")
        return [run["status"] for run in found["results"]]

    before = read_manifest(warehouse).next_day
    repository = 'repositoryLocationName: "clickstream", repositoryName: "__repository__"'
    selector = repository + ', scheduleName: "next_day_schedule"'
    state = "{... on ScheduleStateResult {scheduleState {id}}}"
    started = graphql(url, "mutation {startSchedule(scheduleSelector: {" + selector + "}) " + state + "}")
    eventually(runs)
    graphql(url, 'mutation {stopRunningSchedule(id: "' + started["scheduleState"]["id"] + '") {__typename}}')

    eventually(lambda: runs()[0] in ("SUCCESS", "FAILURE"))
    assert runs() == ["SUCCESS"]
    assert read_manifest(warehouse).next_day == before + 1
