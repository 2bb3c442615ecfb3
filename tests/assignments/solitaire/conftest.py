"""Grade files whose first line is `# SCORE: words that the student must be told`."""

import pytest
from helpers import assignment, failures

from autograder.grading.grade import grade_each
from autograder.grading.scope import Scope
from autograder.submission.submission import submission_of


@pytest.fixture
def unexpected():
    return _unexpected


def _unexpected(name, paths):
    """The files that got something else, with what they got."""
    assert paths
    sources = [path.read_text("utf-8") for path in paths]
    submissions = [submission_of(assignment(name), source) for source in sources]
    sheets = grade_each(assignment(name), submissions, Scope(search=False))
    wrong = {}
    for path, source, sheet in zip(paths, sources, sheets, strict=True):
        score, _, words = source.partition("\n")[0].removeprefix("# ").partition(":")
        told = "\n".join([failures(sheet), *(note for r in sheet.results for note in r.notes)])
        if sheet.faults or sheet.score != float(score) or words.strip() not in told:
            wrong[path.stem] = (sheet.score, sheet.faults, told.strip())
    return wrong
