"""Turn any value into plain, size-capped JSON data, and back."""

import re
from typing import Any

MAX_ITEMS = 20_000
MAX_DEPTH = 20
MAX_TEXT = 100_000


class Opaque:
    """Stands for a value that isn't plain data. It equals nothing."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text


def pack(value: Any) -> Any:
    """Lists stay lists; every other container becomes {kind: items}."""
    room = MAX_ITEMS
    inside: list[Any] = []

    def visit(item: Any) -> Any:
        nonlocal room
        # type() and the base class's own methods can't be fooled by a subclass.
        kind = type(item)
        room -= 1
        if item is None or kind is bool or kind is float:
            return item
        if issubclass(kind, int):
            small = int.bit_length(item) < 1000
            return int.__index__(item) if small else {"opaque": "<a huge number>"}
        if issubclass(kind, str):
            room -= str.__len__(item) // 10
            fits = str.__len__(item) <= MAX_TEXT and room > 0
            return str.__str__(item) if fits else {"opaque": repr(item[:100]) + "..."}
        base: Any = next((b for b in (list, tuple, dict, set) if issubclass(kind, b)), None)
        if base is None:
            room -= 20
            return {"opaque": _described(item)}
        if any(item is outer for outer in inside):
            return {"opaque": f"<the {base.__name__} itself>"}
        if base.__len__(item) > room or len(inside) > MAX_DEPTH:
            return {"opaque": f"<a {base.__name__} too big to show>"}
        inside.append(item)
        items = [visit(part) for part in (dict.items if base is dict else base.__iter__)(item)]
        inside.pop()
        return items if base is list else {base.__name__: items}

    # Most values are a short list of small numbers, which needs no work.
    if type(value) is list and len(value) < 100:
        for item in value:
            if type(item) is not int or not -1000 < item < 1000:
                return visit(value)
        return value
    return visit(value)


def unpack(data: Any) -> Any:
    if type(data) is list:
        return [item if type(item) is int else unpack(item) for item in data]
    if type(data) is not dict:
        return data
    [(kind, items)] = data.items()
    if kind == "opaque":
        return Opaque(str(items))
    return {"tuple": tuple, "dict": dict, "set": set}[kind](map(unpack, items))


def _described(item: Any) -> str:
    name = type(item).__name__[:100]
    if type(item).__module__ == "builtins":
        return re.sub(r" at 0x\w+", "", repr(item)[:150])  # an address would vary from run to run
    try:
        return f"<{name} object {item.item()!r:.50}>"  # NumPy's numbers
    except Exception:
        return f"<{name} object>"
