"""Find where a student's code uses a name or a construct. Nothing here runs it.

The student gets the benefit of any doubt. A ban is broken only by a use that has no innocent
reading, such as a method of their own, and a requirement is met by any possible use. The
`certain` parameters below choose between the two.
"""

import ast
import keyword
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from autograder.course.source_index import (
    COMPREHENSIONS,
    Definition,
    Function,
    is_main_guard,
    line_of,
    names_bound,
)
from autograder.errors import KitError
from autograder.feedback.crashes import place
from autograder.feedback.failure import Failure
from autograder.results.sheet import Aspect, Mismatch, Place
from autograder.sandbox.outcome import Frame
from autograder.submission.submission import Submission

# Each construct: what to call it, and its kinds of node.
CONSTRUCTS: dict[str, tuple[str, tuple[type, ...]]] = {
    "loop": ("a loop", (ast.For, ast.While, *COMPREHENSIONS)),
    "for": ("a `for` loop", (ast.For,)),
    "while": ("a `while` loop", (ast.While,)),
    "comprehension": ("a comprehension", COMPREHENSIONS),
    "slice": ("a slice", (ast.Slice,)),
    "f-string": ("an f-string", (ast.JoinedStr,)),
    "if": ("`if`", (ast.If, ast.IfExp)),
    "in": ("the `in` test", (ast.In, ast.NotIn)),
    "import": ("`import`", (ast.Import, ast.ImportFrom)),
    "class": ("a class", (ast.ClassDef,)),
    "yield": ("`yield`", (ast.Yield, ast.YieldFrom)),
    "break": ("`break`", (ast.Break,)),
    "continue": ("`continue`", (ast.Continue,)),
    "global": ("`global`", (ast.Global,)),
    "lambda": ("`lambda`", (ast.Lambda,)),
    "match": ("`match`", (ast.Match,)),
    "raise": ("`raise`", (ast.Raise,)),
    "try": ("`try`", (ast.Try,)),
    "with": ("`with`", (ast.With,)),
    "*": ("the `*` operator", (ast.Mult,)),
    "/": ("the `/` operator", (ast.Div,)),
    "//": ("the `//` operator", (ast.FloorDiv,)),
    "%": ("the `%` operator", (ast.Mod,)),
    "**": ("the `**` operator", (ast.Pow,)),
    "recursion": ("recursion (a function that calls itself)", ()),
}
# The nodes that make one of these types without naming it.
LITERALS = {
    "list": (ast.List, ast.ListComp),
    "dict": (ast.Dict, ast.DictComp),
    "set": (ast.Set, ast.SetComp),
    "tuple": (ast.Tuple,),
}
BUILTIN_METHODS = {name for owner in (list, dict, set, str) for name in dir(owner)}


def check_constructs(
    submission: Submission,
    provided: list[str],
    things: Iterable[str],
    inside: str | None,
    banned: bool,
) -> None:
    """Raise a Failure for the first thing that is `banned` and used, or required and not used.

    With `inside`, only that function or class counts, and all that it leads to. The `provided`
    files never count.
    """
    code = Code(submission, provided)
    start = code.units_named(inside)
    if inside and not start:
        raise Failure(f"Your code has nothing called {inside}.", "Function missing")
    subject = inside or "Your code"
    for thing in things:
        words = _described(thing)
        places = code.uses(thing, start, certain=banned)
        if banned and places:
            headline = f"{subject} must do without {words}, but it is used here:"
            failure = Failure(headline, f"Uses {thing}")
            failure.details.append(
                place(Frame(places[0].file, places[0].line, "<module>"), submission)
            )
            failure.places = places[:1]
        elif not banned and not places:
            failure = Failure(
                f"{subject} must use {words}, but it doesn't.", f"Doesn't use {thing}"
            )
        else:
            continue
        failure.mismatch = Mismatch(Aspect.SOURCE, not banned, banned, thing)
        raise failure


@dataclass(eq=False)
class Unit:
    """A function, a class or a top-level statement."""

    file: str
    node: ast.AST
    owner: "Unit | None"  # the unit that it stands in
    nodes: list[ast.AST]  # its own, without those of inner units
    names: set[str] = field(default_factory=set)  # that it defines
    variables: set[str] = field(default_factory=set)  # a function's own
    inner: list["Unit"] = field(default_factory=list)

    @property
    def is_function(self) -> bool:
        """Whether it is a function or a method."""
        return isinstance(self.node, Function)

    @property
    def is_method(self) -> bool:
        """Whether it stands directly in a class."""
        return self.owner is not None and isinstance(self.owner.node, ast.ClassDef)

    @property
    def is_import(self) -> bool:
        """Whether it is an import at the top level."""
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    def has_variable(self, name: str) -> bool:
        """Return whether a name is a variable of this function, or of one that it is inside."""
        if name in self.variables:
            return True
        return self.owner is not None and self.owner.has_variable(name)


