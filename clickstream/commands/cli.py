"""The `clickstream` command."""

import sys
from typing import NoReturn

import typer

from clickstream.commands.backup import backup, restore
from clickstream.commands.build import PASS_THROUGH, build
from clickstream.commands.check import check
from clickstream.commands.dashboard import dashboard
from clickstream.commands.demo import demo
from clickstream.commands.docs import docs
from clickstream.commands.env import env
from clickstream.commands.erase import erase
from clickstream.commands.generate import generate
from clickstream.commands.init import init
from clickstream.commands.lesson import lesson
from clickstream.commands.load import load
from clickstream.commands.metrics import metrics
from clickstream.commands.next_day import next_day
from clickstream.commands.query import query
from clickstream.commands.reset import reset
from clickstream.commands.status import status
from clickstream.commands.ui import ui
from clickstream.commands.unload import unload
from clickstream.commands.up import up
from clickstream.core.errors import ClickstreamError, one_line

app = typer.Typer(
    help="A clickstream warehouse: Kafka to ClickHouse to dbt marts. Start with `clickstream demo`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(demo)
app.command()(up)
app.command()(generate)
app.command()(load)
app.command()(unload)
app.command()(erase)
app.command(context_settings=PASS_THROUGH)(build)
app.command()(next_day)
app.command()(check)
app.command()(query)
app.command()(status)
app.command()(metrics)
app.command()(ui)
app.command()(env)
app.command()(docs)
app.command()(lesson)
app.command()(dashboard)
app.command()(init)
app.command()(backup)
app.command()(restore)
app.command()(reset)


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="clickstream")
    except ClickstreamError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except Exception as error:
        from clickhouse_connect.driver.exceptions import ClickHouseError

        from clickstream.warehouse.connection import cause

        if not isinstance(error, ClickHouseError):
            raise
        _fail(f"ClickHouse: {cause(error)}")


def _fail(message: str) -> NoReturn:
    print(f"Error: {one_line(message)}", file=sys.stderr)
    sys.exit(1)
