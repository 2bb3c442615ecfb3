"""One index of a Python file's syntax tree: its definitions, scopes, imports and calls.

Start with `index_of(tree)`. The functions beside it ask about single nodes, and need no index.
Nothing here runs the code.
"""

import ast
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
SCOPES = (*DEFINITIONS, ast.Lambda, *COMPREHENSIONS)


class Import(NamedTuple):
    """One thing that an import asks for. `from os import path as p` gives p and os.path."""

    name: str
    dotted_name: str
    statement: ast.Import | ast.ImportFrom


class SourceIndex:
    """Answers questions about one file. Each table is built when it is first asked for.

    A `scope` is the node of a function, class, lambda or comprehension. Without one, the top
    level of the file is meant.

    Example:
        index = index_of(student.tree)
        if "shuffle_deck" not in index.reachable("main"):
            raise Failure("main never calls shuffle_deck.")
    """

    def __init__(self, tree: ast.Module) -> None:
        self.tree = tree
        self._bindings: dict[ast.AST, dict[str, list[ast.AST]]] = {}

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """Every node of the file, each before those inside it."""
        return list(ast.walk(self.tree))

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        """The node that each node stands directly in."""
        return {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield the nodes that hold this one, from the innermost out to the module."""
        while node in self.parents:
            node = self.parents[node]
            yield node

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        """The `def` or `class` that counts for each top-level name: the last that an import runs.

        One under an `if` or `try` may not run, so it counts only if there is no other.
        """
        found = {node.name: node for node in self.tree.body if isinstance(node, Definition)}
        imported = [statement for statement in self.tree.body if not is_main_guard(statement)]
        for node in block_nodes(imported):
            if isinstance(node, Definition):
                found.setdefault(node.name, node)
        return found

    @cached_property
    def functions(self) -> dict[str, ast.FunctionDef]:
        """Those of `definitions` that are plain functions."""
        definitions = self.definitions.items()
        return {name: node for name, node in definitions if isinstance(node, ast.FunctionDef)}

    @cached_property
    def main_guard(self) -> ast.If | None:
        """The first `if __name__ == "__main__":` at the top level, if there is one."""
        for statement in self.tree.body:
            if isinstance(statement, ast.If) and is_main_guard(statement):
                return statement
        return None

    @cached_property
    def imports(self) -> list[Import]:
        """All that the file imports, in any scope. Relative imports are left out."""
        return [each for node in self.nodes for each in imports_in(node)]

    def bindings(self, name: str, scope: ast.AST | None = None) -> list[ast.AST]:
        """Return the nodes of a scope that give this name a value, in the order of their lines."""
        return self._bindings_in(scope or self.tree).get(name, [])

    def names_in(self, scope: ast.AST | None = None) -> set[str]:
        """Return the names that get a value in a scope, its parameters included."""
        return set(self._bindings_in(scope or self.tree))

    def local_names(self, scope: ast.AST) -> set[str]:
        """Return a function's own variables: `names_in`, less the `global` and `nonlocal` ones."""
        # Not from symtable: it gives no nodes, and from Python 3.12 it counts a comprehension's
        # variables as the function's, so a verdict would depend on the version.
        names = self.names_in(scope)
        for node in own_nodes(scope):
            if isinstance(node, ast.Global | ast.Nonlocal):
                names.difference_update(node.names)
        return names

    def statements_at(self, line: int) -> list[ast.stmt]:
        """Return the statements that hold a line, the outermost first."""
        found = []
        pending: list[ast.AST] = list(self.tree.body)
        for node in pending:  # The list grows as it is read.
            if isinstance(node, ast.stmt):
                if not node.lineno <= line <= (node.end_lineno or 0):
                    continue
                found.append(node)
            if not isinstance(node, ast.expr):
                pending.extend(ast.iter_child_nodes(node))
        return found

    def function_at(self, line: int) -> Function | None:
        """Return the innermost function whose body holds a line."""
        for statement in reversed(self.statements_at(line)):
            if isinstance(statement, Function) and statement.body[0].lineno <= line:
                return statement
        return None

    @cached_property
    def call_graph(self) -> dict[str, list[str]]:
        """For each of `functions`, those of them that it calls or hands on to be called."""
        graph = {}
        for name, function in self.functions.items():
            mentioned = {node.id for node in names_read(ast.walk(function))}
            graph[name] = sorted(mentioned.intersection(self.functions))
        return graph

    def reachable(self, *names: str) -> list[str]:
        """Return these names, then every function that they lead to, the nearest first."""
        found = list(dict.fromkeys(names))
        seen = set(found)
        for name in found:  # The list grows as it is read.
            callees = self.call_graph.get(name, [])
            found += [callee for callee in callees if callee not in seen]
            seen.update(callees)
        return found

    def _bindings_in(self, scope: ast.AST) -> dict[str, list[ast.AST]]:
        if scope not in self._bindings:
            table: dict[str, list[ast.AST]] = {}
            for node in sorted(own_nodes(scope), key=line_of):
                if name := bound_name(node):
                    table.setdefault(name, []).append(node)
            self._bindings[scope] = table
        return self._bindings[scope]


@lru_cache(maxsize=32)
def index_of(tree: ast.Module) -> SourceIndex:
    """Return the index of a tree. It is shared, so leave it and the tree unchanged.

    Example:
        function = index_of(student.tree).functions.get("play_hand")
    """
    return SourceIndex(tree)


def own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    """Yield what is in a module, class or function, in order, without entering an inner scope."""
    return _walk(ast.iter_child_nodes(scope), closed=SCOPES)


def block_nodes(block: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Yield these nodes and all inside them, in order, without entering a `def` or a `class`.

    Example:
        can_be_left = any(isinstance(node, ast.Break) for node in block_nodes(loop.body))
    """
    return _walk(block, closed=DEFINITIONS)


def bound_name(node: ast.AST) -> str:
    """Return the name that a node gives a value to, or "" if there is none."""
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return name
        case ast.alias():
            return node.asname or node.name.partition(".")[0]
        case ast.MatchMapping(rest=str(name)):
            return name
    # A def, a class, `except ... as`, a pattern or a type parameter.
    own_name = getattr(node, "name", None)
    return own_name if isinstance(own_name, str) else ""


def names_bound(nodes: Iterable[ast.AST]) -> set[str]:
    """Return the names that these nodes give values to.

    Example:
        variables = names_bound(block_nodes(function.body))
    """
    return {bound_name(node) for node in nodes} - {""}


def names_read(nodes: Iterable[ast.AST]) -> list[ast.Name]:
    """Return those of the nodes that read a variable.

    Example:
        used = {name.id for name in names_read(ast.walk(function))}
    """
    return [node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)]


def imports_in(statement: ast.AST) -> list[Import]:
    """Return what one statement imports: nothing for another kind, or for a relative import."""
    if isinstance(statement, ast.Import):
        prefix = ""
    elif isinstance(statement, ast.ImportFrom) and not statement.level:
        prefix = f"{statement.module}."
    else:
        return []
    return [Import(bound_name(alias), prefix + alias.name, statement) for alias in statement.names]


def is_main_guard(node: ast.AST) -> bool:
    """Return whether a node is an `if` that tests `__name__`, however the test is written."""
    if not isinstance(node, ast.If):
        return False
    return any(name.id == "__name__" for name in names_read(ast.walk(node.test)))


def line_of(node: ast.AST) -> int:
    """Return the line that a node starts on, or 0 for a kind that has none."""
    return getattr(node, "lineno", 0)


def first_line(statement: ast.stmt) -> int:
    """Return the line that a statement starts on, counting its decorators."""
    return min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])


def _walk(nodes: Iterable[ast.AST], closed: tuple[type, ...]) -> Iterator[ast.AST]:
    """Yield nodes depth first, without entering the `closed` kinds."""
    # A stack, since a student's code may be nested deeper than Python's recursion limit.
    stack = list(nodes)[::-1]
    while stack:
        node = stack.pop()
        yield node
        if not isinstance(node, closed):
            stack.extend(reversed(list(ast.iter_child_nodes(node))))
