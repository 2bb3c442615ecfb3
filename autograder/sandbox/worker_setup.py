"""Decide what a worker is told: what to import ahead, what to hide, and whether to renew."""

import os
import re
import sys
from dataclasses import asdict
from pathlib import Path

from autograder.course.assignment import ENGINE, Assignment
from autograder.sandbox.inside.program import PRELOADED
from autograder.sandbox.inside.protocol import Setup
from autograder.sandbox.interpreters import can_fork
from autograder.sandbox.packages import import_name, package_folders
from autograder.sandbox.pytest_libraries import pytest_folders, shared_libraries
from autograder.sandbox.scratch import Scratch
from autograder.submission.submission import Submission

QUICK_TO_COMPILE = 50_000  # bytes; a longer program is first compiled in a case, under its limits
# The judge doesn't parse a file that no case has compiled yet, so these find its imports.
TOP_LEVEL_IMPORT = re.compile(r"^(?:import|from) +(\w+)", re.MULTILINE)
ANY_IMPORT = re.compile(rb"\bimport +[\w., ]+|\bfrom +\w+(?=[\w.]* +import)")
# The kit has changed these for every case, so no file of the student's may take their place.
ESSENTIAL = {"io", "os", "random", "site", "time"}
# An interpreter that serves several cases needs these first too, as they can't be imported afresh.
RENEWABLE = PRELOADED | {"array", "bisect", "fractions", "itertools", "math", "statistics"}
# With only these, even code that isn't sealed has no ordinary way to change its process.
HARMLESS = RENEWABLE | {
    *("__future__", "abc", "collections", "enum", "functools", "operator"),
    *("random", "sys", "textwrap", "time"),
}
# By the library that a program imports: the module that takes long to import for every case.
SLOW_MODULES = {"matplotlib": "matplotlib.pyplot", "turtle": "turtle"}


def make_setup(assignment: Assignment, submission: Submission, scratch: Scratch) -> Setup:
    """Return the Setup for a worker that runs the submission in that scratch folder."""
    settings = assignment.settings
    packages = package_folders(tuple(settings.packages)) + pytest_folders(assignment)
    imported = _standard_imports(submission.files)
    helpers = _helpers_named_like_libraries(assignment, submission)
    is_plain = imported <= HARMLESS and not (settings.run_only or settings.tests or packages)
    renewable = not can_fork() and (settings.limits.sealed or is_plain)
    # One of the further libraries might need a module that a helper takes the place of.
    preloadable = RENEWABLE if renewable and not helpers else PRELOADED
    return {
        "main": submission.main,
        "limits": asdict(settings.limits),
        "disk_bytes": scratch.disk_bytes,
        "user": scratch.user.id,
        "folder": str(scratch.folder),
        "temp": str(scratch.temp),
        "compiled": str(scratch.compiled),
        "held": str(scratch.held),
        "packages": packages,
        "hidden": _hidden_folders(assignment, packages),
        "without": os.environ.get("RACKO_KIT_WITHOUT", "").replace(",", " ").split(),
        "libraries": sorted((imported & preloadable) | _course_libraries(assignment, submission)),
        "shared_libraries": shared_libraries(assignment),
        "helpers": sorted(helpers),
        "compile_first": len(submission.files[submission.main]) < QUICK_TO_COMPILE,
        "multiprocessing": bool(imported & {"multiprocessing", "concurrent"}),
        "renewable": renewable,
    }


def _standard_imports(files: dict[str, bytes]) -> set[str]:
    """Return the standard modules that any file's import statements name."""
    words = set()
    for name, data in files.items():
        if name.endswith(".py"):
            statements = b" ".join(ANY_IMPORT.findall(data)).decode()
            words.update(re.findall(r"\w+", statements))
    return words & sys.stdlib_module_names


def _helpers_named_like_libraries(assignment: Assignment, submission: Submission) -> set[str]:
    """Return the student's modules that may take the place of a standard one."""
    modules = {name.partition("/")[0].removesuffix(".py") for name in submission.files}
    helpers = (modules & sys.stdlib_module_names) - ESSENTIAL
    if helpers:  # but not of one that the provided code needs
        template = assignment.template_file(assignment.settings.file)
        helpers -= set(TOP_LEVEL_IMPORT.findall(template))
    return helpers


def _course_libraries(assignment: Assignment, submission: Submission) -> set[str]:
    """Return the provided files' standard imports, and the packages and slow modules in use."""
    libraries = set()
    for file in assignment.settings.provided:
        libraries.update(TOP_LEVEL_IMPORT.findall(submission.source(file)))
    allowed = set(map(import_name, assignment.settings.packages))
    used = set(TOP_LEVEL_IMPORT.findall(submission.source()))
    slow = {module for name, module in SLOW_MODULES.items() if name in used}
    return (libraries & sys.stdlib_module_names) | (allowed & used) | slow


def _hidden_folders(assignment: Assignment, packages: list[str]) -> list[str]:
    """Return the folders that hold answers. They may lie within one that student code needs."""
    folders = [ENGINE, assignment.course.packages]
    for root in {assignment.course.root, ENGINE.parent}:
        folders += [root / "reference", root / "sample_io", root / "tests"]
    site_packages = os.path.join(os.path.dirname(os.__file__), "site-packages")
    folders += [Path(installed, ENGINE.name) for installed in [site_packages, *packages]]
    return [str(folder) for folder in folders if os.path.isdir(folder)]
