"""Record the call stack and its variables at each step of a window, for the trace page.

Most values are the same from one step to the next. So a snapshot is made of nodes, each of which
is sent once and then known by its position in the list of all nodes:

    ["value", text]                                  a number, a string or the like
    ["cycle", identity]                              a container, inside itself
    [type, identity, labels, child nodes, length]    a container or an object
    ["frame", file, line, function, names, nodes]    a call and its variables
"""

import os
from itertools import islice
from types import FrameType, ModuleType
from typing import Any

from autograder.sandbox.inside.stack import FOLDER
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
MOST_DEPTH = 4
MOST_NODES = 600  # in one snapshot
MOST_BYTES = 700_000  # in all
NO_RESULT = -1


class Snapshots:
    """Keeps a snapshot of each step in `window`, and the line of every step."""

    def __init__(self, window: range) -> None:
        self.window = window
        self.lines: list[int] = []
        self.snapshots: list[dict[str, Any]] = []
        self.unsent_nodes: list[tuple[Any, ...]] = []
        self.positions: dict[tuple[Any, ...], int] = {}  # of every node so far
        self.identities: dict[int, tuple[int, Any]] = {}  # holds each object, so no id is reused
        self.bytes = 0
        self.nodes_left = MOST_NODES
        self.enclosing: set[int] = set()  # the identities of the containers being recorded

    def take_report(self) -> dict[str, Any]:
        """Return what is new since the last report."""
        report = {"lines": self.lines, "snapshots": self.snapshots, "nodes": self.unsent_nodes}
        self.lines = []
        self.snapshots = []
        self.unsent_nodes = []
        return report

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
        self.lines.append(frame.f_lineno or 0)
        if not is_final and (step not in self.window or self.bytes >= MOST_BYTES):
            return
        self.nodes_left = MOST_NODES
        shown = stack[-MOST_FRAMES:]
        # The innermost call is recorded first, in case the nodes run out.
        frames = [self._frame_node(each) for each in reversed(shown)]
        used_globals = _globals_used(frame)
        if used_globals and shown[0].f_code.co_name != "<module>":
            frames.append(self._node("frame", "", 0, "<module>", *self._variables(used_globals)))
        self.snapshots.append(
            {
                "step": step,
                "event": event,
                "frames": frames[::-1],
                "result": self._result_node(event, frame, value),
                "hidden_calls": len(stack) - len(shown),
            }
        )

    def _result_node(self, event: str, frame: FrameType, value: Any) -> int:
        if event == "return" and frame.f_code.co_name != "<module>":
            return self._value_node(value, 0)
        if event == "exception":
            return self._node("value", _describe_error(value))
        return NO_RESULT

    def _frame_node(self, frame: FrameType) -> int:
        code = frame.f_code
        own = frame.f_locals
        variables = {name: value for name, value in visible_variables(frame).items() if name in own}
        file = code.co_filename.removeprefix(FOLDER).replace(os.sep, "/")
        line = frame.f_lineno or 0
        return self._node("frame", file, line, code.co_name, *self._variables(variables))

    def _variables(self, variables: dict[str, Any]) -> tuple[tuple[str, ...], tuple[int, ...]]:
        """Return the names of the variables, and the nodes of their values."""
        names = tuple(islice(variables, MOST_VARIABLES))
        return names, tuple(self._value_node(variables[name], 0) for name in names)

    def _value_node(self, value: Any, depth: int) -> int:
        self.nodes_left -= 1
        if type(value) in (int, str, bool, float) or value is None or provided_repr(value):
            return self._node("value", describe(value))
        base = container_type(value)
        fields = attributes(value)
        if not (base or fields) or is_enum_member(fields):
            return self._node("value", describe(value))
        identity, _ = self.identities.setdefault(id(value), (len(self.identities), value))
        if identity in self.enclosing:
            return self._node("cycle", identity)
        count = 0
        if depth < MOST_DEPTH:
            count = min(MOST_ITEMS, max(self.nodes_left, 0))
        labels, items = _first_items(value, fields, count)
        self.enclosing.add(identity)
        children = tuple(self._value_node(item, depth + 1) for item in items)
        self.enclosing.remove(identity)
        if fields:
            name = f"{type(value).__name__[:100]} object"
            return self._node(name, identity, labels, children, len(fields))
        return self._node(base.__name__, identity, labels, children, base.__len__(value))

    def _node(self, *node: Any) -> int:
        """Return the position of a node, adding it if it is new."""
        if node not in self.positions:
            self.positions[node] = len(self.positions)
            self.unsent_nodes.append(node)
            self.bytes += len(ascii(node))
        return self.positions[node]


def _first_items(
    value: Any, fields: dict[str, Any], count: int
) -> tuple[tuple[str, ...], list[Any]]:
    """Return the labels, if it has any, and the first items of an object or a container."""
    if fields:
        return tuple(islice(fields, count)), list(islice(fields.values(), count))
    base = container_type(value)
    if base is dict:
        keys = islice(dict.keys(value), count)
        return tuple(map(describe, keys)), list(islice(dict.values(value), count))
    return (), list(islice(base.__iter__(value), count))


def _globals_used(frame: FrameType) -> dict[str, Any]:
    """Return the global variables that a frame's code names, without functions and modules."""
    return {
        name: value
        for name, value in visible_variables(frame).items()
        if name not in frame.f_locals and not callable(value) and type(value) is not ModuleType
    }


def _describe_error(error: BaseException) -> str:
    name = type(error).__name__[:100]
    args = vars(BaseException)["args"].__get__(error)  # a student's class may override `args`
    if not args:
        return name
    message = args[0][:200] if type(args[0]) is str else describe(args[0])
    return f"{name}: {message}"
