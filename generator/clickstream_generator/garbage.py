"""Messages that no warehouse should accept.

They come on top of the good ones, so they lose no event. The collector stamps them like any other
message, which dates their rejection by the model day.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clickstream_generator import snowplow, text
from clickstream_generator.chance import Chance, Ints
from clickstream_generator.text import Text

_ID = "8d1f6c0e-52b7-4e39-a6d4-0c97b3e5f218"
_SCANNER = '"body": "GET /wp-login.php HTTP/1.1"'
_BAD_CLICK = (_SCANNER, '"click_id": "undefined"', '"click_id": null')
_ORDER = '"created_at": "2026-03-01 08:00:00", "updated_at": "2026-03-01 08:00:00"'

_KINDS = {
    "browser_events": (
        _SCANNER,
        '"event_id": "undefined", "event_timestamp": "2026-03-01 08:00:00", "event_type": "pageview"',
        f'"event_id": "{_ID}", "event_timestamp": "Invalid Date", "event_type": "pageview"',
        f'"event_id": "{_ID}", "event_timestamp": "1970-01-01 00:00:07", "event_type": "pageview"',
        f'"event_id": "{_ID}", "event_timestamp": "2099-01-01 00:00:00", "event_type": "pageview"',
    ),
    "location_events": (_SCANNER, '"event_id": "undefined", "page_url_path": "/"'),
    "device_events": _BAD_CLICK,
    "geo_events": _BAD_CLICK,
    "hits": (
        _SCANNER,
        '"WatchID": "1.23E+18", "ClientID": 7, "UTCEventTime": "2026-03-01 08:00:00"',
        '"WatchID": 7, "ClientID": "null", "UTCEventTime": "2026-03-01 08:00:00"',
        '"WatchID": 7, "ClientID": 7, "UTCEventTime": "0000-00-00 00:00:00"',
        '"WatchID": 7, "ClientID": 7, "UTCEventTime": "2026-03-01 08:00:00", "Sign": 0',
    ),
    "segment_events": (
        _SCANNER,
        '"type": "page", "anonymousId": "a", "timestamp": "2026-03-01T08:00:00.000Z"',
        f'"type": "page", "messageId": "{_ID}", "timestamp": "Invalid Date"',
        f'"type": "page", "messageId": "{_ID}", "timestamp": "1970-01-01T00:00:07.000Z"',
    ),
    "ga4_events": (
        _SCANNER,
        '"event_name": "page_view", "event_timestamp": "1.77235E+15"',
        '"event_name": "page_view", "event_timestamp": "7000000"',
    ),
    "orders": (
        f'"order_id": "", "status": "paid", "total": 100.00, {_ORDER}',
        f'"order_id": "TEST", "status": "paid", "total": "NaN", {_ORDER}',
    ),
}


_SNOWPLOW_KINDS = (("", "2026-03-01 08:00:00.000"), (_ID, "Invalid Date"), (_ID, "1970-01-01 00:00:07.000"))


def _garbage(chance: Chance, topic: str, moments: Ints) -> Text:
    def any_of(kinds: Sequence[str]) -> Text:
        return text.table(kinds).take(chance.below("kind of garbage", moments, len(kinds)))

    if topic == snowplow.TOPIC:
        event_id, time = map(any_of, zip(*_SNOWPLOW_KINDS, strict=True))
        fields = {
            "event_id": event_id,
            "derived_tstamp": time,
            "collector_tstamp": text.milliseconds(moments),
        }
        return text.join(*snowplow.line(fields))
    name, stamp = (
        ("receivedAt", text.iso) if topic == "segment_events" else ("received_at", text.microseconds)
    )
    return text.join("{", any_of(_KINDS[topic]), f', "{name}": "', stamp(moments), '"}')


def with_garbage(chance: Chance, share: float, topic: str, messages: Text, received_at: Ints) -> Text:
    """The messages, with a piece of garbage after about `share` of them."""
    after = np.flatnonzero(chance.happens(f"garbage in {topic}", received_at, share))
    if not len(after):
        return messages
    garbage = _garbage(chance, topic, received_at[after])
    order = np.insert(np.arange(len(messages)), after + 1, len(messages) + np.arange(len(after)))
    return pc.take(pa.concat_arrays([messages, garbage]), order)
