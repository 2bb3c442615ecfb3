"""The warm worker on Linux: fork a process per case, and leave none of it behind.

It runs no student code itself. Under root it stays root, so that a case can't touch it.
"""

import _socket
import contextlib
import gc
import json
import os
import resource
import signal
import sys
from typing import Any, NoReturn

from .case import Case
from .channel import end_process
from .watch import SignalWatch

PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38
MAX_FILE_BYTES = 5_000_000
REPORTING_ROOM = 64 << 20  # memory held back, to say that memory ran out


def await_submission(orders_number: int) -> tuple[dict[str, Any], int]:
    """Fork a worker for each order. Returns only in a worker: its setup, and its control line."""
    orders = _socket.socket(fileno=orders_number)
    with contextlib.suppress(ImportError):
        import ctypes  # noqa: F401  (here once, not in each worker)
    while True:
        setup, control = _receive(orders)
        with contextlib.suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG if control else 0)[0]:
                pass
        if not control:
            end_process(0)
        if not os.fork():
            orders.close()
            os.setsid()
            return json.loads(setup), control
        os.close(control)


def serve(control_number: int, case: Case) -> NoReturn:
    """Each message ends the last case and brings the channel for the next.

    After a fork, every page that either side touches is copied, so the loop does very little.
    """
    control = _socket.socket(fileno=control_number)
    _adopt_orphans()
    case.program.preload()
    case.watch = SignalWatch(case.stop)
    _confine(case)
    child, compiled = 0, b"null"
    while True:
        skipped, channel = _receive(control)
        status = _end(child, case.user) if child else 0
        if not channel:
            end_process(0)
        if skipped != compiled:  # a case has shown that the program compiles, so do it once here
            case.program.code(json.loads(compiled := skipped))
            case.program.code([])
        gc.freeze()  # or a collection in the child would touch every page
        child = os.fork()
        if not child:
            try:
                control.close()
                os.setsid()
                case.serve(channel, channel)
            finally:
                end_process(70)
        os.close(channel)
        with contextlib.suppress(OSError):  # the judge has gone, as the next read will show
            control.send(b"[%d, %d, %d]" % (status, child, os.getpid()))


def _receive(line: _socket.socket) -> tuple[bytes, int]:
    """A message and the descriptor that came with it, which is 0 once the judge has gone."""
    try:
        message, [(_, _, passed)], _, _ = line.recvmsg(16_384, _socket.CMSG_SPACE(4))
    except (OSError, ValueError):
        return b"", 0
    descriptor = int.from_bytes(passed[:4], sys.byteorder)
    os.set_inheritable(descriptor, False)
    return message, descriptor


def _confine(case: Case) -> None:
    """Every case inherits these limits."""
    # If the machine runs out of memory, the kernel should pick a case, not the judge.
    with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "wb", 0) as file:
        file.write(b"1000")
    others = 0 if case.user else _tasks_running() + 500
    _limit(resource.RLIMIT_CORE, 0)
    _limit(resource.RLIMIT_FSIZE, MAX_FILE_BYTES)
    _limit(resource.RLIMIT_NPROC, case.limits["processes"] + others)
    most = _limit(resource.RLIMIT_AS, case.limits["memory_mb"] << 20, spare=REPORTING_ROOM)
    limits = (most, most)
    case.free_memory = lambda: resource.setrlimit(resource.RLIMIT_AS, limits)


def _limit(kind: int, value: int, spare: int = 0) -> int:
    """Lower a limit, never above what this process was given. Returns the hard limit."""
    given = resource.getrlimit(kind)[1]
    hard = value + spare if given == resource.RLIM_INFINITY else min(value + spare, given)
    resource.setrlimit(kind, (min(value, hard), hard))
    return hard


def _tasks_running() -> int:
    """Without a user of its own, the process limit also counts what was there already."""
    with contextlib.suppress(OSError, ValueError, IndexError), open("/proc/loadavg") as file:
        return int(file.read().split()[3].split("/")[1])
    return 10_000


def _adopt_orphans() -> None:
    """A process that leaves its case's group then still ends up as our child."""
    with contextlib.suppress(ImportError, OSError):
        import ctypes

        prctl = ctypes.CDLL(None).prctl
        prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)


def _end(child: int, user: int) -> int:
    """Kill a case and all that it started. Returns its exit status."""
    _kill(child)
    _kill(-child)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    with contextlib.suppress(ChildProcessError):
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                _kill_strays(user)
    return status


def _kill_strays(user: int) -> None:
    if user:
        # The user id is this worker's alone, and one signal reaches all of its processes.
        helper = os.fork()
        if not helper:
            try:
                os.setuid(user)
                _kill(-1)
            finally:
                end_process(0)
        os.waitpid(helper, 0)
    for name in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError), open(f"/proc/{name}/stat", "rb") as file:
            if file.read().rpartition(b")")[2].split()[1:2] == [b"%d" % os.getpid()]:
                _kill(int(name))


def _kill(target: int) -> None:
    with contextlib.suppress(OSError):
        os.kill(target, signal.SIGKILL)
