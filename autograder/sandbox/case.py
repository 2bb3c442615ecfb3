"""The judge's handle on one fresh process of student code.

A *case* here is that process, and not a test's input. inside/case.py is the other end, and
inside/protocol.py has the messages.
"""

import signal
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from autograder.course.settings import Limits
from autograder.errors import KitError, MachineFault
from autograder.sandbox.inside.protocol import (
    DID_NOT_EXIT,
    EXIT_SECONDS,
    MAY_SIGNAL,
    OVER_DISK,
    OVER_MEMORY,
    CallRequest,
    Ending,
    OneCall,
    Opening,
    Request,
    encode,
)
from autograder.sandbox.inside.serialize import MAX_ITEMS, Packer
from autograder.sandbox.inside.timeout import idle_limit
from autograder.sandbox.outcome import Outcome, read_outcome
from autograder.sandbox.supervisor import Supervisor
from autograder.sandbox.temporary import DISK_FULL_ERRORS

# The ending that each of these exit statuses stands for.
KILLED_FOR = {OVER_MEMORY: Ending.MEMORY, OVER_DISK: Ending.DISK}
# KILLED has the statuses of a process that someone has ended, as against one that crashed.
if sys.platform == "win32":
    KILLED = {1, signal.SIGTERM, 0xFFFFFFFF, 0xC000013A}  # the last is for Ctrl+C
else:
    KILLED = {-signal.SIGKILL, -signal.SIGTERM, -signal.SIGHUP, -signal.SIGINT, -signal.SIGQUIT}
    KILLED_FOR[-signal.SIGVTALRM] = Ending.TIMEOUT

KILLED_FROM_OUTSIDE = "Something on the grading machine killed the program while it was being run."
DISK_FULL_MESSAGES = (*(f"[Errno {number}]" for number in DISK_FULL_ERRORS), "[WinError 112]")
MOST_SLOWDOWN = 30  # times that a busy machine may extend the wait for one reply


@dataclass(frozen=True)
class Sent:
    """A request, with the number of replies that it gets and the time limit for each."""

    line: bytes
    replies: int
    seconds: float


@dataclass(frozen=True)
class Recording:
    """All that a case was asked, up to one of its replies. Any other case can repeat it."""

    seed: int
    sent: list[Sent]  # the case's own list, which may have grown since
    replies: int


