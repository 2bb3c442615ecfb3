"""Put what a search proved on the score sheet, in words that don't give the change away."""

from autograder.explain.text import shortened
from autograder.find.submission import Submission
from autograder.locate.search import Repair
from autograder.results.sheet import Place, Result


def write_findings(repair: Repair, results: list[Result], submission: Submission) -> None:
    """Each goes at the top of the failures that it mends, unless they follow from another."""
    by_id = {result.id: result for result in results}
    for mend in reversed(repair.mends):
        mended = [by_id[test] for test in mend.tests if not by_id[test].passed]
        proven = [result for result in mended if result.id in repair.passed]
        if not proven:
            continue
        places = sorted(set(mend.places), key=lambda place: (place.line, place.says))
        words = [_pointer(place, submission) for place in places]
        words.append(_claim(mend.places, len(proven), len(repair.mends) > 1))
        alike = [result for result in mended if result.slipped == mend.key.slip] or mended
        for result in [result for result in alike if not result.follows] or alike[:1]:
            result.places[:0] = places
            result.message = "\n".join([*words, result.message])


def _pointer(place: Place, submission: Submission) -> str:
    where = submission.where(place.file, place.line)
    return f"Look at {where}:\n    {shortened(place.code)}\n{place.says}"


def _claim(places: list[Place], tests: int, among_others: bool) -> str:
    change = "one small change" if len(places) == 1 else "two small changes"
    others = ", and those shown for other failures," if among_others else ""
    passed = "1 failing test passed" if tests == 1 else f"{tests} failing tests passed"
    return f"With {change} there{others or ','} {passed} and no passing one broke."
