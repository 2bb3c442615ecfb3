"""Where a compiled file gives each of its names a meaning."""

import ast
from collections.abc import Iterator
from functools import lru_cache

Function = ast.FunctionDef | ast.AsyncFunctionDef
Scope = Function | ast.Lambda | ast.ClassDef
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    """What is in a module, class or function, but not inside the scopes within it."""
    todo = list(ast.iter_child_nodes(scope))[::-1]
    while todo:
        yield (node := todo.pop())
        if not isinstance(node, Scope) and not isinstance(node, COMPREHENSIONS):
            todo += list(ast.iter_child_nodes(node))[::-1]


def bound_name(node: ast.AST) -> str:
    """The name that this node gives a value to, if any."""
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return name
        case ast.alias():
            return node.asname or node.name.partition(".")[0]
    named = getattr(node, "name", None)  # of a def, a class, `except ... as` or a pattern
    return named if isinstance(named, str) else ""


def bindings(scope: ast.AST, name: str) -> list[ast.AST]:
    return sorted((node for node in own_nodes(scope) if bound_name(node) == name), key=line_of)


def function_at(tree: ast.Module, line: int) -> Function | None:
    """The innermost one whose body holds the line."""
    around = [
        node
        for node in ast.walk(tree)
        if isinstance(node, Function) and node.body[0].lineno <= line <= (node.end_lineno or 0)
    ]
    return around[-1] if around else None


@lru_cache(4)  # it is asked for at each name in a file
def top_functions(tree: ast.Module) -> dict[str, ast.FunctionDef]:
    """Of two with one name, the later counts."""
    return {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}


def only_value(scope: ast.AST, name: str) -> ast.expr | None:
    """What is assigned to a variable, if that is the only value it ever gets."""
    targets = bindings(scope, name)
    assignments = [node for node in own_nodes(scope) if isinstance(node, ast.Assign)]
    return next((node.value for node in assignments if node.targets == targets), None)


def line_of(node: ast.AST) -> int:
    return getattr(node, "lineno", 0)
