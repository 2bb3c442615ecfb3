"""Find where a student's code uses a name or a construct. Nothing here runs it."""

import ast
import keyword
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from autograder.errors import KitError
from autograder.feedback.crashes import place
from autograder.feedback.failure import Failure
from autograder.feedback.scopes import Function
from autograder.results.sheet import Aspect, Mismatch, Place
from autograder.sandbox.outcome import Frame
from autograder.student.session import Session
from autograder.submission.submission import Submission

COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
LITERALS = {
    "list": (ast.List, ast.ListComp),
    "dict": (ast.Dict, ast.DictComp),
    "set": (ast.Set, ast.SetComp),
    "tuple": (ast.Tuple,),
}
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
    **{
        word: (f"`{word}`", (getattr(ast, word.title()),))
        for word in ("break", "continue", "global", "lambda", "match", "raise", "try", "with")
    },
    **{
        sign: (f"the `{sign}` operator", (kind,))
        for sign, kind in {
            "*": ast.Mult,
            "/": ast.Div,
            "//": ast.FloorDiv,
            "%": ast.Mod,
            "**": ast.Pow,
        }.items()
    },
    "recursion": ("recursion (a function that calls itself)", ()),
}


@dataclass(eq=False)
class Unit:
    """A function, a method or a top-level statement."""

    file: str
    node: ast.AST
    names: set[str]  # that it defines
    owner: "Unit | None" = None  # the function or class that it stands in
    nodes: list[ast.AST] = field(default_factory=list)  # its own, less those of inner units
    locals: set[str] = field(default_factory=set)

    @property
    def is_method(self) -> bool:
        return bool(self.owner and isinstance(self.owner.node, ast.ClassDef))


def check_constructs(
    session: Session, things: Iterable[str], inside: str | None, banned: bool
) -> None:
    submission = session.submission
    code = Code(submission, session.assignment.settings.provided)
    if not (start := code.called(inside)) and inside:
        raise Failure(f"Your code has nothing called {inside}.", "Function missing")
    for thing in things:
        words, places = _described(thing), code.uses(thing, start, surely=banned)
        if bool(places) == banned:
            fault = f"must use {words}, but it doesn't."
            if banned:
                shown = place(Frame(places[0].file, places[0].line, "<module>"), submission)
                fault = f"must do without {words}, but it is used here:\n{shown}"
            mistake = f"Uses {thing}" if banned else f"Doesn't use {thing}"
            failure = Failure(f"{inside or 'Your code'} {fault}", mistake)
            failure.mismatch = Mismatch(Aspect.SOURCE, not banned, banned, thing)
            failure.places = places[:1]
            raise failure


def _described(thing: str) -> str:
    if thing not in CONSTRUCTS and (keyword.iskeyword(thing) or not thing.isidentifier()):
        raise KitError(f"{thing!r} is neither a name nor one of: {', '.join(CONSTRUCTS)}")
    return CONSTRUCTS[thing][0] if thing in CONSTRUCTS else f"`{thing}`"


