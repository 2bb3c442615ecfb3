"""Read a class download into one entry per submission, before any student code runs."""

import contextlib
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path, PurePosixPath

from autograder.classroom.downloads import layouts
from autograder.classroom.downloads.layouts import (
    CANVAS,
    GRADESCOPE,
    MOODLE,
    PLAIN,
    Piece,
    system_of,
)
from autograder.classroom.downloads.roster import METADATA, Listing, Person, read_roster, tidy
from autograder.classroom.downloads.tree import Item, OnDisk, leads_outside, opened
from autograder.course.assignment import Assignment
from autograder.errors import KitError, Ungradable
from autograder.results.views.words import counted
from autograder.submission.submission import Submission, find_submission
from autograder.submission.uploads import Upload, is_clutter, with_zips_opened

LITTER = {"thumbs.db", "desktop.ini"}
NOT_WORK = re.compile(r"readme(\.\w+)?|.*\.(csv|xlsx?|html|md|ya?ml|json)", re.I)
FEEDBACK_FOLDER = "feedback"  # among the results
DEFINED = re.compile(r"^(?:def|class) +(\w+)", re.M)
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
    entries: list[Entry] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    layout: str = PLAIN

    def described(self) -> str:
        kind = "a student per file or folder"
        kind = kind if self.layout == PLAIN else f"a {self.layout.title()} download"
        return f"Read {counted(len(self.entries), 'submission')} as {kind}."


Gather = Callable[[], list[Upload]]
Attempts = list[tuple[str, Gather]]  # each with its time, the newest first


def read_export(assignment: Assignment, path: Path, out: Path, layout: str | None = None) -> Export:
    """`out` is where the results go, which is nobody's folder even if it is inside `path`."""
    export, wanted = Export(), assignment.settings.file
    with opened(path) as top:
        items, others = _students_level(top, wanted, out.resolve())
        metadata = next((item for item in others if item.name == METADATA), None)
        roster = _roster(metadata) if metadata and layout in (None, GRADESCOPE) else None
        if not (roster or layout):
            _check_is_class(items, wanted, path)
            layout, export.warnings = layouts.recognise(items, wanted)
            if layout == PLAIN:
                _check_holds_no_download(items)
        export.layout = layout or GRADESCOPE
        if export.layout in layouts.READERS:
            pieces, rest = layouts.pieces_of(export.layout, items + others)
            found, others = _by_student(export.layout, pieces, wanted), rest
        else:
            if roster:  # Gradescope gives each submission a folder, so a loose file is nobody's
                others += [item for item in items if _is_loose(item, roster)]
                items = [item for item in items if not _is_loose(item, roster)]
            found = _by_item(items, roster, wanted)
        for entry, attempts in found:
            _find(assignment, entry, attempts)
            export.entries.append(entry)
    # Only a system's own names show that these are students, even if none has a program.
    known = roster or (export.entries and export.layout not in (PLAIN, CANVAS, GRADESCOPE))
    if not known and not any(entry.submission for entry in export.entries):
        kinds = "a learning system's download, or a folder of students' folders"
        raise KitError(f"Found no student's {wanted} in {path}. Give {kinds}.")
    if skipped := [tidy(_shown(item)) for item in others if not (roster and item is metadata)]:
        export.warnings.append(f"Not taken for any student's work: {', '.join(skipped)}.")
    _label(export.entries)
    export.entries.sort(key=lambda entry: (entry.label.casefold(), entry.id))
    return export


def _students_level(folder: Item, wanted: str, out: Path) -> tuple[list[Item], list[Item]]:
    """Go down through any wrapping folders. Returns the students' items, and what else is there."""
    items: list[Item] = []
    others: list[Item] = []
    for item in folder.children():
        if leads_outside(item):
            others += [item] if item.children() else []
        elif is_clutter(item.name) or item.name.lower() in LITTER:
            continue
        elif not _is_result(item, out):
            stray = not item.is_folder and NOT_WORK.fullmatch(item.name)
            (others if stray and system_of(item) == PLAIN else items).append(item)
    if len(items) == 1 and items[0].is_folder and METADATA not in (item.name for item in others):
        names = [child.name.lower() for child in items[0].children()]
        one_student = _is_numbered(items[0]) or system_of(items[0]) != PLAIN
        if METADATA in names or not (wanted.lower() in names or one_student):
            items, deeper = _students_level(items[0], wanted, out)
            others += deeper
    return items, others


