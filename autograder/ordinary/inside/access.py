"""What student code may do with an object that a test has lent it.

The rules keep it from the tests' frames and globals, and so from the verdict and the answers.
"""

import builtins
import dis
import io
import sys
import types
from functools import partial
from typing import Any

from autograder.ordinary.inside.peer import TEST_LIBRARIES
from autograder.ordinary.inside.proxies import SPECIAL_METHODS

# A test may patch any built-in, and this module has to work meanwhile.
globals()["__builtins__"] = dict(vars(builtins))

# Their public attributes lead to frames, to globals, or to arguments that the test holds back.
SEALED = (types.FrameType, types.CodeType, types.TracebackType, types.CellType, types.ModuleType)
SEALED_TOO = (types.CoroutineType, types.AsyncGeneratorType, partial)
ALWAYS_READABLE = {"__name__", "__qualname__", "__doc__", "__module__"}
# These only look private.
OF_RECORDS = {"_fields", "_asdict", "_replace", "_make", "__match_args__", "__members__"}
OF_GENERATORS = {"send", "throw", "close"}
OF_STREAMS = {"write", "writelines", "flush", "read", "readline", "readlines"}
# A mock's record of its calls is the test's evidence.
OF_MOCKS = {"method_calls", "return_value", "side_effect"}
PURE_BUILTINS = {"abs", "float", "int", "len", "max", "min", "ord", "round", "str", "sum", "tuple"}
NOT_COPIED = ("COMPARE", "CONTAINS", "IMPORT", "MAKE_FUNCTION", "RAISE")


def permits(action: str, item: Any, name: Any) -> bool:
    """Return whether student code may do this. `name` is that of an attribute or a method."""
    if action in ("copy", "dir"):
        return not is_sealed(item)
    if type(name) is not str:
        return False
    if action == "operate":
        return name in SPECIAL_METHODS and (name == "__call__" or not _is_callers_own(item))
    if action != "getattr" and issubclass(type(item), type):
        return False  # changing a class would change what the test expects
    if action == "getattr" and name in ALWAYS_READABLE:
        return True
    if name.startswith("_"):
        return action == "getattr" and name in OF_RECORDS and not is_sealed(item)
    return _is_public(item, name)


def is_sealed(item: Any) -> bool:
    """Return whether an object, or a class, keeps all its attributes to itself."""
    kind = item if issubclass(type(item), type) else type(item)
    if issubclass(kind, SEALED + SEALED_TOO):
        return True
    return any(str(base.__module__).partition(".")[0] in TEST_LIBRARIES for base in kind.__mro__)


def is_self_contained(item: Any) -> bool:
    """Return whether a function needs nothing but its arguments, and so may be copied.

    One that compares is not, as its code may spell out an answer.
    """
    if type(item) is not types.FunctionType or vars(item):
        return False
    if item.__closure__ or item.__defaults__ or item.__kwdefaults__:
        return False
    for step in dis.get_instructions(item):
        uses_global = "GLOBAL" in step.opname and step.argval not in PURE_BUILTINS
        is_shadowed = "GLOBAL" in step.opname and step.argval in item.__globals__
        if uses_global or is_shadowed or step.opname.startswith(NOT_COPIED):
            return False
    return True


def _is_public(item: Any, name: str) -> bool:
    kind = item if issubclass(type(item), type) else type(item)
    if kind is types.GeneratorType:
        return name in OF_GENERATORS
    if issubclass(kind, io.TextIOBase) and name in OF_STREAMS:
        return True
    mock = sys.modules.get("unittest.mock")
    if mock and issubclass(type(item), mock.NonCallableMock):
        return name not in OF_MOCKS and not hasattr(mock.NonCallableMock, name)
    if mock and kind is types.FunctionType and hasattr(item, "mock"):  # made by autospec
        return False
    # A format string can follow any chain of attributes, and mro() leads to other classes.
    leads_elsewhere = name == "mro" or (issubclass(kind, str) and name.startswith("format"))
    return not (is_sealed(item) or leads_elsewhere)


def _is_callers_own(item: Any) -> bool:
    """Return whether an object is part of a running function, and so not even to be shown."""
    return issubclass(type(item), SEALED)
