"""Stop code that runs too long, without raising anything that `except:` could swallow."""

import _thread
import builtins
import signal
import sys
from collections.abc import Callable
from time import process_time, sleep, thread_time
from types import FrameType
from typing import NoReturn

from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.inside.stack import frames_from

# As they are before student code can replace them. Windows has none.
if sys.platform != "win32":
    from signal import ITIMER_PROF, ITIMER_REAL, ITIMER_VIRTUAL, setitimer

# An ordinary test may patch any built-in, and this module has to work meanwhile.
globals()["__builtins__"] = dict(vars(builtins))

TICK = 0.1  # seconds
CHECKS_PER_TICK = 10
IDLE_CPU = 0.001  # code that used less than this in a tick was waiting for something


def idle_limit(cpu_seconds: float) -> float:
    """Return how long code may wait, without using the CPU, under that time limit."""
    return 4 * cpu_seconds + 1.5


class Clock:
    """Counts the code's own time: what it computes, and how long it chooses to wait.

    Time in the queue for a busy CPU is neither, since a process gets no ticks there.
    This class never stops anything by itself. A subclass calls `tick` and `check`.
    """

    expire: Callable[[Ending, list[FrameType]], NoReturn]  # set by the case that takes it over

    def __init__(self) -> None:
        self.running = False
        self.idle = 0.0  # seconds of waiting, in the whole case
        self._frames_at_half_time: list[FrameType] | None = None

    def start(self, seconds: float) -> None:
        """Allow the code that runs from now on this much CPU time."""
        self._seconds = seconds
        self._frames_at_half_time = None
        self._cpu_at_start = process_time()
        self._cpu_at_tick = self._cpu_at_start
        self._idle_at_start = self.idle
        self.running = True

    def stop(self) -> None:
        """Stop counting."""
        self.running = False

    def tick(self) -> None:
        """Count the last TICK as waiting, if the code computed nothing in it."""
        now = process_time()
        if now - self._cpu_at_tick < IDLE_CPU:
            self.idle += TICK
        self._cpu_at_tick = now

    def check(self, frame: FrameType | None) -> None:
        """End the case if its time is up, blaming the frames that were there at half time too."""
        computed = (process_time() - self._cpu_at_start) / self._seconds
        waited = (self.idle - self._idle_at_start) / idle_limit(self._seconds)
        share_used = max(computed, waited)
        if not self.running:
            return
        earlier = self._frames_at_half_time
        if earlier is None:
            if share_used >= 0.5:
                self._frames_at_half_time = _students_frames(frame)
        elif share_used >= 1:
            frames = _students_frames(frame)
            stuck = [now for now, then in zip(frames, earlier, strict=False) if now is then]
            self.expire(Ending.TIMEOUT, stuck or frames)


def _students_frames(frame: FrameType | None) -> list[FrameType]:
    """Return the student's frames in this frame's thread, or else in any other."""
    for top in [frame, *sys._current_frames().values()]:
        if frames := frames_from(top):
            return frames
    return []


class SignalClock(Clock):
    """A clock that interval timers drive."""

    def __init__(self) -> None:
        super().__init__()
        signal.signal(signal.SIGPROF, self._on_cpu_timer)
        signal.signal(signal.SIGALRM, self._on_tick)

    def start(self, seconds: float) -> None:
        setitimer(ITIMER_PROF, seconds / 10, seconds / 10)
        setitimer(ITIMER_REAL, TICK, TICK)
        super().start(seconds)
        self._set_fatal_timer(seconds)

    def stop(self) -> None:
        super().stop()
        setitimer(ITIMER_VIRTUAL, 0)

    def reset(self) -> None:
        """Cancel the timers, and forget the time so far."""
        self.stop()
        self.idle = 0.0
        setitimer(ITIMER_PROF, 0)
        setitimer(ITIMER_REAL, 0)

    def _on_cpu_timer(self, number: int, frame: FrameType | None) -> None:
        if self.running:
            # The timers only sample, and on a busy machine they run ahead of the true CPU time.
            self._set_fatal_timer(self._seconds - (process_time() - self._cpu_at_start))
            self.check(frame)

    def _set_fatal_timer(self, seconds_left: float) -> None:
        """Have the process killed soon after its time is up, unless a handler runs first."""
        # No handler runs during one long built-in call. This timer's signal has none, so it kills.
        setitimer(ITIMER_VIRTUAL, max(seconds_left, 0) + self._seconds / 4 + 0.05)

    def _on_tick(self, number: int, frame: FrameType | None) -> None:
        if self.running:
            self.tick()
            self.check(frame)


class ThreadClock(Clock):
    """A clock that a second thread drives, for systems without interval timers."""

    def __init__(self, out_of_memory: Callable[[], bool]) -> None:
        super().__init__()
        self.out_of_memory = out_of_memory
        self._watched_thread = _thread.get_ident()
        _thread.start_new_thread(self._watch, ())  # unseen by `threading`, and so by the program

    def _watch(self) -> None:
        while True:
            began = thread_time()
            for _ in range(CHECKS_PER_TICK):
                sleep(TICK / CHECKS_PER_TICK)
                if self.running:
                    self._check_limits()
            if self.running:
                self._cpu_at_tick += thread_time() - began  # this thread's work is not the code's
                self.tick()

    def _check_limits(self) -> None:
        try:
            frame = sys._current_frames().get(self._watched_thread)
            if self.out_of_memory():
                self.expire(Ending.MEMORY, frames_from(frame))
            self.check(frame)
        except MemoryError:  # the student's code has used it all, and will be the next to hear
            pass
