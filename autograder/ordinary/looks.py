"""Write a value so that a student can see what it holds."""

import re
from typing import Any

from autograder.feedback.formatting import shown
from autograder.ordinary.inside._live_mirrors import is_mirror
from autograder.ordinary.running import RunningTest, Stopped
from autograder.sandbox.inside.serialize import Opaque

MOST_OBJECTS = 40  # that are asked, for one value
BRACKETS: dict[type, str] = {list: "[{}]", tuple: "({})", set: "{{{}}}", dict: "{{{}}}"}


def showable(running: RunningTest, value: Any) -> Any:
    """Plain data as it is now. An object shows itself, or else its attributes."""
    copy, plain = running.names.copy(value)
    if plain:
        return copy
    try:
        return Opaque(_Writer(running).write(value, ()))
    except (Exception, Stopped):
        return copy


class _Writer:
    def __init__(self, running: RunningTest) -> None:
        self.names, self.left = running.names, MOST_OBJECTS

    def write(self, value: Any, within: tuple[int, ...]) -> str:
        copy, plain = self.names.copy(value)
        if plain:
            return shown(copy)
        if id(value) in within or self.left <= 0:
            return "..."
        kind, within = type(value), (*within, id(value))
        if kind in BRACKETS:
            parts = [self.write(part, within) for part in value]
            if kind is dict:
                pairs = zip(parts, value.values(), strict=True)
                parts = [f"{key}: {self.write(part, within)}" for key, part in pairs]
            parts = sorted(parts) if kind is set else parts
            return BRACKETS[kind].format(
                ", ".join(parts) + "," * (kind is tuple and len(parts) == 1)
            )
        self.left -= 1
        text = repr(value)
        if not (is_mirror(value) and re.fullmatch(r"<\S+ object at 0x\w+>", text)):
            return re.sub(r" at 0x\w+", "", text)
        names = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
        held = [f"{name}={self.write(getattr(value, name), within)}" for name in names[:12]]
        return f"<{kind.__name__} {'with ' + ', '.join(held) if held else 'object'}>"
