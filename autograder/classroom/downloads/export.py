"""Read a class download into one entry per submission, before any student code runs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from autograder.classroom.downloads.attempts import (
    Attempt,
    attempt_to_grade,
    read_attempt,
    remark_on,
)
from autograder.classroom.downloads.layouts import (
    CANVAS,
    GRADESCOPE,
    PLAIN,
    Layout,
    Piece,
    layout_named,
    layout_of,
)
from autograder.classroom.downloads.recognition import recognise
from autograder.classroom.downloads.roster import METADATA, Listing, Person, read_roster, tidy
from autograder.classroom.downloads.tree import Item, OnDisk, leads_outside, opened
from autograder.course.assignment import Assignment
from autograder.errors import KitError
from autograder.results.views.words import counted
from autograder.submission.submission import Submission
from autograder.submission.uploads import is_clutter
from autograder.writing import is_kept_copy

WINDOWS_CLUTTER = {"thumbs.db", "desktop.ini"}
NOT_WORK = re.compile(r"readme(\.\w+)?|.*\.(csv|xlsx?|html|md|ya?ml|json)", re.I)
GRADESCOPE_FOLDER = re.compile(r"submission_\d+")
FEEDBACK_FOLDER = "feedback"  # among the results
NOTHING = "Nothing uploaded"


@dataclass
class Entry:
    """What one student or group handed in: a submission, or the problem in its place."""

    id: str  # unique, and the same whether or not the download is zipped
    people: list[Person]
    submitted: str = ""
    late: bool = False
    remark: str = ""  # for staff
    label: str = ""  # the people's names, made unique
    submission: Submission | None = None
    problem: str = ""
    mistake: str = ""
    absent: bool = False  # nothing at all was uploaded
    returned_as: str = ""  # how a feedback file's name must start for the system to take it
    fault: str = ""  # why the kit couldn't load it, through no fault of the student's


@dataclass
class Export:
    """A whole download, with its entries in the order of their labels."""

    entries: list[Entry] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    layout: str = PLAIN

    def described(self) -> str:
        """Return a sentence that says how the download was read."""
        kind = f"a {self.layout.title()} download"
        if self.layout == PLAIN:
            kind = "a student per file or folder"
        return f"Read {counted(len(self.entries), 'submission')} as {kind}."


def read_export(assignment: Assignment, path: Path, out: Path, layout: str | None = None) -> Export:
    """Return the download in a folder or zip. Without a `layout`, its names must show one.

    `out` is where the results go, which is nobody's folder even if it is inside `path`.
    """
    wanted = assignment.settings.file
    export = Export(layout=layout or GRADESCOPE)
    with opened(path) as top:
        items, strays = _students_level(top, wanted, out.resolve())
        roster = _take_roster(strays) if export.layout == GRADESCOPE else None
        if not roster and not layout:
            export.layout, export.warnings = recognise(items, wanted, path)
        if named := layout_named(export.layout):
            pieces, strays = named.split(items + strays)
            export.entries = list(_entries_by_student(assignment, named, pieces))
        else:
            if roster:  # Gradescope gives each submission a folder, so a loose file is nobody's
                strays += [item for item in items if _is_loose(item, roster)]
                items = [item for item in items if not _is_loose(item, roster)]
            export.entries = list(_entries_by_item(assignment, items, roster))
    if not roster:
        _check_has_students(export, wanted, path)
    if strays:
        names = ", ".join(tidy(_described(item)) for item in strays)
        export.warnings.append(f"Not taken for any student's work: {names}.")
    _make_unique(export.entries)
    export.entries.sort(key=lambda entry: (entry.label.casefold(), entry.id))
    return export


def _students_level(folder: Item, wanted: str, out: Path) -> tuple[list[Item], list[Item]]:
    """Return the items that may be students', below any wrapping folders, and the strays."""
    items: list[Item] = []
    strays: list[Item] = []
    for item in folder.children():
        if leads_outside(item):
            if item.children():
                strays.append(item)
        elif is_clutter(item.name) or item.name.lower() in WINDOWS_CLUTTER or _is_result(item, out):
            continue
        elif not item.is_folder and NOT_WORK.fullmatch(item.name) and not layout_of(item):
            strays.append(item)
        else:
            items.append(item)
    has_roster = any(item.name == METADATA for item in strays)
    if len(items) == 1 and not has_roster and _is_wrapper(items[0], wanted):
        items, inner_strays = _students_level(items[0], wanted, out)
        strays += inner_strays
    return items, strays


def _is_wrapper(item: Item, wanted: str) -> bool:
    """Return whether a lone item is a folder around the class, and not a class of one."""
    if not item.is_folder:
        return False
    names = [child.name.lower() for child in item.children()]
    if METADATA in names:
        return True
    return not (
        wanted.lower() in names or GRADESCOPE_FOLDER.fullmatch(item.name) or layout_of(item)
    )


