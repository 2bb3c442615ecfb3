"""Runs beside the student's code: do the steps of a generated case that works with objects."""

import contextlib
import io
from types import ModuleType
from typing import Any


def try_steps(student: ModuleType, steps: list[str]) -> list[tuple[Any, list[str], str]]:
    """Return each step's value, the classes of the exception that it raised, and its output."""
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
    try:
        code = compile(step, "<step>", "eval")
    except SyntaxError:  # an assignment
        code = compile(step, "<step>", "exec")
    return eval(code, names)


def _copied(value: Any) -> Any:
    """Return plain data as it is now, since a later step may change it."""
    if isinstance(value, list):
        return [_copied(item) for item in value]
    if isinstance(value, dict):
        return {key: _copied(item) for key, item in value.items()}
    if isinstance(value, set):
        return set(value)
    return value
