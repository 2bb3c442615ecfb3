"""Say, in the student's terms, why an ordinary test failed."""

import ast
import re
from itertools import zip_longest

from autograder.course.assignment import Assignment
from autograder.feedback.endings import explain_ending
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import last_lines, shortened, shown, shown_apart
from autograder.feedback.signatures import definition_fault
from autograder.ordinary.attempts import TestAttempt
from autograder.ordinary.reports import Comparison, Error, Report, Side, Step
from autograder.results.sheet import Aspect, Mismatch
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome
from autograder.sandbox.packages import import_name
from autograder.submission.submission import Submission

# For each relation but equality: what the student's value should be, given the other.
WANTED = {
    "NotEq": "anything but",
    "IsNot": "anything but",
    "Lt": "less than",
    "LtE": "at most",
    "Gt": "more than",
    "GtE": "at least",
    "In": "one of",
    "NotIn": "none of",
    "About": "about",
    "AnyOrder": "these in any order:",
    "Instance": "an object of the class",
}
# The same relation, as the right side sees it. One that is absent here is about the left side.
TURNED = {"Lt": "Gt", "LtE": "GtE", "Gt": "Lt", "GtE": "LtE"}
TURNED |= {name: name for name in ("Eq", "Is", "NotEq", "IsNot", "About", "AnyOrder")}
MEMBERSHIP = {"In": "{} isn't in {}, but it should be.", "NotIn": "{} is in {}, but shouldn't be."}
EXPECTATION = re.compile("expect|want|correct", re.IGNORECASE)
FIXTURE = re.compile(r"\bself\.\w+")  # an object that setUp has made
TELLS_NOTHING = re.compile(r" object>$|too big to show>")
NOT_RAISED = re.compile(r"DID NOT RAISE (?:<class ')?([\w.]+)|^([\w.]+) not raised")
NOT_INSTALLED = (
    "This test needs {name}, and this Python doesn't have it. Install it with "
    "`python -m pip install {name}`. Gradescope has it already."
)
PROGRAM_FAILED = "CalledProcessError"
EXAMPLE_PARTS = ("source", "want", "got")
MOST_LINES = 12  # of a test's own message


