"""Say, in the student's terms, why an ordinary test failed."""

import ast
import re
import traceback
import unittest
from itertools import zip_longest
from pathlib import Path
from typing import Any

import pytest

from autograder.errors import KitError
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import shortened, shown, shown_apart
from autograder.feedback.signatures import definition_fault
from autograder.ordinary.asserts import COMPARISONS, Check, check_of
from autograder.ordinary.barriers import barrier
from autograder.ordinary.blame import accident, blamed
from autograder.ordinary.line import Line
from autograder.ordinary.looks import showable
from autograder.ordinary.room import TEMPORARY
from autograder.ordinary.running import RunningTest, Stopped
from autograder.ordinary.steps import FunctionCall, is_call, is_work
from autograder.ordinary.story import story
from autograder.results.sheet import Aspect, Mismatch
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.inside.serialize import Opaque
from autograder.sandbox.outcome import Outcome
from autograder.student.attempt import Attempt
from autograder.student.runs import Run
from autograder.tracing.evidence import MOST_REPLIES

NOT_RAISED = re.compile(r"DID NOT RAISE (?:<class ')?([\w.]+)|^([\w.]+) not raised")
AWAITS = re.compile(r"(?:assertRaises\w*|raises)\((?:\w+\.)*([A-Z]\w*)")
RELATED = {relation: words.strip() for relation, (_, words) in COMPARISONS.items()}
RELATED |= {"Eq": "equal to", "NotEq": "different from", "about ": "close to"}
RELATED |= {"Is": "the very same object as", "IsNot": "another object than"}
RELATED |= {"these in any order: ": "made of the same items as"}
SKIPS = (unittest.SkipTest, pytest.skip.Exception, pytest.xfail.Exception)


def verdict(running: RunningTest, error: BaseException | None) -> BaseException | None:
    """A Failure if the submission is to blame, and otherwise the error as it is."""
    found = running.verdict or error
    if isinstance(running.verdict, Failure) and running.verdict.attempt:
        running.verdict.message += story(running, running.verdict.attempt)
    elif error and not running.verdict:
        found = explained(running, error)
    if isinstance(found, Failure):
        found.message = _tidied(running, found.message)
        if running.stage.is_reference(running.student.session.submission):
            found.message += "\n" + barrier(running, error)
    return found


def explained(running: RunningTest, error: BaseException) -> BaseException:
    if _is_the_courses(running, error):
        return error
    failure = _explained(running, error)
    failure.message += _crash_of_program(failure.attempt)
    return failure


def missing_name(running: RunningTest, name: str, module: str) -> Failure:
    if module in running.broken:
        return accident(running.broken[module])
    student = running.student
    file, functions = module.replace(".", "/") + ".py", student.assignment.functions
    failure = Failure(f"{file} has nothing called {name}. Check its spelling.", "Name missing")
    if file == student.assignment.settings.file and name in functions:
        failure = (
            definition_fault(name, functions, student.tree, Outcome(Ending.MISSING)) or failure
        )
    failure.subject = name
    return failure


def _is_the_courses(running: RunningTest, error: BaseException) -> bool:
    if id(error) in running.raised:
        return False
    if isinstance(error, KitError | Failure | KeyboardInterrupt | pytest.FixtureLookupError):
        return True
    is_verdict = isinstance(error, (AssertionError, pytest.fail.Exception, *SKIPS))
    return running.ends_the_test(error) or not (running.touched or is_verdict)


def _explained(running: RunningTest, error: BaseException) -> Failure:
    attempts = running.student.attempts
    if name := _name_missed(running, error):
        starred = next(iter(running.broken), running.stage.main)
        return missing_name(running, name, running.missing.get(name, starred))
    if id(error) in running.raised:
        attempt = running.raised[id(error)][1]
        failure = accident(attempt)
        failure.message += _from_the_test(error)
        if wanted_error := _awaited(running, error):
            failure.message += f"\nThe test expects {wanted_error} here."
        failure.message += story(running, attempt) * bool(failure.evidence)
        return failure
    if check := check_of(error):
        return compared(running, check)
    text, line = _text_of(error), _line_of(running, error)
    if isinstance(error, SKIPS):
        return Failure(f"This test skipped itself, so it earns nothing: {text}", "Test skipped")
    if attempts and (wanted := NOT_RAISED.search(text)):
        name, last = (wanted[1] or wanted[2]).rpartition(".")[2], attempts[-1]
        message = f"{last.what} {_did(last)}, but it should raise {name}."
        failure = Failure(message + story(running, last), "No exception raised")
        return blamed(failure, last, Mismatch(Aspect.ENDING, name, last.ending))
    if isinstance(error, AssertionError | pytest.fail.Exception):
        message = f"This check failed: {line}\n{text}".rstrip()
    else:
        message = f"The test couldn't go on with what your code gave it, at: {line}\n"
        message += f"{type(error).__name__}: {text}"
    failure = Failure(message + story(running, None))
    return blamed(failure, culprit) if (culprit := _culprit(attempts)) else failure