class Code:
    """The student's own Python files, as units that refer to each other."""

    def __init__(self, submission: Submission, provided: list[str]) -> None:
        self.units: list[Unit] = []
        self._by_name: dict[str, list[Unit]] = defaultdict(list)
        self._attributes: set[str] = set()  # that the student's code defines
        self._modules: set[str] = set()
        for file in submission.files:
            if file.endswith(".py") and file not in provided:
                self._modules.update(file.removesuffix(".py").split("/"))
                for statement in submission.tree_of(file).body:
                    self._add(file, statement, owner=None)

    def units_named(self, name: str | None) -> list[Unit]:
        """Return the functions or classes of a name like Cart.total. For None, return all units."""
        if name is None:
            return self.units
        *qualifiers, last = name.split(".")
        found = [unit for unit in self._by_name[last] if isinstance(unit.node, Definition)]
        if qualifiers:
            exact = [unit for unit in found if unit.owner and qualifiers[-1] in unit.owner.names]
        else:
            exact = [unit for unit in found if not unit.owner or not unit.owner.names]
        return exact or found

    def uses(self, thing: str, start: list[Unit], certain: bool) -> list[Place]:
        """Return where a name or a construct is used, in `start` and all that it leads to."""
        places = []
        for unit in self._units_used(start, certain):
            if thing == "recursion":
                nodes = list(self._recursive_calls(unit, certain))
            elif thing in CONSTRUCTS:
                nodes = [node for node in unit.nodes if _is_construct(node, thing)]
            else:
                nodes = [node for node in unit.nodes if self._uses_name(unit, node, thing, certain)]
            places += [Place(unit.file, line_of(node)) for node in nodes]
        return places

    def _add(self, file: str, node: ast.AST, owner: Unit | None) -> Unit:
        """Add a unit, and those inside it."""
        unit = Unit(file, node, owner, nodes=[node])
        self.units.append(unit)
        for parent in unit.nodes:  # The list grows as it is read.
            for child in _children_but_hints(parent):
                if isinstance(child, Definition):
                    unit.inner.append(self._add(file, child, owner=unit))
                else:
                    unit.nodes.append(child)

        if isinstance(node, Function):
            # In `def f(sorted=sorted)`, the name is still Python's.
            defaults = [*node.args.defaults, *node.args.kw_defaults]
            passed_in = {default.id for default in defaults if isinstance(default, ast.Name)}
            unit.variables = names_bound(unit.nodes[1:]) - passed_in
        unit.names = {node.name} if isinstance(node, Definition) else names_bound(unit.nodes)
        for name in unit.names:
            self._by_name[name].append(unit)

        if unit.is_method:
            self._attributes |= unit.names
        for each in unit.nodes:
            if isinstance(each, ast.Attribute) and isinstance(each.ctx, ast.Store):
                self._attributes.add(each.attr)
        return unit

    def _units_used(self, start: list[Unit], certain: bool) -> list[Unit]:
        """Return `start`, then every unit that it refers to or holds, however indirectly."""
        if len(start) == len(self.units):
            return start
        found = list(start)
        seen = set(start)
        for unit in found:  # The list grows as it is read.
            used = [other for node in unit.nodes for other in self._meanings(unit, node, certain)]
            if unit.is_function or unit in start:
                used += unit.inner
            else:  # Naming a class runs only its __init__.
                used += [inner for inner in unit.inner if "__init__" in inner.names]
            found += [other for other in dict.fromkeys(used) if other not in seen]
            seen.update(used)
        return found

    def _recursive_calls(self, unit: Unit, certain: bool) -> Iterator[ast.AST]:
        """Yield each of a function's calls that can lead back to it."""
        if not unit.is_function:
            return
        for node, callee in self._calls(unit, certain):
            seen = {callee}
            pending = [callee]
            while pending and unit not in seen:
                further = {other for _, other in self._calls(pending.pop(), certain)} - seen
                seen |= further
                pending += further
            if unit in seen:
                yield node

    def _calls(self, unit: Unit, certain: bool) -> Iterator[tuple[ast.AST, Unit]]:
        """Yield each name by which a unit calls a function of the student's, with that function."""
        for call in unit.nodes:
            if not isinstance(call, ast.Call):
                continue
            # A function may also be handed over to be called, as in map(depth, branches).
            for node in [call.func, *call.args]:
                for other in self._meanings(unit, node, certain):
                    if other.is_function:
                        yield node, other

    def _meanings(self, unit: Unit, node: ast.AST, certain: bool) -> list[Unit]:
        """Return the student's units that a node of this one may refer to."""
        match node:
            case ast.Name(name) if not unit.has_variable(name):
                found = [other for other in self._by_name[name] if not other.is_method]
                nearby = [
                    other for other in found if other.file == unit.file and not other.is_import
                ]
                return nearby or found
            case ast.alias(name, asname) if asname:
                return [other for other in self._by_name[name] if not other.owner]
            case ast.Attribute():
                return self._attribute_meanings(unit, node, certain)
        return []

    def _attribute_meanings(self, unit: Unit, node: ast.Attribute, certain: bool) -> list[Unit]:
        found = self._by_name[node.attr]
        methods = [other for other in found if other.is_method]
        match node.value:
            case ast.Name(module) if module in self._modules and not unit.has_variable(module):
                return [other for other in found if not other.owner]
            case ast.Name("self"):
                if own := [method for method in methods if method.owner is unit.owner]:
                    return own
            case ast.Call(ast.Name("super")):
                methods = [method for method in methods if method is not unit]
        # Another object's method may be theirs too, unless Python's own types have one like it.
        if certain and node.attr in BUILTIN_METHODS:
            return []
        return methods

    def _uses_name(self, unit: Unit, node: ast.AST, name: str, certain: bool) -> bool:
        """Return whether a node uses the function, method, type or module of this name."""
        if isinstance(node, LITERALS.get(name, ())):
            return not certain
        match node:
            case ast.Attribute(attr=attribute) if attribute == name:
                return not certain or name not in self._attributes
            case ast.Import(aliases):
                # An import alone breaks a ban. It meets a requirement only if it hides the name.
                is_renamed = any(alias.asname for alias in aliases)
                return (certain or is_renamed) and _has_part(
                    name, [alias.name for alias in aliases]
                )
            case ast.ImportFrom(module, aliases):
                return _has_part(name, [module or "", *(alias.name for alias in aliases)])
            case ast.Name(variable, ast.Load()) if variable == name:
                return self._is_the_real_one(unit, name, certain)
        return False

    def _is_the_real_one(self, unit: Unit, name: str, certain: bool) -> bool:
        """Return whether a name counts here. Beginners have their own `sum` and `max`."""
        defining = [
            other
            for other in self._by_name[name]
            if not other.is_method and (other is unit or not is_main_guard(other.node))
        ]
        if not certain and defining and isinstance(defining[0].node, Definition):
            return True  # The function that is required may be their own.
        if unit.has_variable(name):
            return False
        if not defining or defining[0].is_import:
            return True
        return defining[0] is unit and isinstance(unit.node, ast.Assign)  # as in `sum = sum`


