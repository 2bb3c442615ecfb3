"""Runs in the sandbox: try many inputs on the reference, or on a mutant, and report each.

The program comes as text from instrument.py, and is run from the top for every input.
"""

import builtins
import contextlib
import copy
import io
import os
import random
import sys
import traceback
from collections.abc import Iterator
from types import CodeType, ModuleType
from typing import Any

MOST_PRINTED = 20_000
PICTURES = vars(builtins)["__pictures__"]  # the Recorder of pictures/inside/recorder.py


class Stop(BaseException):
    """Ends a run that goes on for too long, or goes on reading after its input has ended."""


class Terminal(io.TextIOBase):
    """The program's keyboard and screen."""

    def __init__(self, typed: list[str], file: str) -> None:
        self.typed = typed
        self.file = file
        self.sites: list[list[int]] = []  # for each read, the program's lines that led to it
        self.pieces = [""]  # the output, split at each line that is read

    def write(self, text: str) -> int:
        self.pieces[-1] += text
        if len(self.pieces[-1]) > MOST_PRINTED:
            raise Stop
        return len(text)

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        reads = len(self.sites)
        if reads > len(self.typed) + 1:
            raise Stop
        stack = traceback.walk_stack(sys._getframe())
        self.sites.append([line for frame, line in stack if frame.f_code.co_filename == self.file])
        self.pieces.append("")
        return self.typed[reads] + "\n" if reads < len(self.typed) else ""

    def read(self, size: int | None = -1, /) -> str:
        return "".join(iter(self.readline, ""))

    def input(self, prompt: object = "") -> str:
        self.write(str(prompt))
        line = self.readline()
        if not line:
            raise EOFError("EOF when reading a line")
        return line.removesuffix("\n")


class BranchCounter:
    """Notes the branches that a run takes, and stops it after too many."""

    def __init__(self, most: int) -> None:
        self.most = most
        self.count = 0
        self.branches: set[int] = set()

    def hit(self, branch: int) -> None:
        self.branches.add(branch)
        self.count += 1
        if self.count > self.most:
            raise Stop


def nudge(value: Any, direction: int) -> Any:
    """Return a float as another formula might have rounded it. One like 2.5 is exact in any."""
    if type(value) is float and not (value * 1024).is_integer():
        return break_tie(value, direction)
    return value


def break_tie(value: Any, direction: int) -> Any:
    """Return a float a hair higher or lower, which decides how a tie such as 2.5 is rounded."""
    if type(value) is float:
        return value * (1 + direction * 1e-15)
    return value


def reorder(values: Any, direction: int) -> Any:
    """Return a set's items in one of two opposite orders. Anything else stays as it is."""
    if isinstance(values, set | frozenset):
        return sorted(values, key=repr, reverse=direction < 0)
    return values


def observe(
    _: str, file: str, source: str, inputs: list[dict[str, Any]], most: int, give_up: bool
) -> list[dict[str, Any]]:
    """Return a report for each input. With `give_up`, stop at the first that is endless."""
    code = compile(source, f"<{file}>", "exec")
    lines = source.split("\n")
    PICTURES.figures.writes_files = False
    reports = []
    for given in inputs:
        counter = BranchCounter(most)
        terminal = Terminal(given["typed"], code.co_filename)
        report: dict[str, Any] = {"ending": "returned", "status": 0, "steps": [], "writes": {}}
        with _files(given["files"], report["writes"]), _attached(terminal, [file, *given["args"]]):
            try:
                _run(code, source, given, counter, terminal, report)
            except BaseException as error:
                report.update(_ending(error, code, source))
        report["picture"] = PICTURES.stop()
        PICTURES.reset()
        report.update(pieces=terminal.pieces, branches=counter.branches, count=counter.count)
        report["sites"] = [
            [lines[line - 1].strip() for line in site[:2]] for site in terminal.sites
        ]
        reports.append(report)
        if give_up and report["ending"] == "endless":
            break
    return reports


