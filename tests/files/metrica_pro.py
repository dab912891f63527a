"""Hits in the columns of Metrica Pro's export, written to files by ClickHouse itself."""

import subprocess
import sys
from pathlib import Path

FORMATS = ("TSVWithNames", "CSVWithNames", "JSONEachRow", "Parquet")
_HITS = r"""
select
    toUInt64(18446744073709551000 + n) as WatchID, toUInt32(1) as HitVersion, toInt8(1) as Sign,
    toDateTime('2026-03-05 10:00:00', 'UTC') + n as UTCEventTime, toDate(UTCEventTime) as EventDate,
    toUInt64(5) as CounterUserIDHash, toUInt64(1771234567890123456) as FirstPartyCookie,
    ['"Men\'s\tshoes', 'C:\\new', 'Каталог'][n] as Title, 'https://shop.example/a' as URL,
    toUInt32(3405803783) as ClientIP, IPv6StringToNum('::ffff:203.0.34.9') as ClientIP6,
    toUInt32(6) as UserAgent, 'chrome' as UserAgentStr, toUInt16(390) as ResolutionWidth,
    toUInt8(1) as IsMobile, toUInt8(n = 2) as IsTablet, toUInt8(n = 1) as IsPageView,
    toUInt8(n = 3) as IsLink,
    'ad' as TrafficSourceStrID, [toUInt32(7)] as GoalsReached, ['it\'s', 'C:\\new'] as `ParsedParams.Key1`,
    if(n = 2, '[{"purchase":{"actionField":{"id":"P-1","revenue":19.99},'
        || '"products":[{"id":"A","name":"1/2\\" pipe"}]}}]', '') as Ecommerce
from (select toUInt8(number + 1) as n from numbers(3))
"""


def exports(folder):
    """Format -> the file's bytes. The engine that this needs runs in a process of its own."""
    script = (
        "import chdb, sys\nfor f in sys.argv[2:]: open(f, 'wb').write(chdb.query(sys.argv[1], f).bytes())"
    )
    subprocess.run([sys.executable, "-c", script, _HITS, *FORMATS], cwd=folder, check=True)
    return {name: Path(folder, name).read_bytes() for name in FORMATS}
