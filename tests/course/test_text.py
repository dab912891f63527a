"""What can be said of the course without running it, and the reader that runs it."""

import re
import subprocess

import pytest
from filelock import FileLock

from clickstream.course.lessons import lessons
from clickstream.course.pages import link_terms, manual_pages, terms_of
from tests.conftest import ROOT, run_cli, scratch_settings
from tests.course.reader import Shell, follow, steps

SHAPE = ["Why it matters", "Run it", "Look inside", "Break it", "Put it back", "Check yourself"]


@pytest.mark.parametrize("number", lessons())
def test_a_lesson_has_the_shape_and_is_on_the_front_page(number):
    lesson = lessons()[number]
    text = lesson.text.read_text(encoding="utf-8")
    assert re.findall(r"(?m)^## (.*)", text) == SHAPE
    assert steps(text)[0].commands == f"clickstream lesson {number}\n"
    assert f"[{lesson.title}](#!/overview/lesson_{number})" in (ROOT / "lessons" / "overview.md").read_text()
    # No block escapes the test: each is a command, or the output right below one.
    assert text.count("```") == sum(2 if step.shown is None else 4 for step in steps(text))
    assert all(step.shown != "" for step in steps(text))


def test_a_term_is_linked_once_and_only_in_prose():
    terms = terms_of(manual_pages())
    assert len({term.name for term in terms}) == len(terms)
    untouched = "# A topic\n```sh\ntopic\n```\n`topic` [a topic](x) off-topic\n"
    linked = link_terms(untouched + "Topics, a topic, a Kafka table and paid revenue.", terms)
    assert linked.startswith(untouched)
    assert re.findall(r"\[([\w ]+)\]\(#!/overview/term_", linked) == ["Topics", "Kafka table", "paid revenue"]


@pytest.fixture
def shell():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["bash", "--norc"], text=True, **pipes) as process:
        yield Shell(process)


@pytest.mark.parametrize(
    ("commands", "shown", "is_stale"),
    [
        ("echo 42", "42", False),
        ("echo 43", "42", True),
        ("echo a; echo 42; echo b", "...42...", False),
        ("echo 43", "...42...", True),
        ("false\necho 42", "42", True),
        ("echo 42; false  # fails", "42", False),
        ("echo 42  # fails", "42", True),
    ],
)
def test_the_reader_notices_a_stale_page(tmp_path, shell, commands, shown, is_stale):
    page = tmp_path / "page.md"
    page.write_text(f"```sh\n{commands}\n```\n\n```text\n{shown}\n```\n")
    assert bool(follow(page, shell)) == is_stale


def test_the_reader_rewrites_outputs_on_request(tmp_path, shell):
    page, block = tmp_path / "page.md", "Prose.\n\n```sh\necho {}\n```\n\n```text\n{}\n```\n"
    page.write_text(block.format(1, "old") + block.format(2, "older"))
    assert follow(page, shell, rewrite=True) == []
    assert page.read_text() == block.format(1, 1) + block.format(2, 2)


def test_a_lesson_that_cannot_start_says_why_and_touches_nothing(tmp_path):
    settings = scratch_settings(tmp_path)
    (tmp_path / "lessons" / "3").mkdir(parents=True)
    with FileLock(tmp_path / "lessons" / "3.lock"):
        for number, env, cause in [
            (99, {}, "no lesson 99"),
            (3, {}, "open in another terminal"),
            (4, {"CLICKSTREAM_LESSON": "3"}, "shell of lesson 3"),
        ]:
            result = run_cli(settings, "lesson", number, env=env)
            assert (result.returncode, cause in result.stderr) == (1, True), result.output
    assert [path.name for path in (tmp_path / "lessons").iterdir() if path.is_dir()] == ["3"]


def test_docs_keeps_a_page_that_is_not_its_own(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    result = run_cli(scratch_settings(tmp_path / "home"), "docs", "--out", tmp_path)
    assert (result.returncode, (tmp_path / "index.html").read_text()) == (1, "mine")
