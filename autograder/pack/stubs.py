"""Make a template out of a solution that has no markers.

It is built up from what is safe to show, and never by cutting from the solution: docstrings, the
first lines of functions and classes, and the names that the tests use.
"""

import ast
import builtins
import copy
import re
from collections.abc import Iterator

from autograder.course.markers import unwritten

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
Import = ast.Import | ast.ImportFrom


def stubbed(solution: ast.Module, needed: set[str]) -> str:
    """`needed` holds the names that tests and other files ask this one for."""
    statements = list(_unconditional(solution.body))
    own = {node.name for node in statements if isinstance(node, Definition)}
    kept: dict[ast.stmt, str] = {}
    in_headers: set[str] = set()  # these must work, or the template couldn't be imported
    while True:
        for node in statements:
            if text := _stub(node, needed | in_headers, in_headers, own):
                kept[node] = text
        used = {name for text in kept.values() for name in _needed_to_import(text)}
        if used <= in_headers:
            break
        in_headers |= used
    in_order = list(dict.fromkeys(kept[node] for node in statements if node in kept))
    imports = [text for text in in_order if re.match("(from|import) ", text)]
    parts = [text for text in in_order if text not in imports]
    opening = "\n\n".join(filter(None, [_docstring(solution), "\n".join(imports)]))
    ending = _program(solution, own)
    return "\n\n\n".join(filter(None, [opening, *parts, ending])) + "\n"


def is_script(solution: ast.Module) -> bool:
    """Whether it talks as soon as it is imported, and defines nothing for a test to call."""
    if any(isinstance(node, Definition) or _is_guard(node) for node in solution.body):
        return False
    return bool(names_in(solution) & {"input", "print", "sys"})


def names_in(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def bound_by(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _unconditional(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The top-level statements, with those under `if`, `try` and `with`."""
    for node in body:
        if isinstance(node, ast.If | ast.Try | ast.With) and not _is_guard(node):
            yield from _unconditional(node.body)
        else:
            yield node


def _stub(node: ast.stmt, needed: set[str], in_headers: set[str], own: set[str]) -> str:
    """What the template has in place of a statement, if anything."""
    if isinstance(node, Import):
        node = copy.copy(node)
        future = isinstance(node, ast.ImportFrom) and node.module == "__future__"
        starred = {"*"} if in_headers - own - set(dir(builtins)) else set()
        node.names = [a for a in node.names if future or bound_by(a) in needed | starred]
        return ast.unparse(node) if node.names else ""
    if isinstance(node, Definition):
        private = node.name.startswith("_") and not node.name.endswith("__")
        return _definition(node, needed, own) if node.name in needed or not private else ""
    if type(node).__name__ == "TypeAlias":
        return ast.unparse(node)
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        names = {
            n
            for t in targets
            if not isinstance(t, ast.Subscript | ast.Attribute)
            for n in names_in(t)
        }
        if names & in_headers:
            return ast.unparse(node)
        return "\n".join(
            f"{name} = None  # Give this its value." for name in sorted(names & needed)
        )
    return ""


def _definition(node: Definition, needed: set[str], own: set[str]) -> str:
    header = copy.copy(node)
    # A decorator that the solution defines is part of the answer, and its stub would raise.
    header.decorator_list = [d for d in node.decorator_list if not names_in(d) & own]
    header.body = [ast.Pass()]
    if isinstance(node, ast.ClassDef):
        # A record's fields are its parameters.
        is_record = node.decorator_list or any(map(_makes_record, node.bases))
        members = [
            ast.unparse(member)
            if is_record and isinstance(member, ast.AnnAssign)
            else _stub(member, needed, set(), own)
            for member in node.body
        ]
        body = "\n\n".join(filter(None, [_docstring(node), *members])) or "pass"
    else:
        body = "\n".join(filter(None, [_docstring(node), unwritten(node.name)]))
    first_lines = ast.unparse(header).strip().removesuffix("    pass")
    return first_lines + re.sub(r"(?m)^(?=.)", "    ", body)


def _makes_record(base: ast.expr) -> bool:
    return ast.unparse(base).endswith(("NamedTuple", "TypedDict"))


def _needed_to_import(text: str) -> set[str]:
    """The names that are looked up when a stub is defined."""
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, Function):
            node.body = []
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}


def _docstring(node: Definition | ast.Module) -> str:
    if not (text := ast.get_docstring(node)):
        return ""
    text += "\n" if "\n" in text else ""
    return ast.unparse(ast.Module([ast.Expr(ast.Constant(text))], []))


def _is_guard(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and "__name__" in names_in(node.test)


def _program(solution: ast.Module, own: set[str]) -> str:
    """The end of the template, if the solution can be run as a program."""
    guard = 'if __name__ == "__main__":\n    '
    for node in solution.body:
        steps = node.body if isinstance(node, ast.If) and _is_guard(node) else [node]
        call = re.fullmatch(r"([^\W_]\w*)\(\)", ast.unparse(steps[0]))
        if len(steps) == 1 and call and call[1] in own:
            return guard + call[0]
        if _is_guard(node) and "doctest" not in ast.unparse(node):
            return guard + "pass  # Write your program here."
    return "" if own else "# Write your program here."
