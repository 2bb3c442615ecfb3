"""Make chance repeatable, pauses free, and commands to the console harmless."""

import os
import random
import re
import site
import sys
import time
from collections.abc import Callable
from types import ModuleType
from typing import Any

from autograder.sandbox.inside.stack import is_students

# Commands that only concern the console window. The empty one turns on colours in Windows'.
CONSOLE_COMMANDS = {"", "chcp", "clear", "cls", "color", "mode", "pause", "title", "ver"}
CPU_CLOCKS = ("process_time", "process_time_ns", "thread_time", "thread_time_ns")
Timer = Callable[[], float]


class Determinism:
    """Installed once per interpreter. `reseed` then fixes everything that chance decides."""

    def __init__(self) -> None:
        self.clock_shift = 0.0  # how far the program's clocks are ahead of the real ones
        self.cpu_before: dict[Timer, float] = {}  # what each real clock of CPU time starts from
        self._seed = random.Random.seed
        self._entropy = random.Random(0)  # a preloaded library may seed itself from it
        self._next_entropy: int | None = None  # a seed for it, put off as few programs use it
        self._replace_entropy()
        self._replace_clocks()
        _skip_console_commands()
        site.setquit()  # exit() and quit(), which Python leaves out under -S

    def reseed(self, seed: int) -> None:
        """Start all chance afresh from `seed`."""
        random.seed(seed)
        self._next_entropy = seed + (1 << 64)
        # A program that seeds from the clock gets another game from another seed, as in life.
        self.clock_shift = 1000.0 * (seed % 100_003)

    def restart_cpu_clocks(self) -> None:
        """Set the clocks of CPU time to zero, in a process that has run other cases."""
        for clock in self.cpu_before:
            self.cpu_before[clock] = clock()

    def _entropy_source(self) -> random.Random:
        """Return the generator that stands in for the system's randomness."""
        if self._next_entropy is not None:
            self._seed(self._entropy, self._next_entropy)
            self._next_entropy = None
        return self._entropy

    def _replace_entropy(self) -> None:
        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            if a is None:
                a = self._entropy_source().getrandbits(64)
            self._seed(generator, a, version)

        def urandom(size: int) -> bytes:
            return self._entropy_source().randbytes(size)

        shared_generator = random.seed.__self__  # type: ignore[attr-defined]
        random.Random.seed = seed  # type: ignore[method-assign, assignment]
        random.seed = shared_generator.seed
        replace_builtin(os, "urandom", urandom)
        replace_builtin(random, "_urandom", urandom)  # SystemRandom's own name for it

    def _replace_clocks(self) -> None:
        real_time = time.time

        def sleep(seconds: float) -> None:
            if seconds < 0:
                raise ValueError("sleep length must be non-negative")
            self.clock_shift += seconds

        replace_builtin(time, "sleep", sleep)
        replace_builtin(time, "time", lambda: real_time() + self.clock_shift)
        for name in ("monotonic", "perf_counter"):
            replace_builtin(time, name, self._stopwatch(getattr(time, name)))
        for name in CPU_CLOCKS:
            replace_builtin(time, name, self._cpu_clock(getattr(time, name)))

    def _stopwatch(self, real: Timer) -> Timer:
        """Return a clock that shows pauses to the student's code alone."""

        def stopwatch() -> float:
            # A library's timeouts would come early if it saw them.
            if is_students(sys._getframe(1).f_code):
                return real() + self.clock_shift
            return real()

        return stopwatch

    def _cpu_clock(self, real: Timer) -> Timer:
        """Return a clock that `restart_cpu_clocks` can set to zero."""
        self.cpu_before[real] = 0
        return lambda: real() - self.cpu_before[real]


class _LikeBuiltin(staticmethod):  # type: ignore[type-arg]
    """A function that doesn't become a method when a class holds it, and is pickled by name."""

    def __reduce__(self) -> str:
        return self.__name__


def replace_builtin(module: ModuleType, name: str, function: Callable[..., Any]) -> None:
    """Put a function in the place of one of a module's built-in ones."""
    replacement = _LikeBuiltin(function)
    vars(replacement).update(__module__=module.__name__, __name__=name)
    setattr(module, name, replacement)


def is_console_command(line: str) -> bool:
    """Return whether a shell's line is only such as `cls`, `pause >nul` or `cls || clear`."""
    for command in re.split(r"[;&|\n]+", line.lower()):
        name = command.strip().partition(" ")[0]
        if name not in CONSOLE_COMMANDS:
            return False
    return True


def _skip_console_commands() -> None:
    real_system = os.system

    def system(command: str) -> int:
        if is_console_command(str(command)):
            return 0
        return real_system(command)

    replace_builtin(os, "system", system)
