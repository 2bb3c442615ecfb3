"""What calls and runs have in common: how they ended, and what was on the screen."""

import copy
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NoReturn

from autograder.course.transcripts import Dialogue
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import last_lines, plain, shortened
from autograder.results.sheet import Aspect, Mismatch, Slip
from autograder.results.slips import PRINTING
from autograder.sandbox.case import Recording
from autograder.sandbox.inside.protocol import Ending, Observation
from autograder.sandbox.outcome import Outcome
from autograder.student import compare_dialogues as dialogues
from autograder.student.slips import Forgiven, Rewording, forgive

if TYPE_CHECKING:
    from autograder.student.student import Student

SPACING = "Your spacing or blank lines differ from the expected output. That costs no points."
TRACEBACK = (
    "On invalid input your program stops with a traceback. That is accepted, but a short "
    "message and sys.exit(1) would be kinder to whoever is using it."
)


@dataclass(frozen=True)
class Expectation:
    """One thing that a test has checked an attempt for."""

    aspect: Aspect
    expected: Any
    name: str = ""  # of the argument or file
    within: float = 0  # how far off a number may be


class Attempt:
    """`what` names it at the start of a sentence. `subject` is the function, if it is a call."""

    def __init__(
        self, student: "Student", subject: str, what: str, typed: list[str] | None, outcome: Outcome
    ) -> None:
        self.student, self.subject, self.what = student, subject, what
        self.typed, self.outcome = typed, outcome
        self.expected: Any = None  # what the latest check wanted; hints may look at it
        self.expectations: list[Expectation] = []
        self.recording: Recording | None = None
        self.after_exit = False  # an earlier call had tried to end its process
        self.blamed_line: int | None = None  # of the screen, by `blame`; 0 for where it stands
        self.blamed_word = ""  # which chooses, where several statements printed that line
        self.series = 0  # for a seat's move: how many it has made in this game
        self.slips: list[tuple[Slip, int, str]] = []  # each with its line of the screen, and a word

    @property
    def ending(self) -> Ending:
        return self.outcome.ending

    @property
    def dialogue(self) -> Dialogue:
        return Dialogue([plain(piece) for piece in self.outcome.pieces], self.typed or [])

    @property
    def printed(self) -> str:
        return plain(self.outcome.printed)

    @property
    def used(self) -> Sequence[str]:
        """The names of the student's functions that ran. A rerun finds them, when first asked."""
        return self.outcome.used

    def repeat(self, observe: Observation | None = None) -> list[Outcome]:
        """Do it again in a fresh process, after all that came before it in its own.

        The last outcome is this attempt's, unless the process ended sooner.
        """
        assert self.recording
        return self.student.session.repeat(self.recording, observe)

    def fail(self, message: str, mistake: str = "", symptom: str = "") -> NoReturn:
        """Fail the test, with this attempt as the evidence."""
        self._raise(Failure(message, mistake, symptom))

    def blame(self, failure: Failure, printed: str | int = 0) -> Failure:
        """Tie a Failure of your own making to this attempt as it is now, and return the Failure.

        The student is then shown the line that printed `printed`: a number of a line of the
        screen, or text on one (the last such line, in any letter case). Without that, it is the
        line that returned, crashed or waits for input. `--trace` opens there. A conversation may
        go on afterwards. A Failure that quotes a Forfeit's message needs none of this.

        Example:
            raise talk.blame(Failure("The total is wrong."), printed="Total:")
        """
        failure.attempt = now = self.so_far()
        if isinstance(printed, str):
            rows = enumerate(now.dialogue.screen().lower().split("\n"), 1)
            printed = max((n for n, row in rows if printed and printed.lower() in row), default=0)
        now.blamed_line = printed
        return failure

    def so_far(self) -> "Attempt":
        """A copy that stays as it is while a conversation goes on, to `blame` later."""
        now = copy.copy(self)
        now.outcome = replace(self.outcome, pieces=list(self.outcome.pieces))
        now.typed = copy.copy(self.typed)
        return now

    def accident(self, what: str) -> Failure:
        """Why it didn't come to its proper end, in sentences about `what`."""
        from autograder.feedback.endings import explain_ending

        session = self.student.session
        return explain_ending(
            what, self.outcome, session.submission, session.limits, session.assignment
        )

    def expect_finished(self) -> None:
        """The program ended by itself, with exit status 0."""
        self._expect_status(0)

    def expect_dialogue(self, expected: Dialogue) -> None:
        """It printed and asked as in `expected`, and ended as that did."""
        self.expected = expected
        self.expectations.append(Expectation(Aspect.SCREEN, expected))
        rules = self.student.assignment.settings.output
        if self.ending.is_limit or self.ending is Ending.MISSING:
            self._fail_by_ending()
        difference, forgiven = self.compare_screen(expected)
        if forgiven:
            self._report_slips(forgiven)
        if difference:
            self._fail_by_difference(difference)
        if expected.refused:
            self._expect_refusal(expected, rules.traceback_is_error_exit)
        elif expected.status:
            self._expect_status(expected.status)
        else:
            self.expect_finished()
        if not forgiven and dialogues.spacing_differs(expected, self.dialogue, rules):
            self.student.note(SPACING)

    def compare_screen(
        self, expected: Dialogue
    ) -> tuple[dialogues.Difference | None, Forgiven | None]:
        """The first difference that is more than a slip, and the slips if there are any."""
        rules, actual = self.student.assignment.settings.output, self.dialogue
        difference = dialogues.first_difference(expected, actual, rules)
        if not (difference and (rules.wording_points or rules.print_points)):
            return difference, None
        forgiven = forgive(expected, actual, rules)
        if dialogues.first_difference(expected, forgiven.dialogue, rules):
            # It went astray, so another question's words are more likely a wrong turn than a slip.
            shown = [t.dialogue for t in self.student.assignment.transcripts if not t.hidden]
            forgiven = forgive(expected, actual, rules, [expected, *shown])
        if not (forgiven.rewordings or forgiven.extras):
            return difference, None
        return dialogues.first_difference(expected, forgiven.dialogue, rules, actual), forgiven

    def _report_slips(self, forgiven: Forgiven) -> None:
        rules = self.student.assignment.settings.output
        for rewording in forgiven.rewordings:
            key = "wording: " + " ".join(line.shape for line in rewording.expected)
            if not any(slip.key == key for slip in self.student.slips):
                message = f"{self.what} {self._in_other_words(rewording)}"
                slip = Slip(key, rules.wording_points, "Wording differs", message, self.subject)
                right = {word for line in rewording.expected for word in line.words}
                wrong = [w for line in rewording.actual for w in line.words if w not in right]
                self.student.slips.append(slip)
                if rewording.actual:
                    self.slips.append((slip, rewording.screen_line, "".join(wrong[:1])))
        for line, text in forgiven.extras[:1]:
            self._slip_of_printing(
                f"printed a line too many, line {line}: `{shortened(text.strip())}`.", line
            )

    def _in_other_words(self, rewording: Rewording) -> str:
        right, theirs = (" ".join(line.text for line in lines) for lines in rewording[:2])
        if not theirs:
            return f"leaves out these words at line {rewording.screen_line}: `{right.strip()}`"
        rules, above = self.student.assignment.settings.output, "\n" * (rewording.screen_line - 1)
        one, other = (Dialogue([above + text], []) for text in (right, theirs))
        difference = dialogues.first_difference(one, other, rules)
        sides = f"{'yours':>10} | {shortened(theirs)}\n{'expected':>10} | {shortened(right)}"
        if not (difference and difference.is_within_text):
            return f"has other wording at line {rewording.screen_line}:\n{sides}"
        return f"has other wording at {difference.in_words()}\n{sides}"

    def _slip_of_printing(self, did: str, line: int = 0) -> None:
        """All extra prints are one slip: they are put in together, and taken out together."""
        points = self.student.assignment.settings.output.print_points
        message = (
            f"{self.what} {did}\nIf that print is for debugging, remove it before you hand in."
        )
        slip = Slip(PRINTING, points, "print() where none belongs", message, self.subject)
        if slip not in self.student.slips:
            self.student.slips.append(slip)
            self.slips.append((slip, line, ""))

    def _expect_status(self, status: int) -> None:
        if not self.ending.is_orderly or (self.outcome.status and not status):
            self._fail_by_ending()
        if self.outcome.status != status:
            message = f"{self.what} ended with exit status {self.outcome.status}, not {status}."
            mismatch = Mismatch(Aspect.ENDING, status, self.outcome.status)
            self._raise(Failure(message, "Wrong exit status"), mismatch)

    def _fail_by_difference(self, difference: dialogues.Difference) -> NoReturn:
        outcome, read = self.outcome, difference.lines_read
        mismatch = Mismatch(Aspect.SCREEN, difference.expected_line, difference.actual_line)
        stopped, exited = difference.got.text == dialogues.END, self.ending is Ending.EXITED
        if stopped and self.ending is Ending.CRASHED:
            self._fail_by_ending()
        refuses = self.student.assignment.settings.output.error_exit_is_refusal
        if refuses and exited and outcome.status and 0 < read == outcome.reads:
            screen, ending = last_lines(self.dialogue.screen()), self.accident("It")
            line = self.dialogue.echo(read - 1)
            message = f"{self.what} treats `{line}` as invalid, but it is valid:\n{screen}\n"
            failure = Failure(message + ending.message, "Valid input refused", ending.symptom)
            self._raise(failure, mismatch)
        message = f"{self.what} goes wrong at {difference.describe()}"
        if stopped and exited:
            message += "\n" + self.accident("It").message
        mistake = "Asks for too much input" if difference.extra_prompt is not None else ""
        self._raise(Failure(message, mistake, difference.symptom), mismatch)

    def _expect_refusal(self, expected: Dialogue, traceback_is_fine: bool) -> None:
        bad = expected.reads - 1
        line = "the end of input"
        if 0 <= bad < len(expected.typed):
            line = f"`{expected.typed[bad]}`" if expected.typed[bad] else "an empty line"
        should = f"{self.what} should end the program with an error on {line}"

        def fail(but: str, mistake: str, why: str = "") -> NoReturn:
            before = Dialogue(self.dialogue.pieces[: expected.reads + 1], expected.typed)
            message = f"{should}, but {but}:\n{last_lines(before.screen())}\n{why}".rstrip()
            self._raise(Failure(message, mistake), Mismatch(Aspect.ENDING, "an error", self.ending))

        if self.outcome.reads > expected.reads:
            fail("it went on to ask for more", "Bad input accepted")
        if self.ending is Ending.RETURNED:
            went = "returned as usual" if self.subject else "ended as usual, with exit status 0"
            fail(f"it {went}", "Bad input accepted")
        if self.outcome.status == 0:
            why = "Status 0 means that all went well, and sys.exit() with no number gives 0."
            fail("its exit status was 0", "Exit status 0 on bad input", why)
        if self.ending is Ending.CRASHED:
            if not traceback_is_fine:
                crash = self.accident("It").message
                self.fail(f"{should}, but without a traceback. {crash}", "Traceback on bad input")
            self.student.note(TRACEBACK)

    def _fail_by_ending(self) -> NoReturn:
        failure = self.accident(self.what)
        screen = last_lines(self.dialogue.screen())
        if screen and self.ending is not Ending.FLOODED:
            failure.message += f"\nThe last lines on the screen were:\n{screen}"
        self._raise(failure, Mismatch(Aspect.ENDING, Ending.RETURNED, self.ending))

    def _raise(self, failure: Failure, mismatch: Mismatch | None = None) -> NoReturn:
        failure.subject, failure.attempt, failure.mismatch = self.subject, self, mismatch
        failure.evidence = None if self.ending.is_limit else self
        raise failure

    def suspects(self) -> list[str]:
        """The student's functions that may be to blame for its failing."""
        if (self.ending is Ending.FLOODED or not self.ending.is_limit) and self.used:
            # One that is missing, or was called wrongly, never ran. The error names it.
            return [*self.used, *re.findall(r"\w+", self.outcome.detail)]
        # Code that ran out of time or memory isn't run again, so go by where it was.
        from autograder.feedback.signatures import reachable

        stack = [frame.function for frame in self.outcome.frames]
        return stack + reachable(self.student.tree, stack[-1] if stack else self.subject)
