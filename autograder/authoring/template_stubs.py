"""Make a template out of a solution that has no markers.

It is built up from what is safe to show, and never by cutting from the solution: docstrings, the
first lines of functions and classes, and the names that the tests use.
"""

import ast
import builtins
import copy
import re
from collections.abc import Iterator

from autograder.course.markers import Definition, unwritten
from autograder.feedback.scopes import Function
from autograder.student.constructs import is_guard

Import = ast.Import | ast.ImportFrom


def stubbed(solution: ast.Module, needed: set[str]) -> str:
    """`needed` holds the names that tests and other files ask this one for."""
    statements = list(_unconditional(solution.body))
    own = {node.name for node in statements if isinstance(node, Definition)}
    kept: dict[ast.stmt, str] = {}
    needed = set(needed)
    in_headers: set[str] = set()  # these must have their values, or the template can't be imported
    while True:
        for node in statements:
            if text := _stub(node, needed | in_headers, in_headers, own):
                kept[node] = text
        evaluated, defaults = _looked_up(ast.parse("\n".join(kept.values())))
        if evaluated <= in_headers and defaults <= needed:
            break
        in_headers, needed = in_headers | evaluated, needed | defaults
    imports = [kept[node] for node in statements if node in kept and isinstance(node, Import)]
    rest = _joined([(n, kept.get(n, "")) for n in statements if not isinstance(n, Import)], 3)
    opening = "\n\n".join(filter(None, [_docstring(solution), "\n".join(imports)]))
    return "\n\n\n".join(filter(None, [opening, rest, _program(solution, own)])) + "\n"


def is_script(solution: ast.Module) -> bool:
    """Whether it talks as soon as it is imported, and defines nothing for a test to call."""
    if any(isinstance(node, Definition) or is_guard(node) for node in solution.body):
        return False
    return bool(names_in(solution) & {"input", "print", "sys"})


def names_in(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def bound_by(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _unconditional(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The top-level statements, with those under `if`, `try` and `with`."""
    for node in body:
        if isinstance(node, ast.If | ast.Try | ast.With) and not is_guard(node):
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
        return (
            _definition(node, needed, in_headers, own) if node.name in needed or not private else ""
        )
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


def _definition(node: Definition, needed: set[str], in_headers: set[str], own: set[str]) -> str:
    header = copy.deepcopy(node)
    # A decorator that the solution defines is part of the answer, and its stub would raise.
    header.decorator_list = [d for d in node.decorator_list if not names_in(d) & own]
    header.body = [ast.Pass()]
    if isinstance(node, ast.ClassDef):
        # A record's fields are its parameters.
        is_record = node.decorator_list or any(map(_makes_record, node.bases))
        members = [
            ast.unparse(member)
            if is_record and isinstance(member, ast.AnnAssign)
            else _stub(member, needed, in_headers, own)
            for member in node.body
        ]
        inside = _joined(list(zip(node.body, members, strict=True)), 2)
        body = "\n\n".join(filter(None, [_docstring(node), inside])) or "pass"
    else:
        _drop_defaults(header, own)
        body = "\n".join(filter(None, [_docstring(node), unwritten(node.name)]))
    first_lines = ast.unparse(header).strip().removesuffix("    pass")
    return first_lines + re.sub(r"(?m)^(?=.)", "    ", body)


def _drop_defaults(header: ast.AST, own: set[str]) -> None:
    """One such as Colour.RED or Point(0, 0) needs code that the template lacks."""
    for arguments in [node for node in ast.walk(header) if isinstance(node, ast.arguments)]:
        for defaults in (arguments.defaults, arguments.kw_defaults):
            for index, default in enumerate(defaults):
                if default and names_in(default) & own:
                    defaults[index] = ast.Constant(None)


def _makes_record(base: ast.expr) -> bool:
    return ast.unparse(base).endswith(("NamedTuple", "TypedDict"))


def _joined(stubs: list[tuple[ast.stmt, str]], breaks: int) -> str:
    """Definitions stand apart, and other statements together."""
    whole, gap = "", ""
    for text, node in {text: node for node, text in stubs if text}.items():
        apart = "\n" * (breaks if isinstance(node, Definition) else 1)
        whole, gap = whole + (max(gap, apart) if whole else "") + text, apart
    return whole


def _looked_up(template: ast.Module) -> tuple[set[str], set[str]]:
    """The names that importing it looks up: those that must work, and mere default values."""
    defaults = []
    for node in ast.walk(template):
        if isinstance(node, Function):
            node.body = []
            defaults += [*node.args.defaults, *node.args.kw_defaults]
    names = [
        n for n in ast.walk(template) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)
    ]
    return {n.id for n in names if n not in defaults}, {n.id for n in names if n in defaults}


def _docstring(node: Definition | ast.Module) -> str:
    if not (text := ast.get_docstring(node)):
        return ""
    text = "\n" * text.startswith(">>>") + text  # or its answer wouldn't line up with it
    text += "\n" if "\n" in text else ""
    return ast.unparse(ast.Module([ast.Expr(ast.Constant(text))], []))


def _program(solution: ast.Module, own: set[str]) -> str:
    """The end of the template, if the solution can be run as a program."""
    guard = 'if __name__ == "__main__":\n    '
    for node in solution.body:
        steps = node.body if isinstance(node, ast.If) and is_guard(node) else [node]
        call = re.fullmatch(r"([^\W_]\w*)\(\)", ast.unparse(steps[0]))
        if len(steps) == 1 and call and call[1] in own:
            return guard + call[0]
        if is_guard(node) and "doctest" not in ast.unparse(node):
            return guard + "pass  # Write your program here."
    talks = any(names_in(n) & {"input"} for n in solution.body if not isinstance(n, Definition))
    if not own:
        return "# Write your program here."
    return guard + "pass  # Write your program here." if talks else ""