def _is_result(item: Item, out: Path) -> bool:
    """Return whether an item is the folder of results, or something that the kit wrote there."""
    if not isinstance(item, OnDisk):
        return False
    if item.path.parent == out and is_kept_copy(item.path):
        return True
    return item.path in (out, out / FEEDBACK_FOLDER, out / f"{FEEDBACK_FOLDER}.zip")


def _take_roster(strays: list[Item]) -> dict[str, Listing] | None:
    """Return Gradescope's roster if it is among the strays. One that lists anybody leaves them."""
    for item in strays:
        if item.name == METADATA:
            roster = read_roster(item)
            if roster:
                strays.remove(item)
            return roster
    return None


def _is_loose(item: Item, roster: dict[str, Listing]) -> bool:
    return not item.is_folder and item.name not in roster and _stem(item) not in roster


def _stem(item: Item) -> str:
    return item.name if item.is_folder else PurePosixPath(item.name).stem


def _described(item: Item) -> str:
    """Return a stray's name, with that of the one thing in it if it is such a folder."""
    inside = item.children() if item.is_folder else []
    if len(inside) == 1:
        return str(PurePosixPath(item.name, inside[0].name))
    return item.name


def _entries_by_item(
    assignment: Assignment, items: list[Item], roster: dict[str, Listing] | None
) -> Iterator[Entry]:
    """Yield an entry for each file or folder, then for each of the roster's that is missing."""
    unclaimed = dict(roster or {})
    for item in items:
        listing = unclaimed.pop(item.name, None) or unclaimed.pop(_stem(item), Listing([]))
        entry = Entry(tidy(item.name), listing.people or [Person(tidy(_stem(item)))])
        if not listing.people and (roster is not None or GRADESCOPE_FOLDER.fullmatch(item.name)):
            entry.remark = f"No {METADATA} says whose this is."
        # Here a file's name says who the student is, so it is no mistake of theirs.
        file = assignment.settings.file if item.name.lower().endswith(".py") else item.name
        piece = Piece(item, user="", name="", file=file)
        _record(entry, read_attempt(assignment, listing.submitted, [piece]))
        yield entry
    for folder, listing in unclaimed.items():
        entry = Entry(tidy(folder), listing.people or [Person(tidy(folder))])
        entry.remark = f"Listed in {METADATA}, but the export has no such folder."
        _record(entry, Attempt(listing.submitted))
        yield entry


def _entries_by_student(
    assignment: Assignment, layout: Layout, pieces: list[Piece]
) -> Iterator[Entry]:
    """Yield an entry for each student or group that the pieces' names show."""
    wanted = assignment.settings.file
    students = defaultdict(list)
    for piece in pieces:
        students[layout.student_key(piece)].append(piece)
    for own in students.values():
        person = Person(tidy(own[0].name), tidy(own[0].user))
        entry = Entry(_entry_id(person), [person], late=any(piece.late for piece in own))
        uploaded = layout.as_uploaded(own, wanted)
        entry.returned_as = tidy(layout.feedback_prefix(uploaded, wanted))
        attempts = []
        for time in sorted({piece.time for piece in uploaded}, reverse=True):
            together = [piece for piece in uploaded if piece.time == time]
            attempts.append(read_attempt(assignment, time, together))
        graded = attempt_to_grade(assignment, attempts)
        entry.remark = remark_on(graded, attempts)
        _record(entry, graded)
        yield entry


def _entry_id(person: Person) -> str:
    if person.id in ("", person.name) or person.name.endswith(f"_{person.id}"):
        return person.name
    return tidy(f"{person.name}_{person.id}")


def _record(entry: Entry, attempt: Attempt) -> None:
    """Make an attempt the one that stands for an entry."""
    entry.submitted = tidy(attempt.time)
    if attempt.submission:
        entry.submission = attempt.submission
    elif attempt.problem:
        entry.problem = str(attempt.problem)
        entry.mistake = attempt.problem.mistake
    else:
        entry.problem = "No file was uploaded."
        entry.mistake = NOTHING
        entry.absent = True


def _check_has_students(export: Export, wanted: str, path: Path) -> None:
    """Raise KitError if neither a program nor a system's own names show that this is a class."""
    names_prove_it = export.layout not in (PLAIN, CANVAS, GRADESCOPE)
    if not any(entry.submission or names_prove_it for entry in export.entries):
        kinds = "a learning system's download, or a folder of students' folders"
        raise KitError(f"Found no student's {wanted} in {path}. Give {kinds}.")


def _make_unique(entries: list[Entry]) -> None:
    """Give each entry an id and a label that no other has."""
    ids: Counter[str] = Counter()
    for entry in entries:
        ids[entry.id] += 1
        if ids[entry.id] > 1:
            entry.id += f" #{ids[entry.id]}"
        entry.label = " & ".join(person.name for person in entry.people)
    labels = Counter(entry.label for entry in entries)
    for entry in entries:
        if labels[entry.label] > 1:
            entry.label += f" ({entry.id})"
