"""Replay recorded requests on many edited copies of the program, all in this one process.

Nothing here knows a right answer, and nothing seen here is a verdict. It only saves the judge
from giving the real tests to copies that can't pass them.
"""

import contextlib
import os
import re
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from io import FileIO
from types import CodeType, FrameType, ModuleType, SimpleNamespace
from typing import Any, NoReturn

from autograder.ordinary.inside import live
from autograder.sandbox.inside.audit import SEALED_EVENTS, WRITING
from autograder.sandbox.inside.case import Case
from autograder.sandbox.inside.protocol import Ending, Reply, encode
from autograder.sandbox.inside.stack import FOLDER
from autograder.sandbox.inside.timeout import Clock
from autograder.sandbox.inside.tools.file_transfer import UNTOUCHED

KEPT = ("ending", "value", "args", "keywords", "pieces", "status", "error_kinds", "files", "seen")
CATCH_ALL = r"(?m)^(\s*except)\s*(?:BaseException\b|(?=:))"
MOST_BYTES, MOST_NUMBER_BYTES = 50_000, 2000  # in one variable, or a loop is running away
SECONDS = 0.5  # for what no count of steps can stop, such as one long built-in call
# From Python 3.12 steps are counted with this, which leaves all other code at full speed.
MONITORING: Any = getattr(sys, "monitoring", None)
TOOL = 4


class Cut(BaseException):
    """Ends one replay."""


class Unwatched(Clock):
    def start(self, seconds: float) -> None:
        pass


class Pieces:
    """Stands in for the Program. Each piece is compiled apart, so an edit costs only its own."""

    def __init__(self, file: str) -> None:
        self.file, self.main = file, file.removesuffix(".py")
        self.codes: list[CodeType | None] = []
        self.modules: list[str] = []  # the one that each piece is part of
        self.skipped: list[int] = []  # pieces left out of an import
        self.head = ""  # any `from __future__` line, which each piece needs
        self._compiled: dict[tuple[int, str], CodeType | None] = {}

    def compiled(self, index: int, text: str) -> CodeType | None:
        if (index, text) not in self._compiled:
            flags = compile(self.head, "", "exec").co_flags if self.head else 0
            # A bare `except:` would swallow the Cut.
            safe = text
            if "except" in text:
                safe = re.sub(CATCH_ALL, r"\1 (Exception, SystemExit)", text)
            try:
                code = compile(safe, f"{FOLDER}{index}", "exec", flags, dont_inherit=True)
            except (SyntaxError, ValueError, RecursionError):
                code = None
            self._compiled[index, text] = code
            if code and MONITORING:
                _monitor(code)
        return self._compiled[index, text]

    def forget_imports(self) -> None:
        for name in {"__main__", *self.modules}:
            sys.modules.pop(name, None)

    def imported(self) -> ModuleType:
        return self._new_module(self.main, self.skipped)

    def run(self) -> None:
        self._new_module("__main__", [])

    def code(self, skipped: list[int]) -> CodeType:
        """The whole program, for a tool that runs it in a module of its own."""
        return compile(
            f"__import__('sys').meta_path[0].execute(globals(), {self.main!r})", "", "exec"
        )

    def lacks_libraries(self) -> bool:
        return False  # they stay imported from one copy to the next

    def shut_down(self) -> None:
        """The process goes on."""

    def find_spec(self, name: str, *where: Any) -> ModuleSpec | None:
        """With the next two, this lets one of the student's files import another's pieces."""
        return ModuleSpec(name, self) if name in self.modules else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        self.execute(vars(module), module.__name__)

    def execute(self, names: dict[str, Any], module: str, skipped: Sequence[int] = ()) -> None:
        names["__file__"] = os.path.join(sys.path[0], f"{module}.py")
        for index, code in enumerate(self.codes):
            if code and self.modules[index] == module and index not in skipped:
                exec(code, names)

    def _new_module(self, name: str, skipped: list[int]) -> ModuleType:
        module = sys.modules[name] = ModuleType(name)
        self.execute(vars(module), self.main, skipped)
        return module


def _monitor(code: CodeType) -> None:
    MONITORING.set_local_events(TOOL, code, MONITORING.events.JUMP | MONITORING.events.PY_START)
    for inner in code.co_consts:
        if type(inner) is CodeType:
            _monitor(inner)


