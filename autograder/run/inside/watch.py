"""Stop code that runs too long, without raising anything that `except:` could swallow."""

import sys
from collections.abc import Callable
from time import monotonic, process_time, sleep
from types import FrameType
from typing import Any, NoReturn

from autograder.run.inside.stack import frames_from

Expire = Callable[[str, list[FrameType]], NoReturn]


def wall_seconds(cpu_seconds: float) -> float:
    """Limits count CPU time, so a busy machine costs nobody. This catches code that blocks."""
    return 4 * cpu_seconds + 1.5


class Watch:
    """Looks at the stack at half time and at full time. What is on it both times is stuck."""

    def __init__(self, expire: Expire) -> None:
        self.expire = expire
        self.running = False
        self.earlier: list[FrameType] | None = None

    def start(self, seconds: float) -> None:
        self.earlier, self.running = None, True

    def look(self, frame: FrameType | None) -> None:
        frames = frames_from(frame)
        if self.earlier is None:
            self.earlier = frames
        else:
            stuck = [now for now, then in zip(frames, self.earlier, strict=False) if now is then]
            self.expire("timeout", stuck if self.earlier else frames)


class SignalWatch(Watch):
    def __init__(self, expire: Expire) -> None:
        import signal

        super().__init__(expire)
        self.set_timer = signal.setitimer
        self.timers = signal.ITIMER_PROF, signal.ITIMER_REAL, signal.ITIMER_VIRTUAL
        signal.signal(signal.SIGPROF, self._ring)
        signal.signal(signal.SIGALRM, self._ring)

    def start(self, seconds: float) -> None:
        cpu, wall, fatal = self.timers
        self.set_timer(cpu, seconds / 2, seconds / 2)
        self.set_timer(wall, wall_seconds(seconds) / 2, wall_seconds(seconds) / 2)
        # No handler runs during one long built-in call. This signal has none, so it kills.
        self.set_timer(fatal, seconds * 1.25 + 0.05)
        super().start(seconds)

    def _ring(self, signal_number: int, frame: FrameType | None) -> None:
        if self.running:
            self.look(frame)


class ThreadWatch(Watch):
    """For systems without interval timers or memory limits."""

    def __init__(self, expire: Expire, memory_mb: int) -> None:
        import threading

        super().__init__(expire)
        self.watched, self.max_bytes = threading.get_ident(), memory_mb << 20
        threading.Thread(target=self._patrol, daemon=True).start()

    def start(self, seconds: float) -> None:
        self.seconds, self.cpu, self.wall = seconds, process_time(), monotonic()
        super().start(seconds)

    def _patrol(self) -> None:
        while True:
            sleep(0.01)
            if not self.running:
                continue
            frame = sys._current_frames().get(self.watched)
            if self._too_big(frames_from(frame)):
                self.expire("memory", frames_from(frame))
            used = max(
                (process_time() - self.cpu) / self.seconds,
                (monotonic() - self.wall) / wall_seconds(self.seconds),
            )
            if self.running and used >= (0.5 if self.earlier is None else 1):
                self.look(frame)

    def _too_big(self, frames: list[FrameType]) -> bool:
        """An estimate from the variables in sight: each container, by its last item."""
        values: list[Any] = [v for frame in frames[-3:] for v in list(frame.f_locals.values())]
        values += list(frames[-1].f_globals.values()) if frames else []
        for value in values:
            if type(value) in (list, dict, set, str, bytes, bytearray):
                last = value[-1:] if type(value) is list else []
                big = [item for item in last if type(item) in (list, str, bytes, bytearray)]
                if sys.getsizeof(value) + len(value) * sum(map(len, big)) > self.max_bytes:
                    return True
        return False
