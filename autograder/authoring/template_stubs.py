"""Make a template out of a solution that has no markers.

It is built up from what is safe to show, and never by cutting from the solution: docstrings, the
first lines of functions and classes, and the names that the tests use.
"""

import ast
import builtins
import copy
import re
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field

from autograder.authoring.mentions import DOCTEST_EXAMPLE
from autograder.course.markers import unset, unwritten
from autograder.course.source_index import (
    Definition,
    Function,
    bound_name,
    is_main_guard,
    names_read,
)
from autograder.course.text import parse
from autograder.course.usage import Files
from autograder.errors import KitError

Import = ast.Import | ast.ImportFrom

MAIN_GUARD = 'if __name__ == "__main__":\n    '
LAST_DRAWING_CALLS = {"done", "exitonclick", "mainloop", "savefig", "show"}
WRITE_HERE = "# Write your program here."


def stub_files(solutions: dict[str, str], tests: list[str], other_templates: list[str]) -> Files:
    """Return a stub of each solution, with the names that tests and templates ask it for."""
    needed = {name for source in tests for name in _names_asked_for(source)}
    while True:  # one file's stub may import from another's
        stubs = {name: stubbed(parse(code, name), needed) for name, code in solutions.items()}
        templates = [parse(code, "a template") for code in (*stubs.values(), *other_templates)]
        imported = {name for tree in templates for name in _names_imported(tree)}
        if imported <= needed:
            return {name: stub.encode() for name, stub in stubs.items()}
        needed |= imported


def stubbed(solution: ast.Module, needed: set[str]) -> str:
    """Return the stub of one file. `needed` holds the names that other files ask it for."""
    statements = list(_unconditional(solution.body))
    own = {node.name for node in statements if isinstance(node, Definition)}
    writer = StubWriter(own, set(needed))
    while True:  # a stub's first lines may use names that need stubs too
        stubs = {node: writer.stub(node) for node in statements}
        evaluated, defaults = _names_looked_up(ast.parse("\n".join(stubs.values())))
        if evaluated <= writer.evaluated and defaults <= writer.needed:
            break
        writer.evaluated |= evaluated
        writer.needed |= evaluated | defaults

    imports = _join("\n", [stubs[node] for node in statements if isinstance(node, Import)])
    others = {node: stub for node, stub in stubs.items() if not isinstance(node, Import)}
    opening = _join("\n\n", [docstring_of(solution), imports])
    return _join("\n\n\n", [opening, _laid_out(others, "\n\n\n"), _program(solution, own)]) + "\n"


def is_script(solution: ast.Module) -> bool:
    """Return whether a file prints, asks for input or draws as soon as it is imported."""
    if any(map(is_main_guard, solution.body)):
        return False
    top_level = [node for node in solution.body if not isinstance(node, Definition)]
    if any(_names_in(node) & {"input", "print", "sys"} for node in top_level):
        return True
    if not uses_drawing(solution):
        return False
    own = {node.name for node in solution.body if isinstance(node, Definition)}
    words = {word for node in top_level for word in re.findall(r"\w+", ast.unparse(node))}
    return not own or bool(words & (own | LAST_DRAWING_CALLS))


def uses_drawing(solution: ast.Module) -> bool:
    """Return whether a file imports turtle or matplotlib."""
    imports = [ast.unparse(node) for node in ast.walk(solution) if isinstance(node, Import)]
    return any(re.search(r"\b(turtle|matplotlib)\b", line) for line in imports)


def docstring_of(node: Definition | ast.Module) -> str:
    """Return the source of a docstring, without indentation, or "" if there is none."""
    text = ast.get_docstring(node)
    if not text:
        return ""
    if text.startswith(">>>"):
        text = "\n" + text  # or its answer wouldn't line up with it
    if "\n" in text:
        text += "\n"
    return ast.unparse(ast.Module([ast.Expr(ast.Constant(text))], []))


