"""Explain a name that is unknown, or that doesn't mean what the student thinks."""

import ast
import builtins
import re

from autograder.feedback.crash_site import Scene
from autograder.feedback.imports import lacking_here, names_in, or_nearest
from autograder.feedback.scopes import Function, bindings, bound_name, line_of, own_nodes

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
    if any(_is_name(part, name) for part in scene.hints):
        cure = f"add `from typing import {name}`" if name in names_in("typing") else "correct it"
        return (
            f"{name} is in a type hint, and isn't defined here. Only Python 3.14 and later let "
            f"that pass. Delete the hint, or {cure}."
        )
    if cure := _defined_elsewhere(scene, name):
        return cure
    scopes = filter(None, [scene.function, scene.tree])
    known = {bound_name(node) for scope in scopes for node in own_nodes(scope)}
    cure = or_nearest(name, [*known, *map(bound_name, scene.nodes), *dir(builtins)])
    for node in () if cure else scene.nodes:
        match node:
            case ast.Compare(_, [ast.Eq() | ast.NotEq()], [ast.Name(right)]) if right == name:
                cure = f' If you mean the text, put it in quotes: "{name}".'
    return f"Python knows nothing called {name} here.{cure}"


def no_value_yet(scene: Scene, name: str) -> str:
    if cure := _hidden_name(scene, name):
        return cure
    if scene.function and scene.tree and (own := bindings(scene.function, name)):
        line = line_of(own[0])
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
        if cure := _hidden_name(scene, name):
            return cure
    if kind in ("list", "tuple", "dict"):
        return f"Round brackets follow a {kind}. To pick an item of it, use square ones."
    return "Round brackets follow something that isn't a function."


def _hidden_name(scene: Scene, name: str) -> str:
    """If the statement wants the function or module that a variable of this name hides."""
    if not scene.tree:
        return ""
    own = (scene.function and bindings(scene.function, name)) or bindings(scene.tree, name)
    variables = [node for node in own if isinstance(node, ast.Name | ast.arg)]
    others = [n for n in bindings(scene.tree, name) if isinstance(n, Function | ast.alias)]
    if any(isinstance(node, ast.Call) and _is_name(node.func, name) for node in scene.nodes):
        is_wanted = bool(others) or hasattr(builtins, name)
    else:
        is_wanted = bool(_attributes(scene, name)) and any(isinstance(n, ast.alias) for n in others)
    if not (variables and is_wanted):
        return ""
    hidden = f"the {name} of line {line_of(others[0])}" if others else f"Python's own {name}"
    return (
        f"Line {line_of(variables[0])} uses the name {name} for a variable, which hides {hidden}. "
        "Give that variable another name."
    )


def no_attribute(scene: Scene, kind: str, name: str) -> str:
    owners = [n.value for n in scene.nodes if isinstance(n, ast.Attribute) and n.attr == name]
    for owner in owners:
        if isinstance(owner, ast.Name) and (cure := _hidden_name(scene, owner.id)):
            return cure
    modules = ["builtins", *re.findall(r"(?m)^\s*(?:import|from) +([\w.]+)", scene.source)[:20]]
    for module in modules:
        if cure := lacking_here(f"{module}.{kind}.{name}", only=name):
            return cure
    if kind in ("function", "method", "builtin_function_or_method"):
        return f"What stands before .{name} is a function. To call it, it needs round brackets."
    if scene.outcome.detail.startswith("type object"):
        return f"The class {kind} has no {name}."
    lacks = f"The value before .{name} is of the type {kind}, which has no {name}."
    for (kinds, names), cure in OTHER_ATTRIBUTES.items():
        if kind in kinds.split() and name in names.split():
            return f"{lacks} {cure}"
    if kind not in KINDS or any(hasattr(other, name) for other in KINDS.values()):
        return lacks
    return lacks + or_nearest(name, dir(KINDS[kind]))


def _defined_elsewhere(scene: Scene, name: str) -> str:
    if not scene.tree:
        return ""
    if found := bindings(scene.tree, name):
        late = f"Line {line_of(found[0])} defines {name}, but that line hadn't run yet."
        if scene.outcome.frames[0].function == "<module>":
            return late
        return f"{late} A test calls your function by itself, so use the function's parameters."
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
    is_imported = scene.tree and bindings(scene.tree, name)
    if not is_imported and _attributes(scene, name) & set(names_in(name)):
        return f"Add `import {name}` at the top of the file."
    return ""


def _attributes(scene: Scene, name: str) -> set[str]:
    """What follows the name and a dot in the statement."""
    return {n.attr for n in scene.nodes if isinstance(n, ast.Attribute) and _is_name(n.value, name)}


def _is_name(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name
