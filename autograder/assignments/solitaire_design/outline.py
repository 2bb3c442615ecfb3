"""A design's functions, with their comments, returns and calls. Nothing here judges them."""

import ast
import builtins
import io
import math
import random
import tokenize
from collections.abc import Iterable, Iterator
from functools import cached_property

SCOPES = (ast.FunctionDef, ast.ClassDef)
ALWAYS_THERE = {*dir(builtins), "__file__", "exit", "quit"}


def own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """These nodes and all inside them, in order, without entering a `def` or a `class`."""
    stack = list(nodes)[::-1]
    while stack:
        yield (node := stack.pop())
        if not isinstance(node, SCOPES):
            stack += list(ast.iter_child_nodes(node))[::-1]


def names_read(nodes: Iterable[ast.AST]) -> list[ast.Name]:
    return [n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]


def names_bound(nodes: Iterable[ast.AST]) -> set[str]:
    names = set()
    for node in nodes:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif name := getattr(node, "name", None) or getattr(node, "rest", None):
            names.add(name)
    return names


def text_of(statement: ast.stmt) -> str:
    """What it says, if it is only a text in quotes."""
    match statement:
        case ast.Expr(value=ast.Constant(value=str(text))):
            return text
    return ""


class Function:
    def __init__(self, node: ast.FunctionDef, outer: "Function | None") -> None:
        self.node, self.outer, self.name, self.line = node, outer, node.name, node.lineno
        self.nodes = list(own_nodes(node.body))
        self.parameters = [n.arg for n in ast.walk(node.args) if isinstance(n, ast.arg)]
        self.returns = [n for n in self.nodes if isinstance(n, ast.Return)]
        self.shared = {name for n in self.nodes if isinstance(n, ast.Global) for name in n.names}
        self.variables = (names_bound(self.nodes) | set(self.parameters)) - self.shared

    def has(self, name: str) -> bool:
        """Whether the name is its own, or belongs to a function that it is inside."""
        return name in self.variables or bool(self.outer and self.outer.has(name))


class Outline:
    def __init__(self, source: str, tree: ast.Module, skeleton: str) -> None:
        self.source, self.tree = source, tree
        self.skeleton = {line.strip() for line in skeleton.split("\n")}
        self.top = list(own_nodes(tree.body))
        self.all = [Function(n, None) for n in self.top if isinstance(n, ast.FunctionDef)]
        for function in self.all:  # grows, as functions inside functions are found
            inner = [n for n in function.nodes if isinstance(n, ast.FunctionDef)]
            self.all += [Function(node, function) for node in inner]
        self.functions = {function.name: function for function in self.all}
        self.main = self.functions.get("main")
        self.others = [f for f in self.functions.values() if f is not self.main]
        self.parents = {c: node for node in ast.walk(tree) for c in ast.iter_child_nodes(node)}

    @cached_property
    def known(self) -> set[str]:
        """The names that every function can see."""
        names = names_bound(self.top).union(ALWAYS_THERE, *(f.shared for f in self.all))
        return names | {*dir(random), *dir(math)} if "*" in names else names

    @cached_property
    def calls(self) -> list[tuple[ast.Call, Function]]:
        """Each call of one of the design's functions, in the order of the file."""
        found = [pair for caller in [None, *self.all] for pair in self.calls_in(caller)]
        return sorted(found, key=lambda pair: pair[0].lineno)

    def calls_in(self, caller: Function | None) -> Iterator[tuple[ast.Call, Function]]:
        for node in caller.nodes if caller else self.top:
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                callee = self.functions.get(node.func.id)
                if callee and (callee.outer or not (caller and caller.has(callee.name))):
                    yield node, callee

    def used_by(self, function: Function) -> list[Function]:
        """The functions that it calls or hands on, also through a table or a class."""
        names = [name.id for name in names_read(function.nodes)]
        for name in names:  # grows
            for statement in self.tree.body:
                holds = isinstance(statement, ast.Assign | ast.AnnAssign | ast.ClassDef)
                if holds and name in names_bound(own_nodes([statement])):
                    names += [n.id for n in names_read(ast.walk(statement)) if n.id not in names]
        return [self.functions[name] for name in dict.fromkeys(names) if name in self.functions]

    def call_tree(self) -> list[tuple[int, Function]]:
        """What main reaches, each function at its depth. Only its first mention has branches."""
        rows: list[tuple[int, Function]] = []
        seen, stack = set(), [(0, self.main)] if self.main else []
        while stack:
            depth, function = stack.pop()
            rows.append((depth, function))
            if function not in seen:
                seen.add(function)
                stack += [(depth + 1, callee) for callee in reversed(self.used_by(function))]
        return rows

    def comment(self, function: Function) -> str:
        """Its docstring, or else the comment above it, or else the comments inside it."""
        node = function.node
        lines = range(node.lineno, (node.end_lineno or 0) + 1)
        inside = [text for line, (_, text) in self._comments.items() if line in lines]
        inside += map(text_of, node.body)
        for texts in ([text_of(node.body[0])], self._above(node), inside):
            if any(map(str.isalpha, text := " ".join(" ".join(texts).split()))):
                return text
        return ""

    def _above(self, node: ast.FunctionDef) -> list[str]:
        """The comments, or the text in quotes, between it and the statement before it."""
        parent = self.parents[node]
        before = [n for n in ast.iter_child_nodes(parent) if isinstance(n, ast.stmt)]
        before = [n for n in before if n.lineno < node.lineno]
        start = (before[-1].end_lineno or 0) if before else getattr(parent, "lineno", 0)
        texts = [
            text
            for line, (column, text) in self._comments.items()
            if start < line < node.lineno and column <= node.col_offset
        ]
        # The first text in a file is about the file, unless it touches the def.
        if len(before) > 1 or (before and start + 1 == node.lineno):
            texts.append(text_of(before[-1]))
        return texts

    @cached_property
    def _comments(self) -> dict[int, tuple[int, str]]:
        """Each line's comment and its column, apart from those that came with the skeleton."""
        tokens = tokenize.generate_tokens(io.StringIO(self.source).readline)
        return {
            token.start[0]: (token.start[1], token.string.strip("#-=* \t"))
            for token in tokens
            if token.type == tokenize.COMMENT and token.string.strip() not in self.skeleton
        }
