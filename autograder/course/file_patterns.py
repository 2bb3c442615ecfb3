"""Tell from its strings which data files some code may open."""

import ast
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import NamedTuple

PRIVATE_WORD = re.compile("hidden|secret", re.IGNORECASE)
PLACEHOLDER = re.compile(r"\{[^{}]*\}|%\d*[sdi]")


class Match(NamedTuple):
    """How closely a pattern names a file."""

    closeness: int = 0  # 2 if it spells the file's stem, and 1 if it spells a part of it
    letters: int = 0  # of the file's path that the pattern spells

    def beats(self, other: "Match") -> bool:
        """Return whether this is clearly the closer match. Of two vague ones, neither is."""
        if self.closeness == other.closeness < 2 and other.letters:
            return False
        return self > other


def patterns_in(code: ast.AST) -> set[str]:
    """Return the code's strings as glob patterns: f"data/case{n}.txt" gives data/case*.txt."""
    if isinstance(code, ast.Expr) and isinstance(code.value, ast.Constant):
        return set()  # a docstring
    pieces = _pieces(code)
    if pieces == [code]:
        return {pattern for child in ast.iter_child_nodes(code) for pattern in patterns_in(child)}
    text = "".join(piece if isinstance(piece, str) else "*" for piece in pieces)
    text = text.replace("\\", "/")
    # It may be typed input, or a command.
    names = text.splitlines() + [word for word in text.split() if "." in word or "/" in word]
    patterns = {name for name in names if name.strip("*/") and len(name) < 200}
    for piece in pieces:
        if not isinstance(piece, str):
            patterns |= patterns_in(piece)
    return patterns


def best_match(file: str, patterns: Iterable[str]) -> Match:
    """Return how closely any of the patterns names a file or one of its folders.

    The ending needn't fit, since code that names 1.in can find 1.out.
    """
    path = PurePosixPath(file)
    best = Match()
    for pattern in map(PurePosixPath, patterns):
        letters = _letters_matched(_without_ending(pattern), _without_ending(path))
        if letters is not None:
            if pattern.suffix == path.suffix:
                letters += len(path.suffix)
            best = max(best, Match(_closeness(pattern, path), letters))
        for folder in path.parents:
            best = max(best, Match(0, _letters_matched(pattern.parts, folder.parts) or 0))
    return best


def fits(file: str, patterns: Iterable[str]) -> bool:
    """Return whether one of the patterns fits a file's name, ending and all."""
    parts = PurePosixPath(file).parts
    return any(_letters_matched(PurePosixPath(pattern).parts, parts) for pattern in patterns)


def spells_out(file: str, patterns: Iterable[str]) -> bool:
    """Return whether a pattern asks for a private file: by its whole name, or like secret*.txt."""
    telling = []
    for pattern in patterns:
        path = PurePosixPath(pattern)
        if path.suffix and ("*" not in path.name or PRIVATE_WORD.search(pattern)):
            telling.append(pattern)
    return fits(file, telling)


def _closeness(pattern: PurePosixPath, path: PurePosixPath) -> int:
    if pattern.stem == path.stem:
        return 2
    return 1 if pattern.stem.strip("*") else 0


def _without_ending(path: PurePosixPath) -> list[str]:
    return [*path.parent.parts, path.stem]


def _letters_matched(pattern: Iterable[str], path: Iterable[str]) -> int | None:
    """Compare two paths from their ends, for as far as both go. Return None if they differ."""
    wanted = [part for part in pattern if part not in ("/", "..")]
    letters = 0
    for glob, part in zip(reversed(wanted), reversed(list(path)), strict=False):
        if not fnmatchcase(part, glob.replace("[", "[[]")):
            return None
        letters += len(re.findall(r"\w", glob))
    return letters


def _pieces(code: ast.AST) -> list[str | ast.AST]:
    """Split an expression that makes a path into its text and the parts that aren't known."""
    match code:
        case ast.Constant(value=str(text)):
            return [PLACEHOLDER.sub("*", text)]
        case ast.JoinedStr(values=parts):
            return _joined(parts, "")
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            return _joined([left, right], "")
        case ast.BinOp(left=left, op=ast.Div(), right=right):
            return _joined([left, right], "/")
        case ast.Call(func=ast.Attribute(attr="join", value=ast.Attribute(attr="path"))):
            return _joined(code.args, "/")
        case ast.Call(func=ast.Name(id="Path" | "join") | ast.Attribute(attr="Path")):
            return _joined(code.args, "/")
    return [code]


def _joined(parts: list[ast.expr], separator: str) -> list[str | ast.AST]:
    pieces: list[str | ast.AST] = []
    for part in parts:
        pieces += [*_pieces(part), separator]
    return pieces[:-1]
