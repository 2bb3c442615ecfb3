"""Compare the code that a template provides with what the student has made of it."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache

from autograder.course.assignment import Assignment
from autograder.course.source_index import bound_name, first_line, index_of, is_main_guard
from autograder.feedback.formatting import shortened
from autograder.feedback.signatures import is_placeholder
from autograder.sandbox.outcome import Frame
from autograder.submission.submission import Submission

IGNORED_FIELDS = {"annotation", "returns", "type_comment", "kind", "simple"}  # change no behaviour
BLOCK_FIELDS = ("body", "orelse")

Difference = tuple[ast.stmt | None, ast.stmt | None]  # the student's, and the provided one


@dataclass(frozen=True)
class Template:
    """The main file as it is handed out."""

    source: str
    tree: ast.Module
    functions: dict[str, ast.FunctionDef]  # those that aren't left for the student to write
    start: ast.If | None  # the main guard
    entry: str  # the function that the guard calls


@lru_cache(maxsize=8)
def read_template(source: str) -> Template:
    """Return what a template's text provides."""
    index = index_of(ast.parse(source))
    provided = {
        name: function
        for name, function in index.functions.items()
        if not is_placeholder(function, source)
    }
    start = index.main_guard
    if not start or isinstance(start.body[0], ast.Pass):  # the student is to write it
        return Template(source, index.tree, provided, None, "")
    entry = min(_names_used([start]).intersection(index.functions), default="")
    return Template(source, index.tree, provided, start, entry)


def template_of(assignment: Assignment) -> Template:
    """Return what an assignment's main file provides."""
    return read_template(assignment.template_file(assignment.settings.file))


def is_provided(frame: Frame, submission: Submission, assignment: Assignment) -> bool:
    """Return whether a frame's line is in code that is still as it was handed out."""
    if frame.file != submission.main:
        return frame.file in assignment.settings.provided
    statements = index_of(submission.tree).statements_at(frame.line)
    if not statements:
        return False
    template = template_of(assignment)
    original = template.functions.get(bound_name(statements[0]), template.start)
    return original is not None and _is_unchanged(statements[0], original)


class Changes:
    """How a submission's provided code differs from the template. It is true if any does.

    Comments, docstrings, layout and type hints are no changes.
    """

    def __init__(self, template: Template, submission: Submission) -> None:
        self.template = template
        self.submission = submission
        index = index_of(submission.tree)
        self._functions = index.functions

        imported = {node.asname or node.name for node in index.nodes if isinstance(node, ast.alias)}
        self.missing: list[str] = []
        self.changed: list[str] = []
        for name, original in template.functions.items():
            if name in index.functions:
                if not _is_unchanged(index.functions[name], original):
                    self.changed.append(name)
            elif name not in imported and "*" not in imported:
                self.missing.append(name)

        top_level = [node for node in index.tree.body if not isinstance(node, ast.FunctionDef)]
        called = index.reachable(*_names_used(top_level))
        self.never_called = template.entry in index.functions and template.entry not in called
        self.other_start = False  # whether the template's main guard is changed or gone
        if template.start:
            self.other_start = not is_among(template.start, top_level)

    def __bool__(self) -> bool:
        return bool(self.missing or self.changed or self.other_start)

    @property
    def is_gone(self) -> bool:
        """Whether so much is missing that the program can't be the template's any more."""
        template = self.template
        if template.entry not in template.functions:
            return False
        return template.entry in self.missing or len(self.missing) > len(template.functions) / 2

    def first_change(self, name: str) -> tuple[int, str]:
        """Return the first line of a changed function that differs, and its two versions."""
        function = self._functions[name]
        actual, original = _first_difference(function, self.template.functions[name])
        yours = _opening_text(actual, self.submission.source())
        provided = _opening_text(original, self.template.source)
        return (actual or function).lineno, f"     yours | {yours}\n  provided | {provided}"

    def restored(self) -> Submission:
        """Return the student's own code, followed by the provided code as it was handed out."""
        template = self.template
        submission = self.submission
        own = [node for node in submission.tree.body if not self._starts_program(node)]
        provided = [node for node in template.tree.body if _is_ordinary_import(node)]
        provided.extend(template.functions.values())
        if template.start:
            provided.append(template.start)
        parts = [_text_of(node, submission.source()) for node in own]
        parts += [_text_of(node, template.source) for node in provided]
        text = "\n".join(parts) + "\n"
        return Submission(submission.main, {**submission.files, submission.main: text.encode()})

    def _starts_program(self, statement: ast.stmt) -> bool:
        """Return whether a statement of the student's does the job of the template's main guard."""
        if not self.template.start:
            return False
        if isinstance(statement, ast.Expr):
            return self.template.entry in _names_used([statement])
        return is_main_guard(statement)


