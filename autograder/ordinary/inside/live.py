"""The case's end of an ordinary test: do what it asks of the student's objects.

A request's body has a `message` of _live_peer.py, `seconds`, and perhaps `room` and `files`.
A reply has the same in `seen["live"]`. One that is WAITING asks something of the test in turn.
"""

import _thread
import importlib
import os
import sys
import types
from functools import partial
from typing import Any

from autograder.ordinary.inside import _live_decoys as decoys
from autograder.ordinary.inside._live_actions import ACTIONS
from autograder.ordinary.inside._live_arrays import is_array
from autograder.ordinary.inside._live_attributes import Attributes, fields
from autograder.ordinary.inside._live_changes import Changes, named
from autograder.ordinary.inside._live_mirrors import Mirror
from autograder.ordinary.inside._live_peer import Peer
from autograder.sandbox.inside.protocol import Ending, Reply
from autograder.sandbox.inside.serialize import Packer
from autograder.sandbox.inside.stack import FOLDER
from autograder.sandbox.inside.tools.file_transfer import Folder

SPARE_READS = 2
FRAMES_OF_A_CALLBACK = 10  # the kit's own, which mustn't count against the student's recursion
_ends: list["CaseEnd"] = []


def serve(case: Any, body: dict[str, Any]) -> None:
    if not _ends:
        _ends.append(CaseEnd(case, body["room"]))
    _ends[0].answer(body, *_ends[0].take(body))


class Described(Packer):
    """For the record of a step. It runs none of the student's code."""

    def other(self, item: Any) -> Any:
        if is_array(item):
            return self.opaque(" ".join(repr(item).split()))
        return self.opaque(f"<{type(item).__name__[:100]} object>")


