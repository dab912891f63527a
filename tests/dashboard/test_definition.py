"""The dashboard's YAML, and the exposures that declare it."""

import re
import shutil

import pytest
import yaml

from clickstream.core.errors import ClickstreamError
from clickstream.core.settings import Settings
from clickstream.dashboard.assets import assets
from clickstream.dashboard.definition import read_definition
from tests.conftest import ROOT, free_port, run_cli

EXPOSURES = yaml.safe_load((ROOT / "models" / "exposures.yml").read_text())["exposures"]


def models_of(exposure):
    return {re.fullmatch(r"ref\('(\w+)'\)", ref)[1] for ref in exposure["depends_on"]}


def test_each_tab_is_an_exposure_of_exactly_what_it_reads():
    definition = read_definition()
    read = {f"Dashboard: {tab.title}": definition.models(tab) for tab in definition.tabs}
    assert read
    assert {each["label"]: models_of(each) for each in EXPOSURES if each["type"] == "dashboard"} == read


def test_each_tab_names_the_gates_that_hold_its_marts():
    definition = read_definition()
    for tab in definition.tabs:
        files = [next((ROOT / "models").rglob(f"{model}.sql")) for model in definition.models(tab)]
        calls = re.findall(r"behind_the_gate\('?(\w*)", "".join(file.read_text() for file in files))
        assert set(tab.gates) == ({"events", "money"} if "" in calls else set(calls)), tab.title


def test_every_mart_has_a_reader_with_an_owner():
    marts = {path.stem for path in (ROOT / "models" / "dm").glob("*.sql")}
    assert marts
    assert (
        marts - {model for each in EXPOSURES if each["owner"]["name"] for model in models_of(each)} == set()
    )


def test_the_assets_name_the_server_and_prefix_but_no_password():
    reader = Settings().replace(
        host="db", port=8443, secure=True, user="b@i", password="s3cret", prefix="dev_"
    )
    files = assets(read_definition(), reader)
    address = files["databases/warehouse.yaml"]["sqlalchemy_uri"]
    assert address == "clickhousedb://b%40i:XXXXXXXXXX@db:8443/?secure=true"
    assert files["datasets/traffic.yaml"]["sql"].count("from dev_dm.") == 2
    assert "s3cret" not in str(files)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("dataset: pages", "dataset: page", "'Top pages' names the dataset 'page'"),
        ("by: [Page]", "by: [Path]", "'Top pages' names 'Path'"),
        ("by: [Page]", "by: []", "'Top pages' needs 1"),
        ("title: Top pages", "title: Events", "'Events' has the title of another chart"),
        ("kind: table", "kind: pie", "rows.2.0.kind"),
        ("rows:", "rows: [", "is not valid YAML"),
    ],
)
def test_a_mistake_names_its_file_and_cause(tmp_path, old, new, message):
    folder = shutil.copytree(ROOT / "dashboard", tmp_path / "dashboard")
    tab = folder / "tabs" / "1_traffic.yml"
    tab.write_text(tab.read_text().replace(old, new))
    with pytest.raises(ClickstreamError, match=rf"1_traffic\.yml.*{re.escape(message)}"):
        read_definition(folder)


def test_a_server_needs_a_reader_of_its_own(engine):
    server = engine.settings.replace(host="127.0.0.1", reader_password="wrong")
    result = run_cli(server, "dashboard", "--port", free_port())
    assert result.returncode == 1
    assert "CLICKHOUSE_READER_PASSWORD" in result.stderr


def test_a_busy_port_is_refused_before_the_installation(engine):
    result = run_cli(engine.settings, "dashboard", "--port", engine.settings.port)
    assert result.returncode == 1
    assert f"Cannot listen on 127.0.0.1:{engine.settings.port}" in result.stderr
    assert not (engine.settings.home / "superset" / "venv").exists()
