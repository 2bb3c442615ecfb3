"""Classes whose objects stand in for the other process's, and pass on all that is done to them."""

import types
from collections import OrderedDict
from collections.abc import Callable
from typing import Any

_ARITHMETIC = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and xor or"
_ORDER = "eq ne lt le gt ge contains"
_OTHERS = (
    "call repr str format hash bool len iter next reversed getitem setitem delitem enter exit "
    "neg pos abs invert int float complex index round trunc floor ceil bytes fspath missing"
)
BINARY = {f"__{side}{name}__" for name in _ARITHMETIC.split() for side in ("", "r", "i")}
BINARY |= {f"__{name}__" for name in _ORDER.split()}
OPERATORS = BINARY | {f"__{name}__" for name in _OTHERS.split()}

# What Python itself keeps on an exception, and what is worked out here.
_RAISED = {"__traceback__", "__cause__", "__context__", "__suppress_context__", "__notes__"}
_RAISED |= {"args", "with_traceback", "add_note"}
_OWN = {"__class__", "__copy__", "__deepcopy__", "__signature__", "__peer__", "__pose__"}
_OWN_OF_CLASS = {*_OWN, "__name__", "__qualname__", "__module__", "__doc__", "__new__"}
_OWN_OF_CLASS |= {"__mro__", "__bases__", "__base__", "__dict__", "__flags__", "__subclasses__"}
_OWN_OF_CLASS |= {"__subclasscheck__", "__instancecheck__", "__subclasshook__", "mro"}
# isinstance and inspect believe an object's __class__.
_POSED: list[type] = [types.FunctionType, types.MethodType, types.GeneratorType, types.ModuleType]
_POSED += [property, staticmethod, classmethod, types.MappingProxyType]
_POSED += [type(getattr(OrderedDict(), name)()) for name in ("keys", "values", "items")]
_POSES = {kind.__name__: kind for kind in _POSED}


def _passed_on(name: str) -> Callable[..., Any]:
    return lambda cls, *args: cls.__peer__.ask("operate", cls, None, name, args)


class Mirror(type):
    """The class of every stand-in class."""

    __peer__: Any
    __pose__: Any

    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> Any:
        if "__peer__" in body:
            return super().__new__(cls, name, bases, body)
        # A `class` statement in a test. Its objects have to live where its base's do.
        peer = next(base.__peer__ for base in bases if isinstance(base, Mirror))
        body.pop("__classdictcell__", None)  # for annotations, which stay here
        body.pop("__annotate_func__", None)
        cell = body.pop("__classcell__", types.CellType())
        cell.cell_contents = peer.ask("subclass", name, bases, tuple(body.items()))
        return cell.cell_contents

    def __getattribute__(cls, name: str) -> Any:
        if name == "__dict__" and cls.__peer__.side == "t":  # a patch restores what it finds here
            return cls.__peer__.ask("globals", cls)
        if name in _OWN_OF_CLASS:
            return type.__getattribute__(cls, name)
        return cls.__peer__.get(cls, name)

    def __setattr__(cls, name: str, value: Any) -> None:
        cls.__peer__.ask("set", cls, name, value)

    def __delattr__(cls, name: str) -> None:
        cls.__peer__.ask("delete", cls, name)

    def __call__(cls, /, *args: Any, **keywords: Any) -> Any:
        if cls.__peer__.side == "s" and cls == cls.__pose__:  # the case has the real one too
            return cls.__pose__(*args, **keywords)
        return cls.__peer__.ask("call", cls, args, tuple(keywords.items()))

    def __dir__(cls) -> Any:
        return cls.__peer__.ask("dir", cls)

    def __eq__(cls, other: object) -> bool:
        if other is None or cls.__pose__ is not other:
            return cls is other
        return bool(cls.__name__ == getattr(other, "__name__", ""))  # a mock's type isn't its spec

    __hash__ = type.__hash__

    def __bool__(cls) -> bool:
        return True

    @property
    def __signature__(cls) -> Any:
        return _signature(cls)

    # For an Enum.
    __iter__, __reversed__ = _passed_on("__iter__"), _passed_on("__reversed__")
    __len__, __getitem__ = _passed_on("__len__"), _passed_on("__getitem__")
    __contains__ = _passed_on("__contains__")


