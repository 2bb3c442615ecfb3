"""Work out which code and data each test uses, so that tests can be cut with all that is theirs.

It works like a garbage collector. Files and statements are nodes, and names link them. Whatever
can be reached from the tests to cut, and from nothing that stays, is cut too.
"""

import ast
import copy
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from autograder.course.file_patterns import best_match, patterns_in, spells_out
from autograder.course.source_index import Definition
from autograder.course.text import decode, decode_python, parse

Files = dict[str, bytes]

# pytest or the kit finds these by name, so they are needed though no code mentions them.
FOUND_FILE = re.compile(r"(.*/)?(conftest|__init__)\.py|practice_.*\.py|settings\.toml")
FOUND_FUNCTION = re.compile(r"test|set_?up|tear_?down|pytest_|__", re.IGNORECASE)
KIT_MODULES = {"hints.py", "game.py", "replays.py", "for_staff.py"}
ADDING_METHODS = {"append", "extend", "insert", "add", "update"}
IN_PLACE_OF_A_CUT = "pass  # only on Gradescope"


@dataclass(eq=False)
class Node:
    """A Python or doctest file, a statement in one, or one name of an import statement."""

    file: str
    statement: ast.stmt | None = None  # None for a whole file
    test_id: str = ""  # as pytest would name it
    defines: set[str] = field(default_factory=set)  # empty if it runs whether used or not
    variables: set[str] = field(default_factory=set)  # the names that it uses in its own file
    attributes: set[str] = field(default_factory=set)  # those that may be in any file
    imports: set[str] = field(default_factory=set)  # the words of its import statements
    patterns: set[str] = field(default_factory=set)  # for the names of the files that it may use
    children: list["Node"] = field(default_factory=list)

    def walk(self) -> Iterator["Node"]:
        """Yield this node and all that are inside it."""
        yield self
        for child in self.children:
            yield from child.walk()


class UsageGraph:
    """The files of an assignment's folder, and what uses what."""

    def __init__(self, files: Files, test_files: set[str], always_used: Collection[str]) -> None:
        self.shown: Collection[str] = ["visible"]  # any other @visibility cuts a test
        self.files = files
        self.test_files = test_files
        self.always_used = {*always_used, "settings.toml"}
        self.code: dict[str, Node] = {}
        for name, content in files.items():
            if name.endswith(".py") or name in test_files:
                is_found = name in test_files or name in always_used or FOUND_FILE.fullmatch(name)
                is_whole = name in always_used or name in KIT_MODULES
                self.code[name] = _file_node(name, content, bool(is_found), is_whole)
        self.nodes = [node for file in self.code.values() for node in file.walk()]
        self.definitions: dict[str, list[Node]] = {}
        for node in self.nodes:
            for name in node.defines:
                self.definitions.setdefault(name, []).append(node)

    def without(
        self, tests: Collection[str], withheld: set[str], on_demand: Collection[str] = ()
    ) -> Files:
        """Return the files less some tests, some files, and whatever only those use.

        Tests whose decorator hides them are always cut. A file of `on_demand` stays only if
        the code that stays names it.
        """
        kept = self._kept(tests, withheld, on_demand)
        kept_patterns = {pattern for node in kept for pattern in node.patterns}
        cut_patterns = {p for node in self.nodes if node not in kept for p in node.patterns}
        result = {}
        for name, content in self.files.items():
            if name in self.code:
                if self.code[name] in kept:
                    result[name] = _source_with_only(kept, self.code[name], content)
            elif name in withheld:
                continue
            elif name in self.always_used:
                result[name] = content
            else:
                if name in on_demand and not spells_out(name, kept_patterns):
                    continue
                if not best_match(name, cut_patterns).beats(best_match(name, kept_patterns)):
                    result[name] = content
        return result

    def files_that_need(self, tests: Collection[str], withheld: set[str]) -> set[str]:
        """Return the files whose remaining code imports or names one of the withheld files."""
        modules = {_module_name(name) for name in withheld if name.endswith(".py")}
        dependants = set()
        for node in self._kept(tests, withheld, ()):
            if node.imports & modules or any(spells_out(name, node.patterns) for name in withheld):
                dependants.add(node.file)
        return dependants

    def _kept(
        self, tests: Collection[str], withheld: set[str], on_demand: Collection[str]
    ) -> set[Node]:
        """Return the nodes that stay."""
        cut = self._nodes_of_tests(tests)
        cut |= {file for name, file in self.code.items() if name in withheld}
        optional = self._reached_from(cut)
        optional |= {file for name, file in self.code.items() if name in on_demand}
        blocked = {inner for node in cut for inner in node.walk()}

        reached: set[Node] = set()
        waiting = [file for file in self.code.values() if file not in optional]
        while waiting:
            node = waiting.pop()
            if node not in reached and node not in blocked:
                reached.add(node)
                waiting += [child for child in node.children if child not in optional]
                waiting += self._used_by(node)
        gone = {inner for node in self.nodes if node not in reached for inner in node.walk()}
        return reached - gone

    def _nodes_of_tests(self, tests: Collection[str]) -> set[Node]:
        """Return the nodes of these tests, and of those whose decorator hides them."""
        ids = {test.partition("[")[0] for test in tests}
        found = {node for node in self.nodes if node.test_id in ids}
        marked = {
            node for node in self.nodes if _stated_visibility(node) not in (None, *self.shown)
        }
        inherited = {node.test_id.rpartition("::")[2] for node in marked}
        for test in ids - {node.test_id for node in found}:
            file = test.partition("::")[0]
            # A test that was generated has no lines of its own to cut.
            if file in self.code and test.rpartition("::")[2] not in inherited:
                found.add(self.code[file])
        return found | marked

    def _reached_from(self, start: Iterable[Node]) -> set[Node]:
        """Return all that these nodes use, however indirectly."""
        reached: set[Node] = set()
        waiting = list(start)
        while waiting:
            used = {each for inner in waiting.pop().walk() for each in self._used_by(inner)}
            waiting += used - reached
            reached |= used
        return reached

    def _used_by(self, node: Node) -> Iterator[Node]:
        """Yield the nodes that define a name which this one uses."""
        for name in node.attributes | node.imports:
            yield from self.definitions.get(name, [])
        starred = self.code[node.file].variables
        for name in node.variables:
            for other in self.definitions.get(name, []):
                in_scope = other.file == node.file or _module_name(other.file) in starred
                if other.statement and in_scope:
                    yield other


