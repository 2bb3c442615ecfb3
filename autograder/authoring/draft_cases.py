"""Add transcripts and generated cases to the draft of a new assignment."""

import ast
from pathlib import Path

from autograder.authoring.draft import Draft
from autograder.authoring.generation import graded_test
from autograder.authoring.generation.case_file import generated_toml, pictures_file
from autograder.authoring.generation.examples import read_examples
from autograder.authoring.generation.generate import MAKERS, generate
from autograder.authoring.generation.survey import Report
from autograder.authoring.goldens import golden_files
from autograder.authoring.trial import staged
from autograder.course.generated import FILE, Generated
from autograder.course.text import decode, parse, read_text
from autograder.errors import KitError
from autograder.grading.grade import list_tests
from autograder.pictures.picture import read_picture
from autograder.results.sheet import total


def add_transcripts(draft: Draft, examples: list[Path]) -> None:
    """If a test takes `transcript`, record one for each .in file of --tests and --examples."""
    if not any(_takes_transcript(decode(draft.package[name]), name) for name in draft.tests):
        return
    for name in list(draft.package):
        if name.endswith((".in", ".out")):
            draft.sample_io[Path(name).name] = draft.package.pop(name)
    for path in examples:
        for file in sorted(path.glob("*.in")) if path.is_dir() else [path]:
            if file.suffix == ".in":
                draft.sample_io[file.name] = read_text(file).encode()
    if not draft.sample_io:
        cure = "Give --tests a file such as sample.in too, with the lines to type."
        raise KitError(f"Nothing was made. A test takes `transcript`, and there is none. {cure}")
    draft.private = [name for name in draft.private if name in draft.package]
    with staged(draft) as assignment:
        for path, text in golden_files(assignment).items():
            given = decode(draft.sample_io.get(path.name, text.encode()))
            if given.split() != text.split():
                raise KitError(f"{path.name} is not what the solution prints:\n{text}")
            draft.sample_io[path.name] = text.encode()


def _takes_transcript(source: str, name: str) -> bool:
    if not name.endswith(".py"):
        return False
    for node in ast.walk(parse(source, name)):
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
            parameters = {parameter.arg for parameter in node.args.args}
            if {"student", "transcript"} <= parameters:
                return True
    return False


def add_generated_cases(
    draft: Draft, examples: list[Path], requires: dict[str, str], inputs: Path | None
) -> Report:
    """Generate the cases with every question unanswered, and add them and their test file."""
    if draft.program not in draft.code:
        raise KitError("Cases are generated for a program's main file, and a package has none.")
    given = read_examples(examples, draft.code)
    if inputs:
        draft.package[f"{MAKERS}.py"] = read_text(inputs).encode()
    with staged(draft) as assignment:
        report = generate(assignment, Generated(), given, requires, lambda question: "unanswered")
        # Beside written tests, the cases are worth as much as those.
        points = total([test.max_score for test in list_tests(assignment)]) if draft.tests else 100
    if any(case.call or case.steps for case in report.generated.case):
        draft.run_only = False
    draft.sample_io[FILE] = generated_toml(report.generated, Generated(), "").encode()
    plots = any(read_picture(case.picture).plots for case in report.generated.case)
    if plots and "matplotlib" not in draft.packages:  # pandas plots with it, but doesn't install it
        draft.packages.append("matplotlib")
    for name, text in pictures_file(report.generated).items():
        draft.sample_io[name] = text.encode()
    draft.package[graded_test.NAME] = graded_test.source(report.generated, points).encode()
    draft.tests.append(graded_test.NAME)
    return report
