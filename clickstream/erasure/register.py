"""The register of erased ids, which holds keyed hashes only, and its copy beside the backups."""

import json
import secrets
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from clickstream.core.errors import ClickstreamError
from clickstream.erasure.session import open_session
from clickstream.warehouse.connection import Warehouse

#: The last second of a DateTime.
FOREVER = 2**32 - 1
_COLUMNS = "hash String, kind String, until UInt32, leads_until UInt32"


class Entry(NamedTuple):
    """A row of meta.erasure, with its hash in hex and its times in Unix seconds."""

    hash: str
    kind: str
    until: int
    leads_until: int


def ensure_key(warehouse: Warehouse) -> None:
    _keep_key(warehouse, [secrets.randbits(64), secrets.randbits(64)])


def entries_for(warehouse: Warehouse, ids: set[str], until: int) -> set[Entry]:
    """What erases these ids up to a moment. An order goes whole; it and a user lead on to their cookies."""
    with open_session(warehouse) as session:
        session.put("ids", "id String", ((each,) for each in ids))
        rows = session.rows(f"select hex({session.sql.id_hash}), splitByChar(':', id)[1] from ids")
    return {
        Entry(hash, kind, FOREVER if kind == "order" else until, 0 if kind == "cookie" else until)
        for hash, kind in rows
    }


def record(warehouse: Warehouse, entries: Collection[Entry]) -> None:
    with open_session(warehouse) as session:
        session.put("entries", _COLUMNS, entries)
        session.run(
            f"insert into {warehouse.table('meta', 'erasure')} "
            "(id_hash, kind, request_id, erased_at, until, leads_until) "
            f"select unhex(hash), kind, {secrets.randbits(64)}, now(), until, leads_until from entries"
        )


def erased_before(warehouse: Warehouse, ids: set[str]) -> set[str]:
    with open_session(warehouse) as session:
        session.put("ids", "id String", ((each,) for each in ids))
        known = f"{session.sql.id_hash} in (select id_hash from {warehouse.table('meta', 'erasure')})"
        return {each for (each,) in session.rows(f"select id from ids where {known}")}


def ids_behind(warehouse: Warehouse, entries: Collection[Entry]) -> set[str]:
    """The users, cookies and orders in STG that have these hashes."""
    with open_session(warehouse) as session:
        session.put("entries", _COLUMNS, (e for e in entries if e.kind in ("user", "cookie", "order")))
        rows = session.rows(
            f"select distinct id from {session.subjects} array join ids || mentions as id "
            f"where hex({session.sql.id_hash}) in (select hash from entries)"
        )
    return {each for (each,) in rows}


def copy_path(warehouse: Warehouse) -> Path:
    """Named by the id that took the databases, which every restored copy of the warehouse still has."""
    claims = warehouse.table("meta", "warehouse")
    ((first_id,),) = warehouse.rows(f"select argMin(id, created_at) from {claims} where database != ''")
    return warehouse.settings.home / "backups" / f"erasures-{first_id}.json"


def save_copy(warehouse: Warehouse, pending: Collection[Entry] = ()) -> set[Entry]:
    """Add the register and the pending entries to the copy, and return what the register lacks of it."""
    path, table = copy_path(warehouse), warehouse.table("meta", "erasure")
    saved: set[Entry] = set()
    if path.exists():
        try:
            content = json.loads(path.read_bytes())
            key, saved = content["key"], set(map(Entry._make, content["entries"]))
        except (ValueError, KeyError, TypeError):
            raise ClickstreamError(f"{path} is damaged. Put back a good copy, or delete it.") from None
        if _keep_key(warehouse, key) != key:
            raise ClickstreamError(
                f"{path} has another key than this warehouse, which was restored without it. "
                "Move it away, and erase those people again."
            )
    columns = "hex(id_hash), kind, toUInt32(until), toUInt32(leads_until)"
    stored = set(map(Entry._make, warehouse.rows(f"select {columns} from {table}")))
    if (whole := {*saved, *stored, *pending}) != saved:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".tmp")
        draft.touch(mode=0o600)
        draft.write_text(json.dumps({"format": 2, "key": _key(warehouse), "entries": sorted(whole)}))
        draft.replace(path)
    return whole - stored


def _key(warehouse: Warehouse) -> list[int] | None:
    keys = warehouse.table("meta", "erasure_key")
    rows = warehouse.rows(f"select secret.1, secret.2 from {keys} order by secret limit 1")
    return list(rows[0]) if rows else None


def _keep_key(warehouse: Warehouse, key: list[int]) -> list[int]:
    """The warehouse's key, which becomes this one if it has none."""
    if not (own := _key(warehouse)):
        warehouse.client.insert(warehouse.table("meta", "erasure_key"), [[tuple(key)]], ["secret"])
    return own or key
