"""Proxies: local classes and objects that pass each use on to the real one in another process."""

import builtins
import dataclasses
from collections import abc
from typing import Any

# A test may patch any built-in, and this module has to work meanwhile.
globals()["__builtins__"] = dict(vars(builtins))


def _dunders(words: str) -> set[str]:
    return {f"__{word}__" for word in words.split()}


ARITHMETIC = "add sub mul truediv floordiv mod divmod pow matmul and or xor lshift rshift"
BINARY = _dunders("eq ne lt le gt ge contains")
BINARY |= {f"__{prefix}{word}__" for word in ARITHMETIC.split() for prefix in ("", "r", "i")}
SPECIAL_METHODS = BINARY | _dunders(
    "call len iter next reversed getitem setitem delitem bool hash str repr format bytes fspath "
    "int float complex index round trunc floor ceil abs neg pos invert enter exit get set delete "
    "missing"
)
# Any other name like these belongs to the proxy itself, as some hand out memory or run code.
REMOTE_DUNDERS = _dunders(
    "name qualname doc module dict annotations defaults slots members match_args all init"
)
COLLECTION_TYPES = ("Mapping", "MutableMapping", "Set", "Sequence", "KeysView", "ItemsView")


def is_proxy(item: Any) -> bool:
    """Return whether an object or a class stands for one in the other process."""
    return type(item) is ProxyClass or type(type(item)) is ProxyClass


def is_remote_name(name: str) -> bool:
    """Return whether a proxy asks the real object for an attribute of this name."""
    is_dunder = name.startswith("__") and name.endswith("__")
    return not is_dunder or name in REMOTE_DUNDERS


def peer_of(proxy: Any) -> Any:
    """Return the connection that a proxy belongs to."""
    kind = proxy if type(proxy) is ProxyClass else type(proxy)
    return type.__getattribute__(kind, "__peer__")


def _forwarded(name: str) -> Any:
    def method(proxy: Any, /, *args: Any, **keywords: Any) -> Any:
        return peer_of(proxy).operate(proxy, name, args, keywords)

    return method


def _set_attribute(proxy: Any, name: str, value: Any) -> None:
    if is_remote_name(name) or name in SPECIAL_METHODS:
        peer_of(proxy).set_attribute(proxy, name, value)
    elif type(proxy) is ProxyClass:
        type.__setattr__(proxy, name, value)
    else:
        object.__setattr__(proxy, name, value)


def _delete_attribute(proxy: Any, name: str) -> None:
    peer_of(proxy).delete_attribute(proxy, name)


def _get_attribute(proxy: Any, name: str) -> Any:
    if name == "__class__":
        return peer_of(proxy).class_of(proxy)
    if is_remote_name(name):
        return peer_of(proxy).get_attribute(proxy, name)
    return object.__getattribute__(proxy, name)


class ProxyClass(type):
    """The class of a class that stands for a remote one."""

    def __getattribute__(cls, name: str) -> Any:
        is_described = name in ("__name__", "__qualname__", "__module__", "mro")
        if is_described or not is_remote_name(name) or not peer_of(cls).knows(cls):
            return type.__getattribute__(cls, name)
        return peer_of(cls).get_attribute(cls, name)

    def __bool__(cls) -> bool:
        return True

    __setattr__ = _set_attribute
    __delattr__ = _delete_attribute
    __call__ = _forwarded("__call__")
    # For enums.
    __iter__ = _forwarded("__iter__")
    __len__ = _forwarded("__len__")
    __getitem__ = _forwarded("__getitem__")


def describe_class(kind: type) -> dict[str, Any]:
    """Return what the other process needs to make a proxy for a class, apart from its bases."""
    namespace = vars(kind)
    defined = [name for name in namespace if name in SPECIAL_METHODS]
    return {
        "name": kind.__name__,
        "module": str(kind.__module__),
        "methods": [name for name in defined if namespace[name] is not None],
        "disabled": [name for name in defined if namespace[name] is None],
        "collections": [name for name in COLLECTION_TYPES if issubclass(kind, getattr(abc, name))],
        "fields": [name for name in namespace.get("__dataclass_fields__", ()) if name[0] != "_"],
    }


def make_class(peer: Any, bases: tuple[type, ...], about: dict[str, Any]) -> type:
    """Return a proxy for the class that `about` describes. Nothing in that is trusted."""
    namespace = {
        "__peer__": peer,
        "__module__": str(about["module"]),
        "__getattribute__": _get_attribute,
        "__setattr__": _set_attribute,
        "__delattr__": _delete_attribute,
        "__dir__": lambda proxy: peer.ask("dir", proxy),
        "__copy__": lambda proxy: peer.copy(proxy, None),
        "__deepcopy__": lambda proxy, memo: peer.copy(proxy, memo),
    }
    for name in SPECIAL_METHODS.intersection([*about["methods"], "__str__", "__repr__"]):
        namespace[name] = _forwarded(name)
    for name in SPECIAL_METHODS.intersection(about["disabled"]):
        namespace[name] = None
    if about["fields"]:
        namespace["__dataclass_fields__"] = _dataclass_fields(about["fields"])
    kind = ProxyClass(str(about["name"]), bases, namespace)
    for name in COLLECTION_TYPES:
        if name in about["collections"]:
            getattr(abc, name).register(kind)
    return kind


def _dataclass_fields(names: list[str]) -> Any:
    """Return what the functions of `dataclasses` look for on a class."""
    body = {"__annotations__": dict.fromkeys(map(str, names), object), "__doc__": "Fields"}
    # With no methods to write, no code is made from the names.
    model: Any = dataclasses.dataclass(type("Fields", (), body), init=False, repr=False, eq=False)
    return vars(model)["__dataclass_fields__"]
