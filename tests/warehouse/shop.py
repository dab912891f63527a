"""Messages for tests, and a warehouse that takes them and builds."""

import json
import uuid
from collections import Counter

import pytest

from clickstream.core.project import package_dir, project_dir
from clickstream.core.sources import raw_table
from clickstream.warehouse.connection import DATABASES
from clickstream.warehouse.dbt import failures, run_dbt, run_dbt_or_fail

TRACKER = ("browser_events", "location_events", "device_events", "geo_events")
#: Tables that an increment need not match a rebuild on, and those that only repeat others until they merge.
#: An accounting table has a row for each slice of a day, and `ods.key_daily` holds every one of its figures.
_EXEMPT = "match(name, '^dq_|_accounting$') or name in ('pipeline_runs') or engine like 'Replacing%'"
_MANIFESTS = {}


def uid(name):
    """The UUID that stands for a readable name."""
    return str(uuid.uuid5(uuid.NAMESPACE_OID, str(name)))


def action(name, time, click=None, cookie=None, path="/", leave_out=(), location=None, **fields):
    """One tracker action as its four messages."""
    event, click_id = uid(name), uid(click or f"click {name}")
    stamp = {"received_at": fields["received_at"]} if "received_at" in fields else {}
    messages = [
        {
            "event_id": event,
            "event_timestamp": time,
            "event_type": "pageview",
            "click_id": click_id,
            **fields,
        },
        {"event_id": event, "page_url_path": path, **(location or {}), **stamp},
        {"click_id": click_id, "user_domain_id": uid(cookie or click_id), "device_type": "Computer", **stamp},
        {"click_id": click_id, "geo_country": "DE", **stamp},
    ]
    return [(topic, body) for topic, body in zip(TRACKER, messages, strict=True) if topic not in leave_out]


def hit(watch_id, time, client=1, path="/", **fields):
    body = {
        "WatchID": watch_id,
        "ClientID": client,
        "UTCEventTime": time,
        "URL": f"https://shop.example{path}",
    }
    return [("hits", body | fields)]


def purchase(watch_id, time, client, order_id, amount, **fields):
    return hit(
        watch_id,
        time,
        client,
        EventType="purchase",
        purchaseID=[order_id],
        purchaseRevenue=[amount],
        **fields,
    )


def order(order_id, created_at, total, user=None, status="paid", **fields):
    body = {"order_id": order_id, "user_id": user, "status": status, "created_at": created_at, "total": total}
    return [("orders", {"updated_at": created_at, "items_total": total} | body | fields)]


