"""Every lesson, run from its own text, by a user whose settings name another warehouse."""

import socket

import pytest

from clickstream.course.lessons import lessons
from tests.conftest import ROOT, scratch_settings
from tests.course.reader import follow, lesson_shell

pytestmark = pytest.mark.course


@pytest.fixture
def user(tmp_path):
    """An environment and a folder that both point at the user's own server. Nothing may reach either."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        own = {
            "CLICKHOUSE_HOST": "127.0.0.1",
            "CLICKHOUSE_PORT": str(port),
            "KAFKA_BOOTSTRAP_SERVERS": f"127.0.0.1:{port}",
            "CLICKSTREAM_PREFIX": "production_",
            "CLICKSTREAM_TIMEZONE": "America/Lima",
            "DBT_PROJECT_DIR": str(tmp_path),
            "DAGSTER_HOME": str(tmp_path),
        }
        (tmp_path / ".env").write_text("".join(f"{name}={value}\n" for name, value in own.items()))
        yield {"environment": scratch_settings(tmp_path / "home").environment() | own, "cwd": tmp_path}

        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert {path.name for path in tmp_path.iterdir()} - {"my-warehouse"} == {".env", "home"}
    assert [path.name for path in (tmp_path / "home").iterdir()] == ["lessons"]


@pytest.mark.parametrize("number", lessons())
def test_a_lesson_prints_what_its_text_shows(number, user, pytestconfig):
    with lesson_shell(number, **user) as shell:
        problems = follow(lessons()[number].text, shell, pytestconfig.getoption("--rewrite-lessons", False))
    assert not problems, "\n\n".join(problems)
    assert (user["cwd"] / "my-warehouse/models/dm/dm_carts_daily.yml").exists() == (number == 11)


def test_the_recipe_adds_a_source(user, pytestconfig):
    with lesson_shell(11, **user) as shell:
        page = ROOT / "docs" / "adding-a-source.md"
        problems = follow(page, shell, pytestconfig.getoption("--rewrite-lessons", False))
    assert not problems, "\n\n".join(problems)
