"""A record as Gradescope's results.json."""

import json
from typing import Any

from autograder.record.record import Record, Result, total
from autograder.show import words

MAX_BYTES = 95_000
REPLAY = "python check.py"
# Gradescope's default would read a student's `<b>` as HTML.
AS_TEXT = {
    "output_format": "text",
    "test_output_format": "text",
    "test_name_format": "text",
    "stdout_visibility": "hidden",
}


def results_json(record: Record, penalty: float = 0, notice: str = "") -> str:
    """`notice` opens the summary, and should explain any `penalty`, which is a percentage."""
    # Each message gets a fixed share, so that a hidden test can't change how a visible one reads.
    room = min(6000, (MAX_BYTES - 20_000) // (len(record.results) + len(record.answers) + 1) - 250)
    results = {
        "score": round(record.score * (100 - penalty) / 100, 2),
        "output": _cut(_summary(record, notice), 15_000),
        **AS_TEXT,
        "tests": [_test(result, record, room) for result in record.results] + _staff(record, room),
        "leaderboard": [vars(standing) for standing in record.leaderboard],
    }
    return json.dumps(results, allow_nan=False) + "\n"


def ungraded_json(score: float, reason: str, visibility: str) -> str:
    """Results that carry an earlier score. Without a hidden test, Gradescope would show it."""
    test = {"name": "Score carried over", "status": "passed", "visibility": visibility}
    return json.dumps({"score": score, "output": reason, **AS_TEXT, "tests": [test]}) + "\n"


def _summary(record: Record, notice: str) -> str:
    """Everyone sees this, so it is made from the visible tests alone."""
    visible = [result for result in record.results if result.visible]
    hidden = total([result.max_score for result in record.results if not result.visible])
    score = f"Visible tests: {words.out_of(visible)}."
    if hidden:
        score += f" Another {words.points(hidden)} points are in hidden tests."
    parts = [notice, score]
    if record.problem:
        parts.append(f"No test could run.\n{record.problem}")
    elif causes := words.causes_of(visible):
        parts.append(f"Fix this first: {causes[0].title}\n{_explained(causes[0], visible)}")
        if len(causes) > 1:
            parts.append("\n".join(["Then:", *(f"  {c.number}) {c.title}" for c in causes[1:])]))
    return "\n\n".join(filter(None, parts + words.notes_of(record, visible)))


def _explained(result: Result, visible: list[Result]) -> str:
    replay = words.replay_line(result, REPLAY) if result.visible else ""
    return "\n".join(filter(None, [result.message, replay, words.fix_first(result, visible)]))


def _test(result: Result, record: Record, room: int) -> dict[str, Any]:
    lines = [_explained(result, [other for other in record.results if other.visible])]
    if record.problem:
        lines = ["Not run. The message at the top says why."]
    for cause in record.results:
        if cause.name == result.follows:
            lines.insert(0, f'Fix test {cause.number} first: "{cause.title}".')
    if not result.visible:
        lines += result.notes
    return {
        "name": result.title,
        "number": result.number,
        "score": result.score,
        "max_score": result.max_score,
        "status": "passed" if result.passed else "failed",
        "visibility": result.visibility,
        "output": _cut("\n".join(lines).strip(), room),
        **({"tags": result.tags} if result.tags else {}),
    }


def _staff(record: Record, room: int) -> list[dict[str, Any]]:
    """Entries without points that students never see."""
    entries = {f"For staff: {heading}": text for heading, text in record.answers.items()}
    if record.warnings or record.faults:
        entries["For staff: about the grader"] = "\n".join(record.warnings + record.faults)
    blank = {"score": 0, "max_score": 0, "status": "passed", "visibility": "hidden"}
    return [{"name": name, **blank, "output": _cut(text, room)} for name, text in entries.items()]


def _cut(text: str, room: int) -> str:
    """At most `room` bytes once it is JSON. The middle goes, since advice stands at the end."""
    whole = text = words.printable(text)
    keep = min(len(whole), room) // 2
    while len(json.dumps(text)) > max(room, 50):
        text = f"{whole[:keep]}\n[...]\n{whole[len(whole) - keep :]}"
        keep = keep * 9 // 10
    return text
