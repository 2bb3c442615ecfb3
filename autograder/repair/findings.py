"""Put what a search proved on the score sheet, in words that don't give the change away."""

from dataclasses import replace
from itertools import groupby

from autograder.feedback.formatting import shortened
from autograder.repair.search import Mend, Repair
from autograder.results.sheet import Place, Result
from autograder.submission.submission import Submission


def write_findings(repair: Repair, results: list[Result], submission: Submission) -> None:
    """Each goes at the top of the failures that it mends, unless they follow from another."""
    by_id = {result.id: result for result in results}
    proven = {test for test in repair.passed if test in by_id and not by_id[test].passed}
    shown = [replace(mend) for mend in repair.mends if proven & set(mend.tests)]
    others = ", and those shown for other failures," if len(shown) > 1 else ","
    for mend in [mend for mend in repair.mends if not proven & set(mend.tests)]:
        # A slip is charged once, so the tests that met it in a second place have passed.
        if twin := _with_same_slip(mend, shown, by_id):
            twin.places = twin.places + mend.places
        else:
            others = ", and more elsewhere,"
    for mend in reversed(shown):
        mended = [by_id[test] for test in mend.tests if not by_id[test].passed]
        places = sorted(set(mend.places), key=lambda place: (place.file, place.line, place.says))
        lines = groupby(places, key=lambda place: (place.file, place.line))
        words = [_pointer(list(same), submission) for _, same in lines]
        words.append(_claim(len(mend.places), others, len(proven & set(mend.tests))))
        alike = [result for result in mended if result.slipped == mend.key.slip] or mended
        causes = [result for result in alike if not result.follows] or alike[:1]
        for result in causes:
            result.places[:0] = places
            result.leads[:0] = words
            if mend.key.slip and result.follows in by_id and not by_id[result.follows].slipped:
                result.follows = ""  # it has a line of its own after all


def _with_same_slip(mend: Mend, shown: list[Mend], by_id: dict[str, Result]) -> Mend | None:
    slips = {slip for test in mend.tests for slip in by_id[test].slips}
    for other in shown if mend.key.slip else []:
        if other.key.slip and any(slips & set(by_id[test].slips) for test in other.tests):
            return other
    return None


def _pointer(places: list[Place], submission: Submission) -> str:
    """For places on one line."""
    where, code = submission.where(places[0].file, places[0].line), shortened(places[0].code)
    return "\n".join([f"Look at {where}:\n    {code}", *(place.says for place in places)])


def _claim(edits: int, others: str, tests: int) -> str:
    changes = {1: "one small change", 2: "two small changes"}.get(edits, f"{edits} small changes")
    passed = "1 failing test passed" if tests == 1 else f"{tests} failing tests passed"
    return f"With {changes} there{others} {passed} and no passing one broke."
