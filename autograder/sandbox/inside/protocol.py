"""What the judge and a case's process say to each other, as one line of JSON at a time.

The process says READY. The judge sends an Opening, then requests. Each request gets a Reply, or
one for each of its calls. Values inside them are packed by serialize.py.
"""

import json
from enum import Enum
from typing import Any, Literal, TypedDict

READY = b"ready "  # followed by a Greeting
NO_USER = b"no user"  # in place of READY: the drop from root failed
MAY_SIGNAL = b"may signal"  # at any time: the code is doing something that could kill its process

WITH_PYTEST = "pytest"  # the argument of a starter whose servers run pytest

# From the judge to a fork server, on their control socket.
BEGUN = b"begun"  # the case has its first request and a clean folder, so start measuring it
AWAIT_EXIT = b"await exit"  # the case has closed its channel, so let it end by itself
EXIT_SECONDS = 2  # how long that may take

# In place of an exit status, for a process that the kit itself killed.
OVER_MEMORY = -1001
OVER_DISK = -1002
DID_NOT_EXIT = -1003

MAX_TEXT = 500  # characters in an exception's message, or in a name

# Objects of our own, so that a test that patches json.dumps doesn't reach them.
encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_decoder = json.JSONDecoder()


def decode(line: str) -> Any:
    """Return a message from the judge. A reply, which may be anything, is read by outcome.py."""
    return _decoder.raw_decode(line)[0]


class Setup(TypedDict):
    """All that a worker is told about its submission and its machine."""

    main: str  # the name of the student's file
    limits: dict[str, Any]  # the fields of course.settings.Limits
    disk_bytes: int  # what its folders may hold, with the files that it was given
    user: int  # the id to run as, or 0 to stay as it is
    folder: str  # the copy of the submission
    temp: str  # its temporary folder
    compiled: str  # a file in which the judge shares the compiled program, where there is no fork
    held: str  # a file in which the guard lists what it refused, but Linux would allow
    packages: list[str]  # the folders of the allowed packages
    hidden: list[str]  # folders that hold answers
    without: list[str]  # layers of confinement to leave out
    libraries: list[str]  # modules to import once for all cases
    shared_libraries: list[str]  # pytest and what it needs, if it runs in the sandbox
    helpers: list[str]  # the student's modules that have the name of a library's
    compile_first: bool  # whether the program is short enough to compile outside a case
    multiprocessing: bool  # whether the program needs /dev/shm for its locks
    renewable: bool  # whether one interpreter may serve several cases


class DebugSetup(TypedDict):
    """What `check.py --debug` asks for."""

    main: str
    folder: str
    limits: dict[str, Any]
    packages: list[str]
    sources: dict[str, str]  # of the student's files, by name
    requests: str  # a file with the Opening and the requests, one a line
    since: int  # the first reply to show; those before it only set the scene
    replies: int  # how many there are to be


class Greeting(TypedDict):
    """The ways out that are closed, by the names in protection.py."""

    enforced: list[str]
    guarded: list[str]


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
    DISK = "disk"  # its files took too much space
    FLOODED = "flooded"  # it printed too much
    STARVED = "starved"  # it kept asking for input that isn't there
    DIED = "died"  # the process vanished, or sent nonsense

    __str__ = str.__str__

    @property
    def is_limit(self) -> bool:
        """Whether the code was stopped, so that what it had done so far proves little."""
        return self in (Ending.TIMEOUT, Ending.MEMORY, Ending.DISK, Ending.FLOODED, Ending.DIED)

    @property
    def is_orderly(self) -> bool:
        """Whether the code ended by itself, without a crash."""
        return self is Ending.RETURNED or self is Ending.EXITED


class Observation(TypedDict):
    """Asks for the Observer of a tool to watch a rerun."""

    tool: str
    options: dict[str, Any]
    slack: float  # time limits are this many times as long


class Opening(TypedDict):
    """The first message to a case."""

    skipped: list[int]  # top-level statements to leave out of an import
    seed: int
    observe: Observation | None


class LoadRequest(TypedDict):
    """Compile the program, import it, or import only its libraries."""

    do: Literal["outline", "load", "load_libraries"]
    skipped: list[int]  # in place of the Opening's, since it follows from the outline


class OneCall(TypedDict, total=False):
    """The packed arguments and the input of one call."""

    args: list[Any]
    keywords: dict[str, Any]
    typed: list[str] | None  # None if it may not read


class CallRequest(TypedDict, total=False):
    """Call a function, once or many times."""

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
    """Run the program as a script. That is the case's last request."""

    do: Literal["run"]
    args: list[str]
    typed: list[str] | None  # None for a conversation
    seconds: float
    seed: int


class Answer(TypedDict):
    """The next line of input, for a program that is waiting."""

    line: str


class ToolRequest(TypedDict):
    """Call `serve(case, body)` in one of the modules that tools/__init__.py names."""

    do: Literal["tool"]
    tool: str
    body: Any


Request = LoadRequest | CallRequest | RunRequest | Answer | ToolRequest


class Reply(TypedDict, total=False):
    """What a case sends back. The judge reads it into an Outcome, which describes the fields."""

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
    picture: str
