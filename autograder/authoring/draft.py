"""Turn an instructor's files into the draft of an assignment, one step at a time."""

import ast
import importlib.metadata
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomlkit

from autograder.authoring.doctests import doctest_files
from autograder.authoring.folders import under
from autograder.authoring.gate import Gate
from autograder.authoring.gather import Sources, gather, read_files
from autograder.authoring.mentions import (
    file_patterns,
    find_tests,
    import_words,
    modules_among,
    modules_imported,
    patterns_only_written,
)
from autograder.authoring.notebooks import without_outputs
from autograder.authoring.source_notebooks.unpack import unpack_notebooks
from autograder.authoring.template_stubs import is_script, stub_files
from autograder.course.file_patterns import best_match, fits
from autograder.course.markers import derive_template
from autograder.course.privacy import has_private_name
from autograder.course.settings import VERSION
from autograder.course.source_index import Definition, index_of
from autograder.course.text import decode, parse
from autograder.course.usage import Files
from autograder.errors import KitError
from autograder.submission.inside.stand_ins import PACKAGES as STAND_INS

# A linter that a test starts: `python -m flake8`, as text or as a list.
RUN_AS_A_MODULE = re.compile(r"""["' ]-m["', ]+(\w+)""")
# Tests use these without importing them.
PYTEST_PLUGINS = {"pytest_asyncio": r"mark\.asyncio\b", "pytest_mock": r"\bmocker\b"}
IN_EVERY_ZIP = {"autograder", "gradescope_utils", "pytest", "_pytest", "pytest_timeout"}
NAMED_AS_SOLUTION = re.compile("(?<!re)solution|soln", re.IGNORECASE)
NO_PROGRAM = b'"""Try out your code here. This file isn\'t graded."""\n'
README = """\
# {title}

Write your code in {files}, and hand {them} in.
"""
HOW_TO_CHECK = """
To test your code, run this in the same folder, with Python 3.10 or later:

    python check.py

## Debugging

Each failure has a number. For test 2:

    python check.py 2 --trace    writes trace.html, a page that steps through your code
    python check.py 2 --debug    runs just that test here, so that print and breakpoint() work
"""


@dataclass
class Draft:
    """What the assignment's three folders will hold, and the settings that follow from that."""

    name: str
    sources: Sources
    reference: Files
    template: Files
    package: Files  # the tests, with their helpers and data
    sample_io: Files = field(default_factory=dict)
    program: str = "main.py"  # the course provides it if all the work is in packages
    files: list[str] = field(default_factory=list)  # to hand in
    handout: list[str] = field(default_factory=list)
    provided: list[str] = field(default_factory=list)
    tests: list[str] = field(default_factory=list)
    private: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)
    staff_marks: list[dict[str, Any]] = field(default_factory=list)
    run_only: bool = False
    student_tests: str = ""
    stubs: list[str] = field(default_factory=list)  # the templates that the kit made up
    # The trial fills in the rest.
    template_points: float = 0
    reference_points: float = 0
    limits: dict[str, float] = field(default_factory=dict)
    has_check: bool = True  # whether the handout has any test for check.py to run

    @property
    def title(self) -> str:
        return self.name[0].upper() + self.name[1:].replace("-", " ")

    @property
    def handed_in(self) -> list[str]:
        """The files to hand in, with a notebook's name where students work in one."""
        notebooks = {name.replace(".ipynb", ".py"): name for name in self.handout}
        return [notebooks.get(name, name) for name in self.files]

    @property
    def code(self) -> dict[str, str]:
        """The solution's source, for each Python file to hand in."""
        return _python_sources({name: self.reference[name] for name in self.files})

    @property
    def test_code(self) -> list[str]:
        """The source of the tests and their helpers."""
        names = [name for name in self.package if name.endswith(".py") or name in self.tests]
        return [decode(self.package[name]) for name in names]


