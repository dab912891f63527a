"""What is tried again: anything, such as a lost connection, but a cancellation or what would only repeat."""

from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from clickstream.core.errors import ClickstreamError
from clickstream.core.settings import Settings
from clickstream.warehouse.connection import Warehouse, open_warehouse
from clickstream_dagster.wording import for_dagster

_PAUSES_SECONDS = (5, 15)


@contextmanager
def attempt(settings: Settings) -> Iterator[Warehouse]:
    """The warehouse, for one try at a step. Dagster's own RetryPolicy would retry a terminated step too."""
    try:
        with open_warehouse(settings) as warehouse:
            yield warehouse
    except dg.Failure:
        raise
    except Exception as error:
        cause = dg.Failure(for_dagster(str(error))) if isinstance(error, ClickstreamError) else error
        tries = dg.OpExecutionContext.get().retry_number
        if tries >= len(_PAUSES_SECONDS):
            raise cause from error.__cause__
        raise dg.RetryRequested(len(_PAUSES_SECONDS), _PAUSES_SECONDS[tries]) from cause


def final(message: str) -> dg.Failure:
    return dg.Failure(for_dagster(message), allow_retries=False)


@contextmanager
def refusals_are_final() -> Iterator[None]:
    try:
        yield
    except ClickstreamError as error:
        raise final(str(error)) from None