class Code:
    """The student's own Python files, as units that refer to each other."""

    def __init__(self, submission: Submission, provided: list[str]) -> None:
        self.units: list[Unit] = []
        self.named: dict[str, list[Unit]] = {}
        self.attributes: set[str] = set()  # that the student's code defines
        files = [name for name in submission.files if name.endswith(".py") and name not in provided]
        self.modules = {part for name in files for part in name.removesuffix(".py").split("/")}
        for file in files:
            for statement in submission.tree_of(file).body:
                self._add(file, statement, None)

    def called(self, name: str | None) -> list[Unit]:
        """The functions, methods or classes of a name like Cart.total. With no name, all units."""
        if name is None:
            return self.units
        *owners, own = name.split(".")
        found = [u for u in self.named.get(own, []) if isinstance(u.node, Function | ast.ClassDef)]
        exact = [u for u in found if _qualifier(u) == (owners or [""])[-1]]
        return exact or found

    def uses(self, thing: str, start: list[Unit], surely: bool) -> list[Place]:
        """In `start` and all that it leads to.

        With `surely`, only where there is no innocent reading, such as a method of their own.
        """
        units = self._closure(start, surely, inner=True)
        if thing == "recursion":
            return [
                Place(unit.file, _line(node))
                for unit in units
                if isinstance(unit.node, Function)
                for node, called in self._mentions(unit, surely, only_calls=True)
                if unit in self._closure([called], surely, only_calls=True)
            ]
        return [
            Place(unit.file, _line(node))
            for unit in units
            for node in unit.nodes
            if (
                _is_construct(node, thing)
                if thing in CONSTRUCTS
                else self._is_name(unit, node, thing, surely)
            )
        ]

    def _add(self, file: str, node: ast.AST, owner: Unit | None) -> None:
        is_definition = isinstance(node, Function | ast.ClassDef)
        unit = Unit(
            file, node, {getattr(node, "name", "")} if is_definition else set(), owner, [node]
        )
        self.units.append(unit)
        for each in unit.nodes:  # grows
            # A type hint, as in `items: list[int]`, uses nothing.
            hints = getattr(each, "annotation", None), getattr(each, "returns", None)
            for child in (child for child in ast.iter_child_nodes(each) if child not in hints):
                if isinstance(child, Function | ast.ClassDef):
                    self._add(file, child, unit)
                else:
                    unit.nodes.append(child)
            if isinstance(each, ast.Attribute) and isinstance(each.ctx, ast.Store):
                self.attributes.add(each.attr)
            (unit.locals if is_definition else unit.names).update(_bound(each))
        if isinstance(node, Function):  # in `def f(sorted=sorted)`, the name is still Python's
            defaults = [*node.args.defaults, *node.args.kw_defaults]
            unit.locals -= {default.id for default in defaults if isinstance(default, ast.Name)}
        self.attributes |= unit.names if unit.is_method else set()
        for name in unit.names:
            self.named.setdefault(name, []).append(unit)

    def _closure(
        self, start: list[Unit], surely: bool, inner: bool = False, only_calls: bool = False
    ) -> list[Unit]:
        found, seen = list(start), set(start)
        for unit in found if len(start) < len(self.units) else []:  # grows
            more = [other for _, other in self._mentions(unit, surely, only_calls)]
            if inner and (unit in start or isinstance(unit.node, Function)):
                more += [other for other in self.units if other.owner is unit]
            elif inner:
                more += [u for u in self.named.get("__init__", []) if u.owner is unit]
            found += [other for other in dict.fromkeys(more) if other not in seen]
            seen.update(more)
        return found

    def _mentions(
        self, unit: Unit, surely: bool, only_calls: bool
    ) -> Iterator[tuple[ast.AST, Unit]]:
        """The student's other definitions that a unit refers to."""
        for node in unit.nodes:
            if only_calls:
                # A function may also be handed over to be called, as in map(depth, branches).
                parts: list[ast.AST] = [node.func, *node.args] if isinstance(node, ast.Call) else []
            else:
                parts = [node] if isinstance(node, ast.expr | ast.alias) else []
            for part in parts:
                for other in self._meanings(unit, part, surely):
                    if not only_calls or isinstance(other.node, Function):
                        yield part, other

    def _meanings(self, unit: Unit, node: ast.AST, surely: bool) -> list[Unit]:
        if isinstance(node, ast.Name) and not _is_local(unit, node.id):
            found = [other for other in self.named.get(node.id, []) if not other.is_method]
            return [u for u in found if u.file == unit.file and not _is_import(u)] or found
        if isinstance(node, ast.alias):
            return [
                other for other in self.named.get(node.name, []) if node.asname and not other.owner
            ]
        if isinstance(node, ast.Attribute):
            receiver, found = getattr(node.value, "id", ""), self.named.get(node.attr, [])
            if receiver in self.modules and not _is_local(unit, receiver):
                return [other for other in found if not other.owner]
            is_super = getattr(getattr(node.value, "func", None), "id", "") == "super"
            methods = [u for u in found if u.is_method and not (is_super and u is unit)]
            own = [u for u in methods if receiver == "self" and u.owner is unit.owner]
            # Another object's method may be theirs too, unless Python's own types have one like it.
            return own or ([] if surely and _is_builtin_method(node.attr) else methods)
        return []

    def _is_name(self, unit: Unit, node: ast.AST, name: str, surely: bool) -> bool:
        if isinstance(node, LITERALS.get(name, ())):
            return not surely
        if isinstance(node, ast.Attribute):
            return node.attr == name and not (surely and name in self.attributes)
        if isinstance(node, ast.Import | ast.ImportFrom):  # only a ban is met by the import alone
            paths = [getattr(node, "module", "") or "", *(alias.name for alias in node.names)]
            renamed = any(alias.asname for alias in node.names) or isinstance(node, ast.ImportFrom)
            return (surely or renamed) and name in ".".join(paths).split(".")
        if not (isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Load)):
            return False
        # Beginners call their variables sum and max, and write functions of those names.
        defining = (u for u in self.named.get(name, []) if not u.is_method)
        first = next((u for u in defining if u is unit or not is_guard(u.node)), None)
        if not surely and first and isinstance(first.node, Function | ast.ClassDef):
            return True
        is_alias = first is unit and isinstance(unit.node, ast.Assign)
        return not _is_local(unit, name) and (not first or is_alias or _is_import(first))


def _bound(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return [node.id]
    if isinstance(node, ast.alias):
        return [node.asname or node.name.partition(".")[0]]
    return [node.arg] if isinstance(node, ast.arg) else []


def _is_local(unit: Unit | None, name: str) -> bool:
    while unit and not (name in unit.locals and isinstance(unit.node, Function)):
        unit = unit.owner
    return unit is not None


def _is_import(unit: Unit) -> bool:
    return isinstance(unit.node, ast.Import | ast.ImportFrom)


def is_guard(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and "id='__name__'" in ast.dump(node.test)


def _is_builtin_method(name: str) -> bool:
    return any(hasattr(kind, name) for kind in (list, dict, set, str))


def _is_construct(node: ast.AST, thing: str) -> bool:
    """An operator has no line of its own, so the expression around it stands for it."""
    if is_guard(node):
        return False
    if isinstance(node, ast.BinOp) and isinstance(getattr(node.left, "value", None), str):
        return thing == "*" and isinstance(node.op, ast.Mult)  # "%d" % n is formatting
    kinds = [node, getattr(node, "op", None), *getattr(node, "ops", [])]
    return hasattr(node, "lineno") and any(isinstance(k, CONSTRUCTS[thing][1]) for k in kinds)


def _qualifier(unit: Unit) -> str:
    return min(unit.owner.names, default="") if unit.owner else ""


def _line(node: ast.AST) -> int:
    return getattr(node, "lineno", 1)
