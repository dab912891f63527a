"""Workbooks: Excel's, old and new, and OpenDocument's. A sheet is a table whose cells have types."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from clickstream.files.blocks import Rows
from clickstream.files.opening.tables import HEADER_LINES, Dialect, Score, header_rank, tidy
from clickstream.files.options import Refusal

_BLOCK_CELLS = 200_000


@contextmanager
def _opened(path: Path) -> Iterator[CalamineWorkbook]:
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            yield workbook
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in the reader's Rust is no Exception.
        raise Refusal(f"the workbook is damaged or has a password ({error}).") from None


def sheet_names(path: Path) -> list[str]:
    """The sheets of cells that a person who opens the workbook sees."""
    with _opened(path) as workbook:
        return [
            sheet.name
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]


class Sheet:
    #: Any cell may be text that a person typed, so numbers are written as text that reads one way.
    typed = False
    unit = "row"

    def __init__(self, path: Path, name: str, score: Score, decimal: str | None) -> None:
        with _opened(path) as workbook:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            cells = sheet.iter_rows() if sheet.height else ()
            rows = ([_as_text(cell, decimal) for cell in row] for row in cells)
            head = [[cell.strip() for cell in row] for row in itertools.islice(rows, HEADER_LINES)]
        index = max(range(len(head)), key=lambda row: header_rank(head[row], row, score), default=0)
        self.line = index + 1
        self.headers = head[index] if head else []
        self._rows = itertools.chain(head[self.line :], rows)

    def blocks(self, dialect: Dialect) -> Iterator[Rows]:
        line = self.line + 1
        while block := list(itertools.islice(self._rows, _BLOCK_CELLS // len(self.headers) + 1)):
            columns = [pa.array(cells, pa.string()) for cells in zip(*block, strict=True)]
            yield tidy(Rows(self.headers, columns, np.arange(len(block)) + line), trim=dialect.trim)
            line += len(block)


def _as_text(cell: Any, decimal: str | None) -> str:
    """A cell as a spreadsheet shows it: 15 digits, so that a longer id is seen to have lost some."""
    if isinstance(cell, float):
        text = f"{cell:.15G}"
        text += "0" * (text[-4:-3] == ".")
        return text.replace(".", ",") if decimal == "comma" else text
    if isinstance(cell, datetime):
        # Days are stored as fractions, which can miss a whole second by a little.
        moment = min(cell, datetime(9999, 1, 1)) + timedelta(microseconds=500)
        return moment.isoformat(" ", "milliseconds").removesuffix(".000")
    return str(cell)
