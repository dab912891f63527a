"""Writes seeds/generated/user_agent_rules.csv from the installed ua-parser, whose rules are under Apache-2.0.

pip install --upgrade ua-parser-builtins
python scripts/user_agent_rules.py > seeds/generated/user_agent_rules.csv
"""

import csv
import re
import sys
from collections.abc import Iterator

from ua_parser.user_agent_parser import OS_PARSERS, USER_AGENT_PARSERS


def translated(regex: re.Pattern[str], family: str | None, version: str | None) -> tuple[str, str, str]:
    """A rule in RE2's dialect. The library bounds its repeats against backtracking, which RE2 never does."""
    pattern = re.sub(r"\{([01]),\d{2,}\}", lambda bound: "*+"[int(bound[1])], regex.pattern)
    version = version or ("$2" if regex.groups > 1 else "")
    return f"(?:{pattern})", (family or "$1").replace("$", "\\"), version.replace("$", "\\")


def rows() -> Iterator[tuple[str | int, ...]]:
    yield "field", "position", "pattern", "family", "version"
    browsers = [
        (rule.user_agent_re, rule.family_replacement, rule.v1_replacement) for rule in USER_AGENT_PARSERS
    ]
    systems = [(rule.user_agent_re, rule.os_replacement, rule.os_v1_replacement) for rule in OS_PARSERS]
    for field, rules in [("browser", browsers), ("system", systems)]:
        for position, rule in enumerate(rules, 1):
            yield field, position, *translated(*rule)


if __name__ == "__main__":
    csv.writer(sys.stdout, lineterminator="\n").writerows(rows())
