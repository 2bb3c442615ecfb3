"""The place of a crash, and what the student's file holds there."""

import ast
from dataclasses import dataclass
from functools import cached_property

from autograder.course.assignment import Assignment
from autograder.course.graded_files import public_data
from autograder.course.source_index import Function, SourceIndex, index_of
from autograder.feedback.annotations import hint_nodes
from autograder.feedback.broken_source import Statement, parse_statement, statement_at
from autograder.sandbox.outcome import Frame, Outcome
from autograder.submission.submission import Submission


@dataclass
class CrashSite:
    """What a function that explains an exception is given."""

    outcome: Outcome
    submission: Submission
    assignment: Assignment | None = None

    @property
    def files(self) -> set[str]:
        """The paths of the files that lie beside the student's code, the tests' data included."""
        data = public_data(self.assignment) if self.assignment else {}
        return {*self.submission.files, *data}

    @property
    def frame(self) -> Frame:
        """The innermost frame of the traceback, or an empty one."""
        return self.outcome.frames[-1] if self.outcome.frames else Frame("", 0, "")

    @property
    def source(self) -> str:
        """The text of the file that crashed."""
        return self.submission.source(self.frame.file) if self.frame.file else ""

    @cached_property
    def statement(self) -> Statement:
        """The statement that crashed."""
        return statement_at(self.source, self.frame.line)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """The nodes of that statement alone. Their line numbers are not the file's."""
        tree = parse_statement(self.statement.text)
        return list(ast.walk(tree)) if tree else []

    @property
    def hints(self) -> list[ast.AST]:
        """Those of `nodes` that are part of a type hint."""
        return [part for node in self.nodes for part in hint_nodes(node)]

    @cached_property
    def index(self) -> SourceIndex:
        """The index of the file that crashed. It is empty if there is none to parse."""
        if not self.frame.file:
            return index_of(ast.Module([], []))
        return index_of(self.submission.tree_of(self.frame.file))

    @cached_property
    def function(self) -> Function | None:
        """The function that crashed, or None for a crash at the top level."""
        return self.index.function_at(self.frame.line)
