"""One end of the line between an ordinary test and student code. Both ends run this.

Numbers, text and tuples are copied. Lists, sets and dictionaries are copied too, and the two
copies are brought into step by each message. Anything else stays where it is, and the other end
gets a stand-in. Nothing is evaluated, and only the classes named here are ever made.
"""

import gc
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from functools import reduce
from itertools import chain
from operator import is_, or_
from types import GenericAlias, TracebackType
from typing import Any

from autograder.ordinary.inside import _live_arrays as arrays
from autograder.ordinary.inside._live_mirrors import (
    OPERATORS,
    Mirror,
    is_mirror,
    mirror_class,
    plain_base,
)
from autograder.sandbox.inside.serialize import KINDS, MAX_ITEMS, Packer, unpack

SHARED = (Counter, OrderedDict, defaultdict, dict, list, set, deque, bytearray)
FIXED = (int, float, str, bytes, tuple, frozenset)
BASES = (*SHARED, *FIXED, object)
VIEWERS = {name: getattr(dict, name) for name in ("keys", "values", "items")}
VIEWS = {type(view({})): name for name, view in VIEWERS.items()}
WRAPPERS: dict[Any, str] = {tuple: "tuple", frozenset: "frozenset"}
SINGLES = {"NotImplemented": NotImplemented, "Ellipsis": ..., "NoneType": type(None)}
SINGLES |= {kind.__name__: kind for kind in (*BASES, bool, complex, range, type)}
_SINGLE_NAMES = {id(value): name for name, value in SINGLES.items()}
# Raising one of their exceptions would skip a test, or pass it.
RUNNERS = {"unittest", "doctest", "bdb", "pdb"}
UNIONS = {"types.UnionType", "typing.Union", "typing._UnionGenericAlias"}
CAUSES = ("__cause__", "__context__", "__suppress_context__")
MOST_CAUSES = 10
_probe: dict[int, list[int]] = {0: []}
UNUSED = sys.getrefcount(_probe[0])


