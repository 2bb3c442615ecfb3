"""What student code did when it was called, run or talked to, and the checks on that."""

import re
from typing import TYPE_CHECKING, Any, NoReturn

from autograder.course.transcripts import Dialogue
from autograder.judge import compare
from autograder.judge.compare import last_lines, plain, same, shortened, shown, shown_apart
from autograder.judge.endings import LIMITS, explain_ending
from autograder.judge.failure import Failure
from autograder.judge.signatures import definition_fault, reachable
from autograder.run.outcome import Outcome

if TYPE_CHECKING:
    from autograder.judge.student import Student

SPACING = "Your spacing or blank lines differ from the expected output. That costs no points."
TRACEBACK = (
    "On invalid input your program stops with a traceback. That is accepted, but a short "
    "message and sys.exit(1) would be kinder to the player."
)


class Attempt:
    """What calls and runs have in common. `what` names it at the start of a sentence."""

    def __init__(
        self, student: "Student", subject: str, what: str, typed: list[str] | None, outcome: Outcome
    ) -> None:
        self.student, self.subject, self.what = student, subject, what
        self.typed, self.outcome = typed, outcome
        self.expected: Any = None  # what the latest check wanted; hints may look at it

    @property
    def dialogue(self) -> Dialogue:
        return Dialogue([plain(piece) for piece in self.outcome.pieces], self.typed or [])

    @property
    def printed(self) -> str:
        return plain(self.outcome.printed)

    def fail(self, message: str, mistake: str = "", symptom: str = "") -> NoReturn:
        """Fail the test, with this attempt as the evidence."""
        self._raise(Failure(message, mistake, symptom))

    def expect_dialogue(self, expected: Dialogue) -> None:
        """It printed and asked as in `expected`, and ended as that did."""
        self.expected = expected
        rules = self.student.assignment.settings.output
        if self.outcome.ending in (*LIMITS, "missing"):
            self._fail_by_ending()
        if difference := compare.first_difference(expected, self.dialogue, rules):
            self._fail_by_difference(difference)
        if expected.refused:
            self._expect_refusal(expected, rules.traceback_is_error_exit)
        else:
            self.expect_finished()
        if compare.spacing_differs(expected, self.dialogue, rules):
            self.student.note(SPACING)

    def expect_finished(self) -> None:
        """The program ended by itself, with exit status 0."""
        if self.outcome.ending not in ("returned", "exited") or self.outcome.status:
            self._fail_by_ending()

    def _fail_by_difference(self, difference: compare.Difference) -> NoReturn:
        outcome, read = self.outcome, difference.lines_read
        stopped = difference.got.text == compare.END
        if stopped and outcome.ending == "crashed":
            self._fail_by_ending()
        if outcome.ending == "exited" and outcome.status and 0 < read == outcome.reads:
            screen, ending = last_lines(self.dialogue.screen()), self._ending("It")
            message = (
                f"{self.what} treats `{self.dialogue.echo(read - 1)}` as invalid, but it is valid:"
            )
            self.fail(
                f"{message}\n{screen}\n{ending.message}", "Valid input refused", ending.symptom
            )
        message = f"{self.what} goes wrong at {difference.describe()}"
        if stopped and outcome.ending == "exited":
            message += "\n" + self._ending("It").message
        mistake = "Asks for too much input" if difference.extra_prompt is not None else ""
        self.fail(message, mistake, difference.symptom)

    def _expect_refusal(self, expected: Dialogue, traceback_is_fine: bool) -> None:
        bad = expected.reads - 1
        line = f"`{expected.typed[bad]}`" if 0 <= bad < len(expected.typed) else "the end of input"
        line = "an empty line" if line == "``" else line
        should = f"{self.what} should end the program with an error on {line}"
        before = Dialogue(self.dialogue.pieces[: expected.reads + 1], expected.typed)
        screen = last_lines(before.screen())
        if self.outcome.reads > expected.reads:
            self.fail(f"{should}, but it went on to ask for more:\n{screen}", "Bad input accepted")
        if self.outcome.ending == "returned":
            went = "returned as usual" if self.subject else "ended as usual, with exit status 0"
            self.fail(f"{should}, but it {went}:\n{screen}", "Bad input accepted")
        if self.outcome.status == 0:
            why = "Status 0 means that all went well, and sys.exit() with no number gives 0."
            message = f"{should}, but its exit status was 0:\n{screen}\n{why}"
            self.fail(message, "Exit status 0 on bad input")
        if self.outcome.ending == "crashed":
            if not traceback_is_fine:
                crash = self._ending("It").message
                self.fail(f"{should}, but without a traceback. {crash}", "Traceback on bad input")
            self.student.note(TRACEBACK)

    def _ending(self, what: str) -> Failure:
        worker = self.student.grading.worker
        return explain_ending(what, self.outcome, worker.submission, worker.limits)

    def _fail_by_ending(self) -> NoReturn:
        failure = self._ending(self.what)
        screen = last_lines(self.dialogue.screen())
        if screen and self.outcome.ending != "flooded":
            failure.message += f"\nThe last lines on the screen were:\n{screen}"
        self._raise(failure)

    def _raise(self, failure: Failure) -> NoReturn:
        failure.subject, failure.used = self.subject, self._involved()
        failure.evidence = None if self.outcome.ending in LIMITS else self
        raise failure

    def _involved(self) -> list[str]:
        """The student's functions that may be to blame."""
        if not self.outcome.used:  # a process that was killed couldn't say
            return reachable(self.student.tree, self.subject)
        # One that is missing, or was called wrongly, never ran. The error names it.
        return self.outcome.used + re.findall(r"\w+", self.outcome.detail)


