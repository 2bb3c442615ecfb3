"""`racko-kit new`: make an assignment out of files that the instructor already has."""

import re
from argparse import Namespace
from pathlib import Path

from autograder.authoring.draft import Draft, course_files, folders_of, make_draft
from autograder.authoring.draft_cases import add_generated_cases, add_transcripts
from autograder.authoring.draft_student_tests import (
    add_student_tests,
    program_tests,
    remarks_on_bugs,
)
from autograder.authoring.generation.summary import summary
from autograder.authoring.remarks import remarks_on_tests
from autograder.authoring.trial import Trial, try_draft
from autograder.authoring.zips import WHY_NO_CHECK
from autograder.commands.arguments import Parser
from autograder.commands.cases import add_generating_arguments, requirements
from autograder.course.assignment import ENGINE, Course
from autograder.errors import KitError
from autograder.results.views.terminal import say, say_warnings
from autograder.results.views.words import counted
from autograder.writing import recover, replace_files

FILE_OPTIONS = {
    "--solution": "the finished files that a student would hand in",
    "--tests": "with their helpers and data; default: the solution's doctests, or generated cases",
    "--template": "what students start from; default: the solution, stubbed",
}


def add_arguments(parser: Parser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("name", metavar="NAME", help="such as lab-3")
    for flag, meaning in FILE_OPTIONS.items():
        parser.add_argument(
            flag,
            nargs="+",
            action="extend",
            default=[],
            type=Path,
            required=flag == "--solution",
            metavar="FILE",
            help=meaning,
        )
    parser.add_argument(
        "--student-tests",
        type=Path,
        metavar="FILE",
        help="your version of a test file that students write; it is the default for --tests",
    )
    add_generating_arguments(parser)


def run(options: Namespace) -> int:
    """Draft the assignment, try it, and only then write it into the course."""
    course: Course = options.course
    name = options.name.replace("_", "-")
    _check_place(course, name)
    for path in (*options.solution, *options.tests, *options.template):
        if course.root.is_relative_to(path.resolve()):
            raise KitError(f"{path} holds the course itself, solutions and all. Name the files.")
    requires = requirements(options.requires)
    generates = options.examples is not None or bool(requires or options.inputs)
    report = None
    bugs = None
    own = options.student_tests
    try:
        with program_tests(options.tests, own) as tests:
            draft = make_draft(name, options.solution, tests, options.template, generates, own)
        _report_new_names(draft)
        add_transcripts(draft, options.examples or [])
        if generates or not draft.tests:
            report = add_generated_cases(draft, options.examples or [], requires, options.inputs)
        if own:
            bugs = add_student_tests(draft, own)
        trial = try_draft(draft)
    except OSError as error:
        raise KitError(f"Can't use {error.filename}: {error.strerror}. Nothing was made.") from None
    replace_files(course.root, course_files(draft))
    _report_scores(draft, trial)
    if report:
        say(f"The generated cases are in sample_io/{name}/generated.toml:")
        say("\n".join(summary(report, name)))
    if bugs:
        say("\n".join(remarks_on_bugs(draft, bugs)))
    for remark in remarks_on_tests(course.assignment(name)):
        say(remark)
    _report_handout(draft)
    say_warnings(trial.solution.warnings)
    return 0


def _check_place(course: Course, name: str) -> None:
    """Raise KitError unless the course has room for an assignment of this name."""
    if course.root.is_relative_to(ENGINE) or not Path.cwd().is_relative_to(course.root):
        raise KitError("Run this in a course's folder. To make one: racko-kit init DIR --empty")
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9-]{0,59}", name):
        raise KitError(f"Name it with letters, digits and hyphens, such as lab-3, not {name!r}.")
    recover(course.root)
    for place in (*folders_of(name), f"sample_io/{name}"):
        folder = course.root / place
        if any(path.is_file() for path in [folder, *folder.rglob("*")]):
            raise KitError(f"{folder} is already there. Choose another name, or remove it.")


def _report_new_names(draft: Draft) -> None:
    for name, path in [*draft.sources.solution.items(), *draft.sources.template.items()]:
        if name.endswith(".py") and path.stem != Path(name).stem:
            say(f"Taking {path} as {name}, the file that students hand in.")


def _report_scores(draft: Draft, trial: Trial) -> None:
    reference, template, package = folders_of(draft.name)
    most = trial.solution.max_score
    tests = counted(len(trial.solution.results), "test")
    hidden = [result for result in trial.solution.results if not result.visible]
    if hidden:
        tests += f", {len(hidden)} hidden"
    say(f"Made {draft.name}: {tests}. Students hand in {', '.join(draft.handed_in)}.")
    say(f"  The solution gets {trial.solution.score:g}/{most:g}: {reference}/")
    say(f"  The template gets {trial.template.score:g}/{most:g}: {template}/")
    say(f"  The tests and settings.toml: {package}/")
    if draft.staff_marks:
        questions = counted(len(draft.staff_marks), "written question")
        more = sum(part["points"] for part in draft.staff_marks)
        say(f"  For a person to mark: {questions}, worth {more:g} more.")
    if not trial.solution.passed:
        say("Some test gives even the solution only part marks, so `reference_points` allows that.")
    titles = [f'"{result.title}"' for result in trial.template.results if result.score]
    earning = ", ".join(titles[:3])
    if len(titles) > 3:
        earning += f" and {len(titles) - 3} more"
    if trial.template.score > draft.template_points:
        say(f"The template may give answers away: it earns points on {earning}.")
        allowance = f"template_points = {trial.template.score:g}"
        say(f"`build` refuses until you take them out, or write `{allowance}` in settings.toml.")
    elif trial.template.score:
        say(f"Even empty functions earn points on {earning}, so `template_points` allows that.")
    if trial.template.problem:
        say(f"Mend the template, which can't be loaded: {trial.template.problem}")


def _report_handout(draft: Draft) -> None:
    if draft.private:
        say(f"As they may give answers away, students won't get {', '.join(draft.private)}.")
    if not draft.has_check:
        say(f"The handout will have no check.py: {WHY_NO_CHECK}")
    if any(b'"""' in draft.template[name] for name in draft.stubs):
        say("The template keeps the solution's docstrings. Read it before you hand it out.")
    if draft.provided:
        say(f"Students get {', '.join(draft.provided)} too, and are graded with your copy.")
    first_step = "Read" if "README.md" in draft.template else "Say what the task is in"
    template = folders_of(draft.name)[1]
    say(f"{first_step} {template}/README.md, then run: racko-kit build {draft.name}")
