"""A design's functions and methods, and what calls what. Nothing here judges them.

The rules for what can be reached decide points, so they are kept here, with the assignment.
"""

import ast
import builtins
import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from autograder.api import block_nodes, index_of, names_bound, names_read

from .comments import Comments, describes_job, names_job
from .flow import Flow
from .syntax import name_of

BUILT_IN_NAMES = {*dir(builtins), "__file__", "exit", "quit"}
# After a dot, one of these may just as well belong to a list or to the random module.
LIBRARY_METHODS = {name for owner in (list, dict, set, str, random) for name in dir(owner)}
# A function that is put in one of these, or handed to one of those, may be called later.
CONTAINERS = (ast.Dict, ast.List, ast.Tuple, ast.Subscript, ast.IfExp)
TAKE_FUNCTIONS = ("map", "filter", "partial", "append", "get")


class Function:
    """One `def` of the design: a function, a method, or a function inside another."""

    def __init__(
        self, node: ast.FunctionDef, outer: "Function | None", class_name: str = ""
    ) -> None:
        self.node = node
        self.line = node.lineno
        self.outer = outer  # the function that it is inside
        self.class_name = class_name
        self.name = f"{class_name}.{node.name}" if class_name else node.name
        self.nodes = list(block_nodes(node.body))
        self.decorators = {name_of(decorator) for decorator in node.decorator_list}
        self.parameters = [each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)]
        self.returns = [each for each in self.nodes if isinstance(each, ast.Return)]
        self.shared: set[str] = set()  # the names that it declares `global` or `nonlocal`
        for each in self.nodes:
            if isinstance(each, ast.Global | ast.Nonlocal):
                self.shared.update(each.names)
        self.variables = names_bound(self.nodes).union(self.parameters) - self.shared

    @property
    def is_special(self) -> bool:
        """Whether it is a method such as __init__, which Python calls by itself."""
        return bool(self.class_name) and _is_special_name(self.node.name)

    @property
    def signature(self) -> str:
        """Its name and parameters, such as "deal(deck, count)"."""
        return f"{self.name}({', '.join(self.parameters)})"

    def has_variable(self, name: str) -> bool:
        """Return whether a name is its own, or belongs to a function that it is inside."""
        if name in self.variables:
            return True
        return self.outer is not None and self.outer.has_variable(name)


Mention = tuple[ast.expr, Function]  # a name in the code, and a function that it may stand for


