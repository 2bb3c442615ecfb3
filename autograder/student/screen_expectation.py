"""The check that a call or a run prints and asks as a transcript does, and ends as that did."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from autograder.course.settings import Output
from autograder.course.transcripts import Dialogue
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import last_lines, shortened, side_by_side
from autograder.results.explanation import Explanation, paragraphs
from autograder.results.sheet import Aspect, Mismatch, Slip
from autograder.results.slips import PRINTING
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome
from autograder.student.compare_dialogues import END, Difference, first_difference
from autograder.student.expectations import STRAY_PRINT, Checked, Expectation, wrong_ending
from autograder.student.screens import dialogue_of, with_their_prompts
from autograder.student.slips import Forgiven, Rewording, forgive

DEBUGGING = "If that print is for debugging, remove it before you hand in."
STATUS_0 = "Status 0 means that all went well, and sys.exit() with no number gives 0."


class Comparison(NamedTuple):
    """The first difference that is more than a slip, and the slips, where there are any."""

    difference: Difference | None
    forgiven: Forgiven | None


@dataclass(frozen=True)
class ScreenMismatch(Mismatch):
    """A line of the screen that is wrong, with all that is known of the difference."""

    difference: Difference | None = None


@dataclass(frozen=True)
class Screen(Expectation):
    """The screen is as in `expected`, but for slips. Then it ends as `ending` requires."""

    aspect = Aspect.SCREEN
    expected: Dialogue
    typed: list[str]
    ending: Expectation
    rules: Output
    any_prompts: bool = False
    examples: Sequence[Dialogue] = ()  # other screens that the program should be able to show

    def check(self, outcome: Outcome) -> Mismatch | None:
        if is_cut_short(outcome):
            return wrong_ending(outcome)
        return self.judge(outcome, self.compare(outcome).difference)

    def judge(self, outcome: Outcome, difference: Difference | None) -> Mismatch | None:
        """Return what `check` would, for a caller that has compared the screens already."""
        if not difference:
            return self.ending.check(outcome)
        lines = self.expected.screen().count("\n") + 1
        return ScreenMismatch(
            self.aspect,
            difference.expected_line,
            difference.actual_line,
            progress=difference.wanted.line / (lines + 1),
            difference=difference,
        )

    def failure(self, mismatch: Mismatch, attempt: Checked) -> Failure:
        if is_cut_short(attempt.outcome):
            return attempt.bad_ending()
        if isinstance(mismatch, ScreenMismatch) and mismatch.difference:
            return self._wrong_screen(mismatch.difference, attempt)
        return self.ending.failure(mismatch, attempt)

    def wanted(self, outcome: Outcome) -> Dialogue:
        """Return the expected dialogue, with the student's own prompts if any are allowed."""
        if self.any_prompts or self.rules.any_prompts:
            return with_their_prompts(self.expected, dialogue_of(outcome, self.typed))
        return self.expected

    def first_difference(self, outcome: Outcome) -> Difference | None:
        """Return the first difference, even if it is only a slip."""
        return first_difference(self.wanted(outcome), dialogue_of(outcome, self.typed), self.rules)

    def compare(self, outcome: Outcome) -> Comparison:
        """Compare the screens, forgiving the slips that the settings allow for."""
        rules, expected, actual = self.rules, self.wanted(outcome), dialogue_of(outcome, self.typed)
        difference = first_difference(expected, actual, rules)
        if not difference or not (rules.wording_points or rules.print_points):
            return Comparison(difference, None)
        forgiven = forgive(expected, actual, rules)
        if first_difference(expected, forgiven.dialogue, rules):
            # It went astray, so another question's words are more likely a wrong turn than a slip.
            forgiven = forgive(expected, actual, rules, [expected, *self.examples])
        if not (forgiven.rewordings or forgiven.extras):
            return Comparison(difference, None)
        return Comparison(first_difference(expected, forgiven.dialogue, rules, actual), forgiven)

    def count_slips(self, outcome: Outcome) -> int:
        """Return how many lines of the screen are forgiven."""
        forgiven = self.compare(outcome).forgiven
        return len(forgiven.rewordings) + len(forgiven.extras) if forgiven else 0

    def _wrong_screen(self, difference: Difference, attempt: Checked) -> Failure:
        outcome, read = attempt.outcome, difference.lines_read
        stopped = difference.got.text == END
        exited = outcome.ending is Ending.EXITED
        if stopped and outcome.ending is Ending.CRASHED:
            return attempt.bad_ending()
        refused = exited and outcome.status and self.rules.error_exit_is_refusal
        if refused and 0 < read == outcome.reads:
            ending, line = attempt.accident("It"), attempt.dialogue.echo(read - 1)
            headline = f"{attempt.what} treats `{line}` as invalid, but it is valid:"
            failure = Failure(headline, "Valid input refused", ending.symptom)
            failure.details.append(last_lines(attempt.dialogue.screen()))
            failure.quote(ending)
            return failure
        mistake = "" if difference.extra_prompt is None else "Asks for too much input"
        headline = f"{attempt.what} goes wrong at {difference.in_words()}"
        failure = Failure(headline, mistake, difference.symptom)
        failure.comparison = paragraphs(difference.lines_before(), difference.side_by_side())
        if stopped and exited:
            failure.quote(attempt.accident("It"))
        return failure


