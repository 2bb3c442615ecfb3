"""One end of the connection between the witness's tests and the student's code.

Either end may ask the other to do something with one of its objects. Numbers, text and tuples are
copied. Lists, sets and dictionaries are copied and kept in step. All else becomes a proxy.
"""

import builtins
import sys
from _thread import RLock
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from copy import copy, deepcopy
from operator import is_
from pathlib import Path
from typing import Any

from autograder.ordinary.inside import proxies
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.inside.serialize import KINDS

# A test may patch any built-in, and this module has to work meanwhile.
globals()["__builtins__"] = dict(vars(builtins))

CONTAINERS: tuple[Any, ...] = (OrderedDict, defaultdict, dict, list, set, deque, bytearray)
IMMUTABLE: tuple[Any, ...] = (int, float, complex, str, bytes, tuple, frozenset)
DATA_TYPES = (*CONTAINERS, *IMMUTABLE, Counter, bool, object, range, type(None))
TEST_LIBRARIES = {"unittest", "doctest", "pytest", "_pytest", "pluggy", "autograder"}
# These stand for two paths that differ between the two sandboxes.
BASE = "\0base\0"
PYTHON = "\0python\0"


class Refused(BaseException):
    """The witness can't confirm this test. It isn't an Exception, so few tests can catch it."""


class Name(str):
    """The name of an attribute. Unlike other text, it is never taken for a file's."""


