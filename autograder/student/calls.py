"""One call of a function, and the checks on it."""

from typing import TYPE_CHECKING, Any, NoReturn

from autograder.feedback.failure import Failure
from autograder.feedback.formatting import shortened, shown, shown_apart
from autograder.results.sheet import Aspect, Mismatch
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome
from autograder.student.attempt import Expectation
from autograder.student.compare_values import matches
from autograder.student.effects import Effects

if TYPE_CHECKING:
    from autograder.student.student import Student


class Call(Effects):
    """One call of a function. Arguments are known by the names that the template gives them.

    Example:
        call = student.call("drop_last", [5, 1, 7])
        call.expect_returned(7)
        call.expect_after(numbers=[5, 1])
    """

    def __init__(
        self,
        student: "Student",
        name: str,
        args: tuple[Any, ...],
        typed: list[str] | None,
        outcome: Outcome,
        what: str = "",
        keywords: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(student, name, what, typed, outcome)
        self.args, self.keywords, self.driven = args, keywords or {}, bool(what)
        given = [*map(shown, args), *(f"{key}={shown(arg)}" for key, arg in self.keywords.items())]
        self.what = what or f"{name}({', '.join(given)})"

    @property
    def before(self) -> dict[str, Any]:
        return dict(zip(self._names(), self.args, strict=False), **self.keywords)

    @property
    def after(self) -> dict[str, Any]:
        return dict(zip(self._names(), self.outcome.args, strict=False), **self.outcome.keywords)

    @property
    def returned(self) -> Any:
        """The return value. Fails the test if there is none to speak of."""
        self.expect_finished()
        return self.outcome.value

    def mismatch(self, wanted: Expectation) -> Mismatch | None:
        """For the return value or an argument: how it differs, as data."""
        value = (
            self.outcome.value if wanted.aspect is Aspect.RETURNED else self.after.get(wanted.name)
        )
        if matches(wanted.expected, value, wanted.within):
            return None
        return Mismatch(wanted.aspect, wanted.expected, value, wanted.name)

    def expect_finished(self) -> None:
        """It returned and, unless it was given lines to type, neither read nor printed."""
        outcome = self.outcome
        if self.typed is None and self.ending is Ending.STARVED:
            reader = shortened(outcome.reader or self.subject)
            rule = f"{reader} must not call input(): all that it needs is in its parameters."
            self.fail(f"{self.what} asked for input.\n{rule}", "input() where none belongs")
        if self.ending is Ending.EXITED:
            failure = self.accident(self.what)
            self.fail(f"{failure.message}\nIt should return instead.", failure.mistake)
        if self.ending is not Ending.RETURNED:
            self._fail_by_ending()
        if self.typed is None and self.printed.strip() and not self.may_print:
            text = shortened(self.printed.strip().split("\n")[0])
            rule = f"{shortened(outcome.printer or self.subject)} must not print anything."
            if not self.student.assignment.settings.output.print_points:
                self.fail(f"{self.what} printed `{text}`.\n{rule}", "print() where none belongs")
            self._slip_of_printing(f"printed `{text}`.\n{rule}")

    def expect_returned(self, expected: Any, within: float = 0) -> None:
        """It returned this. With `within`, each number in it may be that far off.

        Example:
            student.call("area", 2).expect_returned(12.566, within=0.001)
        """
        self.expected = expected
        for mismatch in self._check([Expectation(Aspect.RETURNED, expected, within=within)]):
            wanted, got = shown_apart(expected, mismatch.actual)
            wanted += f", give or take {within:g}" if within else ""
            message = f"{self.what} returned {got}, but it should return {wanted}."
            self._raise(Failure(message, "Returns None" * (mismatch.actual is None)), mismatch)

    def expect_raises(self, error: type[BaseException] | str, saying: str = "") -> None:
        """It raised this exception or a subclass. Give a class of the student's by its name.

        Example:
            student.call("area", -1).expect_raises(ValueError, saying="negative")
        """
        name, outcome = error if isinstance(error, str) else error.__name__, self.outcome
        self.expectations.append(Expectation(Aspect.RAISED, name))
        kinds = ["SystemExit"] if self.ending is Ending.EXITED else outcome.error_kinds
        should = f"but it should raise {name}."
        if self.ending is Ending.RETURNED:
            message = f"{self.what} returned {shown(outcome.value)}, {should}"
            self._raise(Failure(message, "No exception"), Mismatch(Aspect.RAISED, name, None))
        if not kinds:
            self.expect_finished()
        # Neither a call that Python itself refuses nor the template's stub is the student's answer.
        unwritten = outcome.error == "NotImplementedError" != name
        if name not in kinds or unwritten or (outcome.error == "TypeError" and not outcome.frames):
            failure = self.accident(f"{self.what} should raise {name}, but it")
            self._raise(failure, Mismatch(Aspect.RAISED, name, outcome.error))
        if saying not in outcome.detail:
            message = f"{self.what} raised {name} with the message {shown(outcome.detail)}, "
            failure = Failure(f"{message}but that should contain {saying!r}.", "Other message")
            self._raise(failure, Mismatch(Aspect.RAISED, saying, outcome.detail))

    def expect_unchanged(self, *names: str) -> None:
        wanted = [Expectation(Aspect.ARGUMENT, self.before[name], name) for name in names]
        for mismatch in self._check(wanted):
            got = shown_apart(mismatch.expected, mismatch.actual)[1]
            message = f"{self.what} changed {mismatch.name} to {got}, but it should stay as it was."
            self._raise(Failure(message), mismatch)

    def expect_after(self, **expected: Any) -> None:
        """The named arguments hold these values after the call."""
        found = self._check([Expectation(Aspect.ARGUMENT, v, name) for name, v in expected.items()])
        self.expected = expected
        if found:
            typed = f", with {', '.join(map(repr, self.typed))} typed" if self.typed else ""
            lines = [f"After {self.what}{typed}:"]
            for mismatch in found:
                wanted, got = shown_apart(mismatch.expected, mismatch.actual)
                lines.append(f"  {mismatch.name} is {got}, but it should be {wanted}")
            self._raise(Failure("\n".join(lines)), found[0])

    def expect_defined(self, name: str, missing: bool = False) -> None:
        """For a driver's call: the student's function `name` is written, with its parameters."""
        from autograder.feedback.signatures import definition_fault

        outcome = Outcome(Ending.MISSING) if missing else self.outcome
        assignment = self.student.assignment
        file, own = assignment.home_of(name)
        tree = self.student.session.submission.tree_of(file)
        if fault := definition_fault(own, assignment.functions_in(file), tree, outcome):
            fault.subject = name
            raise fault

    def _check(self, wanted: list[Expectation]) -> list[Mismatch]:
        self.expectations += wanted
        self.expect_finished()
        return list(filter(None, map(self.mismatch, wanted)))

    def _names(self) -> list[str]:
        return self.student.assignment.parameters[self.subject]

    def _raise(self, failure: Failure, mismatch: Mismatch | None = None) -> NoReturn:
        try:
            if not self.driven:
                self.expect_defined(self.subject)
        except Failure as fault:
            fault.attempt, fault.mismatch = self, mismatch
            raise
        super()._raise(failure, mismatch)
