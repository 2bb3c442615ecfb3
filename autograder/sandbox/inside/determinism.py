"""Make chance repeatable, pauses free and the screen impossible to clear."""

import os
import random
import site
import sys
import time
from collections.abc import Callable
from types import FrameType
from typing import Any

from autograder.sandbox.inside.stack import is_students

SEALED_EVENTS = (
    *("os.chmod", "os.chown", "os.link", "os.mkdir", "os.remove", "os.rename", "os.rmdir"),
    *("os.symlink", "os.truncate", "os.utime", "os.setxattr", "sqlite3.connect"),
    *("os.exec", "os.fork", "os.forkpty", "os.kill", "os.killpg", "os.posix_spawn", "os.spawn"),
    *("os.startfile", "os.system", "subprocess.Popen", "socket.__new__", "ctypes.dlopen"),
)
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT


class Surroundings:
    """Installed once per interpreter. `reseed` then fixes everything that chance decides."""

    def __init__(self) -> None:
        self._entropy = random.Random(0)  # a preloaded library may seed itself from it
        self._next_entropy: int | None = None  # a seed for it, put off as few programs use it
        self.clock_shift = 0.0
        self.cpu_before: dict[Callable[[], float], float] = {}  # by each clock of CPU time
        self._seed = random.Random.seed
        real_time, real_system = time.time, os.system

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            self._seed(generator, self.entropy().getrandbits(64) if a is None else a, version)

        def urandom(size: int) -> bytes:
            return self.entropy().randbytes(size)

        def sleep(seconds: float) -> None:
            if seconds < 0:
                raise ValueError("sleep length must be non-negative")
            self.clock_shift += seconds

        def stopwatch(real: Callable[[], float]) -> Callable[[], float]:
            """A pause shows on it, but not to a library, whose time-outs would come early."""
            return lambda: real() + self.clock_shift * is_students(sys._getframe(1).f_code)

        def own_share(real: Callable[[], float]) -> Callable[[], float]:
            self.cpu_before[real] = 0
            return lambda: real() - self.cpu_before[real]

        def system(command: str) -> int:
            return 0 if str(command).strip() in ("cls", "clear") else real_system(command)

        replacements: list[tuple[Any, str, Any]] = [
            (random.Random, "seed", seed),
            (random, "seed", seed.__get__(vars(random)["_inst"])),
            (random, "_urandom", urandom),
            (os, "urandom", staticmethod(urandom)),
            (os, "system", system),
            (time, "sleep", sleep),
            (time, "time", lambda: real_time() + self.clock_shift),
            (time, "monotonic", stopwatch(time.monotonic)),
            (time, "perf_counter", stopwatch(time.perf_counter)),
        ]
        for name in ("process_time", "process_time_ns", "thread_time", "thread_time_ns"):
            replacements.append((time, name, own_share(getattr(time, name))))
        for owner, name, replacement in replacements:
            # Like a built-in, it doesn't become a method when a student's class holds it.
            setattr(owner, name, replacement if owner is not time else staticmethod(replacement))
        site.setquit()

    def entropy(self) -> random.Random:
        if self._next_entropy is not None:
            self._seed(self._entropy, self._next_entropy)
            self._next_entropy = None
        return self._entropy

    def restart_cpu_clocks(self) -> None:
        """For a process that has run other cases."""
        for clock in self.cpu_before:
            self.cpu_before[clock] = clock()

    def reseed(self, seed: int) -> None:
        random.seed(seed)
        self._next_entropy = seed + (1 << 64)
        # A program that seeds from the clock gets another game from another seed, as in life.
        self.clock_shift = 1000.0 * (seed % 100_003)


def seal(has_packages: bool) -> None:
    """Refuse the ordinary ways to leave anything behind or to reach another process."""
    events = frozenset(SEALED_EVENTS)

    def refuse(event: str, args: tuple[Any, ...]) -> None:
        refused = event in events or (event == "open" and args[2] & WRITING)
        if refused and not (has_packages and _library_is_loading(sys._getframe(1))):
            raise PermissionError("this assignment allows no writing of files or other programs")

    sys.addaudithook(refuse)


def _library_is_loading(frame: FrameType | None) -> bool:
    """A library such as NumPy loads shared code and asks about the system as it is imported."""
    while frame and not is_students(frame.f_code):
        if frame.f_code.co_name == "<module>" and os.path.isabs(frame.f_code.co_filename):
            return True
        frame = frame.f_back
    return False
