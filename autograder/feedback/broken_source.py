"""Cut source that may not compile into statements, and try single statements on the parser."""

import ast
import re
import warnings
from functools import lru_cache
from typing import NamedTuple

from autograder.course.source_scan import scan

# Deep nesting can crash Python's parser, so only short, shallow excerpts reach it.
MAX_EXCERPT = 400
MAX_DEPTH = 6
# What must stand before a statement that starts with one of these words.
LEAD_INS = {"elif": "if x: pass", "else": "if x: pass", "except": "try: pass", "finally": "try: x"}


class Statement(NamedTuple):
    """One logical line, which may go on over several lines of the file."""

    line: int
    text: str  # without its indent and its last comment
    masked: str  # the same, with _ for text in quotes and spaces for comments
    indent: str

    @property
    def lines(self) -> range:
        """The numbers of the lines that it covers."""
        return range(self.line, self.line + self.text.count("\n") + 1)


@lru_cache(maxsize=16)
def statements(source: str) -> list[Statement]:
    """Return the logical lines. After a bracket that is never closed, each line stands alone."""
    masked = scan(source).masked
    found = []
    line = 1
    counted_to = 0
    for start, end in _statement_spans(masked):
        code = masked[start:end].strip(" \t\f\n")
        if code:
            first = masked.index(code[0], start)
            line += source.count("\n", counted_to, first)
            counted_to = first
            text = source[first : first + len(code)]
            found.append(Statement(line, text, code, indent=source[start:first]))
    return found


def statement_at(source: str, line: int) -> Statement:
    """Return the statement that a line is part of, or an empty one."""
    for statement in statements(source):
        if line in statement.lines:
            return statement
    return Statement(line, "", "", "")


def line_at(source: str, position: int) -> int:
    """Return the number of the line that holds a character."""
    return source.count("\n", 0, position) + 1


def first_word(text: str) -> str:
    """Return the name or keyword that a statement starts with, or ""."""
    return re.split(r"\W", text, maxsplit=1)[0]


def first_call(source: str, name: str) -> int:
    """Return the first line that calls a function of this name, or 0."""
    if name not in source:  # the usual case, which needs no scan
        return 0
    call = re.search(rf"(?<!def )\b{name} *\(", scan(source).masked)
    return line_at(source, call.start()) if call else 0


def compiles(text: str) -> bool:
    """Return whether one statement surely compiles in some context."""
    return parse_statement(text) is not None


def parse_statement(text: str) -> ast.Module | None:
    """Return a tree that holds one statement in a context that suits it, or None."""
    if not _is_safe_to_parse(text):
        return None
    masked = scan(text).masked.rstrip()
    if not masked:
        return None
    word = first_word(masked)
    lines = [LEAD_INS.get(word, "pass"), text]
    if masked.endswith(":"):
        lines.append(" pass")
    if word == "try":
        lines.append("finally: pass")
    at_top_level = "".join(f"{line}\n" for line in lines)
    in_a_loop = "def _():\n while x:\n" + "".join(f"  {line}\n" for line in lines)
    return _parse(at_top_level) or _parse(in_a_loop)


def _statement_spans(masked: str) -> list[tuple[int, int]]:
    """Return where each logical line starts and ends."""
    spans = []
    unfinished = []
    depth = 0
    for row in re.finditer(r".+", masked):
        unfinished.append(row.span())
        depth += sum(map(row[0].count, "([{")) - sum(map(row[0].count, ")]}"))
        if depth <= 0 and not row[0].endswith("\\"):
            spans.append((unfinished[0][0], row.end()))
            unfinished = []
            depth = 0
    return spans + unfinished


def _is_safe_to_parse(text: str) -> bool:
    if len(text) > MAX_EXCERPT or len(re.findall(r"lambda|\belse\b|\*\*", text)) > MAX_DEPTH:
        return False
    depth = 0
    for character in text:
        if character in "([{":
            depth += 1
        elif character in ")]}":
            depth -= 1
        if depth > MAX_DEPTH:
            return False
    return True


def _parse(program: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # The compiler refuses more than the parser does, such as `break` outside a loop.
            compile(program, "<excerpt>", "exec", dont_inherit=True)
            return ast.parse(program)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
