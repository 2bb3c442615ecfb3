"""`racko-kit class`"""

from argparse import ArgumentTypeError, Namespace
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from autograder.classroom import output, times
from autograder.classroom.downloads.export import Export, read_export
from autograder.classroom.exposure import exposure_warnings
from autograder.classroom.feedback_files import ZIP, feedback_files
from autograder.classroom.final_scores import Rules
from autograder.classroom.gradebook import Gradebook
from autograder.classroom.marks import parts_to_mark, read_marks
from autograder.classroom.previous_run import GRADES, LAST_RUN, Earlier, LastRun
from autograder.classroom.regrade_cache import Store, as_saved
from autograder.classroom.rows import AFTER_DUE, BEFORE_DUE, grade_all, saved_parts
from autograder.classroom.summary import ClassSummary
from autograder.commands.arguments import Parser
from autograder.course.assignment import Assignment
from autograder.errors import KitError
from autograder.results.sheet import total
from autograder.results.views.terminal import say
from autograder.results.views.words import counted, points, printable

REPORT, GRADEBOOK, MARKS = "report.html", "gradebook.csv", "marks.csv"
OUTPUTS = [GRADES, REPORT, GRADEBOOK, ZIP]
NO_LIMIT = "These scores have no submission limit: only Gradescope applies that."


def add_arguments(parser: Parser) -> None:
    parser.add_class()
    add = parser.add_argument
    add(
        "--gradebook",
        type=Path,
        metavar="FILE",
        help=f"a downloaded one, to fill in as {GRADEBOOK}",
    )
    add("--column", metavar="TITLE", help="the gradebook's column to fill in")
    add("--marks", type=Path, metavar="FILE", help=f"marks by a person; default: DIR/{MARKS}")
    add("--due", type=_deadline, metavar="TIME", help=f'such as "{times.EXAMPLE} -05:00"')
    add("--afresh", action="store_true", help="grade everyone again, changed or not")


def run(options: Namespace) -> int:
    assignment: Assignment = options.assignment
    settings, out = assignment.settings, options.out
    _check(options)
    export = read_export(assignment, options.export, out, options.layout)
    entries = export.entries
    rules = Rules(parts_to_mark(settings.staff_marks, []), settings.late, options.due)
    before = export.warnings + rules.check_times(entries)
    gradebook = options.gradebook and Gradebook(options.gradebook, options.column, assignment)
    output.prepare(out, OUTPUTS)
    store = Store(out, assignment)
    if options.afresh:
        store.forget(everything=True)
    tests = saved_parts(assignment, store)
    most = total([part.max_score for part in tests] + [part.points for part in rules.parts])
    marks_file = options.marks or (out / MARKS if (out / MARKS).exists() else None)
    # Both are read again after the long run, since staff may go on typing in them meanwhile.
    marks = read_marks(marks_file, entries, rules.parts, most, rules.due)
    last = Earlier.read(out, entries).run.assignment or assignment.name
    typed = any(any(row[len(output.PERSON_HEADINGS) :]) for row in marks.rows)
    if last != assignment.name and typed and not options.marks:
        raise KitError(f"{marks_file} holds marks for {last}. Choose another --out.")
    before += exposure_warnings(assignment, options.export)
    say(export.described())
    output.warn(before)

    grades = grade_all(assignment, entries, options.jobs, store)
    rows = [(entry, grades[entry.id]) for entry in entries]
    answers = [heading for _, row in rows for heading in row.answers]
    rules = replace(rules, parts=parts_to_mark(settings.staff_marks, answers))
    marks = read_marks(marks_file, entries, rules.parts, most, rules.due)
    deadlines = filter(None, [rules.due, *(student.due for student in marks.students)])
    shown = BEFORE_DUE if any(due > datetime.now(due.tzinfo) for due in deadlines) else AFTER_DUE
    book = ClassSummary(settings.title, tests, rows, rules, marks, assignment, shown)
    _publish(options, export, book, gradebook, before)
    store.forget()
    if book.faulty:
        entry, grade = book.faulty[0]
        broken = f"The grader failed on {counted(len(book.faulty), 'submission')}, left unscored"
        raise KitError(f"{broken}. For {entry.label}: {printable(grade.faults[0])}")
    return 0


