"""Explain an import that failed, and a name that a module lacks."""

import ast
import difflib
import importlib
import re
import sys
from collections.abc import Iterable
from pathlib import PurePosixPath

from autograder.feedback.crash_site import Scene
from autograder.feedback.portability import UNUSED, imported_names, is_unused
from autograder.feedback.stdlib_versions import RUNNING, SYSTEMS, gap

# The only ones that are imported to look inside.
COMMON_MODULES = ("sys", "random", "os", "time", "math", "argparse", "copy", "itertools", "typing")


def names_in(module: str) -> list[str]:
    return dir(importlib.import_module(module)) if module in COMMON_MODULES else []


def nearest(name: str, known: Iterable[str]) -> str:
    """The name that this one may be a misspelling of, or ""."""
    spellings = {other.lower(): other for other in sorted(known) if other[:1] != "_"}
    close = difflib.get_close_matches(name.lower(), spellings, n=1, cutoff=0.8)
    return spellings[close[0]] if close and spellings[close[0]] != name else ""


def or_nearest(name: str, known: Iterable[str]) -> str:
    """A sentence to follow one that says that the name doesn't exist."""
    return (other := nearest(name, known)) and f" The nearest name that exists is {other}."


def not_in_module(scene: Scene, module: str, name: str) -> str:
    if f"{module}.py" in scene.submission.files:
        return f"Here {module} means the file {module}.py, which has no {name} at this point."
    lacks = f"The module {module} has nothing called {name}.{or_nearest(name, names_in(module))}"
    return lacking_here(f"{module}.{name}") or lacks


def lacking_here(dotted: str, only: str = "") -> str:
    """Why this Python lacks a name that others have. `only` is the part that must be lacking."""
    lacking = gap(dotted, RUNNING)
    if not lacking or not lacking.name.endswith(only):
        return ""
    here = f"The Python that runs your code here is {lacking.kind}: {RUNNING}."
    if lacking.kind == "platform":
        here = f"Your code runs on {SYSTEMS[RUNNING.platform]} here."
    return f"{lacking}. {here}"


def failed_import(scene: Scene) -> str:
    imports = [node for node in scene.nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    wanted = [dotted for node in imports for _, dotted in imported_names(node)]
    missing = re.match(r"No module named '([\w.]+)'", scene.outcome.detail)
    module = missing[1] if missing else ""
    if cure := _file_in_other_case(scene, module):
        return cure
    if any(getattr(node, "module", "") == scene.frame.file.removesuffix(".py") for node in imports):
        return "This file imports from itself. Delete that line: a file can use its own names."
    reason = next(filter(None, map(lacking_here, wanted)), "")
    if not reason and (cure := _misspelt(scene, module)):
        return cure
    unused = UNUSED if len(imports) == 1 and is_unused(imports[0], scene.sources) else ""
    if not reason and module:
        reason = f"The module {module} isn't installed where your code is graded."
        if not unused and any(f"{dotted}.".startswith(f"{module}.") for dotted in wanted):
            reason += f" If {module} is a file of your own, hand it in too. If not, do without it."
    return f"{reason} {unused}".strip()


def _misspelt(scene: Scene, module: str) -> str:
    """Such an import looks unused, but it must be corrected rather than deleted."""
    if module.endswith(".py"):
        return "An import names a file without its .py."
    if lacked := re.match(r"cannot import name '(\w+)' from '(\w+)'", scene.outcome.detail):
        name, module = lacked.groups()
        return nearest(name, names_in(module)) and not_in_module(scene, module, name)
    meant = nearest(module, sys.stdlib_module_names)
    if meant and (meant == module.lower() or f"{meant}." in scene.source):
        return f"Check the spelling, and the capital letters: Python's module is called {meant}."
    return ""


def _file_in_other_case(scene: Scene, module: str) -> str:
    arrived = [*scene.submission.files, *scene.submission.unused]
    for path in map(PurePosixPath, arrived):
        if path.name.lower() == f"{module.lower()}.py" and path.name != f"{module}.py":
            return (
                f"{path.name} arrived, but the import says {module}, and capital letters count. "
                f"Rename the file to {module}.py."
            )
    return ""
