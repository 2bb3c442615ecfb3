"""Describe the student's variables briefly, without running any code of theirs."""

import re
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from types import (
    BuiltinFunctionType,
    CodeType,
    FrameType,
    FunctionType,
    MemberDescriptorType,
    ModuleType,
)
from typing import Any

from autograder.sandbox.inside.stack import is_students

MOST_VARIABLES = 40
MOST_ITEMS = 12
MOST_CHARACTERS = 70
BRACKETS: dict[Any, tuple[str, str]] = {
    list: ("[", "]"),
    tuple: ("(", ")"),
    dict: ("{", "}"),
    set: ("{", "}"),
    frozenset: ("{", "}"),
    deque: ("deque([", "])"),
}
FUNCTION_TYPES = (FunctionType, BuiltinFunctionType)
DEFINITION_TYPES = (*FUNCTION_TYPES, type, ModuleType, staticmethod, classmethod, property)
KITS_MODULE = re.compile(r"autograder\.(?!assignments\.)")
INSTALLED = re.compile(r"(site|dist)-packages|packages\.zip")

provided_files: set[str] = set()  # the course's own files, as code objects name them


def container_type(value: Any) -> Any:
    """Return the built-in container type that `value` is an instance of, or None."""
    kind = type(value)
    if kind in BRACKETS:
        return kind
    for base in BRACKETS:
        if issubclass(kind, base):
            return base
    return None


def attributes(value: Any) -> dict[str, Any]:
    """Return the fields of a named tuple, or of an object of the student's or the course's."""
    kind = type(value)
    if issubclass(kind, tuple):
        names = getattr(kind, "_fields", None)
        if type(names) is tuple:
            return dict(zip(map(str, names), tuple.__iter__(value), strict=False))
    if _is_from_a_library(kind):
        return {}
    fields = _slots_of(value)
    with suppress(AttributeError):
        fields.update(object.__getattribute__(value, "__dict__"))
    return {str(name): item for name, item in fields.items()}


def is_enum_member(fields: dict[str, Any]) -> bool:
    """Return whether these are the attributes of a member of an Enum."""
    return "_name_" in fields


def provided_repr(value: Any) -> str:
    """Return how a class of the course's own writes this object, or "" for any other."""
    method = type(value).__repr__
    if type(method) is not FunctionType or method.__code__.co_filename not in provided_files:
        return ""
    try:
        return min(repr(value), str(value), key=len)[:MOST_CHARACTERS]
    except Exception:  # it isn't set up yet
        return ""


def describe(value: Any, depth: int = 2) -> str:
    """Return about what repr would, but short, and the same in every run."""
    kind = type(value)
    if value is None or kind in (bool, float, complex, range):
        return repr(value)
    if kind is int:
        return repr(value) if value.bit_length() < 200 else "<a huge number>"
    if kind in (str, bytes):
        text = repr(value[:MOST_CHARACTERS])
        return text + "..." if len(value) > MOST_CHARACTERS else text
    if kind in FUNCTION_TYPES:
        return f"<function {value.__name__[:MOST_CHARACTERS]}>"
    if text := provided_repr(value):
        return text
    name = kind.__name__[:MOST_CHARACTERS]
    fields = attributes(value)
    if is_enum_member(fields):
        return f"{name}.{describe(fields['_name_'], 0)[1:-1]}"
    if fields:
        parts = (f"{key}={describe(item, depth - 1)}" for key, item in fields.items())
        return f"{name}({_join_first(parts, len(fields), depth)})"
    if container_type(value):
        return _describe_container(value, depth)
    return f"<{name} object>"


def visible_variables(frame: FrameType) -> dict[str, Any]:
    """Return a frame's own variables, and then the globals that its code names."""
    found = dict(frame.f_locals)
    for name in _names_used(frame.f_code):
        if name in frame.f_globals:
            found.setdefault(name, frame.f_globals[name])
    is_top_level = frame.f_code.co_name == "<module>"
    variables = {}
    for name, value in found.items():
        if type(name) is not str or not name.isidentifier() or name.startswith("__"):
            continue
        if not (is_top_level and _is_definition(value)):
            variables[name] = value
    return variables


def describe_all(frame: FrameType) -> dict[str, dict[str, Any]]:
    """Describe each variable of a frame, and each attribute that it names, as in `self.rack`."""
    values = {}
    names = _names_used(frame.f_code)
    for name, value in visible_variables(frame).items():
        if name in frame.f_globals and _is_definition(value):
            continue
        values[name] = value
        fields = attributes(value)
        values |= {f"{name}.{key}": fields[key] for key in names if key in fields}
    return {
        name: {"text": describe(value), "items": _count_items(value)}
        for name, value in islice(values.items(), MOST_VARIABLES)
    }


def _slots_of(value: Any) -> dict[str, Any]:
    """Return those of an object's __slots__ that have been set."""
    slots = {}
    for base in reversed(type(value).__mro__):
        names = vars(base).get("__slots__")
        if not isinstance(names, tuple | list):
            continue
        for name in names:
            member = vars(base).get(name)
            if type(member) is MemberDescriptorType:
                with suppress(AttributeError):
                    slots[name] = member.__get__(value)
    return slots


def _is_from_a_library(kind: type) -> bool:
    """Return whether a class is Python's, an installed package's or the kit's own."""
    for base in kind.__mro__[:-1]:
        for member in vars(base).values():
            if type(member) is FunctionType and is_students(member.__code__):
                return False
    name = str(kind.__module__)
    if name.partition(".")[0] in sys.stdlib_module_names or KITS_MODULE.match(name):
        return True
    file = str(getattr(sys.modules.get(name), "__file__", ""))
    return bool(INSTALLED.search(file))


def _is_definition(value: Any) -> bool:
    return issubclass(type(value), DEFINITION_TYPES)


def _describe_container(value: Any, depth: int) -> str:
    base = container_type(value)
    size = base.__len__(value)
    if base in (set, frozenset) and not size:
        return "set()"
    if base is dict:
        pairs = dict.items(value)
        parts = (f"{describe(key, depth - 1)}: {describe(item, depth - 1)}" for key, item in pairs)
    else:
        parts = (describe(item, depth - 1) for item in base.__iter__(value))
    inside = _join_first(parts, size, depth)
    if base is tuple and size == 1:
        inside += ","
    opening, closing = BRACKETS[base]
    return opening + inside + closing


def _join_first(parts: Iterator[str], size: int, depth: int) -> str:
    """Join as many of `size` parts as fit, with dots for the rest."""
    kept: list[str] = []
    if depth > 0:
        for part in islice(parts, MOST_ITEMS):
            if sum(map(len, kept)) + len(part) > MOST_CHARACTERS:
                break
            kept.append(part)
    if len(kept) < size:
        kept.append("...")
    return ", ".join(kept)


def _names_used(code: CodeType) -> list[str]:
    """Return the globals and attributes that code names."""
    names = list(code.co_names)
    # Before Python 3.12 a comprehension has code of its own.
    for constant in code.co_consts:
        if type(constant) is CodeType and constant.co_name.endswith("comp>"):
            names += _names_used(constant)
    return names


def _count_items(value: Any) -> int:
    """Return the length of a plain container, and 0 for anything else."""
    base = container_type(value)
    if base is None or attributes(value):
        return 0
    return int(base.__len__(value))
