"""Split the tests' files into nodes, each with the names that it defines and those that it uses."""

import ast
import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from autograder.course.file_patterns import patterns_in
from autograder.course.source_index import Definition, Function, bound_name
from autograder.course.text import decode, decode_python, parse

# pytest finds these by name, so they are needed though no code mentions them.
FOUND_FUNCTION = re.compile(r"test|set_?up|tear_?down|pytest_|__", re.IGNORECASE)
ADDING_METHODS = {"append", "extend", "insert", "add", "update"}


@dataclass(eq=False)
class Node:
    """A Python or doctest file, a statement in one, or one name of an import statement."""

    file: str
    statement: ast.stmt | None = None  # None for a whole file
    test_id: str = ""  # as pytest would name it
    defines: set[str] = field(default_factory=set)  # empty if it runs whether used or not
    variables: set[str] = field(default_factory=set)  # the names that it uses in its own file
    attributes: set[str] = field(default_factory=set)  # those that may be in any file
    imports: set[str] = field(default_factory=set)  # the words of its import statements
    patterns: set[str] = field(default_factory=set)  # for the names of the files that it may use
    children: list["Node"] = field(default_factory=list)

    def walk(self) -> Iterator["Node"]:
        """Yield this node and all that are inside it."""
        yield self
        for child in self.children:
            yield from child.walk()


def module_name(file: str) -> str:
    """Return the last part of the name by which a Python file is imported."""
    path = PurePosixPath(file)
    return path.parent.name if path.stem == "__init__" else path.stem


def file_node(name: str, content: bytes, is_found: bool, is_whole: bool) -> Node:
    """Return the node of a file. Its `variables` are the modules that it imports * from.

    A file that `is_found` is needed though nothing imports it. One that `is_whole` is never cut.
    """
    node = Node(name)
    if not name.endswith(".py"):
        text = decode(content)
        node.attributes = set(re.findall(r"\w+", text))
        node.imports = set(re.findall(r"(?:from|import) +(\w+)", text))
        node.patterns = set(re.findall(r"[\w./*-]+", text))
        return node
    if not is_found:
        node.defines = {module_name(name)}
    source = decode_python(content)
    tree = parse(source, name)
    for statement in ast.walk(tree):
        if isinstance(statement, ast.ImportFrom) and statement.names[0].name == "*":
            node.variables.update((statement.module or "").split("."))
    node.children = list(_statement_nodes(tree.body, name, name, source.split("\n")))
    if is_whole:
        for inner in list(node.walk())[1:]:
            inner.defines = set()
    return node


def _statement_nodes(
    body: list[ast.stmt], file: str, owner: str, lines: list[str]
) -> Iterator[Node]:
    """Yield a node for each statement. A class and its setUp have nodes inside them."""
    for statement in body:
        has_own_lines = not _shares_a_line(statement, lines)
        if isinstance(statement, ast.Import | ast.ImportFrom) and has_own_lines:
            for alias in statement.names:
                node = Node(file, statement, imports=_imported(statement, [alias]))
                if alias.name != "*":
                    node.defines = {bound_name(alias)}
                yield node
            continue
        node = Node(file, statement)
        if has_own_lines:
            node.defines = _names_defined(statement)
        header: ast.stmt = statement
        if isinstance(statement, Definition):
            node.test_id = f"{owner}::{statement.name}"
            is_setup = re.match("set_?up", statement.name, re.IGNORECASE)
            if isinstance(statement, ast.ClassDef) or is_setup:
                node.children = list(_statement_nodes(statement.body, file, node.test_id, lines))
                header = copy.copy(statement)
                header.body = []
        _note_uses(node, header)
        yield node


def _note_uses(node: Node, code: ast.stmt) -> None:
    """Fill in the names and the files that a node's code uses."""
    assigned = set()
    for each in ast.walk(code):
        if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store):
            assigned.add(each.id)
        elif isinstance(each, ast.Name):
            node.variables.add(each.id)
        elif isinstance(each, ast.Attribute):
            node.attributes.add(each.attr)
        elif isinstance(each, ast.arg):
            node.attributes.add(each.arg)  # it may ask for a fixture
        elif isinstance(each, ast.Global):
            node.attributes.update(each.names)
        elif isinstance(each, ast.Import | ast.ImportFrom):
            node.imports |= _imported(each, each.names)
        elif isinstance(each, ast.Constant) and isinstance(each.value, str):
            # getattr, mock.patch and subprocess take names as text.
            node.attributes.update(re.findall(r"(\w+)\.py\b", each.value))
            if re.fullmatch(r"[\w.]+", each.value):
                node.attributes.update(each.value.split("."))
    if isinstance(code, Function):
        outside = [*code.decorator_list, code.args]
        in_header = {n.id for part in outside for n in ast.walk(part) if isinstance(n, ast.Name)}
        node.variables -= assigned - in_header  # its local variables
    node.patterns = patterns_in(code)


def _imported(statement: ast.Import | ast.ImportFrom, aliases: list[ast.alias]) -> set[str]:
    """Return every word of the dotted names that an import statement asks for."""
    dotted = [alias.name for alias in aliases]
    if isinstance(statement, ast.ImportFrom) and statement.module:
        dotted.append(statement.module)
    return {word for name in dotted for word in name.split(".")}


def _shares_a_line(statement: ast.stmt, lines: list[str]) -> bool:
    # The parser counts columns in bytes.
    before = lines[statement.lineno - 1].encode()[: statement.col_offset]
    after = lines[(statement.end_lineno or 0) - 1].encode()[statement.end_col_offset :]
    return bool(before.strip()) or after.strip().startswith(b";")


def _names_defined(statement: ast.stmt) -> set[str]:
    """Return the names that a statement defines, or none if it matters even when unused."""
    if isinstance(statement, Definition):
        if FOUND_FUNCTION.match(statement.name):
            return set()
        code = ast.unparse(statement)
        if re.search("autouse|def test|TestCase", code):
            return set()
        return {statement.name, *re.findall(r"fixture\(.*\bname='(\w+)'", code)}
    names = _variables_filled(statement)
    return set() if "" in names else names


def _variables_filled(statement: ast.stmt) -> set[str]:
    """Return the variables that a statement sets or adds to, with "" if it does anything else."""
    match statement:
        case ast.Assign(targets=targets):
            stored = [each for target in targets for each in getattr(target, "elts", [target])]
            return {getattr(each, "attr", "") or _variable(each) for each in stored}
        case ast.AnnAssign(target=target) | ast.AugAssign(target=target):
            return {_variable(target)}
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner, attr=method))):
            return {_variable(owner) if method in ADDING_METHODS else ""}
        case ast.For() | ast.With() | ast.If():
            inside = [*statement.body, *getattr(statement, "orelse", [])]
            return {name for each in inside for name in _variables_filled(each)}
    return {""}


def _variable(target: ast.expr) -> str:
    """Return "cases" for `cases`, `self.cases` or `cases[key]`, and "" for `sys.path`."""
    match target:
        case ast.Name(id=name) | ast.Attribute(value=ast.Name(id="self" | "cls"), attr=name):
            return name
        case ast.Subscript(value=owner):
            return _variable(owner)
    return ""


def stated_visibility(node: Node) -> str | None:
    """Return the word in a definition's @visibility decorator, if it has one."""
    for decorator in getattr(node.statement, "decorator_list", []):
        stated = re.search(r"visibility\((?:\w+=)?'(\w+)'\)", ast.unparse(decorator))
        if stated:
            return stated[1]
    return None
