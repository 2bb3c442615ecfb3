"""Find syntax that came after Python 3.10. It works on text, so it works on any Python."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from autograder.course.source_scan import scan
from autograder.feedback.broken_source import MAX_EXCERPT, Statement, line_at, statements

INNERMOST_BRACKETS = re.compile(r"([(\[{])([^()\[\]{}]*)[)\]}]")
F_STRING_CURE = (
    "Inside an f-string's {braces}, use the other kind of quotes than those around it, "
    "and no backslash, comment or line break."
)
# A pattern for a masked statement, the first Python that reads it, what it is, and the cure.
NEW_STATEMENTS = [
    (r"^except\s*\*", 11, "`except*`", "Use a plain `except`."),
    (r"^(async\s+)?def\b.*\*\w+\s*:\s*\*", 11, "a * in a type hint", "Delete that type hint."),
    (r"^type\s+\w+\s*[=\[]", 12, "the `type` statement", "Use a plain assignment."),
    (
        r"^(async\s+)?(def|class)\s+\w+\s*\[",
        12,
        "a type parameter",
        "Delete the [square brackets] after the name, and the type hints that use them.",
    ),
    (
        r"^except\b[\s*]*[\w.]+(\s*,\s*(\w+\.[\w.]+|[A-Z]\w\w+))+[\s,]*:",
        14,
        "`except A, B:` without brackets",
        "Put round brackets around the list of errors.",
    ),
    (r"""(?i)\b(r?t|tr)["']""", 14, "a t-string", "Use an f-string."),
    (r"^lazy\s+(import|from)\b", 15, "`lazy`", "Delete that word."),
    (r"^case\b.*[\s,(\[|]\+\s*\d[\d.]*\s*[,:)\]|]", 15, "a + in a `case`", "Delete the +."),
]


class NewSyntax(NamedTuple):
    """One use of syntax that Python 3.10 can't read."""

    line: int
    minor: int  # of the first Python that reads it
    what: str
    cure: str


def find_new_syntax(source: str) -> list[NewSyntax]:
    """Return each use of newer syntax, in the order of their lines."""
    found = []
    f_strings = [token for token in scan(source).tokens if token.needs_3_12]
    for token in f_strings[:100]:  # counting the lines before each is slow in a huge file
        found.append(NewSyntax(line_at(source, token.start), 12, "this f-string", F_STRING_CURE))
    for statement in statements(source):
        for pattern, minor, what, cure in NEW_STATEMENTS:
            if re.search(pattern, statement.masked[:MAX_EXCERPT]):
                found.append(NewSyntax(statement.line, minor, what, cure))
        if "*" in statement.masked:
            found.extend(_new_unpacking(statement))
    return sorted(found)


def _new_unpacking(statement: Statement) -> Iterator[NewSyntax]:
    """Yield each * in a comprehension or an index, going from the innermost brackets out."""
    code = statement.masked[:MAX_EXCERPT]
    while pair := INNERMOST_BRACKETS.search(code):
        before = code[: pair.start()]
        bracket, inside = pair.groups()
        if re.match(r"\s*\*[^,]*\bfor\b", inside):
            yield NewSyntax(statement.line, 15, "a * in a comprehension", "Use a loop.")
        elif bracket == "[" and re.search(r"(^|,)\s*\*", inside) and _is_index(before, inside):
            cure = "Put round brackets around what is inside the square ones."
            yield NewSyntax(statement.line, 11, "a * in an index", cure)
        code = f"{before} _{code[pair.end() :]}"


def _is_index(before: str, inside: str) -> bool:
    """Return whether square brackets pick an item of the name before them, and make no list."""
    if re.search(r"\b(return|in|case|else|yield|or|and|if|not|for)$", before):
        return False
    return bool(re.search(r"\w$", before)) and not re.search(r"\b(for|lambda)\b", inside)
