"""Warn of code that runs on this Python but would fail on Gradescope's."""

import ast
import warnings
from collections.abc import Iterator, Mapping
from itertools import islice

from autograder.course.source_index import SourceIndex, imports_in, index_of, line_of
from autograder.feedback.annotations import faulty_hints, hint_nodes, postpones_hints
from autograder.feedback.guarded_code import IMPORT_ERRORS, is_guarded
from autograder.feedback.imports import DELETE_UNUSED, is_unused
from autograder.feedback.new_syntax import find_new_syntax
from autograder.feedback.stdlib_names import NameResolver
from autograder.feedback.stdlib_versions import RUNNING, Gap, Python, find_gap
from autograder.submission.submission import Submission

MAX_WARNINGS = 5
MAX_LINES_LISTED = 8
MAX_GAPS = 100  # in one file, since finding the guards of each searches the file
FIRST_WITH_LAZY_HINTS = 14  # from this Python on, type hints aren't worked out as the file loads
# The kinds of node that can ask for a name that is lacking, and what each then raises.
ERRORS = {
    ast.Import: IMPORT_ERRORS,
    ast.ImportFrom: IMPORT_ERRORS,
    ast.Attribute: {"AttributeError"},
    ast.Name: {"NameError"},
    ast.keyword: {"TypeError"},
}

Fault = tuple[int, str]  # a line, and why it would fail


def gradescope_warnings(
    submission: Submission, trees: Mapping[str, ast.Module], there: Python, here: Python = RUNNING
) -> list[str]:
    """Return a warning for each thing that would fail on the Python `there`.

    `trees` has each of the student's files that is known to compile, by name.
    """
    own_modules = {name.partition("/")[0].removesuffix(".py") for name in submission.files}
    sources = [submission.source(file) for file in trees]
    found = []
    for file, tree in trees.items():
        index = index_of(tree)
        faults = set(_lacking_names(index, there, own_modules, sources))
        if here.minor > there.minor:
            faults.update(_newer_syntax(submission.source(file), there))
        if here.minor >= FIRST_WITH_LAZY_HINTS > there.minor and not postpones_hints(index):
            for line, fault in faulty_hints(index):
                faults.add((line, f"a type hint {fault}. Correct the hint, or delete it."))

        lines_by_fault: dict[str, list[int]] = {}
        for line, fault in sorted(faults):
            lines_by_fault.setdefault(fault, []).append(line)
        for fault, (first, *others) in lines_by_fault.items():
            found.append(
                f"{submission.where(file, first)} will fail on Gradescope, which has "
                f"Python {there} on Linux: {fault}{_so_will(others)}"
            )
    return found[:MAX_WARNINGS]


def _so_will(lines: list[int]) -> str:
    """Return a sentence to add, with a space before it, on further lines with the same fault."""
    if not lines:
        return ""
    noun = "line" if len(lines) == 1 else "lines"
    return f" So will {noun} {', '.join(map(str, lines[:MAX_LINES_LISTED]))}."


def _newer_syntax(source: str, there: Python) -> list[Fault]:
    """Return the kinds that have a cure, or else whatever Python's own parser finds too new."""
    known = [new for new in find_new_syntax(source) if new.minor > there.minor]
    if known:
        return [(new.line, f"{new.what} needs Python 3.{new.minor}. {new.cure}") for new in known]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(source, feature_version=(3, there.minor))
    except SyntaxError as error:
        return [(error.lineno or 1, f"{error.msg}.")]
    return []


def _lacking_names(
    index: SourceIndex, there: Python, own_modules: set[str], sources: list[str]
) -> Iterator[Fault]:
    """Yield each unguarded use of a name that the standard library lacks there."""
    for node, gap in islice(_gaps(index, there, own_modules), MAX_GAPS):
        if is_guarded(node, ERRORS[type(node)], gap.kind == "platform", index):
            continue
        if imports_in(node) and is_unused(node, sources):
            yield line_of(node), f"{gap}. {DELETE_UNUSED}"
        else:
            yield line_of(node), f"{gap}. Do that in another way."


def _gaps(
    index: SourceIndex, there: Python, own_modules: set[str]
) -> Iterator[tuple[ast.AST, Gap]]:
    """Yield each import, then each use, that would be the first to miss a name."""

    def gap_of(dotted_name: str) -> Gap | None:
        if dotted_name.partition(".")[0] in own_modules:
            return None
        return find_gap(dotted_name, there)

    for each in index.imports:
        if gap := gap_of(each.dotted_name):
            yield each.statement, gap

    resolver = NameResolver(index)
    never_run = _hints_never_run(index)
    for node in index.nodes:
        is_imported = isinstance(node, ast.Name) and node.id in resolver.imports
        if is_imported or node in never_run:
            continue
        dotted_name = resolver.dotted_name(node)
        gap = gap_of(dotted_name) if dotted_name else None
        # If a shorter part of the name is lacking, the code has failed before it gets here.
        if gap and gap.name == dotted_name.removeprefix("builtins."):
            yield node, gap


def _hints_never_run(index: SourceIndex) -> set[ast.AST]:
    """Return the nodes of the type hints that Python doesn't work out."""
    holders = index.nodes
    if not postpones_hints(index):
        holders = [node for node in holders if isinstance(node, ast.AnnAssign) and node.col_offset]
    return {part for holder in holders for part in hint_nodes(holder)}
