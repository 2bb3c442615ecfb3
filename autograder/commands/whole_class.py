"""`racko-kit class`: grade a whole class, apply staff's marks, and write the results."""

from argparse import Namespace
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from autograder.classroom import output, times
from autograder.classroom.applied_marks import APPLIED_MARKS, AppliedMarks
from autograder.classroom.common_mistakes import CommonMistake, common_mistakes
from autograder.classroom.doubtful_cases import doubtful_cases
from autograder.classroom.downloads.export import Export, read_export
from autograder.classroom.exposure import check_exposure
from autograder.classroom.feedback_files import ZIP, feedback_files
from autograder.classroom.final_scores import FinalScore, ScoringRules
from autograder.classroom.gradebook import Gradebook
from autograder.classroom.grades import AFTER_DUE, BEFORE_DUE, grade_all, graded_tests
from autograder.classroom.marks import parts_to_mark
from autograder.classroom.previous_run import GRADES, LAST_RUN, EarlierGrades, LastRun
from autograder.classroom.regrade_cache import RegradeCache, as_saved
from autograder.classroom.report import report_page
from autograder.classroom.summary import ClassSummary
from autograder.commands.arguments import Parser, positive_number
from autograder.course.assignment import Assignment
from autograder.course.settings import StaffPart
from autograder.errors import KitError
from autograder.results.sheet import total
from autograder.results.views.terminal import say, say_warnings
from autograder.results.views.words import counted, points, printable
from autograder.writing import is_unchanged

REPORT = "report.html"
GRADEBOOK = "gradebook.csv"
MARKS = "marks.csv"
OUTPUTS = [GRADES, REPORT, GRADEBOOK, ZIP, APPLIED_MARKS]
NO_LIMIT = "These scores have no submission limit: only Gradescope applies that."
GRADES_EDITED = (
    f"{GRADES} was not as this kit left it. Columns that staff added are carried over, but what "
    f"was typed in the kit's own is not: marks and overrides go in {MARKS} or in the report. "
    "If you typed marks there, give the kept copy as --marks."
)


def add_arguments(parser: Parser) -> None:
    """Declare the command's arguments."""
    parser.add_class()
    parser.add_argument(
        "--gradebook",
        type=Path,
        metavar="FILE",
        help=f"a downloaded one, to fill in as {GRADEBOOK}",
    )
    parser.add_argument("--column", metavar="TITLE", help="the gradebook's column to fill in")
    parser.add_argument(
        "--out-of",
        type=positive_number,
        metavar="POINTS",
        help="the column's points, if the gradebook doesn't give them",
    )
    parser.add_argument(
        "--marks",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help=f"marks to merge with DIR/{MARKS} and those already applied; give any number",
    )
    parser.add_argument(
        "--prefer", type=Path, metavar="FILE", help="a marks file that wins any conflict"
    )
    parser.add_argument(
        "--due",
        metavar="TIME",
        help=f'such as "{times.ZONE_EXAMPLE}", or {times.NO_DEADLINE}; default: the last run\'s',
    )
    parser.add_argument(
        "--afresh", action="store_true", help="grade everyone again, changed or not"
    )


def run(options: Namespace) -> int:
    """Grade the class, and write the results."""
    return ClassRun(options).run()