def _culprit(attempts: list[Attempt], comparing: bool = False) -> Attempt | None:
    """The latest call. One that only makes or compares objects comes last, unless `comparing`."""
    calls = list(filter(is_call, reversed(attempts)))
    return next(iter(calls if comparing else [*filter(is_work, calls), *calls]), None)


def _from_the_test(error: BaseException) -> str:
    """For an error of a fake's, which the student's line only passed on."""
    modules = [f.f_globals.get("__name__", "") for f, _ in traceback.walk_tb(error.__traceback__)]
    if Line.__module__ not in modules or re.match(r"autograder\.(ordinary|sandbox)\.", modules[-1]):
        return ""
    words = (
        "\nThat error came from a function that the test gave your code, or put in place of one."
    )
    ran_out = isinstance(error, StopIteration)
    return words + " It was called more often than the test expects." * ran_out


def _crash_of_program(attempt: Attempt | None) -> str:
    """The test saw only its output. Reading past the end of input is how many a test ends one."""
    if isinstance(attempt, Run) and attempt.outcome.error not in ("", "EOFError"):
        return "\n" + attempt.accident("The program").message
    return ""


def _name_missed(running: RunningTest, error: BaseException) -> str:
    found = re.search(r"'(\w+)'(?: is not defined| from|$)", _text_of(error))
    if not (found and isinstance(error, NameError | ImportError | AttributeError)):
        return ""
    if id(error) in running.raised:
        is_module = "module" in _text_of(error) and not running.raised[id(error)][1].outcome.frames
        return found[1] if is_module and found[1] in running.missing else ""
    is_starred = isinstance(error, NameError) and running.stage.is_own_text("import *")
    return found[1] if found[1] in running.missing or is_starred else ""


def compared(running: RunningTest, check: Check) -> Failure:
    actual, expected = showable(running, check.actual), showable(running, check.expected)
    (wanted, got), alike = shown_apart(expected, actual), False
    if check.relation == "Instance":
        kinds = check.expected if type(check.expected) is tuple else [check.expected]
        names = " or ".join(getattr(kind, "__name__", str(kind)) for kind in kinds)
        wanted = COMPARISONS["Instance"][1] + names
        got = shown(actual) + f", of the class {type(check.actual).__name__}" * (actual is not None)
    elif not check.is_equality:
        words = COMPARISONS[check.relation][1] if check.relation in COMPARISONS else check.relation
        wanted, got = words + shown(expected), shown(actual)
    elif check.relation == "Is" and shown(expected) == shown(actual):
        wanted, got = "that very object, not a copy of it", shown(actual)
    elif alike := type(actual) is Opaque and shown(expected) == shown(actual):
        wanted, got = f"{shown(expected)}. They look alike, but == says no", shown(actual)
    attempt, mismatch = check.attempt, None
    last = _culprit(running.student.attempts[: check.steps], comparing=alike)
    if attempt and check.argument:
        message = f"After {attempt.what}, {check.argument} is {got}, but it should be {wanted}."
        mismatch = Mismatch(Aspect.ARGUMENT, expected, actual, check.argument)
    elif attempt:
        did, should = ("returned", "return") if is_call(attempt) else ("is", "be")
        message = f"{attempt.what} {did} {got}, but it should {should} {wanted}."
        mismatch = Mismatch(Aspect.RETURNED, expected, actual) if is_call(attempt) else None
    elif last and check.is_equality and last.printed.strip() and _is_screen(last, actual):
        attempt, mismatch = last, Mismatch(Aspect.SCREEN, expected, actual)
        message = f"{last.what}{_typing(last)} printed {got}, but it should print {wanted}."
        if type(expected) is str and _is_watched_whole(running, last):
            last.blamed_line, last.blamed_word = _wrong_place(last.printed, expected)
    elif check.rival:
        sides = f"`{shortened(check.source)}` is {got}, and `{shortened(check.rival)}` is "
        sides += wanted if check.is_equality and check.relation != "Is" else shown(expected)
        message = f"{sides}. The first should be {RELATED[check.relation]} the second."
    elif check.relation in ("In", "NotIn"):
        negation = "isn't" if check.relation == "In" else "is"
        message = (
            f"{got} {negation} in {shown(expected)}, but it should{' not' * (negation == 'is')} be."
        )
    else:
        message = f"`{shortened(check.source)}` is {got}, but it should be {wanted}."
    is_text = type(actual) is type(expected) is str
    if check.is_equality and is_text and (attempt or not check.rival):
        message += _first_difference(expected, actual)
    if check.says:
        message += f"\nThe test says: {str(check.says).strip()[:1000]}"
    failure = Failure(message + story(running, attempt, check.steps))
    if mismatch and mismatch.aspect is Aspect.RETURNED and actual is None:
        failure.mistake = failure.symptom = "Returns None"
    if culprit := attempt or last:
        return blamed(failure, culprit, mismatch)
    return failure


