"""Runs beside the student's code: do the steps of a generated case that works with objects.

A step is one line of Python, such as `cart = Cart()`. Steps share their variables, and see the
names in the student's module. generated_cases.py calls `try_steps` to find the first step that
goes wrong, and then `last_step`, in a fresh process, to explain it.
"""

import contextlib
import io
from types import ModuleType
from typing import Any


def try_steps(student: ModuleType, steps: list[str]) -> list[tuple[Any, list[str], str]]:
    """Return each step's value, the names of its exception's class and bases, and its output."""
    names = dict(vars(student))
    results = []
    for step in steps:
        value = None
        raised = []
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            try:
                value = _copied(_do(step, names))
            except Exception as error:
                raised = [kind.__name__ for kind in type(error).__mro__]
        results.append((value, raised, printed.getvalue()))
    return results


def last_step(student: ModuleType, steps: list[str]) -> Any:
    """Do the earlier steps quietly, and then the last as if it were an ordinary call."""
    names = dict(vars(student))
    for step in steps[:-1]:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(Exception):
            _do(step, names)
    return _do(steps[-1], names)


def _do(step: str, names: dict[str, Any]) -> Any:
    """Run one step, and return its value. A statement has the value None."""
    try:
        code = compile(step, "<step>", "eval")
    except SyntaxError:  # an assignment
        code = compile(step, "<step>", "exec")
    return eval(code, names)


def _copied(value: Any) -> Any:
    """Copy lists, dictionaries and sets, since a later step may change them."""
    if isinstance(value, list):
        return [_copied(item) for item in value]
    if isinstance(value, tuple):
        return tuple(_copied(item) for item in value)
    if isinstance(value, dict):
        return {key: _copied(item) for key, item in value.items()}
    if isinstance(value, set):
        return set(value)
    return value
