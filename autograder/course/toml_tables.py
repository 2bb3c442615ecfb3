"""Read TOML into dataclasses, naming any key or value that is wrong."""

import dataclasses
import difflib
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

TYPE_NAMES = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
    list: "a list in square brackets",
    dict: "a table",
}
# Curly quotes and the no-break space, which come with text that is pasted from a document.
PASTED_CHARACTER = re.compile("[\u2018\u2019\u201c\u201d\u00a0]")


def read_toml(path: Path) -> dict[str, Any]:
    """Return a TOML file's top table. Raises KitError if it can't be read."""
    try:
        text = decode(path.read_bytes())
        return tomllib.loads(text)
    except OSError as error:
        raise KitError(f"Can't read {path}: {error.strerror}.") from None
    except tomllib.TOMLDecodeError as error:
        message = f"{path} is not valid TOML: {error}."
        if pasted := PASTED_CHARACTER.search(text):
            message += f" Retype the character U+{ord(pasted[0]):04X} as plain text."
        raise KitError(message) from None


def take_version(table: dict[str, Any], newest: int, path: Path) -> int:
    """Remove a table's `version` and return it. Raises KitError for one that the kit can't read."""
    version = table.pop("version", 1)
    if version not in range(1, newest + 1):
        cure = f"Write `version = {newest}`, or upgrade racko-kit if a newer one made this file."
        raise KitError(f"{path}: there is no version {version!r}. {cure}")
    return int(version)


def between(low: float, high: float, default: float) -> Any:
    """Return a dataclass field for a number with bounds."""
    return dataclasses.field(default=default, metadata={"bounds": (low, high)})


def fill(kind: type[T], table: Any, path: Path, prefix: str = "") -> T:
    """Build the dataclass `kind` from a table of the file at `path`.

    In messages, `prefix` stands before each key, as in "limits.seconds".
    """
    _check_type(table, dict, path, prefix.rstrip("."))
    fields = {field.name: field for field in dataclasses.fields(typing.cast(Any, kind))}
    values = {}
    for key, value in table.items():
        if key not in fields:
            close = difflib.get_close_matches(key, fields, n=1)
            cure = f"Did you mean `{close[0]}`?" if close else f"Use: {', '.join(fields)}."
            raise KitError(f"{path}: unknown key `{prefix}{key}`. {cure}")
        values[key] = _converted(value, fields[key].type, path, prefix + key)
        if "bounds" in fields[key].metadata:
            low, high = fields[key].metadata["bounds"]
            if not low <= value <= high:
                raise KitError(f"{path}: `{prefix}{key}` must be {low} to {high}, not {value}.")
    for key, field in fields.items():
        if key not in values and _is_required(field):
            raise KitError(f"{path}: add the missing key `{prefix}{key}`.")
    return kind(**values)


def _is_required(field: dataclasses.Field[Any]) -> bool:
    return field.default is dataclasses.MISSING and field.default_factory is dataclasses.MISSING


def _converted(value: Any, annotation: Any, path: Path, key: str) -> Any:
    """Return a TOML value as the type of its field. Raises KitError if it is of another type."""
    if isinstance(annotation, type) and dataclasses.is_dataclass(annotation):
        return fill(annotation, value, path, key + ".")
    origin = typing.get_origin(annotation) or annotation
    arguments = typing.get_args(annotation)
    if origin is Literal:
        if value not in arguments:
            choices = ", ".join(f'"{word}"' for word in arguments)
            raise KitError(f"{path}: `{key}` must be one of {choices}, not {value!r}.")
        return value
    _check_type(value, origin, path, key)
    if origin is list:
        return [_converted(item, arguments[0], path, key) for item in value]
    if origin is dict:
        return {name: _converted(item, arguments[1], path, key) for name, item in value.items()}
    return value


def _check_type(value: Any, wanted: type, path: Path, key: str) -> None:
    # Not isinstance, to which `true` is a whole number.
    accepted = (float, int) if wanted is float else (wanted,)
    if type(value) not in accepted:
        raise KitError(f"{path}: `{key}` must be {TYPE_NAMES[wanted]}, not {value!r}.")
