"""Reads a file as `load` does, without a warehouse."""

import csv
import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pyarrow.parquet as pq

from clickstream.files.opening.finding import Finder
from clickstream.files.options import Options
from clickstream.files.reader import read


def read_file(content, name="export.csv", **options):
    """The topic, and (line, message) for each row. The file is written to the tests' scratch folder."""
    path = Path(name)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    (source,) = Finder(Path()).find([name])
    reading = read(source, Options(**options), Path())
    if reading is None:
        return None, []
    rows = [
        (line, message.decode(errors="surrogateescape"))
        for chunk in reading.chunks
        for line, message in chunk
    ]
    return reading.topic, rows


def messages(content, name="export.csv", **options):
    return [json.loads(message) for _, message in read_file(content, name, **options)[1]]


def story(name):
    """One day of a small shop, as a tracker or a shop system tells it."""
    return (Path(__file__).parent / "one_story" / name).read_text()


def saved(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def as_parquet(table):
    return saved(lambda file: pq.write_table(table, file))


def as_csv(rows, delimiter=","):
    """Rows, which need not have the same keys, under one header."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list({key: None for row in rows for key in row}), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def as_workbook(**sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(workbook.save)


def as_zip(members):
    def write(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    return saved(write)
