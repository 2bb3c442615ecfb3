"""Picture the variables at each step of a stretch of the run, for the trace page."""

from itertools import islice
from types import FrameType, ModuleType
from typing import Any

from autograder.sandbox.inside.stack import FOLDER
from autograder.tracing.inside import tracer as facts
from autograder.tracing.inside.variables import (
    as_provided,
    attributes,
    brief,
    container_of,
    in_sight,
)

MOST_FRAMES = 6
MOST_VARIABLES = 30
MOST_ITEMS = 60
MOST_PARTS = 600  # in the picture of one step
MOST_DEPTH = 4
MOST_BYTES = 700_000


class Observer(facts.Observer):
    """Pictures the steps from `first` up to `last`. Of the others it notes only the line.

    A picture is made of parts, each sent once and then known by its position:
    ["value", text], ["same", identity], [kind, identity, labels, parts, size], and for a
    call ["frame", file, line, function, names, parts].
    """

    def __init__(self, case: Any, first: int, last: int, **options: Any) -> None:
        super().__init__(case, **options)
        self.first, self.last, self.bytes = first, last, 0
        self.positions: dict[tuple[Any, ...], int] = {}
        self.identities: dict[int, tuple[int, Any]] = {}  # holds each object, so no id is reused
        self.parts: list[tuple[Any, ...]] = []
        self.pictures: list[list[Any]] = []
        self.path: list[int] = []

    def stop(self) -> dict[str, Any]:
        seen = super().stop()
        more = {"parts": self.parts, "pictures": self.pictures, "path": self.path}
        self.parts, self.pictures, self.path = [], [], []
        return seen and seen | more

    def took_step(self, frame: FrameType, event: str, value: Any) -> None:
        self.path.append(frame.f_lineno or 0)
        wanted = self.first <= self.step < self.last and self.bytes < MOST_BYTES
        if not (wanted or self.left < 0):  # the very last step of a long run is always of interest
            return
        self.room, self.inside = MOST_PARTS, set[int]()
        calls = [each for each, _, _ in self.running]
        # The innermost call comes first, in case the room runs out.
        frames = [self._frame(each) for each in reversed(calls[-MOST_FRAMES:])][::-1]
        shared = {
            name: item
            for name, item in in_sight(frame).items()
            if name not in frame.f_locals and not callable(item) and type(item) is not ModuleType
        }
        if shared and calls[-MOST_FRAMES:][0].f_code.co_name != "<module>":
            frames.insert(0, self._part("frame", "", 0, "<module>", *self._variables(shared)))
        result = -1
        if event == "return" and frame.f_code.co_name != "<module>":
            result = self._value(value, 0)
        elif event == "exception":
            args = vars(BaseException)["args"].__get__(value[1])
            said = [a[:200] if type(a) is str else brief(a) for a in args[:1]]
            result = self._part("value", ": ".join([value[0].__name__[:100], *said]))
        self.pictures.append([self.step, event, frames, result, max(len(calls) - MOST_FRAMES, 0)])

    def _frame(self, frame: FrameType) -> int:
        code, own = frame.f_code, frame.f_locals
        variables = {name: value for name, value in in_sight(frame).items() if name in own}
        file = code.co_filename[len(FOLDER) :].replace(FOLDER[-1], "/")
        where = file, frame.f_lineno or 0, code.co_name
        return self._part("frame", *where, *self._variables(variables))

    def _variables(self, variables: dict[str, Any]) -> tuple[tuple[str, ...], tuple[int, ...]]:
        names = tuple(islice(variables, MOST_VARIABLES))
        return names, tuple(self._value(variables[name], 0) for name in names)

    def _value(self, value: Any, depth: int) -> int:
        self.room -= 1
        kind = type(value)
        if kind in (int, str, bool, float) or value is None:
            return self._part("value", brief(value))
        if text := as_provided(value):
            return self._part("value", text)
        base, fields = container_of(value), attributes(value)
        if not (base or fields) or "_name_" in fields:
            return self._part("value", brief(value))
        identity = self.identities.setdefault(id(value), (len(self.identities), value))[0]
        if identity in self.inside:
            return self._part("same", identity)
        size = len(fields) or base.__len__(value)
        count = min(MOST_ITEMS, max(self.room, 0)) if depth < MOST_DEPTH else 0
        if fields or base is dict:
            pairs = list(islice(dict.items(fields or value), count))
            labels = tuple(key if fields else brief(key) for key, _ in pairs)
            items = [item for _, item in pairs]
        else:
            labels, items = (), list(islice(base.__iter__(value), count))
        self.inside.add(identity)
        parts = tuple(self._value(item, depth + 1) for item in items)
        self.inside.remove(identity)
        name = kind.__name__[:100] + " object" if fields else base.__name__
        return self._part(name, identity, labels, parts, size)

    def _part(self, *part: Any) -> int:
        if part not in self.positions:
            self.positions[part] = len(self.positions)
            self.parts.append(part)
            self.bytes += len(ascii(part))
        return self.positions[part]
