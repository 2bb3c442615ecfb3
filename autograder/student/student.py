"""The `student` fixture: a graded test's only way to reach the submission."""

import ast
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from autograder.course.transcripts import Transcript
from autograder.errors import KitError
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import plain
from autograder.results.sheet import Slip
from autograder.sandbox.case import Case
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome
from autograder.student import files
from autograder.student.attempt import Attempt
from autograder.student.calls import Call
from autograder.student.effects import Effects
from autograder.student.runs import Conversation, Run
from autograder.student.session import Session
from autograder.tracing.usage import UsedFunctions, used_in

T = TypeVar("T")
A = TypeVar("A", bound=Attempt)


class Student:
    """A test's calls share one fresh process. Each run of the program gets its own.

    Example:
        def test_double(student):
            student.call("double", 21).expect_returned(42)
    """

    def __init__(self, session: Session) -> None:
        self.session = session
        self.assignment, self.limits = session.assignment, session.limits
        self.notes: list[str] = []
        self.said: list[str] = []
        self.slips: list[Slip] = []
        self.attempts: list[Attempt] = []
        self.fresh_after_exit = False  # whether a call that exits takes its process with it
        self.given: dict[str, files.Content] = {}
        self._seed = 0
        self._case: Case | None = None
        self._talk: Conversation | None = None

    @property
    def source(self) -> str:
        return self.session.submission.source()

    @property
    def tree(self) -> ast.Module:
        return self.session.submission.tree

    @property
    def case(self) -> Case:
        """The process that this student's calls go to."""
        if not (self._case and self._case.is_open):
            self._case = self._new_case(self._seed)
        return self._case

    def call(
        self, name: str, *args: Any, typed: list[str] | None = None, seed: int = 0, **keywords: Any
    ) -> Call:
        """Call a function on copies of its arguments. Without `typed`, it can't read or print."""
        return self.calls(name, [args], typed=[typed], seed=seed, keywords=keywords)[0]

    def calls(
        self,
        name: str,
        arguments: Iterable[tuple[Any, ...]],
        typed: Iterable[list[str] | None] | None = None,
        seed: int = 0,
        keywords: dict[str, Any] | None = None,
    ) -> list[Call]:
        """Many calls in one go. The test fails at once if one of them ends the process early."""
        arguments = list(arguments)
        lines = [None] * len(arguments) if typed is None else list(typed)
        pairs = zip(arguments, lines, strict=True)
        wanted = [{"args": args, "typed": keys, "keywords": keywords} for args, keys in pairs]
        calls: list[Call] = []
        self.assignment.home_of(name)  # refuses a module that isn't the student's
        while len(calls) < len(wanted):
            if calls and calls[-1].ending is not Ending.EXITED:
                calls[-1].expect_finished()
            seconds, case = self.session.seconds_for(name), self.case
            after_exit = case.has_exited
            for outcome in case.call(name, wanted[len(calls) :], seconds, seed=seed):
                args, keys = arguments[len(calls)], lines[len(calls)]
                if keys is None and len(wanted) > 1:  # none should print, so keep only a little
                    outcome.pieces = [plain(piece).strip()[:1000] for piece in outcome.pieces]
                calls.append(self.took(Call(self, name, args, keys, outcome, "", keywords), case))
                calls[-1].after_exit, after_exit = after_exit, case.has_exited
                if after_exit and self.fresh_after_exit:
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
        seconds, case = self.session.seconds_for(name), self.case
        [outcome] = case.call(name, [{"args": args, "typed": []}], seconds, driver, seed, load=load)
        return self.took(Call(self, name, args, [], outcome, what), case)

    def run(self, args: Iterable[str] = (), typed: Iterable[str] = (), seed: int = 0) -> Run:
        """Run the program from the top, on these command line arguments and lines of input."""
        args, typed = list(args), list(typed)
        seconds, case = self.session.seconds_for(""), self._new_case()
        outcome = case.run(args, typed, seconds, seed)
        return self.took(Run(self, "", self._command(args), typed, outcome), case)

    def replay(self, transcript: Transcript) -> None:
        """The program must reproduce a golden transcript."""
        run = self.run(transcript.args, transcript.dialogue.typed)
        run.expect_dialogue(transcript.dialogue)

    def converse(self, args: Iterable[str] = (), seed: int = 0) -> Conversation:
        """Start the program, and let it run until it first asks. This ends the one before it."""
        if self._talk:
            self._talk.case.close()
        args = list(args)
        seconds, case = self.session.seconds_for(""), self._new_case()
        self._talk = Conversation(self, self._command(args), case.run(args, None, seconds, seed))
        return self.took(self._talk, case)

    def answer(self, line: str) -> Outcome:
        """Type a line in the latest conversation."""
        assert self._talk
        self._talk.type(line)
        return self._talk.outcome

    def give(self, *paths: Path | Mapping[str, files.Content]) -> None:
        r"""Put files beside the program, for this test's later calls and runs.

        Example:
            student.give({"scores.txt": "Ada 12\nBo 7\n"}, Path(__file__).with_name("words.txt"))
        """
        if self.limits.sealed:
            raise KitError("A sealed case can't be given files. List them under `provided`")
        for each in paths:
            given: Mapping[str, files.Content] = (
                {each.name: each} if isinstance(each, Path) else each
            )
            self.given.update(given)
            if self._case and self._case.is_open:
                self._hand_over(self._case, given)

    def expect_uses(self, *things: str, inside: str | None = None) -> None:
        """The code uses each name or construct, in the function `inside` or in what that calls.

        Example:
            student.expect_uses("recursion", inside="flatten")
        """
        self._expect_constructs(things, inside, banned=False)

    def expect_avoids(self, *things: str, inside: str | None = None) -> None:
        """The opposite of `expect_uses`. The student's own variable or function may have the name.

        Example:
            student.expect_avoids("sorted", "sort", "while")
        """
        self._expect_constructs(things, inside, banned=True)

    def another(self) -> "Student":
        """The same submission again, with processes of its own, for a test that needs two."""
        other = Student(self.session)
        other.notes, other.said = self.notes, self.said
        other.slips, other.attempts = self.slips, self.attempts
        other.fresh_after_exit, other.given = self.fresh_after_exit, dict(self.given)
        return other

    def restart(self, seed: int = 0) -> None:
        """Have the next call go to a fresh process, whose import runs with this seed."""
        self._seed = seed
        if self._case:
            self._case.close()

    def once(self, work: Callable[..., T], *args: Any) -> T:
        """`work(student, *args)`, done once per submission however many tests ask for it."""
        remembered, key = self.session.remembered, (work, args)
        if key not in remembered:
            try:
                remembered[key] = work(self, *args)
            except Failure as failure:
                remembered[key] = failure
        if isinstance(remembered[key], Failure):
            raise remembered[key]
        result: T = remembered[key]
        return result

    @property
    def seconds_left(self) -> float:
        """Of `total_seconds`, which counts the time of the student's own code."""
        return self.session.seconds_left

    def check_budget(self) -> None:
        """Fail if the submission has used up `total_seconds`. Calls and runs do so themselves."""
        self.session.check_budget()

    def note(self, text: str) -> None:
        """Advice that costs no points. The same note from several tests is shown once."""
        if text not in self.notes:
            self.notes.append(text)

    def say(self, text: str) -> None:
        """Text to show with this test, whether or not it passes."""
        self.said.append(text)

    def show_staff(self, heading: str, text: str) -> None:
        """Something for a person to judge, such as a written answer."""
        self.session.sheet.answers[heading] = text[:5000]

    def took(self, attempt: A, case: Case) -> A:
        """Keep account of an attempt whose outcome has just come from `case`."""
        outcome = attempt.outcome
        if not attempt.recording:
            self.attempts.append(attempt)
        attempt.recording, self.session.latest = case.recording, lambda: attempt
        if isinstance(attempt, Effects):
            attempt.case = case
        outcome.used = UsedFunctions(partial(self.session.repeat, attempt.recording))
        self.session.timeouts[attempt.subject] += outcome.ending in (Ending.TIMEOUT, Ending.MEMORY)
        if self.session.observe:
            self.session.sheet.used.update(used_in(outcome))
        return attempt

    def _new_case(self, seed: int = 0) -> Case:
        case = self.session.new_case(seed)
        if self.given:
            self._hand_over(case, self.given)
        return case

    def _hand_over(self, case: Case, given: Mapping[str, files.Content]) -> None:
        outcome = files.give(case, given, self.limits.load_seconds)
        if outcome.ending is not Ending.RETURNED:
            from autograder.feedback.endings import explain_ending

            what = f"Putting {', '.join(given)} beside your program"
            raise explain_ending(what, outcome, self.session.submission, self.limits)

    def _expect_constructs(self, things: tuple[str, ...], inside: str | None, banned: bool) -> None:
        from autograder.student.constructs import check_constructs  # few assignments need it

        check_constructs(self.session, things, inside, banned)

    def _command(self, args: list[str]) -> str:
        return " ".join(["python", self.assignment.settings.file, *args])
