"""`racko-kit class`"""

from argparse import Namespace

from autograder.commands.arguments import Parser
from autograder.course.assignment import Assignment
from autograder.errors import KitError
from autograder.show.terminal import say
from autograder.show.words import counted, points, printable
from autograder.staff import output
from autograder.staff.classroom.rows import grade_all, graded_parts
from autograder.staff.classroom.summary import ClassSummary
from autograder.staff.downloads.export import read_export
from autograder.staff.exposure import exposure_warnings

NO_POLICY = "These scores have no late penalty or submission limit: only Gradescope applies those."


def add_arguments(parser: Parser) -> None:
    parser.add_class()


def run(options: Namespace) -> int:
    assignment: Assignment = options.assignment
    settings = assignment.settings
    export = read_export(assignment, options.export, options.out)
    parts = graded_parts(assignment)
    output.prepare(options.out, ["grades.csv", "report.html"])
    before = export.warnings + exposure_warnings(assignment, options.export)
    output.warn(before)

    grades = grade_all(assignment, export.entries, options.jobs)
    book = ClassSummary(settings.title, parts, [(e, grades[e.id]) for e in export.entries])
    after = sorted({warning for grade in grades.values() for warning in grade.warnings})
    after += output.id_warnings(export.entries)
    if settings.late.percent_per_day or settings.submission_limit:
        after.append(NO_POLICY)
    if odd := sum(len(entry.people) for entry in export.entries if entry.remark):
        after.append(f"Files or names are missing for {counted(odd, 'row')}: see Notes in the CSV.")

    files = {"grades.csv": book.as_csv(), "report.html": book.as_page(before + after)}
    written = output.write_all(options.out, files)
    middle = f"mean {points(book.mean)}, median {points(book.median)}"
    say(f"Graded {counted(len(book.students), 'student')}: {middle}, of {points(book.max_score)}.")
    for mistake, count in book.mistakes()[:3]:
        say(f"  {counted(count, 'student')}: {printable(mistake)}")
    say(written)
    output.warn(after)
    if book.faulty:
        entry, grade = book.faulty[0]
        broken = f"The grader failed on {counted(len(book.faulty), 'submission')}, left unscored"
        raise KitError(f"{broken}. For {entry.label}: {printable(grade.faults[0])}")
    return 0
