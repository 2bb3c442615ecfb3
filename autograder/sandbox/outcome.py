"""What comes back from student code."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.inside.serialize import unpack

ENDINGS = frozenset(Ending)


class Frame(NamedTuple):
    file: str
    line: int
    function: str


@dataclass
class Outcome:
    ending: Ending
    value: Any = None
    args: list[Any] = field(default_factory=list)  # as they are after the call
    pieces: list[str] = field(default_factory=lambda: [""])  # the output, split at each read
    stderr: str = ""
    status: int = 0
    error: str = ""  # the exception's class
    detail: str = ""  # its message
    column: int = 0  # of a syntax error
    frames: list[Frame] = field(default_factory=list)  # the student's own, outermost first
    used: Sequence[str] = ()  # the student's functions that ran, found by a rerun when first read
    printer: str = ""  # the function that printed first
    reader: str = ""  # the function that read last
    cpu: float = 0.0
    last: bool = False  # the process has ended
    seconds: float = 0.0  # the limit that it ran under
    keywords: dict[str, Any] = field(default_factory=dict)  # like `args`
    spent: float = 0.0  # its own time, with loading and waiting
    seen: dict[str, Any] = field(default_factory=dict)  # from a tool: JSON of any shape
    error_kinds: list[str] = field(default_factory=list)  # the exception's class and its bases
    files: dict[str, Any] = field(default_factory=dict)  # that a run wrote: see tools/files.py

    @property
    def printed(self) -> str:
        return "".join(self.pieces)

    @property
    def reads(self) -> int:
        return len(self.pieces) - 1


_TYPES = {name: type(value) for name, value in vars(Outcome(Ending.DIED)).items()}
_TYPES["ending"] = str


def read_outcome(line: bytes) -> Outcome:
    """Student code can write to the channel, so nothing about a message is taken on trust."""
    try:
        fields = json.loads(line.decode())
        for name, value in fields.items():
            if name != "value" and type(value) is not _TYPES[name]:
                raise TypeError(name)
        outcome = Outcome(**fields)
        outcome.ending = Ending(outcome.ending)
        outcome.value, outcome.args = unpack(outcome.value), unpack(outcome.args)
        if outcome.keywords:
            outcome.keywords = {name: unpack(value) for name, value in outcome.keywords.items()}
        if outcome.frames:
            outcome.frames = [Frame(str(f), int(n), str(name)) for f, n, name in outcome.frames]
        "".join(outcome.pieces)
        if outcome.pieces and 0 <= outcome.cpu < math.inf and 0 <= outcome.spent < math.inf:
            return outcome
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError, ArithmeticError):
        pass
    return Outcome(Ending.DIED, last=True)