class Shop:
    """A warehouse in SQL's own words: `{dds}.event` is that table under the test's prefix."""

    def __init__(self, warehouse):
        # Events of Snowplow, Segment and GA4 are built only in a zone that was chosen.
        warehouse.settings = warehouse.settings.replace(timezone=warehouse.settings.timezone)
        self.warehouse = warehouse
        self.names = {name: warehouse.database(name) for name in DATABASES}
        self.databases = tuple(self.names.values())
        self.parts = f"system.parts where active and database in {self.databases}"

    def rows(self, sql):
        """Every value as the text that ClickHouse prints, NULL as None."""
        result = self.warehouse.client.raw_query(self._named(sql), fmt="JSONCompactStringsEachRow")
        rows = [json.loads(line) for line in result.decode(errors="replace").split("\n") if line]
        return [tuple(None if value == "ᴺᵁᴸᴸ" else value for value in row) for row in rows]

    def value(self, sql):
        ((value,),) = self.rows(sql)
        return value

    def run(self, sql):
        self.warehouse.client.command(self._named(sql))

    def _named(self, sql):
        for name, database in self.names.items():
            sql = sql.replace(f"{{{name}}}", database)
        return sql

    def send(self, *groups, **columns):
        """Insert messages into STG, one batch a topic. A message is a dict, or the exact text or bytes."""
        self.warehouse.ensure_staging()
        messages = [message for group in groups for message in group]
        for topic in dict.fromkeys(topic for topic, _ in messages):
            bodies = [body for name, body in messages if name == topic]
            rows = [[encoded(body), *columns.values()] for body in bodies]
            table = self.warehouse.table("stg", raw_table(topic))
            self.warehouse.client.insert(table, rows, column_names=["raw", *columns])

    def remove(self, *groups):
        """Take every delivery of these messages out of STG, and record it as `unload` does."""
        for topic, body in (message for group in groups for message in group):
            table, is_it = raw_table(topic), f"raw = unhex('{encoded(body).hex()}')"
            self.run(
                "insert into {meta}.removal (table_name, batch_id, reason, rows_removed, rows_left)"
                f" select '{table}', batch_id, 'unloaded', countIf({is_it}) as going, count() - going"
                f" from {{stg}}.{table} group by batch_id having going > 0"
            )
            self.run(f"alter table {{stg}}.{table} delete where {is_it} settings mutations_sync = 2")

    def dbt(self, *arguments, **variables):
        """Run dbt, and return the status of each node and the failures' messages."""
        with pytest.MonkeyPatch.context() as patch:
            for name, value in variables.items():
                patch.setenv(f"CLICKSTREAM_{name.upper()}", str(value))
            arguments = [*arguments, "--no-write-json", "--log-level-file", "none"]
            manifest = None if "test_all" in variables else self._manifest()
            return Outcome(run_dbt(self.warehouse, arguments, quiet=True, manifest=manifest))

    def _manifest(self):
        """The shipped project is parsed once. A test's own copy is read each time, since the test edits it."""
        key = (self.warehouse.settings.prefix, self.warehouse.settings.timezone)
        if project_dir() != package_dir():
            return None
        if key not in _MANIFESTS:
            _MANIFESTS[key] = run_dbt_or_fail(self.warehouse, ["parse", "--no-write-json"]).result
        return _MANIFESTS[key]

    def build(self, *arguments, **variables):
        return self.dbt("build", "--exclude-resource-type", "unit_test", *arguments, **variables)

    def tables(self, where="true"):
        layers = ", ".join(f"'{self.names[name]}'" for name in ("ods", "dds", "dm"))
        found = self.rows(
            f"select database, name from system.tables where database in ({layers}) and ({where})"
        )
        return [f"`{database}`.`{name}`" for database, name in found]

    def contents(self):
        """Every row of everything that an increment promises to get right."""
        return {
            table: Counter(self.rows(f"select * from {table}")) for table in self.tables(f"not ({_EXEMPT})")
        }

    def writes(self):
        """Changes whenever anything in ODS, DDS or DM is written, and not when parts merge."""
        return self.rows(
            "select t.database, t.name, t.uuid, max(p.max_block_number) from system.tables as t"
            " left join system.parts as p on p.database = t.database and p.table = t.name"
            " where t.database in ('{ods}', '{dds}', '{dm}') and t.engine != 'View'"
            " and t.name not in ('pipeline_runs', 'closed_gates')"
            " group by all order by all"
        )

    def leftovers(self):
        return self.rows(
            f"select name from system.tables where database in {self.databases} and name like '%\\_\\_%'"
        )

    def merge(self):
        """OPTIMIZE FINAL every table that it could change, STG and the ledger too."""
        for database, table in self.rows(
            f"select distinct database, table from {self.parts} group by database, table, partition_id"
            " having count() > 1 or (min(level) = 0 and any(engine) like 'Replacing%')"
        ):
            self.run(f"optimize table `{database}`.`{table}` final")


class Outcome:
    def __init__(self, outcome):
        results = getattr(outcome.result, "results", [])
        self.status = {result.node.name: str(result.status) for result in results}
        self.message = {result.node.name: result.message for result in results}
        self.failures = "\n".join(failures(outcome))
        self.success = outcome.success

    def named(self, *statuses):
        return {name for name, status in self.status.items() if status in statuses}

    def green(self):
        assert self.success, self.failures
        return self


def encoded(body):
    text = json.dumps(body) if isinstance(body, dict) else body
    return text.encode() if isinstance(text, str) else text
