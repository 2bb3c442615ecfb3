"""Runs in the sandbox for generated_cases.py: try several sets of calls on one program."""

import contextlib
import io
import json
from collections.abc import Callable
from functools import cache
from types import CodeType
from typing import Any

MOST_BLOCKS = 5000  # for one call
LABELLING_SUITES = 2  # the course's calls and the valid ones, which come first


class Endless(BaseException):
    """Ends a call that has run too many blocks."""


@cache
def compiled(text: str) -> CodeType:
    return compile(text, "<call>", "eval")


def caller(source: str) -> Callable[[str], Any]:
    """Return a function that makes a call on a fresh copy of an instrumented program."""
    program = compile(source, "<program>", "exec")
    blocks = 0

    def hit(line: int) -> None:
        nonlocal blocks
        blocks += 1
        if blocks > MOST_BLOCKS:
            raise Endless

    @cache
    def result(call: str) -> Any:
        nonlocal blocks
        blocks = 0
        names = {"__name__": "answer", "__hit__": hit}
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                exec(program, names)
                return eval(compiled(call), names)
        except BaseException as error:
            return error

    return result


@cache
def expectations(reference: str, suites: str) -> list[list[tuple[str, Any]]]:
    result = caller(reference)
    return [[(call, result(call)) for call in suite] for suite in json.loads(suites)]


def passes(_: str, source: str, reference: str, suites: str) -> list[bool]:
    """Return for each suite whether the program gives the reference's result for every call."""
    result = caller(source)
    verdicts = []
    for number, suite in enumerate(expectations(reference, suites)):
        if number < LABELLING_SUITES:
            verdicts.append(all(result(call) == value for call, value in suite))
        else:  # as in grading, 1 won't do for True
            verdicts.append(all(repr(result(call)) == repr(value) for call, value in suite))
    return verdicts
