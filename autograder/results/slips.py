"""Charge each slip once, however many tests meet it."""

from autograder.results.sheet import Aspect, Result, Slip, by_secrecy

PRINTING = "printing"  # the key of the one slip that all extra prints make


def charge_slips(results: list[Result], most: float) -> None:
    """Take each slip's points from the first tests that met it and would otherwise pass.

    `most` is the limit for all slips together. Visible tests come first, so hidden ones can't
    change what those are charged.
    """
    owed: dict[Slip, float] = {}
    told: set[Slip] = set()
    for group in by_secrecy(results):
        passed = [result for result in group if result.passed]
        for result in passed:
            for slip in result.slips:
                points = min(owed.setdefault(slip, slip.points), result.score, most)
                if points or slip not in told:
                    owed[slip] = round(owed[slip] - points, 2)
                    most = round(most - points, 2)
                    _charge(result, slip, points, slip in told)
                    told.add(slip)
        _mention_others(group, told)


def may_be_the_answer(slip: Slip, failed: Result) -> bool:
    """Return whether a function printed and returned nothing. That print isn't just to remove."""
    mismatch = failed.mismatch
    if not (mismatch and mismatch.aspect is Aspect.RETURNED and mismatch.is_none):
        return False
    return slip.key == PRINTING and slip.subject == failed.subject


def _charge(result: Result, slip: Slip, points: float, is_told: bool) -> None:
    """Take points from a result. It shows the slip, unless that would only repeat another's."""
    if not points and not result.slipped:
        result.notes.append(slip.message)
        return
    if not result.slipped:
        result.mistake = slip.mistake
        result.symptom = slip.key
        result.subject = slip.subject
    if not (result.slipped and is_told):
        result.charged.append(slip)
    result.score = round(result.score - points, 2)
    result.passed = False


def _mention_others(group: list[Result], told: set[Slip]) -> None:
    """Show the slips that only failing tests met. They cost nothing more."""
    left_out = set(told)
    for result in group:
        left_out.update(slip for slip in result.slips if may_be_the_answer(slip, result))
    for result in group:
        result.mentioned = [slip for slip in result.slips if slip not in left_out]
