"""Note which line printed, read, returned and changed what, and which functions ran."""

import sys
from collections.abc import Mapping
from operator import is_
from types import FrameType
from typing import Any

from autograder.sandbox.inside.exceptions import overhearing
from autograder.sandbox.inside.stack import FOLDER, frames_from, frames_of, places
from autograder.tracing.inside import variables as _variables
from autograder.tracing.inside.file_writes import FileWrites
from autograder.tracing.inside.variables import attributes, container_of, described, in_sight

MOST_WRITES = 3000
MOST_WATCHED = 12
MOST_ITEMS = 2000  # of a container that is watched
INLINE = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")


class Watched:
    """A container, and the line that last changed it or anything inside it.

    With `name`, just that attribute is watched, and `value` is the __dict__ that holds it.
    """

    def __init__(self, value: Any, name: str = "") -> None:
        self.value, self.name = value, name
        self.change: dict[str, Any] | None = None
        self._remember()

    def _remember(self) -> None:
        self.copies: list[tuple[Any, list[Any]]] = []
        self.held = self.value.get(self.name) if self.name else self.value
        self.whole, queue, room = True, [self.held] * bool(container_of(self.held)), MOST_ITEMS
        for part in queue:
            base = container_of(part)
            room -= base.__len__(part) + 10
            if room < 0:
                self.whole = False
                return
            items = _items(part)
            self.copies.append((part, items))
            queue += [item for item in items if type(item) is not int and container_of(item)]

    def has_changed(self) -> bool:
        if self.name and self.value.get(self.name) is not self.held:
            self._remember()
            return True
        for part, before in self.copies if self.whole else []:
            now = part if type(part) is list else _items(part)
            if len(now) != len(before) or not all(map(is_, now, before)):
                self._remember()
                return True
        return False


def _items(value: Any) -> list[Any]:
    base = container_of(value)
    return [*dict.keys(value), *dict.values(value)] if base is dict else [*base.__iter__(value)]


def _changes(watched: Mapping[str, Watched | None]) -> dict[str, Any]:
    return {
        name: each.change for name, each in watched.items() if each and each.whole and each.change
    }


