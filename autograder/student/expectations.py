"""The checks that a test can make on a call or a run, a class each.

`check` alone decides, for the tests and for the search for the faulty line alike. To add a check,
write its class here, and a method of Attempt or Call that passes one to `expect`.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Protocol

from autograder.course.text import decode
from autograder.course.transcripts import Dialogue
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import last_lines, plain, shortened, shown, shown_apart
from autograder.results.sheet import Aspect, Mismatch
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome
from autograder.student import files, screens
from autograder.student.compare_values import matches

STRAY_PRINT = "print() where none belongs"
STRAY_INPUT = "input() where none belongs"


class Checked(Protocol):
    """What an expectation may ask of the attempt that failed it."""

    what: str
    subject: str
    typed: list[str] | None
    outcome: Outcome
    blamed_line: int | None

    @property
    def dialogue(self) -> Dialogue: ...

    def accident(self, what: str) -> Failure: ...

    def bad_ending(self) -> Failure: ...


class Expectation(ABC):
    """One thing that a test requires of an outcome."""

    aspect: ClassVar[Aspect] = Aspect.OTHER

    @abstractmethod
    def check(self, outcome: Outcome) -> Mismatch | None:
        """Return how the outcome falls short, or None. This has no side effects."""

    @abstractmethod
    def failure(self, mismatch: Mismatch, attempt: Checked) -> Failure:
        """Return the verdict for a mismatch that `check` found in the attempt's outcome."""


def wrong_ending(outcome: Outcome) -> Mismatch:
    """Return the mismatch for code that didn't come to its proper end."""
    return Mismatch(Aspect.ENDING, Ending.RETURNED, outcome.ending)


@dataclass(frozen=True)
class Ends(Expectation):
    """The program ends by itself, with this exit status."""

    aspect = Aspect.ENDING
    expected: int = 0

    def check(self, outcome: Outcome) -> Mismatch | None:
        if not outcome.ending.is_orderly or (outcome.status and not self.expected):
            return wrong_ending(outcome)
        if outcome.status != self.expected:
            return Mismatch(self.aspect, self.expected, outcome.status)
        return None

    def failure(self, mismatch: Mismatch, attempt: Checked) -> Failure:
        if isinstance(mismatch.actual, Ending):
            return attempt.bad_ending()
        headline = f"{attempt.what} ended with exit status {mismatch.actual}, not {self.expected}."
        return Failure(headline, "Wrong exit status")


@dataclass(frozen=True)
class NoAccident(Expectation):
    """The program is waiting for input, or has ended without a crash and within the limits."""

    aspect = Aspect.ENDING

    def check(self, outcome: Outcome) -> Mismatch | None:
        if outcome.ending is Ending.WAITING or outcome.ending.is_orderly:
            return None
        return wrong_ending(outcome)

    def failure(self, mismatch: Mismatch, attempt: Checked) -> Failure:
        return attempt.bad_ending()


@dataclass(frozen=True)
class CallEnds(Expectation):
    """The function returns, whatever the value."""

    aspect = Aspect.ENDING

    def check(self, outcome: Outcome) -> Mismatch | None:
        return None if outcome.ending is Ending.RETURNED else wrong_ending(outcome)

    def failure(self, mismatch: Mismatch, attempt: Checked) -> Failure:
        if mismatch.actual is Ending.STARVED and attempt.typed is None:
            reader = shortened(attempt.outcome.reader or attempt.subject)
            failure = Failure(f"{attempt.what} asked for input.", STRAY_INPUT)
            rule = f"{reader} must not call input(): all that it needs is in its parameters."
            failure.details.append(rule)
            return failure
        if mismatch.actual is Ending.EXITED:
            failure = attempt.accident(attempt.what)
            failure.symptom = failure.mistake  # Wherever it exits, the cure is the same.
            failure.advise("It should return instead.")
            return failure
        return attempt.bad_ending()


@dataclass(frozen=True)
class Silent(Expectation):
    """The function prints nothing."""

    aspect = Aspect.SILENCE

    def check(self, outcome: Outcome) -> Mismatch | None:
        printed = plain(outcome.printed).strip()
        return Mismatch(self.aspect, "", printed) if printed else None

    def failure(self, mismatch: Mismatch, attempt: Checked) -> Failure:
        first_line = shortened(mismatch.actual.split("\n")[0])
        printer = shortened(attempt.outcome.printer or attempt.subject)
        failure = Failure(f"{attempt.what} printed `{first_line}`.", STRAY_PRINT)
        failure.details.append(f"{printer} must not print anything.")
        return failure


