"""Headless Chromium, and the commands that serve it a page."""

import shutil
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 90_000


@contextmanager
def chromium():
    """A page. `page.outside` collects its requests to other hosts, and `page.crashes` its uncaught errors."""
    program = shutil.which("chromium")
    assert program, "Install chromium."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        page = browser.new_page(viewport={"width": 1440, "height": 1700})
        page.set_default_timeout(PATIENCE_MS)
        expect.set_options(timeout=PATIENCE_MS)
        page.outside, page.crashes = [], []

        def hold_back(route):
            page.outside.append(route.request.url)
            route.abort()

        page.route(lambda url: urlsplit(url).hostname not in (None, "127.0.0.1"), hold_back)
        page.on("pageerror", lambda error: page.crashes.append(str(error)))
        yield page
        browser.close()


@contextmanager
def serving(settings, *arguments):
    """A `clickstream` command that serves until the block ends, and must then stop cleanly."""
    command = [sys.executable, "-m", "clickstream", *map(str, arguments)]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=settings.environment(), **options) as process:
        try:
            yield process
        finally:
            process.terminate()
    assert process.returncode == 0


def until_ready(process):
    """What the command printed on its way up."""
    printed = ""
    for line in process.stdout:
        printed += line
        if line.startswith("Ready"):
            return printed
    raise AssertionError(printed)