def _module_name(file: str) -> str:
    path = PurePosixPath(file)
    return path.parent.name if path.stem == "__init__" else path.stem


def _file_node(name: str, content: bytes, is_found: bool, is_whole: bool) -> Node:
    """Return the node of a file. Its `variables` are the modules that it imports * from."""
    node = Node(name)
    if not name.endswith(".py"):
        text = decode(content)
        node.attributes = set(re.findall(r"\w+", text))
        node.imports = set(re.findall(r"(?:from|import) +(\w+)", text))
        node.patterns = set(re.findall(r"[\w./*-]+", text))
        return node
    if not is_found and name not in KIT_MODULES:
        node.defines = {_module_name(name)}
    source = decode_python(content)
    tree = parse(source, name)
    for statement in ast.walk(tree):
        if isinstance(statement, ast.ImportFrom) and statement.names[0].name == "*":
            node.variables.update((statement.module or "").split("."))
    node.children = list(_statement_nodes(tree.body, name, name, source.split("\n")))
    if is_whole:
        for inner in list(node.walk())[1:]:
            inner.defines = set()
    return node


def _statement_nodes(
    body: list[ast.stmt], file: str, owner: str, lines: list[str]
) -> Iterator[Node]:
    """Yield a node for each statement. A class and its setUp have nodes inside them."""
    for statement in body:
        has_own_lines = not _shares_a_line(statement, lines)
        if isinstance(statement, ast.Import | ast.ImportFrom) and has_own_lines:
            for alias in statement.names:
                node = Node(file, statement, imports=_imported(statement, [alias]))
                if alias.name != "*":
                    node.defines = {alias.asname or alias.name.partition(".")[0]}
                yield node
            continue
        node = Node(file, statement)
        if has_own_lines:
            node.defines = _names_defined(statement)
        header: ast.stmt = statement
        if isinstance(statement, Definition):
            node.test_id = f"{owner}::{statement.name}"
            is_setup = re.match("set_?up", statement.name, re.IGNORECASE)
            if isinstance(statement, ast.ClassDef) or is_setup:
                node.children = list(_statement_nodes(statement.body, file, node.test_id, lines))
                header = copy.copy(statement)
                header.body = []
        _note_uses(node, header)
        yield node


def _note_uses(node: Node, code: ast.stmt) -> None:
    """Fill in the names and the files that a node's code uses."""
    assigned = set()
    for each in ast.walk(code):
        if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store):
            assigned.add(each.id)
        elif isinstance(each, ast.Name):
            node.variables.add(each.id)
        elif isinstance(each, ast.Attribute):
            node.attributes.add(each.attr)
        elif isinstance(each, ast.arg):
            node.attributes.add(each.arg)  # it may ask for a fixture
        elif isinstance(each, ast.Global):
            node.attributes.update(each.names)
        elif isinstance(each, ast.Import | ast.ImportFrom):
            node.imports |= _imported(each, each.names)
        elif isinstance(each, ast.Constant) and isinstance(each.value, str):
            # getattr, mock.patch and subprocess take names as text.
            node.attributes.update(re.findall(r"(\w+)\.py\b", each.value))
            if re.fullmatch(r"[\w.]+", each.value):
                node.attributes.update(each.value.split("."))
    if isinstance(code, ast.FunctionDef | ast.AsyncFunctionDef):
        outside = [*code.decorator_list, code.args]
        in_header = {n.id for part in outside for n in ast.walk(part) if isinstance(n, ast.Name)}
        node.variables -= assigned - in_header  # its local variables
    node.patterns = patterns_in(code)


