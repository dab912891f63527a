"""Follows a page: pastes each `sh` block into a lesson's shell, and compares the `text` block below it."""

import doctest
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from dataclasses import dataclass

_BLOCK = re.compile(
    r"^```sh\n(?P<commands>(?:.*\n)*?)```\n(?:\n```text\n(?P<shown>(?:.*\n)*?)```\n)?", re.MULTILINE
)
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_END = "end of block:"
_PATIENCE_SECONDS = 1800


@dataclass(frozen=True)
class Step:
    commands: str
    shown: str | None
    span: tuple[int, int]  # Of the shown output, in the page.

    @property
    def is_meant_to_fail(self):
        return self.commands.endswith("# fails\n")

    def shows(self, output):
        flags = doctest.ELLIPSIS | doctest.DONT_ACCEPT_TRUE_FOR_1
        return self.shown is None or doctest.OutputChecker().check_output(self.shown, output, flags)


def steps(text):
    return [Step(found["commands"], found["shown"], found.span("shown")) for found in _BLOCK.finditer(text)]


class Shell:
    def __init__(self, process):
        self._process = process

    def paste(self, commands):
        """The output, and how many of the commands failed."""
        if commands.endswith("# until Ctrl-C\n"):
            commands = f"""
                {commands.partition("#")[0]} > served.log 2>&1 &
                while kill -0 $! && ! grep -qs ^Ready served.log; do sleep 0.2; done
                cat served.log; kill $!; wait $!
            """
        self._process.stdin.write(
            "failed=0; trap 'failed=$((failed + 1))' ERR\n"
            f"{{ {commands}\n}} < /dev/null\necho {_END}$failed\n"
        )
        self._process.stdin.flush()
        output = ""
        for line in self._process.stdout:
            printed, end, failed = _COLOUR.sub("", line).partition(_END)
            if end:
                return output + printed, int(failed)
            output += printed.rstrip() + "\n"
        raise AssertionError(f"The shell ended:\n{output}")


@contextmanager
def lesson_shell(number, environment, cwd=None):
    command = [sys.executable, "-m", "clickstream", "lesson", str(number)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=environment, cwd=cwd, encoding="utf-8", **pipes) as process:
        watchdog = threading.Timer(_PATIENCE_SECONDS, process.terminate)
        watchdog.start()
        try:
            shell = Shell(process)
            shell.paste(":")  # Skips the greeting.
            yield shell
        finally:
            watchdog.cancel()
            process.communicate("")
    assert process.returncode == 0


def follow(page, shell, rewrite=False):
    """Run the page's blocks, but for the one that opens the shell, and return what differs from the page."""
    text, problems, fresh = page.read_text(encoding="utf-8"), [], []
    for step in steps(text):
        if step.commands.startswith("clickstream lesson"):
            continue
        output, failed = shell.paste(step.commands)
        if failed != step.is_meant_to_fail:
            problems.append(f"{step.commands}had {failed} failures:\n{output}")
            break
        if not step.shows(output):
            if rewrite and "..." not in step.shown:
                fresh.append((step.span, output))
            else:
                problems.append(f"{step.commands}should print:\n{step.shown}but printed:\n{output}")
    for (start, end), output in reversed(fresh):
        text = text[:start] + output + text[end:]
    if fresh:
        page.write_text(text, encoding="utf-8")
    return problems
