"""One call of a function, and the checks on it."""

from typing import Any, NoReturn

from autograder.feedback.failure import Failure
from autograder.feedback.formatting import shown
from autograder.feedback.signatures import definition_fault
from autograder.results.explanation import Explanation
from autograder.results.sheet import Mismatch
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome
from autograder.student.attempt import Attempt
from autograder.student.context import Context
from autograder.student.expectations import (
    Argument,
    CallEnds,
    Expectation,
    Raised,
    Returned,
    Silent,
    Unchanged,
    wrong_arguments,
)
from autograder.student.screen_expectation import printing_slip


class Call(Attempt):
    """One call of a function. Arguments are known by the names that the template gives them.

    Example:
        call = student.call("drop_last", [5, 1, 7])
        call.expect_returned(7)
        call.expect_after(numbers=[5, 1])
    """

    def __init__(
        self,
        context: Context,
        name: str,
        args: tuple[Any, ...],
        typed: list[str] | None,
        outcome: Outcome,
        what: str = "",
        keywords: dict[str, Any] | None = None,
    ) -> None:
        self.args = args
        self.keywords = keywords or {}
        self.driven = bool(what)  # the function is a driver's, and not the student's
        self.may_print = typed is not None
        super().__init__(context, name, what or as_code(name, args, self.keywords), typed, outcome)

    @property
    def before(self) -> dict[str, Any]:
        """The arguments as they were given, by name."""
        return dict(zip(self._names(), self.args, strict=False)) | self.keywords

    @property
    def after(self) -> dict[str, Any]:
        """The arguments as the call left them, by name."""
        return dict(zip(self._names(), self.outcome.args, strict=False)) | self.outcome.keywords

    @property
    def returned(self) -> Any:
        """The return value. The test fails if the call didn't return."""
        self.expect_finished()
        return self.outcome.value

    def expect_finished(self) -> None:
        """Check that it returned and, unless it was given lines to type, didn't read or print."""
        silence = Silent()
        if not self.may_print and silence not in self.prerequisites:
            self.prerequisites.append(silence)
        super().expect_finished()
        if self.may_print or not (mismatch := silence.check(self.outcome)):
            return
        failure, rules = silence.failure(mismatch, self), self.context.rules
        if not rules.print_points:
            self._raise(failure, mismatch)
        explanation = Explanation(failure.headline, failure.details)
        self._report_slip(printing_slip(explanation, self.subject, rules))

    def expect_returned(self, expected: Any, within: float = 0) -> None:
        """Check the return value. With `within`, each number in it may be that far off.

        Example:
            student.call("area", 2).expect_returned(12.566, within=0.001)
        """
        self.expected = expected
        self.expect_on_return(Returned(expected, within))

    def expect_raises(self, error: type[BaseException] | str, saying: str = "") -> None:
        """Check that it raised this exception or a subclass. Name a class of the student's.

        Example:
            student.call("area", -1).expect_raises(ValueError, saying="negative")
        """
        self.expect(Raised(error if isinstance(error, str) else error.__name__, saying))

    def expect_unchanged(self, *names: str) -> None:
        """Check that these arguments are as they were given.

        Example:
            student.call("check_racko", [5, 1, 7]).expect_unchanged("rack")
        """
        before = self.before
        self.expect_on_return(*(Unchanged(before[n], n, self.position_of(n)) for n in names))

    def expect_after(self, /, **expected: Any) -> None:
        """Check that the named arguments hold these values after the call.

        Example:
            student.call("drop_last", [5, 1, 7]).expect_after(numbers=[5, 1])
        """
        wanted = [Argument(value, name, self.position_of(name)) for name, value in expected.items()]
        self.expectations += wanted
        self.expect_finished()
        found = [argument.check(self.outcome) for argument in wanted]
        self.expected = expected
        if mismatches := [mismatch for mismatch in found if mismatch]:
            self._raise(wrong_arguments(mismatches, self), mismatches[0])

    def expect_on_return(self, *expectations: Expectation) -> None:
        """Check that the call finished, and then that it meets each of these."""
        self.expectations += expectations
        self.expect_finished()
        for expectation in expectations:
            self._enforce(expectation)

    def expect_defined(self, name: str, missing: bool = False) -> None:
        """For a driver's call: check that the student has written `name`, with its parameters."""
        fault = self._definition_fault(name, Outcome(Ending.MISSING) if missing else self.outcome)
        if fault:
            raise fault

    def position_of(self, name: str) -> int | None:
        """Return which of the positional arguments has this name, if one has."""
        given = self._names()[: len(self.args)]
        return given.index(name) if name in given else None

    def _names(self) -> list[str]:
        return self.context.assignment.parameters[self.subject]

    def _proper_ending(self) -> Expectation:
        return CallEnds()

    def _expect_output(self, expectation: Expectation) -> None:
        self.may_print = True
        self.expect_on_return(expectation)

    def _definition_fault(self, name: str, outcome: Outcome) -> Failure | None:
        """Return a verdict if the function is missing, unwritten or has other parameters."""
        assignment = self.context.assignment
        file, bare_name = assignment.home_of(name)
        tree = self.context.submission.tree_of(file)
        fault = definition_fault(bare_name, assignment.functions_in(file), tree, outcome)
        if fault:
            fault.subject = name
        return fault

    def _raise(self, failure: Failure, mismatch: Mismatch | None = None) -> NoReturn:
        """Raise the failure, or a fault of the function's definition that lies behind it."""
        if not self.driven and (fault := self._definition_fault(self.subject, self.outcome)):
            fault.attempt = self
            fault.mismatch = failure.mismatch or mismatch
            raise fault
        super()._raise(failure, mismatch)


def as_code(name: str, args: tuple[Any, ...], keywords: dict[str, Any]) -> str:
    """Return a call as the student would type it."""
    given = [shown(value) for value in args]
    given += [f"{keyword}={shown(value)}" for keyword, value in keywords.items()]
    return f"{name}({', '.join(given)})"
