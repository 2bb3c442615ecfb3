"""Put what a search proved on the score sheet, in words that don't give the change away."""

from dataclasses import replace
from itertools import groupby

from autograder.feedback.formatting import shortened
from autograder.repair.search import Fix, Repair
from autograder.results.sheet import Place, Result
from autograder.submission.submission import Submission


def write_findings(repair: Repair, results: list[Result], submission: Submission) -> None:
    """Put each fix's lines at the top of the failures that it mends, but not of their followers."""
    by_id = {result.id: result for result in results}
    mended = {test for test in repair.passed if test in by_id and not by_id[test].passed}
    fixes, proviso = _fixes_to_show(repair.fixes, mended, by_id)
    for fix in reversed(fixes):
        places = sorted(set(fix.places), key=lambda place: (place.file, place.line, place.says))
        by_line = groupby(places, key=lambda place: (place.file, place.line))
        leads = [_pointer(list(same_line), submission) for _, same_line in by_line]
        leads.append(_claim(len(fix.places), proviso, len(mended & set(fix.tests))))
        for result in _results_to_head(fix, by_id):
            result.places[:0] = places
            result.leads[:0] = leads
            cause = by_id.get(result.follows)
            if fix.key.is_slip and cause and not cause.slipped:
                result.follows = ""  # it has a line of its own after all


def _fixes_to_show(
    fixes: list[Fix], mended: set[str], by_id: dict[str, Result]
) -> tuple[list[Fix], str]:
    """Return the fixes that mended a test, and the words that own up to all the others."""
    shown = [replace(fix) for fix in fixes if mended & set(fix.tests)]
    proviso = ", and those shown for other failures," if len(shown) > 1 else ","
    for fix in fixes:
        if mended & set(fix.tests):
            continue
        # A slip is charged once, so the tests that met it in a second place have passed.
        twin = next((other for other in shown if _share_a_slip(fix, other, by_id)), None)
        if twin:
            twin.places = twin.places + fix.places
        else:
            proviso = ", and more elsewhere,"
    return shown, proviso


def _share_a_slip(one: Fix, other: Fix, by_id: dict[str, Result]) -> bool:
    if not (one.key.is_slip and other.key.is_slip):
        return False
    slips = {slip for test in one.tests for slip in by_id[test].slips}
    return any(slips.intersection(by_id[test].slips) for test in other.tests)


def _results_to_head(fix: Fix, by_id: dict[str, Result]) -> list[Result]:
    """Return the failures that should show a fix: those of its kind that follow from no other."""
    failures = [by_id[test] for test in fix.tests if not by_id[test].passed]
    same_kind = [result for result in failures if result.slipped == fix.key.is_slip] or failures
    return [result for result in same_kind if not result.follows] or same_kind[:1]


def _pointer(places: list[Place], submission: Submission) -> str:
    """Return the words for places on one line."""
    first = places[0]
    lines = [f"Look at {submission.where(first.file, first.line)}:", f"    {shortened(first.code)}"]
    return "\n".join(lines + [place.says for place in places])


def _claim(edits: int, proviso: str, tests: int) -> str:
    """Return the sentence that says just what was proved."""
    changes = {1: "one small change", 2: "two small changes"}.get(edits, f"{edits} small changes")
    passed = "1 failing test passed" if tests == 1 else f"{tests} failing tests passed"
    return f"With {changes} there{proviso} {passed} and no passing one broke."
