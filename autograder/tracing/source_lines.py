"""What stands on a line of the submission, and whether the student wrote it."""

import ast

from autograder.feedback.provided_code import is_provided
from autograder.feedback.scopes import Function
from autograder.sandbox.outcome import Frame
from autograder.student.session import Session

CHOICES = (ast.If, ast.While, ast.For)


class Lines:
    def __init__(self, session: Session) -> None:
        self.assignment, self.submission = session.assignment, session.submission

    def own(self, frames: list[Frame]) -> Frame | None:
        """The innermost that isn't in code which the course provided."""
        return next((frame for frame in reversed(frames) if self._is_own(frame)), None)

    def responsible(self, frames: list[Frame]) -> Frame | None:
        """Like `own`, but not a helper that only does what its caller told it to."""
        own = [frame for frame in frames if self._is_own(frame)]
        while len(own) > 1 and self._passes_on(own[-1]):
            own.pop()
        return own[-1] if own else None

    def statement(self, frame: Frame) -> ast.stmt | None:
        return next(reversed(self._around(frame)), None)

    def starts_line(self, frame: Frame) -> bool:
        """Whether its statement has the line to itself."""
        *outer, last = self._around(frame)
        return not outer or outer[-1].lineno < last.lineno

    def definition(self, frame: Frame) -> Frame:
        """The `def` line above it."""
        functions = [node for node in self._around(frame) if isinstance(node, Function)]
        return frame._replace(line=functions[-1].lineno) if functions else frame

    def names(self, frame: Frame) -> list[str]:
        """The variables that its statement reads, such as `slot` and `self.rack`, in order."""
        return _names(self._around(frame)[-1:])

    def deciding(self, frame: Frame) -> list[str]:
        """For a `return`: the variables that it computes with, and those of the `if` above it."""
        *outer, last = self._around(frame)
        deciding: list[ast.stmt] = [node for node in outer[-1:] if isinstance(node, ast.If)]
        plain = isinstance(last, ast.Return) and isinstance(last.value, ast.Name)
        return _names(deciding + [last] * (not plain))

    def _passes_on(self, frame: Frame) -> bool:
        *outer, last = self._around(frame)
        functions = [node for node in outer if isinstance(node, Function)]
        if not functions or any(isinstance(n, CHOICES) for n in ast.walk(functions[-1])):
            return False
        nodes = list(ast.walk(last))
        talks = sum(getattr(n, "id", "") in ("print", "input") for n in nodes)
        if functions[-1].name in self.assignment.functions:  # its own tests find its own faults
            return not talks
        worded = any(isinstance(n, ast.Constant) and str(n.value).strip() for n in nodes)
        return talks == 1 and not worded

    def _is_own(self, frame: Frame) -> bool:
        around = self._around(frame)
        if not around or is_provided(frame, self.submission, self.assignment):
            return False
        # A lone call of main() tells nobody anything.
        return ast.unparse(around[-1]) != "main()" if isinstance(around[-1], ast.Expr) else True

    def _around(self, frame: Frame) -> list[ast.stmt]:
        """The statements that hold the line, outermost first."""
        found: list[ast.stmt] = []
        nodes = list(ast.iter_child_nodes(self.submission.tree_of(frame.file)))
        for node in nodes:
            if not isinstance(node, ast.stmt):  # such as an `except` clause
                nodes += [] if isinstance(node, ast.expr) else ast.iter_child_nodes(node)
            elif node.lineno <= frame.line <= (node.end_lineno or 0):
                found.append(node)
                nodes += ast.iter_child_nodes(node)
        return found


def _names(statements: list[ast.stmt]) -> list[str]:
    """Not those in a statement's body, nor a comprehension's own, which only some Pythons keep."""
    heads = [part for each in statements for part in ast.iter_child_nodes(each)]
    nodes = [node for head in heads if not isinstance(head, ast.stmt) for node in ast.walk(head)]
    targets = [node.target for node in nodes if isinstance(node, ast.comprehension)]
    bound = {n.id for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)}
    updated = [each.target for each in statements if isinstance(each, ast.AugAssign)]
    methods = [node.func for node in nodes if isinstance(node, ast.Call)]
    read = [
        node
        for node in nodes
        if isinstance(node, ast.Name | ast.Attribute)
        and (isinstance(node.ctx, ast.Load) or node in updated)
        and isinstance(getattr(node, "value", node), ast.Name)
        and not (isinstance(node, ast.Attribute) and node in methods)
    ]
    owners = [node.value for node in read if isinstance(node, ast.Attribute)]
    read.sort(key=lambda node: (node.lineno, node.col_offset))
    names = [ast.unparse(node) for node in read if node not in owners]
    return [name for name in dict.fromkeys(names) if name.partition(".")[0] not in bound]