class Rehearsal(Case):
    """A Case that keeps its replies, counts steps instead of time, and outlives any ending."""

    def __init__(self, real: Case) -> None:
        vars(self).update(vars(real))
        self.pieces = Pieces(real.program.file)
        self.program, self.channel = self.pieces, self  # type: ignore[assignment]
        self.clock = Unwatched()
        self.console.stop, self.console.direct = self.stop, None
        self.free_memory = lambda: None
        self.size = self.steps = self.most_steps = 0
        self.kept: list[Any] = []
        self.fields: tuple[str, ...] = KEPT  # of each reply
        self.cut: Reply | None = None
        self.lines: set[tuple[str, int]] | None = None
        self.kinds: set[tuple[str, str, str]] = set()
        self.noted: set[tuple[str, int, str]] = set()
        self.overwritten: dict[str, bytes | None] = {}  # what each file held, if it was there
        self.tidying = False
        os._exit = self._exit_at_once
        if MONITORING:
            MONITORING.use_tool_id(TOOL, "racko-kit")
            for event in (MONITORING.events.JUMP, MONITORING.events.PY_START):
                MONITORING.register_callback(TOOL, event, self._jump)
        sys.meta_path.insert(0, self.pieces)
        sys.addaudithook(self._guard_files)

    def replay(self, probe: dict[str, Any]) -> str:
        """The replies to a probe's requests, from a fresh import, as JSON."""
        self.requests, self.kept, self.cut = iter(probe["requests"]), [], None
        self.steps, self.most_steps, self.size = 0, probe["steps"], probe["size"]
        self.module, self.allowance = None, 0
        self.fields = (*KEPT, "detail") if probe["detail"] else KEPT
        self.pieces.forget_imports()
        self._forget_the_test()
        self._restore_files()
        sys.argv = [self.program.file]
        if probe["seed"] is not None:
            self.determinism.reseed(probe["seed"])
        try:
            for request in self.requests:
                getattr(self, "do_" + request["do"])(request)
        except Cut:
            pass
        except Exception:  # a request about an object that this copy never made
            self.cut = self.cut or {"ending": Ending.DIED}
        if self.cut:
            self.send(self.cut)
        return encode(self.kept)

    def receive(self) -> Any:
        """The next recorded answer, for a program that asks for a line or calls the test back."""
        request: dict[str, Any] = next(self.requests, {})
        return request if "line" in request or "body" in request else self.leave()

    def send(self, reply: Any) -> None:
        self.kept.append({key: reply[key] for key in self.fields if key in reply})

    def start(self, seconds: float, observed: bool = True) -> None:
        """Tracing makes all code three times as slow, so it is on only around the student's."""
        if self.lines is not None or not MONITORING:
            sys.settrace(self._enter)

    def run(self, action: Any) -> Reply:
        def without_trail() -> Any:
            try:
                return action()
            except Exception as error:  # no frames are kept, and a deep stack is slow to describe
                error.__traceback__ = None
                raise

        reply = super().run(without_trail)
        if self.cut is not None:
            raise Cut
        return reply

    def stop(self, ending: Ending, frames: Any = None, status: int = 0) -> NoReturn:
        if self.cut is None:
            screen = {} if ending.is_limit else self.console.report()
            self.cut = {**screen, "ending": ending, "status": status}
        raise Cut

    def leave(self) -> NoReturn:
        self.cut = self.cut or {}
        raise Cut

    def _report(self) -> Reply:
        sys.settrace(None)
        return {**self.console.report(), "cpu": 0}

    def _enter(self, frame: FrameType, event: str, arg: Any) -> Any:
        if frame.f_code.co_filename.startswith(FOLDER):
            return self._step if self.lines is None else self._note
        return None

    def _step(self, frame: FrameType, event: str, arg: Any) -> None:
        self.steps += 1
        if not self.steps % 12:
            self._check(frame)

    def _jump(self, *where: Any) -> None:
        if self.lines is None:
            self.steps += 3  # about as many lines lie between two jumps
            if not self.steps % 12:
                self._check(sys._getframe(1))

    def _check(self, frame: FrameType) -> None:
        if self.steps > self.most_steps:
            self.stop(Ending.TIMEOUT)
        for value in frame.f_locals.values() if self.steps > 30 else ():
            kind = type(value)
            if kind is int or kind is list or kind is str or kind is tuple:
                most = MOST_NUMBER_BYTES if kind is int else MOST_BYTES + 10 * self.size
                if value.__sizeof__() > most:
                    self.stop(Ending.TIMEOUT)

    def _note(self, frame: FrameType, event: str, arg: Any) -> None:
        """Also keep which lines run, and what kinds of value their variables hold."""
        assert self.lines is not None
        code, early = frame.f_code, self.steps < (1000 if event == "return" else 200)
        if early or (code.co_filename, frame.f_lineno, code.co_name) not in self.noted:
            self.noted.add((code.co_filename, frame.f_lineno, code.co_name))
            if (piece := code.co_filename[len(FOLDER) :]).isdigit():
                held, is_call = frame.f_locals, code.co_name != "<module>"
                self.lines |= {(piece, frame.f_lineno or 0), *[(piece, 0)] * is_call}
                names = held if is_call else [name for name in code.co_names if name in held]
                self.kinds.update([(piece, name, type(held[name]).__name__) for name in names])
        self._step(frame, event, arg)

    def _guard_files(self, event: str, args: tuple[Any, ...]) -> None:
        """Nobody wrote these copies, so none may remove a file, or make one outside its folder."""
        if self.tidying:
            return
        writes = event == "open" and args[2] & WRITING and not isinstance(args[0], int)
        if writes or (event == "os.mkdir" and not os.path.exists(args[0])):
            path = os.path.abspath(os.fsdecode(args[0]))
            if not path.startswith(f"{self.folder}{os.sep}"):
                self.stop(Ending.DIED)
            if path not in self.overwritten:
                self.overwritten[path] = None
                with contextlib.suppress(OSError), FileIO(path) as file:
                    self.overwritten[path] = file.readall()
        elif event in SEALED_EVENTS and event not in ("os.mkdir", "os.utime", "ctypes.dlopen"):
            self.stop(Ending.DIED)

    def _forget_the_test(self) -> None:
        """Undo what an ordinary test has patched, and drop the objects that it held."""
        while live._ends:
            changes = live._ends.pop().changes
            changes.apply(tuple(("restore", *patched) for patched in changes.originals))
            changes.apply(tuple(("real_module", name) for name in changes.modules))
            os.chdir(str(self.folder))

    def _restore_files(self) -> None:
        self.tidying = True
        while self.overwritten:
            path, data = self.overwritten.popitem()
            with contextlib.suppress(OSError):
                (os.rmdir if os.path.isdir(path) else os.remove)(path)
                if data is not None:
                    with FileIO(path, "w") as file:
                        file.write(data)
                    os.utime(path, (UNTOUCHED, UNTOUCHED))
        self.tidying = False


