"""Decide which files each sandbox gets, and write the request that sets it up."""

import re
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from autograder.course.assignment import ENGINE, Assignment
from autograder.course.graded_files import public_data
from autograder.course.source_index import index_of
from autograder.course.text import decode, parse
from autograder.course.usage import Files
from autograder.ordinary.baseline import Manner
from autograder.sandbox.inside.stack import module_name
from autograder.sandbox.inside.tools.file_transfer import is_plain_name
from autograder.sandbox.packages import import_name, installed
from autograder.sandbox.pytest_libraries import LIBRARIES, pytest_folders
from autograder.sandbox.worker_setup import TOP_LEVEL_IMPORT
from autograder.submission.submission import Submission

LARGE_BYTES = 500_000  # a public data file of this size isn't sent, as the sandbox has it
PYTESTS_OWN = ("conftest.py", "pytest.ini")  # a student's copy has no say
# Tests with one of these need a pytest that has been started for them alone.
ASKS_FOR_CONFIG = re.compile(r"pytest_plugins|pytestconfig|\.config\b|scope=.package|setup_module")
# coverage.py would also measure the sandbox's own code, and then fail to find its source.
WITHOUT_THE_KIT = b"[run]\nomit = */autograder/*/inside/*\n"
KIT_IMPORT = re.compile(r"^from (autograder\.[\w.]+) import", re.MULTILINE)
TEMPLATE_MODULE = re.compile(r"""template_module\(\s*__file__,\s*["']([\w./-]+)""")


class Layout:
    """The tests' files that one sandbox may hold. `tests` are those that pytest collects."""

    def __init__(
        self, assignment: Assignment, files: Files, tests: list[str], manner: Manner
    ) -> None:
        self.assignment = assignment
        self.tests = [name for name in tests if name in files]
        self.files = {name: files[name] for name in files if name not in assignment.settings.files}
        self.manner = manner
        self.sources = {
            name: decode(data)
            for name, data in self.files.items()
            if name.endswith(".py") or name in self.tests
        }
        for name in self.tests:
            if not name.endswith(".py"):  # a doctest, which the sandbox reads as UTF-8
                self.files[name] = self.sources[name].encode()
        self.files |= _support_files(assignment, self.sources)
        if any("coverage" in pin for pin in assignment.settings.packages):
            self.files.setdefault(".coveragerc", WITHOUT_THE_KIT)
        self._public = public_data(assignment)
        self._libraries = {"folders": len(pytest_folders(assignment)), "names": LIBRARIES}

    @property
    def packages_imported(self) -> list[str]:
        """The allowed packages that the tests import at their top."""
        imported = TOP_LEVEL_IMPORT.findall("\n".join(self.sources.values()))
        return [name for name in self._options["packages"] if name in imported]

    def for_pytest(self, submission: Submission) -> dict[str, Any]:
        """Return the request for a sandbox with both the tests and the student's code."""
        theirs = []
        for name in submission.files:
            if name not in self.files and PurePosixPath(name).name not in PYTESTS_OWN:
                theirs.append(name)
        return self._request(submission, theirs, self.files) | self._options

    def for_witness(self, submission: Submission) -> dict[str, Any]:
        """Return the request for the witness's tests. They may read the work, but not run it."""
        settings = self.assignment.settings
        # Any other file could take the place of a library.
        named = {*settings.files, *settings.provided} - self.files.keys()
        request = self._request(submission, sorted(named & submission.files.keys()), self.files)
        # Its sandbox isn't this submission's.
        theirs = {name: data.decode("latin-1") for name, data in submission.files.items()}
        request["layout"]["given"] = theirs
        shared = sorted(map(module_name, self.sources.keys() & submission.files.keys()))
        return request | self._options | {"witness": self._about | {"shared_modules": shared}}

    def for_program(self, submission: Submission) -> dict[str, Any]:
        """Return the request for the witness's other process, which holds no test."""
        data = {name: self.files[name] for name in self._public if name in self.files}
        theirs = [name for name in submission.files if name not in data]
        return self._request(submission, theirs, data)

    def _request(self, submission: Submission, theirs: list[str], ours: Files) -> dict[str, Any]:
        source: dict[str, str | None] = dict.fromkeys(theirs)
        if any("subprocess" in text or "runpy" in text for text in self.sources.values()):
            ours = ours | submission.launcher_files()
        for name, data in ours.items():
            is_there = len(data) > LARGE_BYTES and name in self._public
            source[name] = (
                None if is_there and name not in submission.files else data.decode("latin-1")
            )
        arrived = {*submission.files, *submission.unused}.difference(submission.missing)
        return {
            "layout": {"source": source, "submission": sorted(filter(is_plain_name, arrived))},
            "program": {"files": theirs, "main": submission.main, "trims": self.manner.trims},
            "libraries": self._libraries,
        }

    @cached_property
    def _options(self) -> dict[str, Any]:
        packages = self.assignment.settings.packages
        plugins = []
        for package in installed(tuple(pin for pin in packages if "pytest" in pin)).values():
            plugins += [entry.module for entry in package.entry_points if entry.group == "pytest11"]
        names = [import_name(pin) for pin in packages]
        has_settings = any(PurePosixPath(name).name in PYTESTS_OWN for name in self.files)
        asks_for_config = any(ASKS_FOR_CONFIG.search(text) for text in self.sources.values())
        return {
            "tests": self.tests,
            "script": self.manner.script if self.manner.script in self.files else "",
            "plugins": plugins,
            "packages": names,
            "is_configured": bool(plugins) or has_settings or asks_for_config,
        }

    @cached_property
    def _about(self) -> dict[str, Any]:
        data = self.files.keys() - self.sources.keys() - self._public.keys()
        return {
            "own_files": list(self.files),
            "test_code": list(self.sources),
            "withheld": sorted(name for name in data if not name.endswith(".py")),
            "words": sorted(set(re.findall(r"\w+", "\n".join(self.sources.values())))),
            "asks_for": names_asked_for(self.assignment),
        }


