"""A function or other scope in which edits are made, and all that they may draw on."""

import ast
import builtins
import difflib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from autograder.course.source_edits import Source
from autograder.course.source_index import Definition, index_of, names_bound

NUMBERS = {"int", "float"}
SEQUENCES = {"list", "tuple", "str"}
LOOPS = (ast.For, ast.While)
# These need no brackets, whatever operator stands beside them.
ATOMS = (ast.Name, ast.Constant, ast.Call, ast.Attribute, ast.Subscript, ast.List, ast.ListComp)
BUILT_INS_LIKE_VARIABLES = ("list", "tuple", "dict", "str", "set", "sum", "max", "min", "input")


@dataclass
class Context:
    """What is known beyond the text of the piece that is edited."""

    functions: dict[str, list[str]]  # the file's, with their parameters
    global_names: set[str]  # all that the file defines or imports at its top level
    fields: dict[str, list[str]]  # each variable's attributes; of methods, only those of `self`
    types: dict[str, set[str]] = field(default_factory=dict)  # as seen in each variable
    wrong_lines: list[tuple[str, str]] = field(default_factory=list)  # as (printed, expected)
    has_stray_print: bool = False  # a test met a line too many on the screen

    @classmethod
    def of(cls, tree: ast.Module) -> "Context":
        """Return what can be known from a file without running it."""
        index = index_of(tree)
        functions = {name: _parameters(node) for name, node in index.functions.items()}
        fields: dict[str, list[str]] = {}
        called = {node.func for node in index.nodes if isinstance(node, ast.Call)}
        for node in index.nodes:
            match node:
                case ast.Attribute(ast.Name(owner), name) if owner == "self" or node not in called:
                    if name not in fields.setdefault(owner, []):
                        fields[owner].append(name)
        return cls(functions, index.names_in(), fields)


