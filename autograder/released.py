"""Keep the names of earlier releases working. New code uses autograder.api instead."""

import functools
import importlib
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

# Each released module that has gone or lost names, and the modules that have them now.
MOVED = {
    "batch": "",
    "batch.bugs": "course.bugs",
    "batch.cores": "staff.cores",
    "batch.download": "staff.downloads.tree",
    "batch.export": "staff.downloads.export",
    "batch.exposure": "staff.exposure",
    "batch.gradebook": "staff.classroom.summary",
    "batch.grades": "staff.classroom.rows",
    "batch.output": "staff.output",
    "batch.roster": "staff.downloads.roster",
    "batch.round_robin": "staff.tournament.round_robin",
    "batch.standings": "staff.tournament.standings",
    "cli": "commands.arguments",
    "commands.audit": "staff.audit",
    "judge": "api",
    "judge.attempts": "checks.attempt checks.calls checks.runs",
    "judge.compare": "checks.dialogues checks.values explain.text",
    "judge.crashes": "explain.crashes",
    "judge.decorators": "harness.decorators",
    "judge.endings": "explain.endings",
    "judge.failure": "explain.failure",
    "judge.grade": "harness.grade",
    "judge.grading": "exam.exam harness.scope",
    "judge.hints": "checks.hints",
    "judge.loading": "exam.loading",
    "judge.plugin": "harness.suite",
    "judge.signatures": "explain.signatures",
    "judge.student": "checks.student",
    "judge.syntax": "explain.syntax",
    "match": "match.games",
    "match.games": "match.games",
    "record": "",
    "record.causes": "results.causes",
    "record.policy": "results.policy",
    "record.record": "results.sheet",
}
# Classes and parameters that have another name now.
RENAMED = {
    "Ending": "GameResult",
    "Grade": "Row",
    "Gradebook": "ClassSummary",
    "Grading": "Exam",
    "Record": "ScoreSheet",
    "grading": "exam",
    "gradings": "exams",
    "record": "sheet",
}


def names_in(module: str) -> Callable[[str], Any]:
    """A `__getattr__` for a module in MOVED, which finds each name in its new home."""

    def find(name: str) -> Any:
        homes = MOVED[module.removeprefix("autograder.")].split()
        for home in homes if not name.startswith("__") else []:
            names = vars(importlib.import_module(f"autograder.{home}"))
            for spelling in (name, RENAMED.get(name)):
                if spelling in names:
                    return names[spelling]
        if name == "__all__":
            found = (vars(importlib.import_module(f"autograder.{home}")) for home in homes)
            current = {name for names in found for name in names if name[0] != "_"}
            return [*current, *(old for old, new in RENAMED.items() if new in current)]
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    return find


def old_keywords(function: Function) -> Function:
    """Let a function be called with its parameters' released names too."""

    @functools.wraps(function)
    def call(*args: Any, **keywords: Any) -> Any:
        return function(*args, **{RENAMED.get(key, key): arg for key, arg in keywords.items()})

    return cast(Function, call)


class _Importer:
    """Comes last among Python's finders, so it is asked only for modules that have no file."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        known = name.startswith("autograder.") and name.removeprefix("autograder.") in MOVED
        return ModuleSpec(name, cast(Any, self), is_package=True) if known else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = names_in(module.__name__)


def install() -> None:
    sys.meta_path.append(cast(Any, _Importer()))
