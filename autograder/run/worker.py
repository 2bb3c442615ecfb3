"""The judge's handle on one submission's processes."""

import importlib.util
import json
import os
import re
import signal
import sys
from collections.abc import Iterator
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from autograder.course.assignment import Assignment
from autograder.find.submission import Submission
from autograder.run.inside.values import pack
from autograder.run.inside.watch import wall_seconds
from autograder.run.interpreters import can_fork
from autograder.run.launch import Forker, Launcher, Spawner
from autograder.run.outcome import Outcome, read_outcome
from autograder.run.scratch import Scratch

KILLED_BY_TIMER = -getattr(signal, "SIGVTALRM", 1000)
IMPORT = re.compile(r"^(?:import|from) +(\w+)", re.MULTILINE)
encode = json.JSONEncoder(separators=(",", ":")).encode


class Worker:
    """Runs one process at a time. Requests share it until `end_case`, or until it ends itself."""

    def __init__(self, assignment: Assignment, submission: Submission) -> None:
        self.assignment, self.submission = assignment, submission
        self.limits = assignment.settings.limits
        self.skipped: list[int] = []  # top-level statements left out when it is imported
        self.seed = 0  # for the next process
        self._scratch = Scratch(submission.files)
        self._launcher = self._launch()
        self._in_case = self._closed = False
        self._drivers: set[Path] = set()

    @property
    def user(self) -> int:
        """The unprivileged user that student code runs as, or 0 if it runs as we do."""
        return self._scratch.user.id

    def outline(self) -> Outcome:
        """Compile the program. Must come first: it also finds out if root can be dropped."""
        outcome = self._load_step({"do": "outline"})
        if outcome.ending == "unsandboxed":
            self._launcher.close()
            self._scratch.user.release()
            self._launcher = self._launch()
            outcome = self._load_step({"do": "outline"})
        return outcome

    def load(self) -> Outcome:
        """Import the program in a process of its own, to see whether that works."""
        return self._load_step({"do": "load", "run_only": self.assignment.settings.run_only})

    def call(
        self, name: str, calls: list[dict[str, Any]], seconds: float, **options: Any
    ) -> Iterator[Outcome]:
        """One outcome per call, or fewer if the process ends. Each call has `args`, maybe `typed`.

        Options: `driver`, a file whose function is called instead, with the student's module
        first; `seed`, set before each call; `quick`, to skip `args` and `used` in the outcomes.
        """
        packed = [{**call, "args": [pack(arg) for arg in call["args"]]} for call in calls]
        request = {"do": "call", "name": name, "calls": packed, "seconds": seconds, **options}
        loading = 0 if self._in_case else self.limits.load_seconds
        if driver := options.get("driver"):
            request["driver"] = f"{driver.parent.name}_{driver.stem}"
            if driver not in self._drivers:
                request["source"], loading = _source(driver), self.limits.load_seconds
                self._drivers.add(driver)
        self._send(request)
        for _ in calls:
            outcome = self._receive(seconds, loading)
            loading = 0
            yield outcome
            if outcome.last:
                return

    def run(self, args: list[str], typed: list[str] | None, seconds: float, seed: int) -> Outcome:
        """Run the program in a new process. With `typed=None` it waits for `answer`."""
        self.end_case()
        request = {"do": "run", "args": args, "typed": typed, "converse": typed is None}
        self._send({**request, "seconds": seconds, "seed": seed})
        return self._from_program(seconds, self.limits.load_seconds)

    def answer(self, line: str, seconds: float) -> Outcome:
        """Type one line to a program that is waiting."""
        self._send({"line": line})
        return self._from_program(seconds, 0)

    def end_case(self) -> None:
        if self._in_case:
            self._in_case = False
            self._drivers.clear()
            self._launcher.replace()

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._launcher.close()
            self._scratch.remove()

    def _launch(self) -> Launcher:
        setup = {
            "main": self.submission.main,
            "limits": asdict(self.limits),
            "user": self.user,
            "packages": package_folders(tuple(self.assignment.settings.packages)),
            "libraries": self._libraries(),
        }
        return (Forker if can_fork() else Spawner)(setup, self._scratch.folder)

    def _libraries(self) -> list[str]:
        """Imports to do once for all cases: the provided files', and the program's packages."""
        settings, source = self.assignment.settings, self.submission.source
        provided = {name for file in settings.provided for name in IMPORT.findall(source(file))}
        allowed = set(map(import_name, settings.packages)) & set(IMPORT.findall(source()))
        return sorted(provided & sys.stdlib_module_names | allowed)

    def _load_step(self, request: dict[str, Any]) -> Outcome:
        self._send(request)
        outcome = self._receive(self.limits.load_seconds, 0)
        if outcome.ending == "returned":
            self._launcher.skipped = self.skipped
        self.end_case()
        return outcome

    def _from_program(self, seconds: float, loading: float) -> Outcome:
        outcome = self._receive(seconds, loading)
        if outcome.ending != "waiting":
            self.end_case()
        return outcome

    def _send(self, request: dict[str, Any]) -> None:
        text = encode(request) + "\n"
        if not self._in_case:
            self._launcher.settle()
            self._scratch.restore()
            self._in_case = True
            text = encode({"skipped": self.skipped, "seed": self.seed}) + "\n" + text
        self._launcher.send(text.encode())

    def _receive(self, seconds: float, loading: float) -> Outcome:
        try:
            line = self._launcher.receive(wall_seconds(seconds) + 2 * loading + 1)
            outcome = read_outcome(line)
        except TimeoutError:
            outcome = Outcome("timeout", last=True)
        if outcome.last:
            self.end_case()
        if outcome.ending == "died":
            outcome.status = self._launcher.settle()
            if outcome.status == KILLED_BY_TIMER:
                outcome.ending = "timeout"
        outcome.seconds = seconds
        return outcome


@cache
def _source(driver: Path) -> str:
    return driver.read_text(encoding="utf-8")


@cache
def package_folders(requirements: tuple[str, ...]) -> list[str]:
    """Where the packages that an assignment allows are installed, if they are."""
    specs = [importlib.util.find_spec(import_name(requirement)) for requirement in requirements]
    homes = [s.origin.removesuffix(os.sep + "__init__.py") for s in specs if s and s.origin]
    # In the order of the settings, so that the first package finds what was installed with it.
    return list(dict.fromkeys(map(os.path.dirname, homes)))


def import_name(requirement: str) -> str:
    """Such as dateutil, for python-dateutil==2.9."""
    return re.split(r"[^\w-]", requirement)[0].removeprefix("python-").replace("-", "_")
