"""Has Linux confine the engine's process to its own folder, with Landlock (kernel 5.19 and later)."""

import ctypes
import os
import struct
import sys
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # The same on every architecture.
_SET_NO_NEW_PRIVS = 38
_EXECUTE, _READ_FILE, _READ_DIR = 1, 4, 8
#: Landlock's version -> all its rights on files. Version 1 forbids moving a file between folders, which
#: MergeTree needs.
_RIGHTS = {2: 2**14 - 1, 3: 2**15 - 1}
_SYSTEM = (
    *("/usr", "/lib", "/lib64", "/nix/store", "/proc", "/sys", "/dev/null", "/dev/urandom", "/dev/random"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/pki/ca-trust"),
    *("/etc/hosts", "/etc/resolv.conf", "/etc/nsswitch.conf", "/etc/host.conf", "/etc/gai.conf"),
)


def confine_process(writable: Iterable[Path], readable: Iterable[str]) -> bool:
    """Confine this thread and those that it starts later. False where the system cannot."""
    if sys.platform != "linux":
        return False
    libc = ctypes.CDLL(None, use_errno=True)
    rights = _RIGHTS.get(min(libc.syscall(_CREATE_RULESET, None, ctypes.c_size_t(0), 1), 3))
    if rights is None:
        return False

    def checked(result: int) -> int:
        if result < 0:
            raise OSError(ctypes.get_errno(), f"Landlock: {os.strerror(ctypes.get_errno())}")
        return result

    ruleset = checked(libc.syscall(_CREATE_RULESET, struct.pack("=Q", rights), ctypes.c_size_t(8), 0))
    grants = {Path(path): _READ_FILE | _READ_DIR for path in (*_SYSTEM, *_python_folders(), *readable)}
    grants |= dict.fromkeys(writable, rights & ~_EXECUTE)
    for path, allowed in grants.items():
        if os.access(path, os.F_OK):
            handle = os.open(path, os.O_PATH)
            rule = struct.pack("=Qi", allowed if path.is_dir() else _READ_FILE, handle)
            checked(libc.syscall(_ADD_RULE, ruleset, 1, rule, 0))
            os.close(handle)
    checked(libc.prctl(_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0))))
    checked(libc.syscall(_RESTRICT_SELF, ruleset, 0))
    os.close(ruleset)
    return True


def _python_folders() -> Iterator[str]:
    """What the engine imports later. Not all of `sys.path`, which may hold the user's own folders."""
    yield from (sys.prefix, sys.base_prefix, str(Path(__file__).parents[1]))
    for package in ("chdb", "confluent_kafka", "pyarrow"):
        if (spec := find_spec(package)) and spec.origin:
            yield str(Path(spec.origin).resolve().parents[1])
