"""Which object or class something is: `is`, `id`, `isinstance` and `issubclass` in a test."""

from typing import TYPE_CHECKING, Any

from autograder.ordinary.inside._live_mirrors import Mirror
from autograder.ordinary.inside._live_peer import is_copied

if TYPE_CHECKING:
    from autograder.ordinary.running import RunningTest

COPIES = (
    "A {} is copied on its way to and from student code, so `is` and id() can't tell whether two "
    "are the same object. Compare with ==, or use a list"
)
METACLASS = "type() of a student's class is the kit's own. Use isinstance(TheClass, TheMetaclass)"


def identical(running: "RunningTest | None", one: Any, other: Any) -> bool:
    """Equal numbers and texts count as one object, as Python itself may make them."""
    if one is other or not running or not running.touched:
        return one is other
    check_metaclass(running, one, other)
    kind = type(one)
    if kind is not type(other) or not is_copied(one):
        return False
    if kind not in (int, float, str, bytes):
        running.refuse_reference(COPIES.format(kind.__name__))
    return bool(one == other or (one != one and other != other))


def id_of(running: "RunningTest | None", item: Any) -> int:
    if running and running.touched and type(item) in (tuple, frozenset, str):
        running.refuse_reference(COPIES.format(type(item).__name__))
    return id(item)


def check_metaclass(running: "RunningTest", *compared: Any) -> None:
    if any(item is Mirror for item in compared):
        running.refuse_reference(METACLASS)


def is_subclass(kind: Any, wanted: Any) -> bool:
    return issubclass(kind, wanted) or _derives_by_name(kind, wanted)


def is_instance(item: Any, wanted: Any) -> bool:
    if type(item) is Mirror and any(map(_may_be_metaclass, _classes(wanted))):
        return item.__peer__.ask("instance", item, wanted) is True  # only the case knows
    return isinstance(item, wanted) or _derives_by_name(type(item), wanted)


def _derives_by_name(kind: type, wanted: Any) -> bool:
    """The case has its own Enum and ABC, so a stand-in derives from stand-ins for those."""
    if type(kind) is not Mirror:
        return False
    names = {(base.__module__, base.__qualname__) for base in kind.__mro__}
    classes = filter(_is_library, _classes(wanted))
    return any((each.__module__, each.__qualname__) in names for each in classes)


def _classes(wanted: Any) -> list[type]:
    return [c for c in (wanted if type(wanted) is tuple else [wanted]) if isinstance(c, type)]


def _may_be_metaclass(kind: type) -> bool:
    return type(kind) is Mirror or (issubclass(kind, type) and kind is not type)


def _is_library(kind: type) -> bool:
    return kind.__module__ != "builtins" and type(kind) is not Mirror


CLASS_CHECKS = {"isinstance": is_instance, "issubclass": is_subclass}