class Design:
    """A student's design. Wherever a `caller` is asked for, None means the top of the file."""

    def __init__(self, tree: ast.Module, source: str, skeleton: str = "") -> None:
        self.tree = tree
        self.nodes = index_of(tree).nodes
        self.parents = index_of(tree).parents
        self.top_level = list(block_nodes(tree.body))
        self.comments = Comments(tree, source, skeleton)
        self.flow = Flow(tree)
        self.class_names = {node.name for node in self.nodes if isinstance(node, ast.ClassDef)}

        self.definitions = list(_functions_in(self.top_level, outer=None))
        for function in self.definitions:  # The list grows, as inner functions are found.
            self.definitions.extend(_functions_in(function.nodes, outer=function))
        # Of two with one name, the later counts.
        self.functions = {function.name: function for function in self.definitions}

        self._methods: dict[str, list[Function]] = defaultdict(list)  # by their own names
        self._special_methods: dict[str, list[Function]] = defaultdict(list)  # by class
        for function in self.functions.values():
            if function.class_name:
                self._methods[function.node.name].append(function)
            if function.is_special:
                self._special_methods[function.class_name].append(function)

        self.main = self.functions.get("main") or next(iter(self._methods["main"]), None)
        self.stubs = [
            function
            for function in self.functions.values()
            if function is not self.main and not function.is_special
        ]

    @cached_property
    def stubs_with_a_job(self) -> list[Function]:
        """The stubs whose name or comment says what they are for, unlike a bare `f`."""
        return [
            stub
            for stub in self.stubs
            if names_job(stub.node.name) or describes_job(self.comment(stub), stub.node.name)
        ]

    @cached_property
    def local_names(self) -> set[str]:
        """The variables of all the functions."""
        return {name for function in self.definitions for name in function.variables}

    @cached_property
    def global_names(self) -> set[str]:
        """The names that every function can see."""
        names = names_bound(self.top_level) | BUILT_IN_NAMES
        for function in self.definitions:
            names |= function.shared
        if "*" in names:
            names.update(dir(random), dir(math))
        return names

    @cached_property
    def mentions(self) -> list[Mention]:
        """Each name in the file that may stand for one of the design's functions."""
        return [each for caller in [None, *self.definitions] for each in self.mentions_in(caller)]

    @cached_property
    def calls(self) -> dict[ast.Call, Function]:
        """Each call that is certainly of one of the design's functions, in the file's order."""
        found = [pair for caller in [None, *self.definitions] for pair in self.calls_in(caller)]
        return dict(sorted(found, key=lambda pair: pair[0].lineno))

    @cached_property
    def calls_of(self) -> dict[Function, list[ast.Call]]:
        """The same calls, by the function that they call."""
        found = defaultdict(list)
        for call, function in self.calls.items():
            found[function].append(call)
        return found

    @cached_property
    def reached(self) -> set[Function]:
        """main, and all that it can lead to."""
        return {function for _, function in self.call_tree()}

    def comment(self, function: Function) -> str:
        """Return a function's docstring or comment, or ""."""
        return self.comments.of(function.node)

    def is_callee(self, node: ast.AST) -> bool:
        """Return whether round brackets follow a node, so that it is called there."""
        parent = self.parents[node]
        return isinstance(parent, ast.Call) and parent.func is node

    def calls_in(self, caller: Function | None) -> Iterator[tuple[ast.Call, Function]]:
        """Yield each call in `caller` that is certainly of one of the design's functions."""
        for node, function in self.mentions_in(caller):
            call = self.parents[node]
            if not isinstance(call, ast.Call) or call.func is not node:
                continue
            if isinstance(node, ast.Attribute):
                is_certain = len(self._methods[node.attr]) == 1 and node.attr not in LIBRARY_METHODS
            else:
                is_certain = not function.is_special or function.node.name == "__init__"
            if is_certain:
                yield call, function

    def mentions_in(
        self, caller: Function | None, part: Iterable[ast.AST] | None = None
    ) -> Iterator[Mention]:
        """Yield each name in `caller`, or in a `part` of it, that may stand for a function."""
        if part is None:
            part = caller.nodes if caller else self.top_level
        for node in part:
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
                for function in self._meanings(node, caller):
                    yield node, function

    def used_by(self, caller: Function | None) -> list[Function]:
        """Return the functions that `caller` can call, directly or through a global table."""
        dead = self.flow.dead
        mentions = [(node, each) for node, each in self.mentions_in(caller) if node not in dead]
        if caller:
            names = [name.id for name in names_read(caller.nodes) if name not in dead]
            mentions.extend(self._mentions_in_tables(names))
        called = [function for node, function in mentions if self.gets_called(node, function)]
        return list(dict.fromkeys(called))

    def gets_called(self, mention: ast.expr, function: Function) -> bool:
        """Return whether a mention calls its function, at once or after handing it on."""
        if function.is_special or function.decorators & {"property", "cached_property"}:
            return True
        return self._leads_to_call(mention, followed=set())

    def call_tree(self, from_top: bool = False) -> list[tuple[int, Function]]:
        """Return what main reaches, each with its depth. Only a function's first row has branches.

        With `from_top`, start at the top of the file, which may or may not call main.
        """
        roots = [self.main] if self.main and not from_top else []
        if not roots or roots[0].class_name:  # a method needs the code that makes its object
            roots += [function for function in self.used_by(None) if function not in roots]
        rows = []
        expanded = set()
        stack = [(0, root) for root in reversed(roots)]
        while stack:
            depth, function = stack.pop()
            rows.append((depth, function))
            if function not in expanded:
                expanded.add(function)
                stack += [(depth + 1, callee) for callee in reversed(self.used_by(function))]
        return rows

    def _meanings(self, node: ast.Name | ast.Attribute, caller: Function | None) -> list[Function]:
        """Return the functions that a name may mean. A class means its special methods."""
        if isinstance(node, ast.Attribute):
            if name_of(node.value) == "random" or _is_special_name(node.attr):
                return []
            return self._methods[node.attr]
        function = self.functions.get(node.id)
        if function and (function.outer or not caller or not caller.has_variable(node.id)):
            return [function, *self._special_methods[node.id]]
        return self._special_methods[node.id]

    def _mentions_in_tables(self, names: list[str]) -> Iterator[Mention]:
        """Yield the mentions in what is assigned to these globals, as in MOVES = {1: take}."""
        names = list(dict.fromkeys(names))
        for name in names:  # The list grows, since a table may hold another.
            nodes = self._global_assignments[name]
            yield from self.mentions_in(None, nodes)
            names.extend(inner.id for inner in names_read(nodes) if inner.id not in names)

    @cached_property
    def _global_assignments(self) -> dict[str, list[ast.AST]]:
        """For each global, the nodes of the statements that set it."""
        found: dict[str, list[ast.AST]] = defaultdict(list)
        for statement in self.tree.body:
            if isinstance(statement, ast.Assign | ast.AnnAssign):
                nodes = list(block_nodes([statement]))
                for name in names_bound(nodes):
                    found[name] += nodes
        return found

    @cached_property
    def _reads(self) -> dict[str, list[ast.AST]]:
        """For each name of a variable or an attribute, the nodes that read it."""
        found: dict[str, list[ast.AST]] = defaultdict(list)
        for node in self.nodes:
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
                found[name_of(node)].append(node)
        return found

    def _leads_to_call(self, value: ast.AST, followed: set[str]) -> bool:
        """Return whether a value gets called, following it through tables and variables."""
        parent = self.parents[value]
        match parent:
            case ast.Call(func=callee) if callee is value:
                return True
            case ast.Attribute(attr="get" | "values" | "items"):
                return self._leads_to_call(self.parents[parent], followed)
            case ast.Call(func=callee) if name_of(callee) in self.functions:
                variables = set(self.functions[name_of(callee)].parameters)
            case ast.Call(func=callee):
                return name_of(callee) in TAKE_FUNCTIONS
            case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target) | ast.For(target):
                variables = names_bound(ast.walk(target)) | {name_of(target)}
            case ast.keyword() | ast.Return() | ast.Lambda() | ast.FunctionDef() | ast.arguments():
                return True  # It can't be followed further, so it gets the benefit of the doubt.
            case _:
                return isinstance(parent, CONTAINERS) and self._leads_to_call(parent, followed)
        variables -= followed
        followed |= variables
        reads = [read for name in sorted(variables) for read in self._reads[name]]
        return any(self._leads_to_call(read, followed) for read in reads)


def _functions_in(nodes: list[ast.AST], outer: Function | None) -> Iterator[Function]:
    """Yield the functions among these nodes, and the methods of the classes among them."""
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            yield Function(node, outer)
        elif isinstance(node, ast.ClassDef):
            for statement in node.body:
                if isinstance(statement, ast.FunctionDef):
                    yield Function(statement, outer, node.name)


def _is_special_name(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")