def _is_ordinary_import(statement: ast.stmt) -> bool:
    """Return whether it is an import that may stand below other code."""
    if isinstance(statement, ast.ImportFrom):
        return statement.module != "__future__"
    return isinstance(statement, ast.Import)


def _names_used(statements: list[ast.stmt]) -> set[str]:
    """Return the names in some statements, but not one that stands alone on its line."""
    nodes = [node for statement in statements for node in ast.walk(statement)]
    alone = {node.value for node in nodes if isinstance(node, ast.Expr)}
    return {node.id for node in nodes if isinstance(node, ast.Name) and node not in alone}


def _text_of(statement: ast.stmt, source: str) -> str:
    """Return a statement's whole lines, with its decorators."""
    return "\n".join(source.split("\n")[first_line(statement) - 1 : statement.end_lineno])


def _opening_text(statement: ast.stmt | None, source: str) -> str:
    if statement is None:
        return "(no such line)"
    return shortened(source.split("\n")[statement.lineno - 1].strip())


@lru_cache(maxsize=64)  # asked for at each frame of each crash
def _is_unchanged(statement: ast.stmt, provided: ast.stmt) -> bool:
    return _flattened(statement) == _flattened(provided)


def is_among(statement: ast.stmt, block: list[ast.stmt]) -> bool:
    """Return whether a block has a statement that behaves as this one does."""
    return _flattened(statement) in map(_flattened, block)


def _flattened(code: object) -> list[object]:
    """Return all that decides the behaviour of a node, or of a list of them, as one flat list."""
    # Flat, so that code of any depth can be compared without recursion.
    flat: list[object] = []
    pending = [code]
    while pending:
        item = pending.pop()
        if isinstance(item, ast.AnnAssign) and item.value:
            item = ast.Assign([item.target], item.value)
        if isinstance(item, ast.AST):
            flat.append(type(item))
            pending += [
                value for name, value in ast.iter_fields(item) if name not in IGNORED_FIELDS
            ]
        elif isinstance(item, list):
            parts = [part for part in item if not _is_docstring(part)]
            flat.append(len(parts))
            pending += parts
        else:
            flat.append((type(item), item))
    return flat


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _first_difference(actual: ast.stmt, original: ast.stmt) -> Difference:
    """Return the first statements that differ. None stands opposite one put in or taken out."""
    yours, your_headers = zip(*_outline(actual), strict=True)
    provided, provided_headers = zip(*_outline(original), strict=True)
    matcher = SequenceMatcher(a=your_headers, b=provided_headers, autojunk=False)
    for change, position, _, provided_position, _ in matcher.get_opcodes():
        if change == "insert":
            return None, provided[provided_position]
        if change == "delete":
            return yours[position], None
        if change == "replace":
            return yours[position], provided[provided_position]
    return actual, original


def _outline(statement: ast.stmt, path: str = "") -> Iterator[tuple[ast.stmt, tuple[object, ...]]]:
    """Yield a statement and each in its blocks, with its place and its parts outside them."""
    skipped = IGNORED_FIELDS.union(BLOCK_FIELDS)
    header: object = statement
    if hasattr(statement, "body"):
        header = [value for name, value in ast.iter_fields(statement) if name not in skipped]
    yield statement, (path, *_flattened(header))
    for field in BLOCK_FIELDS:
        for inner in getattr(statement, field, []):
            if not _is_docstring(inner):
                yield from _outline(inner, f"{path}.{type(statement).__name__}.{field}")