@dataclass(frozen=True)
class Returned(Expectation):
    """The function returns this value. Each number in it may be off by `within`."""

    aspect = Aspect.RETURNED
    expected: Any
    within: float = 0

    def check(self, outcome: Outcome) -> Mismatch | None:
        if matches(self.expected, outcome.value, self.within):
            return None
        return Mismatch(self.aspect, self.expected, outcome.value)

    def failure(self, mismatch: Mismatch, attempt: Checked) -> Failure:
        expected, actual = shown_apart(self.expected, mismatch.actual)
        if self.within:
            expected += f", give or take {self.within:g}"
        mistake = "Returns None" if mismatch.actual is None else ""
        return Failure(
            f"{attempt.what} returned {actual}, but it should return {expected}.", mistake
        )


@dataclass(frozen=True)
class Argument(Expectation):
    """An argument holds this value after the call."""

    aspect = Aspect.ARGUMENT
    expected: Any
    name: str
    position: int | None = None  # None if it was given as a keyword

    def check(self, outcome: Outcome) -> Mismatch | None:
        if self.position is not None and self.position < len(outcome.args):
            actual = outcome.args[self.position]
        else:
            actual = outcome.keywords.get(self.name)
        if matches(self.expected, actual):
            return None
        return Mismatch(self.aspect, self.expected, actual, self.name)

    def failure(self, mismatch: Mismatch, attempt: Checked) -> Failure:
        return wrong_arguments([mismatch], attempt)


def wrong_arguments(mismatches: list[Mismatch], attempt: Checked) -> Failure:
    """Return one verdict for all the arguments that a call left wrong."""
    headline = f"After {attempt.what}"
    if attempt.typed:
        headline += f", with {', '.join(map(repr, attempt.typed))} typed"
    failure = Failure(f"{headline}:")
    for mismatch in mismatches:
        expected, actual = shown_apart(mismatch.expected, mismatch.actual)
        failure.details.append(f"  {mismatch.name} is {actual}, but it should be {expected}")
    return failure


class Unchanged(Argument):
    """An argument still holds the value that it was given with."""

    def failure(self, mismatch: Mismatch, attempt: Checked) -> Failure:
        _, actual = shown_apart(self.expected, mismatch.actual)
        return Failure(
            f"{attempt.what} changed {self.name} to {actual}, but it should stay as it was."
        )


@dataclass(frozen=True)
class Raised(Expectation):
    """The function raises the exception of this name, or a subclass, with `saying` in its text."""

    aspect = Aspect.RAISED
    expected: str
    saying: str = ""

    def check(self, outcome: Outcome) -> Mismatch | None:
        if outcome.ending is Ending.RETURNED:
            return Mismatch(self.aspect, self.expected, None)
        if outcome.ending is not Ending.EXITED and not outcome.error_kinds:
            return wrong_ending(outcome)
        if not self._is_right_kind(outcome):
            return Mismatch(self.aspect, self.expected, outcome.error)
        if self.saying not in outcome.detail:
            return Mismatch(self.aspect, self.saying, outcome.detail)
        return None

    def failure(self, mismatch: Mismatch, attempt: Checked) -> Failure:
        what, outcome = attempt.what, attempt.outcome
        if mismatch.aspect is Aspect.ENDING:
            return CallEnds().failure(mismatch, attempt)
        if outcome.ending is Ending.RETURNED:
            came = f"{what} returned {shown(outcome.value)}"
            return Failure(f"{came}, but it should raise {self.expected}.", "No exception")
        if not self._is_right_kind(outcome):
            return attempt.accident(f"{what} should raise {self.expected}, but it")
        came = f"{what} raised {self.expected} with the message {shown(outcome.detail)}"
        return Failure(f"{came}, but that should contain {self.saying!r}.", "Other message")

    def _is_right_kind(self, outcome: Outcome) -> bool:
        if outcome.error == "NotImplementedError" and self.expected != outcome.error:
            return False  # That is the template's stub, and no answer of the student's.
        if outcome.error == "TypeError" and not outcome.frames:
            return False  # Python refused the call before any line of it ran.
        if outcome.ending is Ending.EXITED:
            return self.expected == "SystemExit"
        return self.expected in outcome.error_kinds


