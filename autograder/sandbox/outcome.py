"""What comes back from student code."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from autograder.pictures.inside.recorder import MOST_CHARACTERS
from autograder.sandbox.inside.protocol import MAX_TEXT, Ending
from autograder.sandbox.inside.serialize import unpack

MAX_PRINTED = 5_000_000  # characters; the highest output limit gives fewer, even all escaped
MAX_STDERR = 10_000
MAX_LISTED = 30  # frames, or an exception's classes


class Frame(NamedTuple):
    """A place in the student's code."""

    file: str
    line: int
    function: str


@dataclass(slots=True)
class Outcome:
    """How one call, run or step of a conversation went."""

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
    files: dict[str, Any] = field(default_factory=dict)  # that a run wrote, as Latin-1 text
    picture: str = ""  # what it drew and plotted, as JSON for `read_picture`

    @property
    def printed(self) -> str:
        """All of the output."""
        return "".join(self.pieces)

    @property
    def reads(self) -> int:
        """How many times it asked for a line."""
        return len(self.pieces) - 1


# The type that each field has in a reply. `value` may have any.
_TYPES = {name: type(value) for name, value in asdict(Outcome(Ending.DIED)).items()}
_TYPES["ending"] = str


def read_outcome(line: bytes) -> Outcome:
    """Return a reply as an Outcome. One that is malformed ends its case as DIED.

    Student code can write to the channel, so this is where every field is checked and capped.
    Only `seen` is left to the tool that asked for it.
    """
    try:
        fields = json.loads(line.decode())
        for name, value in fields.items():
            if name != "value" and type(value) is not _TYPES[name]:
                raise TypeError(name)
            if name in _READERS:
                fields[name] = _READERS[name](value)
        return Outcome(**fields)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError, ArithmeticError):
        return Outcome(Ending.DIED, last=True)


def _short_text(text: Any) -> str:
    if type(text) is not str:
        raise TypeError(text)
    return text[:MAX_TEXT]


def _seconds(seconds: float) -> float:
    if not 0 <= seconds < math.inf:
        raise ValueError(seconds)
    return seconds


def _pieces(pieces: list[Any]) -> list[str]:
    if not pieces or len("".join(pieces)) > MAX_PRINTED:
        raise ValueError("pieces")
    return pieces


def _frames(frames: list[Any]) -> list[Frame]:
    return [
        Frame(_short_text(file), int(line), _short_text(function))
        for file, line, function in frames[:MAX_LISTED]
    ]


def _files(files: dict[str, Any]) -> dict[str, str | None]:
    if any(text is not None and type(text) is not str for text in files.values()):
        raise TypeError("files")
    return files


# By field: a function that returns it as the Outcome holds it, or raises if it is malformed.
_READERS: dict[str, Callable[[Any], Any]] = {
    "ending": Ending,
    "value": unpack,
    "args": unpack,
    "keywords": lambda keywords: {name: unpack(value) for name, value in keywords.items()},
    "pieces": _pieces,
    "stderr": lambda text: text[:MAX_STDERR],
    "picture": lambda text: text[:MOST_CHARACTERS],
    "error": _short_text,
    "error_kinds": lambda names: [_short_text(name) for name in names[:MAX_LISTED]],
    "detail": _short_text,
    "printer": _short_text,
    "reader": _short_text,
    "frames": _frames,
    "cpu": _seconds,
    "spent": _seconds,
    "files": _files,
}