def make_draft(
    name: str,
    solution: list[Path],
    tests: list[Path],
    template: list[Path],
    generates: bool = False,
    left_out: Path | None = None,
) -> Draft:
    """Return the draft that the files of `new`'s options make. Nothing is run or written.

    If it `generates` cases, the solution's doctests are left for that, and are no tests.
    `left_out` is a file with another role, which may lie in the solution's or the tests' folder.
    """
    sources = gather(solution, tests, template)
    for paths in (sources.solution, sources.tests):
        for file, path in list(paths.items()):
            if left_out and path.resolve() == left_out.resolve():
                del paths[file]
    notebooks = unpack_notebooks(sources, name)
    draft = Draft(
        name,
        sources,
        reference=read_files(sources.solution, is_solution=True) | notebooks.reference,
        template=read_files(sources.template) | notebooks.template,
        package=read_files(sources.tests) | notebooks.tests,
        staff_marks=notebooks.staff_marks,
    )
    named = [file for file, path in sources.solution.items() if path in solution]
    _choose_programs(draft, named)
    _sort_other_solution_files(draft, named)
    _choose_tests(draft)
    _add_doctests(draft, of_solution=not generates)
    _add_templates(draft)
    _withhold_answers(draft)
    _add_provided(draft)
    _add_packages(draft)
    _check_names(draft)
    draft.run_only = _is_only_run(draft)
    return draft


def folders_of(name: str) -> tuple[str, str, str]:
    """Return where in a course an assignment has its reference, its template and its tests."""
    package = name.replace("-", "_")
    return f"reference/{name}", f"template/{name}", f"autograder/assignments/{package}"


def course_files(draft: Draft) -> Files:
    """Return every file of the assignment, by its place in a course."""
    reference, template, package = folders_of(draft.name)
    solved = draft.template | draft.reference
    files = under(reference, {name: solved[name] for name in (draft.program, *draft.files)})
    files |= under(template, {**draft.template, "README.md": _readme(draft).encode()})
    files |= under(package, {**draft.package, "settings.toml": _settings(draft).encode()})
    return files | under(f"sample_io/{draft.name}", draft.sample_io)


def _choose_programs(draft: Draft, named: list[str]) -> None:
    """List the Python files to hand in. The first named leads, or else one that none imports."""
    code = _python_sources(draft.reference)
    if not code:
        raise KitError("The solution has no Python file. Give --solution the finished .py file.")
    for name, source in code.items():
        if draft.template.get(name) == draft.reference[name]:
            continue  # it is provided
        tree = parse(source, draft.sources.solution[name])
        defines_something = any(isinstance(node, Definition) for node in ast.walk(tree))
        if defines_something or not name.endswith("/__init__.py"):
            draft.files.append(name)
        else:
            draft.template.setdefault(name, draft.reference[name])
    if not draft.files:
        cure = "Give --solution the finished .py file."
        raise KitError(f"The solution is the same as the template. {cure}")

    imported = {f"{module}.py" for name in draft.files for module in modules_imported(code[name])}
    draft.files.sort(key=lambda name: ("/" in name, name in imported and name not in named))
    if "/" in draft.files[0]:
        draft.template.setdefault(draft.program, NO_PROGRAM)
    else:
        draft.program = draft.files[0]


def _sort_other_solution_files(draft: Draft, named: list[str]) -> None:
    """Give students the data that the solution reads. Any other file that is named is an answer."""
    patterns = file_patterns(draft.code.values()) - patterns_only_written(draft.code.values())
    for name, content in draft.reference.items():
        if name in draft.files or draft.template.get(name) == content:
            continue
        is_read = fits(name, patterns) or fits(name.partition("/")[0], patterns)
        if is_read and name not in draft.template:
            if _is_chosen_by_tests(draft, name, patterns):
                draft.package.setdefault(name, content)  # it may be a hidden test's
            else:
                draft.template[name] = content
        elif name in named and content.strip():
            draft.files.append(name)
            if name != "README.md":
                draft.template.setdefault(name, b"")


