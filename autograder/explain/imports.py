"""Explain an import that failed."""

import ast
import re
import sys
from pathlib import PurePosixPath

from autograder.explain.library import RUNNING, SYSTEMS, gap
from autograder.explain.portability import UNUSED, imported_names, is_unused
from autograder.explain.scene import Scene


def lacking_here(dotted: str, only: str = "") -> str:
    """Why this Python lacks a name that others have. `only` is the part that must be lacking."""
    lacking = gap(dotted, RUNNING)
    if not lacking or not lacking.name.endswith(only):
        return ""
    here = f"The Python that runs your code here is {lacking.kind}: {RUNNING}."
    if lacking.kind == "platform":
        here = f"Your code runs on {SYSTEMS[RUNNING.platform]} here."
    return f"`{lacking.name}` {lacking.reason}. {here}"


def failed_import(scene: Scene) -> str:
    imports = [node for node in scene.nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    wanted = [dotted for node in imports for _, dotted in imported_names(node)]
    missing = re.match(r"No module named '([\w.]+)'", scene.outcome.detail)
    module = missing[1] if missing else ""
    if cure := _file_in_other_case(scene, module):
        return cure
    if any(getattr(node, "module", "") == scene.frame.file.removesuffix(".py") for node in imports):
        return "This file imports from itself. Delete that line: a file can use its own names."
    unused = UNUSED if len(imports) == 1 and is_unused(imports[0], scene.sources) else ""
    reason = next(filter(None, map(lacking_here, wanted)), "")
    if not reason and module:
        reason = f"The module {module} isn't installed where your code is graded."
        if module.endswith(".py"):
            reason = "An import names a file without its .py."
        elif module.lower() in sys.stdlib_module_names - {module}:
            reason = f"Capital letters count: Python's module is called {module.lower()}."
        elif not unused and any(f"{dotted}.".startswith(f"{module}.") for dotted in wanted):
            reason += f" If {module} is a file of your own, hand it in too. If not, do without it."
    return f"{reason} {unused}".strip()


def _file_in_other_case(scene: Scene, module: str) -> str:
    arrived = [*scene.submission.files, *scene.submission.unused]
    for path in map(PurePosixPath, arrived):
        if path.name.lower() == f"{module.lower()}.py" and path.name != f"{module}.py":
            return (
                f"{path.name} arrived, but the import says {module}, and capital letters count. "
                f"Rename the file to {module}.py."
            )
    return ""
