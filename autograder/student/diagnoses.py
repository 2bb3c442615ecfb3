"""Add to a failure what the student's own file shows of its cause.

To add a diagnosis, write a function that yields a Finding for a FailedCall, and list it in
CALL_DIAGNOSES.
"""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from autograder.course.assignment import Assignment
from autograder.course.random_calls import other_calls, random_calls
from autograder.course.source_index import SourceIndex, index_of, line_of, own_nodes
from autograder.feedback.broken_source import first_call
from autograder.feedback.crashes import as_place
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import shortened, shown
from autograder.feedback.none_sources import nones_used
from autograder.feedback.provided_code import Changes, template_of
from autograder.feedback.signatures import both_headings
from autograder.feedback.useless_lines import useless_lines
from autograder.results.sheet import Aspect, Mismatch
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Frame
from autograder.student.attempt import Attempt
from autograder.student.calls import Call
from autograder.student.provided_blame import ProvidedCodeBlame
from autograder.submission.submission import Submission

MAX_USELESS_LINES = 2  # that are named in one function
OTHER_RANDOM_CALLS = "Other random numbers"
NOT_IN_PLACE = "List not changed in place"


class Finding(NamedTuple):
    """A likely cause of a failure."""

    line: int  # of the main file, or 0
    sentence: str
    mistake: str = ""  # a name for it, if it is sure to be the cause


@dataclass(frozen=True)
class FailedCall:
    """What a diagnosis has to go by."""

    call: Call
    mismatch: Mismatch
    index: SourceIndex  # of the main file
    changes: Changes  # to the provided code

    @property
    def function(self) -> ast.FunctionDef | None:
        """The definition that ran. None if the name may have stood for something else."""
        function = self.index.functions.get(self.call.subject)
        bindings = self.index.bindings(self.call.subject)
        if function and len(bindings) <= 2 and bindings[-1] is function:
            return function
        return None

    @property
    def parameters(self) -> dict[str, str]:
        """The student's name for each argument that was given by position, by the template's."""
        if not self.function:
            return {}
        names = self.call.context.assignment.parameters.get(self.call.subject, [])
        theirs = [parameter.arg for parameter in self.function.args.args]
        return dict(zip(names[: len(self.call.args)], theirs, strict=False))

    @property
    def crashed(self) -> bool:
        """Whether the call raised an exception."""
        return self.call.ending is Ending.CRASHED


class Diagnoser:
    """Diagnoses the failures of one submission."""

    def __init__(self, assignment: Assignment, submission: Submission) -> None:
        self.assignment = assignment
        self.submission = submission
        self.changes = Changes(template_of(assignment), submission)
        self._provided = ProvidedCodeBlame(assignment, self.changes)

    def diagnose(self, failure: Failure, attempt: Attempt) -> None:
        """Add every finding to the failure."""
        if not attempt.subject and self._provided.explain(failure, attempt):
            return
        if self._explain_debugger(failure, attempt):
            return
        if not (failure.evidence and failure.mismatch):
            return
        findings = list(line_on_stderr(failure.mismatch, attempt.outcome.stderr))
        findings += other_random_calls(self.submission.tree, self.assignment)
        if isinstance(attempt, Call) and not attempt.driven:
            index = index_of(self.submission.tree)
            failed = FailedCall(attempt, failure.mismatch, index, self.changes)
            for diagnosis in CALL_DIAGNOSES:
                findings += diagnosis(failed)
        for finding in findings:
            # Where a program chose to exit is only where a fault showed, so its line goes first.
            self._add(finding, failure, as_lead=attempt.ending is Ending.EXITED)

    def _add(self, finding: Finding, failure: Failure, as_lead: bool = False) -> None:
        if finding.mistake:
            failure.mistake = failure.symptom = finding.mistake
        if not finding.line:
            failure.advise(finding.sentence)
            return
        frame = Frame(self.submission.main, finding.line, "")
        place = as_place(frame, self.submission, finding.sentence)
        if as_lead:
            failure.places.insert(len(failure.leads), place)
            failure.leads.append(finding.sentence)
        else:
            failure.advise(finding.sentence, place)

    def _explain_debugger(self, failure: Failure, attempt: Attempt) -> bool:
        """If it stopped in pdb, say only that: what was on the screen is beside the point."""
        if "(Pdb) " not in attempt.printed:
            return False
        for name in ("set_trace", "breakpoint"):
            if line := first_call(self.submission.source(), name):
                failure.restate(f"{attempt.what} stopped in Python's debugger.")
                failure.used = attempt.suspects()
                failure.places = []
                failure.evidence = None
                line = self.submission.line(self.submission.main, line)
                sentence = f"Line {line} calls {name}(). Delete that call before you hand in."
                self._add(Finding(line, sentence, "Debugger left in"), failure)
                return True
        return False


def line_on_stderr(mismatch: Mismatch, stderr: str) -> Iterator[Finding]:
    """Find the line that is missing from the screen, if it was printed to stderr."""
    first_words = str(mismatch.expected).split()[:3]
    if mismatch.aspect is not Aspect.SCREEN or not first_words:
        return
    for line in stderr.split("\n"):
        if line.split()[:3] == first_words:
            why = "The tests read only stdout, where print() and input() write by default."
            yield Finding(0, f"This line went to stderr: `{shortened(line.strip())}`. {why}")
            return


def other_random_calls(tree: ast.Module, assignment: Assignment) -> Iterator[Finding]:
    """Find random numbers that are drawn in another way than the reference's."""
    theirs = random_calls(tree)
    others = other_calls(theirs, assignment.random_calls) if theirs else []
    if others:
        sentence = (
            f"Your code calls {others[0]}. The test chooses the random numbers, and you get the "
            f"same ones only from {' and '.join(assignment.random_calls)}. Use that instead."
        )
        yield Finding(0, sentence, OTHER_RANDOM_CALLS)


