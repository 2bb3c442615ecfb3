"""Rewrite a program so that the oracle can see its branches, and stop it if it never ends."""

import ast
from itertools import pairwise

# oracle_driver.py supplies these functions.
HIT = "__hit__"
NUDGE = "__nudge__"
BREAK_TIE = "__break_tie__"
REORDER = "__reorder__"
ITERATING = {"enumerate", "iter", "join", "list", "max", "min", "sorted", "tuple"}
JUMPS = (ast.Return, ast.Break, ast.Continue, ast.Raise)


def instrumented(source: str, nudge: int = 0) -> str:
    """Return the program with a call of HIT at the start of every block.

    HIT gets the block's first line, or minus the line of an `if` with no `else` that was false.
    What follows an `if` that ends in a jump is a block too, as it stands for an `else`.

    A `nudge` of 1 or -1 changes what another right program could do otherwise: every float that
    is worked out is off in its last digits, a tie is rounded the other way, and every set gives its
    items in another order.
    """
    tree = ast.parse(source)
    if nudge:
        tree = _Nudger(nudge).visit(tree)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Module | ast.ClassDef | ast.Lambda | ast.IfExp):
            continue
        if isinstance(node, ast.If) and not node.orelse:
            node.orelse = [_hit(-node.lineno)]
        elif getattr(node, "orelse", None):
            _mark(vars(node)["orelse"])
        if hasattr(node, "body"):
            _mark(node.body)
    return ast.unparse(tree)


def describe_branch(branch: int) -> str:
    """Return what reaching a branch means, for a case's `why`."""
    if branch < 0:
        return f"the `if` on line {-branch} of the reference is false"
    return f"reaches line {branch} of the reference"


def _mark(block: list[ast.stmt]) -> None:
    marked = [_hit(block[0].lineno), block[0]]
    for before, statement in pairwise(block):
        if isinstance(before, ast.If) and isinstance(before.body[-1], JUMPS):
            marked.append(_hit(statement.lineno))
        marked.append(statement)
    block[:] = marked


def _hit(branch: int) -> ast.stmt:
    return ast.parse(f"{HIT}({branch})").body[0]


class _Nudger(ast.NodeTransformer):
    """Wraps arithmetic in NUDGE, what is rounded in BREAK_TIE, and what is iterated in REORDER."""

    def __init__(self, direction: int) -> None:
        self.direction = direction

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        return self._through(NUDGE, node)

    def visit_For(self, node: ast.For | ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.iter = self._through(REORDER, node.iter)
        return node

    visit_comprehension = visit_For

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        name = ast.unparse(node.func).rpartition(".")[2]
        if not node.args or isinstance(node.args[0], ast.Starred):
            return node
        if name == "round" and len(node.args) == 1:
            # A half is exact in any formula, and no right program rounds every half down.
            node.args[0] = _wrapped(node.args[0], BREAK_TIE, direction=1)
        elif name == "round":
            node.args[0] = self._through(BREAK_TIE, node.args[0])
        elif name in ITERATING and len(node.args) == 1:
            node.args[0] = self._through(REORDER, node.args[0])
        return node

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.expr:
        self.generic_visit(node)
        if node.format_spec and "." in ast.unparse(node.format_spec):
            node.value = self._through(BREAK_TIE, node.value)
        return node

    def visit_match_case(self, node: ast.match_case) -> ast.match_case:
        node.body = [self.visit(statement) for statement in node.body]  # a pattern has no calls
        return node

    def _through(self, function: str, node: ast.expr) -> ast.expr:
        return _wrapped(node, function, self.direction)


def _wrapped(node: ast.expr, function: str, direction: int) -> ast.expr:
    return ast.Call(ast.Name(function, ast.Load()), [node, ast.Constant(direction)], [])
