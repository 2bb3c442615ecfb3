"""A design's functions and methods, and what calls what. Nothing here judges them."""

import ast
import builtins
import math
import random
from collections.abc import Iterable, Iterator
from functools import cached_property

from .comments import Comments
from .flow import Flow
from .syntax import grouped, head, names_bound, names_read, own_nodes

ALWAYS_THERE = {*dir(builtins), "__file__", "exit", "quit"}
# After a dot, one of these may just as well belong to a list or to the random module.
LIBRARY_METHODS = {name for kind in (list, dict, set, str, random) for name in dir(kind)}
HOLDERS = (ast.Dict, ast.List, ast.Tuple, ast.Subscript, ast.IfExp)


class Function:
    def __init__(self, node: ast.FunctionDef, outer: "Function | None", owner: str = "") -> None:
        self.node, self.outer, self.line = node, outer, node.lineno
        self.owner, self.name = owner, f"{owner}.{node.name}" if owner else node.name
        self.nodes = list(own_nodes(node.body))
        self.decorators = set(map(head, node.decorator_list))
        self.parameters = [n.arg for n in ast.walk(node.args) if isinstance(n, ast.arg)]
        self.returns = [n for n in self.nodes if isinstance(n, ast.Return)]
        declared = [n for n in self.nodes if isinstance(n, ast.Global | ast.Nonlocal)]
        self.shared = {name for statement in declared for name in statement.names}
        self.variables = (names_bound(self.nodes) | set(self.parameters)) - self.shared

    @property
    def is_special(self) -> bool:
        """Such as __init__, which Python calls by itself."""
        return bool(self.owner) and self.node.name.startswith("__") and self.name.endswith("__")

    def has(self, name: str) -> bool:
        """Whether the name is its own, or belongs to a function that it is inside."""
        return name in self.variables or bool(self.outer and self.outer.has(name))


