"""The sentences that every view of a score sheet shares."""

from autograder.results.causes import followers
from autograder.results.sheet import Result, ScoreSheet, total

CHECK = "python check.py"


def points(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def out_of(results: list[Result]) -> str:
    earned, most = total([r.score for r in results]), total([r.max_score for r in results])
    return f"{points(earned)}/{points(most)}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def printable(text: str) -> str:
    """Student text, with anything that could steer a terminal or break an encoder spelt out."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)


def interruption(sheet: ScoreSheet) -> str:
    return f"{sheet.interrupted} That is no fault of your code, and this is not your real score."


def notes_of(sheet: ScoreSheet, results: list[Result]) -> list[str]:
    notes = sheet.notes + [note for result in results for note in result.notes]
    return alerts_of(sheet) + [f"Note: {note}" for note in dict.fromkeys(notes)]


def alerts_of(sheet: ScoreSheet) -> list[str]:
    return [f"WARNING: {alert}" for alert in sheet.alerts]


def causes_of(results: list[Result]) -> list[Result]:
    """What to fix, in order. A slip matters less than any fault in behaviour."""
    causes = [result for result in results if not result.passed and not result.follows]
    return sorted(causes, key=lambda cause: cause.slipped)


def fix_first(cause: Result, results: list[Result]) -> str:
    """What else a failure drags down. Empty if nothing."""
    others = followers(cause, results)
    if not others:
        return ""
    tests = counted(len(others), "other test")
    if cause.symptom and all(other.symptom == cause.symptom for other in others):
        return f"{tests} {'fails' if len(others) == 1 else 'fail'} for the same reason."
    verb = "runs this code and fails" if len(others) == 1 else "run this code and fail"
    return f"{tests} {verb} too. Fix this first."


def replay_line(result: Result, command: str) -> str:
    """How to look closer at a failure. `command` is what a case's name is added to."""
    if result.passed or not command:
        return ""
    lines = [f"To replay it: {command} {result.case}"] * bool(result.case)
    kept_back = command == CHECK and "secret" in result.id.partition("::")[0]  # from the handout
    if result.traceable and not (result.follows or kept_back):
        name = result.case or result.number
        lines.append(f"To step through it: {command} {name} --trace")
        lines += [f"To use print or breakpoint(): {command} {name} --debug"] * (command == CHECK)
    return "\n".join(lines)
