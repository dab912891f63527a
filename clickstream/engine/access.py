"""Who may talk to the embedded engine."""

import base64
import hmac
from collections.abc import Mapping
from dataclasses import dataclass

from clickstream.engine.body import Environ
from clickstream.engine.sql import QueryError

#: The account for BI tools. It can read everything and change nothing.
READER = "reader"


@dataclass(frozen=True)
class Access:
    user: str
    password: str
    reader_password: str

    def admit(self, environ: Environ, arguments: Mapping[str, str], is_another_account: bool) -> bool:
        """Check the credentials, and tell whether they are the read-only account's."""
        user, password = _credentials(environ, arguments)
        if is_another_account and not password:  # Whoever was told a password is welcome.
            cause = "The embedded engine belongs to another account of this machine, and needs a password."
            raise QueryError.of(516, "AUTHENTICATION_FAILED", cause)
        for name, expected in ((self.user, self.password), (READER, self.reader_password)):
            if user == name and hmac.compare_digest(password.encode(), expected.encode()):
                return name != self.user
        raise QueryError.of(516, "AUTHENTICATION_FAILED", "Authentication failed: wrong user or password.")


def refuse_web_pages(environ: Environ) -> None:
    """Loopback alone is no protection: any page in the user's browser can send requests there."""
    host = environ.get("HTTP_HOST", "localhost").lower()
    if host.partition(":")[0] not in ("localhost", "127.0.0.1"):
        raise QueryError.of(497, "ACCESS_DENIED", "The embedded engine answers only to localhost.")
    # Images and links carry no Origin, but browsers say where they come from in Sec-Fetch-Site.
    foreign_site = environ.get("HTTP_SEC_FETCH_SITE", "none") not in ("none", "same-origin")
    if foreign_site or environ.get("HTTP_ORIGIN", f"http://{host}").lower() != f"http://{host}":
        raise QueryError.of(497, "ACCESS_DENIED", "The embedded engine refuses requests from web pages.")


def _credentials(environ: Environ, arguments: Mapping[str, str]) -> tuple[str, str]:
    scheme, _, token = environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    if scheme.lower() == "basic":
        user, _, password = base64.b64decode(token).decode().partition(":")
    else:
        user = environ.get("HTTP_X_CLICKHOUSE_USER", arguments.get("user", ""))
        password = environ.get("HTTP_X_CLICKHOUSE_KEY", arguments.get("password", ""))
    return user or "default", password
