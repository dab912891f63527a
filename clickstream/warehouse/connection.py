"""A connection to the warehouse, wherever it runs."""

import base64
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import starmap
from typing import IO, TYPE_CHECKING, Any, cast
from urllib.parse import urlencode

from clickstream.core.errors import ClickstreamError
from clickstream.core.settings import LOOPBACK, Settings
from clickstream.core.sources import kafka_table, raw_table, stem
from clickstream.engine.process import Engine, use_engine
from clickstream.engine.sql import identifier, literal

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

DATABASES = ("stg", "ods", "dds", "dm", "meta", "ref", "history", "audit")


class Warehouse:
    def __init__(self, settings: Settings, engine: Engine | None = None) -> None:
        self.settings = settings
        self.engine = engine  # None on the user's own server.

    @cached_property
    def client(self) -> "Client":
        """A clickhouse-connect client without a session, so threads may share it."""
        import clickhouse_connect
        from clickhouse_connect.driver.exceptions import ClickHouseError
        from clickhouse_connect.driver.httputil import default_pool_manager

        settings = self.settings
        try:
            return clickhouse_connect.get_client(
                host=settings.host or LOOPBACK,
                port=settings.port,
                interface=settings.url.partition(":")[0],
                username=settings.user,
                password=settings.password,
                pool_mgr=default_pool_manager() if settings.embedded else None,  # Past any HTTP_PROXY.
                compress=not settings.embedded,
                autogenerate_session_id=False,
                send_receive_timeout=24 * 3600,
                settings={
                    "async_insert": 0,  # Newer servers would pool several inserts into one batch.
                    "select_sequential_consistency": 1,  # On ClickHouse Cloud, read other replicas' writes.
                },
            )
        except ClickHouseError as error:
            raise ClickstreamError(f"Cannot use ClickHouse at {settings.url}: {cause(error)}") from None

    def database(self, name: str) -> str:
        """A database's name with the prefix, unquoted."""
        return self.settings.prefix + name

    def table(self, database: str, name: str) -> str:
        return f"{identifier(self.database(database))}.{identifier(name)}"

    @property
    def on_cluster(self) -> str:
        """The clause that takes a DDL statement to every replica, if there are any."""
        return f"on cluster {identifier(self.settings.cluster)}" if self.settings.cluster else ""

    @property
    def has_real_broker(self) -> bool:
        """Whether topics on a broker of the user's feed this warehouse."""
        real = not self.engine.built_in_broker if self.engine else self.settings.kafka_bootstrap_servers
        return bool(real and self.settings.kafka)

    def rows(self, sql: str, params: Mapping[str, Any] | None = None) -> list[tuple[Any, ...]]:
        """Run a query. Values go in `params` and appear in the SQL as `{name:Type}`."""
        return [tuple(row) for row in self.client.query(sql, parameters=dict(params or {})).result_rows]

    def tables(self, database: str) -> set[str]:
        """The tables and views of a database; none if it does not exist yet."""
        sql = "select name from system.tables where database = {database:String}"
        return {name for (name,) in self.rows(sql, {"database": self.database(database)})}

    def identity(self) -> str:
        """The random id that the warehouse got with its STG."""
        return str(self.rows(f"select argMin(id, created_at) from {self.table('meta', 'warehouse')}")[0][0])

    def consumer_group(self, topic: str) -> str:
        """As macros/kafka/engine.sql names it."""
        return f"clickstream-{self.identity()}-{stem(topic)}"

    def stream(self, sql: str, format: str) -> IO[bytes]:
        """A statement's result in a ClickHouse format. Plain HTTP, as the client is slow to import."""
        from http.client import HTTPConnection, HTTPException, HTTPSConnection

        settings = self.settings
        scheme, _, address = settings.url.partition("://")
        connection = (HTTPSConnection if scheme == "https" else HTTPConnection)(address)
        token = base64.b64encode(f"{settings.user}:{settings.password}".encode()).decode()
        path = "/?" + urlencode({"default_format": format, "wait_end_of_query": 1})
        headers = {"Authorization": f"Basic {token}", "Connection": "close"}
        try:
            connection.request("POST", path, sql.encode(errors="surrogateescape"), headers)
            response = connection.getresponse()
        except (OSError, HTTPException) as error:
            raise ClickstreamError(f"Cannot use ClickHouse at {settings.url}: {error}") from None
        if response.status != 200:
            raise ClickstreamError(cause(response.read().decode(errors="replace")))
        return cast(IO[bytes], response)

    def ensure_staging(self) -> None:
        """Create STG and the state tables, through dbt, unless they are all in place."""
        from clickstream.warehouse.dbt import run_dbt_or_fail

        if not self._staged():
            with self.writing():
                outcome = run_dbt_or_fail(self, ["run", "--select", "package:clickstream,tag:landing"])
            built = {result.node.schema for result in outcome.result.results}  # type: ignore[union-attr]
            if self.database("meta") not in built or not self.tables("stg"):
                prefix = next(name for name in built if name.endswith("meta")).removesuffix("meta")
                raise ClickstreamError(
                    f"dbt built {prefix}meta, which these settings don't reach. "
                    f"Set CLICKSTREAM_PREFIX={prefix}, and the CLICKHOUSE_ variables as in your dbt profile."
                )

    def _staged(self) -> bool:
        from clickstream.core.project import installed_package

        models = (installed_package() / "models" / "meta").glob("*.sql")
        state = {file.stem.removeprefix("meta_") for file in models}
        sql = "select name, engine_full from system.tables where database = {stg:String}"
        engines = dict(self.rows(sql, {"stg": self.database("stg")}))
        streams = self.settings.kafka and (self.engine or self.settings.kafka_bootstrap_servers)

        def is_staged(topic: str, name: str) -> bool:
            reads_it = f"kafka_topic_list = {literal(name)}" in engines.get(kafka_table(topic), "")
            return raw_table(topic) in engines and (
                not streams or (reads_it and f"{stem(topic)}_mv" in engines)
            )

        # A warehouse of an earlier format has no `topics`, and dbt has to migrate it.
        is_current = "topics" in engines and state <= self.tables("meta")
        return is_current and all(starmap(is_staged, self.settings.topic_names().items()))

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Wait until no other command of this home writes to this warehouse. Re-entrant."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.settings.home / f"{self.settings.prefix}writer.lock", is_singleton=True)
        try:
            held = lock.acquire(timeout=2)
        except Timeout:
            print("Waiting for another command that writes to this warehouse.", file=sys.stderr)
            held = lock.acquire()
        with held:
            yield


@contextmanager
def open_warehouse(settings: Settings | None = None) -> Iterator[Warehouse]:
    """The user's server, or this home's engine, which is started for the duration if it is not running."""
    settings = settings or Settings()
    with ExitStack() as stack:
        engine = stack.enter_context(use_engine(settings)) if settings.embedded else None
        yield Warehouse(settings.replace(port=engine.port) if engine else settings, engine)


def cause(error: Exception | str) -> str:
    """ClickHouse's own words, without the client's wrapping and the list of every token it expected."""
    text = str(error).split("DB::Exception: ", 1)[-1]
    return re.sub(
        r"\s*(Expected one of: .*|\n0\. .*|, Stack trace .*|\(version \d.*|\(for url .*)",
        "",
        text,
        flags=re.DOTALL,
    )
