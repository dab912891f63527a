"""Keeps invented and real data apart."""

from clickstream.core.errors import ClickstreamError
from clickstream.core.sources import raw_tables
from clickstream.delivery import INVENTED_LOAD, Via
from clickstream.warehouse.connection import Warehouse


def refuse_mixing(warehouse: Warehouse, invented: bool, mix: bool, via: Via | str = Via.kafka) -> None:
    """Raise if the warehouse, or the topics that feed it, hold data of the other kind. `mix` allows it."""
    if mix:
        return
    other = "real data" if invented else "a generated world"
    if table := _table_with_other_data(warehouse, invented):
        raise ClickstreamError(
            f"This warehouse holds {other} (in {warehouse.database('stg')}.{table}). Use a separate one "
            "(set CLICKSTREAM_PREFIX or CLICKSTREAM_HOME), empty this one with `clickstream reset`, "
            "or pass --mix."
        )
    if topic := _topic_with_other_data(warehouse, invented, Via(via)):
        raise ClickstreamError(
            f"The topic {topic} holds {other}. Use another broker (KAFKA_BOOTSTRAP_SERVERS), other topics "
            "(CLICKSTREAM_TOPICS), none (CLICKSTREAM_KAFKA=false and --via direct), or pass --mix."
        )


def _table_with_other_data(warehouse: Warehouse, invented: bool) -> str | None:
    for table in sorted(warehouse.tables("stg") & raw_tables()):
        loads = warehouse.rows(f"select load_id from {warehouse.table('stg', table)} group by load_id")
        if any(_is_other(load_id, invented) for (load_id,) in loads):
            return table
    return None


def _topic_with_other_data(warehouse: Warehouse, invented: bool, via: Via) -> str | None:
    # On the built-in broker each message is addressed to one warehouse, so nothing can mix there.
    if not warehouse.has_real_broker:
        return None
    from clickstream.delivery.broker import Broker

    try:
        samples = Broker(warehouse).sample_load_ids()
    except ClickstreamError:
        if via is Via.direct:  # It writes to no topic, so it need not wait for the broker.
            return None
        raise
    return next((name for name, ids in samples.items() if any(_is_other(id, invented) for id in ids)), None)


def _is_other(load_id: str, invented: bool) -> bool:
    return load_id.startswith(INVENTED_LOAD) != invented
