"""Runs beside the student's code: play a design several times, with other answers from its stubs.

Those answers may not suit the design, so only a value of the wrong kind counts as an error.
"""

import ast
import contextlib
import random
import traceback
from types import TracebackType
from typing import Any

TRIALS = 16
ROUNDS = 8  # of each loop
CHANCE_OF_OTHER_VALUE = 0.6
TRIAL_NAME = "_trial_"  # under which the rewritten design finds its Trial


class TrialOver(BaseException):
    """Ends a trial. It is no Exception, so that a student's `except Exception` lets it through."""


class Trial:
    """One game. As a `with` block, it skips a statement that trips over a made-up value."""

    def __init__(self, seed: int, values: list[Any], file: str, reported: list[int]) -> None:
        self.random = random.Random(seed)
        self.values = values  # that a stub may return in place of its own
        self.file = file
        self.reported = reported  # lines that another check has found fault with
        self.rounds: dict[int, int] = {}  # played so far, by the loop's line

    def vary(self, value: Any) -> Any:
        """Return a stub's value, or by chance another of the same type."""
        if type(value) is tuple:
            return tuple(map(self.vary, value))
        alike = [other for other in self.values if type(other) is type(value)]
        if alike and self.random.random() < CHANCE_OF_OTHER_VALUE:
            return self.random.choice(alike)
        return value

    def input(self, prompt: Any = "") -> str:
        """Return a move in place of the keyboard's. It is seldom 0, which quits."""
        return self.random.choice("01212")

    def allows_round(self, line: int, has_condition: bool) -> bool:
        """Return whether a loop may go round again."""
        self.rounds[line] = self.rounds.get(line, 0) + 1
        if has_condition:
            return self.rounds[line] <= ROUNDS
        # The code after `while True` may rely on the `break`, so it mustn't be reached without.
        if self.rounds[line] > 2 * ROUNDS:
            raise TrialOver
        return True

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: Any, error: BaseException | None, trace: TracebackType | None) -> bool:
        if not isinstance(error, Exception) or isinstance(error, RecursionError):
            return False
        return not self._is_new_fault(error, trace)

    def _is_new_fault(self, error: Exception, trace: TracebackType | None) -> bool:
        """Return whether a value is of the wrong kind, on a line that isn't reported yet."""
        if not isinstance(error, TypeError | AttributeError) or "NoneType" in str(error):
            return False
        frames = traceback.walk_tb(trace)
        lines = [line for frame, line in frames if frame.f_code.co_filename == self.file]
        return bool(lines) and lines[-1] not in self.reported


class Rewriter(ast.NodeTransformer):
    """Makes a design ask its Trial at each `return`, each `while` and each simple statement."""

    def __init__(self) -> None:
        self.in_function = False

    def visit(self, node: ast.AST) -> Any:
        """Return the node as the trials need it."""
        if isinstance(node, ast.expr):
            return node
        was_in_function = self.in_function
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            self.in_function = isinstance(node, ast.FunctionDef)
        self.generic_visit(node)
        self.in_function = was_in_function

        trial = ast.Name(TRIAL_NAME, ast.Load())
        match node:
            case ast.Return(ast.Constant() | ast.Name() | ast.Tuple() as value):
                node.value = _method_call(trial, "vary", value)
            case ast.While(test):
                has_condition = ast.Constant(not isinstance(test, ast.Constant))
                allowed = _method_call(
                    trial, "allows_round", ast.Constant(node.lineno), has_condition
                )
                node.test = ast.BoolOp(ast.And(), [allowed, test])
            case ast.Assign() | ast.AugAssign() | ast.Expr() if self.in_function:
                return ast.copy_location(ast.With([ast.withitem(trial, None)], [node]), node)
        return node


def try_out(file: str, source: str, reported: list[int]) -> None:
    """Play the trials, and raise the first error that is the design's own fault."""
    tree = ast.parse(source)
    values = [True, False, 0, 1, 2, *_values_compared(tree)]
    code = compile(ast.fix_missing_locations(Rewriter().visit(tree)), file, "exec")
    for seed in range(TRIALS):
        trial = Trial(seed, values, file, reported)
        names = {"__name__": "__main__", "__file__": file, "input": trial.input, TRIAL_NAME: trial}
        with contextlib.suppress(TrialOver, SystemExit, RecursionError), trial:
            exec(code, names)


def _values_compared(tree: ast.Module) -> list[Any]:
    """Return the numbers and texts that the design tests for, and so expects of its stubs."""
    values = []
    for test in ast.walk(tree):
        if isinstance(test, ast.Compare | ast.MatchValue):
            values += [node.value for node in ast.walk(test) if isinstance(node, ast.Constant)]
    return [value for value in values if type(value) in (int, str) and value != "__main__"]


def _method_call(owner: ast.expr, method: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(owner, method, ast.Load()), list(arguments), [])