class Peer:
    """Subclasses say what else crosses by value, and what the other end may do."""

    def __init__(self, case: Any, base: str, prefix: str) -> None:
        self.case = case
        self.base = base
        self.seconds = 1.0  # for the work between two messages
        self.actions: dict[str, Callable[..., Any]] = {
            "getattr": getattr,
            "setattr": setattr,
            "delattr": delattr,
            "dir": lambda item: tuple(dir(item)),
            "operate": _operate,
            "copy": self._copy_own,
        }
        self._prefix = prefix  # of the keys that this end makes
        self._count = 0
        self._objects: dict[str, Any] = {}  # all that both ends know, by key
        self._keys: dict[int, str] = {}  # by id
        self._contents: dict[str, list[Any]] = {}  # of each container, as both ends last saw it
        self._unsent: list[str] = []
        self._is_reading = False
        self._memos: dict[int, dict[int, Any]] = {}  # of the other end's deep copies
        self._lock = RLock()

    def ask(self, action: str, *args: Any) -> Any:
        """Have the other end do something, and serve it until it answers."""
        with self._lock:
            self.send("ask", (Name(action), args))
            kind, value = self.serve(self.case.channel.receive()["body"])
        if kind == "raise":
            raise value
        return value

    def serve(self, body: dict[str, Any]) -> tuple[str, Any]:
        """Answer the other end's requests, from `body` on, and return its first answer."""
        while True:
            self.case.start(self.seconds)
            kind, content = self._guarded(self._read, body["message"])
            if kind != "ask":
                return kind, content
            try:
                answer = "return", self.perform(*content)
            except Refused:
                raise
            except BaseException as error:
                answer = "raise", error
            self.send(*answer)
            body = self.case.channel.receive()["body"]

    def send(self, kind: str, content: Any) -> None:
        """Send a message, with all that has changed since the last one."""
        message = self._guarded(self._write, (Name(kind), content))
        self.case.send({**self.case.finish(), "ending": Ending.WAITING, "seen": {"peer": message}})

    def perform(self, action: str, args: tuple[Any, ...]) -> Any:
        """Do what the other end asks."""
        return self.actions[action](*args)

    def news(self) -> dict[str, Any]:
        """Return what the other end should know besides the message itself."""
        return {}

    def hear(self, news: dict[str, Any]) -> None:
        """Take in the other end's `news`."""

    def forget_containers(self) -> None:
        """Stop keeping plain containers in step, as each one costs time in every message."""
        for key in list(self._contents):
            if type(self._objects[key]) in DATA_TYPES:
                del self._contents[key], self._keys[id(self._objects.pop(key))]

    # What proxies call.

    def knows(self, item: Any) -> bool:
        """Return whether the other end knows this object too."""
        return id(item) in self._keys

    def operate(self, proxy: Any, name: str, args: Any, keywords: dict[str, Any]) -> Any:
        """Run a special method, such as __call__ or __len__, on the real object."""
        pairs = tuple((Name(key), value) for key, value in keywords.items())
        return self.ask("operate", proxy, Name(name), args, pairs)

    def get_attribute(self, proxy: Any, name: str) -> Any:
        """Return an attribute of the real object."""
        return self.ask("getattr", proxy, Name(name))

    def set_attribute(self, proxy: Any, name: str, value: Any) -> None:
        """Set an attribute of the real object."""
        self.ask("setattr", proxy, Name(name), value)

    def delete_attribute(self, proxy: Any, name: str) -> None:
        """Delete an attribute of the real object."""
        self.ask("delattr", proxy, Name(name))

    def class_of(self, proxy: Any) -> Any:
        """Return a proxy's __class__, which isinstance believes."""
        return type(proxy)

    def copy(self, proxy: Any, memo: dict[Any, Any] | None) -> Any:
        """Return a copy of the real object: a deep one if there is a `memo`."""
        self._count += 1
        number = None if memo is None else memo.setdefault("number at the other end", self._count)
        return self.ask("copy", proxy, number)

    # From values to JSON.

    def pack(self, item: Any) -> Any:
        """Return a value as JSON data: itself, or a list that starts with a tag."""
        kind = type(item)
        if item is None or kind is bool or kind is float:
            return item
        if kind is int:
            return item if item.bit_length() < 64 else ["int", hex(item)]
        if kind is str:
            return self.pack_text(item)
        if kind is Name:
            return item
        if id(item) in self._keys:
            return ["known", self._keys[id(item)]]
        if kind is tuple or kind is frozenset:
            return [kind.__name__, [self.pack(part) for part in item]]
        if kind is slice:
            return ["slice", self.pack((item.start, item.stop, item.step))]
        if item is NotImplemented or item is Ellipsis:
            return ["constant", repr(item)]
        if proxies.is_proxy(item):
            raise Refused("a test's own class derives from one of the student's")
        if kind in DATA_TYPES and issubclass(kind, CONTAINERS):
            return self._pack_object(item)
        return self.pack_copy(item) or self._pack_object(item)

    def pack_text(self, text: str) -> str:
        """Return text in which paths mean the same at the other end."""
        text = text.replace(self.base, BASE).replace(self.base.replace("\\", "/"), BASE)
        return text.replace(sys.executable, PYTHON)

    def pack_copy(self, item: Any) -> list[Any] | None:
        """Return a class, or a value that the other end can make for itself. Otherwise None."""
        kind = type(item)
        if issubclass(kind, type):
            return self._pack_class(item)
        name = f"{kind.__module__}.{kind.__name__}"
        if name in KINDS:
            return ["value", name, self.pack(_as_tuple(KINDS[name][0](item)))]
        if kind.__module__.startswith("pathlib") and hasattr(item, "exists"):
            return ["path", self.pack(str(item))]
        if kind.__module__ == "numpy" and hasattr(item, "tobytes") and item.dtype.kind in "biufcU":
            is_array = kind.__name__ == "ndarray"
            return ["numpy", item.dtype.str, list(item.shape), item.tobytes().hex(), is_array]
        if issubclass(kind, BaseException) and _is_standard_error(kind):
            parts = (kind, self.error_arguments(item), item.__cause__)
            return ["error", self.pack(parts)]
        return None

    def error_arguments(self, error: BaseException) -> Any:
        """Return the arguments from which the other end makes the same exception."""
        return error.__reduce__()[1]

    def introduce(self, item: Any) -> Any:
        """Note that the other end is about to get a proxy. Returns anything that it should know."""

    def _pack_class(self, kind: type) -> list[Any]:
        if id(kind) in self._keys:
            return ["known", self._keys[id(kind)]]
        if kind in DATA_TYPES:
            return ["data type", DATA_TYPES.index(kind)]
        if _is_standard_error(kind):
            known = [base for base in kind.__mro__ if _is_standard_error(base)]
            return ["error type", [[base.__module__, base.__name__] for base in known]]
        bases = [self._pack_class(base) for base in kind.__bases__]
        return ["class", self.new_key(kind), bases, proxies.describe_class(kind)]

    def _pack_object(self, item: Any) -> list[Any]:
        kind = self._pack_class(type(item))
        seed = self.pack(_seed_of(item))
        remark = None if type(item) in DATA_TYPES else self.introduce(item)
        key = self.new_key(item)
        if _base_of(item, CONTAINERS):
            self._unsent.append(key)
        return ["object", key, kind, seed, remark]

    def new_key(self, item: Any) -> str:
        """Return a key by which both ends will know an object."""
        self._count += 1
        return self.remember(f"{self._prefix}{self._count}", item)

    def remember(self, key: str, item: Any) -> str:
        """Know an object by a key, and return that."""
        if key in self._objects:
            raise KeyError(key)
        self._objects[key] = item
        self._keys[id(item)] = key
        return key

    def _write(self, content: tuple[str, Any]) -> dict[str, Any]:
        self._unsent = []
        if not self._is_reading:  # or containers that are still being filled would count as changed
            for key, before in self._contents.items():
                now = _contents_of(self._objects[key])
                if len(now) != len(before) or not all(map(is_, now, before)):
                    self._unsent.append(key)
        message = {"content": self.pack(content), "news": self.news(), "containers": []}
        for key in self._unsent:  # which grows, as containers hold others
            self._contents[key] = _contents_of(self._objects[key])
            message["containers"].append([key, [self.pack(part) for part in self._contents[key]]])
        return message

    # From JSON to values.

    def unpack(self, data: Any) -> Any:
        """Return the value that `pack` wrote at the other end. Nothing is evaluated."""
        match data:
            case str():
                return data.replace(BASE, self.base).replace(PYTHON, sys.executable)
            case None | bool() | int() | float():
                return data
            case ["known", key]:
                return self._objects[key]
            case ["tuple", parts]:
                return tuple([self.unpack(part) for part in parts])
            case ["frozenset", parts]:
                return frozenset([self.unpack(part) for part in parts])
            case ["object", key, kind, seed, remark]:
                return self._unpack_object(key, self.unpack(kind), self.unpack(seed), remark)
            case ["data type", index]:
                return DATA_TYPES[index]
            case ["class", key, bases, about]:
                kind = proxies.make_class(self, tuple(map(self.unpack, bases)), about)
                self.remember(key, kind)
                return kind
            case ["error type", names]:
                return _known_error(names)
            case ["error", parts]:
                return _new_error(*self.unpack(parts))
            case ["int", digits]:
                return int(digits, 16)
            case ["slice", parts]:
                return slice(*self.unpack(parts))
            case ["constant", name]:
                return NotImplemented if name == "NotImplemented" else Ellipsis
            case ["value", name, parts]:
                return KINDS[name][1](self.unpack(parts))
            case ["path", text]:
                return Path(self.unpack(text))
            case ["numpy", dtype, shape, digits, is_array]:
                array = __import__("numpy").frombuffer(bytearray.fromhex(digits), str(dtype))
                return array.reshape(shape) if is_array else array[0]
        raise ValueError(data)

    def meet(self, proxy: Any, remark: Any) -> None:
        """Take in what the other end's `introduce` said of a new proxy."""

    def _unpack_object(self, key: str, kind: Any, seed: Any, remark: Any) -> Any:
        if type(kind) is not proxies.ProxyClass and kind not in DATA_TYPES:
            raise TypeError(kind)
        item = _new_object(kind, seed)
        self.remember(key, item)
        if _base_of(item, CONTAINERS):
            self._contents[key] = []
        self.meet(item, remark)
        return item

    def _read(self, message: dict[str, Any]) -> Any:
        if message["news"].get("is_new_test"):
            self.forget_containers()
        was_reading = self._is_reading
        self._is_reading = True
        content = self.unpack(message["content"])
        news = {name: self.unpack(value) for name, value in message["news"].items()}
        filled = [(key, list(map(self.unpack, parts))) for key, parts in message["containers"]]
        for key, parts in reversed(filled):  # the innermost first, as a key's hash may need them
            _fill(self._objects[key], parts)
            self._contents[key] = _contents_of(self._objects[key])
        self._is_reading = was_reading
        self.hear(news)
        return content

    def _guarded(self, convert: Callable[[Any], Any], value: Any) -> Any:
        """Convert a message. After a failure the two ends may disagree, so the process ends."""
        try:
            return convert(value)
        except (Exception, Refused):
            self.case.stop(Ending.DIED)

    def _copy_own(self, item: Any, memo: int | None) -> Any:
        if memo is None:
            return copy(item)
        return deepcopy(item, self._memos.setdefault(memo, {}))


