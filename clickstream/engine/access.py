"""Who may talk to the embedded engine."""

import base64
import hmac
from collections.abc import Mapping
from dataclasses import dataclass
from email.message import Message

from clickstream.engine.sql import QueryError

#: The account for BI tools. It can read everything and change nothing.
READER = "reader"


@dataclass(frozen=True)
class Access:
    user: str
    password: str
    reader_password: str

    def admit(self, headers: Message, arguments: Mapping[str, str]) -> bool:
        """Check the credentials, and tell whether they are the read-only account's."""
        user, password = _credentials(headers, arguments)
        for name, expected in ((self.user, self.password), (READER, self.reader_password)):
            if user == name and hmac.compare_digest(password.encode(), expected.encode()):
                return name != self.user
        raise QueryError.of(516, "AUTHENTICATION_FAILED", "Authentication failed: wrong user or password.")


def refuse_web_pages(headers: Message) -> None:
    """Loopback alone is no protection: any page in the user's browser can send requests there."""
    host = headers.get("Host", "localhost").lower()
    if host.partition(":")[0] not in ("localhost", "127.0.0.1"):
        raise QueryError.of(497, "ACCESS_DENIED", "The embedded engine answers only to localhost.")
    # Images and links carry no Origin, but browsers say where they come from in Sec-Fetch-Site.
    foreign_site = headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
    if foreign_site or headers.get("Origin", f"http://{host}").lower() != f"http://{host}":
        raise QueryError.of(497, "ACCESS_DENIED", "The embedded engine refuses requests from web pages.")


def _credentials(headers: Message, arguments: Mapping[str, str]) -> tuple[str, str]:
    scheme, _, token = headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "basic":
        user, _, password = base64.b64decode(token).decode().partition(":")
    else:
        user = headers.get("X-ClickHouse-User", arguments.get("user", ""))
        password = headers.get("X-ClickHouse-Key", arguments.get("password", ""))
    return user or "default", password
