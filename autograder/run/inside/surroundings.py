"""Make chance repeatable, pauses free and the screen impossible to clear."""

import os
import random
import re
import site
import sys
import time
from typing import Any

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
        self.entropy = random.Random()
        self.clock_shift = 0.0
        self._seed = random.Random.seed
        real_time, real_system = time.time, os.system

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            self._seed(generator, self.entropy.getrandbits(64) if a is None else a, version)

        def sleep(seconds: float) -> None:
            if seconds < 0:
                raise ValueError("sleep length must be non-negative")
            self.clock_shift += seconds

        def system(command: str) -> int:
            return 0 if re.fullmatch(r"\s*(cls|clear)\s*", str(command)) else real_system(command)

        replacements: list[tuple[Any, str, Any]] = [
            (random.Random, "seed", seed),
            (random, "seed", seed.__get__(vars(random)["_inst"])),
            (random, "_urandom", self.entropy.randbytes),
            (os, "urandom", self.entropy.randbytes),
            (os, "system", system),
            (time, "sleep", sleep),
            (time, "time", lambda: real_time() + self.clock_shift),
        ]
        for owner, name, replacement in replacements:
            setattr(owner, name, replacement)
        site.setquit()

    def reseed(self, seed: int) -> None:
        random.seed(seed)
        self._seed(self.entropy, seed + (1 << 64))
        # A program that seeds from the clock gets another game from another seed, as in life.
        self.clock_shift = 1000.0 * (seed % 100_003)


def seal() -> None:
    """Refuse the ordinary ways to leave anything behind or to reach another process."""
    events = frozenset(SEALED_EVENTS)

    def refuse(event: str, args: tuple[Any, ...]) -> None:
        if event in events or (event == "open" and args[2] & WRITING):
            raise PermissionError("this assignment allows no writing of files or other programs")

    sys.addaudithook(refuse)
