"""What student code may do with an object that a test has given it."""

import functools
import io
import sys
import types
import unittest
from typing import Any

from autograder.run.inside.tools._live_mirrors import OPERATORS, is_mirror

GRADERS = {"unittest", "doctest", "pytest", "_pytest", "pluggy", "autograder"}
# Their public attributes lead to frames, to globals, or to arguments that the test holds back.
SEALED = (
    *(types.FrameType, types.CodeType, types.TracebackType, types.CellType, types.ModuleType),
    *(types.CoroutineType, types.AsyncGeneratorType, functools.partial, unittest.TestCase),
)
OPEN_TO_ALL = {"__name__", "__qualname__", "__doc__", *OPERATORS}
OF_GENERATORS = {"send", "throw", "close"}
OF_SCREENS = {"write", "writelines", "flush"}  # capsys and doctest have streams of their own
# A mock's record of its calls is the test's evidence.
OF_MOCKS = {"method_calls", "return_value", "side_effect"}


def permits(action: str, item: Any, name: Any) -> bool:
    """`name` is that of the attribute or the operator, if the action has one."""
    if action in ("call", "copy", "deepcopy"):
        return action == "call" or not _is_sealed(item)
    if type(name) is not str:
        return False
    if action == "operate":
        return name in OPERATORS
    if action == "get" and name in OPEN_TO_ALL:
        return not isinstance(item, type) or name not in OPERATORS
    if action not in ("get", "set", "delete") or name.startswith("_"):
        return False
    if isinstance(item, types.GeneratorType):
        return name in OF_GENERATORS
    if action == "get" and name in OF_SCREENS and isinstance(item, io.TextIOBase):
        return True
    kind = item if isinstance(item, type) else type(item)
    mock = sys.modules.get("unittest.mock")
    if mock and issubclass(kind, mock.NonCallableMock):
        return name not in OF_MOCKS and not hasattr(mock.NonCallableMock, name)
    if mock and isinstance(getattr(item, "mock", None), mock.NonCallableMock):  # by autospec
        return False
    # A format string can follow any chain of attributes.
    return not (_is_sealed(item) or (issubclass(kind, str) and name.startswith("format")))


def _is_sealed(item: Any) -> bool:
    kind = item if isinstance(item, type) else type(item)
    return issubclass(kind, SEALED) or (_top(kind) in GRADERS and not _is_the_tests(kind))


def _is_the_tests(kind: type) -> bool:
    return kind.__module__.startswith("autograder.assignments.")


def importable(item: Any) -> tuple[str, str] | None:
    """The module and name by which a case finds its own, if it is part of Python's library."""
    if is_mirror(item):
        return None
    if type(item) is types.ModuleType:
        file = vars(item).get("__file__") or ""
        top = item.__name__.partition(".")[0]
        is_library = "-packages" in file or (top in sys.stdlib_module_names and not _is_test(item))
        return (item.__name__, "") if is_library and top not in GRADERS else None
    kinds = (type, types.FunctionType, types.BuiltinFunctionType, types.MethodDescriptorType)
    if not issubclass(type(item), kinds):
        return None
    module = sys.modules.get(getattr(item, "__objclass__", item).__module__ or "")
    found: Any = module
    if not (module and importable(module)):
        return None
    for name in item.__qualname__.split("."):
        found = getattr(found, name, None)
    return (module.__name__, item.__qualname__) if found is item else None


def _is_test(module: types.ModuleType) -> bool:
    return type(vars(module).get("__loader__")).__module__.startswith("autograder.")


def _top(kind: type) -> str:
    return str(kind.__module__).partition(".")[0]
