"""Read TOML into dataclasses, naming any key or value that is wrong."""

import dataclasses
import difflib
import math
import re
import sys
import typing
from pathlib import Path
from typing import Any, Literal, TypeVar

from autograder.course.text import decode
from autograder.errors import KitError

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

T = TypeVar("T")

KINDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
    list: "a list in square brackets",
    dict: "a table",
}


def read_toml(path: Path) -> dict[str, Any]:
    try:
        text = decode(path.read_bytes())
        return tomllib.loads(text)
    except OSError as error:
        raise KitError(f"Can't read {path}: {error.strerror}.") from None
    except tomllib.TOMLDecodeError as error:
        odd = re.search("[\u2018\u2019\u201c\u201d\u00a0]", text)
        cure = f" Retype the character U+{ord(odd[0]):04X} as plain text." if odd else ""
        raise KitError(f"{path} is not valid TOML: {error}.{cure}") from None


def between(low: float, high: float, default: float) -> Any:
    """A dataclass field for a number with bounds."""
    return dataclasses.field(default=default, metadata={"bounds": (low, high)})


def fill(kind: type[T], table: Any, path: Path, prefix: str = "") -> T:
    """Build the dataclass `kind` from a table of the file at `path`."""
    _checked(table, dict, path, prefix.rstrip("."))
    fields = {field.name: field for field in dataclasses.fields(typing.cast(Any, kind))}
    values = {}
    for key, value in table.items():
        if key not in fields:
            close = difflib.get_close_matches(key, fields, n=1)
            cure = f"Did you mean `{close[0]}`?" if close else f"Use: {', '.join(fields)}."
            raise KitError(f"{path}: unknown key `{prefix}{key}`. {cure}")
        values[key] = _checked(value, fields[key].type, path, prefix + key)
        if bounds := fields[key].metadata.get("bounds"):
            low, high = bounds
            if math.isnan(value) or not low <= value <= high:
                raise KitError(f"{path}: `{prefix}{key}` must be {low} to {high}, not {value}.")
    for name, field in fields.items():
        required = field.default is field.default_factory is dataclasses.MISSING
        if required and name not in values:
            raise KitError(f"{path}: add the missing key `{prefix}{name}`.")
    return kind(**values)


def _checked(value: Any, kind: Any, path: Path, key: str) -> Any:
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return fill(kind, value, path, key + ".")
    outer, inner = typing.get_origin(kind) or kind, typing.get_args(kind)
    if outer is Literal:
        right, wanted = value in inner, "one of " + ", ".join(f'"{word}"' for word in inner)
    else:
        right, wanted = type(value) is outer or (outer, type(value)) == (float, int), KINDS[outer]
    if not right:
        raise KitError(f"{path}: `{key}` must be {wanted}, not {value!r}.")
    if inner and outer is list:
        return [_checked(item, inner[0], path, key) for item in value]
    if inner and outer is dict:
        return {name: _checked(item, inner[1], path, key) for name, item in value.items()}
    return value
