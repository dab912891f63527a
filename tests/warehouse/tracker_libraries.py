"""Messages that the trackers' own libraries make."""

import gzip
import json
import threading
from datetime import datetime, timedelta, timezone
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import rudderstack.analytics
import segment.analytics
from snowplow_analytics_sdk import event_transformer

from tests.warehouse.tracker_cases import READ

_ORDER = {"order_id": "A-1", "revenue": 25.5, "products": [{"sku": "MUG", "price": 25.5, "quantity": 1}]}
_URL = "https://shop.example/café"
#: Type, cookie, URL, orders, amounts, products and time of the calls below.
SEGMENT_CALLS = [
    ("identify", "cookie", None, [], [], [], "2026-03-01 10:00:00.000000"),
    ("page", "cookie", _URL, [], [], [], "2026-03-01 10:00:01.000000"),
    ("screen", "cookie", None, [], [], [], "2026-03-01 10:00:02.000000"),
    ("Order Completed", None, None, ["A-1"], [25.5], ["MUG"], "2026-03-01 10:00:03.000000"),
    ("group", "cookie", None, [], [], [], "2026-03-01 10:00:04.000000"),
]


def _make_calls(client, user):
    berlin = timezone(timedelta(hours=1))
    at = ({"timestamp": datetime(2026, 3, 1, 11, 0, second, tzinfo=berlin)} for second in range(5))
    client.identify(user_id=user, traits={"plan": "gold"}, anonymous_id="cookie", **next(at))
    client.page(user_id=user, name="Café", properties={"url": _URL}, anonymous_id="cookie", **next(at))
    client.screen(user_id=user, name="Basket", anonymous_id="cookie", **next(at))
    client.track(user_id=user, event="Order Completed", properties=_ORDER, **next(at))
    client.group(user_id=user, group_id="acme", anonymous_id="cookie", **next(at))


def sent_by_libraries():
    """The calls that Segment's and RudderStack's clients post to a collector on loopback."""
    calls = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            is_packed = self.headers["Content-Encoding"] == "gzip"
            calls.extend(json.loads(gzip.decompress(body) if is_packed else body)["batch"])
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Collector) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for user, library in {"segment": segment.analytics, "rudder": rudderstack.analytics}.items():
            _make_calls(
                library.Client("key", host=f"http://127.0.0.1:{server.server_port}", sync_mode=True), user
            )
        server.shutdown()
    return calls


def snowplow_lines():
    """Our cases under other ids, and a line in which every field that the SDK knows has a value of its own."""
    readers = {
        event_transformer.convert_string: lambda place: f"value {place}",
        event_transformer.convert_tstamp: lambda place: f"2026-03-01 10:00:00.{place:03}",
        event_transformer.convert_int: str,
        event_transformer.convert_double: str,
        event_transformer.convert_bool: lambda _: "1",
    }
    kinds = [kind for _, kind in event_transformer.ENRICHED_EVENT_FIELD_TYPES]
    full = "\t".join(readers.get(kind, lambda _: "")(place) for place, kind in enumerate(kinds))
    ours = [(name, body) for name, (((_, body),), _) in READ.items() if isinstance(body, str)]
    return [full, *(body.replace(name, f"copy of {name}") for name, body in ours if "odd" not in name)]


def sdk_json(line):
    event = event_transformer.transform(line)
    return event | {"event_id": f"sdk {event['event_id']}"}
