"""Charge each slip once, however many tests meet it."""

from autograder.results.sheet import Aspect, Result, Slip

PRINTING = "printing"  # the key of the one slip that all extra prints make


def charge_slips(results: list[Result], most: float) -> None:
    """Take each slip's points from the first tests that met it and would otherwise pass.

    Visible tests come first, so hidden ones can't change what those are charged.
    """
    owed: dict[Slip, float] = {}
    told: set[Slip] = set()
    for visible in (True, False):
        group = [result for result in results if result.visible == visible]
        for result in [result for result in group if result.passed]:
            for slip in result.slips:
                charge = min(owed.setdefault(slip, slip.points), result.score, most)
                if charge or slip not in told:
                    owed[slip], most = round(owed[slip] - charge, 2), round(most - charge, 2)
                    _charge(result, slip, charge, slip in told)
                    told.add(slip)
        # A slip that only failing tests met costs nothing more, but is worth knowing of.
        answers = {s for r in group for s in r.slips if may_be_the_answer(s, r)}
        for result in group:
            for slip in result.slips:
                if slip not in told | answers:
                    result.message += f"\nAlso: {slip.message}"


def may_be_the_answer(slip: Slip, failed: Result) -> bool:
    """Whether a function printed, and returned nothing. That print isn't simply to be removed."""
    found = failed.mismatch
    returned_none = found and found.aspect is Aspect.RETURNED and found.is_none
    return bool(returned_none) and (slip.key, slip.subject) == (PRINTING, failed.subject)


def _charge(result: Result, slip: Slip, points: float, told: bool) -> None:
    if not points and not result.slipped:
        result.notes.append(slip.message)
        return
    if not result.slipped:
        result.mistake, result.symptom, result.subject = slip.mistake, slip.key, slip.subject
    elif told:
        result.score = round(result.score - points, 2)
        return
    result.places = result.places + slip.places
    unit = "point" if slip.points == 1 else "points"
    cost = f"This costs at most {slip.points:g} {unit} in all. The rest is judged as usual."
    result.message = "\n".join(filter(None, [result.message, slip.message, cost]))
    result.score = round(result.score - points, 2)
    result.passed, result.slipped = False, True