class Explainer:
    """Makes the Failure for one test. `report` is from a recorded run, if there has been one."""

    def __init__(self, attempt: TestAttempt, report: Report) -> None:
        self.attempt = attempt
        self.report = report
        self.error = report.error or Error()
        self.steps = report.steps
        self.assignment = attempt.context.assignment
        self.submission = attempt.context.submission
        self._told: Step | None = None  # the step that the headline is about

    def failure(self) -> Failure:
        """Return the verdict, tied to the attempt."""
        failure = _explain_import(
            self.attempt.outcome, self.error, self.assignment, self.submission
        )
        if failure:
            failure.attempt = self.attempt
            return failure
        if len(self.error.missing) == 2:
            return self._missing_name(*map(str, self.error.missing))
        if len(self.error.verdict) == 2:
            return Failure(self.error.text, *map(str, self.error.verdict))
        failure = self._from_error()
        if self._blame_the_program(failure):
            return failure
        failure.details += self._story()
        failure = self._definition_fault() or failure
        failure.subject = self.attempt.subject
        failure.attempt = self.attempt
        if self.attempt.recording and not self.attempt.ending.is_limit:
            failure.evidence = self.attempt
        return failure

    def part_marks(self) -> str:
        """Return what to say of a test that held back points without a word."""
        return "\n".join(["This test didn't give all of its points.", *self._story()])

    def _blame_the_program(self, failure: Failure) -> bool:
        """If the test last ran the student's program, do so again to tie the failure to a line."""
        words = [str(word) for word in self.steps[-1].command] if self.steps else []
        places = [n for n, word in enumerate(words[:3]) if word.endswith(self.submission.main)]
        if not (places and self.attempt.recording and self.attempt.context.student):
            return False
        try:
            typed = self.steps[-1].typed.splitlines()
            run = self.attempt.context.student.run(words[places[0] + 1 :], typed)
        except Failure:  # the student's time is used up
            return False
        # Reading past the end of input is how many a test ends a program.
        if run.ending.is_limit or run.outcome.error not in ("", "EOFError"):
            if self.attempt.outcome.last or self.error.type == PROGRAM_FAILED:
                failure.restate("")  # the accident says it all
            accident = run.accident(run.what)
            failure.quote(accident)
            failure.mistake = accident.mistake
            failure.symptom = accident.symptom
        failure.mismatch = None
        failure.attempt = run
        failure.evidence = None if run.ending.is_limit else run
        if self.attempt.blamed_line:
            run.blame(failure, self.attempt.printed.split("\n")[self.attempt.blamed_line - 1])
        return True

    def _from_error(self) -> Failure:
        outcome = self.attempt.outcome
        last = self.steps[-1] if self.steps else None
        is_students = last is not None and last.raised == self.error.type
        if outcome.last or outcome.frames or (is_students and not self.error.is_assertion):
            return self._accident(last if is_students or outcome.last else None)
        if self.report.skipped:
            reason = shortened(self.error.text)
            return Failure(
                f"This test skipped itself, so it earns nothing: {reason}", "Test skipped"
            )
        if self.error.type == PROGRAM_FAILED and last and last.command:
            self._told = last
            failure = Failure(f"{last.as_code()} ended with an error.", "Program failed")
            failure.screen = last_lines(self.error.text)
            return failure
        if self.error.example:
            return self._wrong_example(*(str(self.error.example.get(k)) for k in EXAMPLE_PARTS))
        if self.report.comparison:
            return self._wrong_value(self.report.comparison)
        not_raised = NOT_RAISED.search(self.error.text)
        if not_raised and last and not last.raised:
            name = (not_raised[1] or not_raised[2]).rpartition(".")[2]
            self._blame(last)
            message = (
                f"{self.attempt.what} returned {shown(last.value)}, but it should raise {name}."
            )
            return Failure(message, "No exception raised")
        return self._in_the_tests_words()

    def _accident(self, step: Step | None) -> Failure:
        """Return the verdict on student code that crashed, exited or met a limit."""
        if step:
            self._blame(step)
        elif self.error.code:
            self.attempt.what = f"`{shortened(self.error.code)}`"
        failure = self.attempt.accident(self.attempt.what)
        failure.mismatch = Mismatch(Aspect.ENDING, Ending.RETURNED, self.attempt.ending)
        if self.error.type == "StopIteration" and self.attempt.outcome.frames:
            failure.advise("If that line calls input(), it asks more often than the test expects.")
        return failure

    def _in_the_tests_words(self) -> Failure:
        code = shortened(self.error.code)
        lines = [shortened(line) for line in self.error.text.strip().split("\n")[:MOST_LINES]]
        text = re.sub(r" at 0x\w+| id='\d+'", "", "\n".join(lines))
        if not self.error.type:
            return Failure("This test wasn't there when it was run with your file.")
        if self.error.type == "FixtureLookupError":
            name = re.findall(r"\w+", text)[:1]
            return Failure(f"No fixture is called {''.join(name)}. Is a pytest plugin missing?")
        if self.error.is_assertion:
            failure = Failure(f"This check failed: {code}")
            failure.details.append(text)
        else:
            failure = Failure(f"The test couldn't go on with what your code gave it, at: {code}")
            failure.details.append(f"{self.error.type}: {text}")
        return failure

    def _missing_name(self, module: str, name: str) -> Failure:
        file = module.replace(".", "/") + ".py"
        functions = self.assignment.functions
        failure = None
        if file == self.submission.main and name in functions:
            failure = definition_fault(
                name, functions, self.submission.tree, Outcome(Ending.MISSING)
            )
        if not failure:
            if file in self.submission.notebooks:
                file = self.submission.notebooks[file].name
            message = f"{file} has nothing called {shortened(name)}. Check its spelling."
            failure = Failure(message, "Name missing")
        failure.subject = name
        return failure

    def _definition_fault(self) -> Failure | None:
        """Return a verdict if the function under test is unwritten or has other parameters."""
        if self.attempt.driven:
            return None
        name, outcome = self.attempt.subject, self.attempt.outcome
        return definition_fault(name, self.assignment.functions, self.submission.tree, outcome)

    def _wrong_value(self, comparison: Comparison) -> Failure:
        relation, (actual, expected) = comparison.relation, comparison.sides
        for side in comparison.sides:
            if relation == "Is" and side.argument >= 0:  # no call makes its argument another object
                side.step = -1
        if relation in TURNED and _likelihood(expected) > _likelihood(actual):
            relation, actual, expected = TURNED[relation], expected, actual
        wanted, got = _both_values(relation, actual, expected)
        is_equality = relation not in WANTED
        if relation == "IsNot" and isinstance(actual.value, list | dict | set):
            sides = f"`{shortened(actual.source)}` and `{shortened(expected.source)}`"
            failure = Failure(f"{sides} are one and the same object, but should be separate ones.")
        elif relation in TURNED.keys() - {"Is"} and _likelihood(actual) == _likelihood(expected):
            should = WANTED.get(relation, "the same as")
            sides = f"`{shortened(actual.source)}` is {got}, and `{shortened(expected.source)}` is "
            sides += wanted if is_equality else shown(expected.value)
            failure = Failure(f"{sides}. The first should be {should} the second.")
        elif actual.step >= 0:
            failure = self._wrong_step(actual, expected, got, wanted)
        elif relation in MEMBERSHIP:
            failure = Failure(MEMBERSHIP[relation].format(got, shown(expected.value)))
        else:
            failure = Failure(f"`{shortened(actual.source)}` is {got}, but it should be {wanted}.")
        if is_equality and type(actual.value) is type(expected.value) is str:
            failure.details += _first_difference(actual.value, expected.value)
        if comparison.says:
            failure.details.append(f"The test says: {comparison.says.strip()}")
        return failure

    def _wrong_step(self, actual: Side, expected: Side, got: str, wanted: str) -> Failure:
        """Return the verdict on a call that returned, printed or left the wrong thing."""
        step = self.steps[actual.step]
        self._blame(step)
        what = self.attempt.what
        if actual.is_printed:
            failure = Failure(f"{what} printed {got}, but it should print {wanted}.")
            mismatch = Mismatch(Aspect.SCREEN, expected.value, actual.value)
            is_only_printer = [each for each in self.steps if each.printed] == [step]
            if is_only_printer and type(expected.value) is str:
                self.attempt.blame_printing(expected.value)
        elif 0 <= actual.argument < len(step.args):
            name = list(self.attempt.before)[actual.argument]
            shown_name = shortened(actual.source) if name.startswith("argument ") else name
            failure = Failure(f"After {what}, {shown_name} is {got}, but it should be {wanted}.")
            mismatch = Mismatch(Aspect.ARGUMENT, expected.value, actual.value, name)
        else:
            mistake = "Returns None" if actual.value is None else ""
            failure = Failure(f"{what} returned {got}, but it should return {wanted}.", mistake)
            mismatch = Mismatch(Aspect.RETURNED, expected.value, actual.value)
        self.attempt.expected = expected.value
        if step is self.steps[-1]:  # a trace tells only how the last call ended
            failure.mismatch = mismatch
        return failure

    def _wrong_example(self, source: str, want: str, got: str) -> Failure:
        """Return the verdict on an example of a doctest file."""
        self.attempt.what = shortened(source)
        try:
            statement = ast.parse(source).body[0]
            values = [ast.literal_eval(text.strip() or "None") for text in (want, got)]
        except (ValueError, SyntaxError, IndexError, TypeError, RecursionError, MemoryError):
            statement = None
        is_call = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call)
        if is_call and want and got and not source.startswith("print") and values[0] != values[1]:
            wanted, actual = shown_apart(*values)
            return Failure(f"{self.attempt.what} gave {actual}, but it should give {wanted}.")
        failure = Failure(f"This example differs: {self.attempt.what}")
        if "Traceback" in got:
            got = "Traceback (most recent call last):\n" + got.rstrip().rpartition("\n")[2]
        failure.comparison = "\n".join([*_rows("yours", got), *_rows("expected", want)])
        return failure

    def _blame(self, step: Step) -> None:
        self._told = step
        self.attempt.become(step)

    def _story(self) -> list[str]:
        """Return the calls that led up to the failure."""
        steps = self.steps
        told = self._told
        if told:
            steps = steps[: [id(step) for step in steps].index(id(told))]
        if told and told.is_function:  # an earlier call of the same function is just another case
            steps = [step for step in steps if step.callee != told.callee]
        elif steps and not told:
            self.attempt.subject = _last_subject(steps)
        steps = self._without_unused_setup(steps)
        # `Cart().total()` shows the making of its object already.
        steps = [s for s in steps if s.subject != "__init__" or s.target or s.args or s.raised]
        if not steps:
            return []
        lines = [shortened(_as_line(step)) for step in steps]
        earlier = self.report.calls - len(self.steps)
        if earlier > 0:
            lines.insert(0, f"... {earlier:,} earlier")
        heading = "Before that, the test did:" if told else "The test did:"
        return ["\n  ".join([heading, *lines])]

    def _without_unused_setup(self, steps: list[Step]) -> list[Step]:
        """Leave out what setUp did with objects that this test makes no use of."""
        code = [self.error.code, *(_as_line(step) for step in self.steps if not step.is_setup)]
        if self.report.comparison:
            code += [side.source for side in self.report.comparison.sides]
        used = set(FIXTURE.findall(" ".join(code)))
        kept: list[Step] = []
        for step in reversed(steps):
            names = set(FIXTURE.findall(_as_line(step)))
            if not names or names & used:
                used |= names
                kept.insert(0, step)
        return kept


