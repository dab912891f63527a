"""Hears what is said to an engine, as a server's logs would."""

import threading
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import unquote_plus

from cheroot import wsgi

from clickstream.engine import body
from clickstream.engine.sql import inline_insert


@contextmanager
def listening(warehouse):
    """Settings that reach the warehouse as a user's own server, and the statements sent with them.

    A statement includes its URL, and so its parameters, but not the rows of an INSERT ... FORMAT.
    """
    statements = []

    def relay(environ, start_response):
        content = body.decoded(environ, body.blocks(environ)).read()
        address = environ["REQUEST_URI"]
        said = unquote_plus(address.partition("?")[2]).encode()
        for text in (
            content,
            *(part[6:] + b"\n" + content for part in said.split(b"&") if part[:6] == b"query="),
        ):
            insert = inline_insert(text)
            if insert and insert.format != b"Values":
                said += text[: insert.start]
                break
        else:
            said += content
        statements.append(said.decode(errors="replace"))

        upstream = HTTPConnection("127.0.0.1", warehouse.settings.port)
        kept = {"Authorization": "HTTP_AUTHORIZATION", "Content-Type": "CONTENT_TYPE"}
        kept |= {name[5:].replace("_", "-"): name for name in environ if name.startswith("HTTP_X_")}
        headers = {header: environ[name] for header, name in kept.items() if name in environ}
        upstream.request(environ["REQUEST_METHOD"], address, content, headers)
        with upstream.getresponse() as response:
            start_response(f"{response.status} {response.reason}", response.getheaders())
            answer = response.read()
        upstream.close()
        return [answer]

    server = wsgi.Server(("127.0.0.1", 0), relay, shutdown_timeout=1)
    server.prepare()
    threading.Thread(target=server.serve, daemon=True).start()
    try:
        yield warehouse.settings.replace(host="127.0.0.1", port=server.bind_addr[1]), statements
    finally:
        server.stop()
