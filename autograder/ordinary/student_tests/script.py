"""Read a student's test file, which may be written for pytest, for unittest or as a script."""

import ast
import re

from autograder.course.source_edits import Source
from autograder.course.source_index import Function
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import shortened

STARTS_A_RUNNER = re.compile(r"\b(unittest|pytest)\.main\(")
IMPORTS_A_RUNNER = re.compile(r"^from (unittest|pytest) import .*\bmain\b", re.MULTILINE)
GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")


class TestScript:
    """One test file. Making it raises Failure if Python can't read the text."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        try:
            # The compiler refuses nesting that would crash ast.parse.
            compile(text, name, "exec", dont_inherit=True)
            self._source = Source(text)
        except SyntaxError as error:
            message = f"Python can't read {name}, line {error.lineno}: {error.msg}."
            raise Failure(message, "Syntax error in tests") from None
        except (ValueError, RecursionError, MemoryError):
            raise Failure(f"Python can't read {name}.", "Syntax error in tests") from None
        self._nodes = list(ast.walk(self._source.tree))

    @property
    def has_asserts(self) -> bool:
        """Whether it has any `assert` statement."""
        return any(isinstance(node, ast.Assert) for node in self._nodes)

    def for_pytest(self, as_script: bool = True) -> str:
        """Return text that starts no runner of its own. Every line keeps its number.

        With `as_script`, the code under a main guard runs too, as pytest collects the file.
        """
        text = self._source.text
        edits = []
        for node in self._nodes:
            if isinstance(node, ast.If) and isinstance(node.test, ast.Compare):
                if as_script and self._is_guard(node.test):
                    edits.append((self._source.span(node.test), "True"))
            elif isinstance(node, ast.Expr | ast.Raise | ast.Assign) and self._is_runner(node):
                edits.append((self._source.span(node), "None"))
        for (start, end), value in sorted(edits, reverse=True):
            line_ends = "\n" * text.count("\n", start, end)
            text = f"{text[:start]}({value}{line_ends}){text[end:]}"
        return text

    def calls(self, function: str) -> bool:
        """Return whether the file itself calls a function."""
        callees = [node.func for node in self._nodes if isinstance(node, ast.Call)]
        return any(isinstance(each, ast.Name) and each.id == function for each in callees)

    def place(self, function: str, line: int) -> str:
        """Return a place, such as "test_mean (test_stats.py, line 7)", in the file's own words.

        Both arguments come from a sandbox, so each is used only if the file has it.
        """
        where = self.name
        if self.code_at(line):
            where += f", line {line}"
        if any(isinstance(node, Function) and node.name == function for node in self._nodes):
            return f"{shortened(function)} ({where})"
        return where

    def code_at(self, line: int) -> str:
        """Return a line's code, or "" if the file has no such line."""
        if not 1 <= line <= len(self._source.lines):
            return ""
        return shortened(self._source.lines[line - 1].strip())

    def _is_guard(self, test: ast.Compare) -> bool:
        sides = [test.left, *test.comparators]
        is_simple = all(isinstance(side, ast.Name | ast.Constant) for side in sides)
        return is_simple and ast.unparse(test) in GUARDS

    def _is_runner(self, statement: ast.Expr | ast.Raise | ast.Assign) -> bool:
        if not any(isinstance(node, ast.Call) for node in ast.walk(statement)):
            return False
        code = self._source.of(statement)
        if code.startswith("main("):
            return bool(IMPORTS_A_RUNNER.search(self._source.text))
        return bool(STARTS_A_RUNNER.search(code))
