"""Account for every point that a submission lost, under the cause that lost it."""

import re
from dataclasses import dataclass, field

from autograder.results.sheet import Aspect, Place, Result, ScoreSheet, total
from autograder.results.views import words

MAX_MESSAGE = 4000  # characters
MAX_PLACES = 3
SEEN = {
    Aspect.RETURNED: "returns the wrong value",
    Aspect.ARGUMENT: "leaves {} wrong",
    Aspect.SCREEN: "prints the wrong thing",
    Aspect.ENDING: "ends the wrong way",
}


@dataclass
class LostTest:
    title: str
    points: float
    visibility: str


@dataclass
class Loss:
    cause: str  # the same for every student whose points went the same way
    points: float
    message: str
    visibility: str = "visible"  # of the test that the message is from
    subject: str = ""
    places: list[Place] = field(default_factory=list)
    tests: list[LostTest] = field(default_factory=list)


def losses_of(sheet: ScoreSheet) -> list[Loss]:
    """Their points add up to the maximum less the score, to the hundredth."""
    if sheet.problem:
        lost, cause = round(sheet.max_score - sheet.score, 2), sheet.mistake or "Doesn't run"
        return [Loss(cause, lost, _cut(sheet.problem), places=sheet.places[:MAX_PLACES])]
    groups = {cause.id: [cause] for cause in words.causes_of(sheet.results)}
    for result in sheet.results:
        if result.id not in groups and (not result.passed or result.score != result.max_score):
            cause = result.follows if result.follows in groups else result.id
            groups.setdefault(cause, []).append(result)
    shares = _shares([result for group in groups.values() for result in group], sheet)
    losses = []
    for first, *others in groups.values():
        tests = [LostTest(r.title, shares[r.id], r.visibility) for r in (first, *others)]
        lost, places = total([test.points for test in tests]), first.places[:MAX_PLACES]
        told = _cut(first.message), first.visibility, first.subject
        losses.append(Loss(_cause(first), lost, *told, places, tests))
    return losses


def _shares(results: list[Result], sheet: ScoreSheet) -> dict[str, float]:
    """Rounded as a running total, so that thirds of a point still add up."""
    shares, exact, given = {}, 0.0, 0.0
    for result in results:
        exact += result.max_score - result.score
        so_far = round(sheet.max_score - sheet.score if result is results[-1] else exact, 2)
        shares[result.id], given = round(so_far - given, 2), so_far
    return shares


def _cause(result: Result) -> str:
    """A mistake that has no name is named after what was seen."""
    found, who = result.mismatch, result.subject or "The program"
    if result.mistake:
        return result.mistake
    if not found or found.aspect not in SEEN:
        return f"Fails \u201c{result.test_title or result.title}\u201d"
    if found.aspect is Aspect.SCREEN and not result.subject and result.visible:
        line = re.sub(r"\d+([, ]+\d+)*", "\u2026", str(found.expected)).strip("'\" ")
        if line:
            return f"Wrong output in place of \u201c{line[:60]}\u201d"
    return f"{who} {SEEN[found.aspect].format(found.name)}"


def _cut(message: str) -> str:
    return words.printable(message[:MAX_MESSAGE] + " ..." * (len(message) > MAX_MESSAGE))
