"""Delivers messages to STG, through Kafka or directly. Success means that every message is there."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import Enum
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clickstream.delivery.sender import Sender
    from clickstream.warehouse.connection import Warehouse

#: With its headers, a message of this size still fits a broker's default limit of 1 MiB.
MAX_MESSAGE_BYTES = 900_000
#: Generated data has a load id that starts with this. Everything else is real.
INVENTED_LOAD = "world-"


class Via(str, Enum):
    kafka = "kafka"
    direct = "direct"


@contextmanager
def open_sender(warehouse: Warehouse, via: Via | str) -> Iterator[Sender]:
    """A sender for any number of chunks. The block ends once all of them are in STG, or raises."""
    sender: Sender
    if Via(via) is Via.kafka:
        from clickstream.delivery.kafka import KafkaSender

        sender = KafkaSender(warehouse)
    else:
        from clickstream.delivery.direct import DirectSender

        sender = DirectSender(warehouse)
    with closing(sender):
        yield sender
        sender.flush()


def deliver(warehouse: Warehouse, topic: str, messages: Any, *, via: Via | str, **origin: Any) -> None:
    """Deliver one chunk. The other arguments are those of `Sender.send`."""
    with open_sender(warehouse, via) as sender:
        sender.send(topic, messages, **origin)
