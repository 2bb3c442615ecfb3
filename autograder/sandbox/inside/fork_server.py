"""The warm worker on Linux: fork a process per case, measure it, and leave none of it behind.

It runs no student code itself, and stays where a case can't touch it.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import contextlib
import gc
import os
import sys
from typing import Any, NoReturn

from autograder.sandbox.inside import meter
from autograder.sandbox.inside.case import Case
from autograder.sandbox.inside.channel import end_process
from autograder.sandbox.inside.linux import syscalls as kernel
from autograder.sandbox.inside.linux.confine import Box
from autograder.sandbox.inside.program import PRELOADED, preload
from autograder.sandbox.inside.protocol import decode
from autograder.sandbox.inside.rlimits import set_limits
from autograder.sandbox.inside.timeout import SignalWatch
from autograder.sandbox.inside.warm_up import SETUP, rehearse

ONE_DESCRIPTOR = _socket.CMSG_SPACE(4)


def await_submission(orders_number: int) -> tuple[Case, dict[str, Any], int]:
    """Fork a worker for each order. Returns only in a worker, with its setup and control line."""
    orders = _socket.socket(fileno=orders_number)
    case, rehearsed = Case(SETUP), 0
    case.watch = SignalWatch(case.stop)
    while True:
        order, control = _receive(orders, 65_536)
        with contextlib.suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG if control else 0)[0]:
                pass
        if not control:
            end_process(0)
        setup = decode(order.decode())
        preload(sorted(PRELOADED.intersection(setup["libraries"])))
        if rehearsed != len(sys.modules):
            rehearse(case)
            rehearsed = len(sys.modules)
        gc.freeze()
        if not os.fork():
            orders.close()
            os.setsid()
            case.take_on(setup)
            return case, setup, control
        os.close(control)


def serve(control_number: int, case: Case, box: Box, setup: dict[str, Any]) -> NoReturn:
    """Each message ends the last case and brings the channel for the next.

    After a fork, every page that either side touches is copied, so the loop does very little.
    """
    control = _socket.socket(fileno=control_number)
    # A read then gives up when it is time to measure the case again.
    look = kernel.words(sys.maxsize.bit_length() // 8 + 1, 0, int(meter.LOOK_SECONDS * 1e6))
    control.setsockopt(_socket.SOL_SOCKET, _socket.SO_RCVTIMEO, look)
    with contextlib.suppress(OSError):  # a process that leaves its case's group stays our child
        kernel.prctl(kernel.PR_SET_CHILD_SUBREAPER, 1)
    case.program.preload()
    if setup.get("compile_first"):
        with contextlib.suppress(Exception):  # the first case will tell of it
            case.program.precompile([])
    case.free_memory = set_limits(case.limits, alone=bool(box.user))
    child, compiled = 0, b"null"
    while True:
        skipped, begun, verdict = meter.BEGUN, False, 0
        while skipped == meter.BEGUN:
            try:
                skipped, channel = _receive(control, 2000)
                begun = True
            except BlockingIOError:
                verdict = verdict or (begun and _measure(child, box, setup))
        status = _end(child, box) if child else 0
        if not channel:
            end_process(0)
        if skipped != compiled:  # a case has shown that the program compiles, so do it once here
            case.program.precompile(decode((compiled := skipped).decode()))
        gc.freeze()  # or a collection in the child would touch every page
        child = os.fork()
        if not child:
            try:
                os.close(control_number)
                os.setpgid(0, 0)
                box.enter()
                case.serve(channel, channel)
            finally:
                end_process(70)
        os.close(channel)
        # Inside a view, process numbers mean nothing to the judge.
        groups = (0, 0) if box.in_view else (child, os.getpid())
        try:  # noqa: SIM105
            control.send(b"[%d, %d, %d]" % (verdict or status, *groups))
        except OSError:  # the judge has gone, as the next read will show
            pass


def _receive(line: _socket.socket, most: int) -> tuple[bytes, int]:
    """A message, and the descriptor that came with it or 0. Neither, once the judge has gone."""
    try:
        message, passed, _, _ = line.recvmsg(most, ONE_DESCRIPTOR, _socket.MSG_CMSG_CLOEXEC)
    except BlockingIOError:
        raise
    except OSError:
        return b"", 0
    return message, int.from_bytes(passed[0][2][:4], sys.byteorder) if passed else 0


def _measure(child: int, box: Box, setup: dict[str, Any]) -> int:
    """Returns the limit that the case was killed for, or 0."""
    processes = meter.family(os.getpid()) or [child]
    with box.inspecting():
        verdict = meter.verdict(processes, [str(box.folder), box.temp], setup)
    if verdict:
        for process in processes:
            _kill(process)
        _kill_strays(box)
    return verdict


def _end(child: int, box: Box) -> int:
    """Kill a case and all that it started. Returns its exit status."""
    _kill(child)
    _kill(-child)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    try:
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                _kill_strays(box)
    except ChildProcessError:
        return status


def _kill_strays(box: Box) -> None:
    if box.in_view and os.getpid() == 1:
        _kill(-1)  # every other process in the view
        return
    if box.user:
        # The user id is this worker's alone, and one signal reaches all of its processes.
        helper = os.fork()
        if not helper:
            try:
                os.setuid(box.user)
                _kill(-1)
            finally:
                end_process(0)
        os.waitpid(helper, 0)
    for name in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError), open(f"/proc/{name}/stat", "rb") as file:
            if file.read().rpartition(b")")[2].split()[1:2] == [b"%d" % os.getpid()]:
                _kill(int(name))


def _kill(target: int) -> None:
    try:  # noqa: SIM105
        os.kill(target, _signal.SIGKILL)
    except OSError:
        pass
