"""What the commands that serve a web page share."""

import os
import signal
import socket
import subprocess
from contextlib import suppress
from http.client import HTTPConnection, HTTPException

from clickstream.core.errors import ClickstreamError


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.getaddrinfo(host, port)[0][0])
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise ClickstreamError(f"Cannot listen on {host}:{port}: {cause}. Try --port or --host.") from None


def answers(host: str, port: int, path: str) -> bool:
    connection = HTTPConnection(host, port, timeout=5)
    try:
        connection.request("GET", path)
        return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()


def interrupt_on_termination() -> None:
    """Treat `kill` and a closed terminal as Ctrl-C."""
    for request in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(request, signal.default_int_handler)


def stop(server: "subprocess.Popen[bytes]") -> None:
    """Let a server that leads its own session close in order, then end what is left of its process group."""
    try:
        server.send_signal(signal.SIGINT)
        server.wait(30)
    except (subprocess.TimeoutExpired, KeyboardInterrupt):
        pass
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(server.pid, signal.SIGKILL)
    server.wait()
