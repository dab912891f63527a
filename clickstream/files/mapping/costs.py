"""What the ad platforms' reports hold besides costs: totals, dashes for nothing, and counts with marks."""

import re
from dataclasses import replace
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from clickstream.files.blocks import NO_TEXT, Rows, first_true, matches, rewrite
from clickstream.files.options import Refusal
from clickstream.files.recognition import Naming

#: The first cell of a row of totals. A campaign may be named `Total look`.
TOTAL = r"(?i:(?:grand )?totale?s?|gesamt|итого|всего)(?:[\s\x{a0}]*:.*)?"
_GROUPED = r"\d{1,3}(?:[.'’]\d{3})+"


def without_totals(rows: Rows, naming: Naming) -> Rows:
    columns = [pc.if_else(pc.equal(column, "--"), NO_TEXT, column) for column in rows.columns]
    place = {name: rows.headers.index(header) for name, header in naming.found.items()}
    for number in place.keys() & {"clicks", "impressions"}:
        counts = columns[place[number]]
        columns[place[number]] = rewrite(
            counts, matches(counts, _GROUPED), lambda text: re.sub(r"\D", "", text)
        )

    labels = [columns[number] for number in {0, place.get("date", 0), place.get("campaign", 0)}]
    signs = [matches(column, TOTAL).fill_null(False) for column in labels]
    # Each row of a platform's report has a campaign, but for the totals.
    if naming.marked and "campaign" in place:
        signs.append(matches(columns[place["campaign"]], "[-—]").fill_null(True))
    rows = replace(rows, columns=columns).where(pc.invert(reduce(pc.or_, signs)))
    if place.keys() >= {"date", "last_date"}:
        _refuse_periods(rows, rows.columns[place["date"]], rows.columns[place["last_date"]])
    return rows


def _refuse_periods(rows: Rows, first_days: pa.Array, last_days: pa.Array) -> None:
    if (index := first_true(pc.not_equal(first_days, last_days))) is not None:
        raise Refusal(
            "the row covers several days. Export the report again, with a breakdown by day.",
            int(rows.lines[index]),
        )
