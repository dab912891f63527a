"""What the ad platforms' reports hold besides costs: totals, dashes for nothing, and counts with marks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clickstream.files.blocks import NO_TEXT, Rows, first_true, matches, rewrite
from clickstream.files.options import Refusal
from clickstream.files.recognition import Naming

#: The first cell of a row of totals. A campaign may be named `Total look`.
_TOTAL = r"(?i:(?:grand )?totale?s?|gesamt|итого|всего)(?:[\s\x{a0}]*:.*)?"
_GROUPED = r"\d{1,3}(?:[.'’]\d{3})+"


def campaign_rows(blocks: Iterable[Rows], naming: Naming, notes: list[str]) -> Iterator[Rows]:
    """The rows that are no totals. `notes` is told what was assumed, and what was left out."""
    if tags := [
        f"{name}={naming.constants[name]}" for name in naming.layout.defaults if name in naming.constants
    ]:
        notes.append(f"read as {naming.layout.name}, with {' and '.join(tags)}, which --set replaces")
    skipped: list[int] = []
    for rows in blocks:
        kept = _without_totals(rows, naming)
        skipped += np.setdiff1d(rows.lines, kept.lines).tolist()
        yield kept
    if skipped:
        notes.append(f"skipped as totals: {len(skipped):,} of its rows, the first being line {skipped[0]}")


def _without_totals(rows: Rows, naming: Naming) -> Rows:
    columns = [pc.if_else(pc.equal(column, "--"), NO_TEXT, column) for column in rows.columns]
    place = {name: rows.headers.index(header) for name, header in naming.found.items()}
    for name in place.keys() & {"clicks", "impressions"}:
        counts = columns[place[name]]
        columns[place[name]] = rewrite(
            counts, matches(counts, _GROUPED), lambda text: re.sub(r"\D", "", text)
        )

    labels = [columns[number] for number in {0, place.get("date", 0), place.get("campaign", 0)}]
    signs = [matches(column, _TOTAL).fill_null(False) for column in labels]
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
