"""The true answers to question 2."""

from collections.abc import Iterator
from typing import Any, get_args, get_type_hints

from .answers import CLASSES


def classes_in(annotation: Any) -> Iterator[Any]:
    yield annotation
    for inner in get_args(annotation):
        yield from classes_in(inner)


# Read from the attributes that gin.py declares, so it follows any change to the engine.
HAS_A = {
    (owner, part)
    for owner, kind in CLASSES.items()
    for annotation in get_type_hints(kind).values()
    for part in CLASSES
    if CLASSES[part] in classes_in(annotation)
}