def _run(
    code: CodeType,
    source: str,
    given: dict[str, Any],
    counter: BranchCounter,
    terminal: Terminal,
    report: dict[str, Any],
) -> None:
    """Run the program, or import it and do the input's call or steps. Fill in the report."""
    is_program = not (given["call"] or given["steps"])
    module = ModuleType("__main__" if is_program else "solution")
    sys.modules["solution"] = module  # dataclasses look a class's module up
    names = vars(module)
    names.update(__hit__=counter.hit, __nudge__=nudge, __break_tie__=break_tie, __reorder__=reorder)
    names["__file__"] = os.path.abspath(sys.argv[0])
    random.seed(given["seed"])
    if is_program:
        PICTURES.start()
        exec(code, names)
        return
    # As in grading, a statement that starts the program only ends the import.
    with _attached(Terminal([], ""), sys.argv[:1]), contextlib.suppress(Stop, EOFError, SystemExit):
        exec(code, names)
    counter.branches.clear()
    PICTURES.start()
    random.seed(given["seed"])
    if given["call"]:
        name, args, keywords = given["call"]
        real_args, real_keywords = PICTURES.with_turtles(args, keywords)
        report["value"] = names[name](*real_args, **real_keywords)
        report["after"] = [args, keywords]
    for line in given["steps"]:
        terminal.pieces = [""]
        step = {"value": None, "error": ""}
        try:
            step["value"] = copy.deepcopy(_do(line, names))
        except Exception as error:
            if _ending(error, code, source)["ending"] != "raised":
                raise
            step["error"] = type(error).__name__
        report["steps"].append({**step, "printed": terminal.pieces[-1]})


def _do(line: str, names: dict[str, Any]) -> Any:
    try:
        code = compile(line, "<step>", "eval")
    except SyntaxError:  # an assignment
        code = compile(line, "<step>", "exec")
    return eval(code, names)


def _ending(error: BaseException, code: CodeType, source: str) -> dict[str, Any]:
    """Return how a run ended. An exception is "raised" if a `raise` of the program's made it."""
    if isinstance(error, Stop):
        return {"ending": "endless"}
    if isinstance(error, SystemExit):
        status = error.code or 0
        return {"ending": "exited", "status": status if isinstance(status, int) else 1}
    frame, line = list(traceback.walk_tb(error.__traceback__))[-1]
    is_own = frame.f_code.co_filename == code.co_filename
    on_purpose = is_own and source.split("\n")[line - 1].lstrip().startswith("raise")
    return {
        "ending": "raised" if on_purpose else "crashed",
        "status": 1,
        "error": type(error).__name__,
        "detail": str(error)[:200],
    }


@contextlib.contextmanager
def _attached(terminal: Terminal, argv: list[str]) -> Iterator[None]:
    """Give the program this terminal and this command line."""
    before = sys.stdin, sys.stdout, sys.stderr, sys.argv, builtins.input
    vars(sys).update(stdin=terminal, stdout=terminal, stderr=io.StringIO(), argv=argv)
    builtins.input = terminal.input
    try:
        yield
    finally:
        sys.stdin, sys.stdout, sys.stderr, sys.argv, builtins.input = before


@contextlib.contextmanager
def _files(given: dict[str, str], written: dict[str, str]) -> Iterator[None]:
    """Put the given files in the folder. Then note what was written, and restore the folder."""
    original = _read_folder()
    start = {**original, **{name: text.encode() for name, text in given.items()}}
    _write_folder(original, start)
    yield
    end = _read_folder()
    for name, content in end.items():
        if content != start.get(name):
            written[name] = content.decode(errors="replace").replace("\r\n", "\n")
    _write_folder(end, original)


def _read_folder() -> dict[str, bytes]:
    contents = {}
    for entry in os.scandir():
        if entry.is_file() and not entry.name.endswith(".py"):
            with open(entry, "rb") as file:
                contents[entry.name] = file.read()
    return contents


def _write_folder(now: dict[str, bytes], wanted: dict[str, bytes]) -> None:
    for name in now:
        if now[name] != wanted.get(name):
            os.remove(name)
    for name, content in wanted.items():
        if content != now.get(name):
            with open(name, "wb") as file:
                file.write(content)