def explain_collection(report: Report, assignment: Assignment, reference: Submission) -> str:
    """Return, for staff, why the tests can't be listed."""
    error = report.error or Error()
    if report.outcome.frames or report.is_stopped:
        failure = _explain_import(report.outcome, error, assignment, reference)
        limits = assignment.settings.limits
        failure = failure or explain_ending("Loading the tests", report.outcome, reference, limits)
        return f"The solution can't be loaded.\n{failure.message}"
    message = f"{error.type}: {' '.join(error.text.split())[:400].rstrip('.')}."
    if error.file:
        message += f" Mend line {error.line} of {assignment.package / error.file}."
    if missing := re.fullmatch(r"No module named '(\w+)'", error.text):
        message += f" If {missing[1]} is a library, install it beside the kit, and try again."
    return message


def _explain_import(
    outcome: Outcome, error: Error, assignment: Assignment, submission: Submission
) -> Failure | None:
    """Return a verdict if the test failed because something couldn't be imported."""
    for pin in assignment.settings.packages:
        name = import_name(pin)
        if re.search(rf"No module named '?{name}\b", error.text):
            return Failure(NOT_INSTALLED.format(name=name), f"{name} not installed")
    if not outcome.frames or outcome.frames[0].function != "<module>":
        return None
    file = outcome.frames[0].file
    if file not in submission.files:
        return None
    if outcome.column:
        from autograder.feedback.syntax import explain_syntax  # large, and seldom needed

        problem = explain_syntax(outcome, submission)
        failure = Failure(str(problem), problem.mistake)
        failure.places = list(problem.places)
        return failure
    limits = assignment.settings.limits
    failure = explain_ending(f"Loading {file}", outcome, submission, limits, assignment)
    if outcome.error == "ModuleNotFoundError":
        failure.mistake = "Import not installed"
    return failure


