"""The interpreters on Linux, which fork a process for each case and run no student code.

The starter warms up, and forks a server for each submission. A server confines itself, and then
forks each case, measures it, and leaves none of it behind.
"""

# Not `socket`: each further compiled module that it loads makes every fork slower.
import _socket
import contextlib
import gc
import os
import struct
import sys
from signal import SIGKILL
from time import monotonic, sleep  # as they are before the kit replaces them
from typing import NoReturn

from autograder.sandbox.inside import meter
from autograder.sandbox.inside.case import Case
from autograder.sandbox.inside.channel import Channel, end_process
from autograder.sandbox.inside.linux import syscalls
from autograder.sandbox.inside.program import PRELOADED, Program, preload
from autograder.sandbox.inside.protocol import (
    AWAIT_EXIT,
    BEGUN,
    DID_NOT_EXIT,
    EXIT_SECONDS,
    WITH_PYTEST,
    Setup,
    decode,
)
from autograder.sandbox.inside.rlimits import set_limits
from autograder.sandbox.inside.runtime import Runtime
from autograder.sandbox.inside.start import BROKEN, Sandbox, detach_from_judge
from autograder.sandbox.inside.timeout import SignalClock
from autograder.sandbox.inside.warm_up import warm_up

ONE_DESCRIPTOR = _socket.CMSG_SPACE(4)
MAX_SETUP_BYTES = 65_536
MAX_CONTROL_BYTES = 2000


def main() -> NoReturn:
    """Be the starter: fork a server for each setup that the judge sends."""
    incoming, outgoing = detach_from_judge()
    os.close(outgoing)
    orders = _socket.socket(fileno=incoming)
    runtime = Runtime(with_pytest=sys.argv[1] == WITH_PYTEST)
    clock = SignalClock()
    modules_at_warm_up = 0
    while True:
        order, control = _receive(orders, MAX_SETUP_BYTES)
        if not control:
            _reap_children(wait=True)
            end_process(0)
        _reap_children(wait=False)
        setup: Setup = decode(order.decode())
        preload(sorted(PRELOADED.intersection(setup["libraries"])))
        if setup["shared_libraries"]:
            _prepare_for_pytest(setup, runtime)
        # A warm-up ends as a program does, which would shut `threading` down for good.
        if len(sys.modules) != modules_at_warm_up and "threading" not in sys.modules:
            warm_up(runtime, clock)
            modules_at_warm_up = len(sys.modules)
        gc.freeze()
        if not os.fork():
            orders.close()
            os.setsid()
            Server(setup, control, runtime, clock).serve()
        os.close(control)


def _prepare_for_pytest(setup: Setup, runtime: Runtime) -> None:
    usual = sys.path[:]
    # The first entry leads to the kit. The last packages are the kit's own pytest, which must win.
    sys.path[:] = usual[1:] + setup["packages"][::-1]
    preload(setup["shared_libraries"])
    runtime.tools["pytest"].prepare()
    sys.path[:] = usual


