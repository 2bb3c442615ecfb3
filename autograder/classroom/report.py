"""The class report: one page, with its data as JSON for the scripts in templates/class/."""

from collections.abc import Container
from itertools import groupby
from typing import Any

from autograder.classroom import marks
from autograder.classroom.applied_marks import AppliedMarks
from autograder.classroom.common_mistakes import CommonMistake
from autograder.classroom.final_scores import FinalScore
from autograder.classroom.matching import LETTERS
from autograder.classroom.output import clipped, page
from autograder.classroom.spreadsheets import plain
from autograder.classroom.summary import ClassSummary
from autograder.course.settings import StaffPart
from autograder.results.views.words import printable
from autograder.submission.submission import Submission

# In characters.
MAX_PROGRAM = 100_000
MAX_DATA = 5_000
MAX_ANSWER = 20_000


def report_page(
    summary: ClassSummary,
    applied: AppliedMarks,
    mistakes: list[CommonMistake],
    provided: Container[str],
    notes: dict[str, list[str]],
) -> str:
    """Return report.html. `provided` files aren't shown, and `notes` are lines by their heading."""
    groups = groupby(enumerate(summary.finals), key=lambda student: student[1].entry.id)
    answers = list(
        dict.fromkeys(heading for _, grade in summary.grades for heading in grade.answers)
    )
    data = {
        "maxScore": summary.max_final,
        "submissions": [_submission(dict(group), provided) for _, group in groups],
        "mistakes": mistakes,
        "parts": [_part(part, answers) for part in summary.rules.parts],
        "marks": _marks(applied),
        "letters": {chr(letter): spelling for letter, spelling in LETTERS.items()},
    }
    notes = {heading: lines for heading, lines in notes.items() if lines}
    return page("class.html", title=summary.title, summary=summary, notes=notes, data=data)


def _submission(students: dict[int, FinalScore], provided: Container[str]) -> dict[str, Any]:
    """Return the data of one submission. `students` are its authors, by their index."""
    first = next(iter(students.values()))
    entry = first.entry
    grade = first.grade
    label = entry.label
    if any(final.in_gradebook.name for final in students.values()):
        label = " & ".join(final.known_as.name for final in students.values())
    return {
        "id": entry.id,
        "label": label,
        "submitted": entry.submitted,
        "remark": entry.remark,
        "absent": entry.absent,
        "late": first.late,
        "ran": grade.ran,
        "fault": printable(grade.faults[0]) if grade.faults else "",
        "feedback": grade.feedback,
        "losses": [] if grade.faults else grade.losses,
        "answers": {heading: clipped(text, MAX_ANSWER) for heading, text in grade.answers.items()},
        "files": _files(entry.submission, provided) if entry.submission else [],
        "people": [_person(student, final) for student, final in students.items()],
    }


def _person(student: int, final: FinalScore) -> dict[str, Any]:
    return {
        "row": student,
        **vars(final.known_as),
        "score": final.score,
        "soFar": final.so_far,
        "adjustments": final.adjustments,
    }


def _files(submission: Submission, provided: Container[str]) -> list[dict[str, Any]]:
    """Return the student's own files, with the program first."""
    files = []
    for name in sorted(submission.files, key=lambda name: (name != submission.main, name)):
        if name in provided or name in submission.missing:
            continue
        text = submission.source(name).replace("\r\n", "\n")
        if "\0" in text:
            text = "(This is not a text file.)"
        limit = MAX_PROGRAM if name.endswith(".py") else MAX_DATA
        labels = submission.line_labels(name)
        files.append({"name": name, "text": clipped(text, limit), "labels": labels})
    return files


def _part(part: StaffPart, answers: list[str]) -> dict[str, Any]:
    return {
        "heading": marks.heading_of(part),
        "points": part.points,
        "guide": part.guide,
        "answers": [heading for heading in answers if marks.is_about(part, heading)],
        "markKey": plain(part.title),
        "commentKey": plain(marks.comment_title(part)),
    }


def _marks(applied: AppliedMarks) -> dict[str, Any]:
    rows = []
    for row in applied.rows:
        histories = {key: cell.history for key, cell in row.cells.items()}
        rows.append({"who": row.who, "histories": histories})
    return {
        "assignment": applied.assignment,
        "headings": applied.headings(),
        "columns": [
            {"key": each.key, "heading": each.heading, "limits": each.limits, "outOf": each.out_of}
            for each in applied.columns
        ],
        "rows": rows,
    }
