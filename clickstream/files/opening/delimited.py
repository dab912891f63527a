"""CSV and TSV: finds the header and the delimiter, then reads blocks with Arrow and numbers their lines."""

import csv
import itertools
import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from clickstream.delivery import MAX_MESSAGE_BYTES
from clickstream.files.blocks import Rows, bytes_of, first_true, rewrite, too_large
from clickstream.files.opening.tables import HEADER_LINES, Dialect, Score, header_rank, tidy
from clickstream.files.opening.text import not_text
from clickstream.files.options import Refusal, Unrecognised

DELIMITERS = "\t;,|"
#: Arrow takes only UTF-8, so a byte that is not passes through it as a private-use character.
_AS_PRIVATE = {0xDC00 + byte: 0x10FE00 + byte for byte in range(128, 256)}
_AS_SURROGATE = {private: surrogate for surrogate, private in _AS_PRIVATE.items()}
_PRIVATE = r"[\x{10FE80}-\x{10FEFF}]"
_OPEN_QUOTE = "a quote opens in this row and is not closed. The file is cut short, or the quote is a stray."


class Delimited:
    """A delimited text file whose header has been found."""

    typed = False
    unit = "line"

    def __init__(self, head: str, rest: Iterator[str], score: Score, encoding: str) -> None:
        self.line, end, self.delimiter, self.headers = _find_header(head, score)
        self._encoding = encoding
        if re.search("[\udc80-\udcff]", "".join(self.headers)):
            raise not_text(encoding, self.line)
        self._first_line = end + 1
        self._texts = itertools.chain(head.split("\n", end)[end:], rest)

    def blocks(self, dialect: Dialect) -> Iterator[Rows]:
        quoted = dialect.quoted or self.delimiter != "\t"
        line, carried = self._first_line, ""
        for text in itertools.chain(self._texts, ["\n"]):
            whole, newline, partial = (carried + text).rpartition("\n")
            unfinished = ""
            if newline:
                rows, next_line = self._parse(whole, line, quoted=quoted)
                if open_lines := line + whole.count("\n") + 1 - next_line:
                    unfinished = "\n".join(whole.rsplit("\n", open_lines)[-open_lines:]) + "\n"
                line = next_line
                yield tidy(self._without_bytes(rows, dialect.binary), trim=dialect.trim)
            carried = unfinished + partial
            if len(carried) > MAX_MESSAGE_BYTES:
                cause = too_large(line).cause + (" Or " + _OPEN_QUOTE if unfinished else "")
                raise Refusal(cause, line)
        if carried:
            raise Refusal(_OPEN_QUOTE, line)

    def _parse(self, text: str, line: int, *, quoted: bool) -> tuple[Rows, int]:
        """The rows of whole lines, and the first line that is left over because a quote is still open."""
        # A blank row is added. The last record is that row, or else the unfinished one that swallowed it.
        try:
            text.encode()
        except UnicodeEncodeError:
            text = text.translate(_AS_PRIVATE)
        data = ((self._mend_quotes(text) if quoted else text) + "\n\n").encode()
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
                quote_char='"' if quoted else False,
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
        rows = Rows(self.headers, [column[: len(kept)] for column in columns], kept)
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

    def _without_bytes(self, rows: Rows, binary: frozenset[str]) -> Rows:
        """Write the columns of raw bytes in hexadecimal. Any other must be text."""
        faults = []
        for number, (header, column) in enumerate(zip(rows.headers, rows.columns, strict=True)):
            if header in binary:
                rows.columns[number] = rewrite(column, column.is_valid(), _hexadecimal)
            elif b"\xf4" in bytes_of(column):
                faults.append(first_true(pc.match_substring_regex(column, _PRIVATE)))
        if places := [index for index in faults if index is not None]:
            raise not_text(self._encoding, int(rows.lines[min(places)]))
        return rows


def _hexadecimal(cell: str) -> str:
    return cell.translate(_AS_SURROGATE).encode(errors="surrogateescape").hex()


def _find_header(head: str, score: Score) -> tuple[int, int, str, list[str]]:
    """The likeliest header: its first and last line, its delimiter and its cells."""
    # Before Python 3.11, csv refuses a NUL.
    lines = [line.replace("\0", " ") + "\n" for line in head.split("\n", HEADER_LINES)[:HEADER_LINES]]
    candidates = []
    for delimiter, start in itertools.product(DELIMITERS, range(len(lines))):
        reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=delimiter != "\t")
        try:
            cells = [cell.strip() for cell in next(reader)]
        except csv.Error:
            continue
        found = start + 1, start + reader.line_num, delimiter, cells
        candidates.append((header_rank(cells, start, score), found))
    _, header = max(candidates, key=lambda candidate: candidate[0], default=(None, (1, 1, ",", [])))
    if not header[3]:
        if len(lines[0]) > MAX_MESSAGE_BYTES:
            raise too_large(1)
        raise Unrecognised("there is no header row.", 1)
    return header
