"""Writes damaged files, and reads each under a memory cap: `python -m tests.files.fuzzing SEED FOLDER`.

It leaves in FOLDER/accepted those that are not refused, and fails on any fault that is no clear refusal.
"""

import gzip
import json
import random
import resource
import sys
from pathlib import Path

import pyarrow as pa

from clickstream.core.errors import ClickstreamError
from clickstream.files.opening.finding import Finder
from clickstream.files.options import Options, Refusal
from clickstream.files.reader import read
from tests.files.logs_api import EXPORT
from tests.files.reading import as_csv, as_parquet, as_workbook, as_zip, story

CASES = 400
MEMORY_BYTES = 2**30
ZONE = "UTC"
TOKENS = [
    *(
        b"",
        b'"',
        b"\\",
        b"\0",
        b"\xff",
        b"\xef\xbb\xbf",
        b"\r",
        b"\n",
        b"\t",
        b",",
        b";",
        b"{",
        b"}",
        b"[",
        b"]",
    ),
    *(
        b"null",
        b"true",
        b"NaN",
        b"-1",
        b"0",
        b"1e400",
        b"9" * 5000,
        b"18446744073709551616",
        b"1,234",
        b"[{}]",
    ),
    *(
        b"14/03/2026",
        b"2099-01-01",
        b"0000-00-00",
        b"\\ud83d",
        b"'); drop table x; --",
        b"{{ 1/0 }}",
        b"\x1b[2J",
    ),
    *(b"[" * 3000, b"[" * 900 + b"]" * 900, b"x" * 70_000, b'{"batch":[1,[],{}]}', b"refund", "٣".encode()),
]
VALUES = [
    None,
    True,
    -1,
    1e300,
    "",
    " ",
    "-5",
    "refund",
    "\ud83d",
    [],
    {},
    [None],
    [{}],
    {"a": [1]},
    "x" * 70_000,
]
_ITEMS = [
    {
        "order_id": order,
        "status": "paid",
        "created_at": "2026-03-01 10:00",
        "sku": sku,
        "qty": qty,
        "price": "9.90",
    }
    for order, sku, qty in [("1", "A", "2"), ("1", "B", "1"), ("2", "A", "1"), ("1", "A", "-1")]
]
_PRO = {
    "WatchID": 1,
    "FirstPartyCookie": 2,
    "UTCEventTime": 1772359200,
    "IsPageView": 0,
    "ClientIP": 3,
    "IsMobile": 1,
}
_PRO |= {"Ecommerce": '[{"purchase": {"actionField": {"id": 1}, "products": [{"id": 2}]}}]'}
RECORDS = [
    _ITEMS,
    [_PRO, _PRO | {"WatchID": 2}],
    json.loads(story("woocommerce_orders.json")),
    *(list(map(json.loads, story(name).splitlines())) for name in ("segment.jsonl", "ga4.jsonl")),
]
TEXTS = [EXPORT, story("shopify_orders.csv"), story("snowplow_enriched.tsv")]


def retyped(value, chance):
    """The same structure, with a value of another type here and there."""
    if isinstance(value, dict | list) and chance.random() > 0.03:
        if isinstance(value, list):
            return [retyped(item, chance) for item in value]
        return {key: retyped(item, chance) for key, item in value.items()}
    return chance.choice(VALUES) if chance.random() < 0.05 else value


def saved_somehow(records, chance):
    match chance.randrange(7):
        case 0:
            return as_csv(records, chance.choice(",;\t")).encode()
        case 1:
            return as_parquet(pa.Table.from_pylist(records))
        case 2:
            return as_workbook(Sheet=[list(records[0]), *(list(map(str, row.values())) for row in records)])
        case 3:
            return json.dumps([retyped(row, chance) for row in records], indent=1).encode()
        case 4:
            return json.dumps({"batch": retyped(records, chance)}).encode()
    return "\n".join(json.dumps(retyped(row, chance)) for row in records).encode()


def damaged(data, chance):
    for _ in range(chance.choice([0, 1, 1, 2, 5])):
        at = chance.randrange(len(data) + 1)
        end = at + chance.choice([0, 0, 1, 4, 30, len(data)])
        data = data[:at] + chance.choice([*TOKENS, chance.randbytes(3), data[at:end] * 2]) + data[end:]
    return data


def cases(seed):
    chance = random.Random(seed)
    for _ in range(CASES):
        is_text = chance.random() < 0.3
        data = chance.choice(TEXTS).encode() if is_text else saved_somehow(chance.choice(RECORDS), chance)
        data = damaged(data, chance)
        if chance.random() < 0.15:
            data = damaged(chance.choice([gzip.compress(data), as_zip({"a.csv": data})]), chance)
        yield data
    # A megabyte that unpacks to one line longer than the cap, and a sheet whose two cells span 17 billion.
    yield gzip.compress(b'{"WatchID": "') + gzip.compress(b"x" * 2**24) * 80
    yield as_workbook(Sheet=[["a"], *[[]] * 100_000, {16_384: "b"}])


def is_accepted(path, scratch):
    try:
        for source in Finder(scratch).find([str(path)]):
            reading = read(source, Options(timezone=ZONE), scratch)
            if not (reading and sum(len(chunk.lines) for chunk in reading.chunks)):
                return False
    except (Refusal, ClickstreamError):
        return False
    return True


def main(seed, folder):
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    for name in ("accepted", "refused", "scratch"):
        (folder / name).mkdir()
    for number, data in enumerate(cases(seed)):
        path = folder / str(number)
        path.write_bytes(data)
        print(path, flush=True)
        path.rename(folder / ("accepted" if is_accepted(path, folder / "scratch") else "refused") / path.name)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
