"""Notice when a list, dictionary or set changes, so that the tracer can say which line did it."""

from operator import is_
from types import FrameType
from typing import Any

from autograder.tracing.inside.variables import attributes, container_type, visible_variables

MOST_WATCHED = 12  # containers at one time, besides the outermost call's arguments
MOST_ITEMS = 2000  # in one container with all that it holds, and in those twelve together

Change = dict[str, Any]  # the frames and the step of the line that made it


class Watched:
    """A container, and the last change to it or to anything inside it.

    With `attribute`, just that attribute is watched, and `value` is the __dict__ that holds it.
    """

    def __init__(self, value: Any, attribute: str = "") -> None:
        self.value = value
        self.attribute = attribute
        self.last_change: Change | None = None
        self._copy()

    def has_changed(self) -> bool:
        """Return whether it has changed since this was last asked."""
        changed = self._differs_from_copy()
        if changed:
            self._copy()
        return changed

    def _differs_from_copy(self) -> bool:
        if self.attribute and self.value.get(self.attribute) is not self.root:
            return True
        for container, before in self.copies:
            now = container if type(container) is list else _items(container)
            if len(now) != len(before) or not all(map(is_, now, before)):
                return True
        return False

    def _copy(self) -> None:
        """Keep a shallow copy of each container within it, unless there is too much."""
        self.root = self.value.get(self.attribute) if self.attribute else self.value
        self.copies: list[tuple[Any, list[Any]]] = []
        self.size = 0
        queue = [self.root] if container_type(self.root) else []
        for container in queue:
            self.size += container_type(container).__len__(container) + 10
            if self.size > MOST_ITEMS:
                self.copies = []
                return
            items = _items(container)
            self.copies.append((container, items))
            queue += [item for item in items if type(item) is not int and container_type(item)]


class ChangeWatcher:
    """Watches the containers most recently passed to a function or in sight of a print."""

    def __init__(self) -> None:
        self.watched: dict[tuple[int, str], Watched] = {}  # the longest out of use comes first
        self.arguments: dict[str, Watched] = {}  # of the outermost call, by name and by position

    def watch_call(self, frame: FrameType, is_outermost: bool) -> None:
        """Watch the arguments of a call that is starting, and a method's attributes."""
        if is_outermost:
            self.arguments = {}
        code = frame.f_code
        values = frame.f_locals
        parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        for position, name in enumerate(parameters):
            watched = self._watch(values.get(name))
            if watched and is_outermost:
                self.arguments[name] = watched
                self.arguments[str(position)] = watched
        self._watch_attributes(frame)

    def newly_changed(self) -> list[Watched]:
        """Return those that have changed since this was last asked."""
        return [watched for watched in self.watched.values() if watched.has_changed()]

    def of_arguments(self) -> dict[str, Change | None]:
        """Return the last change to each argument of the outermost call, or None for none."""
        return {
            name: watched.last_change
            for name, watched in self.arguments.items()
            if watched.size <= MOST_ITEMS
        }

    def of_variables(self, frame: FrameType) -> dict[str, Change]:
        """Return the last known change to each variable of a frame, and watch them from now on."""
        variables = visible_variables(frame)
        return _last_changes({name: self._watch(value) for name, value in variables.items()})

    def of_attributes(self, frame: FrameType) -> dict[str, Change]:
        """Return the last known change to each attribute of `self` that a method names."""
        return _last_changes(self._watch_attributes(frame))

    def _watch(self, value: Any, attribute: str = "") -> Watched | None:
        if container_type(value) not in (list, dict, set):
            return None
        key = (id(value), attribute)
        watched = self.watched.pop(key, None)
        if watched is None:
            watched = Watched(value, attribute)
            self._make_room(watched)
        self.watched[key] = watched
        return watched

    def _make_room(self, new: Watched) -> None:
        arguments = self.arguments.values()
        size = new.size if new.copies else 0
        spare = [(key, each) for key, each in self.watched.items() if each not in arguments]
        for count, (key, each) in enumerate(reversed(spare), 2):
            size += each.size if each.copies else 0
            if count > MOST_WATCHED or size > MOST_ITEMS:
                del self.watched[key]

    def _watch_attributes(self, frame: FrameType) -> dict[str, Watched | None]:
        owner = frame.f_locals.get("self")
        if owner is None or container_type(owner):
            return {}
        fields = attributes(owner)
        try:
            holder = object.__getattribute__(owner, "__dict__")
        except AttributeError:  # it has __slots__
            return {}
        named = [name for name in frame.f_code.co_names if name in fields and name in holder]
        return {f"self.{name}": self._watch(holder, name) for name in named}


def _items(container: Any) -> list[Any]:
    """Return what a container holds, without calling any method of a student's subclass."""
    base = container_type(container)
    if base is dict:
        return [*dict.keys(container), *dict.values(container)]
    return list(base.__iter__(container))


def _last_changes(by_name: dict[str, Watched | None]) -> dict[str, Change]:
    return {
        name: watched.last_change
        for name, watched in by_name.items()
        if watched and watched.last_change and watched.size <= MOST_ITEMS
    }