class Peer:
    """A message is {"hashes", "new", "fill", "causes", "body", "drop"}, read in that order."""

    def __init__(self, side: str) -> None:
        self.side, self.turn = side, 0
        self.objects: dict[str, Any] = {}  # all that both ends know, by key
        self.keys: dict[int, str] = {}  # by id
        self.contents: dict[str, list[Any]] = {}  # of each shared container, as last agreed
        self.hashes: dict[str, int] | None = None  # while a message is being read
        self.lent: set[str] = set()  # own objects that went as values, not just as a class of one

    def ask(self, action: str, *args: Any) -> Any:
        """Have the other end do one of `ACTIONS`."""
        raise NotImplementedError

    def get(self, item: Any, name: str) -> Any:
        return self.ask("get", item, name)

    def put(self, item: Any, name: str, value: Any) -> None:
        self.ask("set", item, name, value)

    def marks_of(self, item: Any) -> dict[str, Any]:
        """The attributes that this end has put on a stand-in, and keeps to itself."""
        return {}

    def operate(self, item: Any, owner: Mirror, name: str, args: tuple[Any, ...]) -> Any:
        if self.hashes is None:
            return self.ask("operate", item, owner, name, args)
        # A set is being filled. Nothing can be asked just now, and its items are known to differ.
        return self.hashes[self.keys[id(item)]] if name == "__hash__" else item is args[0]

    def write(self, body: tuple[Any, ...]) -> dict[str, Any]:
        self.turn += 1
        self._message: dict[str, Any] = {"new": [], "fill": [], "hashes": {}}
        self._packer, self._count = Packer(4 * MAX_ITEMS), 0
        self._unsent = [key for key in self.contents if self._has_changed(key)]
        self._message["body"] = self.pack(body)
        if body[0] == "raise" and self.side == "s":  # the test's own could tell what it expects
            self._message["causes"] = self._pack_causes(body[1])
        for key in self._unsent:  # which grows, so that depth costs no recursion
            self._message["fill"].append([key, self._pack_contents(key)])
        self._message["drop"] = list(filter(self._drop_if_unused, list(self.contents)))
        return self._message

    def read(self, message: dict[str, Any]) -> Any:
        self.hashes = message["hashes"]
        try:
            for key, kind, seed in message["new"]:
                if key in self.objects or key[0] == self.side:
                    raise KeyError(key)
                self._keep(key, self._make(self.unpack(kind), self.unpack(seed)))
            for key, items in message["fill"]:
                self._fill(
                    key, [item if type(item) is int else self.unpack(item) for item in items]
                )
            for link in message.get("causes", ()):
                error, *more = self.unpack(link)
                for name, value in zip(CAUSES, more, strict=True):
                    vars(BaseException)[name].__set__(error, value)  # on nothing but an exception
            body = self.unpack(message["body"])
        finally:
            self.hashes = None
        for key in message["drop"]:
            self._forget(key)
        return body

    def pack(self, item: Any, hashed: bool = False) -> Any:
        kind = type(item)
        if kind is str:
            if len(item) < 10:  # too short to hold a folder's name, or to count as more than one
                self._packer.allowance -= 1
                return item
            return self._packer.pack(self.text_out(item))
        if item is None or kind is int or kind is float or kind is bool:
            return self._packer.pack(item)
        if kind in WRAPPERS and self._fits(item):
            hashed = hashed or kind is frozenset
            return {WRAPPERS[kind]: [self.pack(part, hashed) for part in item]}
        if id(item) not in self.keys and (copied := self.pack_copy(item)):
            return copied[0]
        key = self.keys.get(id(item)) or self._introduce(item)
        if key[0] == self.side:
            if not _is_kept_in_step(item):
                self.lent.add(key)
            if hashed:
                self._message["hashes"][key] = hash(item)
        return {"ref": key}

    def pack_copy(self, item: Any) -> list[Any]:
        """The item packed, if it crosses as a copy or by name. Otherwise nothing."""
        kind = type(item)
        if id(item) in _SINGLE_NAMES:
            return [{"single": _SINGLE_NAMES[id(item)]}]
        if kind is TracebackType:
            return [None]
        if kind is slice:
            return [{"slice": self.pack((item.start, item.stop, item.step))}]
        if kind is GenericAlias:
            return [{"alias": self.pack((item.__origin__, item.__args__))}]
        is_union = f"{kind.__module__}.{kind.__name__}" in UNIONS
        if is_union and all(isinstance(part, type | GenericAlias) for part in item.__args__):
            return [{"union": self.pack(item.__args__)}]
        if kind in VIEWS:
            return [{"view": [VIEWS[kind], self.pack(self._viewed(item))]}]
        if kind in SHARED or kind in WRAPPERS:
            return [] if self._fits(item) else [self._packer.opaque(f"<a huge {kind.__name__}>")]
        if issubclass(kind, type):
            name = [item.__module__, item.__qualname__]
            return [{"class": name}] if known_class(*name) is item else []
        if known_class(kind.__module__, kind.__qualname__) is kind:
            if kind.__module__.startswith("pathlib"):
                return [{"path": self.text_out(str(item))}]
            return [] if issubclass(kind, BaseException) else [self._packer.pack(item)]
        if kind.__module__ == "numpy" and getattr(item, "shape", None) == ():
            return [self.pack(item.item())]
        return []

    def unpack(self, data: Any) -> Any:
        if type(data) is not dict:
            return self.text_in(data) if type(data) is str else data
        [(kind, parts)] = data.items()
        match kind:
            case "ref":
                return self.objects[parts]
            case "tuple" | "frozenset":
                return (tuple if kind == "tuple" else frozenset)(map(self.unpack, parts))
            case "single":
                return SINGLES[parts]
            case "slice":
                return slice(*self.unpack(parts))
            case "alias":
                return GenericAlias(*self.unpack(parts))
            case "union":
                return reduce(or_, self.unpack(parts))
            case "class":
                return self._class_called(*parts)
            case "path":
                from pathlib import Path

                return Path(self.text_in(parts))
            case "view":
                return VIEWERS[parts[0]](self.unpack(parts[1]))
        return unpack(data)

    def text_out(self, text: str) -> str:
        return text

    def text_in(self, text: str) -> str:
        return text

    def seed_of(self, item: Any) -> Any:
        """What a copy is made from, before it is filled."""
        base = base_of(type(item))
        if isinstance(item, BaseException):
            return item.__reduce__()[1] if type(item).__module__ == "builtins" else item.args
        if base in FIXED:
            return (frozenset(item),) if base is frozenset else base.__getnewargs__(item)
        if base is deque:
            return ((), item.maxlen)
        return (item.default_factory,) if base is defaultdict else ()

    def _viewed(self, view: Any) -> Any:
        """The dictionary behind it. Of the test's, only as much as the view shows."""
        if self.side == "s":
            return gc.get_referents(view)[0]
        if (name := VIEWS[type(view)]) == "keys":
            return dict.fromkeys(view)
        return dict(view if name == "items" else enumerate(view))

    def _pack_causes(self, first: BaseException) -> list[Any]:
        errors, links = [first], list[Any]()
        for error in errors:  # which grows
            behind = error.__cause__, error.__context__
            if len(links) < MOST_CAUSES and any(each is not None for each in behind):
                links.append(self.pack((error, *behind, error.__suppress_context__)))
                errors += [each for each in behind if each is not None]
        return links

    def _fits(self, container: Any) -> bool:
        self._packer.allowance -= 1
        return len(container) <= self._packer.allowance

    def _introduce(self, item: Any) -> str:
        if is_mirror(item):
            raise ReferenceError("This object belongs to an earlier test.")
        # Named by the turn, so that a rerun with other results still agrees on most keys.
        self._count += 1
        key = f"{self.side}{self.turn}.{self._count}"
        self._packer.allowance -= 10
        self._keep(key, item)
        if issubclass(type(item), type):
            record = [key, None, self._pack_class(item)]
        elif arrays.is_array(item):
            record = [key, "array", self.pack((item.dtype.str, item.shape))]
        else:
            record = [key, self._pack_kind(type(item)), self.pack(self.seed_of(item))]
        self._message["new"].append(record)
        if key in self.contents:
            self._unsent.append(key)
        return key

    def _pack_kind(self, kind: type) -> Any:
        """A class, without lending it."""
        if id(kind) not in self.keys and (copied := Peer.pack_copy(self, kind)):
            return copied[0]
        return {"ref": self.keys.get(id(kind)) or self._introduce(kind)}

    def _pack_class(self, kind: type) -> Any:
        usable = [b for b in kind.__bases__ if _can_derive(b) or not Peer.pack_copy(self, b)]
        defined: dict[str, Any] = {}
        for base in reversed(kind.__mro__):
            own = OPERATORS.intersection(vars(base))
            if _can_derive(base):  # a copy does these for itself
                defined = {name: value for name, value in defined.items() if name not in own}
            else:
                defined |= {name: vars(base)[name] for name in sorted(own)}
        doc = vars(kind).get("__doc__")
        names = (
            kind.__name__,
            kind.__module__,
            kind.__qualname__,
            doc if type(doc) is str else None,
        )
        operators = [name for name, value in defined.items() if value is not None]
        operators += ["__ne__"] * ("__eq__" in operators)
        unset = [name for name, value in defined.items() if value is None]
        members = [name for name in vars(kind) if type(name) is str] if self.side == "s" else []
        bases = {"tuple": [self._pack_kind(base) for base in usable or [object]]}
        lists = [{"tuple": words} for words in (operators, unset, members)]  # packed as they are
        return {"tuple": [*map(self.pack, names), bases, *lists]}

    def _make(self, kind: Any, seed: tuple[Any, ...]) -> Any:
        if kind is None:
            if not all(type(base) is Mirror or _can_derive(base) for base in seed[4]):
                raise TypeError(seed[4])
            return mirror_class(self, seed)
        if type(kind) is str:
            return arrays.blank(*seed)
        if not (type(kind) is Mirror or _can_derive(kind)):
            raise TypeError(kind)
        if issubclass(kind, BaseException):
            return _exception(kind, seed)
        base = base_of(kind)
        if base in FIXED:
            if type(seed[0]) is not base:
                raise TypeError(base)
            return base.__new__(kind, seed[0])
        item = base.__new__(kind)
        if base is deque or base is defaultdict:
            base.__init__(item, *seed)
        return item

    def _class_called(self, module: str, name: str) -> Any:
        """One that this end hasn't imported can't be what a test is waiting for."""
        if found := known_class(module, name):
            return found
        return type(name, (Exception,), {"__module__": "student"})

    def _keep(self, key: str, item: Any) -> None:
        self.objects[key], self.keys[id(item)] = item, key
        if issubclass(type(item), SHARED) or arrays.is_array(item):
            self.contents[key] = []

    def _forget(self, key: str) -> None:
        del self.contents[key], self.keys[id(self.objects.pop(key))]

    def _drop_if_unused(self, key: str) -> bool:
        """Or each message would have to look through every list of the test so far."""
        unused = sys.getrefcount(self.objects[key]) <= UNUSED and _is_kept_in_step(
            self.objects[key]
        )
        if unused:
            self._forget(key)
        return unused

    def _has_changed(self, key: str) -> bool:
        now, then = _items(self.objects[key]), self.contents[key]
        if arrays.is_array(self.objects[key]):
            return now != then
        return len(now) != len(then) or not all(map(is_, now, then))

    def _pack_contents(self, key: str) -> list[Any]:
        container = self.objects[key]
        items = self.contents[key] = _items(container)
        if issubclass(type(container), dict):
            return [self.pack(item, not n % 2) for n, item in enumerate(items)]
        if set(map(type, items)) == {int} and max(map(abs, items)).bit_length() < 64:
            self._packer.allowance -= len(items)
            return items  # the usual long list, done quickly
        hashed = issubclass(type(container), set)
        return [self.pack(item, hashed) for item in items]

    def _fill(self, key: str, items: list[Any]) -> None:
        container, _ = self.objects[key], self.contents[key]
        base = base_of(type(container))
        if arrays.is_array(container):
            arrays.fill(container, *items)
        elif issubclass(base, dict):
            base.clear(container)
            for name, value in zip(items[::2], items[1::2], strict=True):
                base.__setitem__(container, name, value)
        else:
            base.clear(container)
            (base.update if base is set else base.extend)(container, items)
        self.contents[key] = _items(container)


