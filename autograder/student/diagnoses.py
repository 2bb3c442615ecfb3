"""Add to a failure what the student's own file shows of its cause."""

import ast
import re
from collections.abc import Iterator
from itertools import islice

from autograder.feedback.broken_source import first_call
from autograder.feedback.crashes import as_place
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import shortened, shown
from autograder.feedback.none_sources import nones_used
from autograder.feedback.scopes import bindings, line_of, own_nodes, top_functions
from autograder.feedback.signatures import both_headings, reachable
from autograder.feedback.useless_lines import idle_lines
from autograder.results.sheet import Aspect, Mismatch
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Frame
from autograder.student.attempt import Attempt
from autograder.student.calls import Call
from autograder.student.provided_blame import blame_provided_code, findings_for

Finding = tuple[int, str]  # a line of the main file or 0, and a sentence

IN_PLACE = "Change the very list that the function was given."


def diagnose(failure: Failure, attempt: Attempt) -> None:
    if not attempt.subject and blame_provided_code(failure, attempt):
        return
    submission = attempt.student.session.submission
    findings = list(_of_pause(failure, attempt))
    if failure.evidence and failure.mismatch:
        findings += _of_screen(failure.mismatch, attempt)
        if isinstance(attempt, Call) and not attempt.driven:
            findings += _of_call(failure, failure.mismatch, attempt)
            findings += _of_code_that_ran(attempt)
    # Where a program chose to exit is only where a fault showed, so a faulty line goes first.
    leading: list[str] = []
    for line, sentence in findings:
        if sentence in failure.message:  # the words on a crash may have said it
            continue
        found = as_place(Frame(submission.main, line, ""), submission, sentence)
        if line and attempt.ending is Ending.EXITED and failure.evidence:
            failure.places.insert(len(leading), found)
            leading.append(sentence)
        else:
            failure.places += [found] * bool(line)
            failure.message += "\n" + sentence
    failure.message = "\n".join([*leading, failure.message])


def _of_pause(failure: Failure, attempt: Attempt) -> Iterator[Finding]:
    """pdb prints and reads, so what was on the screen is beside the point."""
    names = ("set_trace", "breakpoint") if "(Pdb) " in attempt.printed else ()
    calls = {name: line for name in names if (line := first_call(attempt.student.source, name))}
    for name, line in islice(calls.items(), 1):
        failure.message = f"{attempt.what} stopped in Python's debugger."
        failure.mistake = failure.symptom = "Debugger left in"
        failure.used, failure.places = attempt.suspects(), []
        failure.evidence = None
        submission = attempt.student.session.submission
        line = submission.line(submission.main, line)
        yield line, f"Line {line} calls {name}(). Delete that call before you hand in."


def _of_screen(mismatch: Mismatch, attempt: Attempt) -> Iterator[Finding]:
    if mismatch.aspect is Aspect.SCREEN:
        wanted = str(mismatch.expected).split()[:3]
        for line in attempt.outcome.stderr.split("\n"):
            if wanted and line.split()[:3] == wanted:
                where = "The tests read only stdout, where print() and input() write by default."
                yield 0, f"This line went to stderr: `{shortened(line.strip())}`. {where}"
                return


def _of_call(failure: Failure, mismatch: Mismatch, call: Call) -> Iterator[Finding]:
    tree = call.student.tree
    function = top_functions(tree).get(call.subject)
    if function is None or len([n for n in bindings(tree, call.subject) if n is not function]) > 1:
        return
    if earlier := [node for node in bindings(tree, call.subject) if node is not function]:
        first, last = sorted([line_of(earlier[0]), function.lineno])
        yield (
            last,
            f"Both line {first} and line {last} define {call.subject}. The later one counts.",
        )
        if last != function.lineno:
            return
    names = call.student.assignment.parameters.get(call.subject, [])[: len(call.args)]
    given = dict(zip(names, (arg.arg for arg in function.args.args), strict=False))
    if mismatch.aspect is Aspect.RETURNED and mismatch.actual is None:
        yield from islice(nones_used(function, tree, (ast.Return,)), 1)
    elif mismatch.aspect is Aspect.ARGUMENT and mismatch.name in given:
        if mismatch.actual == call.before[mismatch.name]:
            for finding in _of_rebinding(function, given[mismatch.name]):
                failure.mistake = failure.symptom = "List not changed in place"
                yield finding
    elif call.outcome.error in ("TypeError", "AttributeError"):
        yield from _of_renamed_parameters(call, function, given)


def _of_rebinding(function: ast.FunctionDef, name: str) -> Iterator[Finding]:
    for node in own_nodes(function):
        if isinstance(node, ast.Assign) and name in [getattr(t, "id", "") for t in node.targets]:
            does = f"Line {node.lineno} gives the name `{name}` a new value"
            yield node.lineno, f"{does}, which leaves the caller's list as it was. {IN_PLACE}"
            return
        if isinstance(node, ast.For) and getattr(node.iter, "id", "") == name:
            for again in bindings(node, variable := getattr(node.target, "id", "*"))[1:2]:
                does = f"Line {line_of(again)} gives the loop's variable `{variable}` a new value"
                yield line_of(again), f"{does}, which doesn't change the list."


def _of_renamed_parameters(
    call: Call, function: ast.FunctionDef, given: dict[str, str]
) -> Iterator[Finding]:
    """If the error is about the kind of value that a renamed parameter got."""
    frames, model = call.outcome.frames, call.student.assignment.functions.get(call.subject)
    code = call.student.source.split("\n")[frames[0].line - 1 : frames[0].line] if frames else []
    for name, theirs in given.items():
        value = call.before[name]
        is_involved = theirs in re.findall(r"\w+", "".join(code))
        is_named = f"'{type(value).__name__}'" in call.outcome.detail
        if model and theirs != name and is_involved and is_named:
            order = f"Arguments are given in order, so your `{theirs}` got {shown(value)}:"
            yield function.lineno, f"{order}\n{both_headings(function, model)}"
            return


def _of_code_that_ran(call: Call) -> Iterator[Finding]:
    findings, tree = findings_for(call), call.student.tree
    changes = findings.changes
    if call.ending is Ending.CRASHED:
        for name in changes.missing:
            if call.outcome.detail == f"name '{name}' is not defined":
                yield 0, f"{name} was provided. Copy it back from the file in the handout."
        # Only a None can lead to a crash at a distance.
        functions = top_functions(tree)
        for name in dict.fromkeys(frame.function for frame in call.outcome.frames):
            yield from islice(nones_used(functions[name], tree), 1) if name in functions else ()
        return
    for name in reachable(tree, call.subject):
        last = next(reversed(bindings(tree, name)), None)
        if name in changes.template.functions and isinstance(last, ast.alias):
            yield (
                last.lineno,
                f"Line {last.lineno} imports another {name}, which hides the provided one.",
            )
    for name, function in top_functions(tree).items():
        if name not in findings.idle:
            findings.idle[name] = list(islice(idle_lines(function, tree), 2))
        idle = findings.idle[name]
        if (idle or name in changes.changed) and name in call.used:
            yield from idle
            if name in changes.changed and name != call.subject:
                line, sides = changes.first_change(name)
                yield (
                    line,
                    f"It runs {name}, which isn't as it was provided (line {line}):\n{sides}",
                )
