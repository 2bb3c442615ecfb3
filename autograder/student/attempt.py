"""One use of the student's code, and the checks that calls and runs have in common."""

import copy
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NoReturn

from autograder.course.source_index import index_of
from autograder.course.text import decode
from autograder.course.transcripts import Dialogue
from autograder.feedback.endings import explain_ending
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import last_lines, plain, shortened
from autograder.results.explanation import Explanation
from autograder.results.sheet import Mismatch, Slip
from autograder.sandbox.case import Recording
from autograder.sandbox.inside.protocol import Ending, Observation
from autograder.sandbox.outcome import Outcome
from autograder.student import files, screens
from autograder.student.compare_dialogues import spacing_differs
from autograder.student.context import Context
from autograder.student.expectations import (
    Ends,
    Expectation,
    FileExists,
    FileWritten,
    NoAccident,
    NotPrinted,
    Printed,
    wrong_ending,
)
from autograder.student.screen_expectation import (
    Refuses,
    Screen,
    is_cut_short,
    printing_slip,
    wording_slips,
)
from autograder.student.slips import Forgiven

if TYPE_CHECKING:  # Pictures are slow to import, so each check on one imports what it needs.
    from autograder.pictures.picture import Picture, Shape

SPACING = "Your spacing or blank lines differ from the expected output. That costs no points."
TRACEBACK = (
    "On invalid input your program stops with a traceback. That is accepted, but a short "
    "message and sys.exit(1) would be kinder to whoever is using it."
)


