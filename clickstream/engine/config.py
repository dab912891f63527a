"""The ClickHouse configuration of the embedded engine."""

import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from clickstream.core.errors import ClickstreamError
from clickstream.core.settings import Settings

#: Everything a warehouse needs. Sources (FILE, URL, S3 and the like) and user management are left out.
GRANTS = (
    "GRANT SELECT, INSERT, ALTER, SHOW, OPTIMIZE, TRUNCATE, UNDROP TABLE, CHECK, dictGet, KILL QUERY ON *.*",
    "GRANT CREATE DATABASE, CREATE TABLE, CREATE VIEW, CREATE DICTIONARY, CREATE FUNCTION ON *.*",
    "GRANT CREATE ARBITRARY TEMPORARY TABLE, SYSTEM, CLUSTER, BACKUP ON *.*",
    "GRANT DROP DATABASE, DROP TABLE, DROP VIEW, DROP DICTIONARY, DROP FUNCTION ON *.*",
    "GRANT KAFKA ON *.*",
)


def write_config(settings: Settings, folder: Path, brokers: str) -> Path:
    """Write the server's and the user's configuration into the engine's private folder."""
    config, users = folder / "config.xml", folder / "users.xml"
    _write(users, _users(settings))
    _write(config, {"users_config": users, "tmp_path": folder / "tmp", **_server(settings, brokers)})
    return config


def _server(settings: Settings, brokers: str) -> dict[str, Any]:
    return {
        # Kafka tables name the broker through this macro, since the built-in one changes port on each start.
        "macros": {"kafka_brokers": brokers, "clickstream_home": settings.home},
        "kafka": _kafka(settings),
        "storage_configuration": {
            "disks": {"backups": {"type": "local", "path": f"{settings.home}/backups/"}}
        },
        "backups": {"allowed_disk": "backups"},
        "max_server_memory_usage": int(settings.memory),
        "mark_cache_size": settings.memory // 16,
        # A Kafka table keeps a thread of each pool busy, so with fewer the tables take turns.
        "background_schedule_pool_size": 16,
        "background_message_broker_schedule_pool_size": 32,
        # A mutation visits every part, four at a time, and by default pauses up to 1.1 s between them.
        "background_processing_pool_thread_sleep_seconds_if_nothing_to_do": 0.01,
        "background_processing_pool_task_sleep_seconds_when_no_work_random_part": 0.01,
        "background_processing_pool_task_sleep_seconds_when_no_work_multiplier": 1.5,
        "database_atomic_delay_before_drop_table_sec": 0,
        "max_table_size_to_drop": 0,
        "max_partition_size_to_drop": 0,
    }


def _kafka(settings: Settings) -> dict[str, Any]:
    """librdkafka's options. Credentials given here appear in no table definition and no query."""
    options: dict[str, Any] = {
        # After a crash, the group waits this long for the dead consumer. The default is 45 s.
        "session_timeout_ms": 6000,
        "heartbeat_interval_ms": 1000,
        "topic_metadata_refresh_interval_ms": 5000,
        "fetch_wait_max_ms": 100,
        "fetch_queue_backoff_ms": 20,
    }
    if settings.kafka_bootstrap_servers:
        options["security_protocol"] = settings.kafka_security_protocol
        if settings.kafka_security_protocol.startswith("SASL"):
            options["sasl_mechanism"] = settings.kafka_sasl_mechanism
            options["sasl_username"] = settings.kafka_sasl_username
            options["sasl_password"] = settings.kafka_sasl_password
        if settings.kafka_ssl_ca_location:
            options["ssl_ca_location"] = settings.kafka_ssl_ca_location
    return options


def _users(settings: Settings) -> dict[str, Any]:
    profile = {
        "max_memory_usage": settings.memory * 3 // 4,
        # Several queries run at once, and merging what was spilled takes memory too.
        "max_bytes_before_external_group_by": settings.memory // 6,
        "max_bytes_before_external_sort": settings.memory // 6,
        "max_bytes_ratio_before_external_group_by": 0,
        "max_bytes_ratio_before_external_sort": 0,
        # An insert holds its block several times over, beside costs that do not shrink: 64 MiB of 2 GiB.
        "min_insert_block_size_bytes": min(settings.memory**2 // 2**36, 200_000_000),
        "max_query_size": 16 * 2**20,
        "implicit_select": 0,  # As on a server: a mistyped keyword is a syntax error.
    }
    user = {
        # The HTTP front checks the password. Inside, chDB gives none and a dictionary gives the user's.
        "no_password": "",
        "networks": {"ip": "::/0"},
        "profile": "default",
        "quota": "default",
        "grants": {"query": list(GRANTS)},
    }
    if not re.fullmatch(r"[A-Za-z_][\w-]*", settings.user, re.ASCII):
        raise ClickstreamError(
            "The embedded engine's CLICKHOUSE_USER may hold only letters, digits, _ and -."
        )
    users = dict.fromkeys(["default", settings.user], user)
    return {"profiles": {"default": profile}, "users": users, "quotas": {"default": ""}}


def _write(path: Path, content: dict[str, Any]) -> None:
    path.write_bytes(ElementTree.tostring(_element("clickhouse", content), encoding="utf-8"))


def _element(tag: str, content: Any) -> ElementTree.Element:
    element = ElementTree.Element(tag)
    if isinstance(content, dict):
        for name, value in content.items():
            element.extend(_element(name, item) for item in (value if isinstance(value, list) else [value]))
    else:
        element.text = str(content)
    return element
