"""The wire formats, by the name of their source."""

from typing import Protocol

from clickstream_generator import ga4, metrica, orders, segment, snowplow, tracker
from clickstream_generator.chance import Chance, Ints
from clickstream_generator.scene import Rendered, Scene
from clickstream_generator.text import Text


class Format(Protocol):
    @property
    def TOPICS(self) -> tuple[str, ...]:
        """In the order of sending. The last has one message for each delivery of an event."""

    def render(self, scene: Scene) -> Rendered: ...

    def event_ids(self, scene: Scene) -> Text: ...

    def client_ids(self, chance: Chance, cookies: Ints) -> Text: ...

    def ids_in(self, message: str) -> dict[str, str]:
        """The ids that a message holds, by name, its key first. Any text is a message."""


FORMATS: dict[str, Format] = {
    "tracker": tracker,
    "metrica": metrica,
    "snowplow": snowplow,
    "segment": segment,
    "ga4": ga4,
}


def ids_in(topic: str, message: str) -> dict[str, str]:
    wire = next((each for each in FORMATS.values() if topic in each.TOPICS), None)
    return wire.ids_in(message) if wire else orders.ids_in(message)
