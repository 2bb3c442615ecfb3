"""The sentences that every view of a score sheet shares."""

from autograder.results.causes import followers
from autograder.results.sheet import Result, ScoreSheet, total

CHECK = "python check.py"
HELD = "This score is held, and nothing is deducted."
NOTHING_TO_STEP_THROUGH = ("Not written yet", "Function missing")  # names of mistakes


def points(value: float) -> str:
    """Return a number of points with no more decimals than it needs."""
    return f"{value:.2f}".rstrip("0").rstrip(".")


def out_of(results: list[Result]) -> str:
    """Return what these tests earned together, such as 7.5/10."""
    earned = total([result.score for result in results])
    most = total([result.max_score for result in results])
    return f"{points(earned)}/{points(most)}"


def counted(number: int, noun: str) -> str:
    """Return such as "1 test" or "3 tests"."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def printable(text: str) -> str:
    """Return a student's text, spelling out all that could steer a terminal or break an encoder."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(map(_spelt_out, text))


def interruption(sheet: ScoreSheet) -> str:
    """Return why a grading that the machine interrupted has no score."""
    return f"{sheet.interrupted} That is no fault of your code, and this is not your real score."


def notes_of(sheet: ScoreSheet, results: list[Result]) -> list[str]:
    """Return the sheet's warnings and notes, and those of these results, each once."""
    notes = sheet.notes + [note for result in results for note in result.notes]
    return alerts_of(sheet) + [f"Note: {note}" for note in dict.fromkeys(notes)]


def alerts_of(sheet: ScoreSheet) -> list[str]:
    """Return a warning for each thing that runs here but would fail on Gradescope."""
    return [f"WARNING: {alert}" for alert in sheet.alerts]


def causes_of(results: list[Result]) -> list[Result]:
    """Return what to fix, in order. A slip matters less than any fault in behaviour."""
    causes = [result for result in results if not result.passed and not result.follows]
    return sorted(causes, key=lambda cause: cause.slipped)


def fix_first(cause: Result, results: list[Result]) -> str:
    """Return a sentence on the other tests that a failure drags down, or "" if there are none."""
    others = followers(cause, results)
    if not others:
        return ""
    tests = counted(len(others), "other test")
    run, fail = ("runs", "fails") if len(others) == 1 else ("run", "fail")
    if cause.symptom and all(other.symptom == cause.symptom for other in others):
        return f"{tests} {fail} for the same reason."
    return f"{tests} {run} this code and {fail} too. Fix this first."


def replay_line(result: Result, command: str) -> str:
    """Return how to look closer at a failure. `command` is what a case's name is added to."""
    if result.passed or not command:
        return ""
    lines = []
    if result.case:
        lines.append(f"To replay it: {command} {result.case}")
    if _can_step_through(result, command):
        name = result.case or result.number
        aim = "see both pictures" if result.explanation.images else "step through it"
        lines.append(f"To {aim}: {command} {name} --trace")
        if command == CHECK:
            lines.append(f"To use print or breakpoint(): {command} {name} --debug")
    return "\n".join(lines)


def _can_step_through(result: Result, command: str) -> bool:
    if command == CHECK and result.is_secret:
        return False
    return result.traceable and not result.follows and result.mistake not in NOTHING_TO_STEP_THROUGH


def _spelt_out(character: str) -> str:
    if character.isprintable() or character in "\n\t":
        return character
    return character.encode("unicode_escape").decode()
