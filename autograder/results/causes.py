"""Decide which failures to fix first, and which only follow from them."""

from autograder.results.sheet import Result, by_secrecy


def link_to_causes(results: list[Result]) -> None:
    """Set `follows`. No result follows from one that students see later, so nothing leaks."""
    causes: list[Result] = []
    for group in by_secrecy(results):
        failed = [result for result in group if not result.passed]
        for result in _helpers_first(failed, causes):
            cause = _cause_of(result, causes)
            if cause:
                result.follows = cause.id
            else:
                causes.append(result)


def put_under(cause: Result, result: Result, results: list[Result]) -> None:
    """Make a failure, and all that follow from it, follow from another."""
    for each in [result, *followers(result, results)]:
        each.follows = cause.id


def join_by_line(results: list[Result]) -> None:
    """Make one thing to fix of the causes that have the same proven lines."""
    first: dict[frozenset[tuple[str, int]], Result] = {}
    for result in sorted(results, key=lambda result: (result.secrecy, result.slipped)):
        lines = frozenset((place.file, place.line) for place in result.places if place.proven)
        if not lines or result.follows:
            continue
        if lines in first:
            put_under(first[lines], result, results)
        else:
            first[lines] = result


def followers(cause: Result, results: list[Result]) -> list[Result]:
    """Return the failures that follow from this one."""
    return [result for result in results if result.follows == cause.id]


def _helpers_first(failed: list[Result], causes: list[Result]) -> list[Result]:
    """Return failures with helpers before their callers, and functions before the program."""
    broken = {result.subject for result in causes + failed if not result.slipped}

    def rank(result: Result) -> tuple[bool, int]:
        broken_helpers = broken.intersection(result.used) - {result.subject}
        return not result.subject, len(broken_helpers)

    return sorted(failed, key=rank)


def _cause_of(result: Result, causes: list[Result]) -> Result | None:
    """Return the cause that a failure follows from, if there is one."""
    causes = [cause for cause in causes if cause.slipped == result.slipped]
    if result.slipped:
        for cause in causes:
            if any(slip.key == result.symptom for slip in cause.slips):
                return cause
        return None
    related = [cause for cause in causes if cause.subject in (result.subject, *result.used)]
    helpers = [cause for cause in related if cause.subject != result.subject]
    if result.symptom:
        alike = [cause for cause in related if cause.symptom == result.symptom]
        candidates = alike + helpers
    else:
        # With nothing to tell it apart, it goes under any other failure of the same function.
        candidates = helpers + related
    return candidates[0] if candidates else None
