"""One ordinary test's dealings with one submission."""

import contextlib
import io
import sys
import threading
import traceback
from collections import deque
from collections.abc import Iterator
from types import TracebackType
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from autograder.errors import KitError
from autograder.feedback.failure import Failure
from autograder.ordinary.blame import accident
from autograder.ordinary.claims import Claims
from autograder.ordinary.inside._live_mirrors import Mirror, is_mirror
from autograder.ordinary.line import Line
from autograder.ordinary.patches import Patches
from autograder.ordinary.steps import FunctionCall, Names, Operation
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome
from autograder.student.attempt import Attempt
from autograder.student.student import Student

if TYPE_CHECKING:
    from autograder.ordinary.stage import Stage

MOST_STEPS = 100_000
FRAMES_OF_A_CALLBACK = 20  # the kit's own and a mock's, on each round trip
ENDLESS = "Endless loop"
RECORDED = {"call", "get", "set", "delete", "operate", "import", "run"}


class Stopped(BaseException):
    """The test is over. `RunningTest.verdict` says why, and stands even if this is caught."""


class Recent(NamedTuple):
    """A step, with the very objects that it was given and gave."""

    attempt: Attempt
    args: tuple[Any, ...]
    result: Any


class RunningTest:
    def __init__(self, stage: "Stage", student: Student) -> None:
        self.stage, self.student = stage, student
        self.patches, self.names, self.claims = Patches(), Names(), Claims(self)
        self.screen = io.StringIO()  # what the test itself prints
        self.verdict: BaseException | None = None
        self.recent: deque[Recent] = deque(maxlen=8)
        self.raised: dict[int, tuple[BaseException, Attempt]] = {}  # by id
        self.missing: dict[str, str] = {}  # names that were looked for in vain, and in which module
        self.broken: dict[str, Attempt] = {}  # by module: the import that failed
        self.heard: list[str] = []  # all text that came from student code
        self.told: deque[str] = deque(maxlen=200)  # the latest short texts that went to it
        self.worked_out: dict[int, tuple[Any, Any]] = {}  # for each Pending
        self.preamble = 0  # how many steps the top of the test's file took
        self.callbacks = 0  # how many are under way, each within the last
        self.touched = False  # whether the test has used the submission at all
        self.is_examining = False  # the test is over, and the steps are the kit's own
        self._modules: dict[str, Any] = {}
        self._line: Line | None = None
        self._lock, self._steps = threading.RLock(), 0

    def module(self, name: str, whole: bool = False) -> Any:
        """The stand-in for one of the student's modules. With `whole` its file is run again."""
        if whole or name not in self._modules:
            self._modules[name] = self.ask("import", name, whole)
            self.broken.pop(name, None)
            self.names.modules.add(id(self._modules[name]))
        return self._modules[name]

    def ask(self, action: str, *args: Any) -> Any:
        with self.working():
            self._line = self._line or Line(self, self.student.case)
            attempt, result = self._step(self._line, action, args)
        if attempt.ending is Ending.RETURNED:
            return result
        self.raised.setdefault(id(result), (result, attempt))
        raise result

    def examine(self) -> None:
        """After a pass: fail the test if that was thanks to an object that says yes to anything."""
        if not self.verdict:
            self.is_examining, liar = True, None
            with self.patches.lifted(), contextlib.suppress(Stopped):  # a decoy may be too much
                liar = self.claims.liar()
            self.verdict = liar if isinstance(self.verdict, Failure | None) else self.verdict

    def show(self, outcome: Outcome) -> None:
        """Write what student code printed to wherever the test is looking."""
        for text, stream in [(outcome.printed, sys.stdout), (outcome.stderr, sys.stderr)]:
            if text:
                self.heard.append(text)
                if stream is not self.screen:
                    stream.write(text)

    def stop(self, verdict: BaseException) -> NoReturn:
        self.verdict = self.verdict or verdict
        raise Stopped

    def refuse(self, why: str) -> NoReturn:
        """The test does something that can't be done with a wall in between."""
        self.stop(KitError(why).with_traceback(_traceback_here()))

    def refuse_reference(self, why: str) -> None:
        """For what a student's mistake could also lead to. That is graded as well as can be."""
        with self.patches.lifted():
            if self.stage.is_reference(self.student.session.submission):
                self.refuse(why)

    def ends_the_test(self, error: BaseException) -> bool:
        return bool(self.verdict) or type(error).__name__ == "TooLong"

    @contextlib.contextmanager
    def working(self) -> Iterator[None]:
        """For the kit's own code, in the middle of a test. What goes wrong in it is final."""
        if self.verdict or self.stage.running is not self:
            raise Stopped
        self.touched = True
        with self._lock, self.patches.lifted():
            try:
                yield
            except Stopped:
                raise
            except KitError as error:
                self.stop(error.with_traceback(_traceback_here()))
            except BaseException as error:
                self.verdict = self.verdict or error
                raise Stopped from None

    @contextlib.contextmanager
    def serving(self) -> Iterator[None]:
        """For the test's own code, when student code calls it."""
        self.callbacks += 1
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + FRAMES_OF_A_CALLBACK)
        self.patches.lay()
        try:
            yield
        finally:
            self.patches.lift()
            self.callbacks -= 1
            sys.setrecursionlimit(limit)

    def _step(self, line: Line, action: str, args: tuple[Any, ...]) -> tuple[Attempt, Any]:
        student, names = self.student, self.names
        subject, what = names.describe(action, args)
        given, plain = None, action == "call" and id(args[0]) in names.functions
        if plain := plain and not self.patches.current and not line.lent:
            given, plain = names.copy(args[1:])
        seconds = student.session.seconds_for(subject)
        if loading := action == "import" and not args[1]:
            seconds = student.limits.load_seconds
        options = {"seconds": seconds, "plain": plain, "observed": not loading}
        outcome, result = line.exchange(action, args, options)
        fine = outcome.ending is Ending.RETURNED
        if fine and action == "get":
            names.note_attribute(args[0], args[1], result)
        if action == "call" and type(args[0]) is Mirror and any(args[1:]):
            self.claims.given_data.add(args[0])
        attempt: FunctionCall | Operation
        if plain and given:
            attempt = FunctionCall(
                student.context, subject, given[0], None, outcome, "", dict(given[1])
            )
        else:
            attempt = operation = Operation(student.context, subject, what, None, outcome)
            operation.action, operation.owner = action, names.owner(action, args[0])
            if fine and is_mirror(result) and action in ("call", "operate"):
                operation.gave = names.of(result)
        attempt.is_nested = self.callbacks > 0
        if loading and not fine:
            self.broken[args[0]] = attempt
        is_step = action in RECORDED and not (loading and fine)
        is_step = is_step and not self._is_lookup(action, args, outcome, result)
        if (outcome.last or is_step) and not self.is_examining:
            self.recent.append(Recent(student.took(attempt, line.case), args, result))
        attempt.recording = line.case.recording  # a step that isn't listed may yet be blamed
        if outcome.last:
            self.stop(accident(attempt))
        self._count(attempt)
        return attempt, result

    def _is_lookup(self, action: str, args: Any, outcome: Outcome, result: Any) -> bool:
        """Finding a function is nothing that a student would call a step."""
        if action != "get" or outcome.frames:
            return False
        if type(args[0]).__name__ == "code" or (args[1][:2] == "__" and args[1] != "__doc__"):
            return True  # mostly the doing of `import *`, mock or inspect
        if id(args[0]) in self.names.modules:
            return self.stage.importing or outcome.error != "" or callable(result)
        return callable(result) or (args[1].startswith("_") and args[1] != "__doc__")

    def _count(self, attempt: Attempt) -> None:
        """A generator that never ends is within the time limit at every step."""
        timeouts = self.student.session.timeouts
        self._steps += 1
        if self._steps > MOST_STEPS // (10 if timeouts[ENDLESS] else 1):
            timeouts[ENDLESS] += 1
            message = (
                f"The test was still going after {self._steps - 1:,} steps, at {attempt.what}."
            )
            failure = Failure(f"{message}\nLook for something that never comes to an end.", ENDLESS)
            failure.subject = attempt.subject
            self.stop(failure)


def _traceback_here() -> TracebackType | None:
    """So that a refusal can name the line of the test."""
    trace = None
    for frame, line in traceback.walk_stack(None):
        trace = TracebackType(trace, frame, frame.f_lasti, line or 0)
    return trace
