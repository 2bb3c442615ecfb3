"""Say what stands on a line of the submission, and whether the student wrote it."""

import ast

from autograder.course.assignment import Assignment
from autograder.course.source_index import Function, index_of, names_bound
from autograder.feedback.provided_code import is_provided
from autograder.sandbox.outcome import Frame
from autograder.submission.submission import Submission

BRANCHING = (ast.If, ast.While, ast.For)


class SourceLines:
    """Answers questions about the lines that a trace's frames point to."""

    def __init__(self, assignment: Assignment, submission: Submission) -> None:
        self.assignment = assignment
        self.submission = submission

    def innermost_own(self, frames: list[Frame]) -> Frame | None:
        """Return the innermost frame that isn't in code which the course provided."""
        return next((frame for frame in reversed(frames) if self._is_own(frame)), None)

    def outermost_own(self, frames: list[Frame]) -> Frame | None:
        """Return the outermost frame that isn't in code which the course provided."""
        return next((frame for frame in frames if self._is_own(frame)), None)

    def responsible(self, frames: list[Frame]) -> Frame | None:
        """Return the innermost own frame that does more than its caller told it to."""
        own = [frame for frame in frames if self._is_own(frame)]
        while len(own) > 1 and self._is_mere_wrapper(own[-1]):
            own.pop()
        return own[-1] if own else None

    def statements_around(self, frame: Frame) -> list[ast.stmt]:
        """Return the statements that hold the frame's line, outermost first."""
        return index_of(self.submission.tree_of(frame.file)).statements_at(frame.line)

    def statement(self, frame: Frame) -> ast.stmt | None:
        """Return the innermost statement that holds the frame's line."""
        statements = self.statements_around(frame)
        return statements[-1] if statements else None

    def has_own_line(self, frame: Frame) -> bool:
        """Return whether the frame's statement starts a line, unlike the one in `if x: y`."""
        *outer, statement = self.statements_around(frame)
        return not outer or outer[-1].lineno < statement.lineno

    def def_line(self, frame: Frame) -> Frame:
        """Return the frame, moved to the `def` line of its function."""
        function = self._function_around(frame)
        return frame._replace(line=function.lineno) if function else frame

    def names_read(self, frame: Frame) -> list[str]:
        """Return the variables that the frame's statement reads, such as `slot` and `self.rack`."""
        return _names_read(self.statements_around(frame)[-1:])

    def deciding_names(self, frame: Frame) -> list[str]:
        """Return the variables that the statement computes with, and those of the `if` above it."""
        *outer, statement = self.statements_around(frame)
        deciding: list[ast.stmt] = []
        if outer and isinstance(outer[-1], ast.If):
            deciding.append(outer[-1])
        # The value of a variable that is returned as it is has been shown already.
        if not (isinstance(statement, ast.Return) and isinstance(statement.value, ast.Name)):
            deciding.append(statement)
        return _names_read(deciding)

    def _is_mere_wrapper(self, frame: Frame) -> bool:
        """Return whether the frame's function only passes on what its caller gave it."""
        function = self._function_around(frame)
        if not function or any(isinstance(node, BRANCHING) for node in ast.walk(function)):
            return False
        nodes = list(ast.walk(self.statements_around(frame)[-1]))
        names = [node.id for node in nodes if isinstance(node, ast.Name)]
        console_calls = names.count("print") + names.count("input")
        if function.name in self.assignment.functions:  # its own tests find its own faults
            return console_calls == 0
        constants = [node.value for node in nodes if isinstance(node, ast.Constant)]
        has_own_words = any(str(constant).strip() for constant in constants)
        return console_calls == 1 and not has_own_words

    def _is_own(self, frame: Frame) -> bool:
        statement = self.statement(frame)
        if statement is None or is_provided(frame, self.submission, self.assignment):
            return False
        # A lone call of main() tells nobody anything.
        return not (isinstance(statement, ast.Expr) and ast.unparse(statement) == "main()")

    def _function_around(self, frame: Frame) -> Function | None:
        functions = [node for node in self.statements_around(frame) if isinstance(node, Function)]
        return functions[-1] if functions else None


def _names_read(statements: list[ast.stmt]) -> list[str]:
    """Return the variables that statements read, in order, but not those in their bodies."""
    nodes: list[ast.AST] = []
    for statement in statements:
        for part in ast.iter_child_nodes(statement):
            if not isinstance(part, ast.stmt):
                nodes += ast.walk(part)
    updated = [each.target for each in statements if isinstance(each, ast.AugAssign)]
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    variables = [node for node in nodes if isinstance(node, ast.Name)]
    fields = [
        node
        for node in nodes
        if isinstance(node, ast.Attribute) and node.value in variables and node not in called
    ]
    candidates: list[ast.Name | ast.Attribute] = [*variables, *fields]
    read = [node for node in candidates if isinstance(node.ctx, ast.Load) or node in updated]
    read.sort(key=lambda node: (node.lineno, node.col_offset))
    owners = [node.value for node in fields if node in read]  # the `self` of `self.rack`
    names = dict.fromkeys(ast.unparse(node) for node in read if node not in owners)
    # Only some Pythons still have a comprehension's own variables afterwards.
    targets = [node.target for node in nodes if isinstance(node, ast.comprehension)]
    private = names_bound(part for target in targets for part in ast.walk(target))
    return [name for name in names if name.partition(".")[0] not in private]
