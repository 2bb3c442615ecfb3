"""Compare the code that a template provides with what the student has made of it."""

import ast
from dataclasses import dataclass
from functools import lru_cache

from autograder.course.assignment import Assignment
from autograder.feedback.formatting import shortened
from autograder.feedback.scopes import top_functions
from autograder.feedback.signatures import is_placeholder, reachable
from autograder.sandbox.outcome import Frame
from autograder.submission.submission import Submission

NOT_BEHAVIOUR = {"annotation", "returns", "type_comment", "kind", "simple"}


@dataclass(frozen=True)
class Template:
    source: str
    tree: ast.Module
    functions: dict[str, ast.FunctionDef]  # those that aren't left for the student to write
    start: ast.If | None  # the `if __name__` lines
    entry: str  # the function that they call


@lru_cache(maxsize=8)
def read_template(source: str) -> Template:
    tree = ast.parse(source)
    functions = top_functions(tree)
    start = next(filter(_is_start, tree.body), None)
    assert start is None or isinstance(start, ast.If)
    called = [name for name in _names_in([start] if start else []) if name in functions]
    written = {name: node for name, node in functions.items() if not is_placeholder(node, source)}
    return Template(source, tree, written, start, min(called, default=""))


def template_of(assignment: Assignment) -> Template:
    return read_template(assignment.template_file(assignment.settings.file))


def is_provided(frame: Frame, submission: Submission, assignment: Assignment) -> bool:
    """Whether the line is as it was handed out."""
    if frame.file != submission.main:
        return frame.file in assignment.settings.provided
    template = template_of(assignment)
    for node in submission.tree.body:
        if node.lineno <= frame.line <= (node.end_lineno or 0):
            model = template.functions.get(getattr(node, "name", ""), template.start)
            return model is not None and _shape(node) == _shape(model)
    return False


class Changes:
    """Comments, docstrings, layout and type hints are no changes."""

    def __init__(self, template: Template, submission: Submission) -> None:
        self.template, self.submission = template, submission
        tree = submission.tree
        self.theirs = top_functions(tree)
        imported = {n.asname or n.name for n in ast.walk(tree) if isinstance(n, ast.alias)}
        absent = set() if "*" in imported else set(template.functions) - {*self.theirs, *imported}
        self.missing = [name for name in template.functions if name in absent]
        self.changed = [
            name
            for name, model in template.functions.items()
            if name in self.theirs and _shape(self.theirs[name]) != _shape(model)
        ]
        top = [node for node in tree.body if not isinstance(node, ast.FunctionDef)]
        called = {
            name for first in _names_in(top) & set(self.theirs) for name in reachable(tree, first)
        }
        self.never_called = template.entry in self.theirs and template.entry not in called
        self.other_start = bool(template.start) and _shape(template.start) not in map(_shape, top)

    def __bool__(self) -> bool:
        return bool(self.missing or self.changed or self.other_start)

    @property
    def is_gone(self) -> bool:
        """Whether the program can't be the template's any more."""
        entry, provided = self.template.entry, self.template.functions
        return entry in provided and (
            entry in self.missing or 2 * len(self.missing) > len(provided)
        )

    def first_change(self, name: str) -> tuple[int, str]:
        """The first line of a changed function that differs, and the two versions of it."""
        theirs, model = _first_difference(self.theirs[name], self.template.functions[name])
        line = (theirs or self.theirs[name]).lineno
        sides = [(theirs, self.submission.source()), (model, self.template.source)]
        yours, provided = (
            shortened(source.split("\n")[node.lineno - 1].strip()) if node else "(no such line)"
            for node, source in sides
        )
        return line, f"     yours | {yours}\n  provided | {provided}"

    def restored(self) -> Submission:
        """The student's own functions, with the provided code as it was handed out."""
        template, own = self.template, self.submission.tree.body
        imports = [n for n in template.tree.body if isinstance(n, ast.Import | ast.ImportFrom)]
        kept = [n for n in own if not (template.start and self._starts_it(n))]
        parts = [(node, self.submission.source()) for node in kept]
        given = [*imports, *template.functions.values(), *filter(None, [template.start])]
        parts += [(node, template.source) for node in given if not _is_future(node)]
        text = "\n".join(_lines_of(node, source) for node, source in parts) + "\n"
        main = self.submission.main
        return Submission(main, {**self.submission.files, main: text.encode()})

    def _starts_it(self, node: ast.stmt) -> bool:
        is_call = isinstance(node, ast.Expr) and self.template.entry in _names_in([node])
        return is_call or _is_start(node)


def _is_start(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and any("main__" in str(n) for n in _constants(node.test))


def _is_future(node: ast.stmt) -> bool:
    return getattr(node, "module", "") == "__future__"


def _constants(node: ast.AST) -> list[object]:
    return [part.value for part in ast.walk(node) if isinstance(part, ast.Constant)]


def _names_in(statements: list[ast.stmt]) -> set[str]:
    """Those that are used, which a name alone on its line is not."""
    nodes = [node for statement in statements for node in ast.walk(statement)]
    idle = {node.value for node in nodes if isinstance(node, ast.Expr)}
    return {node.id for node in nodes if isinstance(node, ast.Name) and node not in idle}


def _lines_of(node: ast.stmt, source: str) -> str:
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    return "\n".join(source.split("\n")[first - 1 : node.end_lineno])


def _shape(node: object) -> list[object]:
    """Flat, so that code of any depth can be compared."""
    shape: list[object] = []
    todo = [node]
    while todo:
        item = todo.pop()
        if isinstance(item, ast.AnnAssign) and item.value:
            item = ast.Assign([item.target], item.value)
        if isinstance(item, ast.AST):
            shape.append(type(item))
            todo += [getattr(item, key, None) for key in item._fields if key not in NOT_BEHAVIOUR]
        elif isinstance(item, list):
            items = [part for part in item if not _is_remark(part)]
            shape.append(len(items))
            todo += items
        else:
            shape.append((type(item), item))
    return shape


def _is_remark(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _first_difference(theirs: ast.stmt, model: ast.stmt) -> tuple[ast.stmt | None, ast.stmt | None]:
    """The innermost statements that differ."""
    blocks = ("body", "orelse")
    heads = [
        [getattr(node, key, None) for key in node._fields if key not in (*blocks, *NOT_BEHAVIOUR)]
        for node in (theirs, model)
    ]
    if type(theirs) is type(model) and _shape(heads[0]) == _shape(heads[1]):
        for block in blocks:
            ours, given = (
                [n for n in getattr(node, block, []) if not _is_remark(n)]
                for node in (theirs, model)
            )
            for one, other in zip([*ours, None], [*given, None], strict=False):
                if _shape(one) != _shape(other):
                    if len(ours) != len(given):  # a line was taken out, or put in
                        is_moved = _shape(one) in map(_shape, given)
                        one = None if is_moved and len(ours) < len(given) else one
                        other = None if _shape(other) in map(_shape, ours) else other
                    return _first_difference(one, other) if one and other else (one, other)
    return theirs, model
