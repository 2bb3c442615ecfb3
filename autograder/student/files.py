"""Files that a test gives to a case, and the difference between two texts line by line."""

import difflib
from collections.abc import Mapping, Sequence
from pathlib import Path

from autograder.errors import KitError
from autograder.feedback.formatting import shortened
from autograder.sandbox.case import Case
from autograder.sandbox.outcome import Outcome

Content = str | bytes | Path
MOST_ALIGNED = 400  # lines from the first difference on; aligning more would be slow
MOST_SHOWN = 12


def as_bytes(content: Content) -> bytes:
    if isinstance(content, Path):
        return content.read_bytes()
    return content.encode() if isinstance(content, str) else content


def give(case: Case, files: Mapping[str, Content], seconds: float) -> Outcome:
    """The case writes them itself, so they are its user's, and a repeat of it has them too."""
    for name in files:
        if {"", ".", ".."} & set(name.split("/")) or {"\\", ":"} & set(name):
            raise KitError(f'Give a file a name like "scores.txt" or "data/a.csv", not {name!r}')
    texts = {name: as_bytes(content).decode("latin-1") for name, content in files.items()}
    return case.ask({"do": "tool", "tool": "files", "body": {"give": texts}}, seconds)


def written(case: Case, seconds: float) -> Outcome:
    return case.ask({"do": "tool", "tool": "files", "body": {}}, seconds)


def lines_of(text: str, exact: bool) -> list[str]:
    """Unless `exact`, spaces at the end of a line, and blank lines at the very end, are free."""
    if exact:
        return text.split("\n")
    return [line.rstrip() for line in text.rstrip().split("\n")] if text.strip() else []


def alike_until(expected: Sequence[object], actual: Sequence[object]) -> int:
    """How many lines, characters or bytes they have in common at the start."""
    pairs = enumerate(zip(expected, actual, strict=False))
    return next((n for n, (a, b) in pairs if a != b), min(len(expected), len(actual)))


def line_diff(expected: list[str], actual: list[str]) -> str:
    """The first few lines that differ, each under its number in the student's file."""
    start = alike_until(expected, actual)
    right, theirs = (lines[start : start + MOST_ALIGNED] for lines in (expected, actual))
    rows = [_row(f"line {start}", actual[start - 1])] if start else []
    for kind, a, b, c, d in difflib.SequenceMatcher(None, right, theirs, False).get_opcodes():
        numbered = list(enumerate(theirs[c:d], start + c + 1))
        if kind == "equal":
            rows += [_row(f"line {number}", line) for number, line in numbered[:1]]
            continue
        if MOST_ALIGNED in (b, d) and (a or c):  # it may be only where the window ends
            break
        for (number, line), wanted in zip(numbered, right[a:b], strict=False):
            show = repr if line.split() == wanted.split() else str  # or both would look the same
            rows += [_row(f"yours, line {number}", show(line)), _row("expected", show(wanted))]
        rows += [_row(f"extra, line {number}", line) for number, line in numbered[b - a :]]
        rows += [_row("missing", line) for line in right[a + d - c : b]]
    more = ["and more differences below"] * (len(rows) > MOST_SHOWN + 1)
    return "\n".join(rows[:MOST_SHOWN] + more if more else rows)


def _row(label: str, line: str) -> str:
    return f"{label:>16} | {shortened(line) or '(an empty line)'}"