class Case:
    """Requests share its process until it is closed, or until the process ends itself.

    Whatever the student's code does gives an Outcome. An accident raises MachineFault: a kill
    from outside, or a disk too full for what the code may write.
    """

    def __init__(
        self,
        supervisor: Supervisor,
        limits: Limits,
        opening: Opening,
        charge: Callable[[float], None],
    ) -> None:
        """`charge` is told of the seconds that the student uses, unless the case is observed.

        `opening` is the first message to the process. An observed case is one that runs under a
        tool such as the tracer.
        """
        self.is_open = True
        self.waiting = False  # a program in it wants a line
        self.has_exited = False  # a call tried to end the program, and the process went on
        self._supervisor = supervisor
        self._limits = limits
        self._opening = opening
        self._charge = charge
        self._sent: list[Sent] = []
        self._replies = 0
        self._drivers: set[Path] = set()
        self._loading_seconds = limits.load_seconds  # extra patience for the next reply
        self._is_at_rest = False  # its process runs nothing of the student's
        self._may_signal = False  # the code has done something that could kill its process
        self._has_restarted = False

    @property
    def recording(self) -> Recording:
        """All that has been asked so far."""
        return Recording(self._opening["seed"], self._sent, self._replies)

    def call(
        self,
        name: str,
        calls: list[dict[str, Any]],
        seconds: float,
        driver: Path | None = None,
        seed: int | None = None,
        quick: bool = False,
        load: bool = True,
    ) -> Iterator[Outcome]:
        """Yield one outcome per call, or fewer if the case ends. A call has OneCall's keys.

        With `driver`, `name` is a function of that file, which runs beside the student's code and
        is given their module. If `load` is false, it is given the file's name instead. `quick`
        leaves the arguments out of the replies.
        """
        request: CallRequest = {"do": "call", "name": name, "seconds": seconds, "quick": quick}
        request["calls"] = [_packed(name, call) for call in calls]
        if seed is not None:
            request["seed"] = seed
        if driver:
            request["driver"] = f"{driver.parent.name}_{driver.stem}"
            request["load"] = load
            if driver not in self._drivers:
                request["source"] = _source(driver)
                self._loading_seconds += self._limits.load_seconds
                self._drivers.add(driver)
        return self._exchange(Sent(encode(request).encode(), len(calls), seconds))

    def run(self, args: list[str], typed: list[str] | None, seconds: float, seed: int) -> Outcome:
        """Run the program. With `typed=None` it waits for `answer` whenever it wants a line."""
        request: Request = {
            "do": "run",
            "args": args,
            "typed": typed,
            "seconds": seconds,
            "seed": seed,
        }
        return self.ask(request, seconds)

    def answer(self, line: str, seconds: float) -> Outcome:
        """Give a waiting program its line."""
        return self.ask({"line": line}, seconds)

    def ask(self, request: Request, seconds: float) -> Outcome:
        """Send any request that has one reply, and return that."""
        return next(self._exchange(Sent(encode(request).encode(), 1, seconds)))

    def repeat(self, recording: Recording) -> Iterator[Outcome]:
        """Ask what another case was asked. Yield each outcome, up to the recorded one."""
        for sent in recording.sent:
            self._loading_seconds = self._limits.load_seconds  # any request may bring a driver
            for outcome in self._exchange(sent):
                yield outcome
                if outcome.last or self._replies == recording.replies:
                    return

    def close(self) -> None:
        """End the process, or let it become the next case's."""
        if not self.is_open:
            return
        self.is_open = False
        self.waiting = False
        if self._is_at_rest and self._replies == sum(sent.replies for sent in self._sent):
            self._supervisor.launcher.renew()
        else:
            self._supervisor.launcher.replace()

    def _exchange(self, sent: Sent) -> Iterator[Outcome]:
        """Send a request, and yield the outcome of each of its replies."""
        if not self.is_open:
            raise KitError("This process has ended, so nothing more can be asked of it.")
        self._send(sent, is_first=not self._sent)
        self._sent.append(sent)
        for _ in range(sent.replies):
            yield self._receive(sent.seconds)
            if not self.is_open:
                return

    def _send(self, sent: Sent, is_first: bool) -> None:
        lines = sent.line + b"\n"
        if is_first:
            lines = encode(self._opening).encode() + b"\n" + lines
        self._supervisor.launcher.send(lines)

    def _receive(self, seconds: float) -> Outcome:
        """Return the next reply's outcome, and keep account of the case's state and time."""
        patience = self._patience(seconds, self._loading_seconds)
        outcome = self._read(seconds, patience)
        outcome.seconds = seconds
        self._replies += 1
        self._loading_seconds = 0
        self.waiting = outcome.ending is Ending.WAITING
        self._is_at_rest = not (self.waiting or outcome.ending.is_limit)
        if outcome.ending is Ending.EXITED:
            self.has_exited = True
        if outcome.last:
            self.close()
        if outcome.ending is not Ending.DISK:
            self._supervisor.scratch.check_space(outcome.detail.startswith(DISK_FULL_MESSAGES))
        if not self._opening["observe"]:
            self._charge(min(outcome.spent, patience))
        return outcome

    def _patience(self, seconds: float, loading_seconds: float) -> float:
        """Return how long to wait for a reply, in case the process can't keep its own time."""
        observe = self._opening["observe"]
        slack = observe["slack"] if observe else 1
        # Time spent running, waiting idle and loading, and half a second for the reply itself.
        return slack * (seconds + idle_limit(seconds) + 2 * loading_seconds) + 0.5

    def _read(self, seconds: float, patience: float) -> Outcome:
        """Return the next reply, or else what became of the process."""
        try:
            return read_outcome(self._next_reply(patience))
        except TimeoutError:
            return Outcome(Ending.TIMEOUT, last=True, spent=patience)
        except EOFError:
            self.is_open = False
            status = self._supervisor.launcher.collect()
        if status in KILLED:
            if not self._may_signal:
                raise MachineFault(KILLED_FROM_OUTSIDE)
            # Either it killed itself or someone else did, so try once more: if it was itself, it
            # will again. A MachineFault here would let a program void its own score.
            if not self._has_restarted and self._restart():
                return self._read(seconds, patience)
        outcome = Outcome(KILLED_FOR.get(status, Ending.DIED), status=status, last=True)
        if outcome.ending is Ending.TIMEOUT:
            outcome.spent = seconds
        elif status == DID_NOT_EXIT:
            outcome.spent = EXIT_SECONDS
        return outcome

    def _restart(self) -> bool:
        """Bring a new process to where the last one died, and return whether it got there."""
        self._has_restarted = True
        self._supervisor.await_process()
        self.is_open = True
        replies_left = self._replies
        try:
            for index, sent in enumerate(self._sent):
                self._send(sent, is_first=index == 0)
                for _ in range(min(sent.replies, replies_left)):
                    self._next_reply(self._patience(sent.seconds, self._limits.load_seconds))
                    replies_left -= 1
        except (TimeoutError, EOFError):
            return False
        return True

    def _next_reply(self, patience: float) -> bytes:
        """Return the next reply's line, or raise as the launcher does. A busy CPU gets longer."""
        seconds_left = patience
        for _ in range(MOST_SLOWDOWN):
            began = time.monotonic()
            try:
                return self._next_line(began + seconds_left)
            except TimeoutError:
                seconds_left -= (time.monotonic() - began) * _share_of_cpu()
                if seconds_left < patience / 10:
                    break
        raise TimeoutError

    def _next_line(self, deadline: float) -> bytes:
        """Return the next line that isn't MAY_SIGNAL, and note any that is."""
        while (seconds_left := deadline - time.monotonic()) > 0:
            line = self._supervisor.launcher.receive(seconds_left)
            if line != MAY_SIGNAL:
                return line
            self._may_signal = True
        raise TimeoutError


def _share_of_cpu() -> float:
    """Return how much of a core a process that wants one gets just now."""
    clock = time.monotonic()
    cpu = time.thread_time()
    while time.thread_time() - cpu < 0.05:
        pass
    return min(1, (time.thread_time() - cpu) / max(time.monotonic() - clock, 0.001))


def carried(value: Any, what: str) -> Any:
    """Serialize a test's value for the sandbox. Raises KitError, naming `what`, if it can't be."""
    packer = Packer()
    packed = packer.pack(value)
    if packer.left_out:
        kinds = "numbers, text, bytes, dates, and lists, tuples, sets and dictionaries of those"
        raise KitError(
            f"{what} holds {packer.left_out[0]}, which can't pass between processes. "
            f"Use {kinds}, up to {MAX_ITEMS:,} items"
        )
    return packed


def _packed(name: str, call: dict[str, Any]) -> OneCall:
    what = f"An argument of {name}"
    packed: OneCall = {"args": carried(list(call["args"]), what), "typed": call.get("typed")}
    if keywords := call.get("keywords"):
        packed["keywords"] = {key: carried(value, what) for key, value in keywords.items()}
    return packed


@cache
def _source(driver: Path) -> str:
    return driver.read_text(encoding="utf-8")
