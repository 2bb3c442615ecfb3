"""The one audit hook (PEP 578) of a case, and two of its uses. guard/ is the third.

Python tells the hook of an action just before it happens, and an exception from the hook stops it.
"""

import contextlib
import os
import signal
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FrameType
from typing import Any

from autograder.sandbox.inside.channel import Channel
from autograder.sandbox.inside.determinism import replace_builtin
from autograder.sandbox.inside.protocol import MAY_SIGNAL
from autograder.sandbox.inside.stack import is_students

Checks = dict[str, Callable[..., None]]  # by event: a function to call with the event's arguments

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
FILE_EVENTS = (
    *("os.chmod", "os.chown", "os.link", "os.mkdir", "os.remove", "os.rename", "os.rmdir"),
    *("os.symlink", "os.truncate", "os.utime", "os.setxattr", "sqlite3.connect"),
)
PROCESS_EVENTS = (
    *("os.exec", "os.fork", "os.forkpty", "os.kill", "os.killpg", "os.posix_spawn", "os.spawn"),
    *("os.startfile", "os.system", "subprocess.Popen"),
)
SEALED_EVENTS = (*FILE_EVENTS, *PROCESS_EVENTS, "socket.__new__", "ctypes.dlopen")
# All that lets a program kill its own process: a signal, another process, C, or a CPU limit.
SIGNAL_EVENTS = (
    *PROCESS_EVENTS,
    *("signal.pthread_kill", "signal.raise_signal", "_winapi.OpenProcess", "ctypes.dlsym"),
    "resource.prlimit",
)
RLIMIT_CPU = 0

_is_unsealed = False


def make_hook(tables: list[Checks]) -> Callable[[str, tuple[Any, ...]], None]:
    """Return a hook for sys.addaudithook, which runs an event's checks in the tables' order."""
    checks: dict[str, list[Callable[..., None]]] = {}
    for table in tables:
        for event, check in table.items():
            checks.setdefault(event, []).append(check)

    def hook(event: str, args: tuple[Any, ...]) -> None:
        if event in checks:
            for check in checks[event]:
                check(*args)

    return hook


def seal(has_packages: bool) -> Checks:
    """Return checks that refuse the ordinary ways to leave anything behind, or reach a process."""

    def refuse(*args: object) -> None:
        # A library such as NumPy loads shared code and asks about the system as it is imported.
        if not (_is_unsealed or (has_packages and any(modules_being_imported()))):
            raise PermissionError("this assignment allows no writing of files or other programs")

    def refuse_writing(path: object, mode: object, flags: int) -> None:
        if flags & WRITING:
            refuse()

    checks: Checks = dict.fromkeys(SEALED_EVENTS, refuse)
    checks["open"] = refuse_writing
    return checks


def unseal() -> None:
    """Lift the seal from a case that runs ordinary tests, as those need files of their own."""
    global _is_unsealed
    _is_unsealed = True


def announce_signals(channel: Channel) -> Checks:
    """Return checks that warn the judge before the code does anything that could kill it.

    A process that is killed without this warning was killed from outside.
    """

    def announce(*args: object) -> None:
        if channel.is_ours:
            channel.send(MAY_SIGNAL)
            if signal.getsignal(signal.SIGINT) is signal.SIG_DFL:  # as start.py left it
                with contextlib.suppress(ValueError):  # only the main thread may
                    signal.signal(signal.SIGINT, signal.default_int_handler)

    def announce_cpu_limit(kind: int, limits: object) -> None:
        if kind == RLIMIT_CPU:  # the kit itself sets another, when there is no memory to spare
            announce()

    for name in ("raise_signal", "pidfd_send_signal"):
        if hasattr(signal, name):
            _add_audit_event(name)
    checks: Checks = dict.fromkeys(SIGNAL_EVENTS, announce)
    checks["resource.setrlimit"] = announce_cpu_limit
    return checks


def _add_audit_event(name: str) -> None:
    """Make a function of `signal` raise an audit event, since Python's own raises none."""
    real = getattr(signal, name)

    def audited(*args: Any) -> Any:
        sys.audit("signal.raise_signal")
        return real(*args)

    replace_builtin(signal, name, audited)
    replace_builtin(sys.modules[real.__module__], name, audited)


def callers() -> Iterator[CodeType]:
    """Yield the code of the running functions, from the innermost up to the student's own."""
    frame: FrameType | None = sys._getframe(1)
    while frame and not is_students(frame.f_code):
        yield frame.f_code
        frame = frame.f_back


def modules_being_imported() -> Iterator[str]:
    """Yield the files of the library modules whose top level is running."""
    for code in callers():
        if code.co_name == "<module>" and os.path.isabs(code.co_filename):
            yield code.co_filename
