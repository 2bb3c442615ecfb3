"""Start the clean Python interpreters that student code comes to run in."""

import contextlib
import json
import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

from autograder.course.assignment import ENGINE

BOOT = (
    "import sys; sys.path[0] = sys.argv[2]; from autograder.sandbox.inside.boot import main; main()"
)
INHERITED = ("SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "LD_LIBRARY_PATH")


def can_fork() -> bool:
    """Forking is unsafe on macOS and absent on Windows. The variable forces their way."""
    forced = os.environ.get("RACKO_KIT_PORTABLE") == "1"
    return sys.platform == "linux" and hasattr(os, "fork") and not forced


def new_interpreter(setup: dict[str, Any] | None, **streams: Any) -> "subprocess.Popen[bytes]":
    """With a `setup` it serves cases itself. Without, it is a Starter's."""
    environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
    # Windows finds some of Python's own libraries through PATH.
    environment["PATH"] = os.environ.get("PATH", "") if os.name == "nt" else os.defpath
    environment |= {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "TERM": "dumb"}
    # Threads reserve address space, which the memory limit counts.
    environment |= {"MALLOC_ARENA_MAX": "1", "OPENBLAS_NUM_THREADS": "1"}
    if setup is None:  # link C functions once, and not again after each fork
        environment["LD_BIND_NOW"] = "1"
    # A virtual environment's python.exe is only a launcher, and killing it would miss.
    python = getattr(sys, "_base_executable", "") if os.name == "nt" else ""
    # -S: no installed package is in sight, so a laptop gives the same verdict as Gradescope.
    command = [python or sys.executable, "-S", "-c", BOOT, json.dumps(setup), str(ENGINE.parent)]
    # Not in the student's folder: Python 3.13 imports from there before our first line runs.
    return subprocess.Popen(command, cwd=ENGINE, env=environment, **streams)


def wait_or_kill(process: "subprocess.Popen[bytes]", seconds: float) -> int:
    try:
        return process.wait(seconds)
    except subprocess.TimeoutExpired:
        process.kill()
        return process.wait()


class Starter:
    """An interpreter that never sees a submission, and forks a warm worker for each."""

    def __init__(self) -> None:
        self.holders = 0
        self._start()

    def _start(self) -> None:
        self._orders, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = new_interpreter(
                None, stdin=theirs, stdout=subprocess.DEVNULL, start_new_session=True
            )

    def new_server(self, setup: dict[str, Any]) -> socket.socket:
        """The line to a new worker. If none could be started, the first read shows it."""
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs, contextlib.suppress(OSError):
            socket.send_fds(self._orders, [json.dumps(setup).encode()], [theirs.fileno()])
        return ours

    def restart(self) -> None:
        self._process.kill()
        self.close()
        self._start()

    def close(self) -> None:
        with self._orders, contextlib.suppress(OSError):
            self._orders.settimeout(10)
            self._orders.shutdown(socket.SHUT_WR)
            if not self._orders.recv(1):  # it has gone, and a wait with a time limit would poll
                self._process.wait()
        wait_or_kill(self._process, seconds=0)


_starters: dict[int, Starter] = {}  # by process, since a fork must not use its parent's


@contextlib.contextmanager
def shared_starter() -> Iterator[Starter]:
    """One starter serves all workers for as long as anyone holds it."""
    process = os.getpid()
    if process not in _starters:
        _starters[process] = Starter()
    starter = _starters[process]
    starter.holders += 1
    try:
        yield starter
    finally:
        starter.holders -= 1
        if not starter.holders:
            _starters.pop(process).close()