def _imported(statement: ast.Import | ast.ImportFrom, aliases: list[ast.alias]) -> set[str]:
    """Return every word of the dotted names that an import statement asks for."""
    dotted = [alias.name for alias in aliases]
    if isinstance(statement, ast.ImportFrom) and statement.module:
        dotted.append(statement.module)
    return {word for name in dotted for word in name.split(".")}


def _shares_a_line(statement: ast.stmt, lines: list[str]) -> bool:
    # The parser counts columns in bytes.
    before = lines[statement.lineno - 1].encode()[: statement.col_offset]
    after = lines[(statement.end_lineno or 0) - 1].encode()[statement.end_col_offset :]
    return bool(before.strip()) or after.strip().startswith(b";")


def _names_defined(statement: ast.stmt) -> set[str]:
    """Return the names that a statement defines, or none if it matters even when unused."""
    if isinstance(statement, Definition):
        if FOUND_FUNCTION.match(statement.name):
            return set()
        code = ast.unparse(statement)
        if re.search("autouse|def test|TestCase", code):
            return set()
        return {statement.name, *re.findall(r"fixture\(.*\bname='(\w+)'", code)}
    names = _variables_filled(statement)
    return set() if "" in names else names


def _variables_filled(statement: ast.stmt) -> set[str]:
    """Return the variables that a statement sets or adds to, with "" if it does anything else."""
    match statement:
        case ast.Assign(targets=targets):
            stored = [each for target in targets for each in getattr(target, "elts", [target])]
            return {getattr(each, "attr", "") or _variable(each) for each in stored}
        case ast.AnnAssign(target=target) | ast.AugAssign(target=target):
            return {_variable(target)}
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner, attr=method))):
            return {_variable(owner) if method in ADDING_METHODS else ""}
        case ast.For() | ast.With() | ast.If():
            inside = [*statement.body, *getattr(statement, "orelse", [])]
            return {name for each in inside for name in _variables_filled(each)}
    return {""}


def _variable(target: ast.expr) -> str:
    """Return "cases" for `cases`, `self.cases` or `cases[key]`, and "" for `sys.path`."""
    match target:
        case ast.Name(id=name) | ast.Attribute(value=ast.Name(id="self" | "cls"), attr=name):
            return name
        case ast.Subscript(value=owner):
            return _variable(owner)
    return ""


def _stated_visibility(node: Node) -> str | None:
    """Return the word in a definition's @visibility decorator, if it has one."""
    for decorator in getattr(node.statement, "decorator_list", []):
        stated = re.search(r"visibility\((?:\w+=)?'(\w+)'\)", ast.unparse(decorator))
        if stated:
            return stated[1]
    return None


def _source_with_only(kept: set[Node], file: Node, content: bytes) -> bytes:
    """Return a file's source with all other statements blanked. Lines keep their numbers."""
    gone = list(_outermost_missing(file, kept))
    if not gone:
        return content
    original = decode_python(content).split("\n")
    lines = list(original)
    for node in gone:
        assert node.statement
        for number in _lines_of(node.statement, original):
            lines[number] = ""
        # Something must stand there, as it may have been all that a class held.
        replacement = IN_PLACE_OF_A_CUT
        if isinstance(node.statement, ast.Import | ast.ImportFrom):
            names = [n for n in file.walk() if n.statement is node.statement]
            rest = copy.copy(node.statement)
            rest.names = [a for a, n in zip(rest.names, names, strict=True) if n in kept]
            if rest.names:
                replacement = ast.unparse(rest)
        first = original[node.statement.lineno - 1]
        lines[node.statement.lineno - 1] = first[: -len(first.lstrip())] + replacement
    return "\n".join(lines).encode()


def _outermost_missing(node: Node, kept: set[Node]) -> Iterator[Node]:
    for child in node.children:
        if child in kept:
            yield from _outermost_missing(child, kept)
        else:
            yield child


def _lines_of(statement: ast.stmt, lines: list[str]) -> range:
    """Return a statement's lines, from 0, with its decorators and the comments above and in it."""
    decorators = getattr(statement, "decorator_list", [])
    start = min(each.lineno for each in [statement, *decorators]) - 1
    while start and lines[start - 1].lstrip().startswith("#"):
        start -= 1
    end = statement.end_lineno or statement.lineno
    inner_comment = re.compile(rf"\s{{{statement.col_offset + 1},}}#|\s*$")
    while end < len(lines) and inner_comment.match(lines[end]):
        end += 1
    return range(start, end)
