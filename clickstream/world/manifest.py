"""The manifest in `meta.manifest`: which days of which world were played, and what they held."""

from __future__ import annotations

import itertools
import json
from dataclasses import asdict, dataclass
from datetime import datetime, timezone
from hashlib import md5
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from clickstream.core.errors import ClickstreamError
from clickstream.delivery import INVENTED_LOAD
from clickstream.warehouse.connection import Warehouse
from clickstream.world.options import ANOTHER_WORLD
from clickstream_generator.profile import Faults, Incidents, Profile, WorldError

if TYPE_CHECKING:
    from clickstream_generator.manifest import DayManifest
    from clickstream_generator.world import Day


def load_id(day: int) -> str:
    """What marks a day's messages in STG."""
    return f"{INVENTED_LOAD}{day}"


def client_md5(client_id: str) -> str:
    """The manifest holds no client id, so `erase` has nothing to take out of it."""
    return md5(client_id.encode(), usedforsecurity=False).hexdigest().upper()


@dataclass(frozen=True)
class PlayedDay:
    """A row of `meta.manifest_v`."""

    day: int
    finished: bool
    incidents: Incidents
    left_bound: datetime
    right_bound: datetime
    messages: int
    events: int
    visits: int
    content_hash: str
    total_events: int
    total_visits: int
    total_visitors: int
    total_users: int

    @property
    def name(self) -> str:
        return f"day {self.day} ({self.left_bound.date()})"


@dataclass(frozen=True)
class Manifest:
    profile: Profile | None
    """None until a first day is begun."""
    days: dict[int, PlayedDay]
    """In order, unfinished ones included."""

    @property
    def finished(self) -> list[PlayedDay]:
        return [day for day in self.days.values() if day.finished]

    @property
    def next_day(self) -> int:
        """The first day that is missing or was interrupted."""
        return next(day for day in itertools.count() if day not in self.days or not self.days[day].finished)


def read_manifest(warehouse: Warehouse) -> Manifest:
    if "manifest_v" not in warehouse.tables("meta"):
        return Manifest(None, {})
    rows = warehouse.rows(
        f"""
        select profile, day, finished, incidents, toUnixTimestamp(left_bound), toUnixTimestamp(right_bound),
            messages, events, visits, content_hash, total_events, total_visits, total_visitors, total_users
        from {warehouse.table("meta", "manifest_v")}
        order by day
        """
    )
    if not rows:
        return Manifest(None, {})
    stored = json.loads(rows[0][0])
    try:
        profile = Profile(**stored | {"faults": Faults(**stored["faults"])})
    except WorldError as error:
        raise ClickstreamError(f"{error} {ANOTHER_WORLD}") from None
    days = {}
    for _, day, finished, incidents, left, right, *counts in rows:
        left, right = (datetime.fromtimestamp(bound, ZoneInfo(profile.timezone)) for bound in (left, right))
        days[day] = PlayedDay(day, finished, Incidents(**json.loads(incidents)), left, right, *counts)
    return Manifest(profile, days)


def record(warehouse: Warehouse, day: Day, contents: DayManifest | None) -> None:
    """Note that a day has begun or, given its contents, that all of it is in STG."""
    from clickstream_generator.timeline import to_datetime

    row: dict[str, Any] = {
        "day": day.number,
        "date": day.date,
        "finished": contents is not None,
        "profile": json.dumps(asdict(day.world.profile)),
        "incidents": json.dumps(asdict(day.incidents)),
        "left_bound": to_datetime(day.start),
        "right_bound": to_datetime(day.end),
        "recorded_at": datetime.now(timezone.utc),
    }
    if contents:
        row |= {
            "messages_by_topic": [(topic, *tally) for topic, tally in contents.messages.items()],
            "events_by_date": [(date, *tally) for date, tally in contents.events.items()],
            "visits": contents.visits,
            "new_visitors": contents.new_visitors,
            "new_users": contents.new_users,
            "midnight_visits": [(client_md5(client), *rest) for client, *rest in contents.midnight_visits],
            "content_hash": contents.content_hash,
        }
        if contents.facts:
            row["facts"] = [(*about, *tally) for about, tally in contents.facts.items()]
    warehouse.client.insert(warehouse.table("meta", "manifest"), [list(row.values())], list(row))
