"""Read what the judge needs to know from pytest's items, and from the errors that they raise."""

import dis
import inspect
import linecache
import re
import subprocess
import sys
import traceback
from collections.abc import Iterator
from types import CodeType
from typing import Any

from autograder.ordinary.inside.importer import Importer
from autograder.ordinary.inside.recorder import as_text
from autograder.sandbox.inside import stack

# What gradescope-utils' decorators leave on a function.
DECORATIONS: tuple[str, ...] = ("weight", "number", "visibility", "tags", "hide_errors")
DECORATIONS += ("leaderboard_column", "leaderboard_sort_order")
RESULTS = ("__score__", "__leaderboard_value__")


def by_key(items: list[Any]) -> dict[str, Any]:
    """Return the items by function and number of the case. An id may hold the student's values."""
    keyed = {}
    counts: dict[str, int] = {}
    for item in items:
        function = item.nodeid.partition("[")[0]
        counts[function] = counts.get(function, -1) + 1
        keyed[f"{function}#{counts[function]}"] = item
    return keyed


def describe_item(key: str, item: Any, students_modules: set[str]) -> dict[str, Any]:
    """Return a test's names and decorations."""
    function: Any = getattr(item, "function", None)
    about = {"key": key, "id": item.nodeid, "names": names_used(item)}
    about["doc"] = (inspect.getdoc(function) or "") if function else ""
    about["fixtures"] = list(getattr(item, "fixturenames", []))
    about["parameters"] = list(item.callspec.params) if hasattr(item, "callspec") else []
    unknown = [name for name in about["fixtures"] if not _is_fixture(name, item)]
    about["takes_student"] = "student" in unknown
    # unittest's runner passes over a helper such as test_compare(a, b), which pytest can't call.
    is_imported = function and function.__module__ != item.module.__name__
    is_test_file = re.search(r"(^|/)test[^/]*::|tests?\.py::", item.nodeid)
    is_beside_tests = is_imported or not is_test_file
    about["is_helper"] = bool(unknown and is_beside_tests and not about["takes_student"])
    if is_imported and function.__module__ in students_modules:  # `import *` brought it
        about["is_helper"] = True
    for name in DECORATIONS:
        value = getattr(function, f"__{name}__", None)
        if value is None and name == "visibility":
            value = getattr(getattr(item, "cls", None), "__visibility__", None)
        if name == "tags":
            value = [str(tag) for tag in value or []]
        about[name] = value if isinstance(value, int | float | list | None) else str(value)
    return about


def names_used(item: Any) -> list[str]:
    """Return the global names and attributes that a test's own function mentions."""
    names: list[str] = []
    for layer in _layers(item):
        names = getattr(layer, "__names__", None) or _names_in(getattr(layer, "__code__", None))
    return list(names)


def globals_used(item: Any) -> list[Any]:
    """Return the values of the test file's globals that a test's own function mentions."""
    namespace = vars(item.module) if getattr(item, "module", None) else {}
    if not any(type(value).__name__ == "Missing" for value in namespace.values()):
        return []
    code = [getattr(layer, "__code__", None) for layer in _layers(item)][-1]
    steps = dis.get_instructions(code) if code else []
    return [namespace.get(step.argval) for step in steps if step.opname == "LOAD_GLOBAL"]


def take_results(item: Any) -> tuple[Any, Any]:
    """Return the score and the leaderboard value that a test has set, and clear them.

    They stay on the function, where the next case would inherit them.
    """
    found: dict[str, Any] = {}
    for layer in _layers(item):
        for name in RESULTS:
            value = vars(layer).pop(name, None)
            if value is not None:
                found.setdefault(name, value if isinstance(value, str) else _number(value))
    return found.get(RESULTS[0]), found.get(RESULTS[1])


def describe_error(error: BaseException, importer: Importer) -> dict[str, Any]:
    """Return an exception's words, and the place in the tests where it was raised or passed."""
    try:
        text = str(error)[:5000]
        if isinstance(error, subprocess.CalledProcessError):
            text = as_text(error.stderr or error.output)
    except Exception:
        text = ""
    kinds = [kind.__name__ for kind in type(error).__mro__]
    about: dict[str, Any] = {"type": kinds[0], "text": importer.workspace.without_paths(text)}
    about["is_assertion"] = "AssertionError" in kinds or "Failed" in kinds
    is_tests = False
    for frame, line in traceback.walk_tb(error.__traceback__):
        path = frame.f_code.co_filename
        file = "" if stack.is_students(frame.f_code) else importer.workspace.name_of(path)
        is_tests = path.startswith("<doctest") or (
            file.endswith(".py") and file not in importer.files
        )
        if is_tests and file.endswith(".py"):
            code = importer.workspace.without_paths(linecache.getline(path, line).strip())
            about |= {"file": file, "line": line, "code": code}
    about["code"] = vars(error).get("__example__", about.get("code", ""))
    if is_tests or isinstance(error, AttributeError):
        about["missing"] = _missing_name(error, importer)
    if "ExampleFailure" in kinds:
        about["example"] = vars(error)["example"]
    if isinstance(error, getattr(sys.modules.get("autograder.api"), "Failure", ())):
        about["verdict"] = [vars(error)["mistake"], vars(error)["symptom"]]
    return about


def _missing_name(error: BaseException, importer: Importer) -> list[str]:
    """Return the module and the name, if a test looked for one that the student's file lacks."""
    main = importer.main.removesuffix(".py")
    patterns = [
        r"^module '(?P<module>[\w.]+)' has no attribute '(?P<name>\w+)'",
        r"^cannot import name '(?P<name>\w+)' from '(?P<module>[\w.]+)'",
        r"^name '(?P<name>\w+)' is not defined",  # after `import *`
    ]
    if isinstance(error, AttributeError | ImportError | NameError):
        for pattern in patterns:
            found = re.search(pattern, str(error))
            if found:
                module = found.groupdict().get("module", main)
                return [module, found["name"]] if module in importer.modules else []
    return []


def _is_fixture(name: str, item: Any) -> bool:
    """Return whether pytest can fill a test's parameter. It has no public way to ask."""
    is_given = hasattr(item, "callspec") and name in item.callspec.params
    return is_given or name == "request" or name in item._fixtureinfo.name2fixturedefs


def _layers(item: Any) -> Iterator[Any]:
    """Yield a test's function and all that it wraps. Each decorator keeps its value on its own."""
    function = getattr(item, "function", None)
    while function is not None:
        yield function
        function = getattr(function, "__wrapped__", None)


def _names_in(code: CodeType | None) -> list[str]:
    if code is None:
        return []
    names = list(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names += _names_in(constant)
    return names


def _number(value: Any) -> float | None:
    try:
        return value if type(value) is int else float(value)
    except Exception:
        return None