def _is_screen(attempt: Attempt, value: Any) -> bool:
    return type(value) is str and value.strip() == attempt.printed.strip()


def _is_watched_whole(running: RunningTest, attempt: Attempt) -> bool:
    """Whether a rerun will see just what it printed, and so count the lines as the test does."""
    if isinstance(attempt, FunctionCall):
        return True
    printers = [each for each in running.student.attempts if each.printed]
    is_short = bool(attempt.recording and attempt.recording.replies <= MOST_REPLIES)
    return printers == [attempt] and is_short and not attempt.typed


def _wrong_place(printed: str, expected: str) -> tuple[int | None, str]:
    """The first line that has the wrong text, and its first wrong word."""
    wanted = (line for line in expected.split("\n") if line.strip())
    for number, line in enumerate(printed.split("\n"), 1):
        if line.strip() and line != (right := next(wanted, "")):
            pairs = zip_longest(line.split(), right.split(), fillvalue="")
            return number, next((word for word, other in pairs if word != other), "")
    return None, ""


def _typing(attempt: Attempt) -> str:
    return (
        f", with {shortened(', '.join(map(repr, attempt.typed)))} typed," if attempt.typed else ""
    )


def _first_difference(expected: str, actual: str) -> str:
    """For text of several lines."""
    pairs = list(zip_longest(actual.split("\n"), expected.split("\n")))
    for number, pair in enumerate(pairs if len(pairs) > 2 else [], 1):
        if pair[0] != pair[1]:
            yours, wanted = ("(no such line)" if line is None else shown(line) for line in pair)
            return f"\nLine {number} differs first:\n     yours | {yours}\n  expected | {wanted}"
    return ""


def _did(attempt: Attempt) -> str:
    return (
        f"returned {shown(attempt.outcome.value)}" if attempt.ending is Ending.RETURNED else "ended"
    )


def _text_of(error: BaseException) -> str:
    try:
        return "\n".join(map(shortened, str(error).strip().split("\n")[:12]))
    except (Exception, Stopped):
        return ""


def _line_of(running: RunningTest, error: BaseException) -> str:
    """The test's own statement that raised it."""
    around = _statements(running, error)
    return shortened(ast.unparse(around[-1]).split("\n")[0]) if around else ""


def _awaited(running: RunningTest, error: BaseException) -> str:
    """The exception that the test was waiting for, when another came."""
    for statement in reversed(_statements(running, error)):
        if found := AWAITS.search(ast.unparse(statement).split("\n")[0]):
            return found[1]
    return ""


def _statements(running: RunningTest, error: BaseException) -> list[ast.stmt]:
    """Those of the test's that it was raised within, outermost first."""
    package = running.student.assignment.package
    frames = traceback.walk_tb(error.__traceback__)
    own = [(f, n) for f, n in frames if Path(f.f_code.co_filename).is_relative_to(package)]
    if not own or not (file := Path(own[-1][0].f_code.co_filename)).is_file():
        return []
    line = own[-1][1]
    nodes: list[ast.AST] = [running.stage.importer.tree(file)]
    for node in nodes:  # which grows
        nodes += [child for child in ast.iter_child_nodes(node) if _may_hold(child, line)]
    return [node for node in nodes if isinstance(node, ast.stmt)]


def _may_hold(node: Any, line: int) -> bool:
    if isinstance(node, ast.stmt):
        return node.lineno <= line <= (node.end_lineno or 0)
    return isinstance(node, ast.ExceptHandler | ast.match_case)


def _tidied(running: RunningTest, message: str) -> str:
    """Without what varies from run to run."""
    room = str(running.stage.room.path)
    for form in (room, repr(room)[1:-1]):
        message = re.sub(re.escape(form) + r"[/\\]*", "", message)
    message = re.sub(rf"{TEMPORARY}[/\\]+(test\d+[/\\]+)?", "", message)
    return re.sub(r" at 0x[0-9a-fA-F]+| id='\d+'", "", message)