def _operate(item: Any, name: str, args: tuple[Any, ...], keywords: Any) -> Any:
    if name == "__call__":
        return item(*args, **dict(keywords))
    if isinstance(item, type):
        return getattr(type(item), name, _not_supported)(item, *args)
    return getattr(item, name)(*args)


def _not_supported(kind: type, *args: Any) -> None:
    raise TypeError(f"the class {kind.__name__} does not support that")


def _as_tuple(parts: Any) -> Any:
    return tuple(parts) if type(parts) is list else parts


def _base_of(item: Any, bases: tuple[Any, ...]) -> Any:
    kind = type(item)
    for base in bases:
        if issubclass(kind, base):
            return base
    return None


def _seed_of(item: Any) -> Any:
    """Return the part of an object that can't be filled in after it is made."""
    base = _base_of(item, (*IMMUTABLE, deque, defaultdict))
    if base is deque:
        return deque.maxlen.__get__(item)
    if base is defaultdict:
        return vars(defaultdict)["default_factory"].__get__(item)
    if base is tuple or base is frozenset:
        return tuple(base.__iter__(item))
    if base is complex:
        return complex.__add__(item, 0)
    return base.__getnewargs__(item)[0] if base else None


def _new_object(kind: Any, seed: Any) -> Any:
    # The first class that is real here decides how an object is laid out in memory.
    real: Any = next(base for base in type.mro(kind) if type(base) is not proxies.ProxyClass)
    item: Any = real.__new__(kind, seed) if real in IMMUTABLE else real.__new__(kind)
    if real is deque:
        deque.__init__(item, (), seed)
    elif real is defaultdict:
        defaultdict.__init__(item, seed)
    return item