def _publish(
    options: Namespace,
    export: Export,
    book: ClassSummary,
    gradebook: Gradebook | None,
    warned: list[str],
) -> None:
    out, earlier = options.out, Earlier.read(options.out, export.entries)
    given = {f"--{flag}": str(vars(options)[flag] or "") for flag in ("marks", "due")}
    warnings = _warnings(options, export, book) + [
        f"The last run had {flag} {value}, and this one has none."
        for flag, value in earlier.run.options.items()
        if value and not given.get(flag)
    ]
    files: dict[str, str | bytes] = {GRADES: book.as_csv(earlier), REPORT: ""}
    filled = gradebook.fill(book.finals, export.layout, book.max_final) if gradebook else None
    if filled:
        files[GRADEBOOK], book.emails = filled.text, filled.emails
        warnings += filled.warnings
    elif (out / GRADEBOOK).exists():
        warnings.append(
            f"{out / GRADEBOOK} is from before. Add --gradebook to bring it up to date."
        )
    moved = earlier.moved(book.finals)
    warnings = [line for line in warnings if line not in warned]
    files[REPORT] = book.as_page(warned + warnings, moved)
    feedback = feedback_files(book.title, book.finals, book.max_final, book.shown, export.layout)
    files |= feedback
    this_run = LastRun(list(book.columns()), list(feedback), given, options.assignment.name)
    files[LAST_RUN] = as_saved(this_run)
    if not (options.marks or (out / MARKS).exists()):
        files[MARKS] = output.spreadsheet(book.marks.headings, book.marks.rows)
    written = output.write_all(out, files, earlier.stale(list(feedback)))
    _tell(book, moved if earlier.table.rows else None)
    say(f"{filled.summary}\n{written}" if filled else written)
    output.warn(warnings)


def _tell(book: ClassSummary, moved: list[str] | None) -> None:
    middle = f"mean {points(book.mean)}, median {points(book.median)}"
    say(f"Graded {counted(len(book.students), 'student')}: {middle}, of {points(book.max_score)}.")
    for lesson in book.lessons[:3]:
        lost = f"{counted(lesson.students, 'student')} lost {points(lesson.points)}"
        say(f"  {lost}: {printable(lesson.cause)}")
    rows = [row for entry, row in book.rows if entry.submission]
    if reused := sum(row.reused for row in rows):
        say(f"Ran the tests on {counted(len(rows) - reused, 'submission')}; {reused} unchanged.")
    if moved is not None:
        say(
            "\n  ".join([f"{counted(len(moved), 'score')} moved:", *moved])
            if moved
            else "No score moved."
        )
    if waiting := sum(final.pending and final.score is None for final in book.finals):
        say(f"Pending until a person marks them, in the report: {counted(waiting, 'student')}.")


def _warnings(options: Namespace, export: Export, book: ClassSummary) -> list[str]:
    warnings = sorted({warning for _, row in book.rows for warning in row.warnings})
    warnings += output.id_warnings(export.entries) + book.marks.warnings
    if options.assignment.settings.submission_limit:
        warnings.append(NO_LIMIT)
    if odd := sum(len(entry.people) for entry in export.entries if entry.remark):
        warnings.append(f"{GRADES} has a note on the upload in {counted(odd, 'row')}.")
    return warnings


def _check(options: Namespace) -> None:
    if options.column and not options.gradebook:
        raise KitError("--column names a column of the gradebook, so add --gradebook FILE.")
    written = [(options.out / name).resolve() for name in OUTPUTS]
    for path in (options.marks, options.gradebook):
        if path and path.resolve() in written:
            raise KitError(f"This run would replace {path}. Give a copy under another name.")


def _deadline(text: str) -> datetime:
    if not (due := times.read_time(text, deadline=True)):
        raise ArgumentTypeError(f'write a time as "{times.EXAMPLE}", not {text!r}')
    return due
