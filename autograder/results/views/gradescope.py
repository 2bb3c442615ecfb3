"""A score sheet as Gradescope's results.json.

While any test is hidden, Gradescope shows students no total. So notes for staff are never made
into a test: they go into `extra_data`, and to stdout, which only staff see.
"""

import html
import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from autograder import __version__
from autograder.results.explanation import Image, paragraphs
from autograder.results.sheet import Result, ScoreSheet, by_secrecy, total
from autograder.results.views import words
from autograder.submission.metadata import LEDGER

# Gradescope is reported to cut results at 100,000 characters. These are bytes of JSON.
SUMMARY_BYTES = 15_000
STAFF_BYTES = 10_000
TESTS_BYTES = 68_000
MESSAGE_BYTES = 6000
IMAGES_BYTES = 22_000  # of the visible tests. They come out of TESTS_BYTES
ENTRY_BYTES = 150  # of a test, apart from its title and message

MAX_LATER = 20  # things to fix that the summary lists after the first
NOT_COUNTED = "It doesn't count towards any limit."
AGAIN = f"{NOT_COUNTED} Submit again, and tell the course staff if it recurs."
GUARD_REFUSED = (
    "This machine refused something that your program may do. Ask the course staff to grade it."
)
STOPPED = "The autograder stopped before it could grade your work, so this is not your real score."
FORMATS = {
    # Gradescope's default would read a student's `<b>` as HTML.
    "output_format": "text",
    "test_output_format": "text",
    "test_name_format": "text",
    "stdout_visibility": "hidden",
}


