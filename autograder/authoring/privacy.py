"""Which part of an assignment's own folder may go into the handout."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from autograder.authoring.template_stubs import bound_by
from autograder.course.data_files import PRIVATE
from autograder.course.markers import Definition
from autograder.course.settings import Settings
from autograder.course.text import decode_python, parse
from autograder.results.sheet import Result
from autograder.submission.selection import imported

Files = dict[str, bytes]
Line = tuple[str, int]

NOT_VISIBLE = re.compile(r"visibility\((?!(\w+=)?'visible'\))")
# The kit or pytest finds these by name, so they are needed though nothing mentions them.
FOUND_FILE = re.compile(r"(conftest|hints|game|replays|practice_.*|.*__init__)\.py|settings.toml")
FOUND_FUNCTION = re.compile(r"(?i)test|set_?up|tear_?down|pytest_|__")
ADDING = {"append", "extend", "insert", "add", "update"}
WORDS = [re.compile(r"\w+"), re.compile(r"[\w-]+\.\w+(?=[\"'])")]  # the second for files' names


@dataclass(frozen=True)
class Part:
    """A file, or a statement in one."""

    file: str
    names: tuple[str, ...]  # by which other code would use it
    lines: range | None = None


def file_of(test: Result) -> str:
    return test.name.partition("::")[0]


def public_part(files: Files, settings: Settings, tests: list[Result]) -> Files:
    """Leaves out private files, tests that aren't visible, and whatever only those use."""
    graded = {*settings.tests, *map(file_of, tests)}
    texts = {
        n: decode_python(files[n]).split("\n") for n in files if n[-3:] == ".py" or n in graded
    }
    hidden = {test.test for test in tests if not test.visible}
    cuts = [_whole(name) for name in files if _is_private(name, settings)]
    spare = [_whole(n) for n in files if n not in graded and not FOUND_FILE.fullmatch(n)]
    for name, lines in texts.items():
        body = parse("\n".join(lines), name).body if name.endswith(".py") else []
        for path, node in _statements(body, name):
            part = Part(name, _names(node, lines), _lines_of(node, lines))
            (cuts if path in hidden or _is_marked(node) else spare).append(part)
            hidden.discard(path)
    # A test that was inherited or generated has no lines of its own to cut.
    cuts += [_whole(test.partition("::")[0]) for test in hidden]
    while more := _orphans(spare, cuts, texts) or (settings.tests and _dependants(cuts, texts)):
        cuts += more
    public = {}
    for name, data in files.items():
        own = [cut.lines for cut in cuts if cut.file == name]
        if None not in own:
            public[name] = _without(texts[name], [c for c in own if c]).encode() if own else data
    return public


def _is_private(name: str, settings: Settings) -> bool:
    if name in settings.private:
        return True
    if name in settings.tests:  # secret_code_test.py is no secret if it tests secret_code.py
        for file in settings.files:
            name = name.replace(PurePosixPath(file).stem, "")
    return bool(PRIVATE.search(name))


def _whole(file: str) -> Part:
    """A whole file. Code names a data file by its own name, which comes first, or by a folder."""
    *folders, name = file.split("/")
    if name.endswith(".py"):
        return Part(file, (name.removesuffix(".py"),))
    return Part(file, ((WORDS[1].findall(name + "'") or [name])[0], *folders))


def _statements(body: list[ast.stmt], owner: str) -> Iterator[tuple[str, ast.stmt]]:
    """The statements of a module, its classes and their setUp, each with its id in pytest."""
    for node in body:
        path = f"{owner}::{node.name if isinstance(node, Definition) else ''}"
        yield path, node
        is_setup = re.search(r"(?i)::set_?up\w*$", path)
        if isinstance(node, ast.ClassDef) or (isinstance(node, ast.FunctionDef) and is_setup):
            yield from _statements(node.body, path)


