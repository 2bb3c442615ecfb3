"""Warn of code that runs on this Python but would fail on Gradescope's."""

import ast
import builtins
import re
import warnings
from collections.abc import Iterator, Mapping

from autograder.feedback.annotations import are_postponed, faulty_hints, hints_in
from autograder.feedback.broken_source import scan
from autograder.feedback.guarded_code import Guards
from autograder.feedback.new_syntax import novelties
from autograder.feedback.scopes import bindings, bound_name, function_at, line_of, only_value
from autograder.feedback.stdlib_versions import RUNNING, Python, gap, uneven_members
from autograder.submission.submission import Submission

MAX_WARNINGS = 5
MAX_SEARCHED = 100_000  # nodes in all; finding a value's class or a use's guards searches the file
LAZY_HINTS = 14  # the first Python that doesn't work out type hints as it goes
ERRORS = {
    ast.Import: {"ImportError", "ModuleNotFoundError"},
    ast.ImportFrom: {"ImportError", "ModuleNotFoundError"},
    ast.Attribute: {"AttributeError"},
    ast.Name: {"NameError"},
    ast.keyword: {"TypeError"},
}
UNUSED = "Your code never uses that import, so delete it."


def gradescope_warnings(
    submission: Submission, trees: Mapping[str, ast.Module], there: Python, here: Python = RUNNING
) -> list[str]:
    """`trees` has each of the student's files that a case has compiled, by name."""
    own = {name.partition("/")[0].removesuffix(".py") for name in submission.files}
    texts = [submission.source(name) for name in trees]
    found = []
    for name, tree in trees.items():
        faults = list(_names(tree, own, there, texts))
        if here.minor > there.minor:
            faults += _syntax(submission.source(name), there)
        if here.minor >= LAZY_HINTS > there.minor and not are_postponed(tree):
            cure = "Correct the hint, or delete it."
            faults += [(n, f"a type hint {fault}. {cure}") for n, fault in faulty_hints(tree)]
        lines: dict[str, list[int]] = {}
        for line, fault in sorted(set(faults)):
            lines.setdefault(fault, []).append(line)
        for fault, (first, *others) in lines.items():
            more = f" So will line{'s' * (len(others) > 1)} {', '.join(map(str, others[:8]))}."
            found.append(
                f"{submission.where(name, first)} will fail on Gradescope, which has "
                f"Python {there} on Linux: {fault}{more if others else ''}"
            )
    return found[:MAX_WARNINGS]


def is_unused(statement: ast.AST, sources: list[str]) -> bool:
    """For an import: no name that it brings stands anywhere else in the student's files."""
    aliases = [node for node in ast.walk(statement) if isinstance(node, ast.alias)]
    # After a dot it is something else's name, unless another file may take it from this one.
    word = re.compile(r"\w+" if len(sources) > 1 else r"(?<![.\w])\w+")
    code = [scan(text).masked + " ".join(re.findall(r"\{.{0,200}", text)) for text in sources]
    words, written = word.findall(" ".join(code)), word.findall(ast.unparse(statement))
    names = map(bound_name, aliases)
    return all(name != "*" and words.count(name) <= written.count(name) for name in names)


def imported_names(statement: ast.AST) -> list[tuple[str, str]]:
    """For each thing that an import asks for: the name it is given, and its dotted name."""
    if isinstance(statement, ast.Import):
        return [(bound_name(alias), alias.name) for alias in statement.names]
    if isinstance(statement, ast.ImportFrom) and not statement.level:
        return [(bound_name(a), f"{statement.module}.{a.name}") for a in statement.names]
    return []


def _syntax(source: str, there: Python) -> list[tuple[int, str]]:
    """The kinds that have a cure, or else whatever Python's own parser knows to be too new."""
    known = [new for new in novelties(source) if new.minor > there.minor]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse("" if known else source, feature_version=(3, there.minor))
    except SyntaxError as error:
        return [(error.lineno or 1, f"{error.msg}.")]
    return [(new.line, f"{new.what} needs Python 3.{new.minor}. {new.cure}") for new in known]