def _likelihood(side: Side) -> int:
    """Return how likely a side is to be the student's, and not the test's expectation."""
    if side.is_literal or side.type.startswith("Approx"):
        return 0
    if side.step >= 0:
        return 4
    if EXPECTATION.search(side.source) and "(" not in side.source:
        return 1
    # By Python's custom, only classes and constants start with a capital.
    is_made = re.fullmatch(r"[\[({]*([\w.]*\.)?[A-Z][\w.]*(\([^()]*\))?[\])}]*", side.source)
    return 2 if is_made else 3


def _both_values(relation: str, actual: Side, expected: Side) -> tuple[str, str]:
    """Return the words for what was wanted and for what came."""
    got = shown(actual.value)
    wanted = shown(expected.value)
    if relation == "Instance":
        if actual.value is not None:
            got += f", of the class {actual.type}"
        return f"{WANTED[relation]} {wanted.strip('()').replace(', ', ' or ')}", got
    if relation in WANTED:
        return f"{WANTED[relation]} {wanted}", got
    if relation == "Is" and not (expected.is_literal or isinstance(expected.value, bool | None)):
        if got == wanted:
            got += ", a separate object"
        return f"`{shortened(expected.source)}` itself", got
    if got == wanted and actual.type == expected.type and not got.endswith("..."):
        return f"{wanted}. They look alike, but == says no", got
    return shown_apart(expected.value, actual.value)


def _first_difference(actual: str, expected: str) -> list[str]:
    """Return the first line that differs, if the texts have several."""
    pairs = list(zip_longest(actual.split("\n"), expected.split("\n")))
    if len(pairs) > 2:
        for number, pair in enumerate(pairs, 1):
            if pair[0] != pair[1]:
                yours, wanted = ("(no such line)" if line is None else shown(line) for line in pair)
                return [
                    f"Line {number} differs first:\n     yours | {yours}\n  expected | {wanted}"
                ]
    return []


def _rows(label: str, text: str) -> list[str]:
    lines = text.rstrip("\n").split("\n")[:8] if text.strip() else ["(nothing)"]
    labels = [label] + [""] * (len(lines) - 1)
    return [f"{each:>10} | {shortened(line)}" for each, line in zip(labels, lines, strict=True)]


def _last_subject(steps: list[Step]) -> str:
    """Return the latest function that did more than make an object."""
    subjects = [step.subject for step in steps if step.subject != "__init__"]
    return subjects[-1] if subjects else "__init__"


def _as_line(step: Step) -> str:
    """Return a step as the student would type it, with what came of it as a comment."""
    code = step.as_code()
    if step.target:
        code = f"{step.target} = {code}"
    notes = []
    if step.printed:
        notes.append(f"printed {shown(step.printed)}")
    if step.raised:
        notes.append(f"raised {step.raised}")
    value = shown(step.value)
    if step.value is not None and not TELLS_NOTHING.search(value):
        notes.append(f"gave {value}")
    return f"{code}  # {', '.join(notes)}" if notes else code
