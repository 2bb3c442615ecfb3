"""Pass files to and from the sandbox, and show how two texts differ line by line."""

import difflib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from autograder.errors import KitError
from autograder.feedback.formatting import shortened
from autograder.sandbox.case import Case
from autograder.sandbox.inside.tools.file_transfer import is_plain_name
from autograder.sandbox.outcome import Outcome

Content = str | bytes | Path

AS_TEXT = "latin-1"  # Bytes travel in JSON as one character each.
MAX_ALIGNED = 400  # lines from the first difference on; aligning more would be slow
MAX_ROWS = 12


def as_bytes(content: Content) -> bytes:
    """Return what a test gave as the content of a file."""
    if isinstance(content, Path):
        return content.read_bytes()
    return content.encode() if isinstance(content, str) else content


def give(case: Case, files: Mapping[str, Content], seconds: float) -> Outcome:
    """Have a case write these files. So they belong to its user, and a repeat has them too."""
    for name in files:
        if not is_plain_name(name):
            raise KitError(f'Give a file a name like "scores.txt" or "data/a.csv", not {name!r}')
    texts = {name: as_bytes(content).decode(AS_TEXT) for name, content in files.items()}
    return case.ask({"do": "tool", "tool": "files", "body": {"give": texts}}, seconds)


def fetch(case: Case, seconds: float) -> dict[str, Any] | None:
    """Return the files that a case has written so far, or None if it can't be asked now."""
    if not case.is_open or case.waiting:
        return None
    return case.ask({"do": "tool", "tool": "files", "body": {}}, seconds).files


def written_in(outcome: Outcome, name: str) -> bytes | None:
    """Return a file of an outcome, or None if it wasn't written or was too large to send."""
    text = outcome.files.get(name)
    return text.encode(AS_TEXT, errors="replace") if isinstance(text, str) else None


def lines_of(text: str, exact: bool) -> list[str]:
    """Return a text's lines. Unless `exact`, without spaces at their ends or blank last lines."""
    if exact:
        return text.split("\n")
    if not text.strip():
        return []
    return [line.rstrip() for line in text.rstrip().split("\n")]


def alike_until(expected: Sequence[object], actual: Sequence[object]) -> int:
    """Return how many lines, characters or bytes the two have in common at the start."""
    for index, (one, other) in enumerate(zip(expected, actual, strict=False)):
        if one != other:
            return index
    return min(len(expected), len(actual))


def line_diff(expected: list[str], actual: list[str]) -> str:
    """Return the first few lines that differ, each with its number in the student's file."""
    rows = [
        f"{label:>16} | {shortened(line) or '(an empty line)'}"
        for label, line in _labelled_lines(expected, actual)
    ]
    if len(rows) > MAX_ROWS + 1:
        rows[MAX_ROWS:] = ["and more differences below"]
    return "\n".join(rows)


def _labelled_lines(expected: list[str], actual: list[str]) -> Iterator[tuple[str, str]]:
    """Yield a label and a line for each that differs, and for a line of context around them."""
    alike = alike_until(expected, actual)
    if alike:
        yield f"line {alike}", actual[alike - 1]
    expected = expected[alike : alike + MAX_ALIGNED]
    actual = actual[alike : alike + MAX_ALIGNED]
    matcher = difflib.SequenceMatcher(None, expected, actual, autojunk=False)
    for kind, due_start, due_end, start, end in matcher.get_opcodes():
        due = expected[due_start:due_end]
        theirs = list(enumerate(actual[start:end], alike + start + 1))
        if kind == "equal":
            number, line = theirs[0]
            yield f"line {number}", line
            continue
        if MAX_ALIGNED in (due_end, end) and (due_start or start):
            return  # The difference may only be that the window ends here.
        for (number, line), wanted in zip(theirs, due, strict=False):
            if line.split() == wanted.split():  # Without quotes they would look the same.
                line, wanted = repr(line), repr(wanted)
            yield f"yours, line {number}", line
            yield "expected", wanted
        for number, line in theirs[len(due) :]:
            yield f"extra, line {number}", line
        for line in due[len(theirs) :]:
            yield "missing", line