def _is_result(item: Item, out: Path) -> bool:
    own = (out, out / FEEDBACK_FOLDER, out / f"{FEEDBACK_FOLDER}.zip")
    return isinstance(item, OnDisk) and item.path in own


def _is_loose(item: Item, roster: dict[str, Listing]) -> bool:
    return not (item.is_folder or {item.name, PurePosixPath(item.name).stem} & roster.keys())


def _is_numbered(item: Item) -> bool:
    return bool(re.fullmatch(r"submission_\d+", item.name))


def _shown(item: Item) -> str:
    inside = item.children() if item.is_folder else []
    return str(PurePosixPath(item.name, inside[0].name)) if len(inside) == 1 else item.name


def _check_is_class(items: list[Item], wanted: str, path: Path) -> None:
    """A program beside its helpers would otherwise pass for a class of a few."""
    inner = [child.name for item in items if item.is_folder for child in item.children()]
    if any(item.name == wanted for item in items) and not (
        wanted in inner or any(system_of(item) != PLAIN for item in items)
    ):
        cure = "Use `racko-kit grade` for one, or name each file after its student."
        raise KitError(f"{path} holds {wanted} itself, so it looks like one submission. {cure}")


def _check_holds_no_download(items: list[Item]) -> None:
    """A folder for each section would otherwise pass for a student each."""
    for item in items:
        found = item.is_folder and layouts.is_download(item.children())
        if isinstance(item, OnDisk) and item.name.lower().endswith(".zip") and item.path.is_file():
            with contextlib.suppress(KitError), opened(item.path) as archive:
                found = layouts.is_download(archive.children())
        if found:
            raise KitError(
                f"{tidy(item.name)} looks like a whole download, not one student's work. Give it "
                "alone, or put the downloads' files in one folder, or add `--layout plain`."
            )


def _roster(metadata: Item) -> dict[str, Listing]:
    try:
        return read_roster(next(metadata.as_file(METADATA)))
    except Ungradable:
        raise KitError(f"The export's {METADATA} is a link. Put the file itself there.") from None


def _by_item(
    items: list[Item], roster: dict[str, Listing] | None, wanted: str
) -> Iterator[tuple[Entry, Attempts]]:
    unclaimed = dict(roster or {})
    for item in items:
        name = item.name if item.is_folder else PurePosixPath(item.name).stem
        listing = unclaimed.pop(item.name, None) or unclaimed.pop(name, None) or Listing([])
        entry = _listed(item.name, name, listing)
        if not listing.people and (roster is not None or _is_numbered(item)):
            entry.remark = f"No {METADATA} says whose this is."
        # Here the file's name says who the student is, so it is no mistake of theirs.
        file = wanted if item.name.lower().endswith(".py") else item.name
        yield entry, [(listing.submitted, partial(_files, [Piece(item, "", "", file)]))]
    for folder, listing in unclaimed.items():
        entry = _listed(folder, folder, listing)
        entry.remark = f"Listed in {METADATA}, but the export has no such folder."
        yield entry, [(listing.submitted, list)]


def _listed(folder: str, name: str, listing: Listing) -> Entry:
    return Entry(tidy(folder), listing.people or [Person(tidy(name))])


def _by_student(system: str, pieces: list[Piece], wanted: str) -> Iterator[tuple[Entry, Attempts]]:
    students: dict[tuple[str, str], list[Piece]] = {}
    for piece in pieces:
        # Canvas's and Moodle's ids can be a group's, so there the name is part of the identity.
        key = piece.user, piece.name if system in (CANVAS, MOODLE) else ""
        students.setdefault(key, []).append(piece)
    for (user, _), own in students.items():
        name, late = tidy(own[0].name), any(piece.late for piece in own)
        id = name if name == user or name.endswith(f"_{user}") else tidy(f"{name}_{user}")
        entry = Entry(id, [Person(name, tidy(user))], late=late)
        if system == CANVAS:
            own = _as_uploaded(own, wanted)
            entry.returned_as = _canvas_return(own, wanted)
        elif system == MOODLE:
            entry.returned_as = f"{entry.id}_assignsubmission_file"
        times = sorted({piece.attempt for piece in own}, reverse=True)
        yield entry, [(t, partial(_files, [p for p in own if p.attempt == t])) for t in times]


