"""What comes back from student code."""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from autograder.run.inside.values import unpack

ENDINGS = {
    "returned": "a function returned, or the program reached its last line",
    "exited": "sys.exit or the like, with `status`",
    "crashed": "an exception: `error` and `detail`",
    "waiting": "in a conversation, the program wants a line",
    "missing": "there is no function of that name",
    "timeout": "it used up its time",
    "memory": "it used up its memory; `detail` may name the variable",
    "flooded": "it printed too much",
    "starved": "it kept asking for input that isn't there",
    "died": "the process vanished, or sent nonsense",
    "unsandboxed": "the drop from root failed, before any student code ran",
}


class Frame(NamedTuple):
    file: str
    line: int
    function: str


@dataclass
class Outcome:
    ending: str
    value: Any = None
    args: list[Any] = field(default_factory=list)  # as they are after the call
    pieces: list[str] = field(default_factory=lambda: [""])  # the output, split at each read
    stderr: str = ""
    status: int = 0
    error: str = ""
    detail: str = ""
    column: int = 0
    frames: list[Frame] = field(default_factory=list)  # the student's own, outermost first
    used: list[str] = field(default_factory=list)  # the student's functions that ran
    printer: str = ""  # the function that printed first
    reader: str = ""  # the function that read last
    cpu: float = 0.0
    last: bool = False  # the process has ended
    seconds: float = 0.0  # the limit that it ran under

    @property
    def printed(self) -> str:
        return "".join(self.pieces)

    @property
    def reads(self) -> int:
        return len(self.pieces) - 1


_TYPES = {name: type(value) for name, value in vars(Outcome("")).items() if name != "value"}


def read_outcome(line: bytes) -> Outcome:
    """Student code can write to the channel, so nothing about a message is taken on trust."""
    try:
        fields = json.loads(line)
        for name, value in fields.items():
            if name != "value" and type(value) is not _TYPES[name]:
                raise TypeError(name)
        outcome = Outcome(**fields)
        outcome.value, outcome.args = unpack(outcome.value), unpack(outcome.args)
        outcome.frames = [Frame(str(f), int(n), str(name)) for f, n, name in outcome.frames]
        "".join(outcome.pieces + outcome.used)
        if outcome.ending in ENDINGS and outcome.pieces and outcome.cpu >= 0:
            return outcome
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError, OverflowError):
        pass
    return Outcome("died", last=True)
