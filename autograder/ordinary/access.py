"""What student code may do with an object that a test has given it."""

import dataclasses
import enum
import functools
import io
import sys
import types
import unittest
from typing import Any

from autograder.ordinary.inside._live_actions import ACTIONS
from autograder.ordinary.inside._live_mirrors import OPERATORS, is_mirror

GRADERS = {"unittest", "doctest", "pytest", "_pytest", "pluggy", "autograder"}
# Their public attributes lead to frames, to globals, or to arguments that the test holds back.
SEALED = (
    *(types.FrameType, types.CodeType, types.TracebackType, types.CellType, types.ModuleType),
    *(types.CoroutineType, types.AsyncGeneratorType, functools.partial, unittest.TestCase),
)
OPEN_TO_ALL = {"__name__", "__qualname__", "__doc__", *OPERATORS}
# These only look private.
OF_RECORDS = {"__dataclass_fields__", "__match_args__", "__replace__"}
OF_TUPLES = {"_fields", "_field_defaults", "_asdict", "_replace", "_make"}
OF_ENUMS = {"_name_", "_value_", "__members__"}
OF_GENERATORS = {"send", "throw", "close"}
OF_SCREENS = {"write", "writelines", "flush"}  # capsys and doctest have streams of their own
# A mock's record of its calls is the test's evidence.
OF_MOCKS = {"method_calls", "return_value", "side_effect"}


def permits(action: str, item: Any, name: Any) -> bool:
    """`name` is that of the attribute or the operator, if the action has one."""
    if action in ("call", "copy", "deepcopy", "dir"):
        return action == "call" or not _is_sealed(item)
    if type(name) is not str:
        return False
    if action == "operate":
        return name in OPERATORS
    if action == "get" and name in OPEN_TO_ALL:
        return not isinstance(item, type) or name not in OPERATORS
    kind = item if isinstance(item, type) else type(item)
    if action == "get" and name.startswith("_"):
        if name == "__dict__":
            return not (_is_sealed(item) or isinstance(item, type))
        is_usual = name in OF_RECORDS or (name in OF_TUPLES and issubclass(kind, tuple))
        is_usual = is_usual or (name in OF_ENUMS and issubclass(kind, enum.Enum))
        return is_usual and not _is_sealed(item)
    if action not in ("get", "set", "delete") or name.startswith("_"):
        return False
    if isinstance(item, types.GeneratorType):
        return name in OF_GENERATORS
    if action == "get" and name in OF_SCREENS and isinstance(item, io.TextIOBase):
        return True
    mock = sys.modules.get("unittest.mock")
    if mock and issubclass(kind, mock.NonCallableMock):
        return name not in OF_MOCKS and not hasattr(mock.NonCallableMock, name)
    if mock and isinstance(getattr(item, "mock", None), mock.NonCallableMock):  # by autospec
        return False
    # A format string can follow any chain of attributes.
    return not (_is_sealed(item) or (issubclass(kind, str) and name.startswith("format")))


def permits_on_class(action: str, kind: Any, name: Any) -> bool:
    """For a class that student code got with type(). Changing it would change what is expected."""
    is_reading = action in ("call", "get", "operate") and name != "mro"
    return is_reading and is_tests_class(kind) and permits(action, kind, name)


def perform(action: str, args: tuple[Any, ...]) -> Any:
    """Do what is permitted. A list of an object's attributes has only those that are too."""
    item, *more = args
    if action == "dir":
        return tuple(name for name in dir(item) if permits("get", item, name))
    if action == "get" and more == ["__dict__"]:
        pairs = list(item.__dict__.items())
        return tuple(p for p in pairs if permits("get", item, p[0]) and p[0][:1] != "_")
    if action == "get" and more == ["__dataclass_fields__"]:
        if not hasattr(item, more[0]):
            raise AttributeError(more[0])
        return tuple(_described(f) for f in dataclasses.fields(item) if f.name[0] != "_")
    return ACTIONS[action](*args)


def _described(field: "dataclasses.Field[Any]") -> tuple[Any, ...]:
    options = [(name, getattr(field, name)) for name in ("init", "repr", "compare", "default")]
    kind = field.type if importable(field.type) else str(field.type)
    return field.name, kind, tuple(each for each in options if each[1] is not dataclasses.MISSING)


def is_tests_class(kind: Any) -> bool:
    """One that a test's file or its helper defines, for its data."""
    module = sys.modules.get(kind.__module__) if isinstance(kind, type) else None
    return type(module) is types.ModuleType and _is_test(module) and not _is_sealed(kind)


def pose_of(item: Any) -> Any:
    """The class that isinstance should find in the case: a mock's spec, or one of Python's own."""
    mock, kind = sys.modules.get("unittest.mock"), type(item)
    if mock and issubclass(kind, mock.NonCallableMock):
        kind = item.__class__
        if is_mirror(kind) or (kind is not type(item) and is_tests_class(kind)):
            return kind
    is_pythons = _top(kind) in sys.stdlib_module_names and importable(kind)
    return kind if is_pythons and not (_is_sealed(kind) or issubclass(kind, type)) else None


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
