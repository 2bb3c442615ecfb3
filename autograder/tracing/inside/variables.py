"""Put the student's variables into a few words, without running any code of theirs."""

import sys
from itertools import islice
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from autograder.sandbox.inside.stack import is_students

MOST_VARIABLES = 40
MOST_ITEMS = 12
MOST_CHARACTERS = 70
BRACKETS: dict[Any, str] = {list: "[]", tuple: "()", dict: "{}", set: "{}", frozenset: "{}"}
CODE = (type, ModuleType, FunctionType, type(len), staticmethod, classmethod, property)

provided: set[str] = set()  # the course's own files, as they are named in code objects


def container_of(value: Any) -> Any:
    """The built-in container that `value` is one of, or None."""
    kind = type(value)
    return kind if kind in BRACKETS else next((b for b in BRACKETS if issubclass(kind, b)), None)


def attributes(value: Any) -> dict[str, Any]:
    """Those of a named tuple, or of an object whose class is in the submission."""
    kind = type(value)
    if issubclass(kind, tuple) and type(names := getattr(kind, "_fields", None)) is tuple:
        return dict(zip(map(str, names), tuple.__iter__(value), strict=False))
    methods = (item for base in kind.__mro__[:-1] for item in vars(base).values())
    own = any(type(item) is FunctionType and is_students(item.__code__) for item in methods)
    module = sys.modules.get(kind.__module__)
    if not (own or getattr(module, "__spec__", True) is None):
        return {}
    try:
        return {
            str(name): item for name, item in object.__getattribute__(value, "__dict__").items()
        }
    except AttributeError:
        return {}


def as_provided(value: Any) -> str:
    """How it is written, if a class of the course's own says so."""
    method = type(value).__repr__
    if type(method) is FunctionType and method.__code__.co_filename in provided:
        try:
            return min(repr(value), str(value), key=len)[:MOST_CHARACTERS]
        except Exception:  # it isn't set up yet
            return ""
    return ""


def brief(value: Any, depth: int = 2) -> str:
    """Much as repr would write it, but short, and the same in every run."""
    kind = type(value)
    if value is None or kind in (bool, float, complex, range):
        return repr(value)
    if kind is int:
        return repr(value) if value.bit_length() < 200 else "<a huge number>"
    if kind in (str, bytes):
        return repr(value[:MOST_CHARACTERS]) + "..." * (len(value) > MOST_CHARACTERS)
    if kind in (FunctionType, type(len)):
        return f"<function {value.__name__[:MOST_CHARACTERS]}>"
    if text := as_provided(value):
        return text
    name, base = kind.__name__[:MOST_CHARACTERS], container_of(value)
    if fields := attributes(value):
        if "_name_" in fields:  # a member of an Enum
            return f"{name}.{brief(fields['_name_'], 0)[1:-1]}"
        parts = (f"{key}={brief(item, depth - 1)}" for key, item in fields.items())
        return f"{name}({_joined(parts, len(fields), depth)})"
    if base is None:
        return f"<{name} object>"
    if base is dict:
        parts = (f"{brief(k, depth - 1)}: {brief(v, depth - 1)}" for k, v in dict.items(value))
    else:
        parts = (brief(item, depth - 1) for item in base.__iter__(value))
    size, left, right = base.__len__(value), BRACKETS[base][0], BRACKETS[base][1]
    if base in (set, frozenset) and not size:
        return "set()"
    return left + _joined(parts, size, depth) + "," * (base is tuple and size == 1) + right


def _joined(parts: Any, size: int, depth: int) -> str:
    kept: list[str] = []
    for part in islice(parts, MOST_ITEMS if depth > 0 else 0):
        if sum(map(len, kept)) + len(part) > MOST_CHARACTERS:
            break
        kept.append(part)
    return ", ".join(kept + ["..."] * (len(kept) < size))


def _names(code: CodeType) -> list[str]:
    """Its globals and attributes. Before Python 3.12 a comprehension keeps its own apart."""
    inner = [c for c in code.co_consts if type(c) is CodeType and c.co_name.endswith("comp>")]
    return [*code.co_names, *(name for each in inner for name in _names(each))]


def in_sight(frame: FrameType) -> dict[str, Any]:
    """The frame's own variables, then the globals that its code names."""
    found = dict(frame.f_locals)
    for name in _names(frame.f_code):
        if name in frame.f_globals:
            found.setdefault(name, frame.f_globals[name])
    return {
        name: value
        for name, value in found.items()
        if type(name) is str and name.isidentifier() and not name.startswith("__")
        if frame.f_code.co_name != "<module>" or not issubclass(type(value), CODE)
    }


def described(frame: FrameType) -> dict[str, list[Any]]:
    """By name, such as `rack` or `self.rack`: its value in brief, and its length or else -1."""
    found: dict[str, Any] = {}
    for name, value in in_sight(frame).items():
        if name in frame.f_globals and issubclass(type(value), CODE):
            continue
        found[name] = value
        fields = attributes(value)
        found |= {f"{name}.{key}": fields[key] for key in _names(frame.f_code) if key in fields}
    kept = islice(found.items(), MOST_VARIABLES)
    return {name: [brief(value), _length(value)] for name, value in kept}


def _length(value: Any) -> int:
    base = None if attributes(value) else container_of(value)
    return int(base.__len__(value)) if base else -1
