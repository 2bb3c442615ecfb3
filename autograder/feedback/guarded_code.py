"""Tell whether code runs only where it works: under a `try`, or after a test of the platform."""

import ast
from functools import cached_property

from autograder.course.source_index import Function, SourceIndex, names_bound

# A condition with one of these words in it asks about the platform or the version.
PLATFORM_WORDS = {"platform", "uname", "os.name", "version_info", "hexversion", "sys.version"}
PLATFORM_WORDS |= {"hasattr", "find_spec", "TYPE_CHECKING"}
PLATFORM_IMPORTS = {"os.name", "platform.system"}
CATCH_ALL = {"Exception", "BaseException"}
IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError"}
MAX_CALL_DEPTH = 5


class Guards:
    """The `try` statements and the tests of the platform in one file."""

    def __init__(self, index: SourceIndex) -> None:
        self.index = index

    def cover(self, node: ast.AST, errors: set[str], callees: tuple[str, ...] = ()) -> bool:
        """Return whether a node is guarded. `errors` are the names of what it would raise.

        `callees` are the functions whose callers have been followed to get here.
        """
        for parent in self.index.ancestors(node):
            if _catches(parent, node, errors) or self._tests_platform(parent, node):
                return True
            if isinstance(parent, Function) and node in parent.body:
                return self._cover_function(parent, errors, callees)
            node = parent
        return False

    def _cover_function(
        self, function: Function, errors: set[str], callees: tuple[str, ...]
    ) -> bool:
        """Return whether each use of a function is guarded, or else its `def` is."""
        if function.name in callees or len(callees) >= MAX_CALL_DEPTH:
            return False
        names = [node for node in self.index.nodes if isinstance(node, ast.Name)]
        uses = [name for name in names if name.id == function.name]
        if uses and all(self.cover(use, errors, (*callees, function.name)) for use in uses):
            return True
        # A `try` round a `def` doesn't catch what a call raises, but an `if` can choose the `def`.
        child: ast.AST = function
        for parent in self.index.ancestors(function):
            if self._tests_platform(parent, child):
                return True
            child = parent
        return False

    def _tests_platform(self, parent: ast.AST, child: ast.AST) -> bool:
        """Return whether the platform decides if a child of this node runs."""
        conditions = [test for test in _conditions(parent, child) if test is not child]
        return any(_words(test) & self._platform_words for test in conditions)

    @cached_property
    def _platform_words(self) -> set[str]:
        """The words that test the platform, with the variables and functions made from them."""
        words = set(PLATFORM_WORDS)
        words.update(
            each.name for each in self.index.imports if each.dotted_name in PLATFORM_IMPORTS
        )
        for node in self.index.nodes:
            if _sets_by_platform(node, words):
                variables = [
                    part for part in ast.walk(node) if isinstance(part, ast.Name | ast.alias)
                ]
                words |= names_bound(variables)
            elif isinstance(node, Function):
                returns = [part for part in ast.walk(node) if isinstance(part, ast.Return)]
                if any(_words(statement) & words for statement in returns):
                    words.add(node.name)
        return words


def _catches(parent: ast.AST, child: ast.AST, errors: set[str]) -> bool:
    """Return whether a `try` or a `with suppress(...)` deals with these errors in its child."""
    wanted = errors | CATCH_ALL
    if isinstance(parent, ast.With):
        words = {word for item in parent.items for word in _words(item)}
        return "suppress" in words and bool(words & wanted)
    if not isinstance(parent, ast.Try) or child in parent.finalbody:
        return False
    if child not in parent.body:
        # The handler or `else` of a tried import is the other half of the same choice.
        wanted |= IMPORT_ERRORS
    return any(not handler.type or _words(handler.type) & wanted for handler in parent.handlers)


def _conditions(parent: ast.AST, child: ast.AST) -> list[ast.expr]:
    """Return the tests that decide whether a child of this node runs."""
    conditions = []
    if isinstance(parent, ast.If | ast.IfExp | ast.While | ast.Assert):
        conditions.append(parent.test)
    elif isinstance(parent, ast.Match):
        conditions.append(parent.subject)
    elif isinstance(parent, ast.BoolOp):
        conditions.extend(parent.values)
    for block in (getattr(parent, "body", None), getattr(parent, "orelse", None)):
        if isinstance(block, list) and child in block:
            for earlier in block[: block.index(child)]:
                if isinstance(earlier, ast.If) and _leaves(earlier.body[-1]):
                    conditions.append(earlier.test)
    return conditions


def _leaves(statement: ast.stmt) -> bool:
    is_jump = isinstance(statement, ast.Return | ast.Raise | ast.Continue)
    return is_jump or "exit" in _words(statement)


def _sets_by_platform(node: ast.AST, platform_words: set[str]) -> bool:
    """Return whether the variables that a statement sets will tell of the platform."""
    match node:
        case ast.Assign() | ast.AnnAssign():
            return bool(_words(node) & platform_words)
        case ast.If(test):
            return bool(_words(test) & platform_words)
        case ast.Try(body):
            return any(isinstance(statement, ast.Import | ast.ImportFrom) for statement in body)
    return False


def _words(node: ast.AST) -> set[str]:
    """Return the names in a node. `os.name` gives os, name and os.name."""
    words = set()
    for part in ast.walk(node):
        if isinstance(part, ast.Name):
            words.add(part.id)
        elif isinstance(part, ast.Attribute):
            words.add(part.attr)
            if isinstance(part.value, ast.Name):
                words.add(f"{part.value.id}.{part.attr}")
    return words