def _as_uploaded(pieces: list[Piece], wanted: str) -> list[Piece]:
    """Canvas turns a resubmitted game.py into game-1.py. Of several, the newest counts."""
    named: dict[str, Piece] = {}
    for piece in sorted(pieces, key=lambda piece: int(piece.number or 0)):
        renamed = 1
        while renamed and piece.file != wanted:
            copy = r"(?<=.)-\d+(\.py|\.zip|\.ipynb)$"
            piece.file, renamed = re.subn(copy, r"\1", piece.file, flags=re.I)
        named[piece.file] = piece
    return list(named.values())


def _canvas_return(pieces: list[Piece], wanted: str) -> str:
    """Canvas reads the first two numbers as the user and the file, so the name may hold none."""
    piece = max(pieces, key=lambda piece: (piece.file == wanted, int(piece.number or 0)))
    anonymous = piece.name == f"anon_{piece.user}"
    name = "anon" if anonymous else re.sub(r"[\W_]", "", piece.name)
    name = f"student{name}" if not name or name.isdigit() else name
    return f"{name}_{piece.user}_{piece.number}" if piece.number else ""


def _files(pieces: list[Piece]) -> list[Upload]:
    inside = [upload for p in pieces if p.item.is_folder for upload in p.item.inside()]
    files = (p.item.as_file(p.file) for p in pieces if p.file and not p.item.is_folder)
    return inside + with_zips_opened(chain.from_iterable(files))


def _find(assignment: Assignment, entry: Entry, attempts: Attempts) -> None:
    """The newest attempt that holds a program counts. If none does, the newest upload says why."""
    found = [_found(assignment, gather) for _, gather in attempts]
    programs = {age: each for age, each in enumerate(found) if isinstance(each, Submission)}
    if not programs:
        problems = ((age, each) for age, each in enumerate(found) if isinstance(each, Ungradable))
        age, problem = next(problems, (0, Ungradable("No file was uploaded.", NOTHING)))
        entry.submitted, entry.absent = tidy(attempts[age][0]), not any(found)
        entry.problem, entry.mistake = str(problem), problem.mistake
        return
    age = min(programs)
    if len(programs) > 1:  # a helper file handed in afterwards is no new version of the program
        age = next((n for n, each in programs.items() if _is_on_task(assignment, each)), age)
    entry.submission, entry.submitted = programs[age], tidy(attempts[age][0])
    if len(attempts) > 1:
        which = "the last that holds a program" if age else "the last"
        entry.remark = f"Of {len(attempts)} attempts, {which} is graded."
        if not all(re.match(r"\d{4}-", time) for time, _ in attempts):
            entry.remark += " Their dates can't be read, so check which came last."


def _is_on_task(assignment: Assignment, submission: Submission) -> bool:
    """Whether it defines any function or class that the template does."""
    template = assignment.handed_out(submission.main).decode(errors="replace")
    return bool(set(DEFINED.findall(template)) & set(DEFINED.findall(submission.source())))


def _found(assignment: Assignment, gather: Gather) -> Submission | Ungradable | None:
    try:
        uploads = gather()
        return find_submission(assignment, uploads) if uploads else None
    except Ungradable as problem:
        return problem
    except KitError:
        raise
    except Exception as error:  # such as a loop of links, which mustn't cost the others
        message = f"The upload can't be read: {type(error).__name__}: {error}"
        return Ungradable(message, "Unreadable upload")


def _label(entries: list[Entry]) -> None:
    seen: Counter[str] = Counter()
    for entry in entries:
        seen[entry.id] += 1
        entry.id += f" #{seen[entry.id]}" if seen[entry.id] > 1 else ""
        entry.label = " & ".join(person.name for person in entry.people)
    labels = Counter(entry.label for entry in entries)
    for entry in entries:
        entry.label += f" ({entry.id})" if labels[entry.label] > 1 else ""
