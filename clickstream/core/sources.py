"""The declared sources: each dbt source whose `meta` names a topic. docs/adding-a-source.md has the keys."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml

from clickstream.core.errors import ClickstreamError
from clickstream.core.project import model_folders

#: Of each topic that we create.
PARTITIONS = 4


@dataclass(frozen=True)
class Declaration:
    #: The STG table that keeps the topic's messages.
    raw_table: str
    meta: dict[str, Any]

    @property
    def topic(self) -> str:
        """The default name, which every function takes. `Settings.topic_name` renames it."""
        return str(self.meta["topic"])

    @property
    def ods_table(self) -> str:
        return str(self.meta["table"])

    @property
    def event_source(self) -> str | None:
        """The contract's `source` that the topic feeds; None for orders."""
        return self.meta.get("events", {}).get("source") or self.meta.get("part_of")

    @property
    def required(self) -> list[str]:
        """The fields without which ODS rejects a message."""
        needed = [self.meta["key"], self.meta.get("time"), *self.meta.get("required", {})]
        return [name for name in needed if name and name not in self.meta.get("defaults", {})]


def declarations() -> dict[str, Declaration]:
    """Topic -> its declaration, ours first and then the project's."""
    return _read(tuple(model_folders()))


@lru_cache
def _read(folders: tuple[Path, ...]) -> dict[str, Declaration]:
    """From the YAML itself, since `dbt parse` takes seconds."""
    found = {}
    for file in (file for folder in folders for file in sorted(folder.rglob("*.y*ml"))):
        if b"topic:" not in (text := file.read_bytes()):
            continue
        try:
            properties = yaml.load(text, yaml.CSafeLoader)
        except yaml.YAMLError as error:
            raise ClickstreamError(f"{file} is not valid YAML: {error}") from None
        for table in (
            table for source in properties.get("sources", []) for table in source.get("tables", [])
        ):
            meta = table.get("config", {}).get("meta", {})
            if "topic" in meta and "fields" in meta:
                found[meta["topic"]] = Declaration(table["name"], meta)
    return found


def declaration(topic: str) -> Declaration:
    if topic not in (known := declarations()):
        raise ClickstreamError(f"There is no topic {topic!r}. The topics are {', '.join(known)}.")
    return known[topic]


def raw_table(topic: str) -> str:
    return declaration(topic).raw_table


def raw_tables() -> set[str]:
    return set(map(raw_table, declarations()))


def stem(topic: str) -> str:
    """What the names of a topic's STG objects start with."""
    return raw_table(topic).removesuffix("_raw")


def kafka_table(topic: str) -> str:
    """The Kafka-engine table that reads a topic."""
    return f"{stem(topic)}_kafka"
