"""`racko-kit explain`"""

import difflib
import json
import sys
from argparse import Namespace
from dataclasses import dataclass, field
from pathlib import Path

from autograder.commands.arguments import Parser
from autograder.commands.replay import TRACE
from autograder.commands.watch import to_page
from autograder.grading.faulty_line import point_to_faults
from autograder.grading.grade import without_faults
from autograder.grading.scope import Scope
from autograder.grading.scoring import Evidence
from autograder.grading.suite import Suite, with_suite
from autograder.repair.probes import failed_attempt
from autograder.results.sheet import Place, ScoreSheet
from autograder.results.views import terminal, words
from autograder.student.session import Session
from autograder.writing import write_whole

VERSION = 1  # of the JSON


@dataclass
class Explanation:
    sheet: ScoreSheet
    evidence: dict[str, Evidence]
    changed: dict[str, tuple[str, str]] = field(default_factory=dict)  # file: before and after
    passing: int = 0  # tests that passed with the change

    @property
    def full_marks(self) -> bool:
        return bool(self.changed) and self.passing == len(self.sheet.results)

    @property
    def findings(self) -> list[Place]:
        """One for each line: proven ones, then what is known of the other causes."""
        causes = words.causes_of(self.sheet.results)
        places = [place for r in causes + self.sheet.results for place in r.places if place.proven]
        for cause in [] if self.full_marks else causes:
            places += [] if any(place.proven for place in cause.places) else cause.places
        lines: dict[tuple[str, int], Place] = {}
        for place in self.sheet.places + places:
            lines.setdefault((place.file, place.line), place)
        return list(lines.values())


def add_arguments(parser: Parser) -> None:
    parser.add_assignment("path")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the findings as data")
    parser.add_argument("--trace", action="store_true", help=TRACE)


def run(options: Namespace) -> int:
    with Session(options.assignment, options.path) as session:
        found = with_suite(options.assignment, False, lambda suite: _explain(suite, session))
        if options.json:
            write_whole(options.json, _as_json(found, options.path))
        terminal.say(_as_text(found, options))
        if options.trace:
            _trace(found)
    for warning in found.sheet.warnings:
        terminal.say(f"Warning: {warning}", sys.stderr)
    return 0 if without_faults(found.sheet).passed else 1


def _explain(suite: Suite, session: Session) -> Explanation:
    evidence = suite.grade(session, Scope(alerts=True))
    found = Explanation(session.sheet, evidence)
    if repair := point_to_faults(suite, session, evidence, for_staff=True):
        source = session.submission.source
        found.changed = {name: (source(name), text) for name, text in repair.files.items()}
        found.passing = len(repair.passed)
    return found


def _trace(found: Explanation) -> None:
    """Of the first thing to fix in which the student's code ran."""
    for cause in words.causes_of(found.sheet.results):
        if seen := found.evidence.get(cause.id):
            slipped = next((attempt for attempt in seen.attempts if attempt.slips), None)
            if attempt := failed_attempt(seen) or slipped:
                return to_page(Path("trace.html"))(attempt, seen.failure)
    terminal.say("No failing test ran the code, so there is nothing to step through.")


def _as_text(found: Explanation, options: Namespace) -> str:
    sheet, style = found.sheet, terminal.Style.of(sys.stdout)
    score = terminal.closing(sheet, style).partition("\n")[0]
    if sheet.passed:
        return f"Every test passes, so there is nothing to explain.\n{score}"
    sections = [terminal.feedback(sheet, "", style)]
    if found.changed:
        sections.append(style.paint("The smallest change found", terminal.BOLD))
        sections += [_diff(name, *texts, style) for name, texts in found.changed.items()]
        tests = len(sheet.results)
        passing = f"all {tests}" if found.full_marks else f"{found.passing} of the {tests}"
        sections.append(f"With it, {passing} tests passed. That doesn't prove the program right.")
    elif not (sheet.problem or sheet.interrupted):
        sections.append("No change of one or two small edits was found that mends a failure.")
    return "\n\n".join([*sections, score])


def _diff(name: str, before: str, after: str, style: terminal.Style) -> str:
    old, new = (text.rstrip("\n").split("\n") for text in (before, after))
    lines = map(words.printable, difflib.unified_diff(old, new, name, name, n=2, lineterm=""))
    colours = {"-": terminal.RED, "+": terminal.GREEN}
    return "\n".join(style.paint(t, colours[t[0]]) if t[0] in colours else t for t in lines)


def _as_json(found: Explanation, path: Path) -> str:
    findings = [
        {"file": p.file, "line": p.line, "says": p.says or "It stopped here.", "proven": p.proven}
        for p in found.findings
    ]
    fixed = {name: _with_own_line_ends(new, path, name) for name, (_, new) in found.changed.items()}
    report = {
        "version": VERSION,
        "findings": findings,
        "fixed": fixed if found.full_marks else None,
    }
    return json.dumps(report, indent=2) + "\n"


def _with_own_line_ends(text: str, path: Path, name: str) -> str:
    """Files are graded with plain line ends, but one from Windows should go back with its own."""
    file = path / name if path.is_dir() else path
    windows = file.suffix == ".py" and file.is_file() and b"\r\n" in file.read_bytes()
    return text.replace("\n", "\r\n") if windows else text
