"""Record the call stack and the objects in its reach at each step of a window, for the trace page.

Most values are the same from one step to the next. So a snapshot is made of nodes, each of which
is sent once and then known by its position in the list of all nodes:

    ["value", text]                                     a number, a string or the like
    ["reference", identity, type]                       to a container or an object
    ["object", identity, kind, labels, nodes, length]   what that holds
    ["heap", nodes]                                     all the objects of a snapshot
    ["frame", file, line, function, names, nodes]       a call and its variables

An object's kind is "sequence", "set", "dict" or "instance".
"""

from collections import deque
from itertools import islice
from types import FrameType, ModuleType
from typing import Any

from autograder.sandbox.inside.stack import submitted_name
from autograder.tracing.inside.variables import (
    attributes,
    container_type,
    describe,
    is_enum_member,
    provided_repr,
    visible_variables,
)

MOST_FRAMES = 6
MOST_VARIABLES = 30  # in one frame
MOST_ITEMS = 60  # of one container
MOST_HEAP_ITEMS = 600  # of all the objects in one snapshot
MOST_BYTES = 700_000  # in all
NO_RESULT = -1
KINDS = {dict: "dict", set: "set", frozenset: "set"}


class Snapshots:
    """Keeps a snapshot of each step in `window`, and the site of every step."""

    def __init__(self, window: range) -> None:
        self.window = window
        self.sites = Table()
        self.nodes = Table()
        self.steps: list[int] = []  # positions in `sites`
        self.snapshots: list[dict[str, Any]] = []
        self.identities: dict[int, tuple[int, Any]] = {}  # holds each object, so no id is reused
        self.arguments: dict[FrameType, dict[str, Any]] = {}  # that each running call was given
        self.reached: set[int] = set()  # the identities that this snapshot refers to
        self.queue: deque[tuple[int, Any]] = deque()  # those of them that are yet to be recorded

    def take_report(self) -> dict[str, Any]:
        """Return what is new since the last report."""
        report = {
            "sites": [
                {"file": file, "line": line, "function": function, "event": event}
                for file, line, function, event in self.sites.take_unsent()
            ],
            "steps": self.steps,
            "snapshots": self.snapshots,
            "nodes": self.nodes.take_unsent(),
        }
        self.steps = []
        self.snapshots = []
        return report

    def enter(self, frame: FrameType) -> None:
        """Keep the lists and objects that a call was given, as it may rebind their names."""
        code = frame.f_code
        values = frame.f_locals
        parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        self.arguments[frame] = {
            name: values[name] for name in parameters if _is_object(values.get(name))
        }

    def leave(self, frame: FrameType) -> None:
        """Forget a call that has ended."""
        self.arguments.pop(frame, None)

    def add(
        self,
        step: int,
        event: str,
        frame: FrameType,
        stack: list[FrameType],
        value: Any,
        is_final: bool,
    ) -> None:
        """Record a step. `value` is what it returned or raised. A final one is always wanted."""
        if event == "exception" and _is_stop_signal(value, frame):
            event = "stop"
        self.steps.append(self.sites.add(*_place_of(frame), event))
        if not is_final and (step not in self.window or self.nodes.bytes >= MOST_BYTES):
            return
        self.reached.clear()
        self.queue.clear()
        shown = stack[-MOST_FRAMES:]
        # What the innermost call can reach comes first, in case not all of the heap fits.
        result = self._result_node(event, frame, value)
        frames = [self._frame_node(_place_of(each), self._locals(each)) for each in reversed(shown)]
        used_globals = _globals_used(frame)
        if used_globals and shown[0].f_code.co_name != "<module>":
            frames.append(self._frame_node(("", 0, "<module>"), used_globals))
        self.snapshots.append(
            {
                "step": step,
                "event": event,
                "line": frame.f_lineno or 0,
                "depth": len(stack),
                "frames": frames[::-1],
                "heap": self._heap_node(),
                "result": result,
            }
        )

    def _locals(self, frame: FrameType) -> dict[str, Any]:
        """Return a frame's own variables, and each argument that its name no longer refers to."""
        own = frame.f_locals
        visible = [(name, value) for name, value in visible_variables(frame).items() if name in own]
        variables = dict(visible[:MOST_VARIABLES])
        for name, given in self.arguments.get(frame, {}).items():
            if own.get(name) is not given:
                variables[f"the caller's {name}"] = given
        return variables

    def _result_node(self, event: str, frame: FrameType, value: Any) -> int:
        if event == "return" and frame.f_code.co_name != "<module>":
            return self._value_node(value)
        if event == "exception":
            return self.nodes.add("value", _describe_error(value))
        return NO_RESULT

    def _frame_node(self, place: tuple[str, int, str], variables: dict[str, Any]) -> int:
        values = tuple(map(self._value_node, variables.values()))
        return self.nodes.add("frame", *place, tuple(variables), values)

    def _value_node(self, value: Any) -> int:
        """Return the node of a value, or of a reference to an object, which joins the queue."""
        if not _is_object(value):
            return self.nodes.add("value", describe(value))
        identity, _ = self.identities.setdefault(id(value), (len(self.identities), value))
        if identity not in self.reached:
            self.reached.add(identity)
            self.queue.append((identity, value))
        return self.nodes.add("reference", identity, type(value).__name__[:100])

    def _heap_node(self) -> int:
        """Record the queued objects and all that they refer to, nearest first, while they fit."""
        objects = []
        items_left = MOST_HEAP_ITEMS
        while self.queue and items_left > 0:
            identity, value = self.queue.popleft()
            kind, labels, items, length = _contents(value)
            children = tuple(map(self._value_node, items))
            objects.append(self.nodes.add("object", identity, kind, labels, children, length))
            items_left -= len(items) + 1
        return self.nodes.add("heap", tuple(objects))


