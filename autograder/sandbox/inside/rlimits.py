"""The limits that the kernel keeps for each process, on Linux and macOS."""

import contextlib
import resource
import sys
from collections.abc import Callable
from typing import Any

from autograder.sandbox.inside.meter import kilobytes

MAX_FILE_BYTES = 5_000_000
MAX_OPEN_FILES = 1024
RESERVE_BYTES = 64 << 20  # memory held back, to say that memory ran out
SPARE_TASKS = 500  # for the user's other programs to start, where they share the count


def set_limits(limits: dict[str, Any], own_user: bool) -> Callable[[], None]:
    """Limit this process and its children. Return a function that frees the memory held back."""
    _lower(resource.RLIMIT_CORE, 0)
    _lower(resource.RLIMIT_FSIZE, MAX_FILE_BYTES)
    _lower(resource.RLIMIT_NOFILE, MAX_OPEN_FILES)
    if sys.platform != "linux":
        return lambda: None
    processes = limits["processes"]
    if not own_user:  # the kernel counts by user
        processes += _tasks_running() + SPARE_TASKS
    _lower(resource.RLIMIT_NPROC, processes)
    size = (limits["memory_mb"] << 20) + _reserved_but_unused()
    most = _lower(resource.RLIMIT_DATA, size, spare=RESERVE_BYTES)
    return lambda: resource.setrlimit(resource.RLIMIT_DATA, (most, most))


def peak_memory_check(most: int) -> Callable[[], bool]:
    """Return a test of whether this process has ever used more than `most` bytes.

    macOS keeps no memory limit, but does tell this.
    """
    unit = 1 if sys.platform == "darwin" else 1024

    def peak() -> int:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit

    most = max(most, peak())  # it may begin at the peak of the process that started this one
    return lambda: peak() > most


def _lower(kind: int, value: int, spare: int = 0) -> int:
    """Set a limit, never above what this process was given. Return the hard limit."""
    given = resource.getrlimit(kind)[1]
    hard = value + spare
    if given != resource.RLIM_INFINITY:
        hard = min(hard, given)
    resource.setrlimit(kind, (min(value, hard), hard))
    return hard


def _reserved_but_unused() -> int:
    """Return the bytes that libraries have reserved but not used. They aren't the student's."""
    reserved = kilobytes("/proc/self/status", b"VmData:")
    used = kilobytes("/proc/self/status", b"RssAnon:")
    return max(reserved - used, 0) << 10


def _tasks_running() -> int:
    with contextlib.suppress(OSError, ValueError, IndexError), open("/proc/loadavg") as file:
        return int(file.read().split()[3].split("/")[1])
    return 10_000
