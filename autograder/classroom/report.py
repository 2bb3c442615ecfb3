"""The data behind the class report. Its script draws a student only when they are opened."""

from itertools import groupby
from typing import Any

from autograder.classroom import marks
from autograder.classroom.common_mistakes import Lesson
from autograder.classroom.downloads.export import Entry
from autograder.classroom.final_scores import Final
from autograder.classroom.matching import LETTERS
from autograder.course.assignment import Assignment
from autograder.course.staff_marks import StaffPart
from autograder.results.views.words import printable

MAX_PROGRAM, MAX_DATA, MAX_ANSWER = 100_000, 5_000, 20_000  # characters


def data(
    finals: list[Final],
    parts: list[StaffPart],
    given: marks.Marks,
    lessons: list[Lesson],
    emails: dict[int, str],
) -> dict[str, Any]:
    groups = groupby(enumerate(finals), key=lambda student: student[1].entry.id)
    headings = dict.fromkeys(heading for final in finals for heading in final.row.answers)
    return {
        "submissions": [_submission(dict(group), emails) for _, group in groups],
        "lessons": lessons,
        "parts": [
            {
                **vars(part),
                "heading": marks.heading_of(part),
                "answers": [heading for heading in headings if marks.is_about(part, heading)],
            }
            for part in parts
        ],
        "marks": {"headings": given.headings, "rows": given.rows},
        "letters": {chr(letter): plain for letter, plain in LETTERS.items()},
    }


def files(entry: Entry, assignment: Assignment | None) -> list[tuple[str, str]]:
    """The student's own, with the program first."""
    if not (submission := entry.submission):
        return []
    shown, provided = [], assignment.settings.provided if assignment else []
    for name in sorted(submission.files, key=lambda name: (name != submission.main, name)):
        if name not in (*provided, *submission.missing):
            text = submission.source(name).replace("\r\n", "\n")
            text = "(This is not a text file.)" if "\0" in text else text
            shown.append((name, _cut(text, MAX_PROGRAM if name.endswith(".py") else MAX_DATA)))
    return shown


def _submission(students: dict[int, Final], emails: dict[int, str]) -> dict[str, Any]:
    first = next(iter(students.values()))
    entry, row = first.entry, first.row
    return {
        "id": entry.id,
        "label": entry.label,
        "submitted": entry.submitted,
        "remark": entry.remark,
        "absent": entry.absent,
        "late": first.late,
        "ran": row.ran,
        "fault": printable(row.faults[0]) if row.faults else "",
        "feedback": row.feedback,
        "losses": [] if row.faults else row.losses,
        "answers": {heading: _cut(text, MAX_ANSWER) for heading, text in row.answers.items()},
        "people": [
            {
                "row": student,
                "name": final.person.name,
                "id": final.person.id,
                "email": final.person.email or emails.get(student, ""),
                "score": final.score,
                "soFar": final.so_far,
                "items": final.items,
            }
            for student, final in students.items()
        ],
    }


def _cut(text: str, most: int) -> str:
    return printable(text[:most]) + "\n... The rest is left out." * (len(text) > most)
