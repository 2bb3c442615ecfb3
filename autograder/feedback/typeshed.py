"""Read from typeshed's stubs which Pythons have each name of the standard library.

typeshed-client finds and parses the stubs, and decides their `if sys.version_info ...` tests.
Only staff have it. A zip gets a table of the answers instead: see authoring/stdlib_table.py.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

from typeshed_client import (
    SearchContext,
    evaluate_expression_truthiness,
    get_search_context,
    get_stub_file,
)
from typeshed_client.finder import find_typeshed, get_typeshed_versions, parse_stub_file

from autograder.course.source_index import Function, bound_name

STUBS = find_typeshed()

Python = tuple[int, str]  # the minor version and the platform, such as (12, "linux")
Pythons = frozenset[Python]


class Binding(NamedTuple):
    """A part of a stub that gives a name its meaning on some Pythons."""

    module: str  # that holds the node; for an import, the module imported from
    node: ast.AST  # a def, a class, a variable, or the alias of a `from ... import`
    pythons: Pythons

    @property
    def is_exported(self) -> bool:
        """Whether the module offers the name. In a stub, an import does so only with `as`."""
        return not isinstance(self.node, ast.alias) or self.node.asname is not None


Namespace = dict[str, list[Binding]]


def public_modules() -> list[str]:
    """Return the name of each public module that has a stub."""
    paths = [path.relative_to(STUBS).with_suffix("") for path in STUBS.rglob("*.pyi")]
    modules = [".".join(path.parts).removesuffix(".__init__") for path in paths]
    return sorted(filter(is_public, modules))


def is_public(dotted_name: str) -> bool:
    """Return whether each part is a name that doesn't start with an underscore."""
    parts = dotted_name.split(".")
    return all(part.isidentifier() and not part.startswith("_") for part in parts)


def uneven_names(module: str, pythons: Pythons) -> dict[str, Pythons]:
    """Return the module's names that some of the Pythons lack, each with those that have it.

    "" stands for the module itself, "Path.walk" for a method, and "map.strict=" for a keyword.
    A name is left out if it is present wherever its module, class or function is.
    """
    present = {"": _pythons_with_module(module, pythons)}
    for name, bindings in _namespace(module, pythons).items():
        if is_public(name) and any(binding.is_exported for binding in bindings):
            present[name] = _pythons_of(bindings)
            present.update(_parts_of(name, list(_resolve(bindings, pythons)), pythons))

    uneven = {}
    for name, having in present.items():
        expected = present[name.rpartition(".")[0]] if name else pythons
        if having and having != expected:
            uneven[name] = having
    return uneven


def _pythons_with_module(module: str, pythons: Pythons) -> Pythons:
    """Return those of the Pythons that can import a module."""
    in_version = _versions_with(module, pythons)
    # A module for one platform is written as a stub that offers nothing on the others.
    bindings = [binding for group in _namespace(module, pythons).values() for binding in group]
    offering = _pythons_of(binding for binding in bindings if binding.is_exported)
    platforms = {platform for _, platform in offering}
    return frozenset(python for python in in_version if python[1] in platforms) or in_version


def _parts_of(
    name: str, definitions: list[Binding], pythons: Pythons
) -> Iterator[tuple[str, Pythons]]:
    """Yield the keywords of a function, or a class's members and their keywords."""
    members = _members(definitions, pythons)
    constructors = members.get("__new__", []) + members.get("__init__", [])
    yield from _keywords(name, constructors or definitions)
    for member, bindings in members.items():
        if not member.startswith("_"):
            yield f"{name}.{member}", _pythons_of(bindings)
            yield from _keywords(f"{name}.{member}", bindings)


def _keywords(name: str, overloads: list[Binding]) -> Iterator[tuple[str, Pythons]]:
    """Yield each keyword of a function that differs between Pythons, with those that take it."""
    if len({overload.pythons for overload in overloads}) < 2:
        return
    taking: dict[str, set[Python]] = defaultdict(set)
    taking_any: set[Python] = set()
    for _, function, pythons in overloads:
        if not isinstance(function, Function) or function.args.kwarg:
            taking_any |= pythons
            continue
        for parameter in function.args.args + function.args.kwonlyargs:
            taking[parameter.arg] |= pythons
    for keyword, having in taking.items():
        if keyword != "self":
            yield f"{name}.{keyword}=", frozenset(having | taking_any)