def base_of(kind: type) -> Any:
    return next(base for base in kind.__mro__ if type(base) is type and base in BASES)


def known_class(module: Any, name: str) -> Any:
    """A class that is the same at both ends: one of plain data, or an exception of Python's."""
    top = str(module).partition(".")[0]
    if top not in sys.stdlib_module_names or top in RUNNERS:
        return None
    if module == "io" or module in sys.modules:
        found = vars(sys.modules[module]).get(name)
        if type(found) is not Mirror and isinstance(found, type):
            is_data = f"{module}.{name}" in KINDS or (top == "pathlib" and name.endswith("Path"))
            is_error = issubclass(found, BaseException) and not name.endswith("Group")
            return found if is_data or is_error else None
    return None


def is_copied(item: Any) -> bool:
    """Whether it is plain data of which each crossing makes a new, unconnected copy."""
    kind = type(item)
    is_known = known_class(kind.__module__, kind.__qualname__) is kind
    return kind in FIXED or (
        is_known and kind not in SHARED and not isinstance(item, BaseException)
    )


def _can_derive(kind: Any) -> bool:
    if kind in BASES or kind.__module__ == "student":
        return True
    return issubclass(kind, BaseException) and known_class(kind.__module__, kind.__name__) is kind


def _is_kept_in_step(container: Any) -> bool:
    return type(container) in SHARED or arrays.is_array(container)


def _items(container: Any) -> list[Any]:
    if type(container) is list:
        return container[:]
    if arrays.is_array(container):
        return [container.tobytes()]
    base = base_of(type(container))
    return list(
        chain(*base.items(container)) if issubclass(base, dict) else base.__iter__(container)
    )


def _exception(kind: Any, args: tuple[Any, ...]) -> Any:
    base = plain_base(kind)
    error = base.__new__(kind, *args)
    if base is kind and kind.__module__ == "builtins":
        error.__init__(*args)
    else:
        BaseException.__init__(error, *args)
    return error
