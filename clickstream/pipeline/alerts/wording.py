"""The text of a message. An error's own words can quote data, so only its code is ever given."""

import re

from clickstream.core.errors import one_line
from clickstream.pipeline.alerts.state import Kind, Message

#: The alert's title, the recovery's, and the way back. A gate's lines hold their own.
WORDS: dict[Kind, tuple[str, str, str]] = {
    "events": ("The events gate is closed", "The events gate is open again", "Its marts are held."),
    "money": ("The money gate is closed", "The money gate is open again", "Its marts are held."),
    "run": (
        "A run failed",
        "Runs succeed again",
        "The run's output has the error. Mend the cause and run `clickstream build`, which catches up.",
    ),
    "stale": (
        "A source is stale",
        "Every source is fresh again",
        "Check the producer, then `clickstream status`. What arrives late is applied to its own day.",
    ),
    "consumer": (
        "A consumer is sick",
        "Every consumer is healthy again",
        "`clickstream status` has the error. Messages wait in Kafka meanwhile, until its retention ends.",
    ),
    "anomaly": (
        "A day is unusual",
        "The newest day is usual again",
        "Check that day's releases and deliveries. dm.dq_anomalies has the figures.",
    ),
}
_MOST_LINES, _LONGEST_LINE = 10, 600
# Chats read markup and mentions even in plain text, so these become their full-width twins.
_HARMLESS = {ord(char): ord(char) + 0xFEE0 for char in "<>@*[]~|&#"} | {ord("`"): ord("'")}


def title(message: Message, prefix: str) -> str:
    alert, recovery, _ = WORDS[message.kind]
    return f"Clickstream{prefix and f' ({prefix})'}: {alert if message.lines else recovery}"


def body(message: Message) -> str:
    _, recovery, way_back = WORDS[message.kind]
    time = f"{message.at:%Y-%m-%d %H:%M} UTC"
    if not message.lines:
        return f"{recovery}. Seen at {time}."
    lines = message.lines[:_MOST_LINES]
    if more := len(message.lines) - len(lines):
        lines.append(f"And {more} more.")
    return "\n".join([*lines, way_back, f"Seen at {time}."])


def as_text(line: str) -> str:
    """A line that quotes data, such as an order's status, without addresses, links, markup or mentions."""
    line = re.sub(r"[\w.+%-]+@[\w-]+(\.[\w-]+)+", "(an e-mail address)", one_line(line[: 4 * _LONGEST_LINE]))
    return re.sub(r"(?i)\b(\w+://|www\.)[^\s,`]*", "(a link)", line).translate(_HARMLESS)[:_LONGEST_LINE]


def error_code(text: str) -> str:
    """ClickHouse's name for an error, in brackets and after a space, or nothing."""
    codes = re.findall(r"\. \(([A-Z][A-Z0-9_]{3,60})\)", text)
    return f" ({codes[-1]})" if codes else ""