def _choose_tests(draft: Draft) -> None:
    """List the test files, and mark as private any helper that is a solution too."""
    for name, content in list(draft.package.items()):
        is_namesake = name.rpartition("/")[2] in draft.files
        # Where students hand in tests, the instructor's may have the same name in another folder.
        is_own_test = find_tests({name: content}) and content not in draft.reference.values()
        if name in draft.files or (is_namesake and not is_own_test):
            del draft.package[name]  # a sample submission
    for name, source in _python_sources(draft.package).items():
        parse(source, draft.sources.tests.get(name, name))  # to name a syntax error now
    draft.tests = find_tests(draft.package)
    for name, content in draft.package.items():
        if name not in draft.tests and _looks_like_a_solution(draft, name, content):
            draft.private.append(name)


def _looks_like_a_solution(draft: Draft, name: str, content: bytes) -> bool:
    if not content.strip():
        return False
    if NAMED_AS_SOLUTION.search(name) or content in (draft.reference[f] for f in draft.files):
        return True
    text = decode(content)
    # In a notebook, a line of code starts after a quote or a written \n.
    defined = set(re.findall(r'(?m)(?:^|"|\\n)(?:async +def|def|class) +(\w+)', text)) - {"main"}
    for file, source in draft.code.items():
        if defined & index_of(parse(source, file)).definitions.keys():
            return True
    return False


def _add_doctests(draft: Draft, of_solution: bool) -> None:
    """Add the examples in docstrings: those of --tests, or for want of any test the solution's."""
    helpers = _python_sources(draft.package)
    users = [*helpers.values(), *draft.code.values()]
    imported = {word for source in users for word in import_words(source)}
    examples: Files = {}
    for name, source in helpers.items():
        is_spare = name not in (*draft.tests, *draft.private) and Path(name).stem not in imported
        if is_spare:
            examples |= doctest_files(name, source)
    if of_solution and not draft.tests and not examples:
        for name, source in draft.code.items():
            examples |= doctest_files(name, source)
    draft.package |= examples
    draft.tests += examples
    if draft.sources.tests and not draft.tests:
        kinds = "a TestCase, a test_ function or a doctest (>>>)"
        raise KitError(f"--tests names no file with {kinds}.")


def _add_templates(draft: Draft) -> None:
    """Give each program a template: the instructor's, what its markers leave, or else stubs."""
    for name, source in draft.code.items():
        path = draft.sources.solution[name]
        derived = derive_template(source, path)
        if name in draft.template:
            given = decode(draft.template[name])
            parse(given, f"the template {name}")
            if derived is not None and derived != given:
                raise KitError(f"{path} has markers, which make its template. Leave that out.")
        elif derived is not None:
            draft.template[name] = derived.encode()
        else:
            draft.stubs.append(name)
    draft.template |= stubs_of(draft, draft.stubs)


def stubs_of(draft: Draft, names: list[str]) -> Files:
    """Return these files of the solution as stubs, which have all that the other files ask for."""
    solutions = {name: draft.code[name] for name in names}
    others = [code for name, code in _python_sources(draft.template).items() if name not in names]
    return stub_files(solutions, draft.test_code, others)


def _withhold_answers(draft: Draft) -> None:
    """Move what is private out of the template's folder, to where only tests can use it."""
    solved = {name: draft.reference[name] for name in draft.files}
    gate = Gate(solved, draft.template)
    own = {"README.md", *draft.files, *(name.replace(".py", ".ipynb") for name in draft.files)}
    for name, content in list(draft.template.items()):
        if name.endswith(".ipynb"):
            draft.template[name] = without_outputs(content, name)
        if name in own:
            continue
        is_code = name.endswith((".py", ".ipynb"))
        is_answer = is_code and NAMED_AS_SOLUTION.search(name) and not gate.is_needed(name)
        if is_answer or gate.is_private_name(name) or gate.objection(name, content):
            draft.package.setdefault(name, draft.template.pop(name))
            draft.private.append(name)
    for name, content in draft.package.items():
        if name not in (*draft.tests, *draft.private) and gate.objection(name, content):
            draft.private.append(name)