def results_json(
    sheet: ScoreSheet, penalty: float = 0, notice: str = "", uncounted: Sequence[str] = ()
) -> str:
    """Return the results of a grading.

    `notice` opens the summary, and should explain any `penalty`, which is a percentage.
    `uncounted` has the times of earlier runs that don't count towards a limit.
    """
    notes = staff_notes(sheet)
    # The format has no way to give no score, so these say that their 0 is none.
    if sheet.interrupted:
        reason = f"{words.interruption(sheet)} {AGAIN}"
        return _json({"score": 0, "output": reason}, False, uncounted, notes)
    if sheet.held:
        # What was refused is for staff alone, since it may be the data of a hidden test.
        reason = f"{words.HELD} {GUARD_REFUSED} {NOT_COUNTED}"
        return _json({"score": 0, "output": reason}, False, uncounted, notes)
    # Each group gets bytes by its size alone, so that no hidden test sways how a visible one reads.
    visible, *later = by_secrecy(sheet.results)
    images = _images(visible, IMAGES_BYTES)
    share = (TESTS_BYTES - _size_of_all(images)) // max(len(sheet.results), 1)
    outputs = _outputs(visible, sheet, share)
    for group in later:
        own = _images(group, share * len(group) // 2)
        outputs |= _outputs(group, sheet, share - _size_of_all(own) // max(len(group), 1))
        images |= own
    tests = [_test(each, outputs[each.id], images.get(each.id, "")) for each in sheet.results]
    results = {
        "score": round(sheet.score * (100 - penalty) / 100, 2),
        "output": _cut(_summary(sheet, notice), SUMMARY_BYTES),
        "tests": tests,
        "leaderboard": [asdict(standing) for standing in sheet.leaderboard],
    }
    return _json(results, not sheet.faults, uncounted, notes)


def ungraded_json(score: float, reason: str, visibility: str, uncounted: Sequence[str] = ()) -> str:
    """Return results that carry an earlier score, which students see when `visibility` says."""
    test = {"name": "Score carried over", "status": "passed", "visibility": visibility}
    return _json({"score": score, "output": reason, "tests": [test]}, True, uncounted, {})


def unfinished_json(uncounted: Sequence[str]) -> str:
    """Return the results that stand until grading has finished."""
    return _json({"score": 0, "output": f"{STOPPED} {AGAIN}"}, False, uncounted, {})


def staff_notes(sheet: ScoreSheet) -> dict[str, str]:
    """Return what only staff should read, by heading: trouble first, then written answers."""
    notes = {}
    if trouble := sheet.faults + sheet.held + sheet.warnings:
        notes["About the grader"] = "\n".join(trouble)
    return notes | sheet.answers


def _json(
    results: dict[str, Any], counts: bool, uncounted: Sequence[str], notes: dict[str, str]
) -> str:
    # Gradescope shows the next run only this run's results, so they pass the list on.
    ledger = {"version": 1, "kit": __version__, "counts": counts, "uncounted": list(uncounted)}
    extra: dict[str, Any] = {LEDGER: ledger}
    if notes:
        size = STAFF_BYTES // len(notes)
        extra["for_staff"] = {heading: _cut(text, size) for heading, text in notes.items()}
    return json.dumps({**results, **FORMATS, "extra_data": extra}, allow_nan=False) + "\n"


def _summary(sheet: ScoreSheet, notice: str) -> str:
    """Return the text at the top. Everyone sees it, so it is made from the visible tests alone."""
    visible = [result for result in sheet.results if result.visible]
    score = f"Visible tests: {words.out_of(visible)}."
    if hidden := total([result.max_score for result in sheet.results if not result.visible]):
        score += f" Another {words.points(hidden)} points are in hidden tests."
    sections = [notice, score]
    if sheet.problem:
        sections.append(f"No test could run.\n{sheet.problem}")
    elif causes := words.causes_of(visible):
        first, *later = causes
        explained = _cut(_explained(first, visible), MESSAGE_BYTES)
        sections += [f"Fix this first: {first.title}\n{explained}", _still_to_fix(later)]
    sections += words.notes_of(sheet, visible)
    return "\n\n".join(section for section in sections if section)


def _still_to_fix(causes: list[Result]) -> str:
    if not causes:
        return ""
    lines = [f"  {cause.number}) {cause.title}" for cause in causes[:MAX_LATER]]
    if len(causes) > MAX_LATER:
        lines.append(f"  and {len(causes) - MAX_LATER} more")
    return paragraphs("Then:", *lines)


def _explained(result: Result, group: list[Result]) -> str:
    """Return a test's message. For a visible one, also how to look closer and what it affects."""
    if not result.visible:
        return paragraphs(result.message, *result.notes)
    replay = words.replay_line(result, words.CHECK)
    return paragraphs(result.message, replay, words.fix_first(result, group))


def _outputs(group: list[Result], sheet: ScoreSheet, share: int) -> dict[str, str]:
    """Return each test's text by its id, in about `share` bytes a test.

    The first causes stay whole, however many tests there are. The rest share what is left.
    """
    if sheet.problem:
        return {result.id: "Not run. The message at the top says why." for result in group}
    by_id = {result.id: result for result in sheet.results}
    texts = {}
    for result in group:
        texts[result.id] = _explained(result, group)
        if cause := by_id.get(result.follows):
            pointer = f'Fix test {cause.number} first: "{cause.title}".'
            texts[result.id] = paragraphs(pointer, texts[result.id])

    left = sum(share - ENTRY_BYTES - _size(result.title) for result in group)
    left_for_causes = max(left // 2, MESSAGE_BYTES)
    outputs = {}
    for cause in words.causes_of(group):
        if left_for_causes <= 0:
            break
        outputs[cause.id] = _cut(texts.pop(cause.id), MESSAGE_BYTES)
        left_for_causes -= _size(outputs[cause.id])
        left -= _size(outputs[cause.id])
    with_text = sum(1 for text in texts.values() if text)
    size = min(left // max(with_text, 1), MESSAGE_BYTES)
    return outputs | {test: _cut(text, size) for test, text in texts.items()}


def _images(group: list[Result], size: int) -> dict[str, str]:
    """Return the HTML of tests' images by their id, causes first, for as many as fit in `size`."""
    found = {}
    for result in [*words.causes_of(group), *group]:
        if result.id in found or not result.explanation.images:
            continue
        table = _side_by_side(result.explanation.images)
        if _size(table) <= size:
            found[result.id] = table
            size -= _size(table)
    return found


def _side_by_side(images: list[Image]) -> str:
    headings = "".join(f"<th>{html.escape(image.heading)}</th>" for image in images)
    cells = ""
    for image in images:
        description = html.escape(words.printable(image.description)[:200])
        cells += f'<td><img src="{image.uri}" alt="{description}"></td>'
    return f"<table><tr>{headings}</tr><tr>{cells}</tr></table>"


def _size_of_all(texts: dict[str, str]) -> int:
    return sum(map(_size, texts.values()))


def _test(result: Result, output: str, images: str) -> dict[str, Any]:
    """Return a test's entry. With `images`, which are HTML, its text is escaped to stay text."""
    entry = {
        "name": result.title,
        "number": result.number,
        "score": result.score,
        "max_score": result.max_score,
        "status": "passed" if result.passed else "failed",
        "visibility": result.visibility,
        "output": output,
    }
    if images:
        escaped = _cut(html.escape(output, quote=False), _size(output) + ENTRY_BYTES)
        entry["output"] = f"<pre>{escaped}</pre>{images}"
        entry["output_format"] = "html"
    if result.tags:
        entry["tags"] = result.tags
    return entry


def _size(text: str) -> int:
    return len(json.dumps(text))


def _cut(text: str, size: int) -> str:
    """Return text in at most `size` bytes of JSON. The middle goes, since advice is at the end."""
    whole = text = words.printable(text)
    keep = min(len(whole), size) // 2
    while _size(text) > size:
        if keep < 10:
            return ""
        text = f"{whole[:keep]}\n[...]\n{whole[-keep:]}"
        keep = keep * 9 // 10
    return text
