"""Account for every point that a submission lost, under the cause that lost it."""

import re
from dataclasses import dataclass, field

from autograder.classroom.output import clipped
from autograder.results.explanation import Image
from autograder.results.sheet import Aspect, Place, Result, ScoreSheet, total
from autograder.results.views import words

MAX_MESSAGE = 4000  # characters
MAX_PLACES = 3
SYMPTOMS = {
    Aspect.RETURNED: "returns the wrong value",
    Aspect.ARGUMENT: "leaves {} wrong",
    Aspect.SCREEN: "prints the wrong thing",
    Aspect.ENDING: "ends the wrong way",
}


@dataclass
class LostTest:
    """One test's share of a loss."""

    title: str
    points: float
    visibility: str


@dataclass
class Loss:
    """The points that one cause cost one submission."""

    cause: str  # the same for every student whose points went the same way
    points: float
    message: str
    visibility: str = "visible"  # of the test that the cause and message are from
    subject: str = ""  # the function under test
    places: list[Place] = field(default_factory=list)
    tests: list[LostTest] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)


def losses_of(sheet: ScoreSheet) -> list[Loss]:
    """Return losses that add up to the maximum less the score, to the hundredth."""
    lost = round(sheet.max_score - sheet.score, 2)
    if sheet.problem:
        cause = sheet.mistake or "Doesn't run"
        return [
            Loss(cause, lost, clipped(sheet.problem, MAX_MESSAGE), places=sheet.places[:MAX_PLACES])
        ]
    groups = _grouped_by_cause(sheet.results)
    shares = _shares([result for group in groups for result in group], lost)
    losses = []
    for group in groups:
        first = group[0]
        tests = [LostTest(each.title, shares[each.id], each.visibility) for each in group]
        loss = Loss(
            cause=_cause(first),
            points=total([test.points for test in tests]),
            message=clipped(first.message, MAX_MESSAGE),
            visibility=first.visibility,
            subject=first.subject,
            places=first.places[:MAX_PLACES],
            tests=tests,
            images=first.explanation.images,
        )
        losses.append(loss)
    return losses


def _grouped_by_cause(results: list[Result]) -> list[list[Result]]:
    """Return the results that lost anything. Each group starts with the one to fix first."""
    groups = {cause.id: [cause] for cause in words.causes_of(results)}
    for result in results:
        has_lost = not result.passed or result.score != result.max_score
        if has_lost and result.id not in groups:
            cause = result.follows if result.follows in groups else result.id
            groups.setdefault(cause, []).append(result)
    return list(groups.values())


def _shares(results: list[Result], lost: float) -> dict[str, float]:
    """Return each result's share of `lost`, rounded as a running total so that thirds add up."""
    shares = {}
    exact = 0.0
    shared = 0.0
    for result in results:
        exact += result.max_score - result.score
        so_far = lost if result is results[-1] else round(exact, 2)
        shares[result.id] = round(so_far - shared, 2)
        shared = so_far
    return shares


def _cause(result: Result) -> str:
    """Return the name of a result's mistake, or failing that a name for what was seen."""
    if result.mistake:
        return result.mistake
    mismatch = result.mismatch
    if not mismatch or mismatch.aspect not in SYMPTOMS:
        return f"Fails \u201c{result.test_title or result.title}\u201d"
    if mismatch.aspect is Aspect.SCREEN and not result.subject and result.visible:
        without_numbers = re.sub(r"\d+([, ]+\d+)*", "\u2026", str(mismatch.expected))
        if line := without_numbers.strip("'\" "):
            return f"Wrong output in place of \u201c{line[:60]}\u201d"
    symptom = SYMPTOMS[mismatch.aspect].format(mismatch.name)
    return f"{result.subject or 'The program'} {symptom}"
