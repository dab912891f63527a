"""The fields of each topic, and the matching of a file's headers to them."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import lru_cache

from clickstream.core.errors import ClickstreamError
from clickstream.files.options import Options, Refusal, shown


class Kind(Enum):
    """How a field may be misspelt on its way through a spreadsheet."""

    TEXT = auto()
    ID = auto()
    INTEGER = auto()
    FLAG = auto()
    MONEY = auto()
    DEGREES = auto()
    #: A time that is read in the zone of its load.
    TIME = auto()
    #: A date, or a time that is UTC by definition.
    UTC_TIME = auto()
    #: A local time that fills a UTC field, and so must carry its offset.
    LOCAL_TIME = auto()
    LIST = auto()
    MONEY_LIST = auto()


def _fields(**names: str) -> dict[str, Kind]:
    kinds = {name: Kind[kind.upper()] for kind, listed in names.items() for name in listed.split()}
    return kinds | {"received_at": Kind.TIME}


FIELDS = {
    "browser_events": _fields(
        id="event_id click_id",
        time="event_timestamp",
        text="event_type browser_name browser_user_agent browser_language",
        integer="version",
        list="purchase_id product_ids",
        money_list="purchase_revenue",
    ),
    "location_events": _fields(
        id="event_id",
        text="page_url page_url_path referer_url referer_medium "
        "utm_source utm_medium utm_campaign utm_content",
    ),
    "device_events": _fields(
        id="click_id user_domain_id user_custom_id",
        text="device_type os os_name os_timezone",
        flag="device_is_mobile",
    ),
    "geo_events": _fields(
        id="click_id",
        degrees="geo_latitude geo_longitude",
        text="geo_country geo_timezone geo_region_name ip_address",
    ),
    "hits": _fields(
        id="WatchID ClientID VisitID",
        utc_time="UTCEventTime EventDate",
        integer="HitVersion Sign CounterID ClientTimeZone BrowserMajorVersion DeviceCategory "
        "ScreenWidth ScreenHeight RegionCountryID RegionCityID YCLID",
        flag="HasGCLID",
        text="EventType URL Referer Title UTMSource UTMMedium UTMCampaign UTMContent UTMTerm "
        "LastTrafficSource Browser BrowserLanguage OperatingSystem OperatingSystemRoot "
        "MobilePhoneModel IPAddress RegionCountry RegionCity ecommerce",
        list="GoalsReached ParsedParamsKey1 purchaseID purchaseCurrency purchaseCoupon "
        "productID productName productCategory productQuantity productEventType",
        money_list="purchaseRevenue productPrice",
    ),
    "orders": _fields(
        id="order_id user_id",
        text="status currency",
        time="created_at updated_at",
        utc_time="snapshot_date",
        money="items_total discount delivery total",
        list="items",
    ),
}

#: Without these ODS would reject every row.
REQUIRED = {
    "browser_events": ("event_id", "event_timestamp"),
    "location_events": ("event_id",),
    "device_events": ("click_id",),
    "geo_events": ("click_id",),
    "hits": ("WatchID", "ClientID", "UTCEventTime"),
    "orders": ("order_id", "status", "created_at", "total"),
}


@lru_cache(maxsize=4096)
def fold(header: str) -> str:
    """A header without its case, spaces and punctuation, so that `Order ID` is `order_id`."""
    return re.sub(r"[\W_]+", "", header.casefold()) or header.strip()


def parse_mapping(pairs: Iterable[str]) -> dict[str, str]:
    """Read `--map field=column` options."""
    known = {name for fields in FIELDS.values() for name in fields}
    mapping: dict[str, str] = {}
    for pair in pairs:
        name, _, column = (part.strip() for part in pair.partition("="))
        if name not in known or not column or name in mapping:
            raise ClickstreamError(
                f"--map {pair!r} must name one of our fields, once, and then your column: --map total=Sum."
            )
        mapping[name] = column
    return mapping


class Naming:
    """Finds a topic's fields among a file's headers."""

    def __init__(self, topic: str, mapping: dict[str, str]) -> None:
        self.topic = topic
        self.mapping = {name: column for name, column in mapping.items() if name in FIELDS[topic]}
        self.kinds = dict(FIELDS[topic])
        if fold(self.mapping.get("UTCEventTime", "UTCEventTime")) != fold("UTCEventTime"):
            self.kinds["UTCEventTime"] = Kind.LOCAL_TIME
        taken = {fold(column) for column in self.mapping.values()}
        self._fields: dict[str, list[str]] = {}
        for name in self.kinds:
            if name in self.mapping or fold(name) not in taken:
                self._fields.setdefault(fold(self.mapping.get(name, name)), []).append(name)

    def fields(self, header: str) -> list[str]:
        """The fields that a column fills: usually one, none for a column that is not ours."""
        return self._fields.get(fold(header), [])

    def keys(self, header: str) -> list[str]:
        """A column's keys in the message. One that is not ours is kept, under a key that ODS ignores."""
        return self.fields(header) or [f"{header} (not mapped)" if header in self.kinds else header]

    def found(self, headers: Iterable[str]) -> set[str]:
        return {name for header in headers for name in self.fields(header)}

    def require(self, headers: Sequence[str]) -> None:
        """Refuse headers that lack a required field or a column named by `--map`."""
        found = self.found(headers)
        missing = [name for name in (*self.mapping, *REQUIRED[self.topic]) if name not in found]
        if not missing:
            return
        has = f"The file has {listed(headers)}"
        if missing[0] in self.mapping:
            raise Refusal(f"there is no column {shown(self.mapping[missing[0]])} for {missing[0]}. {has}.")
        raise Refusal(
            f"{self.topic} needs {', '.join(missing)}. {has}; name the column with --map {missing[0]}=COLUMN."
        )


def listed(headers: Sequence[str]) -> str:
    """The first few headers, for a message."""
    return ", ".join(map(shown, headers[:12])) + (f" and {len(headers) - 12} more" if headers[12:] else "")


def choose_topic(headers: Sequence[str], options: Options) -> str:
    """The topic that the user or the file's name gave, else the one with most fields among the headers."""
    if options.topic:
        return options.topic
    scores = sorted((len(Naming(topic, options.mapping).found(headers)), topic) for topic in FIELDS)
    (second, _), (best, topic) = scores[-2:]
    if best == second:
        raise Refusal(
            f"neither its name nor its fields ({listed(headers) or 'none'}) say what it holds. "
            "Pass --topic, and --map FIELD=COLUMN for headers other than ours."
        )
    return topic
