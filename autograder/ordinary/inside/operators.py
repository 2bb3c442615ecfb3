"""Keep an object of the student's from passing a check by its own operators alone.

Usually it has no say, and its contents are compared. Where it must have one, each yes is a *claim*,
which counts only if the object says no to some decoy.
"""

import builtins
from collections.abc import Callable, ItemsView, Mapping, Set
from copy import copy
from typing import Any

from autograder.ordinary.inside.proxies import is_proxy

# A test may patch any built-in, and this module has to work meanwhile.
globals()["__builtins__"] = dict(vars(builtins))

# For each operator that can make a claim: those that must all say yes to everything to void it.
# A joker may beat anything, but nothing is both before and after anything.
VOIDED_BY = {
    "__eq__": ["__eq__"],
    "__ne__": ["__ne__", "__eq__"],
    "__contains__": ["__contains__", "__eq__"],
    "__lt__": ["__lt__", "__gt__"],
    "__gt__": ["__lt__", "__gt__"],
    "__le__": ["__le__", "__ge__"],
    "__ge__": ["__le__", "__ge__"],
    "__sub__": ["__sub__"],  # assertAlmostEqual takes a difference of 0 for a yes
    "__rsub__": ["__rsub__"],
}
# Decoys are made from these. They are many, as an honest operator may lump most values together.
NUMBERS = (*range(1, 13), 97, 1000)


class Claims:
    """A test's claims. They are checked after it, since that runs student code."""

    def __init__(self, operate: Callable[..., Any]) -> None:
        self._operate = operate  # as Peer's does
        self._unchecked: list[tuple[Any, str, Any]] = []
        self._always_yes: dict[tuple[type, str, type], bool] = {}

    def note(self, proxy: Any, name: str, other: Any, answer: Any) -> None:
        """Keep an operator's answer about `other`, unless it is plainly a no."""
        if name in VOIDED_BY and answer is not False:
            self._unchecked.append((proxy, name, other))

    def has_void_claim(self) -> bool:
        """Return whether any yes since the last call came from an object that never says no."""
        while self._unchecked:
            proxy, name, other = self._unchecked.pop()
            is_void = self._says_yes_to_decoys(proxy, name, other)
            if is_void and is_proxy(other) and _hold_the_same(proxy, other):
                # Any two rocks may be equal, but a rock and a number may not.
                is_void = self._says_yes_to_decoys(proxy, name, 0)
            if is_void:
                self._unchecked.clear()
                return True
        return False

    def _says_yes_to_decoys(self, proxy: Any, name: str, other: Any) -> bool:
        key = (type(proxy), name, type(other))
        if key not in self._always_yes:
            try:
                self._always_yes[key] = all(self._agrees(proxy, name, other, n) for n in NUMBERS)
            except Exception:  # which is a way to say no
                self._always_yes[key] = False
        return self._always_yes[key]

    def _agrees(self, proxy: Any, name: str, other: Any, number: int) -> bool:
        """Return whether both an object and an altered copy of it say yes to one decoy."""
        decoy = _altered_copy(other, number) if _attributes(other) else _sample(other, number)

        def says_yes(item: Any) -> bool:
            names = VOIDED_BY[name]
            return all(_is_yes(each, self._operate(item, each, (decoy,), {})) for each in names)

        if not says_yes(proxy):
            return False
        # An empty list may well agree with anything, item by item.
        return not _attributes(proxy) or says_yes(_altered_copy(proxy, 2 * number))


def operate_on_contents(proxy: Any, name: str, args: Any) -> Any:
    """Apply an operator to what an object holds, so that the object itself has no say."""
    kind = type(proxy)
    base = _real_base(proxy)
    contents = proxy
    if base is object:
        if name == "__contains__":
            return any(part == args[0] for part in proxy)
        if issubclass(kind, Mapping):
            contents = dict(proxy.items())
        elif issubclass(kind, ItemsView):
            contents = dict(iter(proxy)).items()
        elif issubclass(kind, Set):
            contents = dict.fromkeys(proxy).keys()
        elif any(each.__name__ in ("UserList", "UserString") for each in type.mro(kind)):
            contents = proxy.data
        base = object if is_proxy(contents) else type(contents)
    method = getattr(base, name, None)
    if method is None or base is object:
        return NotImplemented
    return method(contents, *args)


def _is_yes(name: str, answer: Any) -> bool:
    if name in ("__sub__", "__rsub__"):
        return type(answer) in (int, float) and answer == 0
    return answer is not NotImplemented and bool(answer)


def _real_base(proxy: Any) -> type:
    return next(each for each in type.mro(type(proxy)) if not is_proxy(each))


def _attributes(item: Any) -> dict[str, Any]:
    """Return the attributes of an object of the student's, if they are all that it holds."""
    if is_proxy(item) and _real_base(item) is object:
        return getattr(item, "__dict__", {})
    return {}


def _hold_the_same(first: Any, second: Any) -> bool:
    try:
        return _attributes(first) == _attributes(second)
    except Exception:
        return True


def _altered_copy(proxy: Any, number: int) -> Any:
    """Return a copy of an object, with a sample in place of each attribute."""
    twin = copy(proxy)
    attributes = vars(twin)
    if attributes is vars(proxy):
        raise TypeError("it can't be copied")
    for place, name in enumerate(attributes):
        attributes[name] = _sample(attributes[name], number + place)
    return twin


def _sample(like: Any, number: int) -> Any:
    """Return a value that is made from a number, and has the type of `like` if that is plain."""
    kind = type(like)
    if kind is bool:
        return number % 2 == 0
    if kind in (float, complex, str):
        return kind(number)
    if kind in (list, tuple, set, frozenset):
        return kind(range(number))
    if kind is dict:
        return dict.fromkeys(range(number), number)
    return number
