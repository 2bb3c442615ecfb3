"""Get a fresh process for each case by asking a fork server for it. spawn.py is the other way."""

import contextlib
import json
import os
import signal
import socket

from autograder.errors import MachineFault
from autograder.sandbox.inside.protocol import AWAIT_EXIT, BEGUN, Setup
from autograder.sandbox.interpreters import shared_starter
from autograder.sandbox.launcher import DID_NOT_START, READ_BYTES, Launcher

SERVER_SECONDS = 60  # the longest wait for the server
SEND_SECONDS = 20
MAX_REPORT_BYTES = 100


class Forker(Launcher):
    """The judge's end of inside/fork_server.py."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._status = 0  # of the process before this one
        self._has_begun = False  # whether this one has been sent anything
        with contextlib.ExitStack() as holding:
            self._starter = holding.enter_context(shared_starter()).starter_for(setup)
            self._start_server()
            self._holding = holding.pop_all()  # until `close`

    def replace(self) -> None:
        self.settle()
        self._channel.close()
        self._ask_for_process()

    def collect(self) -> int:
        with contextlib.suppress(OSError):
            self._control.send(AWAIT_EXIT)
        self.replace()
        self.settle()
        return self._status

    def settle(self) -> None:
        if not self._report_is_due or self._read_report():
            return
        self._restart_server()
        if not self._read_report():
            raise MachineFault(DID_NOT_START)
        self._status = -signal.SIGKILL  # whoever killed the server has cost us the case

    def send(self, data: bytes) -> None:
        if not self._has_begun:
            self._has_begun = True
            with contextlib.suppress(OSError):
                self._control.send(BEGUN)
        with contextlib.suppress(OSError):
            self._channel.settimeout(SEND_SECONDS)
            self._channel.sendall(data)

    def close(self) -> None:
        with self._holding:
            self._stop_server()

    def _read(self, seconds: float) -> bytes:
        self._channel.settimeout(seconds)
        try:
            return self._channel.recv(READ_BYTES)
        except ConnectionError:
            return b""

    def _start_server(self) -> None:
        self._control = self._starter.new_server(self.setup)
        self._control.settimeout(SERVER_SECONDS)
        self._groups: list[int] = []  # the case's and the server's, or 0 inside namespaces
        self._ask_for_process()

    def _ask_for_process(self) -> None:
        """Send the server a new channel. It ends the last case, forks the next, and reports."""
        self._channel, theirs = socket.socketpair()
        self._pending = bytearray()
        self._report_is_due = True
        self._has_begun = False
        with theirs, contextlib.suppress(OSError):
            message = json.dumps(self.skipped).encode()
            socket.send_fds(self._control, [message], [theirs.fileno()])

    def _read_report(self) -> bool:
        """Wait for the server's report, and return whether one came."""
        try:
            self._status, *self._groups = json.loads(self._control.recv(MAX_REPORT_BYTES))
        except (OSError, ValueError):
            return False
        self._report_is_due = False
        return True

    def _restart_server(self) -> None:
        """Kill what is left of a server that has died or hung, and start another."""
        for group in self._groups:
            if group:
                with contextlib.suppress(OSError):
                    os.killpg(group, signal.SIGKILL)
        self.setup["compile_first"] = False  # in case compiling is what killed it
        self._stop_server()
        self._starter.restart()
        self._start_server()

    def _stop_server(self) -> None:
        self._channel.close()
        with self._control, contextlib.suppress(OSError):
            self._control.shutdown(socket.SHUT_WR)
            while self._control.recv(MAX_REPORT_BYTES):  # until it has killed its case, and gone
                pass
