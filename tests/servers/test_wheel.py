"""The project, installed outside its checkout."""

import json
import subprocess
import sys
from urllib.request import urlopen
from zipfile import ZipFile

import pytest

from tests.conftest import ROOT, free_port, scratch_settings
from tests.runtime.support import accepts_connections, eventually, run

pytestmark = pytest.mark.wheel


class Installation:
    """A clean environment, with a user's home folder and a working folder that must both stay empty."""

    def __init__(self, folder, requirement):
        self.venv, self.user, self.cwd = folder / "venv", folder / "user", folder / "cwd"
        self.user.mkdir()
        self.cwd.mkdir()
        run(sys.executable, "-m", "uv", "venv", "--quiet", "--python", sys.executable, self.venv)
        self.install("--constraint", ROOT / "requirements.lock", requirement)
        self.settings = scratch_settings(folder / "home")

    def install(self, *arguments):
        run(sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", self.venv, *arguments)

    def options(self, **variables):
        environment = {"PATH": "/usr/bin:/bin", "HOME": str(self.user), **self.settings.variables()}
        return {"env": environment | variables, "cwd": self.cwd}

    def clickstream(self, *arguments, **variables):
        return run(self.venv / "bin" / "clickstream", *arguments, **self.options(**variables))

    def files(self):
        found = (file for folder in (self.venv, self.user, self.cwd) for file in folder.rglob("*"))
        return {file for file in found if "__pycache__" not in file.parts}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def test_an_installation_from_git_is_the_wheel_and_names_its_commit(wheel, tmp_path):
    installation = Installation(tmp_path, f"git+{ROOT.as_uri()}")
    packages = next(installation.venv.glob("lib/*/site-packages"))
    assert [name for name in ZipFile(wheel).namelist() if not (packages / name).exists()] == []
    installation.clickstream("init", tmp_path / "team")
    assert "git+file:" in (tmp_path / "team" / "requirements.txt").read_text()


def test_demo_docs_and_ui_work_and_write_only_under_the_home(wheel, tmp_path):
    installation = Installation(tmp_path, wheel)
    before = installation.files()
    assert {file.name for file in before if file.parent.name == "site-packages"}.isdisjoint(
        {"generator", "orchestration", "models", "macros", "dashboard", "tests"}
    )

    assert "2026-03-03" in installation.clickstream("demo", "--events-per-day", 1000)
    installation.clickstream("docs", "--out", tmp_path / "site")
    assert (tmp_path / "site" / "index.html").is_file()
    assert "dm/daily_traffic" in assets_in_the_ui(installation)
    assert installation.files() == before

    installation.clickstream("init", tmp_path / "team")
    assert wheel.name in (tmp_path / "team" / "requirements.txt").read_text()
    assert names_under(tmp_path / "team" / "macros") == names_under(ROOT / "starter" / "macros")
    assert (tmp_path / "team" / "dbt_packages" / "clickstream" / "tests" / "dbt" / "generic").is_dir()


def test_the_newest_clickhouse_builds_the_same_marts(wheel, tmp_path):
    """The newest chDB stands in for users' servers. It cannot read Kafka, so it is fed directly."""
    installation = Installation(tmp_path, wheel)

    def marts(name, *commands):
        installation.settings = scratch_settings(tmp_path / name, kafka=False)
        for command in commands:
            installation.clickstream(*command.split())
        script = (
            "from clickstream.warehouse.connection import open_warehouse\n"
            "from tests.world.marts import mart_rows\n"
            "with open_warehouse() as opened: print(opened.rows('select version()'), mart_rows(opened))"
        )
        output = run(
            installation.venv / "bin" / "python", "-c", script, **installation.options(PYTHONPATH=str(ROOT))
        )
        return output.split(" ", 1)

    pinned_version, pinned = marts("pinned", "generate --days 2 --events-per-day 2000 --marketing", "build")
    installation.install("--no-deps", "--upgrade", "chdb-core")
    newest_version, newest = marts(
        "newest", "generate --events-per-day 2000 --marketing", "build", "next-day"
    )
    assert newest_version != pinned_version
    assert newest == pinned


def names_under(folder):
    return {file.name for file in folder.rglob("*")}


def assets_in_the_ui(installation):
    port = free_port()
    command = [installation.venv / "bin" / "clickstream", "ui", "--port", str(port)]

    def assets():
        assert process.poll() is None
        if not accepts_connections(port):
            return None
        with urlopen(
            f"http://127.0.0.1:{port}/graphql?query=%7BassetNodes%7BassetKey%7Bpath%7D%7D%7D"
        ) as reply:
            return ["/".join(node["assetKey"]["path"]) for node in json.load(reply)["data"]["assetNodes"]]

    with subprocess.Popen(command, **installation.options()) as process:
        try:
            return eventually(assets, timeout=180)
        finally:
            process.terminate()
