"""Explain a name that is unknown, or that doesn't mean what the student thinks."""

import ast
import builtins
import difflib
import importlib
import re

from autograder.explain.annotations import hints_in
from autograder.explain.imports import lacking_here
from autograder.explain.scene import Scene
from autograder.explain.scopes import Function, bindings, bound_name, line_of, own_nodes

COMMON_MODULES = ("sys", "random", "os", "time", "math", "argparse", "copy", "itertools", "typing")
OTHER_NAMES = {
    "raw_input": "That is Python 2. In Python 3, write input(...).",
    "xrange": "That is Python 2. In Python 3, write range(...).",
    **{word: f"Write {word.title()}, with a capital letter." for word in ("true", "false", "none")},
    "null": "Python calls that None.",
}
OTHER_ATTRIBUTES = {
    ("list", "push add"): "To add an item at its end, use append.",
    ("list", "find indexOf"): "To find an item's position, use index.",
    ("list str", "length size len"): "To count its items, use the function len(...).",
    ("list str", "contains includes"): "To test for an item, use `in`.",
    ("str", "trim"): "To remove the spaces around it, use strip.",
    ("str", "toLowerCase"): "For small letters, use lower.",
    ("str", "equals"): "To compare, use ==.",
}
KINDS = {kind.__name__: kind for kind in (list, str, int, float, bool, tuple, dict, set, range)}


def unknown_name(scene: Scene, name: str) -> str:
    if (
        cure := OTHER_NAMES.get(name)
        or lacking_here(f"builtins.{name}")
        or _needs_module(scene, name)
    ):
        return cure
    if any(_is_name(part, name) for n in scene.nodes for h in hints_in(n) for part in ast.walk(h)):
        cure = f"add `from typing import {name}`" if _has("typing", name) else "correct it"
        return (
            f"{name} is in a type hint, and isn't defined here. Only Python 3.14 and later let "
            f"that pass. Delete the hint, or {cure}."
        )
    if cure := _defined_elsewhere(scene, name):
        return cure
    unknown = f"Python knows nothing called {name} here."
    for node in scene.nodes:
        if isinstance(node, ast.Compare) and any(_is_name(n, name) for n in node.comparators):
            unknown += f' If you mean the text, put it in quotes: "{name}".'
            break
    scopes = filter(None, [scene.function, scene.tree])
    known = {bound_name(node) for scope in scopes for node in own_nodes(scope)}
    return unknown + _closest(name, [*known, *dir(builtins)])


def no_value_yet(scene: Scene, name: str) -> str:
    if not (scene.function and scene.tree and (own := bindings(scene.function, name))):
        return f"{name} is used before this function has given it a value."
    line = line_of(own[0])
    if cure := reused_name(scene, name):
        return cure
    if bindings(scene.tree, name):
        return (
            f"Line {line} assigns to {name}. That makes it a variable of this function's own, "
            f"which has no value yet, and hides the {name} outside the function."
        )
    if line < scene.frame.line:
        return f"{name} has no value yet: line {line}, which gives it one, didn't get to do so."
    return f"{name} is used before this function has given it a value."


def not_callable(scene: Scene, kind: str) -> str:
    called = [node.func for node in scene.nodes if isinstance(node, ast.Call)]
    for name in [node.id for node in called if isinstance(node, ast.Name)]:
        if cure := reused_name(scene, name):
            return cure
    if kind in ("list", "tuple", "dict"):
        return f"Round brackets follow a {kind}. To pick an item of it, use square ones."
    return "Round brackets follow something that isn't a function."


def reused_name(scene: Scene, name: str) -> str:
    """For the name of a function or module that the file has also used for a variable."""
    scope = scene.scope_of(name)
    if not (scope and scene.tree):
        return ""
    variables = [node for node in bindings(scope, name) if isinstance(node, ast.Name | ast.arg)]
    others = [n for n in bindings(scene.tree, name) if isinstance(n, Function | ast.alias)]
    if not variables or not (others or hasattr(builtins, name)):
        return ""
    hidden = f"the {name} of line {line_of(others[0])}" if others else f"Python's own {name}"
    return (
        f"Line {line_of(variables[0])} uses the name {name} for a variable, which hides {hidden}. "
        "Give that variable another name."
    )


def no_attribute(scene: Scene, kind: str, name: str) -> str:
    owners = [n.value for n in scene.nodes if isinstance(n, ast.Attribute) and n.attr == name]
    for owner in owners:
        if isinstance(owner, ast.Name) and (cure := reused_name(scene, owner.id)):
            return cure
    modules = ["builtins", *re.findall(r"(?m)^\s*(?:import|from) +([\w.]+)", scene.source)[:20]]
    for module in modules:
        if cure := lacking_here(f"{module}.{kind}.{name}", only=name):
            return cure
    if kind in ("function", "method", "builtin_function_or_method"):
        return f"What stands before .{name} is a function. To call it, it needs round brackets."
    lacks = f"The value before .{name} is of the type {kind}, which has no {name}."
    for (kinds, names), cure in OTHER_ATTRIBUTES.items():
        if kind in kinds.split() and name in names.split():
            return f"{lacks} {cure}"
    if kind not in KINDS or any(hasattr(other, name) for other in KINDS.values()):
        return lacks
    return lacks + _closest(name, dir(KINDS[kind]))


def not_in_module(scene: Scene, module: str, name: str) -> str:
    if f"{module}.py" in scene.submission.files:
        return f"Here {module} means the file {module}.py, which has no {name} at this point."
    known = dir(importlib.import_module(module)) if module in COMMON_MODULES else []
    lacks = f"The module {module} has nothing called {name}.{_closest(name, known)}"
    return lacking_here(f"{module}.{name}") or lacks


def _defined_elsewhere(scene: Scene, name: str) -> str:
    if not scene.tree:
        return ""
    if found := bindings(scene.tree, name):
        line = line_of(found[0])
        return f"Line {line} defines {name}, but that line hadn't run when this one did."
    # A variable of the same name in an unrelated function is a coincidence.
    related = {frame.function for frame in scene.outcome.frames}
    related |= {getattr(node, "id", "") for node in own_nodes(scene.function or scene.tree)}
    for function in ast.walk(scene.tree):
        if isinstance(function, Function) and (found := bindings(function, name)):
            if any(isinstance(n, ast.Global) and name in n.names for n in ast.walk(function)):
                return f"{name} gets its value in {function.name}, which hadn't given it one yet."
            is_meant = function.name in related or isinstance(found[0], Function)
            if function is not scene.function and is_meant:
                return (
                    f"The {name} on line {line_of(found[0])} is inside {function.name}, "
                    "and can't be seen from outside that function."
                )
    return ""


def _needs_module(scene: Scene, name: str) -> str:
    dotted = [n for n in scene.nodes if isinstance(n, ast.Attribute) and _is_name(n.value, name)]
    is_imported = scene.tree and bindings(scene.tree, name)
    if name in COMMON_MODULES and dotted and _has(name, dotted[0].attr) and not is_imported:
        return f"Add `import {name}` at the top of the file."
    return ""


def _closest(name: str, known: list[str]) -> str:
    spellings = {other.lower(): other for other in sorted(known) if other[:1] != "_" != other}
    close = difflib.get_close_matches(name.lower(), spellings, n=1, cutoff=0.8)
    nearest = spellings[close[0]] if close else name
    return f" The nearest name that exists is {nearest}." if nearest != name else ""


def _has(module: str, name: str) -> bool:
    return hasattr(importlib.import_module(module), name)


def _is_name(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name
