"""Turns advice for the command line into what can be done in Dagster."""

import re
from datetime import timedelta

from clickstream_generator.profile import FIRST_DATE

_ADVICE = {
    "pass --mix": "mix the two from a terminal, with `clickstream next-day --mix`",
    "--via direct": "`direct: true` in the launchpad",
    "`clickstream next-day --fault ...`": "launch the job `next_day` with it in `faults`",
}


def partition_of(day: int) -> str:
    return str(FIRST_DATE + timedelta(day))


def for_dagster(message: str) -> str:
    for option, advice in _ADVICE.items():
        message = message.replace(option, advice)
    return re.sub(
        r"`clickstream generate --day (\d+)`",
        lambda found: f"the partition {partition_of(int(found[1]))} of the asset `world`",
        message,
    )
