"""Which part of an assignment's own folder may go into the handout."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from autograder.course.settings import Settings
from autograder.course.text import decode, parse
from autograder.results.sheet import Result

Files = dict[str, bytes]
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef

PRIVATE = re.compile(
    "hidden|secret", re.IGNORECASE
)  # in the name of a file that students never get
NOT_VISIBLE = re.compile(r"visibility\((?!(\w+=)?'visible'\))")
# The kit or pytest finds these by name, so they are needed though no file mentions them.
FOUND_BY_NAME = re.compile(
    r"(?i)test|.*test$|settings$|hints$|game$|replays$|practice_|set_?up|tear|__"
)


@dataclass(frozen=True)
class Part:
    """A file, or a statement in one."""

    file: str
    names: frozenset[str]  # by which other code would use it
    lines: range | None = None


def file_of(test: Result) -> str:
    return test.name.partition("::")[0]


def public_part(files: Files, settings: Settings, tests: list[Result]) -> Files:
    """Leaves out private files, tests that aren't visible, and whatever only those use."""
    code = {name: decode(data).split("\n") for name, data in files.items() if name.endswith(".py")}
    hidden = {test.test for test in tests if not test.visible}
    cuts = [_whole(name) for name in files if _is_private(name, settings)]
    spare = [_whole(name) for name in files if name not in settings.tests]
    for name, lines in code.items():
        for path, node in _statements(parse("\n".join(lines), name).body, name):
            part = Part(name, _names(node), _lines_of(node, lines))
            (cuts if path in hidden or _is_marked(node) else spare).append(part)
            hidden.discard(path)
    # A test that was inherited or generated has no lines of its own to cut.
    cuts += [_whole(test.partition("::")[0]) for test in hidden]
    spare = [p for p in spare if p.names and not any(map(FOUND_BY_NAME.match, p.names))]
    words = {name: [Counter(re.findall(r"\w+", line)) for line in code[name]] for name in code}
    for name in set(settings.tests) & set(files) - set(code):
        words[name] = [Counter(re.findall(r"\w+", decode(files[name])))]
    while more := _orphans(spare, cuts, words):
        cuts += more
    public = {}
    for name, data in files.items():
        own = [cut.lines for cut in cuts if cut.file == name]
        if None not in own:
            public[name] = _without(code[name], [c for c in own if c]).encode() if own else data
        elif name in settings.tests:
            public[name] = b""  # the settings list it
    return public


def _is_private(name: str, settings: Settings) -> bool:
    if name in settings.tests:  # secret_code_test.py is no secret if it tests secret_code.py
        for file in settings.files:
            name = name.replace(PurePosixPath(file).stem, "")
    return bool(PRIVATE.search(name))


def _whole(file: str) -> Part:
    return Part(file, frozenset(re.findall(r"\w+", PurePosixPath(file).stem)))


def _statements(body: list[ast.stmt], owner: str) -> Iterator[tuple[str, ast.stmt]]:
    """Those of a module and its classes, each with its id as pytest would write it."""
    for node in body:
        path = f"{owner}::{node.name if isinstance(node, Definition) else ''}"
        yield path, node
        if isinstance(node, ast.ClassDef):
            yield from _statements(node.body, path)


def _names(node: ast.stmt) -> frozenset[str]:
    if isinstance(node, Definition):
        found_by_pytest = any("autouse" in ast.unparse(d) for d in node.decorator_list)
        holds_tests = isinstance(node, ast.ClassDef) and "def test" in ast.unparse(node)
        return frozenset([] if found_by_pytest or holds_tests else [node.name])
    if isinstance(node, ast.Import | ast.ImportFrom):
        names = [alias.asname or alias.name.partition(".")[0] for alias in node.names]
        return frozenset([] if "*" in names else names)
    if isinstance(node, ast.Assign | ast.AnnAssign):
        inside = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
        return frozenset(each.id for each in inside if isinstance(each.ctx, ast.Store))
    return frozenset()


def _is_marked(node: ast.stmt) -> bool:
    decorators = node.decorator_list if isinstance(node, Definition) else []
    return any(NOT_VISIBLE.search(ast.unparse(each)) for each in decorators)


def _lines_of(node: ast.stmt, lines: list[str]) -> range:
    """Counted from 0, with the decorators and comments above it."""
    start = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]) - 1
    while start and lines[start - 1].lstrip().startswith("#"):
        start -= 1
    end = node.end_lineno or node.lineno
    while end < len(lines) and re.match(rf"\s{{{node.col_offset + 1},}}#", lines[end]):
        end += 1
    return range(start, end)


def _orphans(
    spare: list[Part], cuts: list[Part], words: dict[str, list[Counter[str]]]
) -> list[Part]:
    """The parts that are named by what was cut, and by nothing that is left."""

    def lines(part: Part) -> set[tuple[str, int]]:
        return {(part.file, n) for n in part.lines or range(len(words.get(part.file, [])))}

    def count(places: set[tuple[str, int]]) -> Counter[str]:
        found: Counter[str] = Counter()
        for file, number in places:
            found.update(words[file][number])
        return found

    cut = {line for part in cuts for line in lines(part)}
    named = count(cut)
    left = count({(file, n) for file in words for n in range(len(words[file]))} - cut)
    orphans = []
    for part in spare:
        if part not in cuts and part.names <= named.keys():
            itself = count(lines(part) - cut)
            unused = [left[name] == itself[name] for name in part.names]
            # A file's name needs all its words, but a statement may be used by any of its names.
            if all(unused) if part.lines else any(unused):
                orphans.append(part)
    return orphans


def _without(lines: list[str], cuts: list[range]) -> str:
    """Each cut leaves `pass`, as it may have been all that a class held."""
    kept = []
    for number, line in enumerate(lines):
        around = [cut for cut in cuts if number in cut]
        if not around:
            kept.append(line)
        elif all(number == cut.start for cut in around):
            first = next(x for x in lines[number:] if not x.lstrip().startswith("#"))
            kept.append(first[: len(first) - len(first.lstrip())] + "pass  # only on Gradescope")
    return "\n".join(kept)
