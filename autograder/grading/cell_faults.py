"""Tell a student which of a notebook's cells didn't run, and which failures come of that."""

import ast
import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace

from autograder.course.assignment import Assignment
from autograder.course.source_index import block_nodes, names_bound, names_read
from autograder.errors import MachineFault
from autograder.feedback.endings import explain_ending
from autograder.feedback.signatures import is_unwritten
from autograder.feedback.syntax import explain_syntax
from autograder.results.sheet import Place, Result
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Frame, Outcome
from autograder.student.session import Session
from autograder.submission.inside.cells import RAISE_CRASH, marker_lines
from autograder.submission.ipython_syntax import as_python, syntax_error
from autograder.submission.notebooks import Notebook, Unreadable
from autograder.submission.submission import Submission

MOST_NOTES = 3  # of each kind
MOST_CRASHES = 20  # that are looked into
MAX_TEXT_CELL = 20_000  # characters, in one that may be misplaced code
MISSING = ("Function missing", "Name missing")
# Found by pattern, since these cells may not be Python.
DEFINED = re.compile(r"^ *(?:def|class) +(\w+)|^(\w+) *=(?!=)", re.MULTILINE)
COPIED = re.compile(r"^\w+ = (\w+)$", re.MULTILINE)
FENCE = re.compile(r"^```.*", re.MULTILINE)
NOT_CODE = (
    "{name} is in cell {cell}, which is a {kind} cell, so it never runs. "
    "Change that cell's type to Code."
)
SET_AGAIN = (
    "Cell {last} sets {name} again, after cell {first}, and the tests see only the later one. "
    "If cell {first} has your answer, use another name in cell {last}, or delete that cell."
)


@dataclass
class CellFault:
    """Why one name may not hold what the student meant it to."""

    name: str
    says: str
    mistake: str
    place: Place | None = None
    overwritten: range = range(0)  # the lines that gave it its earlier value


def explain_cells(session: Session) -> None:
    """Add to a graded session's sheet what went wrong in its notebooks. No score changes."""
    if session.sheet.problem or session.sheet.interrupted:
        return
    submission = session.submission
    faults: list[CellFault] = []
    for file in submission.files_in_cells():
        notebook = submission.notebooks.get(file)  # which a file that was exported lacks
        if notebook:
            for cell in notebook.unreadable[:MOST_NOTES]:
                explanation = _explain_unreadable(cell, file, submission)
                session.sheet.notes.append(f"Cell {cell.number} was left out. {explanation}")
            faults += _in_unreadable_cells(notebook)
            faults += _in_text_cells(notebook)
        crashes = _crashes(session, file)
        _note_crashes(crashes, notebook, session)
        faults += _after_crashes(crashes, file, submission)
        if notebook:
            faults += _set_again(file, submission, _reused_names(file, session.assignment))
    for result in session.sheet.results:
        fault = next((each for each in faults if _is_about(result, each.name)), None)
        if fault and not result.passed:
            _blame(result, fault)


def _explain_unreadable(cell: Unreadable, file: str, submission: Submission) -> str:
    """Return the usual words for a syntax error, for a cell that is put back on its own lines."""
    above = submission.notebooks[file].starts[cell.number] - 1
    alone = replace(submission, files={file: ("\n" * above + cell.code).encode()})
    error = cell.error
    # Python's message may name another line of the cell.
    detail = re.sub(r"(?<=on line )\d+", lambda line: str(int(line[0]) + above), error.msg)
    detail = re.sub(r" \(detected at line \d+\)", "", detail)
    outcome = Outcome(Ending.CRASHED, error=type(error).__name__, detail=detail)
    outcome.column = error.offset or 1
    outcome.frames = [Frame(file, above + (error.lineno or 1), "<module>")]
    return str(explain_syntax(outcome, alone))


def _crashes(session: Session, file: str) -> list[Outcome]:
    """Import a notebook again, and return how each of its cells crashed."""
    if file not in session.assignment.prefixes:
        return []
    function = session.assignment.prefixes[file] + RAISE_CRASH
    calls = [{"args": [index]} for index in range(MOST_CRASHES)]
    outcomes = []
    with suppress(MachineFault), closing(session.new_case()) as case:  # the score stands
        outcomes = list(case.call(function, calls, session.limits.seconds))
    crashes = [each for each in outcomes if each.ending is Ending.CRASHED and not each.last]
    return [crash for crash in crashes if crash.frames]


def _note_crashes(crashes: list[Outcome], notebook: Notebook | None, session: Session) -> None:
    # The tests say which functions aren't written yet.
    real = [crash for crash in crashes if crash.error != "NotImplementedError"]
    for crash in real[:MOST_NOTES]:
        what = "A cell"
        if notebook:
            cell, _ = notebook.cell_and_line(crash.frames[0].line)
            what = f"Cell {cell}"
        failure = explain_ending(what, crash, session.submission, session.limits)
        session.sheet.notes.append(f"{failure.message}\nThe other cells still ran.")


