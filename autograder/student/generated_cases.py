"""Check a submission against one generated case."""

import json
import math
import re
from pathlib import Path
from typing import Any

from autograder.course.generated import (
    PICTURES_FILE,
    GeneratedCase,
    Step,
    drawings,
    in_fixed_order,
    parse_call,
    value_of,
)
from autograder.course.transcripts import Dialogue
from autograder.errors import KitError
from autograder.pictures.picture import read_picture
from autograder.student.attempt import Attempt
from autograder.student.calls import Call
from autograder.student.compare_values import same
from autograder.student.files import written_in
from autograder.student.student import Student

STEPS_DRIVER = Path(__file__).with_name("steps_driver.py")
TOLERANCE = 1e-6  # of the largest float in a result, or of 1
MOST_LINES_SHOWN = 20
DECIMAL = re.compile(r"\d+\.\d+")
UNROUNDED = re.compile(r"\d+\.\d{9,}")


def check_case(student: Student, case: GeneratedCase) -> None:
    """Fail unless the submission does what the reference did in a generated case.

    Example:
        def test_cases(student, generated_case):
            check_case(student, generated_case)
    """
    if case.files:
        student.give(case.files)
    if case.steps:
        _check_picture(_check_steps(student, case), case)
        return
    attempt = _check_call(student, case) if case.call else _check_run(student, case)
    _check_picture(attempt, case)
    if case.files or case.writes:
        _check_files(attempt, case)


def _check_files(attempt: Attempt, case: GeneratedCase) -> None:
    """Check the files that the reference wrote, and that those which it left alone are unharmed."""
    outcome = attempt.outcome_with_files()
    expected = case.writes
    if not (case.raises or case.status):
        expected = case.files | case.writes
    for name, text in expected.items():
        theirs = written_in(outcome, name)
        # One that is gone may be meant to be: a case doesn't record what the reference removes.
        if name not in case.writes and theirs in (None, text.encode()):
            continue
        if not (name.endswith(".json") and _is_same_json(text, theirs)):
            attempt.expect_file(name, text)


def _is_same_json(expected: str, actual: bytes | None) -> bool:
    """Return whether two files hold the same data, however it is laid out."""
    try:
        value = json.loads(expected)
        return same(value, json.loads(actual or b""), tolerance(value))
    except (ValueError, RecursionError):
        return False


def _check_picture(attempt: Attempt, case: GeneratedCase) -> None:
    if not case.draws:
        return
    if not case.picture:
        raise KitError(f"{PICTURES_FILE} has no picture for {case.title}. Run `racko-kit record`")
    attempt.expect_picture(read_picture(case.picture))


def _check_call(student: Student, case: GeneratedCase) -> Attempt:
    name, args, keywords = parse_call(case.call)
    [call] = student.calls(name, [tuple(args)], [case.typed], case.seed, keywords)
    if case.raises:
        call.expect_raises(case.raises)
        return call
    if case.prints:
        _expect_screen(call, Dialogue(case.prints, case.typed))
    if case.any_order and _has_same_items(call, case.returns):
        call.expect_finished()
    else:
        _expect_returned(call, case.returns)
    after = {name: value_of(text) for name, text in case.after.items()}
    for name, expected in after.items():
        if same(expected, call.before[name]):
            call.expect_unchanged(name)
        elif not same(expected, call.after.get(name), tolerance(expected)):
            call.expect_after(**{name: expected})
    return call


def _has_same_items(call: Call, text: str) -> bool:
    """Return whether a call returned the value of this text, but perhaps in another order."""
    if not text:
        return False
    expected = in_fixed_order(value_of(text))
    return same(expected, in_fixed_order(call.outcome.value), tolerance(expected))


