"""A text file for each student, which says nothing of anybody else.

Canvas shows it under the name of the file that was handed in, so it can't be HTML or PDF.
"""

import io
import re
import sys
import textwrap
import zipfile
from collections import Counter
from collections.abc import Iterator

from autograder.classroom.downloads.export import FEEDBACK_FOLDER
from autograder.classroom.downloads.layouts import CANVAS
from autograder.classroom.final_scores import FinalScore
from autograder.classroom.grades import AFTER_DUE
from autograder.classroom.losses import Loss
from autograder.results.sheet import total
from autograder.results.views.terminal import WIDTH, wrapped
from autograder.results.views.words import points, printable

ZIP = f"{FEEDBACK_FOLDER}.zip"
MAX_NAME_BYTES = 120


def feedback_files(
    title: str, finals: list[FinalScore], max_score: float, shown: tuple[str, ...], layout: str
) -> dict[str, str | bytes]:
    """Return each file's content by its path. `shown` are the visibilities that students see."""
    files: dict[str, str | bytes] = {}
    to_return = {}
    seen = Counter[str]()
    for final in finals:
        if final.grade.faults and final.score is None:
            continue
        stem = _stem(final)
        seen[stem.casefold()] += 1
        count = seen[stem.casefold()]
        name = f"{stem}_feedback.txt" if count == 1 else f"{stem}_feedback-{count}.txt"
        # Windows' line ends, for the sake of Notepad.
        text = letter(title, final, max_score, shown).replace("\n", "\r\n")
        files[f"{FEEDBACK_FOLDER}/{name}"] = text
        if final.entry.returned_as:
            to_return[name] = text
    if layout == CANVAS:
        files[ZIP] = _zipped(to_return)
    return files


def letter(title: str, final: FinalScore, max_score: float, shown: tuple[str, ...]) -> str:
    """Return one student's feedback."""
    sections = [f"{title}\nFeedback for {final.known_as.name}"]
    if final.score is None:
        so_far = f"{points(final.so_far)}/{points(max_score)}"
        sections.append(f"Score: pending. So far you have {so_far}.")
    else:
        sections.append(f"Score: {final.shown}/{points(max_score)}")
    if final.marked.comment:
        sections.append(f"From the course staff:\n{wrapped(final.marked.comment, 2)}")
    for part, comment in final.marked.part_comments.items():
        sections.append(f"From the course staff, on {printable(part)}:\n{wrapped(comment, 2)}")
    if not final.grade.faults:
        if lines := [_line(lost, what) for lost, what in itemised(final, shown)]:
            sections.append("\n".join(["Where the points went", *lines]))
        feedback = final.grade.student_feedback
        if shown != AFTER_DUE and final.grade.early_feedback:
            feedback = final.grade.early_feedback
        if feedback:
            sections += ["What the tests found", feedback]
    return "\n\n".join(sections) + "\n"


def itemised(final: FinalScore, shown: tuple[str, ...]) -> Iterator[tuple[float, str]]:
    """Yield points lost, and to what. Together they are the maximum less the score so far."""
    withheld = []
    for loss in final.grade.losses:
        hidden = [test.points for test in loss.tests if test.visibility not in shown]
        withheld += hidden
        lost = total([loss.points, -sum(hidden)])
        if loss.visibility in shown:
            yield lost, _described(loss, final)
        elif lost:
            yield lost, next(test.title for test in loss.tests if test.visibility in shown)
    if total(withheld):
        yield total(withheld), "Hidden tests, whose details are not given out"
    for each in final.adjustments:
        yield each.lost, f"{each.title}. {each.reason}" if each.reason else each.title


def _described(loss: Loss, final: FinalScore) -> str:
    """Return a loss's cause, with its line or whatever tells it from others of that cause."""
    submission = final.entry.submission
    if submission and loss.places and loss.places[0].proven:
        return f"{loss.cause} ({submission.where(loss.places[0].file, loss.places[0].line)})"
    if sum(other.cause == loss.cause for other in final.grade.losses) > 1:
        return f"{loss.cause} ({loss.subject or loss.tests[0].title})"
    return loss.cause


def _line(lost: float, what: str) -> str:
    amount = points(abs(lost))
    if lost > 0:
        amount = f"-{amount}"
    elif lost < 0:
        amount = f"+{amount}"
    return textwrap.fill(
        printable(what), WIDTH, initial_indent=f"{amount:>8}  ", subsequent_indent=" " * 10
    )


def _stem(final: FinalScore) -> str:
    """Return the start of a file name that any disk takes. A long one keeps the ids at its end."""
    person = final.person
    if final.entry.returned_as:
        name = final.entry.returned_as
    elif person.id in ("", person.name):
        name = person.name
    else:
        name = f"{person.name}_{person.id}"
    name = re.sub(r'[<>:"/\\|?*.]', "", printable(name)).strip()
    encoding = sys.getfilesystemencoding()
    name = name.encode(encoding, "ignore").decode(encoding)
    return name.encode()[-MAX_NAME_BYTES:].decode(errors="ignore") or "student"


def _zipped(texts: dict[str, str]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in texts.items():
            content = text.encode(errors="backslashreplace")
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()