def _members(
    definitions: Iterable[Binding], pythons: Pythons, subclasses: tuple[ast.AST, ...] = ()
) -> Namespace:
    """Return the members of those definitions that are classes, with all that they inherit."""
    members: Namespace = defaultdict(list)
    for module, node, where in definitions:
        if node in subclasses:  # Aliases can lead round in a circle, as those of os.path do.
            continue
        match node:
            case ast.ClassDef(bases=bases, body=body):
                for statement, having in _branches(body, where):
                    for name in _names_defined(statement):
                        members[name].append(Binding(module, statement, having))
            case ast.Assign(value=ast.Name() as original):  # another name for a class
                bases = [original]
            case _:
                continue
        for base in bases:
            base_classes = _resolve(_limited(_base_class(module, base, pythons), where), pythons)
            for name, inherited in _members(base_classes, pythons, (*subclasses, node)).items():
                members[name].extend(_limited(inherited, where - _pythons_of(members[name])))
    return members


def _base_class(module: str, base: ast.expr, pythons: Pythons) -> list[Binding]:
    """Look up a base class such as `Sequence[int]` or `abc.ABC`."""
    match base:
        case ast.Subscript(generic):
            return _base_class(module, generic, pythons)
        case ast.Attribute(owner, name):
            return _namespace(ast.unparse(owner), pythons).get(name, [])
        case ast.Name(name) if name in _namespace(module, pythons):
            return _namespace(module, pythons)[name]
        case ast.Name(name):
            return _namespace("builtins", pythons).get(name, [])
    return []


def _resolve(bindings: Iterable[Binding], pythons: Pythons) -> Iterator[Binding]:
    """Yield the definitions that these bindings lead to, following imports."""
    for binding in bindings:
        if isinstance(binding.node, ast.alias):
            found = _namespace(binding.module, pythons).get(binding.node.name, [])
            # In a package, `from . import x` finds only itself: x is a module.
            others = [other for other in found if other.node is not binding.node]
            yield from _resolve(_limited(others, binding.pythons), pythons)
        else:
            yield binding


@cache
def _namespace(module: str, pythons: Pythons) -> Namespace:
    """Return the names that a module's stub defines or imports."""
    # One pass for all Pythons. get_stub_names reads for one at a time, which takes far longer.
    in_version = _versions_with(module, pythons)
    path = get_stub_file(module, search_context=_context(max(in_version))) if in_version else None
    if path is None:
        return {}
    package = module if path.stem == "__init__" else module.rpartition(".")[0]
    names: Namespace = defaultdict(list)
    for statement, having in _branches(parse_stub_file(path).body, in_version):
        for name in _names_defined(statement):
            names[name].append(Binding(module, statement, having))
        if not isinstance(statement, ast.ImportFrom):
            continue
        source = resolve_name("." * statement.level + (statement.module or ""), package)
        for alias in statement.names:
            if alias.name == "*":
                for name, bindings in _namespace(source, pythons).items():
                    names[name].extend(_limited(bindings, having))
            else:
                names[bound_name(alias)].append(Binding(source, alias, having))
    return dict(names)


def _branches(block: list[ast.stmt], pythons: Pythons) -> Iterator[tuple[ast.stmt, Pythons]]:
    """Yield each statement of a block and of its `if`s, with the Pythons that reach it."""
    if not pythons:
        return
    for statement in block:
        if isinstance(statement, ast.If):
            taken = _where_true(statement.test, pythons)
            yield from _branches(statement.body, taken)
            yield from _branches(statement.orelse, pythons - taken)
        else:
            yield statement, pythons


@cache
def _where_true(test: ast.expr, pythons: Pythons) -> Pythons:
    """Return the Pythons that pass a stub's test of the version or the platform."""
    stub = Path("stub.pyi")
    return frozenset(
        python
        for python in pythons
        if evaluate_expression_truthiness(test, ctx=_context(python), file_path=stub)
    )


def _names_defined(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return [name]
        case ast.AnnAssign(target):
            return [bound_name(target)]
        case ast.Assign(targets):
            return [bound_name(target) for target in targets]
    return []


def _limited(bindings: Iterable[Binding], pythons: Pythons) -> list[Binding]:
    """Return the bindings as far as they hold on these Pythons."""
    return [
        Binding(module, node, having & pythons)
        for module, node, having in bindings
        if not having.isdisjoint(pythons)
    ]


def _pythons_of(bindings: Iterable[Binding]) -> Pythons:
    return frozenset().union(*(binding.pythons for binding in bindings))


def _versions_with(module: str, pythons: Pythons) -> Pythons:
    """Return the Pythons for whose version typeshed lists a module, or its nearest package."""
    versions = get_typeshed_versions(STUBS)
    while module and module not in versions:
        module = module.rpartition(".")[0]
    if not module:
        return frozenset()
    first = versions[module].min
    last = versions[module].max or (4, 0)
    return frozenset(python for python in pythons if first <= (3, python[0]) <= last)


@cache
def _context(python: Python) -> SearchContext:
    minor, platform = python
    return get_search_context(typeshed=STUBS, search_path=[], version=(3, minor), platform=platform)