def _add_provided(draft: Draft) -> None:
    """Give students what the solution or the template uses of the tests' files."""
    users = [*draft.code.values(), *_python_sources(draft.template).values()]
    outputs = patterns_only_written(draft.code.values())
    while users:
        source = users.pop()
        modules = modules_imported(source)
        patterns = file_patterns([source]) - outputs
        for name, content in draft.package.items():
            if name in (*draft.template, *draft.private) or has_private_name(name):
                continue
            if not name.endswith(".py"):
                if fits(name, patterns) and not _is_chosen_by_tests(draft, name, patterns):
                    draft.template[name] = content
            elif name.partition("/")[0].removesuffix(".py") in modules:
                draft.template[name] = content
                users.append(decode(content))  # a helper may have helpers
    for name in draft.template:
        if name in (*draft.files, "README.md"):
            continue
        if name.endswith(".ipynb"):
            draft.handout.append(name)  # students may work in it
        else:
            draft.provided.append(name)


def _is_chosen_by_tests(draft: Draft, name: str, program_patterns: set[str]) -> bool:
    """Return whether it is the tests that pick a data file, where the program takes any of many."""
    by_tests = best_match(name, file_patterns(draft.test_code))
    return by_tests.closeness > best_match(name, program_patterns).closeness


def _add_packages(draft: Draft) -> None:
    """List the installed packages that the solution or the tests import."""
    sources = [*draft.code.values(), *_python_sources(draft.template).values(), *draft.test_code]
    imported = {module for source in sources for module in modules_imported(source)}
    imported.update(RUN_AS_A_MODULE.findall("\n".join(sources)))
    for plugin, sign in PYTEST_PLUGINS.items():
        if any(re.search(sign, source) for source in draft.test_code):
            imported.add(plugin)
    own = modules_among([*draft.template, *draft.package])
    others = imported - sys.stdlib_module_names - own - IN_EVERY_ZIP - set(STAND_INS)
    if others:  # the look-up is slow
        installed = dict(importlib.metadata.packages_distributions())
        for module in others:  # Python 3.10 leaves out some, such as matplotlib and pandas
            if any(importlib.metadata.distributions(name=module)):
                installed.setdefault(module, [module])
        draft.packages = sorted({installed[module][0] for module in others if module in installed})


def _check_names(draft: Draft) -> None:
    if not re.fullmatch(r"[\w-]+\.py", draft.program):
        path = draft.sources.solution[draft.program]
        raise KitError(f"Rename {path} to something like game.py.")
    for name, files in [("settings.toml", draft.package), ("check.py", draft.template)]:
        if name in files:
            raise KitError(f"Rename your {name}: the kit needs that name for itself.")


def _is_only_run(draft: Draft) -> bool:
    """Return whether the program starts when it is imported, and no test names a part of it."""
    if draft.program not in draft.code:
        return False
    tree = parse(draft.code[draft.program], draft.program)
    test_words = {word for source in draft.test_code for word in re.findall(r"\w+", source)}
    definitions = index_of(tree).definitions
    is_imported = any(Path(draft.program).stem in import_words(code) for code in draft.test_code)
    if definitions and (is_imported or test_words & definitions.keys()):
        return False
    return is_script(tree)


def _readme(draft: Draft) -> str:
    text = decode(draft.template.get("README.md", b"")).rstrip() + "\n"
    if not text.strip():
        files = " and ".join(f"`{name}`" for name in draft.handed_in)
        them = "them" if len(draft.files) > 1 else "that"
        text = README.format(title=draft.title, files=files, them=them)
    if draft.has_check:
        text += HOW_TO_CHECK
    return text


def _settings(draft: Draft) -> str:
    settings: dict[str, Any] = {
        "version": VERSION,
        "title": draft.title,
        "folder": draft.name,
        "file": draft.program,
        "other_files": [name for name in draft.files if name != draft.program],
        "handout": draft.handout,
        "provided": draft.provided,
        "tests": draft.tests,
        "student_tests": draft.student_tests,
        "private": draft.private,
        "packages": draft.packages,
        "run_only": draft.run_only,
        "template_points": draft.template_points,
        "reference_points": draft.reference_points,
        "limits": draft.limits,
        "staff_marks": draft.staff_marks,
    }
    return tomlkit.dumps({key: value for key, value in settings.items() if value})


def _python_sources(files: Files) -> dict[str, str]:
    return {name: decode(content) for name, content in files.items() if name.endswith(".py")}
