"""Runs beside the student's code: play a design several times, with other answers from its stubs.

Those answers may not suit the design, so only a value of the wrong kind counts as an error.
"""

import ast
import contextlib
import random
from types import TracebackType
from typing import Any

TRIALS, ROUNDS = 16, 8
HOOK = "_trial_"


class Over(BaseException):
    """Not an Exception, so that `except Exception` in a student's loop lets it through."""


class Trial:
    def __init__(self, seed: int, values: list[Any], told: list[int]) -> None:
        self.dice, self.values, self.told = random.Random(seed), values, told
        self.rounds: dict[int, int] = {}

    def vary(self, value: Any) -> Any:
        if type(value) is tuple:
            return tuple(map(self.vary, value))
        alike = [each for each in self.values if type(each) is type(value)]
        return self.dice.choice(alike) if alike and self.dice.random() < 0.6 else value

    def input(self, prompt: Any = "") -> str:
        return self.dice.choice("01212")

    def goes_on(self, line: int, has_condition: bool) -> bool:
        self.rounds[line] = self.rounds.get(line, 0) + 1
        if self.rounds[line] > 2 * ROUNDS and not has_condition:
            raise Over
        return self.rounds[line] <= ROUNDS or not has_condition

    def counts(self, error: BaseException, trace: TracebackType | None, file: str) -> bool:
        lines = []
        while trace:
            lines += [trace.tb_lineno] * (trace.tb_frame.f_code.co_filename == file)
            trace = trace.tb_next
        wrong_kind = isinstance(error, TypeError | AttributeError) and "NoneType" not in str(error)
        return wrong_kind and bool(lines) and lines[-1] not in self.told


class Skipping:
    """Round each simple statement: one that trips over a made-up value is left out."""

    def __init__(self, trial: Trial, file: str) -> None:
        self.trial, self.file = trial, file

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: Any, error: BaseException | None, trace: TracebackType | None) -> bool:
        if not isinstance(error, Exception) or isinstance(error, RecursionError):
            return False
        return not self.trial.counts(error, trace, self.file)


class Hooks(ast.NodeTransformer):
    def __init__(self) -> None:
        self.in_function = False

    def visit(self, node: ast.AST) -> ast.AST:
        outer = self.in_function
        if isinstance(node, ast.expr):
            return node
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            self.in_function = isinstance(node, ast.FunctionDef)
        self.generic_visit(node)
        self.in_function = outer
        match node:
            case ast.Return(ast.Constant() | ast.Name() | ast.Tuple() as value):
                node.value = _hook("vary", value)
            case ast.While(test):
                facts = ast.Constant(node.lineno), ast.Constant(not isinstance(test, ast.Constant))
                node.test = ast.BoolOp(ast.And(), [_hook("goes_on", *facts), test])
            case ast.Assign() | ast.AugAssign() | ast.Expr() if self.in_function:
                guard = ast.withitem(ast.Name(HOOK + "skipping", ast.Load()), None)
                return ast.copy_location(ast.With([guard], [node]), node)
        return node


def _hook(name: str, *args: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(ast.Name(HOOK, ast.Load()), name, ast.Load()), list(args), [])


def try_out(file: str, source: str, told: list[int]) -> None:
    tree = ast.parse(source)
    tests = [node for node in ast.walk(tree) if isinstance(node, ast.Compare | ast.MatchValue)]
    compared = [n.value for test in tests for n in ast.walk(test) if isinstance(n, ast.Constant)]
    values = [True, False, 0, 1, 2, *(v for v in compared if type(v) in (int, str))]
    values = [value for value in values if value != "__main__"]
    code = compile(ast.fix_missing_locations(Hooks().visit(tree)), file, "exec")  # type: ignore[call-overload]
    for seed in range(TRIALS):
        trial = Trial(seed, values, told)
        hooks = {HOOK: trial, HOOK + "skipping": Skipping(trial, file), "input": trial.input}
        with contextlib.suppress(Over, SystemExit, RecursionError), Skipping(trial, file):
            exec(code, {"__name__": "__main__", "__file__": file, **hooks})
