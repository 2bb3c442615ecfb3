"""Find what an instructor's Python or doctest files mention: modules, files and tests."""

import ast
import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from autograder.authoring.folders import files_in
from autograder.course.assignment import Assignment
from autograder.course.file_patterns import patterns_in
from autograder.course.source_index import index_of
from autograder.course.text import decode, parse
from autograder.course.usage import Files
from autograder.errors import KitError

DOCTEST_ENDINGS = (".txt", ".rst", ".md")
DOCTEST_EXAMPLE = re.compile(r"^\s*(?:>>>|\.\.\.) (.*)", re.MULTILINE)
WRITING_CALL = re.compile(r"to_(csv|json|excel)|save(fig|txt)?|write_(text|bytes)")
WRITING_MODES = {"'w'", "'wb'", "'wt'", "'x'"}
DEFINES_TESTS = re.compile(
    r"^\s*(async +)?def +test|^class +(Test\w*|\w+Tests?\(|\w+\(.*TestCase)", re.MULTILINE
)


def modules_imported(source: str) -> set[str]:
    """Return the top-level modules that Python code, or a doctest, imports."""
    start = r"(?m)^[ \t]*(?:>>> )?"
    names = re.findall(start + r"from +(\w+)[\w.]* +import\b", source)
    for several in re.findall(start + r"import +([\w., ]+)(?:[#;].*)?$", source):
        names += re.findall(r"(?:^|,) *(\w+)", several)
    return set(names)


def modules_among(names: Iterable[str]) -> set[str]:
    """Return every name by which one of these files, or a folder of one, could be imported."""
    return {part.removesuffix(".py") for name in names for part in name.split("/")}


def import_words(source: str) -> set[str]:
    """Return every word of the import statements, which is more than the modules they name."""
    statements = re.findall(r"(?m)^[ \t]*(?:>>> )?(?:from|import)[ \t](.*)", source)
    return set(re.findall(r"\w+", " ".join(statements)))


def python_files_used(source: str) -> set[str]:
    """Return the Python files that some code imports, or names in quotes."""
    quoted = re.findall(r"""(?:["'/]|python3? )([\w-]+\.py)["' ]""", source)
    return {*quoted, *(f"{module}.py" for module in modules_imported(source))}


def file_patterns(sources: Iterable[str]) -> set[str]:
    """Return glob patterns for the files that some Python code or doctests may open."""
    patterns = set()
    for source in sources:
        for code in [source, *DOCTEST_EXAMPLE.findall(source)]:
            try:
                patterns |= patterns_in(parse(code, ""))
            except KitError:
                continue  # a doctest's prose, or one line of a longer example
    return patterns


def patterns_only_written(sources: Iterable[str]) -> set[str]:
    """Return those of `file_patterns` that the code writes to, and gives to no other call."""
    written: set[str] = set()
    others: set[str] = set()
    for source in sources:
        index = index_of(parse(source, ""))
        values = {}  # for OUT = "total.csv"
        for node in index.nodes:
            if isinstance(node, ast.Assign):
                values[ast.unparse(node.targets[0])] = node.value
        for node in index.nodes:
            if not isinstance(node, ast.Call) or ast.unparse(node.func) in ("print", "Path"):
                continue
            name = ast.unparse(node.func).rpartition(".")[2]
            modes = {ast.unparse(each).removeprefix("mode=") for each in node.args + node.keywords}
            writes = WRITING_CALL.fullmatch(name) or (name == "open" and modes & WRITING_MODES)
            owner = getattr(node.func, "value", node.func)
            for target in [owner, *node.args]:
                target = values.get(ast.unparse(target), target)
                if not isinstance(target, ast.Call) or ast.unparse(target.func) != "open":
                    (written if writes else others).update(patterns_in(target))
    return written - others


def find_tests(files: Files) -> list[str]:
    """Return those of the files that hold tests. The rest are helpers and data."""
    sources = {name: decode(files[name]) for name in files if name.endswith(".py")}
    imported = {word for source in sources.values() for word in import_words(source)}
    tests = []
    for name, content in files.items():
        path = PurePosixPath(name)
        if name.endswith(DOCTEST_ENDINGS):
            if re.search(r"(?m)^\s*>>> ", decode(content)):
                tests.append(name)
        elif name in sources and path.name != "conftest.py":
            is_helper = path.stem in imported and not re.search("^test|tests?$", path.stem)
            if DEFINES_TESTS.search(sources[name]) and not is_helper:
                tests.append(name)
    return tests


def unlisted_tests(assignment: Assignment) -> list[str]:
    """Return the test files that go ungraded because the settings' `tests` lacks them."""
    settings = assignment.settings
    if not settings.tests:
        return []  # then every test_*.py is graded
    known = {*settings.tests, *settings.private, *settings.provided}
    found = find_tests(files_in(assignment.package))
    return [name for name in found if name not in known and not name.startswith("practice_")]