@dataclass(frozen=True)
class Refuses(Expectation):
    """The program ends with an error as soon as it has read the last line of `expected`."""

    aspect = Aspect.ENDING
    expected: Dialogue
    may_crash: bool  # whether a traceback counts as such an error

    def check(self, outcome: Outcome) -> Mismatch | None:
        went_on = outcome.reads > self.expected.reads or outcome.ending is Ending.RETURNED
        crashed = outcome.ending is Ending.CRASHED and not self.may_crash
        if went_on or crashed or outcome.status == 0:
            return Mismatch(self.aspect, "an error", outcome.ending)
        return None

    def failure(self, mismatch: Mismatch, attempt: Checked) -> Failure:
        outcome = attempt.outcome
        should = f"{attempt.what} should end the program with an error on {self._bad_input()}"
        if outcome.reads > self.expected.reads:
            failure = Failure(f"{should}, but it went on to ask for more:", "Bad input accepted")
        elif outcome.ending is Ending.RETURNED:
            went = "returned as usual" if attempt.subject else "ended as usual, with exit status 0"
            failure = Failure(f"{should}, but it {went}:", "Bad input accepted")
        elif outcome.status == 0:
            failure = Failure(f"{should}, but its exit status was 0:", "Exit status 0 on bad input")
            failure.advise(STATUS_0)
        else:
            failure = attempt.accident(f"{should}, but without a traceback. It")
            failure.mistake = failure.symptom = "Traceback on bad input"
            return failure
        so_far = Dialogue(attempt.dialogue.pieces[: self.expected.reads + 1], self.expected.typed)
        failure.details.append(last_lines(so_far.screen()))
        return failure

    def _bad_input(self) -> str:
        if not 0 < self.expected.reads <= len(self.expected.typed):
            return "the end of input"
        line = self.expected.typed[self.expected.reads - 1]
        return f"`{line}`" if line else "an empty line"


def is_cut_short(outcome: Outcome) -> bool:
    """Return whether the code hit a limit or doesn't exist, so that its screen says nothing."""
    return outcome.ending.is_limit or outcome.ending is Ending.MISSING


def wording_slips(forgiven: Forgiven, attempt: Checked, rules: Output) -> Iterator[Slip]:
    """Yield a slip for each line that has other words than it should."""
    for rewording in forgiven.rewordings:
        key = "wording: " + " ".join(line.shape for line in rewording.expected)
        explanation = _explain_rewording(rewording, attempt.what, rules)
        yield Slip(
            key,
            rules.wording_points,
            "Wording differs",
            explanation,
            attempt.subject,
            rewording.screen_line,
            rewording.first_wrong_word,
            is_omission=not rewording.actual,
        )


def printing_slip(explanation: Explanation, subject: str, rules: Output, line: int = 0) -> Slip:
    """Return the slip for an extra print. All are equal, as they go in and come out together."""
    explanation.details.append(DEBUGGING)
    return Slip(PRINTING, rules.print_points, STRAY_PRINT, explanation, subject, line)


def _explain_rewording(rewording: Rewording, what: str, rules: Output) -> Explanation:
    expected = " ".join(line.text for line in rewording.expected)
    actual = " ".join(line.text for line in rewording.actual)
    where = f"line {rewording.screen_line} of the output:"
    if not actual:
        return Explanation(f"{what} leaves out these words at {where} `{expected.strip()}`")
    above = "\n" * (rewording.screen_line - 1)  # so that the difference has the right line number
    difference = first_difference(
        Dialogue([above + expected], []), Dialogue([above + actual], []), rules
    )
    if difference and difference.is_within_text:
        where = difference.in_words()
    sides = side_by_side(shortened(actual), shortened(expected))
    return Explanation(f"{what} has other wording at {where}", comparison=sides)
