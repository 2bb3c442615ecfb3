"""Explain an import that failed, and a name that a module lacks."""

import ast
import difflib
import importlib
import re
import sys
from collections.abc import Iterable
from pathlib import PurePosixPath

from autograder.course.source_index import imports_in, names_bound
from autograder.course.source_scan import scan
from autograder.feedback.crash_site import CrashSite
from autograder.feedback.stdlib_versions import PLATFORM_NAMES, RUNNING, find_gap

# The only ones that are imported to look inside, since an import runs code.
COMMON_MODULES = ("sys", "random", "os", "time", "math", "argparse", "copy", "itertools", "typing")
DELETE_UNUSED = "Your code never uses that import, so delete it."


def explain_import(site: CrashSite) -> str:
    """Return why an import failed, or "" if nothing is certain."""
    statements = [node for node in site.nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    wanted = [each.dotted_name for statement in statements for each in imports_in(statement)]
    not_found = re.match(r"No module named '([\w.]+)'", site.outcome.detail)
    module = not_found[1] if not_found else ""

    if cure := _file_in_other_case(site, module):
        return cure
    own_module = site.frame.file.removesuffix(".py")
    if any(isinstance(each, ast.ImportFrom) and each.module == own_module for each in statements):
        return "This file imports from itself. Delete that line: a file can use its own names."
    gaps = [reason for reason in map(why_lacking_here, wanted) if reason]
    # A misspelt import looks unused, but it must be corrected rather than deleted.
    if not gaps and (cure := _misspelling(site, module)):
        return cure

    sentences = gaps[:1]
    is_uninstalled = bool(module) and not gaps
    if is_uninstalled:
        sentences.append(f"The module {module} isn't installed where your code is graded.")
    sources = [
        site.submission.source(name) for name in site.submission.files if name.endswith(".py")
    ]
    if len(statements) == 1 and is_unused(statements[0], sources):
        sentences.append(DELETE_UNUSED)
    elif is_uninstalled and any(f"{name}.".startswith(f"{module}.") for name in wanted):
        sentences.append(
            f"If {module} is a file of your own, hand it in too. If not, do without it."
        )
    return " ".join(sentences)


def not_in_module(site: CrashSite, module: str, name: str) -> str:
    """Return why a module has no such name."""
    if f"{module}.py" in site.submission.files:
        return f"Here {module} means the file {module}.py, which has no {name} at this point."
    if reason := why_lacking_here(f"{module}.{name}"):
        return reason
    suggestion = suggest_name(name, names_in_module(module))
    return f"The module {module} has nothing called {name}.{suggestion}"


def why_lacking_here(dotted_name: str, ending_in: str = "") -> str:
    """Return why this Python lacks a name that others have, or "".

    With `ending_in`, only if the part of the name that is lacking ends so.
    """
    gap = find_gap(dotted_name, RUNNING)
    if not gap or not gap.name.endswith(ending_in):
        return ""
    if gap.kind == "platform":
        return f"{gap}. Your code runs on {PLATFORM_NAMES[RUNNING.platform]} here."
    return f"{gap}. The Python that runs your code here is {gap.kind}: {RUNNING}."


def is_unused(statement: ast.AST, sources: list[str]) -> bool:
    """Return whether no name that an import brings stands anywhere else in the student's files."""
    # After a dot it is something else's name, unless another file may take it from this one.
    word = re.compile(r"\w+" if len(sources) > 1 else r"(?<![.\w])\w+")
    in_files = []
    for source in sources:
        in_files += word.findall(scan(source).masked)
        for field in re.findall(r"\{.{0,200}", source):  # of an f-string, which is masked
            in_files += word.findall(field)
    in_statement = word.findall(ast.unparse(statement))
    names = names_bound(ast.walk(statement))
    if "*" in names:
        return False
    return all(in_files.count(name) <= in_statement.count(name) for name in names)


def names_in_module(module: str) -> list[str]:
    """Return the names in one of the common modules, and none for any other."""
    return dir(importlib.import_module(module)) if module in COMMON_MODULES else []


def suggest_name(name: str, known: Iterable[str]) -> str:
    """Return a sentence to add, with a space before it, if a known name is close. Else ""."""
    nearest = _nearest_name(name, known)
    return f" The nearest name that exists is {nearest}." if nearest else ""


def _nearest_name(name: str, known: Iterable[str]) -> str:
    """Return the known name that this one may be a misspelling of, or ""."""
    spellings = {other.lower(): other for other in sorted(known) if not other.startswith("_")}
    close = difflib.get_close_matches(name.lower(), spellings, n=1, cutoff=0.8)
    if not close or spellings[close[0]] == name:
        return ""
    return spellings[close[0]]


def _misspelling(site: CrashSite, module: str) -> str:
    """Return the cure if an import misspells a module, or a name in one."""
    if module.endswith(".py"):
        return "An import names a file without its .py."
    if lacked := re.match(r"cannot import name '(\w+)' from '(\w+)'", site.outcome.detail):
        name, module = lacked.groups()
        if _nearest_name(name, names_in_module(module)):
            return not_in_module(site, module, name)
        return ""
    meant = _nearest_name(module, sys.stdlib_module_names)
    if meant and (meant == module.lower() or f"{meant}." in site.source):
        return f"Check the spelling, and the capital letters: Python's module is called {meant}."
    return ""


def _file_in_other_case(site: CrashSite, module: str) -> str:
    """Return the cure if the module's file was handed in with other capital letters."""
    for path in map(PurePosixPath, [*site.submission.files, *site.submission.unused]):
        if path.name.lower() == f"{module.lower()}.py" and path.name != f"{module}.py":
            return (
                f"{path.name} arrived, but the import says {module}, and capital letters count. "
                f"Rename the file to {module}.py."
            )
    return ""