def defined_twice(failed: FailedCall) -> Iterator[Finding]:
    """Find a second definition of the function."""
    name = failed.call.subject
    lines = [line_of(node) for node in failed.index.bindings(name)]
    if name in failed.index.functions and len(lines) == 2:
        first, last = lines
        both = f"Both line {first} and line {last} define {name}."
        yield Finding(last, f"{both} The later one counts.")


def returns_a_none(failed: FailedCall) -> Iterator[Finding]:
    """Find a `return` of a call that has no result."""
    mismatch = failed.mismatch
    if failed.function and mismatch.aspect is Aspect.RETURNED and mismatch.actual is None:
        nones = nones_used(failed.function, failed.index.tree, (ast.Return,))
        for line, sentence in islice(nones, 1):
            yield Finding(line, sentence)


def rebinds_the_list(failed: FailedCall) -> Iterator[Finding]:
    """Find an assignment that was meant to change the caller's list, and left it as it was."""
    mismatch = failed.mismatch
    name = failed.parameters.get(mismatch.name)
    if not (failed.function and name and mismatch.aspect is Aspect.ARGUMENT):
        return
    if mismatch.actual != failed.call.before[mismatch.name]:
        return
    for node in own_nodes(failed.function):
        match node:
            case ast.Assign(targets) if any(_is_variable(target, name) for target in targets):
                sentence = (
                    f"Line {node.lineno} gives the name `{name}` a new value, which leaves the "
                    "caller's list as it was. Change the very list that the function was given."
                )
                yield Finding(node.lineno, sentence, NOT_IN_PLACE)
                return
            case ast.For(ast.Name(variable), items) if _is_variable(items, name):
                _, *assignments = failed.index.bindings(variable, node)
                if assignments:
                    line = line_of(assignments[0])
                    does = f"Line {line} gives the loop's variable `{variable}` a new value"
                    yield Finding(line, f"{does}, which doesn't change the list.", NOT_IN_PLACE)


def renamed_parameters(failed: FailedCall) -> Iterator[Finding]:
    """Find a renamed parameter, if the crash is about the kind of value that it got."""
    call, function = failed.call, failed.function
    model = call.context.assignment.functions.get(call.subject)
    if not (function and model and call.outcome.frames):
        return
    if call.outcome.error not in ("TypeError", "AttributeError"):
        return
    line = call.outcome.frames[0].line
    code = "".join(call.context.submission.source().split("\n")[line - 1 : line])
    for name, theirs in failed.parameters.items():
        value = call.before[name]
        is_on_the_line = theirs in re.findall(r"\w+", code)
        type_is_named = f"'{type(value).__name__}'" in call.outcome.detail
        if theirs != name and is_on_the_line and type_is_named:
            order = f"Arguments are given in order, so your `{theirs}` got {shown(value)}:"
            yield Finding(function.lineno, f"{order}\n{both_headings(function, model)}")
            return


def deleted_helper(failed: FailedCall) -> Iterator[Finding]:
    """Find a provided function that the call crashed for want of."""
    for name in failed.changes.missing:
        if failed.crashed and failed.call.outcome.detail == f"name '{name}' is not defined":
            yield Finding(0, f"{name} was provided. Copy it back from the file in the handout.")


def none_behind_a_crash(failed: FailedCall) -> Iterator[Finding]:
    """Find the use of a None in each function that was running at a crash."""
    if not failed.crashed:
        return
    running = dict.fromkeys(frame.function for frame in failed.call.outcome.frames)
    for name in running:
        if function := failed.index.functions.get(name):
            for line, sentence in islice(nones_used(function, failed.index.tree), 1):
                yield Finding(line, sentence)


def import_hides_a_helper(failed: FailedCall) -> Iterator[Finding]:
    """Find an import that takes the place of a provided function."""
    if failed.crashed:
        return
    for name in failed.index.reachable(failed.call.subject):
        bindings = failed.index.bindings(name)
        is_imported = bool(bindings) and isinstance(bindings[-1], ast.alias)
        if is_imported and name in failed.changes.template.functions:
            line = line_of(bindings[-1])
            does = f"Line {line} imports another {name}"
            yield Finding(line, f"{does}, which hides the provided one.")


def faults_in_code_that_ran(failed: FailedCall) -> Iterator[Finding]:
    """Find lines that do nothing, and changes to provided code, in the functions that ran."""
    if failed.crashed:
        return
    for name, function in failed.index.functions.items():
        if name not in failed.call.used:
            continue
        yield from _first_useless_lines(function, failed.index.tree)
        if name in failed.changes.changed and name != failed.call.subject:
            line, sides = failed.changes.first_change(name)
            runs = f"It runs {name}, which isn't as it was provided (line {line}):"
            yield Finding(line, f"{runs}\n{sides}")


@lru_cache(maxsize=32)  # asked for at each failure in which the function ran
def _first_useless_lines(function: ast.FunctionDef, tree: ast.Module) -> list[Finding]:
    lines = islice(useless_lines(function, tree), MAX_USELESS_LINES)
    return [Finding(line, sentence) for line, sentence in lines]


def _is_variable(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


CALL_DIAGNOSES: list[Callable[[FailedCall], Iterator[Finding]]] = [
    defined_twice,
    returns_a_none,
    rebinds_the_list,
    renamed_parameters,
    deleted_helper,
    none_behind_a_crash,
    import_hides_a_helper,
    faults_in_code_that_ran,
]
