"""What an instructor should know of their ordinary tests: which prove less than they seem to."""

import ast
import re
from collections import defaultdict

from autograder.course.assignment import Assignment
from autograder.course.graded_files import ordinary_files, package_files
from autograder.course.source_index import Function
from autograder.course.text import decode_python, parse
from autograder.ordinary.baseline import OrdinaryTest
from autograder.ordinary.survey import baseline_of

CHECKING_WORD = re.compile("assert|fail|raises|warns|check|expect|verify|compare|^set_", re.I)
MOST_NAMED = 6
ISOLATED = (
    "Warning: the solution passes only if each test has a process of its own, so each gets one. "
    "That is slower, and misses state that a student's code keeps by mistake."
)


def remarks_on_tests(assignment: Assignment) -> list[str]:
    """Return lines that name the tests which check nothing, and those which aren't witnessed."""
    if not ordinary_files(assignment):
        return []
    baseline = baseline_of(assignment)
    tests = baseline.tests
    functions = _functions_by_name(assignment)
    remarks = [ISOLATED] if baseline.manner.isolates else []
    idle = [test for test in tests if _checks_nothing(test, functions)]
    if idle:
        remarks.append(
            f"Warning: any code that doesn't crash passes {_named(idle)}. Add an assert."
        )
    by_reason = defaultdict(list)
    for test in tests:
        if test.unwitnessed:
            by_reason[test.unwitnessed].append(test)
    if by_reason:
        count = sum(map(len, by_reason.values()))
        remarks.append(
            f"Not witnessed ({count} of {len(tests)} tests), so code that tampers with pytest "
            "could pass them:"
        )
        remarks += [f"  {_named(some)}: {reason}." for reason, some in by_reason.items()]
    return remarks


def _named(tests: list[OrdinaryTest]) -> str:
    names = list(dict.fromkeys(test.id.partition("[")[0] for test in tests))
    more = len(names) - MOST_NAMED
    return ", ".join(names[:MOST_NAMED]) + (f" and {more} more" if more > 0 else "")


def _functions_by_name(assignment: Assignment) -> dict[str, list[tuple[str, Function]]]:
    """Return every function among the tests and their helpers, each with its file."""
    functions = defaultdict(list)
    for file, data in package_files(assignment).items():
        if file.endswith(".py"):
            for node in ast.walk(parse(decode_python(data), file)):
                if isinstance(node, Function):
                    functions[node.name].append((file, node))
    return functions


def _checks_nothing(test: OrdinaryTest, functions: dict[str, list[tuple[str, Function]]]) -> bool:
    """Return whether neither a test nor any helper that it mentions can object to an answer."""
    name = test.id.partition("[")[0].rpartition("::")[2]
    reached = [node for file, node in functions.get(name, []) if file == test.file]
    if not reached or test.weight == 0:  # it was generated, or earns nothing anyway
        return False
    for function in reached:  # which grows
        for node in ast.walk(function):
            word = (
                getattr(node, "attr", None) or getattr(node, "id", None) or getattr(node, "arg", "")
            )
            if isinstance(node, ast.Assert | ast.Raise) or CHECKING_WORD.search(word or ""):
                return False
            reached += [helper for _, helper in functions.get(word, []) if helper not in reached]
    return True
