"""`racko-kit explain`: show a TA the smallest change that mends a submission."""

import difflib
import json
import sys
from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path

from autograder.commands.arguments import Parser
from autograder.commands.replay import TRACE
from autograder.commands.watch import choose_attempt, remove_old_page, show_page
from autograder.grading.cell_faults import explain_cells
from autograder.grading.faulty_line import point_to_faults
from autograder.grading.grade import without_faults
from autograder.grading.scope import Scope
from autograder.grading.scoring import Evidence
from autograder.grading.suite import Suite, with_suite
from autograder.repair.search import Repair
from autograder.results.sheet import Place, ScoreSheet
from autograder.results.views import terminal, words
from autograder.student.session import Session
from autograder.submission.submission import Submission
from autograder.writing import kept_notices, replace_file

VERSION = 1  # of the JSON
DIFF_COLOURS = {"-": terminal.RED, "+": terminal.GREEN}


@dataclass
class Explained:
    """A submission that has been graded and searched."""

    sheet: ScoreSheet
    evidence: dict[str, Evidence]
    repair: Repair

    @property
    def gets_full_marks(self) -> bool:
        """Whether a change was found with which every test passes."""
        return bool(self.repair.files) and len(self.repair.passed) == len(self.sheet.results)

    @property
    def findings(self) -> list[Place]:
        """One place for each line: the proven ones, then what is known of the other causes."""
        causes = words.causes_of(self.sheet.results)
        places = list(self.sheet.places)
        for result in causes + self.sheet.results:
            places += [place for place in result.places if place.proven]
        if not self.gets_full_marks:
            for cause in causes:
                if not any(place.proven for place in cause.places):
                    places += cause.places
        by_line: dict[tuple[str, int], Place] = {}
        for place in places:
            by_line.setdefault((place.file, place.line), place)
        return list(by_line.values())


def add_arguments(parser: Parser) -> None:
    """Declare the command's arguments."""
    parser.add_assignment("path")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the findings as data")
    parser.add_argument("--trace", action="store_true", help=TRACE)


def run(options: Namespace) -> int:
    """Explain one submission, and return the status that `grade` would."""
    kept = []
    with Session(options.assignment, options.path) as session:
        explained = with_suite(options.assignment, False, lambda suite: _explain(suite, session))
        if options.json:
            kept = replace_file(options.json, _as_json(explained, options.path))
        terminal.say(_as_text(explained, session))
        if options.trace:
            _trace(explained)
    terminal.say_warnings(explained.sheet.warnings + kept_notices(kept))
    return 0 if without_faults(explained.sheet).passed else 1


def _explain(suite: Suite, session: Session) -> Explained:
    evidence = suite.grade(session, Scope(alerts=True))
    repair = point_to_faults(suite, session, evidence, for_staff=True)
    explain_cells(session)
    return Explained(session.sheet, evidence, repair or Repair())


def _trace(explained: Explained) -> None:
    """Write the trace page of the first thing to fix in which the student's code ran."""
    page = Path("trace.html")
    remove_old_page(page)
    results = explained.sheet.results
    for cause in words.causes_of(results):
        if cause.id not in explained.evidence:
            continue
        chosen = choose_attempt(cause, results, explained.evidence)
        if chosen.attempt:
            show_page(chosen, page)
            return
    terminal.say("No failing test ran the code, so there is nothing to step through.")


def _as_text(explained: Explained, session: Session) -> str:
    sheet = explained.sheet
    style = terminal.Style.of(sys.stdout)
    score = terminal.closing(sheet, style).partition("\n")[0]
    if sheet.passed:
        return f"Every test passes, so there is nothing to explain.\n{score}"
    sections = [terminal.feedback(sheet, "", style)]
    if explained.repair.files:
        sections += _the_change(explained, session.submission, style)
    elif not (sheet.problem or sheet.interrupted):
        sections.append(terminal.wrapped(_why_no_change(explained.repair)))
    return "\n\n".join([*sections, score])


def _the_change(explained: Explained, submission: Submission, style: terminal.Style) -> list[str]:
    """Return a heading, a diff of each file, and what the change was shown to do."""
    sections = [style.paint("The smallest change found", terminal.BOLD)]
    for name, text in explained.repair.files.items():
        sections.append(_diff(name, submission.source(name), text, style))
    tests = len(explained.sheet.results)
    passing = f"{len(explained.repair.passed)} of the"
    if explained.gets_full_marks:
        passing = "all"
    sections.append(
        f"With it, {passing} {tests} tests passed. That doesn't prove the program right."
    )
    if call := explained.repair.odd_call:
        odd = f"{call} gets no answer, or one unlike those that the tests expect."
        if explained.repair.mends_odd_call:
            odd = f"One edit is a guess that no test needs. Without it, {odd}"
        else:
            odd = f"{odd} If that call is allowed, there is another fault."
        sections.append(terminal.wrapped(words.printable(odd)))
    return sections


def _why_no_change(repair: Repair) -> str:
    if repair.why_not_searched:
        return f"No change was looked for, since {repair.why_not_searched}."
    if repair.ran_out:
        return "The search used up its budget before it found a change that mends a failure."
    return "No change of a few small edits was found that mends a failure."


def _diff(name: str, before: str, after: str, style: terminal.Style) -> str:
    old = before.rstrip("\n").split("\n")
    new = after.rstrip("\n").split("\n")
    lines = []
    for line in difflib.unified_diff(old, new, name, name, n=2, lineterm=""):
        text = words.printable(line)
        colour = DIFF_COLOURS.get(line[0])
        lines.append(style.paint(text, colour) if colour else text)
    return "\n".join(lines)


def _as_json(explained: Explained, path: Path) -> str:
    findings = [
        {
            "file": place.file,
            "line": place.line,
            "says": place.says or "It stopped here.",
            "proven": place.proven,
        }
        for place in explained.findings
    ]
    fixed = None
    if explained.gets_full_marks:
        files = explained.repair.files
        fixed = {name: _with_own_line_ends(text, path, name) for name, text in files.items()}
    return json.dumps({"version": VERSION, "findings": findings, "fixed": fixed}, indent=2) + "\n"


def _with_own_line_ends(text: str, path: Path, name: str) -> str:
    """Return a file's text with Windows line ends, if it was handed in with those."""
    file = path / name if path.is_dir() else path
    if file.suffix == ".py" and file.is_file() and b"\r\n" in file.read_bytes():
        return text.replace("\n", "\r\n")
    return text