def _names(node: ast.stmt, lines: list[str]) -> tuple[str, ...]:
    """The names that a statement defines. Empty if it must stay even when nothing uses it."""
    before = lines[node.lineno - 1].encode()[: node.col_offset]
    after = lines[(node.end_lineno or 0) - 1].encode()[node.end_col_offset :]
    if before.strip() or after.strip().startswith(b";"):  # it shares a line
        return ()
    if isinstance(node, Definition):
        code = ast.unparse(node)
        runs_anyway = FOUND_FUNCTION.match(node.name) or re.search(
            "autouse|def test|TestCase", code
        )
        return () if runs_anyway else (node.name,)
    if isinstance(node, ast.Import | ast.ImportFrom):
        return tuple(bound_by(alias) for alias in node.names if alias.name != "*")
    return names if all(names := _filled(node)) else ()


def _filled(node: ast.stmt) -> tuple[str, ...]:
    """The variables that a statement sets or adds to, if that is all that it does."""
    match node:
        case ast.Assign(targets=targets):
            stored = [each for target in targets for each in getattr(target, "elts", [target])]
            return tuple(getattr(each, "attr", "") or _variable(each) for each in stored)
        case ast.AnnAssign(target=target) | ast.AugAssign(target=target):
            return (_variable(target),)
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner, attr=how))) if how in ADDING:
            return (_variable(owner),)
        case ast.For() | ast.With() | ast.If():
            inner = [_filled(each) for each in (*node.body, *getattr(node, "orelse", []))]
            return tuple({name: None for names in inner for name in names}) if all(inner) else ()
    return ()


def _variable(node: ast.expr) -> str:
    """Its name in `cases`, `self.cases` or `cases[key]`. Empty for another's, such as sys.path."""
    match node:
        case ast.Name(id=name) | ast.Attribute(value=ast.Name(id="self" | "cls"), attr=name):
            return name
        case ast.Subscript(value=owner):
            return _variable(owner)
    return ""


def _is_marked(node: ast.stmt) -> bool:
    decorators = node.decorator_list if isinstance(node, Definition) else []
    return any(NOT_VISIBLE.search(ast.unparse(each)) for each in decorators)


def _lines_of(node: ast.stmt, lines: list[str]) -> range:
    """Counted from 0, with its decorators, and the comments above it and at its end."""
    start = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]) - 1
    while start and lines[start - 1].lstrip().startswith("#"):
        start -= 1
    end = node.end_lineno or node.lineno
    while end < len(lines) and re.match(rf"\s{{{node.col_offset + 1},}}#", lines[end]):
        end += 1
    return range(start, end)


def _covered(parts: list[Part], texts: dict[str, list[str]]) -> set[Line]:
    return {(p.file, n) for p in parts for n in p.lines or range(len(texts.get(p.file, [])))}


def _orphans(spare: list[Part], cuts: list[Part], texts: dict[str, list[str]]) -> list[Part]:
    """The parts that are named by what was cut, and by nothing that is left."""

    def words(lines: set[Line]) -> Counter[str]:
        text = "\n".join(texts[file][number] for file, number in lines)
        return Counter(word for pattern in WORDS for word in pattern.findall(text))

    cut = _covered(cuts, texts)
    named, left = words(cut), words(_covered(list(map(_whole, texts)), texts) - cut)

    def in_own_parts(part: Part, name: str) -> int:
        """A table may take several statements to fill, and those aren't uses of it."""
        filling = [p for p in spare if p.lines and (p.file, p.names) == (part.file, (name,))]
        return words(_covered([part, *filling], texts) - cut)[name]

    orphans = []
    for part in spare:
        if any(name in named for name in part.names) and part not in cuts:
            unused = [name for name in part.names if left[name] == in_own_parts(part, name)]
            needed = set(part.names if part.lines else part.names[:1]).difference(unused)
            if not needed and any(name in named for name in unused):
                orphans.append(part)
    return orphans


def _dependants(cuts: list[Part], texts: dict[str, list[str]]) -> list[Part]:
    """The files that can't run without one that is left out, such as a model answer."""
    gone, cut = {part.file: part.names[0] for part in cuts if not part.lines}, _covered(cuts, texts)
    found = []
    for name, lines in texts.items():
        text = "\n".join(line for n, line in enumerate(lines) if (name, n) not in cut)
        if {*imported(text), *WORDS[1].findall(text)}.intersection(gone.values()):
            found.append(_whole(name))
    return found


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
