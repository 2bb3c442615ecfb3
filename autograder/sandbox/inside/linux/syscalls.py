"""The system calls that Python has no function for. Each raises OSError if it is refused."""

import errno
import os
import struct
from typing import Any

CAPABILITY_VERSION = 0x20080522
PR_SET_DUMPABLE = 4
PR_SET_SECCOMP = 22
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38

try:
    import ctypes

    _libc: Any = ctypes.CDLL(None, use_errno=True)
except (ImportError, OSError):  # a Python built without libffi
    _libc = None


def call(name: str, *args: int | bytes | None) -> int:
    """Call a function of the C library, and return its result."""
    if not hasattr(_libc, name):
        raise OSError(errno.ENOSYS, name)
    converted = [ctypes.c_long(arg) if type(arg) is int else arg for arg in args]
    result: int = getattr(_libc, name)(*converted)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")
    return result


def prctl(option: int, value: int, more: bytes | int = 0) -> None:
    """Set one of this process's options."""
    call("prctl", option, value, more, 0, 0)


def address_of(data: bytes) -> int:
    """Return where the bytes lie in memory, for a C structure that points to them."""
    if _libc is None:
        raise OSError(errno.ENOSYS, "ctypes")
    return ctypes.cast(ctypes.c_char_p(data), ctypes.c_void_p).value or 0


def drop_capabilities() -> None:
    """Give up all of root's powers."""
    call("capset", struct.pack("=Ii", CAPABILITY_VERSION, 0), bytes(24))
