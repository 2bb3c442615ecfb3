"""Read a student's test file, which may be written for pytest, for unittest or as a script."""

import ast

from autograder.course.source_edits import Source
from autograder.course.source_index import Function, imports_in, is_main_guard, own_nodes
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import shortened

RUNNERS = ("unittest.main", "pytest.main")
MOST_LINES = 2000  # that a message may name, which bounds what a choice of line can give away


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
        self._functions = [node for node in self._nodes if isinstance(node, Function)]

    @property
    def runs_asserts(self) -> bool:
        """Whether importing it reaches an `assert`: at its top level, or in what that calls."""
        tree = self._source.tree
        scopes: list[ast.AST] = [tree]
        scopes += [node for node in self._functions if self.calls(node.name)]
        return any(isinstance(node, ast.Assert) for scope in scopes for node in own_nodes(scope))

    def for_pytest(self, as_script: bool = True) -> str:
        """Return text that starts no runner of its own. Every line keeps its number.

        With `as_script`, the code under a main guard runs too, as pytest collects the file.
        """
        text = self._source.text
        runners = self._runners()
        edits = []
        for node in self._nodes:
            if isinstance(node, ast.If) and as_script and is_main_guard(node):
                edits.append((self._source.span(node.test), "True"))
            elif isinstance(node, ast.Expr | ast.Raise | ast.Assign) and _callees(node) & runners:
                edits.append((self._source.span(node), "None"))
        for (start, end), value in sorted(edits, reverse=True):
            line_ends = "\n" * text.count("\n", start, end)
            text = f"{text[:start]}({value}{line_ends}){text[end:]}"
        return text

    def calls(self, function: str) -> bool:
        """Return whether the file itself calls a function or a method of this name."""
        return any(name.rpartition(".")[2] == function for name in _callees(self._source.tree))

    def line_for(self, function: str, line: int) -> int:
        """Return the line to show for a failure, or 0. Without a `line`, it is the function's.

        Both arguments come from a sandbox, so this one number is all that may be shown of them.
        """
        if not line:
            line = next((node.lineno for node in self._functions if node.name == function), 0)
        return line if 1 <= line <= min(len(self._source.lines), MOST_LINES) else 0

    def place(self, line: int) -> str:
        """Return a place such as "test_mean (test_stats.py, line 7)", for a `line_for`."""
        if not line:
            return self.name
        for node in self._functions:
            if node.lineno <= line <= (node.end_lineno or 0):
                return f"{shortened(node.name)} ({self.name}, line {line})"
        return f"{self.name}, line {line}"

    def code_at(self, line: int) -> str:
        """Return a line's code."""
        return shortened(self._source.lines[line - 1].strip())

    def _runners(self) -> set[str]:
        """Return the ways in which this file could write a call of one of RUNNERS."""
        runners = set()
        for node in self._nodes:
            for each in imports_in(node):
                if each.dotted_name in RUNNERS:
                    runners.add(each.name)
                elif f"{each.dotted_name}.main" in RUNNERS:
                    runners.add(f"{each.name}.main")
        return runners.union(RUNNERS)


def _callees(tree: ast.AST) -> set[str]:
    """Return what is called within a node, such as "print" and "unittest.main"."""
    names = set()
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name(name)):
                names.add(name)
            case ast.Call(ast.Attribute(owner, name)):
                names.add(f"{getattr(owner, 'id', '')}.{name}")
    return names
