"""The true answers to question 2."""

from collections.abc import Iterator
from typing import Any, get_args, get_type_hints

from .answers import CLASSES


def classes_in(annotation: Any) -> Iterator[Any]:
    """Yield an annotation and all that is inside it, such as Card in list[Card]."""
    yield annotation
    for inner in get_args(annotation):
        yield from classes_in(inner)


def owners_and_parts() -> set[tuple[str, str]]:
    """Return the pairs of gin.py's classes in which an attribute of the first holds the second."""
    pairs = set()
    for owner, kind in CLASSES.items():
        for annotation in get_type_hints(kind).values():
            held = list(classes_in(annotation))
            pairs |= {(owner, part) for part in CLASSES if CLASSES[part] in held}
    return pairs


# Read from the attributes that gin.py declares, so it follows any change to the engine.
HAS_A = owners_and_parts()
