"""Turn a value into plain, size-capped JSON data, and back. Nothing is ever evaluated."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

MAX_ITEMS = 500_000  # ten characters of text count as one
MAX_DEPTH = 50
MAX_BITS = 400_000  # showing a longer number would take seconds
CONTAINERS = (list, tuple, dict, set, frozenset)


class Opaque:
    """Stands for a value that can't cross. It equals nothing."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text


def _from_text(module: str, name: str) -> Callable[[str], Any]:
    return lambda text: getattr(import_module(module), name).fromisoformat(text)


def _from_parts(module: str, name: str) -> Callable[[Any], Any]:
    return lambda parts: getattr(import_module(module), name)(*parts)


# By "module.class": how to take a value apart into simpler ones, and how to put it together.
KINDS: dict[str, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    "builtins.bytes": (bytes.hex, bytes.fromhex),
    "builtins.bytearray": (bytearray.hex, bytearray.fromhex),
    "builtins.complex": (lambda z: [z.real, z.imag], _from_parts("builtins", "complex")),
    "builtins.range": (lambda r: [r.start, r.stop, r.step], _from_parts("builtins", "range")),
    "collections.deque": (lambda d: [list(d), d.maxlen], _from_parts("collections", "deque")),
    "decimal.Decimal": (lambda d: [str(d)], _from_parts("decimal", "Decimal")),
    "fractions.Fraction": (
        lambda f: [f.numerator, f.denominator],
        lambda parts: import_module("fractions").Fraction(*map(int.__index__, parts)),
    ),
    "datetime.date": (lambda d: d.isoformat(), _from_text("datetime", "date")),
    "datetime.time": (lambda t: t.isoformat(), _from_text("datetime", "time")),
    "datetime.datetime": (lambda d: d.isoformat(), _from_text("datetime", "datetime")),
    "datetime.timedelta": (
        lambda t: [t.days, t.seconds, t.microseconds],
        _from_parts("datetime", "timedelta"),
    ),
}


class Packer:
    """Packs values within one allowance. Lists stay lists; other kinds become {kind: parts}."""

    def __init__(self, allowance: int = MAX_ITEMS) -> None:
        self.allowance = allowance  # items that may still be packed
        self.left_out: list[str] = []  # the descriptions that stand for what can't cross
        self._inside: list[Any] = []

    def pack(self, item: Any) -> Any:
        """Return the item as JSON data, with a description in place of what can't cross."""
        # type() and the base class's own methods can't be fooled by a subclass.
        kind = type(item)
        self.allowance -= 1
        if item is None or kind is bool or kind is float:
            return item
        if kind is int and -1_000_000_000 < item < 1_000_000_000:
            return item
        if kind is list and len(item) <= self.allowance:
            for part in item:
                if type(part) is not int or not -1_000_000_000 < part < 1_000_000_000:
                    break
            else:  # the usual value, done quickly
                self.allowance -= len(item)
                return item[:]
        if issubclass(kind, int):
            return self._number(int.__index__(item))
        if issubclass(kind, str):
            return self._text(str.__str__(item))
        base = next((base for base in CONTAINERS if issubclass(kind, base)), None)
        name = f"{kind.__module__}.{kind.__name__}"
        if base is None and not (name in KINDS and kind is _class_called(name)):
            return self.other(item)
        if any(item is outer for outer in self._inside):
            return self.opaque(f"<the {(base or kind).__name__} itself>")
        self._inside.append(item)
        try:
            return self._container(item, base) if base else self._known(item, name)
        finally:
            self._inside.pop()

    def other(self, item: Any) -> Any:
        """Pack a value that isn't plain data."""
        return self.opaque(_described(item))

    def opaque(self, text: str) -> Any:
        """Pack a description in place of a value."""
        self.allowance -= 20
        self.left_out.append(text)
        return {"opaque": text}

    def _number(self, number: int) -> Any:
        bits = number.bit_length()
        if bits < 64:
            return number
        self.allowance -= bits // 40
        if bits > MAX_BITS or self.allowance <= 0:
            return self.opaque("<a huge number>")
        return {"int": hex(number)}

    def _text(self, text: str) -> Any:
        self.allowance -= len(text) // 10
        if self.allowance <= 0 and len(text) >= 10:
            return self.opaque(f"{text[:100]!r}...")
        return text

    def _container(self, item: Any, base: Any) -> Any:
        if base.__len__(item) > max(self.allowance, 0) or len(self._inside) > MAX_DEPTH:
            return self.opaque(f"<a {base.__name__} too big to show>")
        if base is dict:  # A pair is never left out whole, or the rest would be no dictionary.
            self.allowance -= dict.__len__(item)
            return {"dict": [[self.pack(key), self.pack(value)] for key, value in dict.items(item)]}
        parts = [self.pack(part) for part in base.__iter__(item)]
        return parts if base is list else {base.__name__: parts}

    def _known(self, item: Any, name: str) -> Any:
        """Pack a value of one of the KINDS."""
        before = len(self.left_out)
        parts = self.pack(KINDS[name][0](item))
        if len(self.left_out) > before:
            return self.opaque(f"<a {type(item).__name__} that can't be shown>")
        return {name: parts}


def pack(value: Any) -> Any:
    """Return one value as JSON data."""
    return Packer().pack(value)


def unpack(data: Any) -> Any:
    """Return the value that was packed."""
    if type(data) is list:
        return [item if type(item) is int else unpack(item) for item in data]
    if type(data) is not dict:
        return data
    [(kind, parts)] = data.items()
    if kind == "opaque":
        return Opaque(str(parts))
    if kind == "int":
        return int(parts[: MAX_BITS // 4 + 3], 16)
    if kind in KINDS:
        return KINDS[kind][1](unpack(parts))
    return {"tuple": tuple, "dict": dict, "set": set, "frozenset": frozenset}[kind](unpack(parts))


def _class_called(name: str) -> object:
    module, _, own = name.partition(".")
    return getattr(sys.modules.get(module), own, None)


def _described(item: Any) -> str:
    """Return a short description of an object, which is the same in every run."""
    name = type(item).__name__[:100]
    if type(item).__module__ == "builtins":
        first, *rest = repr(item)[:150].split(" at 0x")  # an address would vary from run to run
        return first + "".join(part.lstrip("0123456789abcdefABCDEF") for part in rest)
    try:
        return f"<{name} object {item.item()!r:.50}>"  # NumPy's numbers
    except Exception:
        return f"<{name} object>"