@dataclass(frozen=True)
class Printed(Expectation):
    """These texts, numbers or patterns are printed in this order, outside prompts."""

    aspect = Aspect.PRINTED
    expected: tuple[screens.Wanted, ...]
    within: float = 0

    def check(self, outcome: Outcome) -> Mismatch | None:
        found, _ = self._search(screens.without_prompts(outcome))
        if found == len(self.expected):
            return None
        progress = found / len(self.expected)
        return Mismatch(self.aspect, self.expected[found], outcome.printed, progress=progress)

    def failure(self, mismatch: Mismatch, attempt: Checked) -> Failure:
        text, missing = screens.without_prompts(attempt.outcome), mismatch.expected
        found, start = self._search(text)
        wanted = screens.described(missing, self.within)
        if self._is_in(missing, plain(attempt.outcome.printed)) and not self._is_in(missing, text):
            wanted += " outside a prompt"
        elif found:
            wanted += f" after {screens.described(self.expected[found - 1], self.within)}"
        mistake, nearest = "Output missing", screens.nearest(missing, text, start)
        attempt.blamed_line = 0
        if nearest is not None:
            attempt.blamed_line = screens.line_on_screen(attempt.outcome, nearest)
            if isinstance(missing, int | float):
                mistake = "Wrong number printed"
        return _output_failure(attempt, f"should print {wanted}, but it doesn't", mistake)

    def _search(self, text: str) -> tuple[int, int]:
        """Return how many of them are found in order, and where the last of those ends."""
        end = 0
        for count, wanted in enumerate(self.expected):
            match = screens.find(wanted, text, end, self.within)
            if not match:
                return count, end
            end = match.end()
        return len(self.expected), end

    def _is_in(self, wanted: screens.Wanted, text: str) -> bool:
        return bool(screens.find(wanted, text, 0, self.within))


@dataclass(frozen=True)
class NotPrinted(Expectation):
    """None of these texts, numbers or patterns is printed, outside prompts."""

    aspect = Aspect.NOT_PRINTED
    expected: tuple[screens.Wanted, ...]

    def check(self, outcome: Outcome) -> Mismatch | None:
        text = screens.without_prompts(outcome)
        for unwanted in self.expected:
            if match := screens.find(unwanted, text):
                return Mismatch(self.aspect, unwanted, match[0])
        return None

    def failure(self, mismatch: Mismatch, attempt: Checked) -> Failure:
        match = screens.find(mismatch.expected, screens.without_prompts(attempt.outcome))
        assert match
        attempt.blamed_line = screens.line_on_screen(attempt.outcome, match.start())
        fault = f"prints `{shortened(match[0])}`, but it shouldn't"
        return _output_failure(attempt, fault, "Extra output")


def _output_failure(attempt: Checked, fault: str, mistake: str) -> Failure:
    screen = last_lines(attempt.dialogue.screen(), 10)
    if not screen:
        return Failure(f"{attempt.what} {fault}. It prints nothing.", mistake)
    failure = Failure(f"{attempt.what} {fault}. The screen ends:", mistake)
    failure.details.append(screen)
    return failure


@dataclass(frozen=True)
class FileExists(Expectation):
    """A file of this name is written. A mismatch lists the files that were."""

    aspect = Aspect.FILE
    name: str
    given: frozenset[str] = frozenset()  # the files that the test itself put there

    def check(self, outcome: Outcome) -> Mismatch | None:
        if files.written_in(outcome, self.name) is not None:
            return None
        written = [name for name in outcome.files if name == self.name or name not in self.given]
        return Mismatch(self.aspect, self.name, written, self.name)

    def failure(self, mismatch: Mismatch, attempt: Checked) -> Failure:
        if self.name in mismatch.actual:
            instead = "it wrote far too much"
        elif mismatch.actual:
            instead = f"it wrote {shortened(', '.join(mismatch.actual))}"
        else:
            instead = "it doesn't"
        headline = f"{attempt.what} should write the file {self.name}, but {instead}."
        return Failure(headline, "File not written")


@dataclass(frozen=True)
class FileWritten(Expectation):
    """A file holds this text, these very bytes, or what the file at this path holds."""

    aspect = Aspect.FILE
    expected: files.Content
    name: str
    exact: bool = False  # whether spaces at the ends of lines, and blank last lines, count

    def check(self, outcome: Outcome) -> Mismatch | None:
        expected = files.as_bytes(self.expected)
        actual = files.written_in(outcome, self.name) or b""
        if expected == actual:
            return None
        is_binary_file = isinstance(self.expected, Path) and b"\0" in expected
        if isinstance(self.expected, bytes) or is_binary_file:
            return Mismatch(self.aspect, expected, actual, self.name)
        if self._lines(decode(expected)) == self._lines(decode(actual)):
            return None
        return Mismatch(self.aspect, decode(expected), decode(actual), self.name)

    def failure(self, mismatch: Mismatch, attempt: Checked) -> Failure:
        expected, actual = mismatch.expected, mismatch.actual
        file = f"After {attempt.what}, {self.name}"
        if isinstance(actual, bytes):
            first = files.alike_until(expected, actual) + 1
            return Failure(f"{file} differs from byte {first} on.", "File differs")
        state = "differs:" if actual else "is empty. Was it written to, and closed?"
        failure = Failure(f"{file} {state}", "File differs")
        failure.details.append(files.line_diff(self._lines(expected), self._lines(actual)))
        return failure

    def _lines(self, text: str) -> list[str]:
        return files.lines_of(text, self.exact)
