"""Keep a test from bringing student code into the judge, which would undo the wall."""

import ast
import os
import sys
from typing import TYPE_CHECKING, Any

from autograder.course.data_files import is_private

if TYPE_CHECKING:
    from autograder.ordinary.running import RunningTest

WRITES = {"os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.truncate", "sqlite3.connect"}
WRITING = os.O_WRONLY | os.O_RDWR
PROCESSES = {"os.exec", "os.fork", "os.posix_spawn", "os.spawn", "os.system", "subprocess.Popen"}
EVENTS = {"open", "compile", "exec", "pickle.find_class", *WRITES, *PROCESSES}
EVALUATORS = ("doctest", "timeit", "cProfile", "code", "typing", "inspect", "annotationlib")
EVALUATES = (
    "The test runs the student's text or file itself, with eval, exec or importlib, which would "
    "let student code into the grader. Use import, runpy or subprocess"
)


class Guard:
    """An audit hook can't be taken out again, so there is one, which is idle between tests."""

    def __init__(self) -> None:
        self.running: RunningTest | None = None
        self._installed = False
        self._students: set[str] = set()  # file names that student text was just compiled under
        self._parsed = False

    def watch(self, running: "RunningTest | None") -> None:
        self.running, self._students, self._parsed = running, set(), False
        if not self._installed:
            self._installed = True
            sys.addaudithook(self._hear)

    def _hear(self, event: str, args: tuple[Any, ...]) -> None:
        if event not in EVENTS or not (running := self.running) or running.patches.are_lifted:
            return
        if event == "open":
            self._open(running, *args)
        elif event in WRITES:
            running.stage.room.written = True
        elif event == "compile":
            self._compile(running, args[0], str(args[1]))
        elif event == "exec":
            file = getattr(args[0], "co_filename", "<")
            if file in self._students or _is_uploaded(running, file):
                running.refuse(EVALUATES)
        elif event in PROCESSES:
            running.refuse(f"{event} would start a process outside the case. Use subprocess")
        else:
            running.refuse("Unpickling could run student code in the grader. Use JSON or text")

    def _open(self, running: "RunningTest", path: Any, mode: Any, flags: int) -> None:
        room = running.stage.room
        room.written |= bool(flags & WRITING)
        if type(path) is int:
            return
        path = os.path.abspath(os.fsdecode(path))
        name = os.path.relpath(path, room.path).replace(os.sep, "/") if room.holds(path) else ""
        running.touched |= name in room.submitted or (bool(name) and name not in room.own)
        # A test's fake `open` may pass the student's request on to the real one.
        if running.callbacks and not _is_importing():
            kept_back = name in room.own and (
                name.endswith(".py") or is_private(name, room.settings)
            )
            if not name or kept_back or (flags & WRITING and name in room.own):
                raise PermissionError(13, "Permission denied", os.path.basename(path))

    def _compile(self, running: "RunningTest", source: Any, file: str) -> None:
        self._students.discard(file)
        caller = sys._getframe(2).f_globals
        name = str(caller.get("__name__"))
        if isinstance(source, ast.AST) or source is None:
            is_students = self._parsed and "__checks__" in caller
        else:
            text = source if isinstance(source, str) else bytes(source).decode(errors="replace")
            relevant = name == "ast" or "__checks__" in caller or name in EVALUATORS
            is_students = relevant and _came_from_student(running, text.strip())
        if is_students:
            self._students.add(file)
            self._parsed = True


def _came_from_student(running: "RunningTest", text: str) -> bool:
    if not text or running.stage.is_own_text(text):
        return False
    sources = [data.decode(errors="replace") for data in running.stage.room.submitted.values()]
    lines = {line.strip() for line in text.split("\n") if "(" in line}
    for heard in (*running.heard, *sources):
        if text in heard or ("(" in heard and len(heard) > 3 and heard.strip() in text):
            return True
        if any(line in heard and not running.stage.is_own_text(line) for line in lines):
            return True
    return False


def _is_uploaded(running: "RunningTest", file: str) -> bool:
    if file.startswith("<"):
        return False
    return running.stage.room.holds(file) or file.startswith("/autograder/submission")


def _is_importing() -> bool:
    return "importlib" in sys._getframe(3).f_code.co_filename


GUARD = Guard()
