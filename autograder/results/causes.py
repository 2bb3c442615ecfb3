"""Decide which failures to fix first, and which only follow from them."""

from autograder.results.sheet import Result


def link_to_causes(results: list[Result]) -> None:
    """Set `follows`. A visible result is decided by visible ones alone, so nothing leaks."""
    causes: list[Result] = []
    for visible in (True, False):
        failed = [r for r in results if not r.passed and r.visible == visible]
        broken = {result.subject for result in causes + failed if not result.slipped}
        # Helpers come before their callers, and functions before the whole program.
        failed.sort(key=lambda r: (not r.subject, len(broken.intersection(r.used) - {r.subject})))
        for result in failed:
            if cause := _cause_of(result, [c for c in causes if c.slipped == result.slipped]):
                result.follows = cause.id
            else:
                causes.append(result)


def _cause_of(result: Result, causes: list[Result]) -> Result | None:
    if result.slipped:
        return next((c for c in causes if result.symptom in (s.key for s in c.slips)), None)
    related = [c for c in causes if c.subject == result.subject or c.subject in result.used]
    helpers = [cause for cause in related if cause.subject != result.subject]
    alike = [cause for cause in related if cause.symptom == result.symptom]
    # A failure with nothing to tell it apart goes under any other of the same function.
    return next(iter(alike + helpers if result.symptom else helpers + related), None)


def put_under(cause: Result, result: Result, results: list[Result]) -> None:
    """Make a failure, and all that follow from it, follow from another."""
    for each in [result, *followers(result, results)]:
        each.follows = cause.id


def join_by_line(results: list[Result]) -> None:
    """Causes that have the same proven lines are one thing to fix."""
    first: dict[frozenset[tuple[str, int]], Result] = {}
    for result in sorted(results, key=lambda result: (not result.visible, result.slipped)):
        lines = frozenset((place.file, place.line) for place in result.places if place.proven)
        if lines and not result.follows and first.setdefault(lines, result) is not result:
            put_under(first[lines], result, results)


def followers(cause: Result, results: list[Result]) -> list[Result]:
    return [result for result in results if result.follows == cause.id]
