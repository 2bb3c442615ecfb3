"""Decide which tests the search for the faulty line may use, and lend it the suite for proofs."""

from typing import TYPE_CHECKING

from autograder.errors import MachineFault
from autograder.grading.scope import Scope
from autograder.grading.scoring import Evidence
from autograder.grading.suite import Suite
from autograder.results.causes import join_by_line
from autograder.student.session import Session

if TYPE_CHECKING:
    from autograder.repair.search import Repair

MOST_BYTES = 100_000  # of Python. Each edit that is tried runs all of it afresh.


def point_to_faults(
    suite: Suite, session: Session, evidence: dict[str, Evidence], for_staff: bool = False
) -> "Repair | None":
    """Add proven lines to a graded session's sheet. No score changes.

    For a student, only tests that both check.py and Gradescope show in full have a say.
    """
    results = [result for result in session.sheet.results if result.id in evidence]
    if not for_staff:
        results = [r for r in results if r.visible and not r.id.startswith("practice_")]
        results = [result for result in results if result.passed or result.traceable]
    if all(result.passed for result in results) or session.sheet.interrupted:
        return None
    files = session.submission.files
    if sum(len(files[name]) for name in files if name.endswith(".py")) > MOST_BYTES:
        return None
    # Imported only now, so that a passing submission pays nothing.
    from autograder.repair.findings import write_findings
    from autograder.repair.search import Search

    def grade(trial: Session, tests: tuple[str, ...], until_failure: bool) -> dict[str, Evidence]:
        return suite.grade(trial, Scope(only=tests, until_failure=until_failure, explain=False))

    try:
        repair = Search(session, results, evidence, grade).run()
    except (MachineFault, RecursionError):  # the score stands, with or without a line
        return None
    except Exception as error:
        session.sheet.warnings.append(f"The search for the faulty line broke off: {error!r:.200}")
        return None
    write_findings(repair, results, session.submission)
    join_by_line(session.sheet.results)
    return repair
