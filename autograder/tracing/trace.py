"""Rerun an attempt under the tracer, and read what it saw.

The tracer shares a process with student code, so its replies may be anything. They are checked
here, once, against the annotations of `Trace`.
"""

from __future__ import annotations

from dataclasses import dataclass, field, is_dataclass, replace
from functools import cache
from types import UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from autograder.sandbox.outcome import Frame, Outcome
from autograder.student.attempt import Attempt

SECONDS_PER_STEP = 1e-4  # generously, what tracing costs


@dataclass
class Variable:
    """A variable's value, in brief."""

    text: str
    items: int  # its length, if it is a container


@dataclass
class Event:
    """Something that happened at one step of a run."""

    frames: list[Frame]  # outermost first
    step: int
    text: str = ""  # what was printed, typed or written there
    typed: bool = False
    changes: dict[str, Event] = field(default_factory=dict)  # the last to each variable in sight
    lines: list[int] = field(default_factory=list)  # the latest to run before a return
    variables: dict[str, Variable] = field(default_factory=dict)


@dataclass
class Site:
    """Where a step is taken, and of what kind it is."""

    file: str
    line: int
    function: str
    event: str  # "line", "return", "exception", "stop" (by the test) or "end"


@dataclass
class Snapshot:
    """The variables at one step. `frames`, `heap` and `result` are positions in `Trace.nodes`."""

    step: int
    event: str  # as a Site's. The page adds "ran", for a line that has just run.
    line: int
    depth: int  # of the call stack, whose outer frames may be left out
    frames: list[int]  # outermost first
    heap: int
    result: int  # what was returned or raised, or -1


@dataclass
class Trace:
    """What the tracer saw in a rerun."""

    # Of all its replies:
    used: list[str] = field(default_factory=list)  # the student's functions that ran
    writes: list[Event] = field(default_factory=list)  # to the screen, typed lines included
    sites: list[Site] = field(default_factory=list)  # these four only at the level "snapshots"
    steps: list[int] = field(default_factory=list)  # positions in `sites`
    snapshots: list[Snapshot] = field(default_factory=list)
    nodes: list[list[Any]] = field(default_factory=list)  # described in inside/snapshots.py
    # Of its last reply:
    returned: Event | None = None  # from the outermost call
    last: Event | None = None  # where it waited or was stopped
    unwound: list[Event] = field(default_factory=list)  # by the latest exception, innermost first
    arguments: dict[str, Event | None] = field(default_factory=dict)  # the last change to each
    files: dict[str, list[Event]] = field(default_factory=dict)  # no text means opened with "w"
    ran_out: bool = False  # it ran on after the last step that was followed

    def sites_in(self, steps: range) -> list[tuple[int, Site]]:
        """Return each of these steps that was taken, with its site."""
        taken = range(max(steps.start, 0), min(steps.stop, len(self.steps)))
        return [(step, self.sites[self.steps[step]]) for step in taken]


def record_trace(
    attempt: Attempt, level: Literal["events", "snapshots"], max_steps: int, **options: Any
) -> tuple[Trace, Outcome]:
    """Rerun an attempt, and return its trace and how the rerun ended.

    The options are those of `Observer` in inside/tracer.py.
    """
    assert attempt.recording
    provided = attempt.context.assignment.settings.provided
    options |= {"level": level, "max_steps": max_steps, "provided": provided}
    # The count of steps is the limit, so the time must be enough for it on any machine.
    seconds = min(sent.seconds for sent in attempt.recording.sent)
    slack = 2 + max_steps * SECONDS_PER_STEP / seconds
    outcomes = attempt.repeat({"tool": "trace", "options": options, "slack": slack})
    return read_trace([outcome.seen for outcome in outcomes]), outcomes[-1]


def read_trace(reports: list[dict[str, Any]]) -> Trace:
    """Join the tracer's reports on a rerun's replies. A malformed one makes the trace empty."""
    try:
        parts: list[Trace] = [_checked(Trace, report) for report in reports]
    except (TypeError, RecursionError):
        return Trace()
    sites = [site for part in parts for site in part.sites]
    steps = [step for part in parts for step in part.steps]
    if not all(0 <= position < len(sites) for position in steps):
        return Trace()
    return replace(
        parts[-1],
        used=sorted({name for part in parts for name in part.used}),
        writes=[write for part in parts for write in part.writes],
        sites=sites,
        steps=steps,
        snapshots=[snapshot for part in parts for snapshot in part.snapshots],
        nodes=[node for part in parts for node in part.nodes],
    )


def _checked(kind: Any, data: Any) -> Any:
    """Return JSON data as the annotation `kind` describes it, or raise an error."""
    if kind is type(data) or kind is Any:
        return data
    outer, inner = _parts_of(kind)
    if kind is Frame and type(data) is list and list(map(type, data)) == [str, int, str]:
        return Frame(*data)
    if outer is dataclass and type(data) is dict:  # other keys are for the tool that sent them
        return kind(**{name: _checked(inner[name], data[name]) for name in inner if name in data})
    if outer is UnionType:
        return None if data is None else _checked(inner[0], data)
    if outer is list and type(data) is list:
        return [_checked(inner[0], item) for item in data]
    if outer is dict and type(data) is dict:
        return {key: _checked(inner[1], item) for key, item in data.items()}
    raise TypeError(f"not a {kind}")


@cache
def _parts_of(kind: Any) -> tuple[Any, Any]:
    """Return `list` and `(int,)` for `list[int]`, or `dataclass` and the types of its fields."""
    if is_dataclass(kind):
        return dataclass, get_type_hints(kind)
    return get_origin(kind), get_args(kind)
