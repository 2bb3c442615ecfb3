"""A score sheet as Gradescope's results.json."""

import json
from collections.abc import Sequence
from typing import Any

from autograder import __version__
from autograder.results.sheet import Result, ScoreSheet, total
from autograder.results.views import words
from autograder.submission.metadata import LEDGER

MAX_BYTES = 95_000
SUMMARY_BYTES = 15_000
MESSAGE_BYTES = 6000
ENTRY_BYTES = 150  # of a test, apart from its title and message
REPLAY = words.CHECK
AGAIN = "It doesn't count towards any limit. Submit again, and tell the course staff if it recurs."
# Gradescope's default would read a student's `<b>` as HTML.
AS_TEXT = {
    "output_format": "text",
    "test_output_format": "text",
    "test_name_format": "text",
    "stdout_visibility": "hidden",
}


def results_json(
    sheet: ScoreSheet, penalty: float = 0, notice: str = "", uncounted: Sequence[str] = ()
) -> str:
    """`notice` opens the summary, and should explain any `penalty`, which is a percentage."""
    # Each gets a fixed share of the bytes, so that no hidden test sways how a visible one reads.
    share = (MAX_BYTES - SUMMARY_BYTES - 5000) // (len(sheet.results) + len(sheet.answers) + 1)
    visible = [result for result in sheet.results if result.visible]
    hidden = [result for result in sheet.results if not result.visible]
    outputs = _outputs(visible, sheet, share) | _outputs(hidden, sheet, share)
    tests = [_test(result, outputs[result.id]) for result in sheet.results]
    results = {
        "score": round(sheet.score * (100 - penalty) / 100, 2),
        "output": _cut(_summary(sheet, visible, notice), SUMMARY_BYTES),
        **_common(not sheet.faults, uncounted),
        "tests": tests + _staff(sheet, min(max(share - 250, 500), MESSAGE_BYTES)),
        "leaderboard": [] if sheet.interrupted else [vars(each) for each in sheet.leaderboard],
    }
    return json.dumps(results, allow_nan=False) + "\n"


def ungraded_json(score: float, reason: str, visibility: str, uncounted: Sequence[str] = ()) -> str:
    """Results that carry an earlier score. Without a hidden test, Gradescope would show it."""
    test = {"name": "Score carried over", "status": "passed", "visibility": visibility}
    results = {"score": score, "output": reason, **_common(True, uncounted), "tests": [test]}
    return json.dumps(results) + "\n"


def unfinished_json(uncounted: Sequence[str]) -> str:
    """What stands until grading has finished."""
    reason = (
        "The autograder stopped before it could grade your work, so this is not your real score."
    )
    return (
        json.dumps({"score": 0, "output": f"{reason} {AGAIN}", **_common(False, uncounted)}) + "\n"
    )


def _common(counts: bool, uncounted: Sequence[str]) -> dict[str, Any]:
    """Gradescope shows the next run only this run's results, so they pass the list on."""
    ledger = {"version": 1, "kit": __version__, "counts": counts, "uncounted": list(uncounted)}
    return {**AS_TEXT, "extra_data": {LEDGER: ledger}}


def _summary(sheet: ScoreSheet, visible: list[Result], notice: str) -> str:
    """Everyone sees this, so it is made from the visible tests alone."""
    if sheet.interrupted:
        return f"{words.interruption(sheet)} {AGAIN}"
    hidden = total([result.max_score for result in sheet.results if not result.visible])
    score = f"Visible tests: {words.out_of(visible)}."
    if hidden:
        score += f" Another {words.points(hidden)} points are in hidden tests."
    parts = [notice, score]
    if sheet.problem:
        parts.append(f"No test could run.\n{sheet.problem}")
    elif causes := words.causes_of(visible):
        first = _cut(_explained(causes[0], visible), MESSAGE_BYTES)
        parts.append(f"Fix this first: {causes[0].title}\n{first}")
        if later := [f"  {cause.number}) {cause.title}" for cause in causes[1:]]:
            more = [f"  and {len(later) - 20} more"] * (len(later) > 20)
            parts.append("\n".join(["Then:", *later[:20], *more]))
    return "\n\n".join(filter(None, parts + words.notes_of(sheet, visible)))


def _explained(result: Result, visible: list[Result]) -> str:
    replay = words.replay_line(result, REPLAY) if result.visible else ""
    first = "" if result.passed or result.follows else words.fix_first(result, visible)
    return "\n".join(filter(None, [result.message, replay, first]))


def _outputs(results: list[Result], sheet: ScoreSheet, share: int) -> dict[str, str]:
    """By id. The first causes stay whole, however many tests there are. The rest share alike."""
    by_id = {result.id: result for result in sheet.results}
    visible = [result for result in sheet.results if result.visible]
    room = sum(share - ENTRY_BYTES - len(json.dumps(result.title)) for result in results)
    texts = {}
    for result in results:
        lines = ["Not run. The message at the top says why."]
        lines = lines if sheet.problem else [_explained(result, visible)]
        if cause := by_id.get(result.follows):
            lines.insert(0, f'Fix test {cause.number} first: "{cause.title}".')
        texts[result.id] = "\n".join(lines + ([] if result.visible else result.notes)).strip()
    outputs, spare = {}, max(room // 2, MESSAGE_BYTES)
    for cause in [] if sheet.problem else words.causes_of(results):
        if spare > 0:
            outputs[cause.id] = _cut(texts.pop(cause.id), MESSAGE_BYTES)
            size = len(json.dumps(outputs[cause.id]))
            spare, room = spare - size, room - size
    each = min(room // (sum(map(bool, texts.values())) or 1), MESSAGE_BYTES)
    return outputs | {id: _cut(text, each) for id, text in texts.items()}


def _test(result: Result, output: str) -> dict[str, Any]:
    return {
        "name": result.title,
        "number": result.number,
        "score": result.score,
        "max_score": result.max_score,
        "status": "passed" if result.passed else "failed",
        "visibility": result.visibility,
        "output": output,
        **({"tags": result.tags} if result.tags else {}),
    }


def _staff(sheet: ScoreSheet, room: int) -> list[dict[str, Any]]:
    """Entries without points that students never see."""
    entries = {f"For staff: {heading}": text for heading, text in sheet.answers.items()}
    if sheet.warnings or sheet.faults:
        entries["For staff: about the grader"] = "\n".join(sheet.warnings + sheet.faults)
    blank = {"score": 0, "max_score": 0, "status": "passed", "visibility": "hidden"}
    return [{"name": name, **blank, "output": _cut(text, room)} for name, text in entries.items()]


def _cut(text: str, room: int) -> str:
    """At most `room` bytes once it is JSON. The middle goes, since advice stands at the end."""
    whole = text = words.printable(text)
    keep = min(len(whole), room) // 2
    while len(json.dumps(text)) > room:
        if keep < 10:
            return ""
        text = f"{whole[:keep]}\n[...]\n{whole[len(whole) - keep :]}"
        keep = keep * 9 // 10
    return text
