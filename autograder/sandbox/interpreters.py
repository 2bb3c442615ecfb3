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
from autograder.errors import MachineFault
from autograder.sandbox.inside.protocol import WITH_PYTEST, Setup
from autograder.sandbox.launcher import DID_NOT_START

# Nothing that is made during the start is garbage, so the collector is off until it is over.
BOOT = (
    "import gc, sys; gc.disable(); sys.path[0] = sys.argv[2]; "
    "from autograder.sandbox.inside.{module} import main; main()"
)
INHERITED = ("SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "LD_LIBRARY_PATH")
ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "TERM": "dumb",
    "COLUMNS": "80",
    "LINES": "24",
    # Threads reserve address space, which the memory limit counts.
    "MALLOC_ARENA_MAX": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
CLOSING_SECONDS = 10


def can_fork() -> bool:
    """Return whether cases are forked. That is unsafe on macOS, and absent on Windows."""
    forced_off = os.environ.get("RACKO_KIT_PORTABLE") == "1"
    return sys.platform == "linux" and hasattr(os, "fork") and not forced_off


def new_interpreter(module: str, argument: str, **streams: Any) -> "subprocess.Popen[bytes]":
    """Start a Python that runs `main` of a module in inside/, with a clean environment."""
    environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
    environment |= ENVIRONMENT
    environment["PATH"] = os.defpath
    python = sys.executable
    if sys.platform == "win32":
        environment["PATH"] = os.environ.get("PATH", "")  # Python finds some of its DLLs there
        # A virtual environment's python.exe is only a launcher, and killing it would miss.
        python = getattr(sys, "_base_executable", python)
    if module == "fork_server":  # link C functions once, and not again after each fork
        environment["LD_BIND_NOW"] = "1"
    # -S: no installed package is in sight, so a laptop gives the same verdict as Gradescope.
    command = [python, "-S", "-c", BOOT.format(module=module), argument, str(ENGINE.parent)]
    try:
        # Not in the student's folder: Python 3.13 imports from there before our first line runs.
        return subprocess.Popen(
            command, cwd=ENGINE, env=environment, bufsize=0, start_new_session=True, **streams
        )
    except OSError as error:
        raise MachineFault(DID_NOT_START) from error


class Starter:
    """An interpreter that never sees a submission, and forks a fork server for each."""

    def __init__(self, with_pytest: bool) -> None:
        self._argument = WITH_PYTEST if with_pytest else ""
        self._start()

    def new_server(self, setup: Setup) -> socket.socket:
        """Return the control socket of a new server. If none started, the first read shows it."""
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs, contextlib.suppress(OSError):
            socket.send_fds(self._orders, [json.dumps(setup).encode()], [theirs.fileno()])
        return ours

    def restart(self) -> None:
        """Replace the interpreter. The servers that it has forked go on."""
        self._process.kill()
        self.close()
        self._start()

    def close(self) -> None:
        """Let the interpreter end, and kill it if it doesn't."""
        with self._orders, contextlib.suppress(OSError):
            self._orders.settimeout(CLOSING_SECONDS)
            self._orders.shutdown(socket.SHUT_WR)
            if not self._orders.recv(1):  # it has gone, and a wait with a time limit would poll
                self._process.wait()
        self._process.kill()
        self._process.wait()

    def _start(self) -> None:
        self._orders, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = new_interpreter(
                "fork_server", self._argument, stdin=theirs, stdout=subprocess.DEVNULL
            )


class Starters:
    """A starter for the assignments that run pytest in the sandbox, and a smaller for the rest."""

    def __init__(self) -> None:
        self.holders = 0
        self._started: dict[bool, Starter] = {}

    def starter_for(self, setup: Setup) -> Starter:
        """Return the starter that suits a worker. It begins when it is first asked for."""
        with_pytest = bool(setup["shared_libraries"])
        if with_pytest not in self._started:
            self._started[with_pytest] = Starter(with_pytest)
        return self._started[with_pytest]

    def close(self) -> None:
        """End those that have begun."""
        for starter in self._started.values():
            starter.close()


_starters: dict[int, Starters] = {}  # by process, since a fork must not use its parent's


@contextlib.contextmanager
def shared_starter() -> Iterator[Starters]:
    """Yield the starters that serve all of this process's workers while anyone holds them."""
    process = os.getpid()
    if process not in _starters:
        _starters[process] = Starters()
    starters = _starters[process]
    starters.holders += 1
    try:
        yield starters
    finally:
        starters.holders -= 1
        if not starters.holders:
            _starters.pop(process).close()