class Server:
    """Forks the cases of one submission, one at a time."""

    def __init__(self, setup: Setup, control: int, runtime: Runtime, clock: SignalClock) -> None:
        self._setup = setup
        channel = Channel()
        self._sandbox = Sandbox(setup, channel, control)
        self._confinement = self._sandbox.confinement
        self._control = _socket.socket(fileno=control)
        # A read then gives up when it is time to measure the case again.
        interval = struct.pack("ll", 0, int(meter.INTERVAL_SECONDS * 1e6))
        self._control.setsockopt(_socket.SOL_SOCKET, _socket.SO_RCVTIMEO, interval)
        with contextlib.suppress(OSError):  # a process that leaves its case's group stays our child
            syscalls.prctl(syscalls.PR_SET_CHILD_SUBREAPER, 1)
        preload(setup["libraries"])
        program = Program(setup["main"])
        if setup["compile_first"]:
            with contextlib.suppress(Exception):  # the first case will tell of it
                program.precompile([])
        # Each forked process works on its own copy of this.
        self._case = Case(channel, clock, program, runtime, setup["limits"], self._sandbox.folder)
        self._case.take_over()
        self._case.free_memory = set_limits(setup["limits"], own_user=bool(self._confinement.user))

    def serve(self) -> NoReturn:
        """For each channel that the judge sends, end the last case and fork the next.

        After a fork, every page that either side touches is copied, so this does very little.
        """
        child = 0
        compiled_for = b"null"
        while True:
            skipped, channel, status = self._supervise(child)
            if child:
                exit_status = self._end(child)
                status = status or exit_status
            if not channel:
                end_process(0)
            if skipped != compiled_for:  # a case has shown that it compiles, so do that once here
                self._case.program.precompile(decode(skipped.decode()))
                compiled_for = skipped
            gc.freeze()  # or a collection in the child would touch every page
            child = os.fork()
            if not child:
                self._be_the_case(channel)
            os.close(channel)
            self._report(status, child)

    def _supervise(self, child: int) -> tuple[bytes, int, int]:
        """Measure a case until the judge is done with it.

        Return the judge's message, the next case's channel, and why we killed this case or 0.
        """
        has_begun = False
        killed_for = 0
        while True:
            try:
                message, channel = _receive(self._control, MAX_CONTROL_BYTES)
            except BlockingIOError:
                if has_begun and not killed_for:
                    killed_for = self._enforce_limits(child)
                continue
            if message == BEGUN:
                has_begun = True
            elif message == AWAIT_EXIT:
                if not killed_for and not _exits_soon(child):
                    killed_for = DID_NOT_EXIT
            else:
                return message, channel, killed_for

    def _be_the_case(self, channel: int) -> NoReturn:
        try:
            self._control.close()
            os.setpgid(0, 0)
            self._case.channel.connect(channel, channel)
            self._sandbox.enter(self._case.console)
            self._case.serve(self._sandbox.greeting)
        finally:
            end_process(BROKEN)

    def _report(self, status: int, child: int) -> None:
        """Tell the judge how the last case ended, and which groups to kill if we are lost."""
        # Inside namespaces, process ids mean nothing to the judge.
        groups = (0, 0) if self._confinement.in_namespaces else (child, os.getpid())
        try:  # noqa: SIM105  (this runs for every case, and `suppress` is slower)
            self._control.send(b"[%d, %d, %d]" % (status, *groups))
        except OSError:  # the judge has gone, as the next read will show
            pass

    def _enforce_limits(self, child: int) -> int:
        """Kill a case that is over its memory or disk. Return which of those it was, or 0."""
        processes = meter.family(os.getpid()) or [child]
        folders = [self._sandbox.folder, self._sandbox.temp]
        with self._confinement.inspecting():
            exceeded = meter.exceeded_limit(processes, folders, self._setup)
        if exceeded:
            for process in processes:
                _kill(process)
            self._kill_strays()
        return exceeded

    def _end(self, child: int) -> int:
        """Kill a case and all that it started. Return its exit status."""
        _kill(child)
        _kill(-child)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        try:
            while True:
                if not os.waitpid(-1, os.WNOHANG)[0]:
                    self._kill_strays()
        except ChildProcessError:
            return status

    def _kill_strays(self) -> None:
        """Kill the processes that have left the case's group."""
        if self._confinement.in_namespaces and os.getpid() == 1:
            _kill(-1)  # every other process in the namespace
            return
        if self._confinement.user:
            _kill_all_of(self._confinement.user)
        for name in filter(str.isdigit, os.listdir("/proc")):
            with contextlib.suppress(OSError), open(f"/proc/{name}/stat", "rb") as file:
                after_name = file.read().rpartition(b")")[2].split()
                if after_name[1:2] == [b"%d" % os.getpid()]:  # its parent
                    _kill(int(name))


def _receive(connection: _socket.socket, most: int) -> tuple[bytes, int]:
    """Return a message, and the descriptor that came with it or 0. Both are empty at the end."""
    try:
        message, passed, _, _ = connection.recvmsg(most, ONE_DESCRIPTOR, _socket.MSG_CMSG_CLOEXEC)
    except BlockingIOError:
        raise
    except OSError:
        return b"", 0
    if not passed:
        return message, 0
    return message, int.from_bytes(passed[0][2][:4], sys.byteorder)


def _reap_children(wait: bool) -> None:
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, 0 if wait else os.WNOHANG)[0]:
            pass


def _exits_soon(child: int) -> bool:
    """Return whether a process ends by itself within EXIT_SECONDS. It is not reaped."""
    deadline = monotonic() + EXIT_SECONDS
    while not os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG | os.WNOWAIT):
        if monotonic() > deadline:
            return False
        sleep(0.001)
    return True


def _kill_all_of(user: int) -> None:
    """Kill every process of a user id that is this server's alone."""
    helper = os.fork()
    if not helper:
        try:
            os.setuid(user)
            _kill(-1)
        finally:
            end_process(0)
    os.waitpid(helper, 0)


def _kill(target: int) -> None:
    try:  # noqa: SIM105  (this runs for every case, and `suppress` is slower)
        os.kill(target, SIGKILL)
    except OSError:
        pass