class Attempt:
    """A call, a run or a conversation, with its outcome."""

    def __init__(
        self, context: Context, subject: str, what: str, typed: list[str] | None, outcome: Outcome
    ) -> None:
        self.context = context
        self.subject = subject  # the function, or "" for the whole program
        self.what = what  # names it at the start of a sentence
        self.typed = typed  # None for a call that may neither read nor print
        self.outcome = outcome

        self.expected: Any = None  # what the latest check wanted; hints may look at it
        self.expectations: list[Expectation] = []  # what the test asked for
        self.prerequisites: list[Expectation] = []  # what that implied, such as a proper end
        self.slips: list[Slip] = []  # those that it printed, and that were new to its test

        self.recording: Recording | None = None
        self.traces: dict[int, Any] = {}  # of its reruns, by the recording's count of replies
        self.after_exit = False  # an earlier call had tried to end its process
        self.series = 0  # for a seat's move: how many it has made in this game
        self.blamed_line: int | None = None  # of the screen, by `blame`; 0 for where it stands
        self.blamed_word = ""  # which chooses, where several statements printed that line
        self.given_files: frozenset[str] = frozenset()
        self.fetch_files: Callable[[], dict[str, Any] | None] = lambda: None

    @property
    def student(self) -> Any:
        """The Student that made it, through which a hint can make further calls."""
        return self.context.student

    @property
    def ending(self) -> Ending:
        """How it ended."""
        return self.outcome.ending

    @property
    def dialogue(self) -> Dialogue:
        """What it printed, and what was typed."""
        return screens.dialogue_of(self.outcome, self.typed or [])

    @property
    def printed(self) -> str:
        """All that it printed, prompts included."""
        return plain(self.outcome.printed)

    @property
    def used(self) -> Sequence[str]:
        """The names of the student's functions that ran. A rerun finds them, when first asked."""
        return self.outcome.used

    @property
    def expected_screen(self) -> Screen | None:
        """The latest check of its whole screen, if a test has made one."""
        for expectation in reversed(self.expectations):
            if isinstance(expectation, Screen):
                return expectation
        return None

    def repeat(self, observe: Observation | None = None) -> list[Outcome]:
        """Do it again in a fresh process, after all that came before it in its own.

        The last outcome is this attempt's, unless the process ended sooner.
        """
        assert self.recording
        return self.context.repeat(self.recording, observe)

    # Checks

    def expect(self, expectation: Expectation) -> None:
        """Fail the test unless the attempt meets this expectation, which goes on its record."""
        self.expectations.append(expectation)
        self._enforce(expectation)

    def expect_finished(self) -> None:
        """Check that the program ended by itself, with exit status 0."""
        self._require(self._proper_ending())

    def expect_printed(self, *wanted: screens.Wanted, within: float = 0) -> None:
        """Check that these texts, numbers or patterns were printed in order, outside prompts.

        Example:
            student.run(typed=["2"]).expect_printed("Area:", 12.57, within=0.01)
        """
        self._expect_output(Printed(wanted, within))

    def expect_not_printed(self, *unwanted: screens.Wanted) -> None:
        """Check that none of these texts, numbers or patterns was printed, outside prompts.

        Example:
            student.run(typed=["7"]).expect_not_printed("not prime")
        """
        self._expect_output(NotPrinted(unwanted))

    def expect_dialogue(self, expected: Dialogue, any_prompts: bool = False) -> None:
        r"""Check that it printed, asked and ended as in `expected`, perhaps with `any_prompts`.

        Example:
            run.expect_dialogue(Dialogue.parse("Word: <cat>\nCAT\n"), any_prompts=True)
        """
        screen = self.screen_like(expected, any_prompts)
        self.expected = screen.wanted(self.outcome)
        self.expectations.append(screen)
        if is_cut_short(self.outcome):
            self._enforce(screen)
        difference, forgiven = screen.compare(self.outcome)
        if forgiven:
            self._report_slips(forgiven)
        if mismatch := screen.judge(self.outcome, difference):
            self._raise(screen.failure(mismatch, self), mismatch)
        if expected.refused and self.ending is Ending.CRASHED:
            self.context.log.note(TRACEBACK)
        if not forgiven and spacing_differs(self.expected, self.dialogue, self.context.rules):
            self.context.log.note(SPACING)

    def expect_file(self, name: str, expected: files.Content) -> None:
        r"""Check that it wrote a file with this text, these very bytes, or what this path holds.

        Example:
            student.run().expect_file("totals.txt", "Ada 12\nBo 7\n")
        """
        content = FileWritten(expected, name, exact=self.context.rules.match == "exact")
        self.expectations.append(content)
        self._enforce(content, self._with_file(name))

    def expect_drawing(self, *shapes: "Shape", background: str = "white") -> None:
        """Check that the turtle's page looks like these lines and fills, the lowest first.

        Example:
            student.call("corner", 50).expect_drawing(Line([(0, 0), (50, 0), (50, 50)], "red"))
        """
        from autograder.pictures.picture import Drawing, Picture

        self.expect_picture(Picture(Drawing(shapes, background)))

    def expect_plot(
        self,
        kind: str,
        x: Sequence[float | str],
        y: Sequence[float],
        title: str = "",
        x_label: str = "",
        y_label: str = "",
    ) -> None:
        """Check that it made one plot of this kind and data, with any title and labels given.

        Example:
            student.run().expect_plot("bar", ["Mon", "Tue"], [4, 7], title="Rain")
        """
        from autograder.student.picture_expectation import plot_like

        self.expect_picture(plot_like(kind, x, y, title, (x_label, y_label)))

    def expect_picture(self, expected: "Picture") -> None:
        """Check all that it drew and plotted."""
        from autograder.student.picture_expectation import Draws

        self._expect_output(Draws(expected))

    def file(self, name: str) -> str:
        """Return the text of a file that it wrote. The test fails if there is none.

        Example:
            assert "Ada" in student.run().file("winners.txt"), "Ada should be a winner."
        """
        return decode(files.written_in(self._with_file(name), name) or b"")

    def outcome_with_files(self) -> Outcome:
        """Return the outcome, with the files as they are now if a call's process has gone on."""
        current = self.fetch_files()
        return self.outcome if current is None else replace(self.outcome, files=current)

    def mismatches(self, outcome: Outcome) -> list[Mismatch]:
        """Return what the checks made so far would have found, had the attempt ended like this."""
        found = [each.check(outcome) for each in [*self.prerequisites, *self.expectations]]
        return [mismatch for mismatch in found if mismatch]

    def screen_like(self, expected: Dialogue, any_prompts: bool = False) -> Screen:
        """Return the check that `expect_dialogue` makes."""
        rules = self.context.rules
        if expected.refused:
            ending: Expectation = Refuses(expected, rules.traceback_is_error_exit)
        elif expected.status:
            ending = Ends(expected.status)
        else:
            ending = self._proper_ending()
        transcripts = self.context.assignment.transcripts
        examples = [transcript.dialogue for transcript in transcripts if not transcript.hidden]
        return Screen(expected, self.typed or [], ending, rules, any_prompts, examples)

    # Verdicts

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
        if isinstance(printed, str):
            printed = screens.last_line_with(printed, self.dialogue.screen())
        failure.attempt = self.so_far()
        failure.attempt.blamed_line = printed
        return failure

    def so_far(self) -> "Attempt":
        """Return a copy that stays as it is while a conversation goes on, to `blame` later."""
        now = copy.copy(self)
        now.outcome = replace(self.outcome, pieces=list(self.outcome.pieces))
        now.typed = copy.copy(self.typed)
        return now

    def accident(self, what: str) -> Failure:
        """Return why it didn't come to its proper end, in sentences about `what`."""
        assignment = self.context.assignment
        limits = assignment.settings.limits
        return explain_ending(what, self.outcome, self.context.submission, limits, assignment)

    def bad_ending(self) -> Failure:
        """Return the verdict on an attempt that crashed or hit a limit, with its screen."""
        failure = self.accident(self.what)
        failure.mismatch = wrong_ending(self.outcome)
        if self.ending is not Ending.FLOODED:
            failure.screen = last_lines(self.dialogue.screen())
        return failure

    def suspects(self) -> list[str]:
        """Return the student's functions that may be to blame for its failing."""
        can_rerun = self.ending is Ending.FLOODED or not self.ending.is_limit
        if can_rerun and self.used:
            # One that is missing, or was called wrongly, never ran. The error names it.
            return [*self.used, *re.findall(r"\w+", self.outcome.detail)]
        # Code that ran out of time or memory isn't run again, so go by where it was.
        index = index_of(self.context.submission.tree)
        stack = [frame.function for frame in self.outcome.frames]
        innermost = stack[-1] if stack else self.subject
        if not innermost:
            return list(index.functions)
        return stack + index.reachable(innermost)

    def _proper_ending(self) -> Expectation:
        return Ends(0)

    def _expect_output(self, expectation: Expectation) -> None:
        self.expectations.append(expectation)
        self._require(NoAccident())
        self._enforce(expectation)

    def _with_file(self, name: str) -> Outcome:
        """Return the outcome with its files, having checked that one of them has this name."""
        self.expect_finished()
        outcome = self.outcome_with_files()
        self._enforce(FileExists(name, self.given_files), outcome)
        return outcome

    def _require(self, prerequisite: Expectation) -> None:
        if prerequisite not in self.prerequisites:
            self.prerequisites.append(prerequisite)
        self._enforce(prerequisite)

    def _enforce(self, expectation: Expectation, outcome: Outcome | None = None) -> None:
        if mismatch := expectation.check(outcome or self.outcome):
            self._raise(expectation.failure(mismatch, self), mismatch)

    def _raise(self, failure: Failure, mismatch: Mismatch | None = None) -> NoReturn:
        failure.subject = self.subject
        failure.attempt = self
        failure.mismatch = failure.mismatch or mismatch
        failure.evidence = None if self.ending.is_limit else self
        raise failure

    def _report_slips(self, forgiven: Forgiven) -> None:
        rules = self.context.rules
        for slip in wording_slips(forgiven, self, rules):
            self._report_slip(slip)
        if forgiven.extras:
            line, text = forgiven.extras[0]
            extra = f"{self.what} printed a line too many, line {line}: "
            extra += f"`{shortened(text.strip())}`."
            self._report_slip(printing_slip(Explanation(extra), self.subject, rules, line))

    def _report_slip(self, slip: Slip) -> None:
        if slip not in self.context.log.slips:
            self.context.log.slips.append(slip)
            if not slip.is_omission:
                self.slips.append(slip)