class ClassRun:
    """One run of the command. All that can stop it is checked before the long grading."""

    def __init__(self, options: Namespace) -> None:
        _check_options(options)
        self.options = options
        self.assignment: Assignment = options.assignment
        self.out: Path = options.out
        self.export: Export = read_export(self.assignment, options.export, self.out, options.layout)
        self.gradebook = None
        if options.gradebook:
            self.gradebook = Gradebook(
                options.gradebook, options.column, self.assignment, options.out_of
            )
        self.aliases = self.gradebook.people(self.export) if self.gradebook else []
        exposure = check_exposure(self.assignment, options.allow_unconfined)

        self.folder = output.ResultsFolder(self.out, "class", self.assignment.name)
        self.folder.prepare(OUTPUTS)
        self.last_run = LastRun.read(self.out)
        self._check_last_run()
        self.due_text: str = options.due or self.last_run.options.get("--due", "")
        settings = self.assignment.settings
        parts = parts_to_mark(settings.staff_marks, [])
        self.rules = ScoringRules(parts, settings.late, times.read_deadline(self.due_text))
        self.early_warnings = self.export.warnings + self.rules.check_times(self.export.entries)
        self.early_warnings += exposure

        self.cache = RegradeCache(self.out, self.assignment)
        if options.afresh:
            self.cache.clear()
        self.tests = graded_tests(self.assignment, self.cache)
        self.max_score = total([test.max_score for test in self.tests])
        # Both are read again after the grading, since staff may go on typing in them meanwhile.
        self._merged_marks(parts).students(self.rules.due)
        self._earlier_grades()

    def run(self) -> int:
        """Grade the class and write the results. Raises KitError if anyone is left unscored."""
        say(self.export.described())
        if self.rules.due and not self.options.due:
            say(f"The deadline is {self.due_text}, as in the last run.")
        say_warnings(self.early_warnings)
        entries = self.export.entries
        grades = grade_all(self.assignment, entries, self.max_score, self.options.jobs, self.cache)

        settings = self.assignment.settings
        answers = [heading for _, grade in grades for heading in grade.answers]
        rules = replace(self.rules, parts=parts_to_mark(settings.staff_marks, answers))
        applied = self._merged_marks(rules.parts)
        finals = rules.finals(grades, applied.students(rules.due))
        summary = ClassSummary(settings.title, self.tests, grades, rules, finals)
        self._publish(summary, applied)
        self.cache.prune()
        if summary.unscored:
            entry, grade = summary.unscored[0]
            count = counted(len(summary.unscored), "submission")
            raise KitError(
                f"There is no score for {count}. For {entry.label}: {printable(grade.faults[0])}"
            )
        return 0

    def _check_last_run(self) -> None:
        if self.last_run.assignment:
            self.folder.check_owner(f"class {self.last_run.assignment}")
        # Only a release that didn't keep marks with the results recorded this option.
        unkept = self.last_run.options.get("--marks")
        if unkept and not (self.options.marks or self.options.prefer):
            raise KitError(
                f"The last run took its marks from {unkept}, and was by a release that didn't "
                "keep them. Give that file as --marks once more."
            )

    def _merged_marks(self, parts: list[StaffPart]) -> AppliedMarks:
        max_final = total([self.max_score, *(part.points for part in parts)])
        entries = self.export.entries
        applied = AppliedMarks(self.out, self.assignment.name, entries, parts, max_final)
        paths = list(self.options.marks)
        if (self.out / MARKS).exists():
            paths.insert(0, self.out / MARKS)
        applied.merge(paths, self.options.prefer, self.aliases)
        return applied

    def _earlier_grades(self) -> EarlierGrades:
        return EarlierGrades(self.out, self.export.entries, self.last_run.headings)

    def _publish(self, summary: ClassSummary, applied: AppliedMarks) -> None:
        """Replace the results, and say what they hold."""
        warnings = self._warnings(summary, applied)
        filled = None
        if self.gradebook:
            filled = self.gradebook.fill(summary.finals, self.export.layout, summary.max_final)
            warnings += filled.warnings

        earlier = self._earlier_grades()
        moved = earlier.moved(summary.finals)
        columns = summary.columns()
        mistakes = common_mistakes(summary.finals, self.assignment)
        notes = {
            "Scores that moved since the last run": moved,
            "Marks that were replaced": applied.replaced,
            "Warnings": self.early_warnings + warnings,
        }
        provided = self.assignment.settings.provided
        shown = _shown_visibilities(summary.finals, self.rules.due)
        feedback = feedback_files(
            summary.title, summary.finals, summary.max_final, shown, self.export.layout
        )
        record = LastRun(
            list(columns), list(feedback), {"--due": self.due_text}, self.assignment.name
        )
        files: dict[str, str | bytes] = {
            GRADES: earlier.replacement(columns),
            REPORT: report_page(summary, applied, mistakes, provided, notes),
            APPLIED_MARKS: applied.as_json(),
            LAST_RUN: as_saved(record),
            **feedback,
        }
        if filled:
            files[GRADEBOOK] = filled.text
        if not (self.out / MARKS).exists():
            files[MARKS] = applied.blank_file()
        written = self.folder.write(files, self.last_run.stale_feedback(self.out, feedback))

        _say_scores(summary, mistakes)
        _say_changes(applied.replaced, moved, is_regrade=bool(earlier.table.rows))
        if filled:
            say(filled.summary)
        say(written)
        say_warnings(warnings + self.folder.copy_notices())

    def _warnings(self, summary: ClassSummary, applied: AppliedMarks) -> list[str]:
        """Return the warnings that weren't known before the grading."""
        entries = self.export.entries
        warnings = sorted({warning for _, grade in summary.grades for warning in grade.warnings})
        warnings += output.id_warnings(entries) + applied.warnings
        warnings += doubtful_cases([grade.cases_failed for grade in summary.scored])
        if applied.has_extensions() and not self.rules.due:
            warnings.append("The extensions among the marks have no effect without --due.")
        if self.assignment.settings.submission_limit:
            warnings.append(NO_LIMIT)
        if remarks := sum(len(entry.people) for entry in entries if entry.remark):
            warnings.append(f"{GRADES} has a note on the upload in {counted(remarks, 'row')}.")
        if not self.gradebook and (self.out / GRADEBOOK).exists():
            cure = "Add --gradebook to bring it up to date."
            warnings.append(f"{self.out / GRADEBOOK} is from before. {cure}")
        if (self.out / GRADES).exists() and not is_unchanged(self.out, GRADES):
            warnings.append(GRADES_EDITED)
        return [warning for warning in warnings if warning not in self.early_warnings]


