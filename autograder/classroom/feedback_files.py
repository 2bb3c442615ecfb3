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
from autograder.classroom.final_scores import Final
from autograder.classroom.rows import AFTER_DUE
from autograder.results.sheet import total
from autograder.results.views.terminal import WIDTH, wrapped
from autograder.results.views.words import points, printable

ZIP = f"{FEEDBACK_FOLDER}.zip"
MAX_NAME_BYTES = 120


def feedback_files(
    title: str, finals: list[Final], most: float, shown: tuple[str, ...], layout: str
) -> dict[str, str | bytes]:
    """Each file's content, by its path. A student on whom the grader failed gets none."""
    texts, returned, seen = {}, [], Counter[str]()
    for final in finals:
        if final.row.faults and final.score is None:
            continue
        person, entry = final.person, final.entry
        own = "_".join(dict.fromkeys(filter(None, [person.name, person.id])))
        stem = _fit_for_any_disk(entry.returned_as or own)
        seen[stem.casefold()] += 1
        count = seen[stem.casefold()]
        name = f"{stem}_feedback{f'-{count}' * (count > 1)}.txt"
        # Windows' line ends, for the sake of Notepad.
        texts[name] = letter(title, final, most, shown).replace("\n", "\r\n")
        returned += [name] * bool(entry.returned_as)
    files: dict[str, str | bytes] = {f"{FEEDBACK_FOLDER}/{n}": text for n, text in texts.items()}
    if layout == CANVAS:
        with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
            for name in returned:
                content = texts[name].encode(errors="backslashreplace")
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        files[ZIP] = data.getvalue()
    return files


def letter(title: str, final: Final, most: float, shown: tuple[str, ...]) -> str:
    score = f"Score: {final.shown}/{points(most)}"
    if final.score is None:
        score = f"Score: pending. So far you have {points(final.so_far)}/{points(most)}."
    sections = [f"{title}\nFeedback for {final.person.name}", score]
    if final.marked.comment:
        sections.append(f"From the course staff:\n{wrapped(final.marked.comment, 2)}")
    if not final.row.faults:
        if lines := [_line(*item) for item in itemised(final, shown)]:
            sections.append("\n".join(["Where the points went", *lines]))
        if told := (shown != AFTER_DUE and final.row.told_early) or final.row.told:
            sections += ["What the tests found", told]
    return "\n\n".join(filter(None, sections)) + "\n"


def itemised(final: Final, shown: tuple[str, ...]) -> Iterator[tuple[float, str]]:
    """Points lost, and to what. Together they are the maximum less the score so far."""
    withheld, causes = [], Counter(loss.cause for loss in final.row.losses)
    for loss in final.row.losses:
        secret = [test.points for test in loss.tests if test.visibility not in shown]
        withheld += secret
        lost = total([loss.points, -sum(secret)])
        if loss.visibility not in shown:
            if lost:
                yield lost, next(test.title for test in loss.tests if test.visibility in shown)
        else:
            proven, code = [p for p in loss.places[:1] if p.proven], final.entry.submission
            where = [f" ({code.where(place.file, place.line)})" for place in proven if code]
            if not where and causes[loss.cause] > 1:  # tell them apart
                where = [f" ({loss.subject or loss.tests[0].title})"]
            yield lost, loss.cause + "".join(where)
    if total(withheld):
        yield total(withheld), "Hidden tests, whose details are not given out"
    for item in final.items:
        yield item.lost, f"{item.title}. {item.says}".removesuffix(". ")


def _line(lost: float, what: str) -> str:
    amount = ("-" if lost > 0 else "+" * (lost < 0)) + points(abs(lost))
    return textwrap.fill(
        printable(what), WIDTH, initial_indent=f"{amount:>8}  ", subsequent_indent=" " * 10
    )


def _fit_for_any_disk(name: str) -> str:
    """A safe file name. A long one loses its start, since the ids are at the end."""
    name = re.sub(r'[<>:"/\\|?*.]', "", printable(name)).strip()
    name = name.encode(sys.getfilesystemencoding(), "ignore").decode(sys.getfilesystemencoding())
    return name.encode()[-MAX_NAME_BYTES:].decode(errors="ignore") or "student"
