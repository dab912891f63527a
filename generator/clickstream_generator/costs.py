"""The ad platforms: each reports a day's spend just before midnight, and restates it the next morning."""

import json
from collections.abc import Iterator

import numpy as np

from clickstream_generator import text
from clickstream_generator.audience import LINKS
from clickstream_generator.catalog import CURRENCY
from clickstream_generator.chance import Chance, Ints
from clickstream_generator.text import Text
from clickstream_generator.timeline import HOUR, MINUTE, Timeline, date_of
from clickstream_generator.visits import draw_visits

TOPIC = "ad_costs"

#: By medium: kopecks for a click, and impressions for one. Display costs more than it brings.
_PRICES = {"cpc": (38_00, 14), "paid_social": (42_00, 90), "display": (55_00, 400)}
#: Clicks for each visit. Some people leave before the page has loaded.
_PROVISIONAL, _FINAL = 1.02, 1.1


def _report(chance: Chance, timeline: Timeline, day: int, clicks_per_visit: float) -> Iterator[str]:
    visits = np.bincount(draw_visits(chance, timeline, timeline.visits_of(day)).link, minlength=len(LINKS))
    mood = 0.85 + 0.3 * chance.uniform("auction", day * len(LINKS) + np.arange(len(LINKS)))
    for link, came, factor in zip(LINKS, visits.tolist(), mood.tolist(), strict=True):
        if link.kind == "ad" and came:
            (price, shown), clicks = _PRICES[link.utm[1]], int(came * clicks_per_visit)
            row = {
                "date": str(date_of(day)),
                **dict(zip(("source", "medium", "campaign"), link.utm, strict=False)),
            }
            spend = {"cost": int(clicks * price * factor) / 100, "currency": CURRENCY}
            yield json.dumps(row | spend | {"clicks": clicks, "impressions": clicks * shown})


def draw_costs(chance: Chance, timeline: Timeline, day: int) -> tuple[Text, Ints]:
    """The day's messages, and when each is received."""
    reports = [(day - 1, _FINAL, timeline.midnight(day) + 9 * HOUR)] if day else []
    reports.append((day, _PROVISIONAL, timeline.midnight(day + 1) - 10 * MINUTE))
    sent = [(row, at) for about, rate, at in reports for row in _report(chance, timeline, about, rate)]
    received_at = np.array([at for _, at in sent], np.int64)
    rows = text.table(row.removesuffix("}") for row, _ in sent)
    return text.join(rows, ', "received_at": "', text.microseconds(received_at), '"}'), received_at