def is_mirror(value: object) -> bool:
    """Whether it is a stand-in, for an object or for a class."""
    return type(value) is Mirror or type(type(value)) is Mirror


def plain_base(kind: type) -> Any:
    """The nearest class that isn't a stand-in."""
    return next(base for base in kind.__mro__ if type(base) is not Mirror)


def mirror_class(peer: Any, description: tuple[Any, ...]) -> Mirror:
    name, module, qualname, doc, bases, operators, unset, members = description
    made: list[Mirror] = []
    body: dict[str, Any] = {member: _Member(made, member) for member in members if member[0] != "_"}
    body["__init__"] = _Member(made, "__init__")
    body |= {each: _operator(made, each) for each in OPERATORS.intersection(operators)}
    body |= dict.fromkeys(OPERATORS.intersection(unset))
    if "__eq__" in body:  # or Python would take the hash away
        body.setdefault("__hash__", plain_base(bases[0]).__hash__)
    if any(issubclass(base, BaseException) for base in bases):
        body = {member: value for member, value in body.items() if member not in _RAISED}
    pose = _POSES.get(name) if module == "builtins" else None
    if pose is types.FunctionType:
        body["__get__"] = lambda self, on, _=None: (
            self if on is None else types.MethodType(self, on)
        )
    body |= {"__module__": str(module), "__qualname__": qualname, "__doc__": doc}
    made.append(Mirror(name, bases, {**body, **_COMMON, "__peer__": peer, "__pose__": pose}))
    return made[0]


class _Member:
    """What `super()` finds, in a test's subclass."""

    def __init__(self, made: list[Mirror], name: str) -> None:
        self.made, self.name = made, name

    def __get__(self, item: Any, kind: type | None = None) -> Any:
        return self.made[0].__peer__.ask("member", item, self.made[0], self.name)


def _operator(made: list[Mirror], name: str) -> Callable[..., Any]:
    def operate(self: Any, /, *args: Any, **keywords: Any) -> Any:
        peer = made[0].__peer__
        if name == "__call__":
            return peer.ask("call", self, args, tuple(keywords.items()))
        return peer.operate(self, made[0], name, args)

    return operate


def _is_own(item: Any, name: str) -> bool:
    return name in _OWN or (name in _RAISED and issubclass(type(item), BaseException))


def _delete(item: Any, name: str) -> None:
    if name in (marks := item.__peer__.marks_of(item)):
        del marks[name]
    else:
        item.__peer__.ask("delete", item, name)


def _copy(item: Any, memo: dict[Any, Any] | None = None) -> Any:
    """With a memo, deeply. The other end keeps one too, so that what was shared still is."""
    peer = item.__peer__
    if memo is None:
        made = peer.ask("copy", item)
    else:
        made, memo[peer] = peer.ask("deepcopy", item, memo.get(peer))
    peer.marks_of(made).update(peer.marks_of(item))
    return made


def _get(item: Any, name: str) -> Any:
    if name == "__class__":
        return type(item).__pose__ or type(item)
    # NumPy would follow the address that an __array_interface__ gives.
    if _is_own(item, name) or name in BINARY or name.startswith("__array"):
        return object.__getattribute__(item, name)
    return type(item).__peer__.get(item, name)


def _set(item: Any, name: str, value: Any) -> None:
    if _is_own(item, name):
        object.__setattr__(item, name, value)
    else:
        type(item).__peer__.put(item, name, value)


def _signature(item: Any) -> Any:
    import inspect

    parts, returns = item.__peer__.ask("signature", item)
    make: Any = inspect.Parameter
    parameters = [make(name, kind, **dict(more)) for name, kind, more in parts]
    return inspect.Signature(parameters, **dict(returns))


_COMMON = {
    "__getattribute__": _get,
    "__setattr__": _set,
    "__delattr__": _delete,
    "__dir__": lambda item: item.__peer__.ask("dir", item),
    "__copy__": _copy,
    "__deepcopy__": _copy,
    "__signature__": property(_signature),
}
