"""Work out which code and data each test uses, so that tests can be cut with all that is theirs.

It works like a garbage collector. Files and statements are nodes, and names link them. Whatever
can be reached from the tests to cut, and from nothing that stays, is cut too.
"""

import ast
import copy
import re
from collections.abc import Collection, Iterable, Iterator

from autograder.course.file_patterns import best_match, spells_out
from autograder.course.source_index import first_line
from autograder.course.text import decode_python
from autograder.course.usage_nodes import Node, file_node, module_name, stated_visibility

Files = dict[str, bytes]

# pytest or the kit finds these by name, so they are needed though no code mentions them.
FOUND_FILE = re.compile(r"(.*/)?(conftest|__init__)\.py|practice_.*\.py")
KIT_MODULES = {"hints.py", "game.py", "replays.py", "for_staff.py"}
TABLES = (ast.List, ast.Tuple, ast.Set, ast.Dict)
IN_PLACE_OF_A_CUT = "pass  # only on Gradescope"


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
                is_whole = name in always_used or name in KIT_MODULES
                is_found = is_whole or name in test_files or FOUND_FILE.fullmatch(name)
                self.code[name] = file_node(name, content, bool(is_found), is_whole)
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
        the code that stays may name it.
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
                match = best_match(name, kept_patterns)
                if name in on_demand and not match.letters:
                    continue
                if not best_match(name, cut_patterns).beats(match):
                    result[name] = content
        return result

    def files_that_need(self, tests: Collection[str], withheld: set[str]) -> set[str]:
        """Return the files whose remaining code imports or names one of the withheld files."""
        modules = {module_name(name) for name in withheld if name.endswith(".py")}
        dependants = set()
        for node in self._kept(tests, withheld, ()):
            if node.imports & modules or any(spells_out(name, node.patterns) for name in withheld):
                dependants.add(node.file)
        return dependants

    def shared_data(self, tests: Collection[str], withheld: set[str]) -> list[str]:
        """Return the tables and data files that stay, although the code that is cut uses them."""
        kept = self._kept(tests, withheld, ())
        cut = {node for node in self.nodes if node not in kept}
        used = cut | self._reached_from(cut)
        shared = set()
        for node in used & kept:
            if _is_table(node.statement):
                shared |= {f"{name} in {node.file}" for name in node.defines}
        patterns = {pattern for node in used for pattern in node.patterns}
        data = self.without(tests, withheld).keys() - self.code.keys() - self.always_used
        return sorted(shared | {name for name in data if spells_out(name, patterns)})

    def _kept(
        self, tests: Collection[str], withheld: set[str], on_demand: Collection[str]
    ) -> set[Node]:
        """Return the nodes that stay."""
        cut = self._nodes_of_tests(tests)
        cut |= self._emptied_by(cut)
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
        marked = {node for node in self.nodes if stated_visibility(node) not in (None, *self.shown)}
        inherited = {node.test_id.rpartition("::")[2] for node in marked}
        for test in ids - {node.test_id for node in found}:
            file = test.partition("::")[0]
            # A test that was generated has no lines of its own to cut.
            if file in self.code and test.rpartition("::")[2] not in inherited:
                found.add(self.code[file])
        return found | marked

    def _emptied_by(self, cut: set[Node]) -> set[Node]:
        """Return the classes and files that lose their last test, and that nothing else uses."""
        mentioned = {name for node in self.nodes for name in node.variables | node.imports}
        emptied: set[Node] = set()
        for node in reversed(self.nodes):  # a class before its file
            if isinstance(node.statement, ast.ClassDef):
                name = node.statement.name
                # It may inherit tests from any other base.
                can_go = all(ast.unparse(b).endswith("TestCase") for b in node.statement.bases)
            else:
                name = module_name(node.file)
                can_go = node.statement is None and node.file in self.test_files
            tests = {child for child in node.children if _may_hold_tests(child)}
            if can_go and tests and tests <= cut | emptied and name not in mentioned:
                emptied.add(node)
        return emptied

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
                in_scope = other.file == node.file or module_name(other.file) in starred
                if other.statement and in_scope:
                    yield other


def _is_table(statement: ast.stmt | None) -> bool:
    """Return whether a statement assigns a list or the like, or is a function that returns one."""
    match statement:
        case ast.Assign(value=value) | ast.AnnAssign(value=value):
            return isinstance(value, TABLES)
        case ast.FunctionDef(body=[*_, ast.Return(value)]):
            return isinstance(value, TABLES)
    return False


def _may_hold_tests(node: Node) -> bool:
    if isinstance(node.statement, ast.ClassDef):
        return True
    return node.test_id.rpartition("::")[2].startswith("test")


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
    start = first_line(statement) - 1
    while start and lines[start - 1].lstrip().startswith("#"):
        start -= 1
    end = statement.end_lineno or statement.lineno
    inner_comment = re.compile(rf"\s{{{statement.col_offset + 1},}}#|\s*$")
    while end < len(lines) and inner_comment.match(lines[end]):
        end += 1
    return range(start, end)
