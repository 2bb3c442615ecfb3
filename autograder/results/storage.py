"""Rebuild dataclasses from the JSON that they were saved as."""

import dataclasses
import types
import typing
from enum import Enum
from typing import Any


def rebuilt(kind: Any, data: Any) -> Any:
    """Return JSON data as the type that the annotation `kind` describes."""
    outer, inner = typing.get_origin(kind), typing.get_args(kind)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        fields = [field for field in dataclasses.fields(kind) if field.name in data]
        return kind(**{field.name: rebuilt(field.type, data[field.name]) for field in fields})
    if outer in (list, set):
        return outer(rebuilt(inner[0], item) for item in data)
    if outer in (types.UnionType, typing.Union) and data is not None:
        return rebuilt(inner[0], data)  # Every union here is `X | None`.
    if not outer and isinstance(kind, type) and issubclass(kind, Enum):
        return kind(data)
    return data
