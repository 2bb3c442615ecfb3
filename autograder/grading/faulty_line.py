"""Decide which tests the search for the faulty line may use, and lend it the suite for proofs."""

from typing import TYPE_CHECKING

from autograder.errors import MachineFault
from autograder.grading.scope import Scope
from autograder.grading.scoring import Evidence
from autograder.grading.suite import Suite
from autograder.results.causes import join_by_line
from autograder.results.sheet import Aspect, Result
from autograder.student.session import Session

if TYPE_CHECKING:
    from autograder.repair.search import Repair

MOST_BYTES = 100_000  # of Python. Each edit that is tried runs all of it afresh.
TOO_LARGE = f"the submission has over {MOST_BYTES // 1000} kB of Python"


def point_to_faults(
    suite: Suite, session: Session, evidence: dict[str, Evidence], for_staff: bool = False
) -> "Repair | None":
    """Add proven lines to a graded session's sheet, and return the repair. No score changes.

    Returns None if no test that has a say has failed.
    """
    results = [result for result in session.sheet.results if result.id in evidence]
    if not for_staff:
        results = [result for result in results if _is_shown_in_full(result)]
    if all(result.passed for result in results) or session.sheet.interrupted:
        return None
    # Imported only now, so that a passing submission pays nothing for the search.
    from autograder.repair.findings import write_findings
    from autograder.repair.search import Repair, Search
    from autograder.student.diagnoses import OTHER_RANDOM_CALLS

    if any(result.mistake == OTHER_RANDOM_CALLS for result in results):
        return Repair(why_not_searched="with other random numbers, a fix would pass only by luck")
    if any(result.mismatch and result.mismatch.aspect is Aspect.PICTURE for result in results):
        return Repair(why_not_searched="comparing a picture for each edit would take too long")
    files = session.submission.files
    if sum(len(files[name]) for name in files if name.endswith(".py")) > MOST_BYTES:
        return Repair(why_not_searched=TOO_LARGE)

    def grade(copy: Session, tests: tuple[str, ...], until_failure: bool) -> dict[str, Evidence]:
        scope = Scope(only=tests, until_failure=until_failure, explain=False, witness=False)
        return suite.grade(copy, scope)

    # Whatever goes wrong, the score stands.
    try:
        repair = Search(session, results, evidence, grade).run(for_staff)
    except RecursionError:
        return Repair(why_not_searched="the code is nested too deeply")
    except MachineFault:
        return Repair(why_not_searched="this machine could not run it")
    except Exception as error:
        session.sheet.warnings.append(f"The search for the faulty line broke off: {error!r:.200}")
        return Repair(why_not_searched="the search broke off")
    write_findings(repair, results, session.submission)
    join_by_line(session.sheet.results)
    return repair


def _is_shown_in_full(result: Result) -> bool:
    """Return whether both check.py and Gradescope show a student all about this test."""
    if not result.visible or result.is_practice:
        return False
    return result.passed or result.traceable
