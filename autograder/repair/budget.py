"""The one budget for a submission's search.

It is counted in steps of student code and in processes, so that a slow machine finds the same line
as a fast one. Some work has no such count, as when an edit makes a test hang. So there is also a
ceiling on the CPU time of the whole search, in proportion to that of the grading.
"""

import time
from functools import cache

STEPS = 3_000_000
STEPS_PER_TEST = 20_000
PROOFS = 3  # as many processes as this many gradings take
SPARE_PROCESSES = 15

MOST_GRADINGS = 6.5  # the ceiling. With the grading itself and some overrun, that is under 8.
PREFILTER_SHARE = 0.7  # of the ceiling, so that there is time left for a proof
START_UP_SECONDS = 0.5  # the least that a grading takes, with the start of Python and pytest
PROCESS_SECONDS = 0.005  # that a process takes, apart from the student's code in it


class Budget:
    """What the search may still spend. The arguments say what the grading took."""

    def __init__(self, tests: int, processes: int, student_seconds: float) -> None:
        self.steps = STEPS + STEPS_PER_TEST * tests
        self.processes = PROOFS * processes + SPARE_PROCESSES
        self._processes_per_proof = processes
        self._ceiling = MOST_GRADINGS * (_judge_seconds() + student_seconds)
        self._started = time.process_time()
        self._sandbox_seconds = 0.0

    @property
    def seconds_left(self) -> float:
        """The CPU time that is left under the ceiling, for the judge and the sandbox together."""
        return self._ceiling - self._sandbox_seconds - (time.process_time() - self._started)

    def spend(self, steps: int = 0, processes: int = 0, seconds: float = 0) -> None:
        """Take off what has been used. `seconds` is CPU time in the sandbox."""
        self.steps -= steps
        self.processes -= processes
        self._sandbox_seconds += seconds + PROCESS_SECONDS * processes
        if self.seconds_left < (1 - PREFILTER_SHARE) * self._ceiling:
            self.steps = min(self.steps, 0)

    def covers_proofs(self, count: int) -> bool:
        """Return whether all the tests can be run this many more times."""
        return self.processes >= count * self._processes_per_proof and self.seconds_left > 0


@cache
def _judge_seconds() -> float:
    """Return the judge's CPU time for starting up and grading once, as of its first search."""
    return max(START_UP_SECONDS, time.process_time())
