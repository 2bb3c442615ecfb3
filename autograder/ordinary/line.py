"""The test's end of the line to one case."""

import random
import re
import sys
from typing import TYPE_CHECKING, Any

import pytest

from autograder.errors import KitError
from autograder.ordinary import access
from autograder.ordinary.inside._live_arrays import is_array
from autograder.ordinary.inside._live_mirrors import Mirror, is_mirror
from autograder.ordinary.inside._live_peer import SHARED, Peer
from autograder.ordinary.pending import Pending, StudentModule, resolved
from autograder.sandbox.case import Case
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome

if TYPE_CHECKING:
    from autograder.ordinary.running import RunningTest

MALFORMED = (
    ImportError,
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    RuntimeError,
    ArithmeticError,
)
MOST_CALLBACKS = 150  # within each other, as when a mock counts recursive calls
VERDICTS = (AssertionError, pytest.fail.Exception)


class Line(Peer):
    def __init__(self, running: "RunningTest", case: Case) -> None:
        super().__init__("t")
        self.running, self.case, self.room = running, case, running.stage.room
        self._told: dict[Any, Any] = {}
        self._named: dict[tuple[str, ...], Any] = {}  # the only names that the case may send
        self._kinds: set[int] = set()  # by id, the classes of the objects that the case has had
        self._caught_up = 0  # with the room's log
        self._texts: list[str] = []  # in the message that is being written

    def ask(self, action: str, *args: Any) -> Any:
        return self.running.ask(action, *args)

    def operate(self, item: Any, owner: Mirror, name: str, args: tuple[Any, ...]) -> Any:
        if self.hashes is not None:
            return super().operate(item, owner, name, args)
        return self.running.claims.operate(item, owner, name, args)

    def exchange(self, action: str, args: Any, options: dict[str, Any]) -> tuple[Outcome, Any]:
        """Ask, and serve the case until it answers. Also gives what it returned or raised."""
        kind, content, printed = "ask", (action, args), ""
        while True:
            outcome = self._send(kind, content, options)
            kind, content = self._receive(outcome)
            if action != "program" and not self.running.is_examining:
                self.running.show(outcome)
                outcome.pieces[0] = printed + outcome.pieces[0]
            if kind != "ask":
                return outcome, content
            printed = outcome.printed
            self.running.student.check_budget()
            kind, content = self._serve(*content)

    def pack(self, item: Any, hashed: bool = False) -> Any:
        if type(item) is Pending or type(item) is StudentModule:
            return super().pack(resolved(item), hashed)
        return super().pack(item, hashed)

    def pack_copy(self, item: Any) -> list[Any]:
        kind = type(item)
        if copied := super().pack_copy(item):
            return copied
        if name := access.importable(item):
            self._named[name] = item
            return [{"named": name}]
        if kind is re.Pattern:
            return [{"made": self.pack((re.compile, (item.pattern, int(item.flags))))}]
        if kind is property:
            return [{"made": self.pack((property, (item.fget, item.fset, item.fdel)))}]
        if (mock := sys.modules.get("unittest.mock")) and issubclass(kind, mock.PropertyMock):
            return self.pack_copy(property(lambda _: item(), lambda _, value: item(value)))
        if kind is staticmethod or kind is classmethod:
            return [{"made": self.pack((kind, (item.__func__,)))}]
        top = "" if is_mirror(item) or is_array(item) else kind.__module__.partition(".")[0]
        if top in ("numpy", "pandas"):
            raise KitError(
                f"This {top} {kind.__name__} can't be passed to student code. Pass lists"
            )
        return []

    def unpack(self, data: Any) -> Any:
        if type(data) is dict and "named" in data:
            return self._named[tuple(data["named"])]
        return super().unpack(data)

    def seed_of(self, item: Any) -> Any:
        """A failed assertion in a callback would tell what it expected."""
        return () if issubclass(type(item), VERDICTS) else super().seed_of(item)

    def text_out(self, text: str) -> str:
        if len(text) < 500:
            self._texts.append(text)
        return text

    def text_in(self, text: str) -> str:
        self.running.heard.append(text)
        return text

    def _introduce(self, item: Any) -> str:
        key = super()._introduce(item)
        self._kinds.add(id(type(item)))
        if type(item) not in SHARED and (pose := access.pose_of(item)) is not None:
            [packed] = self.pack_copy(pose) or [self._pack_kind(pose)]
            self._message.setdefault("poses", []).append([key, packed])
        return key

    def _send(self, kind: str, content: Any, options: dict[str, Any]) -> Outcome:
        self._texts = []
        # A program starts afresh, without the test's patches.
        changes = () if "typed" in options else self.running.patches.changes(self._told)
        body = {**options, "message": self.write((kind, content, changes))}
        if self._packer.left_out:
            raise KitError(f"{self._packer.left_out[0]} is too big to pass to student code")
        self.running.told += self._texts
        self.room.look()
        self.room.name([*self._texts, *options.get("typed", [])])
        if self._caught_up < len(self.room.log):
            news = self.room.log[self._caught_up :]
            body["files"] = {name: data for changes in news for name, data in changes.items()}
            body["room"], self._caught_up = str(self.room.path), len(self.room.log)
        return self.case.ask({"do": "tool", "tool": "live", "body": body}, options["seconds"])

    def _receive(self, outcome: Outcome) -> tuple[str, Any]:
        """Nothing in a reply is taken on trust. One that makes no sense ends the case."""
        if outcome.last:
            if outcome.ending in (Ending.RETURNED, Ending.WAITING):
                outcome.ending = Ending.DIED
            return "end", None
        try:
            live = outcome.seen.pop("live")
            kind, content, chance = self.read(live["message"])
            if live["files"]:
                self.room.take(live["files"])
                self._caught_up = len(self.room.log)
                self.running.heard += [text for text in live["files"].values() if type(text) is str]
            if chance and self.running.patches.seeded:
                random.Random.setstate(vars(random)["_inst"], chance)
                self._told["chance",] = chance
            if _is_sound(kind, content, outcome.ending):
                return kind, content
        except MALFORMED:
            pass
        self.case.close()
        outcome.ending, outcome.last = Ending.DIED, True
        return "end", None

    def _serve(self, action: str, args: tuple[Any, ...]) -> tuple[str, Any]:
        item, name = args[0], [*args, None, None][2 if action == "operate" else 1]
        is_lent = self.keys.get(id(item)) in self.lent
        permits = access.permits if is_lent else access.permits_on_class
        if not ((is_lent or id(item) in self._kinds) and permits(action, item, name)):
            what = f"no attribute {name!r}" if type(name) is str else f"no {action}"
            return "raise", AttributeError(f"{type(item).__name__!r} object has {what}")
        if self.running.callbacks >= MOST_CALLBACKS:
            return "raise", RecursionError("maximum recursion depth exceeded")
        if action == "operate":
            args = (item, None, *args[2:])
        try:
            with self.running.serving():
                return "return", access.perform(action, args)
        except BaseException as error:
            if self.running.ends_the_test(error):
                raise
            return "raise", error


def _is_sound(kind: Any, content: Any, ending: Ending) -> bool:
    if type(kind) is not str:
        return False
    if kind == "ask":
        shape = type(content) is tuple and tuple(map(type, content)) == (str, tuple)
        return ending is Ending.WAITING and shape and bool(content[1])
    if kind == "raise":
        return ending in (Ending.CRASHED, Ending.EXITED) and issubclass(
            type(content), BaseException
        )
    return kind == "return" and ending is Ending.RETURNED
