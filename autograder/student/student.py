"""The `student` fixture: a graded test's only way to reach the submission."""

import ast
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from autograder.course.transcripts import Transcript
from autograder.errors import KitError
from autograder.feedback.endings import explain_ending
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import plain
from autograder.sandbox.case import Case
from autograder.sandbox.inside.protocol import Ending
from autograder.student import files
from autograder.student.attempt import Attempt
from autograder.student.calls import Call
from autograder.student.constructs import check_constructs
from autograder.student.context import Context, Log
from autograder.student.runs import Conversation, Run
from autograder.student.session import MAX_ANSWER, Session
from autograder.student.usage import UsedFunctions, used_in

T = TypeVar("T")
A = TypeVar("A", bound=Attempt)

MAX_STRAY_OUTPUT = 1000  # characters that are kept of one of many calls that shouldn't print


@dataclass
class Shared:
    """What came of a piece of work that `Student.once` did."""

    value: Any = None
    failure: Failure | None = None
    make_latest: Callable[[], Attempt] | None = None  # as in Log


class Student:
    """A test's calls share one fresh process. Each run of the program gets its own.

    Example:
        def test_double(student):
            student.call("double", 21).expect_returned(42)
    """

    def __init__(self, session: Session, log: Log[Attempt] | None = None) -> None:
        self.session = session
        self.assignment = session.assignment
        self.limits = session.limits
        self.log = log or Log()
        self.context = Context(self.assignment, session.submission, self.log, session.repeat, self)
        self.fresh_after_exit = False  # whether a call that exits takes its process with it
        self._given: dict[str, files.Content] = {}
        self._seed = 0
        self._case: Case | None = None
        self._conversation_case: Case | None = None

    @property
    def source(self) -> str:
        """The text of the program."""
        return self.session.submission.source()

    @property
    def tree(self) -> ast.Module:
        """The syntax tree of the program."""
        return self.session.submission.tree

    @property
    def attempts(self) -> list[Attempt]:
        """This test's calls and runs so far."""
        return self.log.attempts

    @property
    def case(self) -> Case:
        """The process that this student's calls go to."""
        if not (self._case and self._case.is_open):
            self._case = self._new_case(self._seed)
        return self._case

    @property
    def seconds_left(self) -> float:
        """What is left of `total_seconds`, which counts the time of the student's own code."""
        return self.session.seconds_left

    def call(self, name: str, /, *args: Any, **keywords: Any) -> Call:
        """Call a function on copies of its arguments.

        `typed` is a list of lines for it to read. Without that, it may neither read nor print.
        `seed` seeds `random`. Where the function has a parameter of either name that `args`
        don't fill, the keyword is the function's, like any other.
        """
        own = self._open_parameters(name, len(args))
        typed = None if "typed" in own else keywords.pop("typed", None)
        seed = 0 if "seed" in own else keywords.pop("seed", 0)
        return self.calls(name, [args], [typed], seed, keywords)[0]

    def calls(
        self,
        name: str,
        arguments: Iterable[tuple[Any, ...]],
        typed: Iterable[list[str] | None] | None = None,
        seed: int = 0,
        keywords: dict[str, Any] | None = None,
    ) -> list[Call]:
        """Make many calls in one go. The test fails at once if one ends the process early."""
        self.assignment.home_of(name)  # This refuses a module that isn't the student's.
        arguments = list(arguments)
        inputs = [None] * len(arguments) if typed is None else list(typed)
        requests = [
            {"args": args, "typed": lines, "keywords": keywords}
            for args, lines in zip(arguments, inputs, strict=True)
        ]
        calls: list[Call] = []
        while len(calls) < len(requests):  # Each round has one process.
            if calls and calls[-1].ending is not Ending.EXITED:
                calls[-1].expect_finished()
            seconds = self.session.seconds_for(name)
            case = self.case
            has_exited = case.has_exited
            for outcome in case.call(name, requests[len(calls) :], seconds, seed=seed):
                args, lines = arguments[len(calls)], inputs[len(calls)]
                if lines is None and len(requests) > 1:
                    outcome.pieces = [plain(p).strip()[:MAX_STRAY_OUTPUT] for p in outcome.pieces]
                call = Call(self.context, name, args, lines, outcome, keywords=keywords)
                call.after_exit = has_exited
                calls.append(self.took(call, case))
                has_exited = case.has_exited
                if has_exited and self.fresh_after_exit:
                    case.close()
                elif not outcome.last:
                    self.session.check_budget()
        return calls

    def drive(
        self, driver: Path, name: str, *args: Any, what: str, seed: int = 0, load: bool = True
    ) -> Call:
        """Call `name(student_module, *args)` from the file `driver`, beside the student's code.

        The student can read a driver, so it must hold no answers. `what` names the attempt in
        messages. Printing is allowed, and input is at its end. With `load=False` the file isn't
        imported, and the driver gets the name to compile it under in place of the module.
        """
        seconds = self.session.seconds_for(name)
        case = self.case
        [outcome] = case.call(name, [{"args": args, "typed": []}], seconds, driver, seed, load=load)
        return self.took(Call(self.context, name, args, [], outcome, what), case)

    def run(self, args: Iterable[str] = (), typed: Iterable[str] = (), seed: int = 0) -> Run:
        """Run the program from the top, on these command line arguments and lines of input."""
        args, typed = list(args), list(typed)
        seconds = self.session.seconds_for("")
        case = self._new_case()
        outcome = case.run(args, typed, seconds, seed)
        return self.took(Run(self.context, "", self._command(args), typed, outcome), case)

    def replay(self, transcript: Transcript) -> None:
        """Check that the program reproduces a golden transcript."""
        run = self.run(transcript.args, transcript.dialogue.typed)
        run.expect_dialogue(transcript.dialogue)

    def converse(self, args: Iterable[str] = (), seed: int = 0) -> Conversation:
        """Start the program, and let it run until it first asks. This ends the one before it."""
        if self._conversation_case:
            self._conversation_case.close()
        args = list(args)
        seconds = self.session.seconds_for("")
        case = self._conversation_case = self._new_case()

        def send(conversation: Conversation, line: str) -> None:
            conversation.outcome = case.answer(line, self.session.seconds_for(""))
            self.took(conversation, case)

        outcome = case.run(args, None, seconds, seed)
        return self.took(Conversation(self.context, self._command(args), outcome, send), case)

    def give(self, *paths: Path | Mapping[str, files.Content]) -> None:
        r"""Put files beside the program, for this test's later calls and runs.

        Example:
            student.give({"scores.txt": "Ada 12\nBo 7\n"}, Path(__file__).with_name("words.txt"))
        """
        if self.limits.sealed:
            raise KitError("A sealed case can't be given files. List them under `provided`")
        given: dict[str, files.Content] = {}
        for each in paths:
            given.update({each.name: each} if isinstance(each, Path) else each)
        self._given.update(given)
        if self._case and self._case.is_open:
            self._hand_over(self._case, given)

    def expect_uses(self, *things: str, inside: str | None = None) -> None:
        """Check that the code uses each name or construct, in `inside` or in what that calls.

        Example:
            student.expect_uses("recursion", inside="flatten")
        """
        self._expect_constructs(things, inside, banned=False)

    def expect_avoids(self, *things: str, inside: str | None = None) -> None:
        """Check the opposite of `expect_uses`. The student's own variable may have such a name.

        Example:
            student.expect_avoids("sorted", "sort", "while")
        """
        self._expect_constructs(things, inside, banned=True)

    def another(self) -> "Student":
        """Return the same submission with processes of its own, for a test that needs two."""
        other = Student(self.session, self.log)
        other.fresh_after_exit = self.fresh_after_exit
        other._given = dict(self._given)
        return other

    def restart(self, seed: int = 0) -> None:
        """Have the next call go to a fresh process, whose import runs with this seed."""
        self._seed = seed
        if self._case:
            self._case.close()

    def once(self, work: Callable[..., T], *args: Any) -> T:
        """Return `work(student, *args)`, done once per submission however many tests ask."""
        key = (work, args)
        if key not in self.session.shared_work:
            self.session.shared_work[key] = self._share(work, args)
        shared: Shared = self.session.shared_work[key]
        self.log.make_latest = shared.make_latest or self.log.make_latest
        if shared.failure:
            raise shared.failure
        value: T = shared.value
        return value

    def check_budget(self) -> None:
        """Fail if the submission has used up `total_seconds`. Calls and runs do so themselves."""
        self.session.check_budget()

    def note(self, text: str) -> None:
        """Give advice that costs no points. The same note from several tests is shown once."""
        self.log.note(text)

    def say(self, text: str) -> None:
        """Show text with this test, whether or not it passes."""
        self.log.said.append(text)

    def show_staff(self, heading: str, text: str) -> None:
        """Keep something for a person to judge, such as a written answer."""
        self.session.sheet.answers[heading] = text[:MAX_ANSWER]

    def took(self, attempt: A, case: Case) -> A:
        """Put on record an attempt whose outcome has just come from `case`, and return it."""
        if not attempt.recording:  # A conversation comes here once for each line.
            self.log.attempts.append(attempt)
        self.log.make_latest = lambda: attempt
        attempt.recording = case.recording
        attempt.given_files = frozenset(self._given)
        attempt.fetch_files = partial(files.fetch, case, self.limits.load_seconds)
        outcome = attempt.outcome
        outcome.used = UsedFunctions(partial(self.session.repeat, attempt.recording))
        if outcome.ending in (Ending.TIMEOUT, Ending.MEMORY):
            self.session.timeouts[attempt.subject] += 1
        if self.session.observe:
            self.session.sheet.used.update(used_in(outcome))
        return attempt

    def _share(self, work: Callable[..., Any], args: tuple[Any, ...]) -> Shared:
        shared, before = Shared(), self.log.make_latest
        try:
            shared.value = work(self, *args)
        except Failure as failure:
            shared.failure = failure
        if self.log.make_latest is not before:
            shared.make_latest = self.log.make_latest
        return shared

    def _open_parameters(self, name: str, filled: int) -> set[str]:
        """Return the parameters of a function in the template that a keyword can still fill."""
        file, bare_name = self.assignment.home_of(name)
        function = self.assignment.functions_in(file).get(bare_name)
        if not function:
            return set()
        filled = max(filled - len(function.args.posonlyargs), 0)
        return {each.arg for each in [*function.args.args[filled:], *function.args.kwonlyargs]}

    def _new_case(self, seed: int = 0) -> Case:
        case = self.session.new_case(seed)
        if self._given:
            self._hand_over(case, self._given)
        return case

    def _hand_over(self, case: Case, given: Mapping[str, files.Content]) -> None:
        outcome = files.give(case, given, self.limits.load_seconds)
        if outcome.ending is not Ending.RETURNED:
            what = f"Putting {', '.join(given)} beside your program"
            raise explain_ending(what, outcome, self.session.submission, self.limits)

    def _expect_constructs(self, things: tuple[str, ...], inside: str | None, banned: bool) -> None:
        provided = self.assignment.settings.provided
        check_constructs(self.session.submission, provided, things, inside, banned)

    def _command(self, args: list[str]) -> str:
        return " ".join(["python", self.assignment.settings.file, *args])
