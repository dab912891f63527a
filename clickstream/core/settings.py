"""Settings, from the environment and then from `.env` in the current folder."""

import json
import os
from pathlib import Path
from typing import Any, Literal
from zoneinfo import ZoneInfo

from pydantic import ByteSize, Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from clickstream.core.errors import ClickstreamError
from clickstream.core.sources import declaration, declarations, raw_table

LOOPBACK = "127.0.0.1"
#: Every variable that configures the warehouse starts with one of these.
VARIABLE_PREFIXES = ("CLICKSTREAM_", "CLICKHOUSE_", "KAFKA_")


class Settings(BaseSettings):
    """Where the warehouse runs. `Settings()` reads the environment; `replace` derives a variant."""

    model_config = SettingsConfigDict(env_file=".env", env_ignore_empty=True, extra="ignore", frozen=True)

    home: Path = Field(Path(".clickstream"), alias="CLICKSTREAM_HOME")
    prefix: str = Field("", alias="CLICKSTREAM_PREFIX", pattern=r"^([A-Za-z_][A-Za-z0-9_]{0,63})?$")
    timezone: str = Field("Europe/Samara", alias="CLICKSTREAM_TIMEZONE")
    memory: ByteSize = Field(ByteSize(4 * 2**30), alias="CLICKSTREAM_MEMORY", ge=512 * 2**20)
    topics: dict[str, str | None] = Field(default_factory=dict, alias="CLICKSTREAM_TOPICS")
    sources: str = Field("", alias="CLICKSTREAM_SOURCES")
    kafka: bool = Field(True, alias="CLICKSTREAM_KAFKA")
    delivery_timeout: float = Field(120, alias="CLICKSTREAM_DELIVERY_TIMEOUT", gt=0)
    alert_url: str = Field("", alias="CLICKSTREAM_ALERT_URL", repr=False)

    host: str | None = Field(None, alias="CLICKHOUSE_HOST")
    port: int = Field(8123, alias="CLICKHOUSE_PORT", ge=1, le=65535)
    user: str = Field("default", alias="CLICKHOUSE_USER")
    password: str = Field("", alias="CLICKHOUSE_PASSWORD", repr=False)
    secure: bool = Field(False, alias="CLICKHOUSE_SECURE")
    cluster: str = Field("", alias="CLICKHOUSE_CLUSTER")
    reader_user: str = Field("reader", alias="CLICKHOUSE_READER_USER")
    reader_password: str = Field("", alias="CLICKHOUSE_READER_PASSWORD", repr=False)

    kafka_bootstrap_servers: str | None = Field(None, alias="KAFKA_BOOTSTRAP_SERVERS")
    kafka_security_protocol: Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] = Field(
        "PLAINTEXT", alias="KAFKA_SECURITY_PROTOCOL"
    )
    kafka_sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = Field(
        "PLAIN", alias="KAFKA_SASL_MECHANISM"
    )
    kafka_sasl_username: str = Field("", alias="KAFKA_SASL_USERNAME")
    kafka_sasl_password: str = Field("", alias="KAFKA_SASL_PASSWORD", repr=False)
    kafka_ssl_ca_location: str = Field("", alias="KAFKA_SSL_CA_LOCATION")

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            first = error.errors()[0]
            cause = first["msg"].removeprefix("Value error, ")
            raise ClickstreamError(f"{first['loc'][0]} is not valid: {cause}") from None
        except SettingsError:
            raise ClickstreamError('CLICKSTREAM_TOPICS must be JSON, such as {"hits": "my_hits"}.') from None

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().resolve()

    @field_validator("kafka_ssl_ca_location")
    @classmethod
    def _absolute_file(cls, path: str) -> str:
        return path and str(Path(path).expanduser().absolute())

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            raise ValueError(f"{name!r} is not a time zone such as Europe/Berlin") from None
        return name

    @field_validator("topics")
    @classmethod
    def _known_topics(cls, topics: dict[str, str | None]) -> dict[str, str | None]:
        for topic in topics:
            raw_table(topic)
        return topics

    @property
    def embedded(self) -> bool:
        return self.host is None

    @property
    def url(self) -> str:
        """ClickHouse's HTTP address."""
        if self.host is None:
            return f"http://{LOOPBACK}:{self.port}"
        return f"{'https' if self.secure else 'http'}://{self.host}:{self.port}"

    def chosen(self, name: str) -> bool:
        """Whether the user set this field, rather than leaving it at its default."""
        return name in self.model_fields_set

    def replace(self, **changes: Any) -> "Settings":
        return self.model_copy(update=changes)

    def topic_name(self, topic: str) -> str | None:
        """A topic's name on the broker, or None when it is switched off."""
        return self.topics.get(topic, topic) if self.is_on(topic) else None

    def is_on(self, topic: str) -> bool:
        """False for a topic of an event source that CLICKSTREAM_SOURCES leaves out."""
        source, wanted = declaration(topic).event_source, self.sources.replace(",", " ").split()
        return not (source and wanted) or source in wanted

    def topic_names(self) -> dict[str, str]:
        """Default name -> name on the broker, for the topics that are switched on."""
        return {topic: name for topic in declarations() if (name := self.topic_name(topic))}

    def variables(self) -> dict[str, str]:
        """The home and whatever was chosen, as environment variables."""
        chosen = self.model_dump(mode="json", by_alias=True, include=self.model_fields_set | {"home"})
        return {
            name: value if isinstance(value, str) else json.dumps(value)
            for name, value in chosen.items()
            if value is not None
        }

    def environment(self) -> dict[str, str]:
        """The whole environment for a child process that is to have the same settings."""
        ours = {field.alias for field in type(self).model_fields.values()}
        return {name: value for name, value in os.environ.items() if name not in ours} | self.variables()
