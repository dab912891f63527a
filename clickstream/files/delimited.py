"""CSV and TSV: finds the header and the delimiter, then reads blocks with Arrow and numbers their lines."""

import csv
import itertools
import re
from collections.abc import Iterator
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from clickstream.delivery import MAX_MESSAGE_BYTES
from clickstream.files import metrica
from clickstream.files.fields import FIELDS, Naming
from clickstream.files.options import Options, Refusal
from clickstream.files.rows import NO_TEXT, Rows, first_true, too_large

DELIMITERS = "\t;,|"
#: How far below a title the header may stand.
HEADER_LINES = 50
_NULLS = pa.array(["", "\\N", "NULL"])
_OPEN_QUOTE = "a quote opens in this row and is not closed. The file is cut short, or the quote is a stray."


class Delimited:
    """A delimited text file whose header has been found."""

    typed = False

    def __init__(self, head: str, rest: Iterator[str], options: Options) -> None:
        self.line, end, self.delimiter, self.headers = _find_header(head, options)
        self._first_line = end + 1
        self._texts = itertools.chain(head.split("\n", end)[end:], rest)
        # The Logs API writes for machines: a space at the edge of a cell is data.
        self._trim = not metrica.is_escaped(self.headers)

    def blocks(self) -> Iterator[Rows]:
        line, carried = self._first_line, ""
        for text in itertools.chain(self._texts, ["\n"]):
            whole, newline, partial = (carried + text).rpartition("\n")
            unfinished = ""
            if newline:
                rows, next_line = self._parse(whole, line)
                if open_lines := line + whole.count("\n") + 1 - next_line:
                    unfinished = "\n".join(whole.rsplit("\n", open_lines)[-open_lines:]) + "\n"
                line = next_line
                yield self._tidy(rows)
            carried = unfinished + partial
            if len(carried) > MAX_MESSAGE_BYTES:
                cause = too_large(line).cause + (" Or " + _OPEN_QUOTE if unfinished else "")
                raise Refusal(cause, line)
        if carried:
            raise Refusal(_OPEN_QUOTE, line)

    def _parse(self, text: str, line: int) -> tuple[Rows, int]:
        """The rows of whole lines, and the first line that is left over because a quote is still open."""
        # A blank row is added. The last record is that row, or else the unfinished one that swallowed it.
        data = (self._mend_quotes(text) + "\n\n").encode()
        names = [str(number) for number in range(len(self.headers))]
        odd: dict[int, pyarrow.csv.InvalidRow] = {}

        def set_aside(row: pyarrow.csv.InvalidRow) -> str:
            odd[row.number - 1] = row
            return "skip"

        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
            pyarrow.csv.ParseOptions(
                delimiter=self.delimiter,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
        columns = [column.combine_chunks() for column in table.columns]
        regular = np.ones(len(table) + len(odd), bool)
        regular[list(odd)] = False
        heights = np.ones(len(regular), np.int64)
        multiline = len(regular) != data.count(b"\n")
        if multiline:
            heights[regular] += sum(pc.count_substring(column, "\n").to_numpy() for column in columns)
            heights[list(odd)] += np.array([row.text.count("\n") for row in odd.values()], np.int64)
        lines = line + np.cumsum(heights) - heights
        for index, row in odd.items():
            if index < len(lines) - 1 and not self._is_remark(row.text):
                raise Refusal(
                    f"the row has {row.actual_columns} cells and the header {len(names)}. "
                    f"A value that holds {self.delimiter!r} or a line break must be in double quotes.",
                    int(lines[index]),
                )
        kept = lines[:-1][regular[:-1]]
        rows = Rows([column[: len(kept)] for column in columns], kept)
        if multiline:
            self._refuse_swallowed_rows(rows)
        return rows, int(lines[-1])

    def _mend_quotes(self, text: str) -> str:
        """Arrow would keep the quotes of `a, "b"` and drop those of `"Rose" shop`. Neither is meant."""
        if '"' not in text:
            return text
        mark = re.escape(self.delimiter) if self.delimiter == "|" else self.delimiter
        plain = f'[^"{mark}\\n]'
        padded = rf'({mark}) +("{plain})'
        literal = rf'(?m)(^|{mark})("{plain}(?:{plain}|"")*" *[^"{mark}\n ][^{mark}\n]*)'
        # RE2 finds that there is nothing to mend many times faster than `re` does.
        if pc.match_substring_regex(pa.scalar(text), f"{padded}|{literal}").as_py():
            text = re.sub(padded, r"\1\2", text)
            text = re.sub(literal, lambda match: match[1] + '"' + match[2].replace('"', '""') + '"', text)
        return text

    def _is_remark(self, text: str) -> bool:
        """Whether a row of the wrong width holds no data: it is blank, a comment or an end-of-file mark."""
        return not text.strip(f' \t"\x1a\xa0{self.delimiter}') or (
            text.startswith("#") and self.delimiter not in text
        )

    def _refuse_swallowed_rows(self, rows: Rows) -> None:
        """Two stray quotes in one column make a well-formed cell of all the rows between them."""
        width = len(self.headers) - 1
        for column in rows.columns:
            breaks = pc.count_substring(column, "\n")
            marks = pc.count_substring(column, self.delimiter)
            suspect = pc.and_(pc.greater(breaks, 0), pc.equal(marks, pc.multiply(breaks, width)))
            for index in pc.indices_nonzero(suspect).to_pylist():
                # Prose has a comma here and there too, but a space after it.
                if width > 2 and f"{self.delimiter} " not in column[index].as_py():
                    raise Refusal(
                        "a quote opens in this row and takes in the rows after it. Remove it or double it.",
                        int(rows.lines[index]),
                    )

    def _tidy(self, rows: Rows) -> Rows:
        """Trim the cells, and drop blank rows and the repeated headers of files joined end to end."""
        trimmed = [pc.utf8_trim_whitespace(column) if self._trim else column for column in rows.columns]
        columns = [pc.if_else(pc.is_in(column, _NULLS), NO_TEXT, column) for column in trimmed]
        keep = reduce(pc.or_, (column.is_valid() for column in columns))
        repeated = pc.ends_with(trimmed[-1], self.headers[-1])
        if first_true(repeated) is not None:
            same = (
                pc.equal(column, header) for column, header in zip(trimmed[1:], self.headers[1:], strict=True)
            )
            keep = pc.and_not(keep, reduce(pc.and_, same, pc.match_substring(trimmed[0], self.headers[0])))
        return Rows(columns, rows.lines).where(keep)


def _find_header(head: str, options: Options) -> tuple[int, int, str, list[str]]:
    """The row with most of our fields, else the widest: its first and last line, delimiter and cells."""
    lines = [line + "\n" for line in head.split("\n", HEADER_LINES)[:HEADER_LINES]]
    namings = [Naming(topic, options.mapping) for topic in ([options.topic] if options.topic else FIELDS)]
    candidates = []
    for delimiter, start in itertools.product(DELIMITERS, range(len(lines))):
        reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=delimiter != "\t")
        try:
            cells = [cell.strip() for cell in next(reader)]
        except csv.Error:
            continue
        names = [metrica.field_name(cell) for cell in cells]
        score = max(len(naming.found(names)) for naming in namings), sum(map(_is_word, cells)), -start
        candidates.append((score, (start + 1, start + reader.line_num, delimiter, cells)))
    _, header = max(candidates, key=lambda candidate: candidate[0], default=(None, (1, 1, ",", [])))
    if not header[3]:
        raise too_large(1) if len(lines[0]) > MAX_MESSAGE_BYTES else Refusal("there is no header row.", 1)
    return header


def _is_word(cell: str) -> bool:
    return any(map(str.isalpha, cell))