class Run(Attempt):
    """One run of the whole program."""


class Conversation(Attempt):
    """A running program that is answered one line at a time."""

    def __init__(self, student: "Student", what: str, outcome: Outcome) -> None:
        super().__init__(student, "", what, [], outcome)
        self._size = 0

    @property
    def waiting(self) -> bool:
        """Whether it is asking for a line. If not, it has ended."""
        return self.outcome.ending == "waiting"

    @property
    def latest(self) -> str:
        """What it printed since the last line was typed."""
        return plain(self.outcome.pieces[-1])

    def type(self, line: str) -> str:
        """Type a line, and return what the program prints until it asks again or ends."""
        assert self.typed is not None
        if not self.waiting:
            self._fail_by_ending()
        before, self.outcome = self.outcome, self.student.answer(line)
        self._size += len(self.outcome.printed)
        before.pieces.append(self.outcome.printed)
        self.outcome.pieces = before.pieces
        self.typed.append(line)
        if self._size > 50_000 * self.student.grading.limits.output_kb:
            self.outcome.ending = "flooded"
        return self.latest

    def expect_no_accident(self) -> None:
        """It is waiting, or it ended without a crash and within the limits."""
        if self.outcome.ending not in ("waiting", "returned", "exited"):
            self._fail_by_ending()


class Call(Attempt):
    """One call of a function. Arguments are known by the names that the template gives them."""

    def __init__(
        self,
        student: "Student",
        name: str,
        args: tuple[Any, ...],
        typed: list[str] | None,
        outcome: Outcome,
        what: str = "",
    ) -> None:
        super().__init__(student, name, what, typed, outcome)
        self.args, self.driven = args, bool(what)
        self.what = what or f"{name}({', '.join(map(shown, args))})"

    @property
    def before(self) -> dict[str, Any]:
        return dict(zip(self._names(), self.args, strict=False))

    @property
    def after(self) -> dict[str, Any]:
        return dict(zip(self._names(), self.outcome.args, strict=False))

    @property
    def returned(self) -> Any:
        """The return value. Fails the test if there is none to speak of."""
        self.expect_finished()
        return self.outcome.value

    def expect_finished(self) -> None:
        """It returned and, unless it was given lines to type, neither read nor printed."""
        outcome = self.outcome
        if self.typed is None and outcome.ending == "starved":
            reader = shortened(outcome.reader or self.subject)
            rule = f"{reader} must not call input(): all that it needs is in its parameters."
            self.fail(f"{self.what} asked for input.\n{rule}", "input() where none belongs")
        if outcome.ending == "exited":
            failure = self._ending(self.what)
            self.fail(f"{failure.message}\nIt should return instead.", failure.mistake)
        if outcome.ending != "returned":
            self._fail_by_ending()
        if self.typed is None and self.printed.strip():
            text = shortened(self.printed.strip().split("\n")[0])
            rule = f"{shortened(outcome.printer or self.subject)} must not print anything."
            self.fail(f"{self.what} printed `{text}`.\n{rule}", "print() where none belongs")

    def expect_returned(self, expected: Any) -> None:
        self.expected = expected
        if not same(expected, self.returned):
            wanted, got = shown_apart(expected, self.returned)
            message = f"{self.what} returned {got}, but it should return {wanted}."
            if self.returned is None:
                why = "A function gives back None when it ends without reaching a `return`."
                self.fail(f"{message}\n{why}", "Returns None")
            self.fail(message)

    def expect_unchanged(self, *names: str) -> None:
        self.expect_finished()
        for name in names:
            if not same(self.before[name], self.after.get(name)):
                got = shown_apart(self.before[name], self.after.get(name))[1]
                self.fail(f"{self.what} changed {name} to {got}, but it should stay as it was.")

    def expect_after(self, **expected: Any) -> None:
        """The named arguments hold these values after the call."""
        self.expect_finished()
        self.expected, lines = expected, []
        for name, value in expected.items():
            if not same(value, self.after.get(name)):
                wanted, got = shown_apart(value, self.after.get(name))
                lines.append(f"  {name} is {got}, but it should be {wanted}")
        if lines:
            typed = f", with {', '.join(map(repr, self.typed))} typed" if self.typed else ""
            self.fail("\n".join([f"After {self.what}{typed}:", *lines]))

    def _names(self) -> list[str]:
        return self.student.assignment.parameters[self.subject]

    def _raise(self, failure: Failure) -> NoReturn:
        parameters, tree = self.student.assignment.parameters, self.student.tree
        fault = (
            None if self.driven else definition_fault(self.subject, parameters, tree, self.outcome)
        )
        if fault is None:
            super()._raise(failure)
        fault.subject = self.subject
        raise fault
