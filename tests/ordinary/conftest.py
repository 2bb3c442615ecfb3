import json
import shutil
import textwrap
from pathlib import Path

import pytest

from autograder.course.assignment import Course
from autograder.grading.grade import grade_each
from autograder.grading.scope import Scope
from autograder.ordinary.survey import baseline_of
from autograder.sandbox.interpreters import can_fork, shared_starter
from autograder.submission.submission import submission_of

SHOP = Path(__file__).parent / "data" / "shop"


class Lab:
    """An assignment in a course of its own. Its template is its solution."""

    def __init__(self, root, file, solution, files, tests, **more):
        self.solution = textwrap.dedent(solution)
        package = root / "autograder/assignments/lab"
        settings = {"version": 2, "title": "Lab", "folder": "lab", "file": file, "tests": tests}
        settings |= {"find_faulty_line": False, **more}
        lines = [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
        lines += ["[limits]", "seconds = 0.5", "memory_mb = 512"]
        written = {package / name: textwrap.dedent(text) for name, text in files.items()}
        written[package / "settings.toml"] = "\n".join(lines)
        written |= {root / each / "lab" / file: self.solution for each in ("reference", "template")}
        written[root / "template/lab/README.md"] = "# Lab\n"
        for path, text in written.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        self.assignment = Course.at(root).assignment("lab")

    def grade(self, *sources, **scope):
        """Return a sheet for each source."""
        sources = [textwrap.dedent(source) for source in sources]
        handed_in = [submission_of(self.assignment, source) for source in sources]
        return grade_each(self.assignment, handed_in, Scope(**scope))

    def scores(self, *sources):
        sheets = self.grade(*sources, explain=False)
        assert [sheet.faults for sheet in sheets] == [[]] * len(sources)
        return [sheet.score for sheet in sheets]

    def unwitnessed(self):
        tests = baseline_of(self.assignment).tests
        return [test.id.rpartition("::")[2] for test in tests if test.unwitnessed]


@pytest.fixture(scope="module", autouse=True)
def one_starter():
    """Import pytest once for all the sandboxes of a file of tests."""
    if can_fork():
        with shared_starter():
            yield
    else:
        yield


@pytest.fixture
def lab(tmp_path_factory):
    def make(solution, tests, name="test_it.py", settings=None, file="calc.py", **files):
        files = {each.replace("__", "."): text for each, text in files.items()} | {name: tests}
        root = tmp_path_factory.mktemp("course")
        return Lab(root, file, solution, files, **{"tests": [name], **(settings or {})})

    return make


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    files = {path.name: path.read_text() for path in (SHOP / "tests").iterdir() if path.is_file()}
    tests = ["shop_checks.py", "test_functions.py", "examples.txt"]
    solution = (SHOP / "solution" / "shop.py").read_text()
    return Lab(tmp_path_factory.mktemp("course"), "shop.py", solution, files, tests)


@pytest.fixture
def shop_copy(tmp_path):
    """The same tests in a plain folder."""
    return shutil.copytree(SHOP / "tests", tmp_path / "plain")
