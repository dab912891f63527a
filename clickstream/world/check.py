"""Holds the warehouse against the manifest.

SQL compares counts and checksums. Only where they differ is the day generated again, to name the ids.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from itertools import islice
from typing import Any

from clickstream.core.errors import ClickstreamError, printable
from clickstream.core.sources import declarations, raw_table, raw_tables
from clickstream.delivery import INVENTED_LOAD
from clickstream.warehouse.connection import Warehouse
from clickstream.world.manifest import Manifest, client_md5, load_id, read_manifest
from clickstream_generator.formats import ids_in
from clickstream_generator.manifest import ORDER, Tally, facts, new_event_ids
from clickstream_generator.profile import FIRST_DATE
from clickstream_generator.timeline import date_of
from clickstream_generator.world import Day, World

CLAIMS = {
    "days_complete": "No day is missing, unfinished or empty.",
    "stg_matches": "STG holds exactly the messages that were sent.",
    "dds_matches": "DDS holds exactly the events that were sent.",
    "within_bounds": "Nothing lies past the right bound.",
    "midnight_visits_whole": "Each visit across midnight is one whole session.",
    "untidy_facts_hold": "Bots, arrivals, ad clicks, refunds and guests are what the world says they are.",
}
#: Naming a problem means generating a day, so a check stops at this many.
MAX_PROBLEMS = 5
#: Each kind of fact -> the table of DDS that should hold it, its time, the fact, and the rows.
_FACTS = {
    "bot event": ("excluded_event_v", "event_time", "event_id", "excluded_as = 'bot'"),
    "arrival": ("touch", "touch_time", "event_id", "true"),
    "paid search arrival": ("touch", "touch_time", "event_id", "channel = 'paid_search'"),
    ORDER: (
        "order",
        "created_at",
        """concatWithSeparator(
            ' ', order_id, toString(toInt64(paid_revenue * 100)),
            if(user_id is null, 'guest', 'customer')
        )""",
        "true",
    ),
}


@dataclass(frozen=True)
class Verdict:
    name: str
    claim: str
    problems: list[str]


def check_world(warehouse: Warehouse, since: int = 0, stg_only: bool = False) -> list[Verdict]:
    """Every check, or only those that need no build, over the days from `since` on."""
    manifest = read_manifest(warehouse)
    if not manifest.days:
        raise ClickstreamError("No model day has been played here. Run `clickstream demo` or `next-day`.")
    checker = _Checker(warehouse, manifest, since)
    checks: dict[str, Callable[[], Iterator[str]]] = {
        "days_complete": checker.days,
        "stg_matches": checker.stg,
    }
    if not stg_only:
        checks["dds_matches"] = checker.dds
        checks["within_bounds"] = checker.bounds
        checks["midnight_visits_whole"] = checker.midnights
        if manifest.profile and manifest.profile.untidy:
            checks["untidy_facts_hold"] = checker.facts
    return [Verdict(name, CLAIMS[name], list(islice(run(), MAX_PROBLEMS))) for name, run in checks.items()]


class _Checker:
    def __init__(self, warehouse: Warehouse, manifest: Manifest, since: int) -> None:
        assert manifest.profile is not None
        self._warehouse, self._manifest, self._world = warehouse, manifest, World(manifest.profile)
        self._since = since
        self._unfinished = [day.day for day in manifest.days.values() if not day.finished]
        self._stored = f"(select * from {warehouse.table('meta', 'manifest')} final where finished)"
        self._built = {"event_v", "session", "order"} <= warehouse.tables("dds")
        #: The ids in messages that `erase` took out of STG. They are not expected anywhere below it.
        self._erased: set[str] = set()
        self._day = lru_cache(maxsize=4)(self._generate)

    def _generate(self, number: int) -> Day:
        return self._world.day(number, self._manifest.days[number].incidents)

    def _rows(self, sql: str, **params: Any) -> list[tuple[Any, ...]]:
        shared = {
            "since": self._since,
            "since_date": date_of(self._since),
            "zone": self._world.profile.timezone,
        }
        return self._warehouse.rows(sql, shared | params)

    def days(self) -> Iterator[str]:
        for number in range(self._since, max(self._manifest.days) + 1):
            day, replay = self._manifest.days.get(number), f"`clickstream generate --day {number}`"
            if day is None:
                yield f"{_name(number)}: missing. Play it with {replay}."
            elif not day.finished:
                yield f"{day.name}: unfinished. Unless it is playing now, replay it with {replay}."
            elif not day.events:
                yield f"{day.name}: empty."

    def stg(self) -> Iterator[str]:
        sent = {
            (day, topic): Tally(*tally)
            for day, topic, *tally in self._rows(
                f"select day, t.1, t.2, t.3 from {self._stored} array join messages_by_topic as t"
            )
        }
        days = [day.day for day in self._manifest.finished if day.day >= self._since]
        tables = self._warehouse.tables("stg")
        for topic in (topic for topic in declarations() if raw_table(topic) in tables):
            found = self._stg_tallies(topic, days)
            for day in days:
                if found.get(load_id(day), Tally()) != sent.get((day, topic), Tally()):
                    yield from self._explain_stg(day, topic)
        for topic in {topic for _, topic in sent if raw_table(topic) not in tables}:
            yield f"stg.{raw_table(topic)} does not exist."

    def _stg_tallies(self, topic: str, days: list[int]) -> dict[str, Tally]:
        # A replayed day is in STG twice, so equal messages count once. A few days at a time, for memory.
        sql = f"""
            select load_id, count(), sum(crc)
            from (
                select load_id, any(CRC32(raw)) as crc
                from {self._warehouse.table("stg", raw_table(topic))}
                where load_id in {{loads:Array(String)}}
                group by load_id, cityHash64(raw)
            )
            group by load_id
        """
        step = max(1, 3_000_000 // self._world.profile.events_per_day)
        return {
            load: Tally(*tally)
            for start in range(0, len(days), step)
            for load, *tally in self._rows(sql, loads=[load_id(day) for day in days[start : start + step]])
        }

    def _explain_stg(self, day: int, topic: str) -> Iterator[str]:
        table = raw_table(topic)
        rows = f"from {self._warehouse.table('stg', table)} where load_id = {{load:String}}"
        found = {raw for (raw,) in self._rows(f"select toValidUTF8(raw) {rows}", load=load_id(day))}
        batches = (batch.messages for batch in self._day(day).batches() if batch.topic == topic)
        sent = {message for messages in batches for message in messages.to_pylist()}
        missing, extra = sent - found, found - sent

        erased = f"""
            select sum(rows_removed) from {self._warehouse.table("meta", "removal")}
            where table_name = {{table:String}} and reason = 'erased'
                and (rows_left = 0 or batch_id in (select batch_id {rows}))
        """
        if not extra and 0 < len(missing) <= self._rows(erased, table=table, load=load_id(day))[0][0]:
            self._erased.update(value for message in missing for value in ids_in(topic, message).values())
            return
        cause = _difference("message", *([_key(topic, each) for each in side] for side in (missing, extra)))
        repair = f" `clickstream generate --day {day}` sends them again." if missing else ""
        yield f"{_name(day)}: stg.{table} {cause}.{repair}"

    def dds(self) -> Iterator[str]:
        if not self._built:
            yield "DDS has not been built. Run `clickstream build`."
            return
        sent = self._rows(
            f"""
            select e.1 as event_date, sum(e.2), sum(e.3), groupArray(day)
            from {self._stored} array join events_by_date as e
            where event_date >= {{since_date:Date}}
            group by event_date
            """
        )
        found = {
            when: Tally(*tally)
            for when, *tally in self._rows(
                f"select world_date, count(), sum(CRC32(event_id)) from {self._events} group by world_date",
                first=date_of(self._since),
                last=date_of(max(self._manifest.days)),
            )
        }
        expected = {when: (Tally(size, checksum), days) for when, size, checksum, days in sent}
        for when in sorted(expected.keys() | found.keys()):
            tally, days = expected.get(when, (Tally(), []))
            if found.get(when, Tally()) != tally:
                yield from self._explain_dds(when, days)

    @property
    def _events(self) -> str:
        """The events between two dates of the world's zone, which the reporting zone may have left."""
        return f"""(
            select event_id, client_id, toDate(event_time, {{zone:String}}) as world_date
            from {self._warehouse.table("dds", "event_v")}
            where event_date between {{first:Date}} - 1 and {{last:Date}} + 1
                and world_date between {{first:Date}} and {{last:Date}}
        )"""

    def _explain_dds(self, when: date, days: list[int]) -> Iterator[str]:
        def ids(days: list[int]) -> set[str]:
            by_date = (new_event_ids(self._day(day)) for day in days)
            return {event_id for dates in by_date if when in dates for event_id in dates[when].to_pylist()}

        rows = self._rows(f"select event_id, count() from {self._events} group by 1", first=when, last=when)
        found, sent = dict(rows), ids(days)
        under_way = ids(self._unfinished)
        missing = [*sent - found.keys() - self._erased]
        extra = [*found.keys() - sent - under_way]
        name = _name((when - FIRST_DATE).days)
        if missing or extra:
            hint = " If STG matches, run `clickstream build`." if missing and not extra else ""
            yield f"{name}: dds.event_v {_difference('event', missing, extra)}.{hint}"
        if doubled := [event_id for event_id, times in found.items() if times > 1]:
            yield f"{name}: dds.event_v holds {_some('event', doubled)} more than once."

    def facts(self) -> Iterator[str]:
        if not self._built:
            return
        told: dict[tuple[str, date], tuple[Tally, list[int]]] = {}
        stored = f"select f.1, f.2, f.3, f.4, day from {self._stored} array join facts as f order by day"
        for kind, when, size, checksum, day in self._rows(stored):
            tally, days = (kind != ORDER and told.get((kind, when))) or (Tally(), [])
            told[kind, when] = tally.plus(Tally(size, checksum)), [*days, day]
        for kind, (table, time, fact, condition) in _FACTS.items():
            rows = f"""(
                select assumeNotNull({fact}) as fact, toDate({time}, {{zone:String}}) as world_date
                from {self._warehouse.table("dds", table)} where {condition}
            )"""
            tallies = f"select world_date, count(), sum(CRC32(fact)) from {rows} group by world_date"
            found = {when: Tally(*tally) for when, *tally in self._rows(tallies)}
            for when in sorted(found.keys() | {when for name, when in told if name == kind}):
                tally, days = told.get((kind, when), (Tally(), []))
                if when >= date_of(self._since) and found.get(when, Tally()) != tally:
                    held = self._rows(f"select fact from {rows} where world_date = {{when:Date}}", when=when)
                    yield from self._explain_facts(kind, when, days, {each for (each,) in held})

    def _explain_facts(self, kind: str, when: date, days: list[int], found: set[str]) -> Iterator[str]:
        def sent(days: list[int]) -> set[str]:
            by_date = (facts(self._day(day))[kind] for day in days)
            return {fact for dates in by_date if when in dates for fact in dates[when].to_pylist()}

        true, under_way = sent(days), sent(self._unfinished)
        # An event that has lost its click has no cookie, and so is nobody's arrival.
        orphans = f"select event_id from {self._events} where client_id is null"
        excused = self._erased | {fact.split()[0] for fact in under_way}
        excused |= {event_id for (event_id,) in self._rows(orphans, first=when, last=when)}
        missing, extra = (
            [fact for fact in side if fact.split()[0] not in excused] for side in (true - found, found - true)
        )
        if missing or extra:
            difference = _difference(kind, missing, extra)
            yield f"{_name((when - FIRST_DATE).days)}: dds.{_FACTS[kind][0]} {difference}."

    def bounds(self) -> Iterator[str]:
        last = self._manifest.days[max(self._manifest.days)]
        known = {load_id(day) for day in self._manifest.days}
        for table in sorted(self._warehouse.tables("stg") & raw_tables()):
            sql = f"select load_id, count() from {self._warehouse.table('stg', table)} group by load_id"
            for load, count in sorted(self._rows(sql)):
                if load.startswith(INVENTED_LOAD) and load not in known:
                    rows = _count(count, "row")
                    yield f"{printable(load)}: stg.{table} holds {rows} of a day not in the manifest."
        if not self._built:
            return
        recent = "event_date >= {day:Date}"
        for table, column, prune in (("event_v", "event_time", recent), ("order", "updated_at", "true")):
            sql = f"""
                select toDate({column}, {{zone:String}}) as world_date, count()
                from {self._warehouse.table("dds", table)}
                where {prune} and {column} >= fromUnixTimestamp({{bound:UInt32}})
                group by world_date order by world_date
            """
            for when, count in self._rows(
                sql, day=date_of(last.day - 1), bound=int(last.right_bound.timestamp())
            ):
                yield (
                    f"{_name((when - FIRST_DATE).days)}: dds.{table} holds {_count(count, 'row')} "
                    f"past the right bound, {last.right_bound:%Y-%m-%d %H:%M}."
                )

    def midnights(self) -> Iterator[str]:
        if not self._built:
            return
        broken = self._rows(
            f"""
            with visits as (
                select v.1 as client, v.2 as midnight, v.3 as events
                from {self._stored} array join midnight_visits as v
                where day >= {{since:UInt16}}
            )
            select
                toDate(midnight, {{zone:String}}) as world_date, visits.client, any(sessions.client_id),
                visits.events,
                sumIf(sessions.events, session_start < midnight and session_end >= midnight) as in_session
            from visits
            left join (
                select hex(MD5(client_id)) as client, client_id, session_start, session_end, events
                from {self._warehouse.table("dds", "session")}
                where session_date >= (select toDate(min(midnight)) - 2 from visits)
                    and client in (select client from visits)
            ) as sessions on visits.client = sessions.client
            group by midnight, visits.client, visits.events
            having ifNull(in_session, 0) != visits.events
            order by 1, 2
            """
        )
        erased = set(map(client_md5, self._erased))
        for when, client, client_id, events, in_session in broken:
            if client not in erased:
                who = f"client {client_id}" if client_id else "a client"
                has = f"its session has {in_session}" if in_session else "no session spans that midnight"
                yield (
                    f"{_name((when - FIRST_DATE).days)}: {who} came in from the day before "
                    f"with a visit of {events} events, but {has}."
                )


def _name(day: int) -> str:
    return f"day {day} ({date_of(day)})"


def _key(topic: str, message: str) -> str:
    """What names a message: its key if it has one, else its beginning."""
    return next((f"{name} {value}" for name, value in ids_in(topic, message).items()), repr(message[:40]))


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _some(noun: str, names: list[str]) -> str:
    shown = ", ".join(printable(name[:60]) for name in sorted(set(names))[:2])
    return f"{_count(len(names), noun)} ({shown}{', ...' if len(set(names)) > 2 else ''})"


def _difference(noun: str, missing: list[str], extra: list[str]) -> str:
    parts = [f"lacks {_some(noun, missing)}"] if missing else []
    parts += [f"holds {_some(noun, extra)} that the world never sent"] if extra else []
    return " and ".join(parts) or "agrees with the generator, but the manifest does not"
