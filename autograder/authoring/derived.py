"""Keep current the files that follow from others: templates, goldens, results and `tests`."""

import ast
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomlkit

from autograder.authoring.doctests import TITLE, doctest_files, doctest_name, documented
from autograder.authoring.generation.case_file import generated_toml, pictures_file
from autograder.authoring.generation.generate import with_current_results
from autograder.authoring.goldens import Case, golden_files
from autograder.authoring.mentions import unlisted_tests
from autograder.authoring.student_tests import student_test_files
from autograder.authoring.template_stubs import docstring_of
from autograder.course.assignment import Assignment
from autograder.course.generated import FILE, read_generated
from autograder.course.markers import derive_template
from autograder.course.source_edits import Source
from autograder.course.text import parse, read_text
from autograder.errors import KitError
from autograder.sandbox.inside.stack import module_name
from autograder.writing import is_unchanged, replace_files


@dataclass
class Derived:
    """What an assignment's derived files should hold."""

    texts: dict[Path, str] = field(default_factory=dict)
    obsolete: list[Path] = field(default_factory=list)
    merged: set[Path] = field(default_factory=set)  # their texts keep all that a person wrote

    def stale(self) -> list[Path]:
        """Return the files that aren't yet as they should be."""
        changed = [path for path, text in self.texts.items() if not _holds(path, text)]
        return changed + self.obsolete


def derive(assignment: Assignment, added: Case | None = None) -> Derived:
    """Work out an assignment's derived files, with one more case if one is `added`."""
    derived = Derived()
    _add_templates(derived, assignment)
    new_doctests = _add_doctests(derived, assignment)
    _add_list_of_tests(derived, assignment, new_doctests + unlisted_tests(assignment))
    derived.texts |= golden_files(assignment, added)
    derived.merged.add(assignment.sample_io / "cases.toml")
    _add_generated_cases(derived, assignment)
    derived.texts |= student_test_files(assignment)
    return derived


def write_derived(root: Path, derived: Derived) -> list[Path]:
    """Write derived files into a course, and return the dated copies of any that were edited."""

    def name_of(path: Path) -> str:
        return path.relative_to(root).as_posix()

    files = {}
    for path, text in derived.texts.items():
        if not _holds(path, text):
            files[name_of(path)] = text.encode()
        elif path not in derived.merged and not is_unchanged(root, name_of(path)):
            files[name_of(path)] = path.read_bytes()  # so that a later edit can be told from it
    obsolete = list(map(name_of, derived.obsolete))
    if not files and not obsolete:
        return []
    merged = set(map(name_of, derived.merged)) & files.keys()
    return replace_files(root, files, obsolete, no_copy=merged, no_ledger=merged)


def _holds(path: Path, text: str) -> bool:
    return path.is_file() and read_text(path) == text


def _references(assignment: Assignment) -> dict[str, Path]:
    """Return the reference of each Python file to hand in."""
    references = {name: assignment.reference.parent / name for name in assignment.settings.files}
    for path in references.values():
        if not path.is_file():
            raise KitError(f"{path} is missing. Write the reference solution first.")
    return {name: path for name, path in references.items() if name.endswith(".py")}


def _add_generated_cases(derived: Derived, assignment: Assignment) -> None:
    before = read_generated(assignment.sample_io)
    if before.case:
        path = assignment.sample_io / FILE
        current = with_current_results(assignment, before)
        derived.texts[path] = generated_toml(current, before, read_text(path))
        derived.merged.add(path)
        for name, pictures in pictures_file(current).items():
            derived.texts[assignment.sample_io / name] = pictures
            derived.merged.add(assignment.sample_io / name)  # nobody edits it, so it needs no copy


def _add_templates(derived: Derived, assignment: Assignment) -> None:
    for name, reference in _references(assignment).items():
        template = derive_template(read_text(reference), reference)
        if template is not None:
            derived.texts[assignment.template.parent / name] = template


def _add_doctests(derived: Derived, assignment: Assignment) -> list[str]:
    """Add the files that `new` made from docstrings, and return the names of further ones."""
    package = assignment.package
    made = {}
    for name in assignment.settings.tests:
        if (package / name).is_file() and read_text(package / name).startswith(TITLE):
            made[name] = read_text(package / name)
    sources = {path.name: path for path in package.glob("*.py")} | _references(assignment)

    further = []
    for file, path in sources.items():
        old = {name for name in made if name.startswith(f"examples/{module_name(file)}.")}
        if not old:
            continue
        new = doctest_files(file, read_text(path))
        derived.texts |= {package / name: content.decode() for name, content in new.items()}
        derived.obsolete += [package / name for name in sorted(old - new.keys())]
        further += [name for name in new if name not in old]
        template = assignment.template.parent / file
        if template.is_file() and template not in derived.texts:
            derived.texts[template] = _with_new_docstrings(template, path, file, made)
            derived.merged.add(template)
    return further


def _with_new_docstrings(template: Path, reference: Path, file: str, made: dict[str, str]) -> str:
    """Return a template with the reference's docstring wherever it still has the earlier one."""
    solved = dict(documented(parse(read_text(reference), reference), module_name(file)))
    text = read_text(template)
    parse(text, template)  # for its message
    source = Source(text)
    # From the end, so that the places before stay true.
    for name, node in reversed(list(documented(source.tree, module_name(file)))):
        docstring = ast.get_docstring(node)
        is_the_earlier = made.get(doctest_name(name), "").endswith(f"\n{docstring}\n")
        if is_the_earlier and name in solved and ast.get_docstring(solved[name]) != docstring:
            start, end = source.span(node.body[0])
            indent = " " * node.body[0].col_offset
            new = textwrap.indent(docstring_of(solved[name]), indent).lstrip()
            text = text[:start] + new + text[end:]
    return text


def _add_list_of_tests(derived: Derived, assignment: Assignment, new_tests: list[str]) -> None:
    """Add settings.toml if its `tests` lacks a file, or lists an obsolete one."""
    gone = [path.relative_to(assignment.package).as_posix() for path in derived.obsolete]
    if not new_tests and not gone:
        return
    path = assignment.package / "settings.toml"
    settings: Any = tomlkit.parse(read_text(path))
    for name in gone:
        settings["tests"].remove(name)
    for name in new_tests:
        if name not in settings["tests"]:
            settings["tests"].append(name)
    if not settings["tests"]:
        raise KitError(f"{assignment.name} has no examples left. Write some in its docstrings.")
    derived.texts[path] = tomlkit.dumps(settings)
    derived.merged.add(path)
