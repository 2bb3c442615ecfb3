"""Small questions about single nodes of a syntax tree."""

import ast


def name_of(node: ast.AST | None) -> str:
    """Return the name that a node is or calls: "pop" for `deck.pop()`, and "None" for None."""
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
        case ast.Call(func=ast.Name() | ast.Attribute() as function):
            return name_of(function)
        case ast.Constant(value=None):
            return "None"
    return ""


def line_of(node: ast.AST) -> int:
    """Return the line that a node starts on, or 0 for a kind that has none."""
    return getattr(node, "lineno", 0)


def text_of(statement: ast.stmt) -> str:
    """Return what a statement says if it is only a text in quotes, or else ""."""
    match statement:
        case ast.Expr(value=ast.Constant(value=str(text))):
            return text
    return ""


def raises_not_implemented(node: ast.AST) -> bool:
    """Return whether a node is the line that stands for unwritten code."""
    return isinstance(node, ast.Raise) and name_of(node.exc).startswith("NotImplemented")
