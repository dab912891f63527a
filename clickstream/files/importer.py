"""The last step: reads every file to its end first, and only then sends them, all or none."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from zoneinfo import available_timezones

from clickstream.core.errors import ClickstreamError
from clickstream.core.prefetch import prefetched
from clickstream.core.progress import progress_bar
from clickstream.core.settings import Settings
from clickstream.core.sources import declarations
from clickstream.delivery import Via, open_sender
from clickstream.delivery.guards import refuse_mixing
from clickstream.files.layouts import fold
from clickstream.files.opening.finding import Finder
from clickstream.files.opening.sources import Source
from clickstream.files.options import Options, Refusal, Unrecognised
from clickstream.files.reader import Reading, read
from clickstream.files.spool import Spool
from clickstream.warehouse import loads
from clickstream.warehouse.connection import Warehouse
from clickstream.warehouse.loads import Load


@dataclass
class Outcome:
    """What became of one file."""

    file: str
    #: None for a file without rows, or one that was passed over.
    load: Load | None = None
    #: Why nothing was delivered; empty if something was.
    skipped: str = ""
    notes: list[str] = field(default_factory=list)
    #: Whether it was passed over because it fits no source.
    foreign: bool = False


def load_files(
    warehouse: Warehouse,
    paths: Sequence[str],
    options: Options,
    via: Via = Via.direct,
    mix: bool = False,
) -> list[Outcome]:
    _check_zone(warehouse, options.timezone)
    with (
        warehouse.writing(),
        _scratch(warehouse.settings) as scratch,
        tempfile.TemporaryFile(dir=scratch) as file,
    ):
        finder, spool = Finder(scratch), Spool(file)
        sources = finder.find(paths)
        refuse_mixing(warehouse, invented=False, mix=mix, via=via)
        outcomes = list(_prepare(warehouse, sources, options, via, spool, scratch))
        if not any(source.size for source in sources):
            raise ClickstreamError(f"{sources[0].name} is empty, as a failed export leaves a file.")
        foreign = [outcome for outcome in outcomes if outcome.foreign]
        if foreign and not any(outcome.load for outcome in outcomes):
            raise ClickstreamError(f"{foreign[0].file}: {foreign[0].skipped} Nothing was loaded.")
        new = [outcome.load for outcome in outcomes if outcome.load and not outcome.skipped]
        if new:
            _deliver(warehouse, new, spool, via, options.timezone)
    return outcomes + [Outcome(name, skipped="not a data file by its suffix") for name in finder.passed_over]


@contextmanager
def _scratch(settings: Settings) -> Iterator[Path]:
    folder = settings.home / f"{settings.prefix}loading"
    shutil.rmtree(folder, ignore_errors=True)  # A killed load leaves its copies here.
    folder.mkdir(mode=0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _check_zone(warehouse: Warehouse, zone: str) -> None:
    """ODS would read times in a zone that the server lacks as UTC."""
    sql = "select 1 from system.time_zones where time_zone = {zone:String}"
    if zone and not (zone in available_timezones() and warehouse.rows(sql, {"zone": zone})):
        raise ClickstreamError(f"--timezone {zone!r} is not a time zone such as Europe/Berlin.")


def _prepare(
    warehouse: Warehouse, sources: list[Source], options: Options, via: Via, spool: Spool, scratch: Path
) -> Iterator[Outcome]:
    """Turn each file that is not loaded yet into messages in the spool."""
    done = {load.load_id: load for load, _ in loads.as_held(warehouse) if load.state == loads.LOADED}
    sizes = {load.file_bytes for load in done.values()}
    total = sum(source.size for source in sources)
    with progress_bar("Reading", total, unit="bytes") as advance, ThreadPoolExecutor(1) as hasher:
        for source in sources:
            size, position = source.size, _Position(advance)
            reading = None
            try:
                reading = read(
                    source, _with_topic(source, options, warehouse.settings), scratch, position.move
                )
                if reading is None:
                    yield Outcome(source.name, skipped="no rows")
                    continue
                _check_settings(reading, options, warehouse.settings)
                described = _describe(replace(options, topic=reading.topic), via)
                # The hash is worked out beside the reading, and awaited early only if it may spare that.
                identity = hasher.submit(_load_id, source, described)
                if size in sizes and identity.result() in done:
                    yield Outcome(source.name, done[identity.result()], "already loaded")
                    continue
                count = spool.add(prefetched(reading.chunks), identity.result)
            except Refusal as refusal:
                if source.optional and isinstance(refusal, Unrecognised):
                    yield Outcome(source.name, skipped=refusal.cause, foreign=True)
                    continue
                unit = reading.unit if reading else "row" if source.sheet else "line"
                place = f", {unit} {refusal.line}" if refusal.line else ""
                raise ClickstreamError(f"{source.name}{place}: {refusal.cause} Nothing was loaded.") from None
            except (MemoryError, RecursionError):
                cause = "it holds a value too large or too deeply nested to read."
                raise ClickstreamError(f"{source.name}: {cause} Nothing was loaded.") from None
            finally:
                position.move(size)
            if not count:
                yield Outcome(source.name, skipped="no rows")
                continue
            load = Load(
                identity.result(), source.name, reading.topic, size, count, described, loads.loader(warehouse)
            )
            done[load.load_id] = load
            sizes.add(size)
            yield Outcome(source.name, load, notes=reading.notes)


class _Position:
    """Turns positions in one file into steps of a progress bar."""

    def __init__(self, advance: Callable[[int], None]) -> None:
        self._advance = advance
        self._at = 0

    def move(self, position: int) -> None:
        self._advance(position - self._at)
        self._at = position


def _with_topic(source: Source, options: Options, settings: Settings) -> Options:
    names = {
        fold(name): topic for topic in declarations() for name in (topic, settings.topic_name(topic) or topic)
    }
    return replace(options, topic=options.topic or names.get(fold(source.stem)))


def _check_settings(reading: Reading, options: Options, settings: Settings) -> None:
    if settings.topic_name(reading.topic) is None:
        switch = "CLICKSTREAM_TOPICS" if settings.is_on(reading.topic) else "CLICKSTREAM_SOURCES"
        raise Refusal(f"its topic, {reading.topic}, is switched off in {switch}.")
    if reading.has_counter_zone and options.timezone != settings.timezone and not settings.chosen("timezone"):
        raise Refusal(
            f"the counter's days are those of {options.timezone}, but reports would use the default zone, "
            f"{settings.timezone}, and disagree with Metrica's. Set CLICKSTREAM_TIMEZONE={options.timezone} "
            "in the environment or in .env, or set it to the zone that you want."
        )


def _describe(options: Options, via: Via) -> str:
    """The options that differ from their defaults, as JSON."""
    defaults = asdict(Options()) | {"via": Via.direct.value}
    given = asdict(options) | {"via": via.value}
    chosen = {name: value for name, value in given.items() if value != defaults[name]}
    return json.dumps(chosen, sort_keys=True, ensure_ascii=False)


def _load_id(source: Source, options: str) -> str:
    """The same bytes with the same options have the same id, whatever the file is called."""
    return hashlib.sha256((source.digest() + options).encode()).hexdigest()[:12]


def _deliver(warehouse: Warehouse, new: list[Load], spool: Spool, via: Via, timezone: str) -> None:
    warehouse.ensure_staging()
    loads.undo_interrupted(warehouse)
    # Another home may have been killed in the middle of the same file.
    running = {key for key, load in loads.registered(warehouse).items() if load.state == loads.LOADING}
    if unfinished := [load for load in new if load.load_id in running]:
        loads.record(warehouse, unfinished, loads.INTERRUPTED)
        loads.sweep(warehouse)
    loads.record(warehouse, new, loads.LOADING)
    try:
        total = sum(load.messages for load in new)
        with progress_bar("Loading", total) as advance, open_sender(warehouse, via) as sender:
            for load in new:
                for messages, lines in spool.chunks(load.load_id):
                    sender.send(
                        load.topic,
                        messages,
                        load_id=load.load_id,
                        file=load.file,
                        lines=lines,
                        timezone=timezone,
                    )
                    advance(len(messages))
        now = loads.registered(warehouse)
        if any(now[load.load_id] != replace(load, revision=now[load.load_id].revision) for load in new):
            raise ClickstreamError("Another command undid this load while it ran. Load the files again.")
        loads.record(warehouse, new, loads.LOADED)
    except BaseException:
        # If the server is what failed, the next command does this.
        with suppress(Exception):
            loads.undo_interrupted(warehouse)
        raise