def names_asked_for(assignment: Assignment) -> list[str]:
    """Return the functions and classes that the template's files define."""
    names: list[str] = []
    for file in assignment.settings.files:
        if file.endswith(".py"):
            names += index_of(parse(assignment.template_file(file), file)).definitions
    return names


def _support_files(assignment: Assignment, sources: dict[str, str]) -> Files:
    """Return what tests that were written inside a course need besides their own folder."""
    files: Files = {}
    top_level = "\n".join(text for name, text in sources.items() if "/" not in name)
    if "__init__.py" not in sources and re.search(r"^from \.", top_level, re.MULTILINE):
        files["__init__.py"] = b""
    text = "\n".join(sources.values())
    if not re.search(r"^\s*(from|import) autograder\b", text, re.MULTILINE):
        return files
    for path in TEMPLATE_MODULE.findall(text):
        file = assignment.course.root / "template" / path
        if file.is_file() and is_plain_name(path):
            files[f"autograder/template/{path}"] = file.read_bytes()
    # `autograder.assignments.NAME` is another name for the tests' folder.
    alias = f"autograder/assignments/{assignment.package.name}/__init__.py"
    files[alias] = b"import os\n__path__ = [os.path.abspath(__path__[0] + '/../../..')]\n"
    return files | _api_files()


def _api_files() -> Files:
    """Return inside/api.py as `autograder.api`, and each of the kit's modules that it needs."""
    files = {
        "autograder/__init__.py": (ENGINE / "__init__.py").read_bytes(),
        "autograder/api.py": (ENGINE / "ordinary" / "inside" / "api.py").read_bytes(),
    }
    waiting = ["autograder/api.py"]
    while waiting:
        for module in KIT_IMPORT.findall(files[waiting.pop()].decode()):
            name = module.replace(".", "/") + ".py"
            if name not in files:
                files[name] = (ENGINE.parent / name).read_bytes()
                waiting.append(name)
    return files
