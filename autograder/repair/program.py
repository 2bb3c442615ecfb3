"""A program as pieces of text, so that an edit touches and recompiles only one of them."""

import ast
import difflib
import re
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from autograder.course.source_edits import Source
from autograder.course.text import read_text
from autograder.feedback.signatures import is_unwritten
from autograder.student.session import Session

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Edit(NamedTuple):
    """Put `text` from `start` to `end` of a piece. Lines are counted within that piece."""

    piece: int
    start: int
    end: int
    text: str
    cost: float = 0  # 1 for the commonest slips, up to about 5 for far-fetched ones
    line: int = 0  # the one to show
    needs: int = 0  # unless this line runs, the edit makes no difference
    advice: str = ""  # what the student is told

    def applied_to(self, text: str) -> str:
        """Return the text of its piece, edited."""
        return text[: self.start] + self.text + text[self.end :]


NO_EDIT = Edit(0, 0, 0, "")
Program = tuple[str, ...]


def edited(program: Program, edit: Edit) -> Program:
    old = program[edit.piece]
    new = old[: edit.start] + edit.text + old[edit.end :]
    return (*program[: edit.piece], new, *program[edit.piece + 1 :])


class Piece(NamedTuple):
    """What stays true of a piece, however it is edited."""

    file: str
    top: int  # the line before its first
    name: str  # of what it defines, if anything
    skipped: bool  # it is left out of an import
    provided: bool  # it is just as the template has it
    unwritten: bool  # it is a function with nothing in it yet
    given: frozenset[str]  # the lines of the template's piece of that name


class Layout:
    """The files that the student wrote, cut at their definitions."""

    def __init__(self, session: Session) -> None:
        self.pieces: list[Piece] = []
        self.trees: dict[str, ast.Module] = {}
        texts, submission = [], session.submission
        for file in session.assignment.settings.files:
            skipped = session.worker.skipped if file == submission.main else []
            own = (
                _cut(submission.source(file), skipped) if re.fullmatch(r"[\w-]+\.py", file) else []
            )
            handed_out = session.assignment.template.with_name(file) if own else None
            theirs = _cut(read_text(handed_out), []) if handed_out and handed_out.is_file() else []
            self.trees[file] = ast.Module([node for _, _, nodes in own for node in nodes], [])
            top = 0
            for name, text, nodes in own:
                models = {given: parts for n, given, parts in theirs if n == name}
                lines = frozenset(line.strip() for given in models for line in given.split("\n"))
                provided = text in models or _among(nodes, chain(*models.values()))
                unwritten = isinstance(nodes[0], ast.FunctionDef) and is_unwritten(nodes[0])
                left_out = nodes[0].lineno in skipped
                self.pieces.append(Piece(file, top, name, left_out, provided, unwritten, lines))
                texts.append(text)
                top += text.count("\n")
        self.program: Program = tuple(texts)

    def files(self, program: Program) -> dict[str, str]:
        """The text of each file that differs from the student's."""
        triples = list(zip(self.pieces, program, self.program, strict=True))
        changed = dict.fromkeys(piece.file for piece, new, old in triples if new != old)
        return {file: "".join(new for p, new, _ in triples if p.file == file) for file in changed}

    def line_in_file(self, program: Program, edit: Edit) -> int:
        """The student's own line, for an edit of a program that may have been edited before."""
        own, now = (each[edit.piece].split("\n") for each in (self.program, program))
        above = self.pieces[edit.piece].top
        own, now = ([line.strip() for line in lines] for lines in (own, now))
        for _, a, b, c, d in difflib.SequenceMatcher(None, own, now, False).get_opcodes():
            if c < edit.line <= d:
                return above + max(1, min(a + edit.line - c, b))
        return above + edit.line


def _among(nodes: list[ast.stmt], others: Iterable[ast.stmt]) -> bool:
    """Whether each is one of the others, but for comments and spacing."""
    return set(map(ast.dump, nodes)) <= set(map(ast.dump, others))


def _cut(text: str, skipped: list[int]) -> list[tuple[str, str, list[ast.stmt]]]:
    """(name, text, statements) for each definition, and for each run of code between them."""
    try:
        source = Source(text)
    except (SyntaxError, ValueError):  # a further file, which no test has imported
        return []
    runs: list[list[ast.stmt]] = []
    for node in source.tree.body:
        pair = [node, runs[-1][-1]] if runs else []
        apart = any(isinstance(each, DEFINITIONS) or each.lineno in skipped for each in pair)
        if not runs or (apart and node.col_offset == 0):
            runs.append([])
        runs[-1].append(node)
    tops = [min(n.lineno for n in [run[0], *getattr(run[0], "decorator_list", [])]) for run in runs]
    cuts = [0, *map(source.start_of, tops[1:]), len(text)]
    return [
        (getattr(run[0], "name", ""), text[cuts[n] : cuts[n + 1]], run)
        for n, run in enumerate(runs)
    ]
