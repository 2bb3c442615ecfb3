"""What a check finds, and how it is put to the student."""

from collections.abc import Iterator
from typing import NamedTuple

from autograder.api import Failure, Place, Student, shortened

MAX_SHOWN = 8


class Finding(NamedTuple):
    """One fault of a design."""

    line: int
    message: str
    cost: int = 5  # a test's findings together never cost more than its points


Findings = Iterator[Finding]


def failure_for(student: Student, findings: list[Finding], mistake: str) -> Failure:
    """Return a failure that shows each finding above its line of code."""
    lines = student.source.split("\n")
    places = []
    paragraphs = []
    for finding in findings[:MAX_SHOWN]:
        message = shortened(finding.message)
        code = shortened(lines[finding.line - 1].strip())
        places.append(Place(student.assignment.settings.file, finding.line, message, code=code))
        paragraphs.append(f"Line {finding.line}: {message}\n    {code}")
    if len(findings) > MAX_SHOWN:
        paragraphs.append(f"There are {len(findings) - MAX_SHOWN} more like these.")
    failure = Failure("\n".join(paragraphs), mistake)
    failure.places = places
    return failure


def counted(number: int, noun: str) -> str:
    """Return such words as "1 function" or "2 functions"."""
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"
