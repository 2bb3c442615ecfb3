"""Explain a name that is unknown, or that doesn't mean what the student thinks."""

import ast
import builtins

from autograder.course.source_index import Function, line_of, names_bound, own_nodes
from autograder.feedback.crash_site import CrashSite
from autograder.feedback.imports import names_in_module, suggest_name, why_lacking_here

# Names from other languages, and from Python 2.
FOREIGN_NAMES = {
    "raw_input": "That is Python 2. In Python 3, write input(...).",
    "xrange": "That is Python 2. In Python 3, write range(...).",
    "true": "Write True, with a capital letter.",
    "false": "Write False, with a capital letter.",
    "none": "Write None, with a capital letter.",
    "null": "Python calls that None.",
}
# The types, the attributes that other languages give them, and what Python has instead.
FOREIGN_ATTRIBUTES = [
    (["list"], ["push", "add"], "To add an item at its end, use append."),
    (["list"], ["find", "indexOf"], "To find an item's position, use index."),
    (["list", "str"], ["length", "size", "len"], "To count its items, use the function len(...)."),
    (["list", "str"], ["contains", "includes"], "To test for an item, use `in`."),
    (["str"], ["trim"], "To remove the spaces around it, use strip."),
    (["str"], ["toLowerCase"], "For small letters, use lower."),
    (["str"], ["equals"], "To compare, use ==."),
]
BUILTIN_TYPES = {t.__name__: t for t in (list, str, int, float, bool, tuple, dict, set, range)}


def unknown_name(site: CrashSite, name: str) -> str:
    """Explain a NameError."""
    return (
        FOREIGN_NAMES.get(name)
        or why_lacking_here(f"builtins.{name}")
        or _module_not_imported(site, name)
        or _unknown_in_hint(site, name)
        or _defined_too_late(site, name)
        or _defined_in_another_function(site, name)
        or _misspelt(site, name)
    )


def no_value_yet(site: CrashSite, name: str) -> str:
    """Explain an UnboundLocalError."""
    if cure := _shadowed(site, name):
        return cure
    if assignments := _local_bindings(site, name):
        line = line_of(assignments[0])
        if site.index.bindings(name):
            return (
                f"Line {line} assigns to {name}. That makes it a variable of this function's own, "
                f"which has no value yet, and hides the {name} outside the function."
            )
        if line < site.frame.line:
            return f"{name} has no value yet: line {line}, which gives it one, didn't get to do so."
    return f"{name} is used before this function has given it a value."


def not_callable(site: CrashSite, type_name: str) -> str:
    """Explain a call of something that isn't a function."""
    for name in _names_called(site):
        if cure := _shadowed(site, name):
            return cure
    if type_name in ("list", "tuple", "dict"):
        return f"Round brackets follow a {type_name}. To pick an item of it, use square ones."
    return "Round brackets follow something that isn't a function."


def no_attribute(site: CrashSite, type_name: str, name: str) -> str:
    """Explain an AttributeError on anything but a module."""
    for owner, attribute in _attributes_used(site):
        if attribute == name and (cure := _shadowed(site, owner)):
            return cure
    # The message doesn't say which module the type is from, so try each one that is imported.
    modules = ["builtins"]
    for each in site.index.imports:
        modules += [each.dotted_name, each.dotted_name.rpartition(".")[0]]
    for module in dict.fromkeys(modules):
        if reason := why_lacking_here(f"{module}.{type_name}.{name}", ending_in=name):
            return reason
    if type_name in ("function", "method", "builtin_function_or_method"):
        return f"What stands before .{name} is a function. To call it, it needs round brackets."
    if site.outcome.detail.startswith("type object"):
        return f"The class {type_name} has no {name}."
    lacks = f"The value before .{name} is of the type {type_name}, which has no {name}."
    return lacks + _other_attribute(type_name, name)


def _other_attribute(type_name: str, name: str) -> str:
    """Return a sentence to add, with a space before it, on what to use instead. Else ""."""
    for type_names, names, cure in FOREIGN_ATTRIBUTES:
        if type_name in type_names and name in names:
            return f" {cure}"
    # If another type has it, the spelling is right and the value is wrong.
    is_spelt_right = any(hasattr(other, name) for other in BUILTIN_TYPES.values())
    if is_spelt_right or type_name not in BUILTIN_TYPES:
        return ""
    return suggest_name(name, dir(BUILTIN_TYPES[type_name]))


