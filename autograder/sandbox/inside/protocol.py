"""What the judge and a case's process say to each other, as one line of JSON at a time.

The process says READY. The judge sends an Opening, then requests. Each request gets a Reply, or
one for each of its calls. Values inside them are packed by values.py.
"""

import _json  # the part in C: the rest costs a new interpreter a twelfth of its start
from enum import Enum
from typing import Any, Literal, TypedDict

READY = b"ready"  # followed by the names of the ways out that are closed
NO_USER = b"no user"  # in place of READY: the drop from root failed


class _Reading:
    """The options that json's scanner asks its decoder for."""

    strict, parse_int, parse_float, parse_constant = True, int, float, float

    def __getattr__(self, hook: str) -> None:
        return None


def _refuse(value: object) -> None:
    raise TypeError(f"JSON can't hold a {type(value).__name__}")


_scan: Any = _json.make_scanner(_Reading())  # type: ignore[arg-type]
_write = _json.make_encoder(
    None, _refuse, _json.encode_basestring_ascii, None, ":", ",", False, False, True
)


def encode(message: object) -> str:
    return "".join(_write(message, 0))


def decode(line: str) -> Any:
    """For what the judge sends. A reply, which may be anything, is read by outcome.py."""
    return _scan(line, 0)[0]


class Ending(str, Enum):
    """How a call, a run or a step of a conversation ended.

    Example:
        if student.run().ending is Ending.TIMEOUT: ...
    """

    RETURNED = "returned"  # a function returned, or the program reached its last line
    EXITED = "exited"  # sys.exit or the like, with `status`
    CRASHED = "crashed"  # an exception: `error` and `detail`
    WAITING = "waiting"  # in a conversation, the program wants a line
    MISSING = "missing"  # there is no function of that name
    TIMEOUT = "timeout"
    MEMORY = "memory"  # `detail` may name the variable that grew
    DISK = "disk"  # its files took too much room
    FLOODED = "flooded"  # it printed too much
    STARVED = "starved"  # it kept asking for input that isn't there
    DIED = "died"  # the process vanished, or sent nonsense

    __str__ = str.__str__

    @property
    def is_limit(self) -> bool:
        """The code was stopped, so what it had done so far proves little."""
        return self in (Ending.TIMEOUT, Ending.MEMORY, Ending.DISK, Ending.FLOODED, Ending.DIED)

    @property
    def is_orderly(self) -> bool:
        """It ended by itself, without a crash."""
        return self is Ending.RETURNED or self is Ending.EXITED


class Observation(TypedDict):
    """Names the module of tools/ whose Observer watches a rerun."""

    tool: str
    options: dict[str, Any]
    slack: float  # time limits are this many times as long


class Opening(TypedDict):
    skipped: list[int]  # top-level statements to leave out of an import
    seed: int
    observe: Observation | None


class LoadRequest(TypedDict):
    do: Literal["outline", "load", "load_libraries"]
    skipped: list[int]  # in place of the Opening's, since it follows from the outline


class OneCall(TypedDict, total=False):
    args: list[Any]
    keywords: dict[str, Any]
    typed: list[str] | None  # None if it may not read


class CallRequest(TypedDict, total=False):
    do: Literal["call"]
    name: str
    calls: list[OneCall]
    seconds: float
    seed: int  # set before each call
    quick: bool  # leave the arguments out of the replies
    driver: str  # a module whose function is called instead, with the student's module first
    source: str  # the driver's, the first time
    load: bool  # if false, the driver gets the file's name in place of the module


class RunRequest(TypedDict):
    do: Literal["run"]
    args: list[str]
    typed: list[str] | None  # None for a conversation
    seconds: float
    seed: int


class Answer(TypedDict):
    line: str


class ToolRequest(TypedDict):
    """For `serve(case, body)` in a module of tools/."""

    do: Literal["tool"]
    tool: str
    body: Any


Request = LoadRequest | CallRequest | RunRequest | Answer | ToolRequest


class Reply(TypedDict, total=False):
    """The judge reads this into an Outcome, which describes the fields."""

    ending: Ending
    value: Any
    args: list[Any]
    keywords: dict[str, Any]
    pieces: list[str]
    stderr: str
    status: int
    error: str
    error_kinds: list[str]
    detail: str
    column: int
    frames: list[list[Any]]
    printer: str
    reader: str
    cpu: float
    spent: float
    last: bool
    seen: dict[str, Any]
    files: dict[str, str | None]
