"""The register of erased ids. It holds keyed hashes only, by which each build knows a replay."""

import secrets

from clickstream.erasure.person import UNLOGGED, Person, private_rows
from clickstream.warehouse.connection import Warehouse


def remember(warehouse: Warehouse, person: Person) -> None:
    keys = warehouse.table("meta", "erasure_key")
    if not warehouse.rows(f"select 1 from {keys}"):
        warehouse.client.insert(keys, [[(secrets.randbits(64), secrets.randbits(64))]], ["secret"])
    warehouse.client.command(
        f"""
        insert into {warehouse.table("meta", "erasure")} (id_hash, kind, request_id, erased_at)
        select {_hash(warehouse)}, splitByChar(':', id)[1], %(request)s, now()
        from (select arrayJoin(%(ids)s) as id)
        """,
        {"ids": person.tagged(), "request": secrets.randbits(64)},
        settings=UNLOGGED,
    )


def remembers(warehouse: Warehouse, person: Person) -> bool:
    """Whether all of these ids have been erased before."""
    sql = f"""
        select min({_hash(warehouse)} in (select id_hash from {warehouse.table("meta", "erasure")}))
        from (select arrayJoin(%(ids)s) as id)
    """
    return bool(private_rows(warehouse, sql, {"ids": person.tagged()})[0][0])


def _hash(warehouse: Warehouse) -> str:
    """The hash of `id`. It must equal that of the macro `erasure_hash`."""
    keys = warehouse.table("meta", "erasure_key")
    return f"sipHash128ReferenceKeyed(assumeNotNull((select min(secret) from {keys})), id)"
