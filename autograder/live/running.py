"""One ordinary test's dealings with one submission."""

import ast
import contextlib
import io
import sys
import threading
import traceback
from collections import deque
from collections.abc import Iterator
from types import TracebackType
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from autograder.checks.attempt import Attempt
from autograder.checks.student import Student
from autograder.errors import KitError
from autograder.explain.failure import Failure
from autograder.live.access import GRADERS
from autograder.live.blame import accident
from autograder.live.equality import asked_among_decoys, copied
from autograder.live.line import Line
from autograder.live.patches import Patches
from autograder.live.steps import FunctionCall, Names, Operation
from autograder.run.inside.protocol import Ending
from autograder.run.inside.tools._live_mirrors import BINARY, Mirror, is_mirror, plain_base
from autograder.run.outcome import Outcome

if TYPE_CHECKING:
    from autograder.live.stage import Stage

MOST_STEPS = 100_000
FRAMES_OF_A_CALLBACK = 20  # the kit's own and a mock's, on each round trip
ENDLESS = "Endless loop"
RECORDED = {"call", "get", "set", "delete", "operate", "import", "run"}
LIAR = (
    "{0} says that it equals values that it can't equal, so no test can trust it.\n"
    "Its __eq__ must compare the two values, and give False when they differ."
)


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
        self.patches, self.names = Patches(), Names()
        self.screen = io.StringIO()  # what the test itself prints
        self.verdict: BaseException | None = None
        self.recent: deque[Recent] = deque(maxlen=8)
        self.raised: dict[int, tuple[BaseException, Attempt]] = {}  # by id
        self.missing: dict[str, str] = {}  # names that were looked for in vain, and in which module
        self.heard: list[str] = []  # all text that came from student code
        self.worked_out: dict[int, tuple[Any, Any]] = {}  # for each Pending
        self.preamble = 0  # how many steps the top of the test's file took
        self.callbacks = 0  # how many are under way, each within the last
        self.touched = False  # whether the test has used the submission at all
        self._modules: dict[str, Any] = {}
        self._line: Line | None = None
        self._lock, self._steps = threading.RLock(), 0

    def module(self, name: str, whole: bool = False) -> Any:
        """The stand-in for one of the student's modules. With `whole` its file is run again."""
        if whole or name not in self._modules:
            self._modules[name] = self.ask("import", name, whole)
            self.names.modules.add(id(self._modules[name]))
        return self._modules[name]

    def ask(self, action: str, *args: Any, record: bool = True) -> Any:
        with self.working():
            self._line = self._line or Line(self, self.student.case)
            attempt, result = self._step(self._line, action, args, record)
        if attempt.ending is Ending.RETURNED:
            return result
        self.raised.setdefault(id(result), (result, attempt))
        raise result

    def operate(self, item: Any, owner: Mirror, name: str, args: tuple[Any, ...]) -> Any:
        """An operator. Only a class that the assignment asks for has a say against plain data."""
        if name not in BINARY or not args:
            return self.ask("operate", item, owner, name, args)
        other, base = args[0], plain_base(type(item))
        if not is_mirror(other):
            if str(type(other).__module__).partition(".")[0] in GRADERS - {"autograder"}:
                return NotImplemented  # approx and ANY compare for themselves
            if not any(map(self._is_asked_for, _mirrors(type(item)))):
                if name == "__contains__" and not hasattr(base, name):
                    return any(part == other for part in item)
                return getattr(base, name, lambda *_: NotImplemented)(item, *args)
            other = copied(other)
        answer = self.ask("operate", item, owner, name, (other, *args[1:]))
        if name != "__eq__" or answer is NotImplemented or not answer:
            return answer
        if (verdict := asked_among_decoys(lambda x: self._equals(item, owner, x), args[0])) is None:
            self.distrust(item)
        return verdict

    def distrust(self, item: Any) -> NoReturn:
        failure = Failure(LIAR.format(self.names.of(item)), "Equals everything")
        failure.subject, failure.attempt = "__eq__", self.student.attempts[-1]
        self.stop(failure)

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

    def _step(
        self, line: Line, action: str, args: tuple[Any, ...], record: bool
    ) -> tuple[Attempt, Any]:
        student, names = self.student, self.names
        subject, what = names.describe(action, args)
        given, plain = None, action == "call" and id(args[0]) in names.functions
        if plain := plain and not self.patches.current and not line.lent:
            given, plain = names.copy(args[1:])
        seconds = student.exam.seconds_for(subject)
        if loading := action == "import" and not args[1]:
            seconds = student.limits.load_seconds
        options = {"seconds": seconds, "plain": plain, "observed": not loading}
        outcome, result = line.exchange(action, args, options)
        fine = outcome.ending is Ending.RETURNED
        if fine and action == "get":
            names.note_attribute(args[0], args[1], result)
        attempt: Attempt
        if plain and given:
            attempt = FunctionCall(student, subject, given[0], None, outcome, "", dict(given[1]))
        else:
            attempt = operation = Operation(student, subject, what, None, outcome)
            operation.action = action
            if fine and is_mirror(result) and action in ("call", "operate"):
                operation.gave = names.of(result)
        record &= action in RECORDED and not (loading and fine)
        if outcome.last or (record and not self._is_lookup(action, args, outcome, result)):
            self.recent.append(Recent(student.took(attempt, line.case), args, result))
        attempt.recording = line.case.recording  # a step that isn't listed may yet be blamed
        if outcome.last:
            self.stop(accident(attempt))
        self._count(attempt)
        return attempt, result

    def _is_asked_for(self, kind: type) -> bool:
        """A class of the template's, or one that the test has fetched in order to use."""
        name = kind.__name__
        fetched = self.names.is_named(kind) and self.stage.makes(name)
        return fetched or self.stage.template_names.get(name) is ast.ClassDef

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
        timeouts = self.student.exam.timeouts
        self._steps += 1
        if self._steps > MOST_STEPS // (10 if timeouts[ENDLESS] else 1):
            timeouts[ENDLESS] += 1
            message = (
                f"The test was still going after {self._steps - 1:,} steps, at {attempt.what}."
            )
            failure = Failure(f"{message}\nLook for something that never comes to an end.", ENDLESS)
            failure.subject = attempt.subject
            self.stop(failure)

    def _equals(self, item: Any, owner: Mirror, other: Any) -> bool:
        try:
            answer = self.ask("operate", item, owner, "__eq__", (other,), record=False)
        except Exception:  # a beginner's __eq__ expects its own kind
            return False
        return answer is not NotImplemented and bool(answer)


def _traceback_here() -> TracebackType | None:
    """So that a refusal can name the line of the test."""
    trace = None
    for frame, line in traceback.walk_stack(None):
        trace = TracebackType(trace, frame, frame.f_lasti, line or 0)
    return trace


def _mirrors(kind: type) -> list[type]:
    return [base for base in kind.__mro__ if type(base) is Mirror]
