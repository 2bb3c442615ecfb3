"""Find the generated cases that many otherwise right programs fail, which may be unfair."""

from collections import Counter

from autograder.course.generated import NAME_PREFIX
from autograder.results.sheet import ScoreSheet

MOST_CASES_FAILED = 0.25  # by a program that is otherwise right
SHARE_OF_PROGRAMS = 0.25
FEWEST_PROGRAMS = 2  # since one program is only one student's mistake


def cases_failed_if_otherwise_right(sheet: ScoreSheet) -> list[str] | None:
    """Return the titles of the generated cases that a program fails.

    Returns None if it also fails a written test, an example or many of the cases.
    """
    cases = [result for result in sheet.results if f"[{NAME_PREFIX}" in result.id]
    failed = [result for result in sheet.results if not result.passed]
    if not cases or len(failed) > MOST_CASES_FAILED * len(cases):
        return None
    if any(result.visible or result not in cases for result in failed):
        return None
    return [f"{result.number} {result.title}" for result in failed]


def doubtful_cases(failed_by_each: list[list[str] | None]) -> list[str]:
    """Return a warning for each case that over a quarter of the otherwise right programs fail."""
    programs = [failed for failed in failed_by_each if failed is not None]
    counts = Counter(title for failed in programs for title in failed)
    warnings = []
    for title, count in counts.most_common():
        if count >= FEWEST_PROGRAMS and count > SHARE_OF_PROGRAMS * len(programs):
            warnings.append(
                f"{count} of {len(programs)} otherwise right programs fail {title}. "
                "If that case is unfair, write `struck = true` under it in generated.toml."
            )
    return warnings
