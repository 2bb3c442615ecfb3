"""The judge's handle on one fresh process of student code."""

import signal
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from autograder.course.limits import Limits
from autograder.errors import KitError
from autograder.sandbox.fork import Launcher
from autograder.sandbox.inside.meter import OVER_DISK, OVER_MEMORY
from autograder.sandbox.inside.protocol import (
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

KILLED_BY_TIMER = -getattr(signal, "SIGVTALRM", 1000)
KILLED_FOR = {OVER_MEMORY: Ending.MEMORY, OVER_DISK: Ending.DISK}
MOST_SLOWDOWN = 30


@dataclass(frozen=True)
class Sent:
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
    """Requests share its process until it is closed, or until the process ends itself."""

    def __init__(
        self, launcher: Launcher, limits: Limits, opening: Opening, charge: Callable[[float], None]
    ) -> None:
        self.is_open = True
        self.waiting = False  # a program in it wants a line
        self.has_exited = False  # a call tried to end the program, and the process went on
        self._launcher, self._limits, self._charge = launcher, limits, charge
        self._seed, self._opening = opening["seed"], encode(opening).encode() + b"\n"
        self._slack = opening["observe"]["slack"] if opening["observe"] else 1
        self._sent: list[Sent] = []
        self._replies = 0
        self._at_rest = False  # its process runs nothing of the student's
        self._loading = limits.load_seconds  # extra patience for the next reply
        self._drivers: set[Path] = set()

    @property
    def recording(self) -> Recording:
        return Recording(self._seed, self._sent, self._replies)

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
        """One outcome per call, or fewer if the case ends. A call has the keys of OneCall."""
        request: CallRequest = {"do": "call", "name": name, "seconds": seconds, "quick": quick}
        request["calls"] = [_packed(name, call) for call in calls]
        if seed is not None:
            request["seed"] = seed
        if driver:
            request["driver"] = f"{driver.parent.name}_{driver.stem}"
            request["load"] = load
            if driver not in self._drivers:
                request["source"] = _source(driver)
                self._loading += self._limits.load_seconds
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
        return self.ask({"line": line}, seconds)

    def ask(self, request: Request, seconds: float) -> Outcome:
        """Any request that has one reply."""
        return next(self._exchange(Sent(encode(request).encode(), 1, seconds)))

    def repeat(self, recording: Recording) -> Iterator[Outcome]:
        """Ask what another case was asked. Yields each outcome, up to the recorded one."""
        for sent in recording.sent:
            self._loading = self._limits.load_seconds  # any request may bring a driver
            for outcome in self._exchange(sent):
                yield outcome
                if outcome.last or self._replies == recording.replies:
                    return

    def close(self) -> None:
        if self.is_open:
            self.is_open = self.waiting = False
            at_rest = self._at_rest and self._replies == sum(sent.replies for sent in self._sent)
            (self._launcher.renew if at_rest else self._launcher.replace)()

    def _exchange(self, sent: Sent) -> Iterator[Outcome]:
        if not self.is_open:
            raise KitError("This process has ended, so nothing more can be asked of it.")
        self._launcher.send(self._opening + sent.line + b"\n")
        self._opening = b""
        self._sent.append(sent)
        for _ in range(sent.replies):
            yield self._receive(sent.seconds)
            if not self.is_open:
                return

    def _receive(self, seconds: float) -> Outcome:
        patience = self._slack * (seconds + idle_limit(seconds) + 2 * self._loading) + 0.5
        outcome = self._within(patience) or Outcome(Ending.TIMEOUT, last=True, spent=patience)
        self._replies, self._loading = self._replies + 1, 0
        self.waiting = outcome.ending is Ending.WAITING
        self._at_rest = not (self.waiting or outcome.ending.is_limit)
        self.has_exited |= outcome.ending is Ending.EXITED
        if outcome.last:
            self.close()
        if outcome.ending is Ending.DIED:
            outcome.status = self._launcher.settle()
            outcome.ending = KILLED_FOR.get(outcome.status, Ending.DIED)
            if outcome.status == KILLED_BY_TIMER:
                outcome.ending, outcome.spent = Ending.TIMEOUT, seconds
        outcome.seconds = seconds
        self._charge(min(outcome.spent, patience))
        return outcome

    def _within(self, patience: float) -> Outcome | None:
        """The process times itself. This wait is for one that can't, and a busy CPU extends it."""
        began, left = time.monotonic(), patience
        for _ in range(MOST_SLOWDOWN):
            try:
                return read_outcome(self._launcher.receive(left))
            except TimeoutError:
                now = time.monotonic()
                left -= (now - began) * _share_of_cpu()
                began = now
                if left < patience / 10:
                    break
        return None


def _share_of_cpu() -> float:
    """How much of a core a process that wants one gets just now."""
    clock, cpu = time.monotonic(), time.thread_time()
    while time.thread_time() - cpu < 0.05:
        pass
    return min(1, (time.thread_time() - cpu) / max(time.monotonic() - clock, 0.001))


def carried(value: Any, what: str) -> Any:
    """A value of the test's, packed. One that can't cross is the author's error."""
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
