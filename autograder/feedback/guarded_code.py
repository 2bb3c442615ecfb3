"""Tell whether code runs only where it works: under a `try`, or after a test of the platform."""

import ast
from itertools import pairwise

from autograder.course.source_index import Function, SourceIndex

# Code with one of these words in it asks about the platform, about the version, or about either.
PLATFORM_WORDS = {"platform", "uname", "os.name"}
VERSION_WORDS = {"version_info", "hexversion", "sys.version", "python_version_tuple"}
FEATURE_WORDS = {"hasattr", "find_spec", "TYPE_CHECKING"}
CATCH_ALL = {"Exception", "BaseException"}
IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError"}
MAY_NOT_RUN = ast.If | ast.IfExp | ast.BoolOp | ast.Match | Function


def is_guarded(node: ast.AST, errors: set[str], is_platforms: bool, index: SourceIndex) -> bool:
    """Return whether a node that would raise one of `errors` is caught, or may well not run.

    `is_platforms` says that the platform, and not the version, decides whether it works.
    """
    holders = list(index.ancestors(node))
    if any(_catches(parent, child, errors) for child, parent in pairwise([node, *holders])):
        return True
    conditions = [getattr(holder, "test", None) for holder in holders]
    if any(test and _words(test) & FEATURE_WORDS for test in conditions):
        return True
    # Whoever asks about the platform is taken to heed the answer, wherever the code leaves room.
    words = _words(index.tree) | {each.dotted_name for each in index.imports}
    has_asked = words & (PLATFORM_WORDS if is_platforms else VERSION_WORDS)
    return bool(has_asked) and any(isinstance(holder, MAY_NOT_RUN) for holder in holders)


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
