"""The failures that a user can act on."""

import re


class ClickstreamError(Exception):
    """A failure whose message names the cause. The command line prints it as one line and exits with 1."""


def one_line(text: str) -> str:
    """Fold a message into one line that a terminal shows as text, whatever input it quotes."""
    return printable(re.sub(r"\s*\n\s*", " ", text.strip()))


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would otherwise obey."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
