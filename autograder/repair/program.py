"""A program as pieces of text, so that an edit touches and recompiles only one of them."""

import ast
import difflib
import re
from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

from autograder.course.assignment import Assignment
from autograder.course.source_edits import Source
from autograder.course.source_index import Definition, first_line, index_of
from autograder.course.text import read_text
from autograder.feedback.provided_code import is_among
from autograder.feedback.signatures import is_unwritten
from autograder.submission.submission import Submission

MODULE_FILE = re.compile(r"(\w+/)*[\w-]+\.py")

Program = tuple[str, ...]  # the text of each piece


class Edit(NamedTuple):
    """Put `text` from `start` to `end` of a piece. Lines are counted within that piece."""

    piece: int
    start: int
    end: int
    text: str
    cost: float = 0  # 1 for the commonest mistakes, up to about 5 for far-fetched ones
    line: int = 0  # the one to show
    needs: int = 0  # unless this line runs, the edit makes no difference
    advice: str = ""  # what the student is told

    def applied_to(self, text: str) -> str:
        """Return the text of its piece, edited."""
        return text[: self.start] + self.text + text[self.end :]


NO_EDIT = Edit(0, 0, 0, "")


def edited(program: Program, edit: Edit) -> Program:
    """Return a program with one edit made."""
    pieces = list(program)
    pieces[edit.piece] = edit.applied_to(program[edit.piece])
    return tuple(pieces)


class Piece(NamedTuple):
    """What stays true of a definition, or of the code between two, however it is edited."""

    file: str
    lines_above: int
    name: str  # of what it defines, if anything
    skipped: bool  # it is left out of an import
    provided: bool  # it is just as the template has it
    unwritten: bool  # it is a function with nothing in it yet
    replaced: bool  # a later definition of its name is the one that counts
    template_lines: frozenset[str]  # of the template's piece of that name, stripped

    @property
    def is_editable(self) -> bool:
        """Whether it is work of the student's that may be at fault."""
        return not (self.provided or self.unwritten or self.replaced)


class Layout:
    """The student's Python files, cut into pieces at their definitions.

    `skipped` has the lines of the main file's statements that an import leaves out.
    """

    def __init__(
        self, assignment: Assignment, submission: Submission, skipped: Collection[int]
    ) -> None:
        self.pieces: list[Piece] = []
        self.program: Program = ()  # as the student wrote it
        self.trees: dict[str, ast.Module] = {}
        template_folder = assignment.template.parents[assignment.settings.file.count("/")]
        for file in _students_files(assignment, submission):
            template = template_folder / file
            self._add_file(
                file,
                submission.source(file),
                read_text(template) if template.is_file() else "",
                skipped if file == submission.main else (),
            )

    def changed_files(self, program: Program) -> dict[str, str]:
        """Return the text of each file that differs from the student's."""
        own = self._files(self.program)
        return {file: text for file, text in self._files(program).items() if text != own[file]}

    def line_in_file(self, program: Program, edit: Edit) -> int:
        """Return the student's own line for an edit of a program that may have been edited."""
        own = [line.strip() for line in self.program[edit.piece].split("\n")]
        now = [line.strip() for line in program[edit.piece].split("\n")]
        matcher = difflib.SequenceMatcher(a=own, b=now, autojunk=False)
        line = edit.line
        for _, own_start, own_end, now_start, now_end in matcher.get_opcodes():
            if now_start < edit.line <= now_end:
                line = max(1, min(own_start + edit.line - now_start, own_end))
        return self.pieces[edit.piece].lines_above + line

    def _files(self, program: Program) -> dict[str, str]:
        files = dict.fromkeys(self.trees, "")
        for piece, text in zip(self.pieces, program, strict=True):
            files[piece.file] += text
        return files

    def _add_file(self, file: str, text: str, template: str, skipped: Collection[int]) -> None:
        try:
            source = Source(text)
            template_parts = _cut(Source(template), ())
        except (SyntaxError, ValueError):  # a further file, which no test has imported
            return
        self.trees[file] = source.tree
        counting = index_of(source.tree).definitions
        lines_above = 0
        for part in _cut(source, skipped):
            first = part.statements[0]
            models = [model for model in template_parts if model.name == part.name]
            piece = Piece(
                file,
                lines_above,
                part.name,
                skipped=first.lineno in skipped,
                provided=_is_provided(part, models),
                unwritten=isinstance(first, ast.FunctionDef) and is_unwritten(first),
                replaced=bool(part.name) and counting[part.name] is not first,
                template_lines=_stripped_lines(models),
            )
            self.pieces.append(piece)
            self.program += (part.text,)
            lines_above += part.text.count("\n")


class _Part(NamedTuple):
    name: str
    text: str
    statements: list[ast.stmt]


def _students_files(assignment: Assignment, submission: Submission) -> list[str]:
    """Return the modules that were handed in: those asked for, and then any helpers."""
    settings = assignment.settings
    courses = {*settings.provided, *settings.tests}
    names = dict.fromkeys([*settings.files, *sorted(submission.files)])
    handed_in = [name for name in names if name in submission.files and name not in courses]
    return [name for name in handed_in if MODULE_FILE.fullmatch(name)]


def _cut(source: Source, skipped: Collection[int]) -> list[_Part]:
    """Return a part for each definition and skipped statement, and for the code between them."""

    def stands_alone(statement: ast.stmt) -> bool:
        return isinstance(statement, Definition) or statement.lineno in skipped

    groups: list[list[ast.stmt]] = []
    for statement in source.tree.body:
        starts_a_line = statement.col_offset == 0
        if not groups or (starts_a_line and any(map(stands_alone, [statement, groups[-1][-1]]))):
            groups.append([])
        groups[-1].append(statement)
    cuts = [0, *(source.start_of(first_line(group[0])) for group in groups[1:]), len(source.text)]
    parts = []
    for group, (start, end) in zip(groups, pairwise(cuts), strict=False):
        name = group[0].name if isinstance(group[0], Definition) else ""
        parts.append(_Part(name, source.text[start:end], group))
    return parts


def _is_provided(part: _Part, models: list[_Part]) -> bool:
    """Return whether the models have each of the part's statements."""
    if any(part.text == model.text for model in models):  # the usual case, and quick to see
        return True
    provided = [statement for model in models for statement in model.statements]
    return all(is_among(statement, provided) for statement in part.statements)


def _stripped_lines(parts: list[_Part]) -> frozenset[str]:
    return frozenset(line.strip() for part in parts for line in part.text.split("\n"))