def _in_unreadable_cells(notebook: Notebook) -> Iterator[CellFault]:
    for cell in notebook.unreadable:
        where = f"line {cell.error.lineno or 1} of cell {cell.number}"
        for name in _defined_in(cell.code):
            says = f"{name} is in a cell that Python can't read. Mend {where} first."
            yield CellFault(name, says, "Syntax error")


def _in_text_cells(notebook: Notebook) -> Iterator[CellFault]:
    """Yield what is defined in a Markdown or raw cell that holds nothing but code."""
    for number, cell in enumerate(notebook.cells, 1):
        if cell.kind == "code" or len(cell.text) > MAX_TEXT_CELL or not DEFINED.search(cell.text):
            continue
        code = as_python(FENCE.sub("", cell.text))
        if not syntax_error(code):
            kind = "Markdown" if cell.kind == "markdown" else "raw"
            for name in _defined_in(code):
                says = NOT_CODE.format(name=name, cell=number, kind=kind)
                yield CellFault(name, says, "Code in a text cell")


def _after_crashes(
    crashes: list[Outcome], file: str, submission: Submission
) -> Iterator[CellFault]:
    """Yield what a cell would have set, had it got that far."""
    markers = marker_lines(submission.source(file))
    for crash in crashes:
        line = crash.frames[0].line
        for statement in submission.tree_of(file).body:
            is_in_cell = bisect(markers, statement.lineno) == bisect(markers, line)
            if not is_in_cell or (statement.end_lineno or 0) < line:
                continue
            for name in sorted(names_bound(block_nodes([statement]))):
                says = f"{name} wasn't set, since line {submission.line(file, line)} crashed first"
                yield CellFault(name, f"{says} ({crash.error}).", "Cell crashed", Place(file, line))


def _reused_names(file: str, assignment: Assignment) -> set[str]:
    """Return the names that the template itself sets more than once, or keeps a copy of."""
    if file not in assignment.prefixes:
        return set()
    template = assignment.template_file(file)
    counts = Counter(_defined_in(template))
    return {name for name in counts if counts[name] > 1} | set(COPIED.findall(template))


def _set_again(file: str, submission: Submission, reused: set[str]) -> Iterator[CellFault]:
    """Yield each name that a later cell sets afresh. `total += 1` only goes on with it."""
    notebook = submission.notebooks[file]
    latest: dict[str, ast.stmt] = {}
    faults = {}
    for statement in submission.tree_of(file).body:
        if isinstance(statement, ast.Import | ast.ImportFrom | ast.AugAssign):
            continue
        for name in sorted(names_bound(block_nodes([statement])) - reused):
            earlier = latest.get(name, statement)
            latest[name] = statement
            first, _ = notebook.cell_and_line(earlier.lineno)
            last, _ = notebook.cell_and_line(statement.lineno)
            if first != last and not (_is_placeholder(earlier) or _builds_on(statement, name)):
                says = SET_AGAIN.format(name=name, first=first, last=last)
                place = Place(file, int(statement.lineno))
                lines = range(earlier.lineno, (earlier.end_lineno or 0) + 1)
                faults[name] = CellFault(name, says, "Set again in a later cell", place, lines)
    yield from faults.values()


def _is_placeholder(statement: ast.stmt) -> bool:
    """Return whether a statement is still a template's stub, which is nobody's answer."""
    match statement:
        case ast.FunctionDef():
            return is_unwritten(statement)
        case ast.Assign(value=ast.Constant(value)):
            return value is None or value is ...
    return False


def _builds_on(statement: ast.stmt, name: str) -> bool:
    """Return whether a statement needs the name's earlier value, or only tries to change it."""
    if isinstance(statement, ast.For) and name in names_bound(ast.walk(statement.target)):
        return False
    nodes = list(block_nodes([statement]))
    is_read = any(node.id == name for node in names_read(nodes))
    targets = [node.target for node in nodes if isinstance(node, ast.AugAssign)]
    return is_read or name in names_bound(targets)


def _defined_in(code: str) -> list[str]:
    return [function or variable for function, variable in DEFINED.findall(code)]


def _is_about(result: Result, name: str) -> bool:
    """Return whether a test is of this function, or its headline has the name as code."""
    as_code = rf"(?:[.`]|called |^){re.escape(name)}\b"
    return result.subject == name or bool(re.search(as_code, result.explanation.headline))


def _blame(result: Result, fault: CellFault) -> None:
    """Put the fault at the top of a failure."""
    if any(place.line in fault.overwritten for place in result.places):
        # The search can pass the test by moving the earlier line, which is not at fault.
        result.leads = []
        result.places = []
        result.mistake = fault.mistake
    if result.mistake in MISSING and not fault.overwritten:
        result.explanation.restate(fault.says)
        result.mistake = fault.mistake
    elif result.leads:
        result.leads.insert(0, fault.says)
    else:
        result.explanation.leads.insert(0, fault.says)
    if fault.place and not result.places:
        result.places = [fault.place]
