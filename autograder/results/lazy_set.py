"""A set of names that is costly to find, and that most gradings never read."""

from collections.abc import Callable, Iterable, Iterator, MutableSet
from functools import cached_property
from typing import Any


class LazySet(MutableSet[str]):
    """Calls `find` when it is first used. A copy of it is a plain set."""

    def __init__(self, find: Callable[[], Iterable[str]]) -> None:
        self._find = find

    @cached_property
    def _names(self) -> set[str]:
        return set(self._find())

    @classmethod
    def _from_iterable(cls, names: Iterable[Any]) -> set[Any]:
        return set(names)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def add(self, value: str) -> None:
        self._names.add(value)

    def discard(self, value: str) -> None:
        self._names.discard(value)

    def __getattr__(self, method: str) -> Any:
        """Those that only a real set has, such as `union`."""
        return getattr(set, method).__get__(self._names)

    def __reduce__(self) -> tuple[Any, ...]:
        return set, (self._names,)

    def __repr__(self) -> str:
        return repr(self._names)