class CaseEnd(Peer):
    def __init__(self, case: Any, room: str) -> None:
        super().__init__("s")
        self.case, self.room = case, room  # the test's folder, which ours takes the place of
        self.folder, self.changes = Folder(case.folder), Changes()
        self.seconds_left = 0.0
        self.names: dict[int, Any] = {}  # for what came by name, and so goes back by it
        self.marks: dict[int, dict[str, Any]] = {}  # by id, as stand-ins last for the whole test
        self.lock = _thread.RLock()
        own = {"import": self._import, "run": self._run, "program": self._program}
        self.actions: dict[str, Any] = ACTIONS | own | {"source": self._source}
        self.actions |= {"twins": decoys.twins, "blind": decoys.is_blind}
        self.actions |= {"subclass": _subclass, "globals": _globals, "instance": isinstance}

    def take(self, body: dict[str, Any]) -> tuple[str, Any]:
        """Catch up with the test. Returns the kind of its message, and what that holds."""
        if "files" in body:
            self.folder.apply(body["files"])
        try:
            kind, content, changes = self.read(body["message"])
            self.changes.apply(changes)
        except Exception:  # a rerun that has gone another way
            self.case.stop(Ending.DIED)
        return kind, content

    def answer(self, body: dict[str, Any], kind: str, content: Any) -> None:
        case, outer = self.case, self.seconds_left
        if kind != "ask":
            case.stop(Ending.DIED)
        action, args = content
        if action == "import" and args == (case.program.file.removesuffix(".py"), False):
            case.loaded()
        raised: list[BaseException] = []

        def act() -> Any:
            limit = sys.getrecursionlimit()
            try:
                if frames := self.changes.frames:
                    sys.setrecursionlimit(_depth() + frames)
                return self.actions[action](*args)
            except BaseException as error:
                raised.append(error)
                raise
            finally:
                if self.changes.frames:
                    sys.setrecursionlimit(limit)

        case.console.reset(body.get("typed", []), body.get("spare_reads", SPARE_READS))
        self.seconds_left = body["seconds"]
        case.start(body["seconds"], observed=body.get("observed", True))
        reply = case.run(act)
        if action == "program":
            case.run(case.program.shut_down)
        reply.update(case.finish())
        self.seconds_left, value, packer = outer, reply.pop("value", None), Described(20_000)
        reply["value"] = packer.pack(value)
        if body.get("plain"):
            reply["args"] = [packer.pack(arg) for arg in args[1]]
            reply["keywords"] = {name: packer.pack(arg) for name, arg in args[2]}
        self._send(reply, *(("raise", raised.pop()) if raised else ("return", value)))

    def ask(self, action: str, *args: Any) -> Any:
        """Student code uses an object of the test's. Its clock waits, and then runs on."""
        case = self.case
        with self.lock:
            reply, printed = case.finish(), case.console.size
            self.seconds_left -= reply["cpu"] / case.slack
            if self.seconds_left <= 0:
                case.stop(Ending.TIMEOUT)
            reply["ending"] = Ending.WAITING
            self._send(reply, "ask", (action, args))
            while (taken := self.take(body := case.channel.receive()["body"]))[0] == "ask":
                limit = sys.getrecursionlimit()
                sys.setrecursionlimit(limit + FRAMES_OF_A_CALLBACK)
                self.answer(body, *taken)
                sys.setrecursionlimit(limit)
            case.console.reset([], case.console.spare_reads)
            case.console.size = printed
            case.start(max(self.seconds_left, 0.05))
        if taken[0] == "raise":
            raise taken[1]
        return taken[1]

    def get(self, item: Any, name: str) -> Any:
        if name in (marks := self.marks_of(item)):
            return marks[name]
        if self.hashes is not None:  # property() wants a __doc__, and a message is being read
            raise AttributeError(name)
        found = self.ask("get", item, name)
        if name == "__dataclass_fields__":
            return fields(found)
        return Attributes(item, dict(found) | marks) if name == "__dict__" else found

    def put(self, item: Any, name: str, value: Any) -> None:
        """Private names that student code sets stay here, apart from the test's own."""
        if name.startswith("_"):
            self.marks_of(item)[name] = value
        else:
            super().put(item, name, value)

    def marks_of(self, item: Any) -> dict[str, Any]:
        return self.marks.setdefault(id(item), {}) if type(type(item)) is Mirror else {}

    def read(self, message: dict[str, Any]) -> Any:
        body = super().read(message)
        for key, pose in message.get("poses", ()):
            if type(kind := type(self.objects[key])) is Mirror:
                type.__setattr__(kind, "__pose__", self.unpack(pose))
        return body

    def unpack(self, data: Any) -> Any:
        """The test may also name what both ends can import."""
        if type(data) is dict and "named" in data:
            found = named(*data["named"])
            self.names[id(found)] = data, found
            return found
        if type(data) is dict and "made" in data:
            maker, args = self.unpack(data["made"])
            return maker(*args)
        return super().unpack(data)

    def pack_copy(self, item: Any) -> list[Any]:
        return [self.names[id(item)][0]] if id(item) in self.names else super().pack_copy(item)

    def text_in(self, text: str) -> str:
        return text.replace(self.room, self.folder.root)

    def text_out(self, text: str) -> str:
        return text.replace(self.folder.root, self.room)

    def _class_called(self, module: str, name: str) -> Any:
        return named(module, name)

    def _send(self, reply: Reply, kind: str, content: Any) -> None:
        written = self.case.run(partial(self.write, (kind, content, self.changes.new_chance())))
        if "value" not in written:
            self.case.send({**written, "last": True})
            self.case.leave()
        live = {"message": written["value"], "files": self.folder.changes()}
        reply["seen"] = {**reply.get("seen", {}), "live": live}
        if "pieces" in reply:
            reply["pieces"] = list(map(self.text_out, reply["pieces"]))
        self.case.send(reply)

    def _import(self, name: str, whole: bool) -> Any:
        """With `whole`, afresh and with the lines that start the program."""
        if not whole:
            return importlib.import_module(name)
        module = sys.modules.setdefault(name, types.ModuleType(name))
        self._execute(name.replace(".", "/") + ".py", module)
        return module

    def _run(self, file: str, name: str) -> Any:
        module = types.ModuleType(name)
        self._execute(file, sys.modules.setdefault(name, module) if name != "__main__" else module)
        return _globals(sys.modules[name] if name != "__main__" else module)

    def _program(self, file: str, args: tuple[str, ...], folder: str, variables: Any) -> None:
        sys.argv = [file, *args]
        os.chdir(folder)
        os.environ.update(variables)
        sys.modules["__main__"] = types.ModuleType("__main__")
        self._execute(file, sys.modules["__main__"])

    def _execute(self, file: str, module: types.ModuleType) -> None:
        module.__file__ = os.path.join(self.folder.root, file)
        if file == self.case.program.file:
            code = self.case.program.code([])
        else:
            with open(module.__file__, "rb") as source:
                code = compile(source.read(), FOLDER + file, "exec", dont_inherit=True)
        exec(code, vars(module))

    def _source(self, item: Any) -> tuple[list[str], int]:
        """As inspect.getsourcelines. The files are compiled under names that it can't open."""
        inspect, linecache = map(importlib.import_module, ["inspect", "linecache"])
        for name in self.folder.known:
            if name.endswith(".py"):
                lines = linecache.getlines(os.path.join(self.folder.root, name))
                linecache.cache[FOLDER + name] = (0, None, lines, FOLDER + name)
        found: tuple[list[str], int] = inspect.getsourcelines(item)
        return found


def _depth() -> int:
    frame, depth = sys._getframe(), 0
    while frame.f_back:
        frame, depth = frame.f_back, depth + 1
    return depth


def _globals(module: Any) -> dict[str, Any]:
    return {name: value for name, value in vars(module).items() if name != "__builtins__"}


def _subclass(name: str, bases: tuple[type, ...], body: tuple[tuple[str, Any], ...]) -> type:
    return types.new_class(name, bases, exec_body=lambda namespace: namespace.update(body))
