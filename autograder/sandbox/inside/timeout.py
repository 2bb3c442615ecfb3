"""Stop code that runs too long, without raising anything that `except:` could swallow."""

import _thread
import sys
from collections.abc import Callable
from time import process_time, sleep, thread_time
from types import FrameType
from typing import NoReturn

from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.inside.stack import frames_from

Expire = Callable[[Ending, list[FrameType]], NoReturn]

TICK = 0.1
IDLE_CPU = 0.001  # code that used less than this in a tick was waiting for something


def idle_limit(cpu_seconds: float) -> float:
    """How long code may wait, without using the CPU, under that time limit."""
    return 4 * cpu_seconds + 1.5


class Watch:
    """Counts the code's own time: what it computes, and how long it chooses to wait.

    Time in the queue for a busy CPU is neither, since a process gets no ticks there.
    The stack is looked at twice, at half time and full time. What is on it both times is stuck.
    """

    def __init__(self, expire: Expire) -> None:
        self.expire = expire
        self.running = False
        self.idle = 0.0  # in the whole case
        self.earlier: list[FrameType] | None = None

    def start(self, seconds: float) -> None:
        self.seconds, self.earlier = seconds, None
        self.cpu_before = self.cpu_at_tick = process_time()
        self.idle_before, self.running = self.idle, True

    def stop(self) -> None:
        self.running = False

    def rest(self) -> None:
        """Stop, and forget the time so far."""
        self.running, self.idle = False, 0.0

    def tick(self) -> None:
        before, self.cpu_at_tick = self.cpu_at_tick, process_time()
        if self.cpu_at_tick - before < IDLE_CPU:
            self.idle += TICK

    def look(self, frame: FrameType | None) -> None:
        computed = (process_time() - self.cpu_before) / self.seconds
        waited = (self.idle - self.idle_before) / idle_limit(self.seconds)
        if not self.running or max(computed, waited) < (0.5 if self.earlier is None else 1):
            return
        # The student's code may be in another thread than this frame.
        stacks = map(frames_from, [frame, *sys._current_frames().values()])
        frames = next(filter(None, stacks), [])
        if self.earlier is None:
            self.earlier = frames
        else:
            stuck = [now for now, then in zip(frames, self.earlier, strict=False) if now is then]
            self.expire(Ending.TIMEOUT, stuck or frames)


class SignalWatch(Watch):
    def __init__(self, expire: Expire) -> None:
        import _signal as signal  # type: ignore[import-not-found]  # without its costly enums

        super().__init__(expire)
        self.set_timer, self.clock_signal = signal.setitimer, signal.SIGALRM
        self.timers = signal.ITIMER_PROF, signal.ITIMER_REAL, signal.ITIMER_VIRTUAL
        signal.signal(signal.SIGPROF, self._ring)
        signal.signal(signal.SIGALRM, self._ring)

    def start(self, seconds: float) -> None:
        cpu, clock, fatal = self.timers
        self.set_timer(cpu, seconds / 10, seconds / 10)
        self.set_timer(clock, TICK, TICK)
        # No handler runs during one long built-in call. This signal has none, so it kills.
        self.set_timer(fatal, seconds * 1.25 + 0.05)
        super().start(seconds)

    def stop(self) -> None:
        super().stop()
        self.set_timer(self.timers[2], 0)

    def rest(self) -> None:
        super().rest()
        for timer in self.timers:
            self.set_timer(timer, 0)

    def _ring(self, signal_number: int, frame: FrameType | None) -> None:
        if self.running:
            if signal_number == self.clock_signal:
                self.tick()
            self.look(frame)


class ThreadWatch(Watch):
    """For systems without interval timers."""

    def __init__(self, expire: Expire, out_of_memory: Callable[[], bool]) -> None:
        super().__init__(expire)
        self.watched, self.out_of_memory = _thread.get_ident(), out_of_memory
        _thread.start_new_thread(self._patrol, ())

    def _patrol(self) -> None:
        while True:
            began = thread_time()
            for _ in range(10):
                sleep(TICK / 10)
                if self.running:
                    self._look_once()
            if self.running:
                self.cpu_at_tick += thread_time() - began  # this thread's work is not the code's
                self.tick()

    def _look_once(self) -> None:
        try:
            frame = sys._current_frames().get(self.watched)
            if self.out_of_memory():
                self.expire(Ending.MEMORY, frames_from(frame))
            self.look(frame)
        except MemoryError:  # the student's code has used it all, and will be the next to hear
            pass
