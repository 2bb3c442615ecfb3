"""The shape of the engine, as docs/architecture.md gives it."""

import ast
import graphlib
import inspect
import re

import pytest
from helpers import ROOT

from autograder import api

ENGINE = ROOT / "autograder"
BASE = {"errors", "released", "__init__", "__version__"}  # which anything may import


def name_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


MODULES = {name_of(path): path for path in ENGINE.rglob("*.py")}


def imports_of(source, package):
    """The kit's modules that `source` imports, other than for type hints alone."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            node.body = []
    found = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            above = package.split(".")[: len(package.split(".")) + 1 - node.level] * bool(
                node.level
            )
            module = ".".join(above + [node.module] * bool(node.module))
            inner = {f"{module}.{alias.name}" for alias in node.names}
            found |= {name if name in MODULES else module for name in inner}
    return {name for name in found if name.split(".")[0] == "autograder"}


@pytest.fixture(scope="module")
def graph():
    return {
        name: imports_of(path.read_text(encoding="utf-8"), name_of(path.parent / "__init__.py"))
        for name, path in MODULES.items()
    }


def folder_of(module):
    return [*module.split("."), "__init__"][1]


def forbidden(imports):
    return {name for name in imports if folder_of(name) not in ("api", "assignments")}


def test_assignments_import_only_the_api_and_each_other(graph):
    own = {name: found for name, found in graph.items() if folder_of(name) == "assignments"}
    assert {name: forbidden(found) for name, found in own.items() if forbidden(found)} == {}


@pytest.mark.parametrize(
    "line",
    [
        "from autograder.run import worker",
        "import autograder.errors",
        "from ...exam.exam import Exam",
    ],
)
def test_that_rule_catches_each_way_to_import(line):
    assert forbidden(imports_of(line, "autograder.assignments.gin"))


def test_assignments_do_not_reach_through_the_student():
    reaching = re.compile(r"\.(exam|grading|worker)\b")
    files = (ENGINE / "assignments").rglob("*.py")
    assert [path.name for path in files if reaching.search(path.read_text(encoding="utf-8"))] == []


def test_imports_follow_the_table_in_the_manual(graph):
    table = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    order = re.findall(r"^\| `(\w+)(?:/|\.py)` \|", table, re.M)
    folders = {folder_of(name) for name in graph} - BASE - {"__main__"}
    assert sorted(order) == sorted(folders)
    # The scripts start the kit from inside a zip, and modules.py only names the empty package.
    upwards = [
        (name, other)
        for name, found in graph.items()
        for other in found - {"autograder.assignments"}
        if folder_of(name) in order and ".scripts." not in name and folder_of(other) not in BASE
        if order.index(folder_of(other)) > order.index(folder_of(name))
    ]
    assert upwards == []


def test_no_module_imports_itself_through_others(graph):
    others = {name: found - {name} for name, found in graph.items()}
    assert len(list(graphlib.TopologicalSorter(others).static_order())) >= len(graph)


def test_a_worker_imports_nothing_else_of_the_kit(graph):
    inside = [found for name, found in graph.items() if ".inside" in name]
    assert [name for found in inside for name in found if ".inside" not in name] == []


@pytest.mark.parametrize("name", api.__all__)
def test_each_name_of_the_api_has_an_example(name):
    _, marker, example = inspect.cleandoc(getattr(api, name).__doc__).partition("Example:\n")
    assert marker
    ast.parse(f"def example():\n{example}")