def _described(thing: str) -> str:
    """Return what a message calls a name or a construct."""
    if thing in CONSTRUCTS:
        return CONSTRUCTS[thing][0]
    if keyword.iskeyword(thing) or not thing.isidentifier():
        raise KitError(f"{thing!r} is neither a name nor one of: {', '.join(CONSTRUCTS)}")
    return f"`{thing}`"


def _children_but_hints(node: ast.AST) -> list[ast.AST]:
    """Return a node's children. A type hint, as in `items: list[int]`, uses nothing."""
    hints = (getattr(node, "annotation", None), getattr(node, "returns", None))
    return [child for child in ast.iter_child_nodes(node) if child not in hints]


def _has_part(name: str, dotted_names: list[str]) -> bool:
    return any(name in dotted_name.split(".") for dotted_name in dotted_names)


def _is_construct(node: ast.AST, thing: str) -> bool:
    """Return whether a node is that construct. An expression stands for its operators."""
    _, kinds = CONSTRUCTS[thing]
    match node:
        case ast.If() if is_main_guard(node):
            return False
        case ast.BinOp(ast.Constant(str()), ast.Mod()):  # "%d" % n is formatting
            return False
        case ast.BinOp(op=operator) | ast.AugAssign(op=operator):
            return isinstance(operator, kinds)
        case ast.Compare(ops=operators):
            return any(isinstance(operator, kinds) for operator in operators)
    return isinstance(node, ast.stmt | ast.expr) and isinstance(node, kinds)