def _check_run(student: Student, case: GeneratedCase) -> Attempt:
    if case.draws and not case.status and not any(case.prints):
        # It may print, and wait for Enter to keep its window open.
        run = student.run(case.args, [*case.typed, ""], case.seed)
        run.expect_finished()
        return run
    run = student.run(case.args, case.typed, case.seed)
    any_error_will_do = student.assignment.settings.output.error_exit_is_refusal or case.raises
    refused = bool(case.status and any_error_will_do)
    _expect_screen(run, Dialogue(case.prints or [""], case.typed, refused, case.status))
    return run


def _check_steps(student: Student, case: GeneratedCase) -> Attempt:
    """Do all the steps at once. Then do them again as far as the first that went wrong."""
    lines = [step.do for step in case.steps]
    trial = student.drive(STEPS_DRIVER, "try_steps", lines, what="; ".join(lines), seed=case.seed)
    results = trial.returned
    for index, step in enumerate(case.steps):
        if _went_right(step, *results[index]):
            continue
        student.restart()
        if case.files:
            student.give(case.files)
        what = step.do
        if index:
            what = f"After {'; '.join(lines[:index])}: {step.do}"
        call = student.drive(
            STEPS_DRIVER, "last_step", lines[: index + 1], what=what, seed=case.seed
        )
        if step.raises:
            call.expect_raises(step.raises)
            continue
        if step.prints:
            _expect_screen(call, Dialogue([step.prints], []))
        _expect_returned(call, step.returns)
    return trial


def _went_right(step: Step, value: Any, raised: list[str], printed: str) -> bool:
    """Return True if a step plainly gave what it should."""
    if step.raises:
        return step.raises in raised and "NotImplementedError" not in raised
    if raised or step.prints not in ("", printed):
        return False
    if not step.returns:
        return True
    expected = value_of(step.returns)
    return same(expected, value, tolerance(expected))


def _expect_returned(call: Call, text: str) -> None:
    if text:
        expected = value_of(text)
        call.expect_returned(expected, within=tolerance(expected))
    else:
        call.expect_finished()


def tolerance(value: Any) -> float:
    """Return how far off the numbers in a result may be: nothing, unless it has a float."""
    if isinstance(value, float) and math.isfinite(value):
        return float(f"{TOLERANCE * max(1, abs(value)):.0e}")
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return max(map(tolerance, value), default=0)
    return 0


def _expect_drawings(attempt: Attempt, expected: Dialogue) -> None:
    """Fail if it printed the right characters, but those of a drawing are in the wrong places."""
    for wanted, printed in zip(expected.pieces, attempt.dialogue.pieces, strict=False):
        if "".join(wanted.split()) != "".join(printed.split()):
            return  # the check of the whole screen says what is wrong
        theirs = "".join(f"\n{line.rstrip()}" for line in printed.splitlines()) + "\n"
        for drawing in drawings(wanted):
            if f"\n{drawing}" not in theirs:
                problem = f"{attempt.what} has spaces or line breaks in the wrong places."
                screens = f"It printed:\n{_framed(printed)}\nIt should print:\n{_framed(wanted)}"
                attempt.fail(f"{problem} {screens}", "Wrong spacing")


def _framed(text: str) -> str:
    """Return text with a bar before each line, so that the spaces which start one show."""
    return "\n".join(f"  |{line}" for line in text.splitlines()[:MOST_LINES_SHOWN])


def _expect_screen(attempt: Attempt, expected: Dialogue) -> None:
    """Check the screen. The last digits of a float that is printed unrounded may differ."""
    _expect_drawings(attempt, expected)
    theirs = DECIMAL.findall(attempt.printed)

    def their_digits(number: re.Match[str]) -> str:
        for other in theirs:
            unrounded = UNROUNDED.fullmatch(number[0]) or UNROUNDED.fullmatch(other)
            if unrounded and math.isclose(float(number[0]), float(other), rel_tol=1e-9):
                theirs.remove(other)
                return str(other)
        if number[0] in theirs:
            theirs.remove(number[0])
        return number[0]

    pieces = [DECIMAL.sub(their_digits, piece) for piece in expected.pieces]
    attempt.expect_dialogue(Dialogue(pieces, expected.typed, expected.refused, expected.status))
