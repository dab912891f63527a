"""The ids and addresses that more than one wire format shows."""

import json
from typing import TYPE_CHECKING

import pyarrow.compute as pc

from clickstream_generator import text
from clickstream_generator.chance import Chance, Ints, Mask
from clickstream_generator.text import Text

if TYPE_CHECKING:
    from clickstream_generator.scene import Scene


def event_uuids(scene: "Scene") -> Text:
    return text.uuid(scene.chance, "event id", scene.actions.key)


def cookie_uuids(chance: Chance, cookies: Ints) -> Text:
    return text.uuid(chance, "cookie id", cookies)


def ad_click_id(chance: Chance, visit_keys: Ints) -> Text:
    return text.number(chance.bits("yclid", visit_keys, width=62))


def order_id(chance: Chance, visit_keys: Ints) -> Text:
    return pc.ascii_upper(text.code(chance, "order id", visit_keys, (4, 4, 4)))


def user_id(chance: Chance, people: Ints) -> Text:
    return text.join("u", text.code(chance, "user id", people, (12,)))


def has_account(chance: Chance, people: Ints) -> Mask:
    """The others buy as guests."""
    return chance.happens("has account", people, 0.88)


def ip_address(chance: Chance, cookies: Ints) -> Text:
    """From 198.18.0.0/15, which is set aside for tests and is nobody's address."""
    host = chance.below("address", cookies, 2**17)
    octets = (18 + (host >> 16), host >> 8 & 255, host & 255)
    return pc.binary_join_element_wise("198", *map(text.number, octets), ".")


def json_ids(message: str, *names: str) -> dict[str, str]:
    """Those of these members that a message has, if it is a JSON object."""
    try:
        fields = json.loads(message)
        return {name: str(fields[name]) for name in names if name in fields}
    except (ValueError, TypeError):
        return {}
