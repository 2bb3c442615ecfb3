"""Add generated cases to the draft of a new assignment."""

from pathlib import Path

from autograder.authoring.draft import Draft
from autograder.authoring.generation import test_file
from autograder.authoring.generation.case_file import generated_toml
from autograder.authoring.generation.examples import read_examples
from autograder.authoring.generation.generate import MAKERS, Report, generate
from autograder.authoring.trial import staged
from autograder.course.generated import FILE, Generated
from autograder.course.text import parse, read_text
from autograder.errors import KitError
from autograder.grading.grade import list_tests
from autograder.results.sheet import total


def add_generated_cases(
    draft: Draft, examples: list[Path], requires: dict[str, str], inputs: Path | None
) -> Report:
    """Generate the cases with every question unanswered, and add them and their test file."""
    if draft.program not in draft.code:
        raise KitError("Cases are generated for a program's main file, and a package has none.")
    given = read_examples(examples, parse(draft.code[draft.program], draft.program))
    if inputs:
        draft.package[f"{MAKERS}.py"] = read_text(inputs).encode()
    with staged(draft) as assignment:
        report = generate(assignment, Generated(), given, requires, lambda question: "unanswered")
        # Beside written tests, the cases are worth as much as those.
        points = total([test.max_score for test in list_tests(assignment)]) if draft.tests else 100
    if any(case.call or case.steps for case in report.generated.case):
        draft.run_only = False
    draft.sample_io[FILE] = generated_toml(report.generated, Generated(), "").encode()
    draft.package[test_file.NAME] = test_file.graded_test(report.generated, points).encode()
    draft.tests.append(test_file.NAME)
    return report
