"""Find syntax that came after Python 3.10. It works on text, so it works on any Python."""

import re
from typing import NamedTuple

from autograder.course.source_scan import scan
from autograder.feedback.broken_source import MAX_EXCERPT, line_at, statements

F_STRING_CURE = (
    "Inside an f-string's {braces}, use the other kind of quotes than those around it, "
    "and no backslash, comment or line break."
)
# A pattern for a masked statement, the first Python that reads it, what it is, and the cure.
NEW_STATEMENTS = [
    (r"^except\s*\*", 11, "`except*`", "Use a plain `except`."),
    (r"^(async\s+)?def\b.*\*\w+\s*:\s*\*", 11, "a * in a type hint", "Delete that type hint."),
    (
        r"\b(?!(return|in|case|else|yield|or|and|if|not|for)\[)\w+\[([^][()]*,)?\s*\*",
        11,
        "a * in an index",
        "Put round brackets around what is inside the square ones.",
    ),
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
    (r"[\[{]\s*\*+[\w.]+\s+for\b", 15, "a * in a comprehension", "Use a loop."),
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
    return sorted(found)
