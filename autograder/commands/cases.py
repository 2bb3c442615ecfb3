"""`racko-kit cases`: ask which inputs are fair, and write test cases from the reference."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from autograder.authoring.derived import Derived, derive, write_derived
from autograder.authoring.generation import graded_test
from autograder.authoring.generation.case_file import commented_cases, generated_toml, pictures_file
from autograder.authoring.generation.examples import read_examples
from autograder.authoring.generation.generate import MAKERS, generate
from autograder.authoring.generation.summary import summary
from autograder.authoring.generation.survey import Question
from autograder.commands.arguments import Parser
from autograder.course.assignment import ENGINE, Assignment
from autograder.course.generated import FILE, Answer, Generated, Rules, read_generated
from autograder.course.planted_bugs import reference_programs
from autograder.course.text import read_text
from autograder.errors import KitError
from autograder.grading.grade import check_reference, list_tests
from autograder.results.sheet import total
from autograder.results.views.terminal import say
from autograder.writing import kept_notices, recover


def add_arguments(parser: Parser) -> None:
    """Declare the command's arguments."""
    parser.add_assignment()
    add_generating_arguments(parser)
    parser.add_argument("--again", action="store_true", help="ask the answered questions too")


def add_generating_arguments(parser: Parser) -> None:
    """Declare the arguments that `new` takes too."""
    parser.add_argument(
        "--examples",
        nargs="*",
        action="extend",
        type=Path,
        metavar="FILE",
        help="a file with one call a line, a .in file of typed input, or a folder of those",
    )
    parser.add_argument(
        "--requires",
        action="append",
        default=[],
        metavar="RULE",
        help="all of a function's fair inputs, such as 'top_k: 0 <= k <= len(items)'",
    )
    parser.add_argument(
        "--inputs",
        type=Path,
        metavar="FILE",
        help="input makers: functions named as the solution's, which return random arguments",
    )


def requirements(rules: list[str]) -> dict[str, str]:
    """Return the condition for each function. Two rules for one function must both hold."""
    conditions: dict[str, str] = {}
    for rule in rules:
        name, colon, condition = (part.strip() for part in rule.partition(":"))
        if not (colon and condition and name.replace(".", "_").isidentifier()):
            example = "'top_k: 0 <= k <= len(items)'"
            raise KitError(f"--requires takes a function and a condition, as in {example}.")
        if name in conditions:
            condition = f"({conditions[name]}) and ({condition})"
        conditions[name] = condition
    return conditions


def run(options: Namespace) -> int:
    """Generate the cases afresh, keeping those that a person wrote, edited or struck out."""
    assignment: Assignment = options.assignment
    root = assignment.course.root
    if root.is_relative_to(ENGINE):
        raise KitError("The installed course can't be changed. Make your own: racko-kit init DIR")
    requires = requirements(options.requires)
    code = reference_programs(assignment)
    examples = read_examples(options.examples or [], code)
    copies = recover(root)
    if options.inputs:
        makers = {assignment.package / f"{MAKERS}.py": read_text(options.inputs)}
        copies += write_derived(root, Derived(makers))

    path = assignment.sample_io / FILE
    text = read_text(path) if path.exists() else ""
    before = read_generated(assignment.sample_io)
    report = generate(
        assignment, _starting_point(before, text, options.again), examples, requires, ask
    )

    tests = assignment.package / graded_test.NAME
    texts = {path: generated_toml(report.generated, before, text)}
    for name, pictures in pictures_file(report.generated).items():
        texts[assignment.sample_io / name] = pictures
    if tests.exists():
        texts[tests] = graded_test.source(report.generated, 100, read_text(tests))
    else:  # worth as much as the written tests
        points = total([test.max_score for test in list_tests(assignment)])
        texts[tests] = graded_test.source(report.generated, points)
    copies += write_derived(root, Derived(texts, merged=set(texts)))
    copies += write_derived(root, derive(assignment))  # which lists the new test file
    sheet = check_reference(assignment.course.assignment(assignment.name))

    say(f"Wrote {path.relative_to(root).as_posix()}:")
    for line in [*summary(report, assignment.name), *kept_notices(copies)]:
        say(line)
    weights = tests.relative_to(root).as_posix()
    say(f"{assignment.name} is out of {sheet.max_score:g}. The cases' points are in {weights}.")
    return 0


def _starting_point(before: Generated, text: str, ask_again: bool) -> Generated:
    """Return the file's content with its commented cases marked as edited."""
    commented = commented_cases(before, text)
    cases = []
    for case in before.case:
        if case.input_text in commented and case.stamp == case.checksum:
            case = replace(case, stamp="edited")
        cases.append(case)
    rules = before.rules
    if ask_again:
        rules = {name: Rules(each.requires) for name, each in rules.items()}
    return replace(before, case=cases, rules=rules)


def ask(question: Question) -> Answer:
    """Put a question to the instructor. Enter, or the end of the input, leaves it unanswered."""
    say(f"\n{question.subject}: {question.text}\n  For example, {question.example}.")
    while True:
        try:
            typed = input("  yes, no, or Enter to leave it: ").strip().lower()
        except EOFError:
            say("")
            return "unanswered"
        if typed in ("y", "yes"):
            return "yes"
        if typed in ("n", "no"):
            return "no"
        if not typed:
            return "unanswered"
