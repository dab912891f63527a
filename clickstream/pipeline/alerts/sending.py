"""Empties the outboxes through Apprise."""

import logging
from collections.abc import Iterator

from clickstream.pipeline.alerts.state import State, address_of
from clickstream.pipeline.alerts.wording import body, title


def send_waiting(state: State, urls: list[str], prefix: str) -> Iterator[str]:
    """Send each URL's messages in order, up to its first failure. Yields a line on each URL that failed."""
    from apprise import Apprise, NotifyFormat, NotifyType

    logging.getLogger("apprise").disabled = True  # Its lines quote the URL.
    for number, url in enumerate(urls, 1):
        service, outbox = Apprise(), state.outboxes[address_of(url)]
        name = f"URL {number} of CLICKSTREAM_ALERT_URL"
        if not service.add(url):
            yield f"{name} is not one that Apprise knows. A webhook is jsons://host/path."
            continue
        while outbox:
            message = outbox[0]
            kind = NotifyType.FAILURE if message.lines else NotifyType.SUCCESS
            if not service.notify(body(message), title(message, prefix), kind, NotifyFormat.TEXT):
                yield f"an alert could not be sent to {name}. The next build tries again."
                break
            del outbox[0]