class Site:
    """A function, a class or the top level, without the definitions within it."""

    def __init__(
        self, source: Source, scope: Any, context: Context, enclosing: "Site | None" = None
    ) -> None:
        self.source = source
        self.scope = scope
        self.context = context
        self.is_function = isinstance(scope, ast.FunctionDef)
        self.body: list[ast.stmt] = scope.body
        if ast.get_docstring(scope) is not None:
            self.body = scope.body[1:]
        self.parent: dict[ast.AST, Any] = {}
        self.nodes = list(self._editable_nodes(scope, self.body))
        self.statements = [node for node in self.nodes if isinstance(node, ast.stmt)]
        self.names = [node for node in self.nodes if isinstance(node, ast.Name)]
        self.parameters = _parameters(scope) if self.is_function else []
        assigned = [name.id for name in self.names if is_stored(name)]
        self.variables = list(dict.fromkeys(self.parameters + assigned))
        self.known_names: set[str] = {*self.variables, *context.global_names, *vars(builtins)}
        self.known_names |= names_bound(self.nodes)
        if enclosing:
            self.known_names |= enclosing.known_names

    # Where a node stands.

    def ancestors(self, node: ast.AST) -> Iterator[Any]:
        """Yield what a node is part of within this site, from the inside out."""
        parent = self.parent[node]
        while parent is not self.scope:
            yield parent
            parent = self.parent[parent]

    def statement_of(self, node: ast.AST) -> Any:
        """Return the node if it is a statement, and otherwise the one that it is part of."""
        while not isinstance(node, ast.stmt):
            node = self.parent[node]
        return node

    def is_part(self, node: ast.AST, role: str) -> bool:
        """Return whether a node is this field of its parent, such as the "func" of a call."""
        return getattr(self.parent[node], role, None) is node

    def is_argument(self, node: ast.expr, *functions: str) -> bool:
        """Return whether a node is given to a function or method with one of these names."""
        call = self.parent[node]
        if not isinstance(call, ast.Call) or node is call.func:
            return False
        return self.called_name(call) in functions

    def called_name(self, call: ast.Call) -> str:
        """Return the name of the function or method that is called, without what owns it."""
        return self.text(call.func).rpartition(".")[2]

    # Names and types.

    def types(self, node: ast.AST | str) -> set[str]:
        """Return the types that an expression or a variable is known to have, if any are."""
        match node:
            case str(name) | ast.Name(id=name):
                return self.context.types.get(name, set())
            case ast.Constant(value=value):
                return {type(value).__name__}
            case ast.List() | ast.ListComp() | ast.Subscript(slice=ast.Slice()):
                return {"list"}
            case ast.Tuple():
                return {"tuple"}
            case ast.JoinedStr() | ast.Call(func=ast.Name(id="input" | "str")):
                return {"str"}
            case ast.Call(func=ast.Attribute(attr="strip" | "lower" | "upper")):
                return {"str"}
            case ast.Call(func=ast.Name(id="len" | "int")):
                return {"int"}
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(op=ast.Not()):
                return {"bool"}
            case ast.BinOp(left=left, right=right):
                return self.types(left) or self.types(right)
        return set()

    def may_be(self, node: ast.AST | str, types: set[str]) -> bool:
        """Return whether it has one of these types, or has none that is known."""
        known = self.types(node)
        return not known or bool(known & types)

    def variables_of(self, types: set[str]) -> list[str]:
        """Return the variables that may have one of these types."""
        return [name for name in self.variables if self.may_be(name, types)]

    @cached_property
    def lists(self) -> list[str]:
        """The variables that are known to hold a list."""
        return [name for name in self.variables if "list" in self.types(name)]

    def is_unknown(self, name: ast.Name) -> bool:
        """Return whether a name has no value here, or is a built-in as in `for x in list`."""
        if name.id in BUILT_INS_LIKE_VARIABLES and name.id not in self.variables:
            return not isinstance(self.parent[name], ast.Call | ast.keyword)
        return name.id not in self.known_names

    def spelt_like(self, name: str) -> list[str]:
        """Return the known names that this may be a misspelling of."""
        return difflib.get_close_matches(name, sorted(self.known_names), n=2, cutoff=0.7)

    # Text, in the student's own layout.

    def text(self, node: ast.AST) -> str:
        """Return a node as it is written."""
        return self.source.of(node)

    def operand(self, node: ast.AST) -> str:
        """Return a node's text, in brackets if an operator beside it could split it."""
        return self.text(node) if isinstance(node, ATOMS) else f"({self.text(node)})"

    def operator(self, node: ast.BinOp) -> str:
        """Return the sign between the two sides."""
        _, start = self.source.span(node.left)
        end, _ = self.source.span(node.right)
        return self.source.text[start:end].strip("() \n")

    def margin(self, statement: ast.stmt) -> str:
        """Return what stands before a statement on its line: usually just its indentation."""
        return self.source.lines[statement.lineno - 1][: statement.col_offset]

    def separator_at(self, statement: ast.stmt) -> str:
        """Return what to put between two statements that take the place of this one."""
        margin = self.margin(statement)
        return "; " if margin.strip() else "\n" + margin

    def with_parts(self, node: ast.AST, *replacements: tuple[ast.AST, str]) -> str:
        """Return a node's text, with other text in place of some of its parts."""
        text = self.text(node)
        offset, _ = self.source.span(node)
        spans = [(self.source.span(part), new) for part, new in replacements]
        for (start, end), new in sorted(spans, reverse=True):
            text = text[: start - offset] + new + text[end - offset :]
        return text

    def swapped(self, node: ast.AST, one: ast.AST, other: ast.AST) -> str:
        """Return a node's text, with two of its parts exchanged."""
        return self.with_parts(node, (one, self.text(other)), (other, self.text(one)))

    def with_operator(self, node: ast.AST, left: ast.AST, right: ast.AST, operator: str) -> str:
        """Return a node's text, with another operator between two of its parts."""
        text = self.source.text
        start, end = self.source.span(node)
        _, left_end = self.source.span(left)
        right_start, _ = self.source.span(right)
        between = text[left_end:right_start]
        if operator[0].isalpha() and between.strip() == between:
            operator = f" {operator} "
        old = between.strip("() \t\n\\")
        return text[start:left_end] + between.replace(old, operator, 1) + text[right_start:end]

    def _editable_nodes(self, parent: ast.AST, nodes: list[Any]) -> Iterator[Any]:
        """Yield these nodes and the parts of them that may be edited, noting each one's parent."""
        for node in nodes:
            self.parent[node] = parent
            yield node
            if isinstance(node, ast.JoinedStr):
                fields = [part for part in node.values if isinstance(part, ast.FormattedValue)]
                values = [part.value for part in fields if self._knows_its_place(part.value)]
                yield from self._editable_nodes(node, values)
            elif not isinstance(node, Definition):
                annotation = getattr(node, "annotation", None)
                parts = [part for part in ast.iter_child_nodes(node) if part is not annotation]
                yield from self._editable_nodes(node, parts)

    def _knows_its_place(self, value: ast.expr) -> bool:
        """Return whether a value in an f-string has its true position, as from Python 3.12."""
        if value.lineno > len(self.source.lines):
            return False
        written = self.text(value).replace('"', "'")
        return "".join(written.split()) == "".join(ast.unparse(value).split())


def is_stored(node: ast.AST) -> bool:
    """Return whether a node is assigned to or deleted, and not read."""
    return isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)


def _parameters(function: ast.FunctionDef) -> list[str]:
    return [parameter.arg for parameter in function.args.args]
