"""Find syntax that came after Python 3.10. It works on text, so it works on any Python."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from autograder.feedback.broken_source import MAX_EXCERPT, Statement, scan, statements

STAR = r"(?:^|,)\s*\*"
F_STRING = (
    "Inside an f-string's {braces}, use the other kind of quotes than those around it, "
    "and no backslash, comment or line break."
)
# What to look for in a statement whose strings are masked, and the Python that first reads it.
STATEMENTS = [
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


class Novelty(NamedTuple):
    line: int
    minor: int  # of the first Python that reads it
    what: str
    cure: str


def novelties(source: str) -> list[Novelty]:
    found = [
        Novelty(source.count("\n", 0, start) + 1, 12, "this f-string", F_STRING)
        for start, _ in scan(source).newer[:100]
    ]
    for statement in statements(source):
        found += [
            Novelty(statement.line, minor, what, cure)
            for pattern, minor, what, cure in STATEMENTS
            if re.search(pattern, statement.masked[:MAX_EXCERPT])
        ]
        found += _unpackings(statement) if "*" in statement.masked else []
    return sorted(found)


def _unpackings(statement: Statement) -> Iterator[Novelty]:
    """Looks at what each pair of brackets holds, from the innermost out."""
    code = statement.masked[:MAX_EXCERPT]
    while pair := re.search(r"([(\[{])([^()\[\]{}]*)[)\]}]", code):
        before, inside = code[: pair.start()], pair[2]
        if re.match(r"\s*\*[^,]*\bfor\b", inside):
            yield Novelty(statement.line, 15, "a * in a comprehension", "Use a loop.")
        elif pair[1] == "[" and re.search(STAR, inside) and re.search(r"\w$", before):
            is_list = re.search(r"\b(return|in|case|else|yield|or|and|if|not|for)$", before)
            if not is_list and not re.search(r"\b(for|lambda)\b", inside):
                cure = "Put round brackets around what is inside the square ones."
                yield Novelty(statement.line, 11, "a * in an index", cure)
        code = f"{before} _{code[pair.end() :]}"