@dataclass
class StubWriter:
    """Writes what a template has in place of each statement of the solution."""

    own: set[str]  # the solution's functions and classes
    needed: set[str]  # the names that must exist
    evaluated: set[str] = field(default_factory=set)  # those that need their values to import it

    def stub(self, node: ast.stmt) -> str:
        """Return the stub of a statement, or "" if the template does without it."""
        if isinstance(node, Import):
            return self._import(node)
        if isinstance(node, ast.Assign | ast.AnnAssign):
            return self._assignment(node)
        if isinstance(node, Definition):
            is_private = node.name.startswith("_") and not node.name.endswith("__")
            if node.name in self.needed or not is_private:
                return self._definition(node)
        if type(node).__name__ == "TypeAlias":  # new in Python 3.12
            return ast.unparse(node)
        return ""

    def _import(self, node: Import) -> str:
        if isinstance(node, ast.ImportFrom) and node.module == "__future__":
            return ast.unparse(node)
        wanted = set(self.needed)
        if self.evaluated - self.own - set(dir(builtins)):
            wanted.add("*")
        kept = copy.copy(node)
        kept.names = [alias for alias in node.names if bound_name(alias) in wanted]
        return ast.unparse(kept) if kept.names else ""

    def _assignment(self, node: ast.Assign | ast.AnnAssign) -> str:
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        names: set[str] = set()
        for target in targets:
            if not isinstance(target, ast.Subscript | ast.Attribute):
                names |= _names_in(target)
        if names & self.evaluated:
            return ast.unparse(node)
        return "\n".join(map(unset, sorted(names & self.needed)))

    def _definition(self, node: Definition) -> str:
        header = copy.deepcopy(node)
        # A decorator that the solution defines is part of the answer, and its stub would raise.
        header.decorator_list = [d for d in node.decorator_list if not _names_in(d) & self.own]
        header.body = [ast.Pass()]
        if isinstance(node, ast.ClassDef):
            body = _join("\n\n", [docstring_of(node), self._members(node)]) or "pass"
        else:
            self._drop_own_defaults(header)
            body = _join("\n", [docstring_of(node), unwritten(node.name)])
        first_lines = ast.unparse(header).strip().removesuffix("    pass")
        return first_lines + textwrap.indent(body, "    ")

    def _members(self, node: ast.ClassDef) -> str:
        bases = [ast.unparse(base) for base in node.bases]
        is_record = node.decorator_list or any(re.search("NamedTuple|TypedDict", b) for b in bases)
        stubs: dict[ast.stmt, str] = {}
        for member in node.body:
            if is_record and isinstance(member, ast.AnnAssign):
                stubs[member] = ast.unparse(member)  # a record's fields are its parameters
            else:
                stubs[member] = self.stub(member)
        return _laid_out(stubs, "\n\n")

    def _drop_own_defaults(self, header: ast.AST) -> None:
        """Put None for a default such as Colour.RED, which needs code that the template lacks."""
        for node in ast.walk(header):
            if not isinstance(node, ast.arguments):
                continue
            for defaults in (node.defaults, node.kw_defaults):
                for index, default in enumerate(defaults):
                    if default and _names_in(default) & self.own:
                        defaults[index] = ast.Constant(None)


def _names_asked_for(test: str) -> set[str]:
    """Return the names that a test file may look up in a module that it imports."""
    try:
        tree = parse(test, "")
    except KitError:  # it is a doctest file
        return set(re.findall(r"\w+", " ".join(DOCTEST_EXAMPLE.findall(test))))
    names = _names_imported(tree)
    if "*" in names:
        names |= _names_in(tree)
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            names.add(node.attr)
        elif isinstance(node, ast.Call) and re.search("patch|attr", ast.unparse(node.func)):
            names.update(re.findall(r"\w+", " ".join(map(ast.unparse, node.args[:2]))))
    return names


def _names_imported(tree: ast.Module) -> set[str]:
    """Return the names that a file imports from modules outside the standard library."""
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module not in sys.stdlib_module_names:
            names |= {alias.name for alias in node.names}
    return names


def _names_in(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _unconditional(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Yield the top-level statements, with those under `if`, `try` and `with`."""
    for node in body:
        if isinstance(node, ast.If | ast.Try | ast.With) and not is_main_guard(node):
            yield from _unconditional(node.body)
        else:
            yield node


def _names_looked_up(template: ast.Module) -> tuple[set[str], set[str]]:
    """Return the names that importing a template reads: those that must work, and defaults."""
    default_values: list[ast.expr | None] = []
    for node in ast.walk(template):
        if isinstance(node, Function):
            node.body = []
            default_values += [*node.args.defaults, *node.args.kw_defaults]
    read = names_read(ast.walk(template))
    evaluated = {name.id for name in read if name not in default_values}
    defaults = {name.id for name in read if name in default_values}
    return evaluated, defaults


def _laid_out(stubs: dict[ast.stmt, str], round_definitions: str) -> str:
    """Join stubs, each once. Definitions stand apart, and other statements together."""
    is_definition = {stub: isinstance(node, Definition) for node, stub in stubs.items() if stub}
    text = ""
    previous = ""
    for stub in is_definition:
        if previous:
            stands_apart = is_definition[previous] or is_definition[stub]
            text += round_definitions if stands_apart else "\n"
        text += stub
        previous = stub
    return text


def _join(separator: str, parts: list[str]) -> str:
    return separator.join(part for part in parts if part)


def _program(solution: ast.Module, own: set[str]) -> str:
    """Return the end of the template, if the solution can be run as a program."""
    for node in solution.body:
        steps = node.body if isinstance(node, ast.If) and is_main_guard(node) else [node]
        call = re.fullmatch(r"([^\W_]\w*)\(\)", ast.unparse(steps[0]))
        if len(steps) == 1 and call and call[1] in own:
            return MAIN_GUARD + call[0]
        if is_main_guard(node) and "doctest" not in ast.unparse(node):
            return f"{MAIN_GUARD}pass  {WRITE_HERE}"
    if not own:
        return WRITE_HERE
    top_level = [node for node in solution.body if not isinstance(node, Definition)]
    asks = any("input" in _names_in(node) for node in top_level)
    if asks or (uses_drawing(solution) and is_script(solution)):
        return f"{MAIN_GUARD}pass  {WRITE_HERE}"
    return ""