class Observer:
    """Watches from reply number `since` on, for `most` steps of each, and then lets the code run.

    The files in `provided` are not stepped through. With `halt`, running out of steps ends it.
    With `files`, what it writes to files is noted too.
    """

    def __init__(
        self,
        case: Any,
        since: int,
        most: int,
        provided: list[str],
        halt: bool = False,
        files: bool = False,
    ) -> None:
        self.case, self.most, self.halt, self.files = case, most, halt, files
        self.since = case.replies + since  # the process may have served other cases before
        _variables.provided = {FOLDER + name.replace("/", FOLDER[-1]) for name in provided}
        self.watched: dict[tuple[int, str], Watched] = {}
        self.step = -1  # counted over all replies
        self.active = False

    def start(self) -> None:
        self.active = self.case.replies >= self.since
        if not self.active:
            return
        self.left = self.most
        self.used: set[str] = set()
        self.writes: list[dict[str, Any]] = []
        self.arguments: dict[str, Watched] = {}
        self.outermost: FrameType | None = None
        self.returned: dict[str, Any] | None = None
        self.error: object = None  # the latest exception
        self.unwound: list[tuple[FrameType, int, int]] = []  # the calls that it has passed through
        self.unwinding = False
        self.lines: list[int] = []  # the latest of the outermost frame
        self.running: list[tuple[FrameType, int, int]] = []  # each call, its line and that step
        for frame in filter(self._is_own, frames_from(sys._getframe())):
            frame.f_trace = self._event  # a program goes on after it has waited for a line
            self.running.append((frame, frame.f_lineno, self.step))
        if self.running:
            self.outermost = self.running[0][0]
        self.case.console.overhear = self._overhear
        overhearing[:] = [self._crashed]
        self.filing = self.files and FileWrites(lambda: self._spot(frames_from(sys._getframe())))
        sys.settrace(self._call)

    def stop(self) -> dict[str, Any]:
        if not self.active:
            return {}
        sys.settrace(None)
        self.case.console.overhear = None
        overhearing.clear()
        self._look_for_changes()
        cut = self.left <= 0
        if cut and self.outermost and not frames_from(sys._getframe()):
            self._last_step(self.outermost)
        seen = {
            "used": sorted(self.used)[:500],
            "writes": self.writes,
            "files": self.filing and self.filing.stop(),
            "returned": self.returned,
            "unwound": [
                {"frames": places([(frame, line)]), "step": step, "variables": described(frame)}
                for frame, line, step in self.unwound
            ],
            "last": self._spot(frames_from(sys._getframe())),
            "arguments": {
                name: w.change for name, w in self.arguments.items() if w.whole and not cut
            },
            "cut": cut,
        }
        self.outermost, self.running, self.unwound, self.error = None, [], [], None
        return seen

    def took_step(self, frame: FrameType, event: str, value: Any) -> None:
        """For a subclass that wants more of each step."""

    def _crashed(self, error: BaseException) -> None:
        if self.left <= 0:
            self.error = error
            own = [(frame, line) for frame, line in frames_of(error) if self._is_own(frame)]
            self.unwound = [(frame, line, self.step + 1) for frame, line in own[::-1][:6]]

    def _last_step(self, frame: FrameType) -> None:
        """After the steps ran out. A frame that has ended still has its line and its variables."""
        self.step, self.left = self.step + 1, -1
        self.running = self.unwound[::-1] or [(frame, frame.f_lineno, self.step)]
        if self.unwound:
            self.took_step(self.unwound[0][0], "exception", (type(self.error), self.error))
        else:
            self.took_step(frame, "end", None)
            self.returned = self._spot([frame]) | {"variables": described(frame)}

    def _is_own(self, frame: FrameType) -> bool:
        code = frame.f_code
        if code.co_filename in _variables.provided or code.co_name in INLINE:
            return False
        return code.co_filename.startswith(FOLDER)

    def _call(self, frame: FrameType, event: str, value: Any) -> Any:
        if not frame.f_code.co_filename.startswith(FOLDER):
            return None
        self.used.add(frame.f_code.co_name)
        if not self._is_own(frame):
            return None
        self._look_for_changes()
        code, given = frame.f_code, frame.f_locals
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        if not self.running:
            self.outermost, self.lines, self.arguments = frame, [], {}
        for position, name in enumerate(names):
            if (watched := self._watch(given.get(name))) and not self.running:
                self.arguments[str(position)] = self.arguments[name] = watched
        self._watch_attributes(frame)
        self.running.append((frame, frame.f_lineno, self.step))
        return self._event

    def _event(self, frame: FrameType, event: str, value: Any) -> Any:
        if self.left <= 0 or not self.running or self.running[-1][0] is not frame:
            return None
        self._look_for_changes()
        if event == "exception":
            if issubclass(value[0], StopIteration | GeneratorExit):
                return self._event
            if frame is self.outermost:
                self.lines = []  # a `return` that raised gave nothing
            self.unwinding, is_step = True, value[1] is not self.error
            self.error, self.unwound = value[1], [] if is_step else self.unwound[:5]
            self.unwound.append((frame, frame.f_lineno, self.step + is_step))
        else:
            self.unwinding &= event == "return"
            is_step = not self.unwinding
        if is_step:
            self.step, self.left = self.step + 1, self.left - 1
            self.took_step(frame, event, value)
        if event == "line":
            self.running[-1] = frame, frame.f_lineno, self.step
            if frame is self.outermost:
                self.lines = [*self.lines[-7:], frame.f_lineno]
        elif event == "return":
            self.running.pop()
            if frame is self.outermost and is_step:
                extra: dict[str, Any] = {"lines": self.lines, "variables": described(frame)}
                extra["changes"] = _changes(self._watch_attributes(frame))
                self.returned = self._spot([frame]) | extra
        if self.left <= 0:
            sys.settrace(None)
            self.unwound = []
            if self.halt:
                self.case.stop("timeout")
        return self._event

    def _watch(self, value: Any, name: str = "") -> Watched | None:
        if container_of(value) not in (list, dict, set):
            return None
        if not (watched := self.watched.pop((id(value), name), None)):
            spare = [key for key, w in self.watched.items() if w not in self.arguments.values()]
            if len(spare) >= MOST_WATCHED:
                del self.watched[spare[0]]  # the longest out of use
        self.watched[id(value), name] = watched or Watched(value, name)
        return self.watched[id(value), name]

    def _watch_attributes(self, frame: FrameType) -> dict[str, Watched | None]:
        """In a method: those of its object that it names."""
        owner, code = frame.f_locals.get("self"), frame.f_code
        fields = attributes(owner) if owner is not None and not container_of(owner) else {}
        held = object.__getattribute__(owner, "__dict__") if fields else None
        return {f"self.{name}": self._watch(held, name) for name in code.co_names if name in fields}

    def _look_for_changes(self) -> None:
        for watched in self.watched.values() if self.left > 0 else ():
            if watched.has_changed():
                trail = [(frame, line) for frame, line, _ in self.running[-4:]]
                step = self.running[-1][2] if self.running else 0
                watched.change = {"frames": places(trail), "step": step} if trail else None

    def _spot(self, frames: list[FrameType]) -> dict[str, Any]:
        return {"frames": places([(f, f.f_lineno) for f in frames[-6:]]), "step": self.step}

    def _overhear(self, text: str, typed: bool) -> None:
        if len(self.writes) >= MOST_WRITES:
            return
        frames = frames_from(sys._getframe())
        write = self._spot(frames) | {"typed": typed}
        if self.writes and write.items() <= self.writes[-1].items():
            self.writes[-1]["text"] += text
            return
        variables = in_sight(frames[-1]) if frames and self.left > 0 else {}
        changes = _changes({name: self._watch(value) for name, value in variables.items()})
        self.writes.append(write | {"text": text, "changes": changes})
