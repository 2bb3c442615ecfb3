"""Find the code that can never run, whatever the stubs will one day return."""

import ast
import operator
from collections import Counter
from collections.abc import Iterable
from typing import Any

from autograder.api import block_nodes, index_of, names_bound, names_read

from .syntax import name_of, raises_not_implemented

Constants = dict[str, Any]  # the variables whose values are certain at one point of the code
Loop = ast.While | ast.For

UNKNOWN = object()
EXITS = ("sys.exit", "os._exit", "exit")
COMPARISONS: dict[type, Any] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class Flow:
    """The dead code and the faulty loops of a file, found by following its constants."""

    def __init__(self, tree: ast.Module) -> None:
        self.dead: dict[ast.AST, ast.AST] = {}  # each node, and the statement that cuts it off
        self.never_entered: set[Loop] = set()
        self.never_repeated: set[Loop] = set()
        self.endless: set[Loop] = set()  # with no way out of their own

        nodes = index_of(tree).nodes
        declarations = [node for node in nodes if isinstance(node, ast.Global | ast.Nonlocal)]
        self._shared = {name for declaration in declarations for name in declaration.names}
        top_level: Constants = {"__name__": "__main__"}
        self._follow_block(tree.body, top_level)

        # Only a name in capitals that is set once is certain. A stub may change any other global.
        times_set = Counter(name for node in block_nodes(tree.body) for name in names_bound([node]))
        fixed = {name for name in top_level if name.isupper() and times_set[name] < 2}
        for function in nodes:
            if isinstance(function, ast.FunctionDef):
                visible = fixed & _globals_read(function) if function in tree.body else set()
                self._follow_block(function.body, {name: top_level[name] for name in visible})

    def _follow_block(self, block: list[ast.stmt], constants: Constants) -> bool:
        """Return whether a block's end can be reached, and bring `constants` up to that point."""
        for position, statement in enumerate(block):
            if not self._follow_statement(statement, constants):
                self._mark_dead(block[position + 1 :], statement)
                return False
        return True

    def _follow_statement(self, statement: ast.stmt, constants: Constants) -> bool:
        """Return whether the next statement can be reached, and bring `constants` up to it."""
        before = dict(constants) if isinstance(statement, ast.If | Loop) else {}
        for name in names_bound(block_nodes([statement])):
            constants.pop(name, None)
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                if isinstance(value, ast.Constant) and name not in self._shared:
                    constants[name] = value.value
            case ast.If():
                return self._follow_if(statement, before)
            case ast.While() | ast.For():
                return self._follow_loop(statement, before, constants)
            case ast.Return() | ast.Raise() | ast.Break() | ast.Continue():
                # An unwritten part is a finding of its own, so what follows it isn't blamed too.
                return raises_not_implemented(statement)
            case ast.Expr(ast.Call(function)):
                return ast.unparse(function) not in EXITS
            case ast.Try() | ast.With():
                for part in [statement, *getattr(statement, "handlers", [])]:
                    self._follow_block(part.body, dict(constants))
        return True

    def _follow_if(self, statement: ast.If, constants: Constants) -> bool:
        """Return whether either branch leads on to the next statement."""
        truth = _truth(statement.test, constants)
        self._mark_dead(_skipped_operands(statement.test, constants), statement)
        leads_on = False
        for branch, needed in ((statement.body, True), (statement.orelse, False)):
            if truth is not None and truth != needed:
                self._mark_dead(branch, statement)
            elif self._follow_block(branch, dict(constants)):
                leads_on = True
        return leads_on

    def _follow_loop(self, loop: Loop, at_start: Constants, throughout: Constants) -> bool:
        """Return whether a loop leads on to the next statement, and note its faults."""
        if _loop_condition(loop, at_start) is False:
            self.never_entered.add(loop)
            self._mark_dead(loop.body, loop)
            return True
        at_end = dict(throughout)
        reaches_end = self._follow_block(loop.body, at_end)
        live = [node for node in block_nodes(loop.body) if node not in self.dead]
        in_inner_loops = set(block_nodes(node for node in live if isinstance(node, Loop)))
        own_kinds = {type(node) for node in live if node not in in_inner_loops}

        repeats_from_end = reaches_end and _loop_condition(loop, at_end) is not False
        if not repeats_from_end and ast.Continue not in own_kinds:
            self.never_repeated.add(loop)
        if ast.Break in own_kinds or _loop_condition(loop, throughout) is not True:
            return True
        if not any(isinstance(node, ast.Return | ast.Raise) for node in live):
            self.endless.add(loop)
        return False

    def _mark_dead(self, nodes: Iterable[ast.AST], cause: ast.AST) -> None:
        for node in block_nodes(nodes):
            self.dead[node] = cause


def _globals_read(function: ast.FunctionDef) -> set[str]:
    nodes = list(ast.walk(function))
    return {name.id for name in names_read(nodes)} - names_bound(nodes)


def _loop_condition(loop: Loop, constants: Constants) -> bool | None:
    """Return whether a loop starts another round, or None if that can't be told."""
    if isinstance(loop, ast.While):
        return _truth(loop.test, constants)
    match loop.iter:
        case ast.List([]) | ast.Tuple([]):
            return False
        case ast.Call(args=[ast.Constant(0)]) if name_of(loop.iter) == "range":
            return False
    return None


def _truth(test: ast.expr, constants: Constants) -> bool | None:
    """Return whether a condition holds, or None if that can't be told."""
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            truth = _truth(operand, constants)
            return None if truth is None else not truth
        case ast.BoolOp(op, operands):
            decisive = isinstance(op, ast.Or)  # one True decides an `or`, and one False an `and`
            truths = [_truth(operand, constants) for operand in operands]
            if decisive in truths:
                return decisive
            return None if None in truths else not decisive
        case ast.Compare(left, [op], [right]) if type(op) in COMPARISONS:
            sides = _value(left, constants), _value(right, constants)
            if UNKNOWN in sides:
                return None
            try:
                return bool(COMPARISONS[type(op)](*sides))
            except TypeError:
                return None
    value = _value(test, constants)
    return None if value is UNKNOWN else bool(value)


def _skipped_operands(test: ast.expr, constants: Constants) -> list[ast.expr]:
    """Return the parts of an `and` or an `or` that come after one which surely decides it."""
    if isinstance(test, ast.BoolOp):
        decisive = isinstance(test.op, ast.Or)
        for position, operand in enumerate(test.values):
            if _truth(operand, constants) is decisive:
                return test.values[position + 1 :]
    return []


def _value(node: ast.expr, constants: Constants) -> Any:
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.Name):
        return constants.get(node.id, UNKNOWN)
    return UNKNOWN
