"""The place of a crash, and what the student's file holds there."""

import ast
from dataclasses import dataclass
from functools import cached_property

from autograder.feedback.annotations import hints_in
from autograder.feedback.broken_source import Statement, parsed, statement_at
from autograder.feedback.scopes import Function, function_at
from autograder.sandbox.outcome import Frame, Outcome
from autograder.submission.submission import Submission


@dataclass
class Scene:
    outcome: Outcome
    submission: Submission

    @property
    def frame(self) -> Frame:
        return self.outcome.frames[-1] if self.outcome.frames else Frame("", 0, "")

    @property
    def source(self) -> str:
        return self.submission.source(self.frame.file) if self.frame.file else ""

    @property
    def sources(self) -> list[str]:
        files = self.submission.files
        return [self.submission.source(name) for name in files if name.endswith(".py")]

    @cached_property
    def statement(self) -> Statement:
        return statement_at(self.source, self.frame.line)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """Those of the statement alone, without their true line numbers."""
        tree = parsed(self.statement.text)
        return list(ast.walk(tree)) if tree else []

    @property
    def hints(self) -> list[ast.AST]:
        """The nodes that are part of a type hint."""
        return [part for node in self.nodes for hint in hints_in(node) for part in ast.walk(hint)]

    @property
    def tree(self) -> ast.Module | None:
        """Only the main file is known to be safe to parse."""
        return self.submission.tree if self.frame.file == self.submission.main else None

    @cached_property
    def function(self) -> Function | None:
        return function_at(self.tree, self.frame.line) if self.tree else None