class Outline:
    def __init__(self, source: str, tree: ast.Module, skeleton: str) -> None:
        self.source, self.tree, self.comments = source, tree, Comments(source, tree, skeleton)
        self.parents = {c: node for node in ast.walk(tree) for c in ast.iter_child_nodes(node)}
        self.top, self.flow = list(own_nodes(tree.body)), Flow(tree)
        self.classes: dict[str, ast.ClassDef] = {}
        self.all = list(self._defined_in(self.top, None))
        for function in self.all:  # grows, as functions inside functions are found
            self.all += self._defined_in(function.nodes, function)
        self.functions = {function.name: function for function in self.all}
        methods = [function for function in self.functions.values() if function.owner]
        self._named = grouped((method.node.name, method) for method in methods)
        self._special = grouped((method.owner, method) for method in methods if method.is_special)
        self.main = self.functions.get("main") or next(iter(self._methods("main")), None)
        self.others = [f for f in self.functions.values() if not (f is self.main or f.is_special)]
        self.stubs = set(self.others)
        self.variables = {name for function in self.all for name in function.variables}

    @cached_property
    def known(self) -> set[str]:
        """The names that every function can see."""
        names = names_bound(self.top).union(ALWAYS_THERE, *(f.shared for f in self.all))
        return names | {*dir(random), *dir(math)} if "*" in names else names

    @cached_property
    def calls(self) -> dict[ast.Call, Function]:
        """Each call that is certainly of one of the design's functions, in the file's order."""
        found = [pair for caller in [None, *self.all] for pair in self.calls_in(caller)]
        return dict(sorted(found, key=lambda pair: pair[0].lineno))

    @cached_property
    def calls_of(self) -> dict[Function, list[ast.Call]]:
        return grouped((function, call) for call, function in self.calls.items())

    @cached_property
    def reached(self) -> set[Function]:
        return {function for _, function in self.call_tree()}

    def comment(self, function: Function) -> str:
        return self.comments.of(function.node, self.parents[function.node])

    def calls_in(self, caller: Function | None) -> Iterator[tuple[ast.Call, Function]]:
        for node, function in self.mentions_in(caller):
            call = self.parents[node]
            if not (isinstance(call, ast.Call) and call.func is node):
                continue
            if isinstance(node, ast.Name):
                if not function.is_special or function.node.name == "__init__":
                    yield call, function
            elif self._methods(head(node)) == [function] and head(node) not in LIBRARY_METHODS:
                yield call, function

    def mentions_in(
        self, caller: Function | None, part: Iterable[ast.AST] | None = None
    ) -> Iterator[tuple[ast.expr, Function]]:
        """Each name in it, or in `part` of it, that may stand for one of the design's functions."""
        for node in part or (caller.nodes if caller else self.top):
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
                if head(node.value) != "random" and node.attr[:2] + node.attr[-2:] != "____":
                    yield from ((node, method) for method in self._methods(node.attr))
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                callee = self.functions.get(node.id)
                if callee and (callee.outer or not (caller and caller.has(node.id))):
                    yield node, callee
                yield from ((node, method) for method in self._special.get(node.id, []))

    def used_by(self, caller: Function | None) -> list[Function]:
        """The functions that it can call, also through a table. None is the top of the file."""
        nodes = caller.nodes if caller else self.top
        mentions = [pair for pair in self.mentions_in(caller) if pair[0] not in self.flow.dead]
        names = [name.id for name in names_read(nodes) if caller and name not in self.flow.dead]
        followed = set()
        for name in names:  # grows, since a table may hold another
            for table in self._tables.get(name, []) if name not in followed else []:
                names += [each.id for each in names_read(table)]
                mentions += self.mentions_in(None, table)
            followed.add(name)
        return list(dict.fromkeys(f for node, f in mentions if self.is_called(node, f)))

    def is_called(self, mention: ast.expr, function: Function) -> bool:
        """At once, or after it has been handed on."""
        automatic = function.is_special or {"property", "cached_property"} & function.decorators
        return bool(automatic) or self._reaches_a_call(mention, set())

    def call_tree(self, from_top: bool = False) -> list[tuple[int, Function]]:
        """What main reaches, each function at its depth. Only its first mention has branches."""
        roots = [self.main] if self.main and not from_top else []
        if from_top or not self.main or self.main.owner:
            roots += [function for function in self.used_by(None) if function not in roots]
        rows: list[tuple[int, Function]] = []
        seen, stack = set(), [(0, root) for root in reversed(roots)]
        while stack:
            depth, function = stack.pop()
            rows.append((depth, function))
            if function not in seen:
                seen.add(function)
                stack += [(depth + 1, callee) for callee in reversed(self.used_by(function))]
        return rows

    @cached_property
    def _tables(self) -> dict[str, list[list[ast.AST]]]:
        """For each global, the nodes of the statements that set it."""
        setting = [each for each in self.tree.body if isinstance(each, ast.Assign | ast.AnnAssign)]
        tables = [list(own_nodes([statement])) for statement in setting]
        return grouped((name, table) for table in tables for name in names_bound(table))

    @cached_property
    def _uses(self) -> dict[str, list[ast.expr]]:
        named = [node for node in self.parents if isinstance(node, ast.Name | ast.Attribute)]
        return grouped((head(node), node) for node in named if isinstance(node.ctx, ast.Load))

    def _defined_in(self, nodes: list[ast.AST], outer: Function | None) -> Iterator[Function]:
        for node in nodes:
            if isinstance(node, ast.FunctionDef):
                yield Function(node, outer)
            elif isinstance(node, ast.ClassDef):
                self.classes[node.name] = node
                methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
                yield from (Function(method, outer, node.name) for method in methods)

    def _methods(self, name: str) -> list[Function]:
        return self._named.get(name, [])

    def _reaches_a_call(self, node: ast.AST, followed: set[str]) -> bool:
        """Follows a value through tables, variables and parameters."""
        parent, names = self.parents[node], set()
        match parent:
            case ast.Call(func=function) if function is node:
                return True
            case ast.Attribute(attr="get" | "values" | "items"):
                return self._reaches_a_call(self.parents[parent], followed)
            case ast.Call(func=function) if head(function) in self.functions:
                names = set(self.functions[head(function)].parameters)
            case ast.Call(func=function):
                return head(function) in ("map", "filter", "partial", "append", "get")
            case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target) | ast.For(target):
                names = names_bound(ast.walk(target)) | {head(target)}
            case ast.keyword() | ast.Return() | ast.Lambda() | ast.FunctionDef() | ast.arguments():
                return True
            case _:
                return isinstance(parent, HOLDERS) and self._reaches_a_call(parent, followed)
        names -= followed
        followed |= names
        uses = (use for name in sorted(names) for use in self._uses.get(name, []))
        return any(self._reaches_a_call(use, followed) for use in uses)
