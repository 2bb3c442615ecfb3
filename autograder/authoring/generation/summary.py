"""Tell the instructor what the generated cases cover, and what they leave untested."""

from collections import Counter
from collections.abc import Iterator

from autograder.authoring.generation.survey import Question, Report
from autograder.authoring.generation.values import size_of
from autograder.feedback.formatting import shortened
from autograder.results.views.words import counted

MOST_LISTED = 12


def summary(report: Report, name: str) -> Iterator[str]:
    """Yield the lines of the summary for the assignment of this name."""
    cases = report.generated.graded
    visible = Counter(case.subject for case in cases if case.visible)
    for subject, count in Counter(case.subject for case in cases).items():
        yield f"  {subject}: {counted(count, 'case')}, {visible[subject]} visible"
    if report.uncalled:
        cure = f"To test each by itself, give a call of it to `racko-kit cases {name} --examples`"
        yield f"No case calls {', '.join(report.uncalled)}. {cure}."
    survivors = dict.fromkeys(bug for bug in report.missed if bug not in report.caught)
    caught = len(report.caught)
    planted = caught + len(survivors)
    if planted:
        yield f"They catch {caught} of {counted(planted, 'bug')} planted in the reference."
    changes = {f"line {bug.line}: {bug.change}": None for bug in survivors}
    yield from _listed("These change nothing on any fair input that was tried:", list(changes))
    yield from _listed(
        "The reference itself fails on these, so no case is like them:", _crashes(report)
    )
    if report.assumed:
        cure = 'To leave one out, change its "yes" to "no" in that file, and run `racko-kit cases`'
        yield f"The reference has code for these, so they are tested. {cure}:"
        yield from map(_in_a_line, report.assumed)
    if report.unanswered:
        cure = f"To answer, run `racko-kit cases {name}`"
        yield f"An unanswered question means no, so these go untested. {cure}:"
        yield from map(_in_a_line, report.unanswered)
    if report.random_calls:
        calls = ", ".join(report.random_calls)
        yield f"The reference calls {calls}. To match it, students must make the same calls,"
        yield "with the same arguments and in the same order. Say which in the README."


def _in_a_line(question: Question) -> str:
    return f"  {question.subject}: {question.text} {shortened(question.example)}"


def _crashes(report: Report) -> list[str]:
    """Return the smallest input for each subject and kind of crash."""
    smallest: dict[tuple[str, str], str] = {}
    for seen in sorted(report.crashes, key=lambda seen: size_of(seen.case.input_text)):
        kind = seen.case.subject, seen.error.partition(":")[0]
        smallest.setdefault(kind, seen.in_words)
    return list(smallest.values())


def _listed(heading: str, lines: list[str]) -> Iterator[str]:
    if lines:
        yield heading
    for line in lines[:MOST_LISTED]:
        yield f"  {line}"
    if len(lines) > MOST_LISTED:
        yield f"  and {len(lines) - MOST_LISTED} more"
