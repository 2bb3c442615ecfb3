"""Find the code that can never run, whatever the stubs will one day return."""

import ast
import operator
from collections import Counter
from typing import Any

from .syntax import head, is_unwritten, names_bound, names_read, own_nodes

Known = dict[str, Any]  # the variables that hold a constant just here
Loop = ast.While | ast.For

UNKNOWN = object()
COMPARISONS: dict[type, Any] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class Flow:
    def __init__(self, tree: ast.Module) -> None:
        self.dead: dict[ast.AST, ast.AST] = {}  # each with the statement that cuts it off
        self.never: set[Loop] = set()  # entered
        self.once: set[Loop] = set()  # never go round again
        self.endless: set[Loop] = set()  # have no way out of their own
        nodes = list(ast.walk(tree))
        declared = [n for n in nodes if isinstance(n, ast.Global | ast.Nonlocal)]
        self._shared = {name for statement in declared for name in statement.names}
        self._block(tree.body, top := {"__name__": "__main__"})
        bound = Counter(name for node in own_nodes(tree.body) for name in names_bound([node]))
        # Any other global may be meant for a stub to change.
        constants = {name for name in top if name.isupper() and bound[name] < 2}
        outermost = set(tree.body)
        for function in nodes:
            if isinstance(function, ast.FunctionDef):
                inside = list(ast.walk(function)) if function in outermost else []
                read = {name.id for name in names_read(inside)} - names_bound(inside)
                self._block(function.body, {name: top[name] for name in read & constants})

    def _block(self, block: list[ast.stmt], known: Known) -> bool:
        """Whether its end can be reached. `known` is brought up to date."""
        for index, statement in enumerate(block):
            if not self._statement(statement, known):
                self._cut(block[index + 1 :], statement)
                return False
        return True

    def _statement(self, statement: ast.stmt, known: Known) -> bool:
        before = dict(known) if isinstance(statement, ast.If | Loop) else {}
        for name in names_bound(own_nodes([statement])):
            known.pop(name, None)
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                if isinstance(value, ast.Constant) and name not in self._shared:
                    known[name] = value.value
            case ast.If(test, body, orelse):
                truth, ends = self._truth(test, before, statement), []
                for branch, needs in ((body, True), (orelse, False)):
                    if truth in (None, needs):
                        ends.append(self._block(branch, dict(before)))
                    else:
                        self._cut(branch, statement)
                return any(ends)
            case ast.While() | ast.For():
                return self._loop(statement, before, known)
            case ast.Return() | ast.Raise() | ast.Break() | ast.Continue():
                return is_unwritten(statement)  # that line is a finding of its own
            case ast.Expr(ast.Call(function)):
                return ast.unparse(function) not in ("sys.exit", "os._exit", "exit")
            case ast.Try() | ast.With():
                for part in [statement, *getattr(statement, "handlers", [])]:
                    self._block(part.body, dict(known))
        return True

    def _loop(self, loop: Loop, first: Known, known: Known) -> bool:
        if self._goes_on(loop, first) is False:
            self.never.add(loop)
            self._cut(loop.body, loop)
            return True
        goes_round = self._block(loop.body, at_end := dict(known))
        live = [node for node in own_nodes(loop.body) if node not in self.dead]
        inner = set(own_nodes(node for node in live if isinstance(node, Loop)))
        jumps = {type(node) for node in live if node not in inner}
        if ast.Continue not in jumps and (not goes_round or self._goes_on(loop, at_end) is False):
            self.once.add(loop)
        if ast.Break in jumps or not self._goes_on(loop, known):
            return True
        if not any(isinstance(node, ast.Return | ast.Raise) for node in live):
            self.endless.add(loop)
        return False

    def _goes_on(self, loop: Loop, known: Known) -> bool | None:
        if isinstance(loop, ast.While):
            return self._truth(loop.test, known)
        match loop.iter:
            case ast.List([]) | ast.Tuple([]):
                return False
            case ast.Call(args=[ast.Constant(0)]) if head(loop.iter) == "range":
                return False
        return None

    def _truth(self, test: ast.expr, known: Known, cutter: ast.AST | None = None) -> bool | None:
        """None if it can't be told. With a `cutter`, what `and` and `or` skip is marked dead."""
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                return None if (truth := self._truth(operand, known)) is None else not truth
            case ast.BoolOp(op, values):
                truths, decides = [self._truth(v, known) for v in values], isinstance(op, ast.Or)
                if decides in truths and cutter:
                    self._cut(values[truths.index(decides) + 1 :], cutter)
                return decides if decides in truths else None if None in truths else not decides
            case ast.Compare(left, [op], [right]) if type(op) in COMPARISONS:
                sides = _value(left, known), _value(right, known)
                try:
                    return None if UNKNOWN in sides else bool(COMPARISONS[type(op)](*sides))
                except TypeError:
                    return None
        return None if (value := _value(test, known)) is UNKNOWN else bool(value)

    def _cut(self, nodes: list[Any], cutter: ast.AST) -> None:
        for node in nodes:
            self.dead |= dict.fromkeys(own_nodes([node]), cutter)


def _value(node: ast.expr, known: Known) -> Any:
    if isinstance(node, ast.Constant):
        return node.value
    return known.get(node.id, UNKNOWN) if isinstance(node, ast.Name) else UNKNOWN
