"""All that one end can ask the other to do with an object."""

import importlib
from collections.abc import Callable
from typing import Any


def member(item: Any, owner: type | None, name: str) -> Any:
    """Looked up as Python looks up an operator: on the class, from `owner` upwards."""
    for base in (owner or type(item)).__mro__:
        if name in vars(base):
            found = vars(base)[name]
            bind = getattr(type(found), "__get__", None)
            return bind(found, item, type(item)) if bind else found
    raise TypeError(f"{type(item).__name__!r} object has no {name}")


def signature(item: Any) -> tuple[Any, ...]:
    """Its parameters, and its return annotation if it has one."""
    parts, found = [], importlib.import_module("inspect").signature(item)
    for each in found.parameters.values():
        more = [("default", each.default), ("annotation", each.annotation)]
        parts.append((each.name, int(each.kind), tuple(m for m in more if m[1] is not each.empty)))
    returns = ("return_annotation", found.return_annotation)
    return tuple(parts), () if returns[1] is found.empty else (returns,)


class _Memo:
    """What one deepcopy has copied so far. The other end can only hand it back."""

    def __init__(self) -> None:
        self._copies: dict[int, Any] = {}


def deepcopy(item: Any, memo: Any) -> tuple[Any, _Memo]:
    memo = memo if type(memo) is _Memo else _Memo()
    return importlib.import_module("copy").deepcopy(item, memo._copies), memo


ACTIONS: dict[str, Callable[..., Any]] = {
    "call": lambda function, args, keywords: function(*args, **dict(keywords)),
    "get": getattr,
    "set": setattr,
    "delete": delattr,
    "dir": lambda item: tuple(dir(item)),
    "operate": lambda item, owner, name, args: member(item, owner, name)(*args),
    "member": member,
    "signature": signature,
    "copy": lambda item: importlib.import_module("copy").copy(item),
    "deepcopy": deepcopy,
}
