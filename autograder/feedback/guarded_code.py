"""Tell whether code runs only where it works: under a `try`, or after a test of the platform."""

import ast
from functools import cached_property

from autograder.feedback.scopes import Function, bound_name

SIGNS = {"platform", "uname", "version_info", "hexversion", "hasattr", "find_spec", "TYPE_CHECKING"}
CATCH_ALL = {"Exception", "BaseException"}


class Guards:
    def __init__(self, tree: ast.Module) -> None:
        self.nodes = list(ast.walk(tree))

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}

    def cover(self, node: ast.AST, errors: set[str], seen: frozenset[str] = frozenset()) -> bool:
        """Whether the node is guarded. `errors` are the names of what it would raise."""
        while parent := self.parents.get(node):
            if self._catches(parent, node, errors) or self._chooses(parent, node):
                return True
            if isinstance(parent, Function) and node in parent.body:
                if parent.name in seen or len(seen) > 4:
                    return False
                uses = [n for n in self.nodes if isinstance(n, ast.Name) and n.id == parent.name]
                if uses and all(self.cover(use, errors, seen | {parent.name}) for use in uses):
                    return True
                return any(self._chooses(self.parents[n], n) for n in self._outwards(parent))
            node = parent
        return False

    def _outwards(self, node: ast.AST) -> list[ast.AST]:
        found = []
        while node in self.parents:
            found.append(node)
            node = self.parents[node]
        return found

    def _catches(self, parent: ast.AST, child: ast.AST, errors: set[str]) -> bool:
        if isinstance(parent, ast.With):
            caught = {word for item in parent.items for word in _words(item)}
            return "suppress" in caught and bool(caught & (errors | CATCH_ALL))
        if not isinstance(parent, ast.Try) or child in parent.finalbody:
            return False
        # A handler or `else` of such a `try` is the other half of the same choice.
        wanted = errors | CATCH_ALL | {"ImportError", "ModuleNotFoundError"}
        wanted = errors | CATCH_ALL if child in parent.body else wanted
        return any(not each.type or _words(each.type) & wanted for each in parent.handlers)

    def _chooses(self, parent: ast.AST, child: ast.AST) -> bool:
        tests = [getattr(parent, "test", None), getattr(parent, "subject", None)]
        tests += parent.values if isinstance(parent, ast.BoolOp) else []
        for block in (getattr(parent, "body", None), getattr(parent, "orelse", None)):
            if isinstance(block, list) and child in block:
                tests += [each.test for each in block[: block.index(child)] if _may_leave(each)]
        return any(test and test is not child and _words(test) & self._signs for test in tests)

    @cached_property
    def _signs(self) -> set[str]:
        """The words that test the platform, with the variables and functions made from them."""
        signs = SIGNS | {"os.name", "sys.version"}
        for node in self.nodes:
            if isinstance(node, ast.ImportFrom) and node.module in ("os", "platform"):
                signs |= {bound_name(n) for n in node.names if n.name in ("name", "system")}
        for node in self.nodes:
            if isinstance(node, ast.Assign | ast.AnnAssign) and _words(node) & signs:
                signs |= set(map(bound_name, ast.walk(node)))
            elif isinstance(node, ast.If | ast.Try) and _is_probe(node, signs):
                stored = [n for n in ast.walk(node) if isinstance(n, ast.Name | ast.alias)]
                signs |= set(map(bound_name, stored))
            elif isinstance(node, Function):
                returns = [n for n in ast.walk(node) if isinstance(n, ast.Return)]
                signs |= {node.name for each in returns if _words(each) & signs}
        return signs - {""}


def _is_probe(node: ast.If | ast.Try, signs: set[str]) -> bool:
    if isinstance(node, ast.If):
        return bool(_words(node.test) & signs)
    return any(isinstance(each, ast.Import | ast.ImportFrom) for each in node.body)


def _may_leave(statement: ast.AST) -> bool:
    if not isinstance(statement, ast.If):
        return False
    last = statement.body[-1]
    return isinstance(last, ast.Return | ast.Raise | ast.Continue) or "exit" in _words(last)


def _words(node: ast.AST) -> set[str]:
    found = set()
    for part in ast.walk(node):
        if isinstance(part, ast.Name):
            found.add(part.id)
        elif isinstance(part, ast.Attribute):
            found |= {part.attr, f"{getattr(part.value, 'id', '')}.{part.attr}"}
    return found
