import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from helpers import HALVES, IMPORTS, TEST, kit, kit_here
from hypothesis import settings

from autograder.course.assignment import Course
from autograder.grading.grade import grade
from autograder.grading.scope import Scope
from autograder.submission.submission import submission_of

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@dataclass
class TinyCourse:
    """A course with one assignment, `halves`, for tests of the engine alone."""

    root: Path

    def put(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text, encoding="utf-8")

    def write(self, name, tests):
        self.put(f"autograder/assignments/halves/{name}", IMPORTS + tests)

    def configure(self, more=""):
        basics = 'title = "Halves"\nfolder = "halves"\nfile = "half.py"\n'
        self.put("autograder/assignments/halves/settings.toml", basics + more)

    def kit(self, *args, **options):
        return (kit if "env" in options else kit_here)(*args, cwd=self.root, **options)

    @property
    def assignment(self):
        return Course.at(self.root).assignment("halves")

    def sheet(self, source=HALVES, **scope):
        """The score sheet for a program. `scope` has the fields of a Scope."""
        scope.setdefault("search", False)
        return grade(self.assignment, submission_of(self.assignment, source), Scope(**scope))

    def grade(self, source=HALVES):
        """The finished command, and Gradescope's results if it wrote any."""
        self.put("student/half.py", source)
        done = self.kit("grade", "halves", "student", "--json", "results.json")
        results = self.root / "results.json"
        return done, json.loads(results.read_text()) if results.exists() else None


@pytest.fixture
def course(tmp_path):
    course = TinyCourse(tmp_path / "course")
    course.put("reference/halves/half.py", HALVES)
    course.put("template/halves/README.md", "# Halves\n")
    stub = '    raise NotImplementedError("Write half, then delete this line.")\n'
    block = HALVES[HALVES.index("    # BEGIN") : HALVES.index("\n\nif __name__")]
    course.put("template/halves/half.py", HALVES.replace(block, stub))
    course.configure()
    course.write("test_half.py", TEST)
    return course


@pytest.fixture(params=["fork", "spawn"])
def either_way(request, monkeypatch):
    monkeypatch.setenv("RACKO_KIT_PORTABLE", "1" if request.param == "spawn" else "")


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on PATH")
    from playwright.sync_api import sync_playwright

    flags = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def visit(browser):
    """Opens a file, and fails the test if the page fetches anything or a script goes wrong."""
    page, trouble = browser.new_page(offline=True), []
    page.on("pageerror", trouble.append)
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda r: None if r.is_navigation_request() else trouble.append(r.url))

    def go(path):
        page.goto(path.as_uri())
        return page

    yield go
    page.close()
    assert not trouble