def _names(
    tree: ast.Module, own: set[str], there: Python, texts: list[str]
) -> Iterator[tuple[int, str]]:
    guards = Guards(tree)
    meanings = _Meanings(tree, guards.nodes)
    unrun, looks = _hints_never_run(tree, guards.nodes), _allowance(guards.nodes)
    for node in guards.nodes:
        if type(node) not in ERRORS or node in unrun:
            continue
        imports = [dotted for _, dotted in imported_names(node)]
        if not imports and not meanings.may_lack(node):
            continue
        for dotted in imports or filter(None, [meanings.of(node)]):
            if dotted.partition(".")[0] in own or not (lacking := gap(dotted, there)):
                continue
            # A use is no news if the import, or a shorter part of it, is what fails.
            is_news = imports or meanings.ends_in(node, dotted, lacking.name)
            if is_news and next(looks, 0) and not guards.cover(node, ERRORS[type(node)]):
                cure = UNUSED if imports and is_unused(node, texts) else "Do that in another way."
                yield line_of(node), f"{lacking}. {cure}"


def _allowance(nodes: list[ast.AST]) -> Iterator[int]:
    """As many searches as a file of this size may have."""
    return iter(range(1, MAX_WARNINGS + MAX_SEARCHED // len(nodes)))


def _hints_never_run(tree: ast.Module, nodes: list[ast.AST]) -> set[ast.AST]:
    local = [n for n in nodes if isinstance(n, ast.AnnAssign) and n.col_offset]
    holders = nodes if are_postponed(tree) else local
    return {part for node in holders for hint in hints_in(node) for part in ast.walk(hint)}


class _Meanings:
    """The library's dotted name for a name or attribute, where the file leaves no doubt."""

    def __init__(self, tree: ast.Module, nodes: list[ast.AST]) -> None:
        self.tree = tree
        self.imports: dict[str, str] = {}
        for node in nodes:
            for name, dotted in imported_names(node):
                is_plain = isinstance(node, ast.Import) and dotted.startswith(f"{name}.")
                self.imports[name] = name if is_plain else dotted
        modules = {"builtins", *(name.removesuffix(".*") for name in self.imports.values())}
        modules |= {name.partition(".")[0] for name in modules}
        self.uneven = frozenset().union(*map(uneven_members, modules))
        self.looks = _allowance(nodes)
        self.called = {k: n.func for n in nodes if isinstance(n, ast.Call) for k in n.keywords}
        self.variables = {bound_name(node) for node in nodes if not isinstance(node, ast.alias)}

    def of(self, node: ast.AST, depth: int = 0) -> str:
        if isinstance(node, ast.keyword):
            function = self.of(self.called[node], depth + 1) if node in self.called else ""
            return function and f"{function}.{node.arg}="
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load) and depth < 6:
            owner = self.of(node.value, depth + 1)
            if not owner and node.attr in self.uneven and next(self.looks, 0):
                owner = self._class_of(node.value, depth + 1)
            return owner and f"{owner}.{node.attr}"
        if not isinstance(node, ast.Name) or node.id in self.variables:
            return ""
        if node.id in self.imports:
            return self.imports[node.id]
        star = self.imports.get("*", "builtins.*")
        return f"{'builtins.' if hasattr(builtins, node.id) else star[:-1]}{node.id}"

    def may_lack(self, node: ast.AST) -> bool:
        """A quick test, which spares most names a search."""
        name = f"{node.arg}=" if isinstance(node, ast.keyword) else getattr(node, "id", "")
        return isinstance(node, ast.Attribute) or name in self.uneven

    def ends_in(self, node: ast.AST, dotted: str, lacking: str) -> bool:
        is_imported = isinstance(node, ast.Name) and node.id in self.imports
        return dotted.removeprefix("builtins.") == lacking and not is_imported

    def _class_of(self, value: ast.AST, depth: int) -> str:
        """Of a literal, a call of a class, or a variable that only ever holds one of those."""
        if isinstance(value, ast.Constant):
            return f"builtins.{type(value.value).__name__}"
        if isinstance(value, ast.Call):
            return self.of(value.func, depth + 1)
        if not isinstance(value, ast.Name) or depth > 6:
            return ""
        scope = self._scope_of(value)
        match bindings(scope, value.id):
            case [ast.ExceptHandler(type=kind), *_] | [ast.arg(annotation=kind)] if kind:
                return self.of(kind, depth + 1)
        assigned = only_value(scope, value.id)
        return self._class_of(assigned, depth + 1) if assigned else ""

    def _scope_of(self, variable: ast.Name) -> ast.AST:
        function = function_at(self.tree, variable.lineno)
        return function if function and bindings(function, variable.id) else self.tree
