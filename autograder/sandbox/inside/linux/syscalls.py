"""The system calls that Python has no function for. Each raises OSError if it is refused."""

import errno
import os
import sys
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
    """A function of the C library's."""
    if not hasattr(_libc, name):
        raise OSError(errno.ENOSYS, name)
    result: int = getattr(_libc, name)(*[ctypes.c_long(a) if type(a) is int else a for a in args])
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")
    return result


def prctl(option: int, value: int, more: bytes | int = 0) -> None:
    call("prctl", option, value, more, 0, 0)


def words(size: int, *numbers: int) -> bytes:
    """Part of a C structure: numbers of `size` bytes each."""
    return b"".join(number.to_bytes(size, sys.byteorder) for number in numbers)


def address_of(data: bytes) -> int:
    return (_libc and ctypes.cast(ctypes.c_char_p(data), ctypes.c_void_p).value) or 0


def drop_capabilities() -> None:
    call("capset", words(4, CAPABILITY_VERSION, 0), bytes(24))