class Table:
    """Rows that are each sent once, and are then known by their positions."""

    def __init__(self) -> None:
        self.positions: dict[tuple[Any, ...], int] = {}
        self.unsent: list[tuple[Any, ...]] = []
        self.bytes = 0

    def add(self, *row: Any) -> int:
        """Return the position of a row, adding it if it is new."""
        if row not in self.positions:
            self.positions[row] = len(self.positions)
            self.unsent.append(row)
            self.bytes += len(ascii(row))
        return self.positions[row]

    def take_unsent(self) -> list[tuple[Any, ...]]:
        """Return the rows that are new since this was last asked."""
        rows = self.unsent
        self.unsent = []
        return rows


def _place_of(frame: FrameType) -> tuple[str, int, str]:
    code = frame.f_code
    return submitted_name(code.co_filename), frame.f_lineno or 0, code.co_name


def _is_object(value: Any) -> bool:
    """Return whether a value is drawn with its parts, and not written as text."""
    if type(value) in (int, str, bool, float) or value is None or provided_repr(value):
        return False
    fields = attributes(value)
    return bool(container_type(value) or fields) and not is_enum_member(fields)


def _contents(value: Any) -> tuple[str, tuple[str, ...], list[Any], int]:
    """Return an object's kind, the labels of its first items, those items, and its length."""
    if fields := attributes(value):
        labels = tuple(islice(fields, MOST_ITEMS))
        return "instance", labels, [fields[label] for label in labels], len(fields)
    base = container_type(value)
    labels = ()
    items = base.__iter__(value)
    if base is dict:
        labels = tuple(map(describe, islice(items, MOST_ITEMS)))
        items = dict.values(value)
    return KINDS.get(base, "sequence"), labels, list(islice(items, MOST_ITEMS)), base.__len__(value)


def _globals_used(frame: FrameType) -> dict[str, Any]:
    """Return the global variables that a frame's code names, without functions and modules."""
    used = [
        (name, value)
        for name, value in visible_variables(frame).items()
        if name not in frame.f_locals and not callable(value) and type(value) is not ModuleType
    ]
    return dict(used[:MOST_VARIABLES])


def _is_stop_signal(error: BaseException, frame: FrameType) -> bool:
    """Return whether a test raised this to stop the code, so that no `except` would catch it."""
    kind = type(error)
    is_foreign = kind.__module__ not in ("builtins", frame.f_globals.get("__name__"))
    return is_foreign and not issubclass(kind, Exception)


def _describe_error(error: BaseException) -> str:
    name = type(error).__name__[:100]
    args = vars(BaseException)["args"].__get__(error)  # a student's class may override `args`
    if not args:
        return name
    message = args[0][:200] if type(args[0]) is str else describe(args[0])
    return f"{name}: {message}"