def _module_not_imported(site: CrashSite, name: str) -> str:
    if site.index.bindings(name):
        return ""
    for owner, attribute in _attributes_used(site):
        if owner == name and attribute in names_in_module(name):
            return f"Add `import {name}` at the top of the file."
    return ""


def _unknown_in_hint(site: CrashSite, name: str) -> str:
    if not any(isinstance(part, ast.Name) and part.id == name for part in site.hints):
        return ""
    cure = "correct it"
    if name in names_in_module("typing"):
        cure = f"add `from typing import {name}`"
    return (
        f"{name} is in a type hint, and isn't defined here. Only Python 3.14 and later let "
        f"that pass. Delete the hint, or {cure}."
    )


def _defined_too_late(site: CrashSite, name: str) -> str:
    bindings = site.index.bindings(name)
    if not bindings:
        return ""
    too_late = f"Line {line_of(bindings[0])} defines {name}, but that line hadn't run yet."
    if site.outcome.frames[0].function == "<module>":
        return too_late
    return f"{too_late} A test calls your function by itself, so use the function's parameters."


def _defined_in_another_function(site: CrashSite, name: str) -> str:
    index = site.index
    # A variable of the same name in an unrelated function is a coincidence.
    related = {frame.function for frame in site.outcome.frames}
    for node in own_nodes(site.function or index.tree):
        if isinstance(node, ast.Name):
            related.add(node.id)
    for function in index.nodes:
        if not isinstance(function, Function) or name not in index.names_in(function):
            continue
        if name not in index.local_names(function):
            return f"{name} gets its value in {function.name}, which hadn't given it one yet."
        binding = index.bindings(name, function)[0]
        is_meant = function.name in related or isinstance(binding, Function)
        if is_meant and function is not site.function:
            return (
                f"The {name} on line {line_of(binding)} is inside {function.name}, "
                "and can't be seen from outside that function."
            )
    return ""


def _misspelt(site: CrashSite, name: str) -> str:
    """Explain a name that is defined nowhere, with a guess at what was meant."""
    unknown = f"Python knows nothing called {name} here."
    known = site.index.names_in() | site.index.names_in(site.function) | names_bound(site.nodes)
    if suggestion := suggest_name(name, [*known, *dir(builtins)]):
        return unknown + suggestion
    for node in site.nodes:
        match node:
            case ast.Compare(_, [ast.Eq() | ast.NotEq()], [ast.Name(right)]) if right == name:
                return f'{unknown} If you mean the text, put it in quotes: "{name}".'
    return unknown


def _shadowed(site: CrashSite, name: str) -> str:
    """Return the cure if the statement wants a function or module that a variable hides."""
    top_level = site.index.bindings(name)
    visible = _local_bindings(site, name) or top_level
    variables = [node for node in visible if isinstance(node, ast.Name | ast.arg)]
    hidden = [node for node in top_level if isinstance(node, Function | ast.alias)]
    if name in _names_called(site):
        is_wanted = bool(hidden) or hasattr(builtins, name)
    else:
        is_imported = any(isinstance(node, ast.alias) for node in hidden)
        is_wanted = is_imported and any(owner == name for owner, _ in _attributes_used(site))
    if not variables or not is_wanted:
        return ""
    meant = f"the {name} of line {line_of(hidden[0])}" if hidden else f"Python's own {name}"
    return (
        f"Line {line_of(variables[0])} uses the name {name} for a variable, which hides {meant}. "
        "Give that variable another name."
    )


def _local_bindings(site: CrashSite, name: str) -> list[ast.AST]:
    """Return the nodes that give a name a value in the function that crashed."""
    return site.index.bindings(name, site.function) if site.function else []


def _names_called(site: CrashSite) -> list[str]:
    """Return the plain names that the statement calls."""
    functions = [node.func for node in site.nodes if isinstance(node, ast.Call)]
    return [function.id for function in functions if isinstance(function, ast.Name)]


def _attributes_used(site: CrashSite) -> list[tuple[str, str]]:
    """Return the two names of each `owner.attribute` in the statement."""
    return [
        (node.value.id, node.attr)
        for node in site.nodes
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name)
    ]