def _contents_of(container: Any) -> list[Any]:
    """Return a container's items, or its keys and then its values, past any method of its own."""
    if type(container) is list:
        return container[:]
    if type(container) is dict:
        return [*container, *container.values()]
    base = _base_of(container, CONTAINERS)
    if issubclass(base, dict):
        return [*base.keys(container), *base.values(container)]
    return [*base.__iter__(container)]


def _fill(container: Any, parts: list[Any]) -> None:
    base = _base_of(container, CONTAINERS)
    base.clear(container)
    if issubclass(base, dict):
        half = len(parts) // 2
        for key, value in zip(parts[:half], parts[half:], strict=True):
            base.__setitem__(container, key, value)
    elif base is set:
        set.update(container, parts)
    else:
        base.extend(container, parts)


def _is_standard_error(kind: Any) -> bool:
    """Return whether a class is an exception of Python's own. unittest's would steer the run."""
    if type(kind) is proxies.ProxyClass or not issubclass(kind, BaseException):
        return False
    top = str(kind.__module__).partition(".")[0]
    is_found = getattr(sys.modules.get(kind.__module__), kind.__name__, None) is kind
    return is_found and top in sys.stdlib_module_names and top not in TEST_LIBRARIES


def _known_error(names: list[list[str]]) -> type:
    """Return the first of these classes that this process has. No module is imported for it."""
    for module, name in names:
        kind = vars(sys.modules[module]).get(name) if module in sys.modules else None
        if isinstance(kind, type) and _is_standard_error(kind):
            return kind
    raise LookupError(names)


def _new_error(kind: Any, args: Any, cause: Any) -> BaseException:
    if not _is_standard_error(kind):
        raise TypeError(kind)
    try:
        error: BaseException = kind(*args)
    except Exception:
        error = kind.__new__(kind, *args)
    error.__cause__ = cause
    return error