def _check_options(options: Namespace) -> None:
    if (options.column or options.out_of) and not options.gradebook:
        raise KitError("--column and --out-of are about the gradebook, so add --gradebook FILE.")
    written = [(options.out / name).resolve() for name in OUTPUTS]
    for path in (*options.marks, options.prefer, options.gradebook):
        if path and path.resolve() in written:
            raise KitError(f"This run would replace {path}. Give a copy under another name.")


def _shown_visibilities(finals: list[FinalScore], due: datetime | None) -> tuple[str, ...]:
    """Return the visibilities that feedback may show, which are fewer until every deadline."""
    for deadline in (due, *(final.marked.due for final in finals)):
        if deadline and deadline > datetime.now(deadline.tzinfo):
            return BEFORE_DUE
    return AFTER_DUE


def _say_scores(summary: ClassSummary, mistakes: list[CommonMistake]) -> None:
    students = counted(len(summary.scored), "student")
    middle = f"mean {points(summary.mean)}, median {points(summary.median)}"
    say(f"Graded {students}: {middle}, of {points(summary.max_score)}.")
    for mistake in mistakes[:3]:
        lost = f"{counted(mistake.students, 'student')} lost {points(mistake.points)}"
        say(f"  {lost}: {printable(mistake.cause)}")
    grades = [grade for entry, grade in summary.grades if entry.submission]
    if reused := sum(grade.reused for grade in grades):
        say(f"Ran the tests on {counted(len(grades) - reused, 'submission')}; {reused} unchanged.")
    if waiting := sum(final.pending and final.score is None for final in summary.finals):
        say(f"Pending until a person marks them, in the report: {counted(waiting, 'student')}.")


def _say_changes(replaced: list[str], moved: list[str], is_regrade: bool) -> None:
    if replaced:
        say("\n  ".join([f"{counted(len(replaced), 'mark')} replaced:", *replaced]))
    if moved:
        say("\n  ".join([f"{counted(len(moved), 'score')} moved:", *moved]))
    elif is_regrade:
        say("No score moved.")
