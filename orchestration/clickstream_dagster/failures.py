"""What is tried again: anything, such as a lost connection, except a failure that would only repeat."""

from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from clickstream.core.errors import ClickstreamError

RETRY = dg.RetryPolicy(max_retries=2, delay=5, backoff=dg.Backoff.EXPONENTIAL)


def final(message: str) -> dg.Failure:
    return dg.Failure(message, allow_retries=False)


@contextmanager
def refusals_are_final() -> Iterator[None]:
    try:
        yield
    except ClickstreamError as error:
        raise final(str(error)) from None
