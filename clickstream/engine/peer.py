"""Asks Linux which account is at the other end of a loopback connection. See sock_diag(7)."""

import os
import socket
import struct
import sys
from functools import cache

from clickstream.core.settings import LOOPBACK

_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _REQUEST, _ANY = 4, 20, 1, 2**32 - 1


def is_another_account(client: tuple[str, int], port: int) -> bool:
    """False where the system cannot tell. Where it can, a client that it does not know is a stranger."""
    return can_tell_accounts() and _owner(client, (LOOPBACK, port)) != os.geteuid()


@cache
def can_tell_accounts() -> bool:
    with socket.create_server((LOOPBACK, 0)) as own:
        return _owner(own.getsockname(), ("0.0.0.0", 0)) == os.geteuid()


def _owner(local: tuple[str, int], remote: tuple[str, int]) -> int | None:
    """The uid of one TCP socket. Unlike /proc/net/tcp, this costs the same however many there are."""
    if sys.platform != "linux":
        return None
    ports = struct.pack("!HH", local[1], remote[1])
    addresses = struct.pack("16s16s", socket.inet_aton(local[0]), socket.inet_aton(remote[0]))
    query = struct.pack(
        "=BBxxI4s32sIII", socket.AF_INET, socket.IPPROTO_TCP, _ANY, ports, addresses, 0, _ANY, _ANY
    )
    try:
        with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
            kernel.send(struct.pack("=IHH8x", 16 + len(query), _SOCK_DIAG_BY_FAMILY, _REQUEST) + query)
            kind, found, uid, inode = struct.unpack_from("=4xH14x4s56xII", kernel.recv(4096))
    except (OSError, struct.error):
        return None
    # A socket that its process has closed has no inode, and may show as root's.
    return uid if kind == _SOCK_DIAG_BY_FAMILY and found == ports and inode else None
