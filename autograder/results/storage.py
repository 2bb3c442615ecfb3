"""Save a score sheet as JSON, and read it back."""

import dataclasses
import json
import types
import typing
from enum import Enum
from typing import Any

from autograder.errors import KitError
from autograder.results.sheet import ScoreSheet

VERSION = 1


def as_json(sheet: ScoreSheet) -> str:
    return json.dumps({"version": VERSION, "sheet": dataclasses.asdict(sheet)}, default=sorted)


def from_json(text: str | bytes) -> ScoreSheet:
    """Fields that an older kit didn't write get their defaults."""
    try:
        data = json.loads(text)
        if data["version"] > VERSION:
            raise KitError("This score sheet was saved by a newer racko-kit. Upgrade to read it.")
        sheet: ScoreSheet = rebuilt(ScoreSheet, data["sheet"])
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise KitError(f"This is not a saved score sheet ({error}).") from None
    return sheet


def rebuilt(kind: Any, data: Any) -> Any:
    """JSON data as the annotation `kind` describes it."""
    outer, inner = typing.get_origin(kind), typing.get_args(kind)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        fields = [field for field in dataclasses.fields(kind) if field.name in data]
        return kind(**{field.name: rebuilt(field.type, data[field.name]) for field in fields})
    if outer in (list, set):
        return outer(rebuilt(inner[0], item) for item in data)
    if outer in (types.UnionType, typing.Union) and data is not None:
        return rebuilt(inner[0], data)
    return kind(data) if not outer and isinstance(kind, type) and issubclass(kind, Enum) else data
