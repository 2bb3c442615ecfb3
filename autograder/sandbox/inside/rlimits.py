"""The limits that the kernel keeps for each process, on Linux and macOS."""

import contextlib
import resource
import sys
from collections.abc import Callable
from typing import Any

from autograder.sandbox.inside.meter import kilobytes

MAX_FILE_BYTES = 5_000_000
MAX_OPEN_FILES = 1024
REPORTING_ROOM = 64 << 20  # memory held back, to say that memory ran out


def set_limits(limits: dict[str, Any], alone: bool) -> Callable[[], None]:
    """`alone` says that only this worker's processes are counted. Returns what frees memory."""
    _limit(resource.RLIMIT_CORE, 0)
    _limit(resource.RLIMIT_FSIZE, MAX_FILE_BYTES)
    _limit(resource.RLIMIT_NOFILE, MAX_OPEN_FILES)
    if sys.platform != "linux":
        return lambda: None
    _limit(resource.RLIMIT_NPROC, limits["processes"] + (0 if alone else _tasks_running() + 500))
    # The libraries loaded so far have reserved more than they use, and that is not the student's.
    unused = kilobytes("/proc/self/status", b"VmData:") - kilobytes(
        "/proc/self/status", b"RssAnon:"
    )
    size = (limits["memory_mb"] << 20) + (max(unused, 0) << 10)
    most = _limit(resource.RLIMIT_DATA, size, spare=REPORTING_ROOM)
    return lambda: resource.setrlimit(resource.RLIMIT_DATA, (most, most))


def _limit(kind: int, value: int, spare: int = 0) -> int:
    """Lower a limit, never above what this process was given. Returns the hard limit."""
    given = resource.getrlimit(kind)[1]
    hard = value + spare if given == resource.RLIM_INFINITY else min(value + spare, given)
    resource.setrlimit(kind, (min(value, hard), hard))
    return hard


def _tasks_running() -> int:
    with contextlib.suppress(OSError, ValueError, IndexError), open("/proc/loadavg") as file:
        return int(file.read().split()[3].split("/")[1])
    return 10_000
