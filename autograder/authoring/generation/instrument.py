"""Rewrite a program so that the oracle can see its branches, and stop it if it never ends."""

import ast

# oracle_driver.py supplies these two functions.
HIT = "__hit__"
NUDGE = "__nudge__"


def instrumented(source: str, nudge: int = 0) -> str:
    """Return the program with a call of HIT at the start of every block.

    HIT gets the block's first line, or minus the line of an `if` with no `else` that was false.
    With a `nudge` of 1 or -1, every float that is worked out is off in its last digits.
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
    block.insert(0, _hit(block[0].lineno))


def _hit(branch: int) -> ast.stmt:
    return ast.parse(f"{HIT}({branch})").body[0]


class _Nudger(ast.NodeTransformer):
    def __init__(self, direction: int) -> None:
        self.direction = direction

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        return ast.Call(ast.Name(NUDGE, ast.Load()), [node, ast.Constant(self.direction)], [])

    def visit_match_case(self, node: ast.match_case) -> ast.match_case:
        node.body = [self.visit(statement) for statement in node.body]  # a pattern has no calls
        return node