_rehearsals: list[Rehearsal] = []


def serve(case: Case, body: dict[str, Any]) -> None:
    """For each edit, what each probe gave: a place in the list of distinct `results`.

    An edit is [piece, start, end, text]. With `survey`, also what ran for each probe.
    """
    if not _rehearsals:
        _rehearsals.append(Rehearsal(case))
    [stage], texts = _rehearsals, body["pieces"]
    pieces = stage.pieces
    pieces.modules, pieces.skipped, pieces.head = body["modules"], body["skipped"], body["head"]
    unedited = [pieces.compiled(index, text) for index, text in enumerate(texts)]
    results: dict[str, int] = {}
    rows: list[list[int]] = []
    surveys: list[Any] = []

    def so_far() -> dict[str, Any]:
        sys.settrace(None)
        return {"results": list(results), "rows": rows, "surveys": surveys}

    # If the clock stops a copy, the case's last words still have the rows before it.
    case.observing = SimpleNamespace(stop=so_far)
    for index, start, end, text in body["edits"]:
        pieces.codes = list(unedited)
        pieces.codes[index] = pieces.compiled(
            index, texts[index][:start] + text + texts[index][end:]
        )
        row: list[int] = []
        for probe in body["probes"]:
            if not row or stage.steps > 1000:  # or many long probes would add up to the limit
                case.clock.start(case.limits["load_seconds"] if body["survey"] else SECONDS)
            stage.lines = set() if body["survey"] else None
            result = stage.replay(probe) if pieces.codes[index] else "[]"
            row.append(results.setdefault(result, len(results)))
            if stage.lines is not None:
                surveys.append([stage.steps, sorted(stage.lines), sorted(stage.kinds)])
                stage.kinds, stage.noted = set(), set()
        rows.append(row)
    case.clock.stop()
    case.send({"ending": Ending.RETURNED, "seen": so_far()})
