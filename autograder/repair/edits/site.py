"""One piece of the student's code, and what an edit of it may draw on."""

import ast
import builtins
import difflib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from autograder.course.source_edits import Source
from autograder.repair.advice import Look

Change = tuple[float, Look, str]  # its cost, its advice, and the text to put in a node's place

NUMBERS, SEQUENCES = {"int", "float"}, {"list", "tuple", "str"}
SIMPLE = (ast.Name, ast.Constant, ast.Call, ast.Attribute, ast.Subscript, ast.List, ast.ListComp)
LIKE_VARIABLES = ("list", "tuple", "dict", "str", "set", "sum", "max", "min", "input")
LOOPS = (ast.For, ast.While)


@dataclass
class Facts:
    """What is known beyond the piece's own text."""

    functions: dict[str, list[str]]  # the file's, with their parameters
    outer: set[str]  # every name that the file defines or imports at its top level
    kinds: dict[str, set[str]] = field(default_factory=dict)  # the types seen in each variable
    screens: list[tuple[str, str]] = field(default_factory=list)  # lines as (printed, expected)
    stray: bool = False  # a test met a line too many on the screen


class Site:
    """A function, or the code outside any."""

    def __init__(self, source: Source, scope: Any, facts: Facts, around: "Site | None") -> None:
        self.source, self.scope, self.facts, self.of = source, scope, facts, source.of
        self.is_function = isinstance(scope, ast.FunctionDef)
        documented = ast.get_docstring(scope) is not None
        self.body: list[ast.stmt] = scope.body[documented:]
        self.parent: dict[ast.AST, Any] = {}
        self.nodes = list(self._walk(scope, self.body))
        self.statements = [node for node in self.nodes if isinstance(node, ast.stmt)]
        self.parameters = [arg.arg for arg in scope.args.args] if self.is_function else []
        stored = [n.id for n in self.nodes if isinstance(n, ast.Name) and is_stored(n)]
        self.variables: list[str] = list(dict.fromkeys([*self.parameters, *stored]))
        self.known: set[str] = {*self.variables, *facts.outer, *vars(builtins)}
        self.known |= {node.arg for node in self.nodes if isinstance(node, ast.arg)}
        self.known |= {getattr(node, "name", None) or "" for node in self.nodes}
        self.known |= around.known if around else set()

    @cached_property
    def attributes(self) -> list[str]:
        """Those of `self`, anywhere in the class."""
        found = [node for node in ast.walk(self.source.tree) if isinstance(node, ast.Attribute)]
        return list(dict.fromkeys(node.attr for node in found if self.of(node.value) == "self"))

    def above(self, node: ast.AST) -> Iterator[Any]:
        """What a node is part of, from the inside out."""
        while (node := self.parent[node]) is not self.scope:
            yield node

    def statement_of(self, node: ast.AST) -> Any:
        return next(each for each in (node, *self.above(node)) if isinstance(each, ast.stmt))

    def kinds(self, node: ast.AST | str) -> set[str]:
        """The types that it is known to have. Empty if none is."""
        match node:
            case str(name) | ast.Name(id=name):
                return self.facts.kinds.get(name, set())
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
                return self.kinds(left) or self.kinds(right)
        return set()

    def may_be(self, node: ast.AST | str, kinds: set[str]) -> bool:
        return not self.kinds(node) or bool(self.kinds(node) & kinds)

    def holding(self, kinds: set[str]) -> list[str]:
        return [name for name in self.variables if self.may_be(name, kinds)]

    def is_unknown(self, name: ast.Name) -> bool:
        """A built-in that is used as data, as in `for x in list`, is as good as unknown."""
        built_in = name.id in LIKE_VARIABLES and name.id not in self.variables
        as_data = not isinstance(self.parent[name], ast.Call | ast.keyword)
        return name.id not in self.known or (built_in and as_data)

    def spelt_like(self, name: str) -> list[str]:
        return difflib.get_close_matches(name, sorted(self.known), n=2, cutoff=0.7)

    def is_argument(self, node: ast.expr, *functions: str) -> bool:
        call = self.parent[node]
        is_given = isinstance(call, ast.Call) and node is not call.func
        return is_given and self.of(call.func).rpartition(".")[2] in functions

    def sign(self, node: ast.BinOp) -> str:
        after, before = self.source.span(node.left)[1], self.source.span(node.right)[0]
        return self.source.text[after:before].strip("() \n")

    def tight(self, node: ast.AST) -> str:
        """Its text, in brackets if an operator beside it could split it."""
        return self.of(node) if isinstance(node, SIMPLE) else f"({self.of(node)})"

    def with_parts(self, node: ast.AST, *parts: tuple[ast.AST, str]) -> str:
        """Its text, with some of its parts replaced."""
        text, (top, _) = self.of(node), self.source.span(node)
        for (start, end), new in sorted(((self.source.span(p), t) for p, t in parts), reverse=True):
            text = text[: start - top] + new + text[end - top :]
        return text

    def swapped(self, node: ast.AST, one: ast.AST, other: ast.AST) -> str:
        return self.with_parts(node, (one, self.of(other)), (other, self.of(one)))

    def with_operator(self, node: ast.AST, left: ast.AST, right: ast.AST, operator: str) -> str:
        """Its text, with another operator between two of its parts."""
        span, text = self.source.span, self.source.text
        (start, end), after, before = span(node), span(left)[1], span(right)[0]
        gap = text[after:before]
        old = gap.strip("() \t\n\\")
        if operator[0].isalpha() and gap.strip() == gap:
            operator = f" {operator} "
        return text[start:after] + gap.replace(old, operator, 1) + text[before:end]

    def _walk(self, parent: ast.AST, nodes: list[Any]) -> Iterator[Any]:
        for node in nodes:
            self.parent[node] = parent
            yield node
            if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.AsyncFunctionDef):
                hint = getattr(node, "annotation", None)
                parts = [part for part in ast.iter_child_nodes(node) if part is not hint]
                if isinstance(node, ast.JoinedStr):
                    parts = [part.value for part in parts if self._is_placed(part)]  # type: ignore[attr-defined]
                yield from self._walk(node, parts)

    def _is_placed(self, part: ast.AST) -> bool:
        """Before Python 3.12, the parts of an f-string don't always know their place."""
        if not isinstance(part, ast.FormattedValue) or part.value.lineno > len(self.source.lines):
            return False
        written = "".join(self.of(part.value).replace('"', "'").split())
        return written == "".join(ast.unparse(part.value).split())


def is_stored(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
