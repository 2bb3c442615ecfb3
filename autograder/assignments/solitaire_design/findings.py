"""What a check finds, and how it is put to the student."""

from collections.abc import Iterator
from typing import NamedTuple

from autograder.api import Failure, Place, Student, shortened

MOST_FINDINGS = 8


class Finding(NamedTuple):
    line: int
    says: str
    cost: int = 5  # a test's findings together never cost more than its points


Findings = Iterator[Finding]


def failure_for(student: Student, findings: list[Finding], mistake: str) -> Failure:
    file, source = student.assignment.settings.file, student.source.split("\n")
    places = [
        Place(file, line, shortened(says), code=shortened(source[line - 1].strip()))
        for line, says, _ in findings[:MOST_FINDINGS]
    ]
    lines = [f"Line {place.line}: {place.says}\n    {place.code}" for place in places]
    if len(findings) > MOST_FINDINGS:
        lines.append(f"There are {len(findings) - MOST_FINDINGS} more like these.")
    failure = Failure("\n".join(lines), mistake)
    failure.places = places
    return failure


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "s")
