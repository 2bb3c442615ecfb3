"""Read source that may not compile. Only short, shallow excerpts ever reach Python's parser."""

import ast
import re
import warnings
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

MAX_EXCERPT = 400
MAX_DEPTH = 6
MAX_F_STRING = 2000
OPENING = re.compile(r"""#.*|(?:\b([a-zA-Z]{1,2}))?("{3}|'{3}|"|')""")
REST = {
    quote: re.compile(
        rf"(?:\\.|(?!{quote})[^\\])*({quote})?"
        if len(quote) == 3
        else rf"(?:\\.|[^\\\n{quote}])*({quote})?",
        re.DOTALL,
    )
    for quote in ('"', "'", '"""', "'''")
}
# What must stand before a statement that starts with one of these words.
LEAD_INS = {"elif": "if x: pass", "else": "if x: pass", "except": "try: pass", "finally": "try: x"}


class Scan(NamedTuple):
    masked: str  # as long as the source, with _ for text in quotes and spaces for comments
    newer: list[tuple[int, int]]  # where there are f-strings that need Python 3.12


class Statement(NamedTuple):
    line: int
    text: str  # without its indent and its last comment
    masked: str
    indent: str


@lru_cache(maxsize=16)
def scan(source: str) -> Scan:
    """The same on every Python, unlike the tokenize module."""
    parts, newer, at = [], [], 0
    while found := OPENING.search(source, at):
        parts.append(source[at : found.start()])
        if not (quote := found[2]):
            parts.append(" " * len(found[0]))
            at = found.end()
            continue
        at, closed = _plain_end(source, found)
        if _has_fields(found):
            end, is_new = _f_string_end(source, found, found.end() + MAX_F_STRING, 0)
            if end and (is_new or end != at):
                newer.append((found.start(), end))
                at, closed = end, True
        parts.append(found[0] + "_" * (at - found.end() - closed * len(quote)) + quote * closed)
    return Scan("".join(parts) + source[at:], newer)


@lru_cache(maxsize=16)
def statements(source: str) -> list[Statement]:
    """Python's logical lines. After a bracket that is never closed, each line stands alone."""
    masked = scan(source).masked
    spans: list[tuple[int, int]] = []
    pending: list[tuple[int, int]] = []
    depth = 0
    for row in re.finditer(r".+", masked):
        pending.append(row.span())
        depth += sum(map(row[0].count, "([{")) - sum(map(row[0].count, ")]}"))
        if depth <= 0 and not row[0].endswith("\\"):
            spans.append((pending[0][0], row.end()))
            pending, depth = [], 0
    found, line, counted = [], 1, 0
    for start, end in spans + pending:
        if code := masked[start:end].strip(" \t\f\n"):
            first = masked.index(code[0], start)
            line, counted = line + source.count("\n", counted, first), first
            text = source[first : first + len(code)]
            found.append(Statement(line, text, code, source[start:first]))
    return found


def statement_at(source: str, line: int) -> Statement:
    """The one that the line is part of. It is empty if there is none."""
    for statement in statements(source):
        if statement.line <= line <= statement.line + statement.text.count("\n"):
            return statement
    return Statement(line, "", "", "")


def first_call(source: str, name: str) -> int:
    """The first line that calls a function of this name, or 0."""
    found = name in source and re.search(rf"(?<!def )\b{name} *\(", scan(source).masked)
    return source.count("\n", 0, found.start()) + 1 if found else 0


def compiles(text: str) -> bool:
    return parsed(text) is not None


def parsed(text: str) -> ast.AST | None:
    """A tree that holds one statement, or None unless that surely compiles in some context."""
    masked = scan(text).masked.rstrip() if len(text) <= MAX_EXCERPT else ""
    depth = max(accumulate((c in "([{") - (c in ")]}") for c in text), default=0)
    if (
        not masked
        or depth > MAX_DEPTH
        or len(re.findall(r"lambda|\belse\b|\*\*", text)) > MAX_DEPTH
    ):
        return None
    word = re.split(r"\W", masked, maxsplit=1)[0]
    lines = [LEAD_INS.get(word, "pass"), text, " pass" * masked.endswith(":")]
    lines += ["finally: pass"] * (word == "try")
    for head, indent in [("", ""), ("def _():\n while x:\n", "  ")]:
        program = head + "".join(f"{indent}{line}\n" for line in lines)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                compile(program, "<excerpt>", "exec", dont_inherit=True)
                return ast.parse(program)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return None


def _has_fields(opening: re.Match[str]) -> bool:
    return (opening[1] or "").lower().strip("r") in ("f", "t")


def _plain_end(source: str, opening: re.Match[str]) -> tuple[int, bool]:
    """Where a string ends by the rules before Python 3.12, and whether a quote ends it."""
    rest = REST[opening[2]].match(source, opening.end())
    assert rest
    return rest.end(), bool(rest[1])


def _f_string_end(source: str, opening: re.Match[str], limit: int, level: int) -> tuple[int, bool]:
    """Where it ends by Python 3.12's rules, or 0. Also whether its braces hold anything new."""
    quote, at, is_new = opening[2], opening.end(), False
    opened: list[str] = []  # brackets, and ":" for a format such as {x:>5}
    while at < min(limit, len(source)) and level < MAX_DEPTH:
        sign = source[at]
        if not opened or opened[-1] == ":":
            if source.startswith(quote, at) or (sign == "\n" and len(quote) == 1):
                return (0 if opened or sign == "\n" else at + len(quote)), is_new
            escaped = sign == "\\" and source[at + 1 : at + 2] not in "{}"
            if escaped or (not opened and source.startswith("{{", at)):
                at += 1
            elif sign in "{}":
                opened = [*opened, sign] if sign == "{" else opened[:-1]
        elif inner := OPENING.match(source, at):
            end = old_end = _plain_end(source, inner)[0] if inner[2] else inner.end()
            if _has_fields(inner):
                end, inner_is_new = _f_string_end(source, inner, limit, level + 1)
                is_new |= inner_is_new or end != old_end
            if not end or (inner[2] and not source.endswith(inner[2], inner.end(), end)):
                break
            is_new |= not inner[2] or "\\" in source[at:end]
            at = end - 1
        elif sign in "([{":
            opened.append(sign)
        elif sign in ")]}":
            if opened.pop() + sign not in ("()", "[]", "{}"):
                break
        elif sign == ":" and opened[-1] == "{" and set(opened[:-1]) <= {":"}:
            opened[-1] = ":"
        at += 1
    return 0, False
