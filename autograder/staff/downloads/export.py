"""Read a class download into one entry per submission, before any student code runs."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path, PurePosixPath

from autograder.course.assignment import Assignment
from autograder.errors import KitError, Ungradable
from autograder.find.submission import Submission, find_submission
from autograder.find.uploads import Upload, is_clutter, with_zips_opened
from autograder.staff.downloads.roster import METADATA, Listing, Person, read_roster, tidy
from autograder.staff.downloads.tree import Item, OnDisk, leads_outside, opened

LITTER = {"thumbs.db", "desktop.ini"}
NOT_WORK = re.compile(r"readme(\.\w+)?|.*\.(csv|xlsx?|html|md|ya?ml|json)", re.I)
CANVAS = r"(?P<name>.+?)_(?P<late>LATE_)?(?P<user>{0})_((?P<id>{0})_(?P<file>.+)|(text|link)\.html)"
# Long numbers are tried first, so that the 1 of "team_1" isn't taken for an id.
CANVAS_NAMES = [re.compile(CANVAS.format(number), re.I) for number in (r"\d{4,}", r"\d+")]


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


@dataclass
class Export:
    entries: list[Entry] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


Gather = Callable[[], list[Upload]]


def read_export(assignment: Assignment, path: Path, out: Path) -> Export:
    """`out` is where the results go, which is nobody's folder even if it is inside `path`."""
    export, wanted = Export(), assignment.settings.file
    with opened(path) as top:
        items, others = _students_level(top, wanted, out.resolve())
        metadata = next((item for item in others if item.name == METADATA), None)
        roster = _roster(metadata) if metadata else None
        if not roster:
            _check_is_class(items, wanted, path)
        for entry, gather in _entries(items, roster, wanted):
            _find(assignment, entry, gather)
            export.entries.append(entry)
    if not roster and not any(entry.submission for entry in export.entries):
        kinds = "a Gradescope export, a Canvas download or a folder of students' folders"
        raise KitError(f"Found no student's {wanted} in {path}. Give {kinds}.")
    if skipped := [tidy(_shown(item)) for item in others if item is not metadata]:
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
        elif not (isinstance(item, OnDisk) and item.path == out):
            stray = not item.is_folder and NOT_WORK.fullmatch(item.name) and not _canvas(item)
            (others if stray else items).append(item)
    if len(items) == 1 and items[0].is_folder and METADATA not in (item.name for item in others):
        names = [child.name.lower() for child in items[0].children()]
        if METADATA in names or not (wanted.lower() in names or _is_numbered(items[0])):
            items, deeper = _students_level(items[0], wanted, out)
            others += deeper
    return items, others


def _is_numbered(item: Item) -> bool:
    return bool(re.fullmatch(r"submission_\d+", item.name))


def _shown(item: Item) -> str:
    return str(PurePosixPath(item.name, item.children()[0].name)) if item.is_folder else item.name


def _check_is_class(items: list[Item], wanted: str, path: Path) -> None:
    """A program beside its helpers would otherwise pass for a class of a few."""
    inner = [child.name for item in items if item.is_folder for child in item.children()]
    if any(item.name == wanted for item in items) and not (
        wanted in inner or any(map(_canvas, items))
    ):
        cure = "Use `racko-kit grade` for one, or name each file after its student."
        raise KitError(f"{path} holds {wanted} itself, so it looks like one submission. {cure}")


def _roster(metadata: Item) -> dict[str, Listing]:
    try:
        return read_roster(next(metadata.as_file(METADATA)))
    except Ungradable:
        raise KitError(f"The export's {METADATA} is a link. Put the file itself there.") from None


def _entries(
    items: list[Item], roster: dict[str, Listing] | None, wanted: str
) -> Iterator[tuple[Entry, Gather]]:
    unclaimed = dict(roster or {})
    from_canvas: dict[tuple[str, str], list[tuple[re.Match[str], Item]]] = {}
    for item in items:
        if match := _canvas(item):
            from_canvas.setdefault((match["name"], match["user"]), []).append((match, item))
            continue
        name = item.name if item.is_folder else PurePosixPath(item.name).stem
        listing = unclaimed.pop(item.name, None) or unclaimed.pop(name, None) or Listing([])
        entry = _listed(item.name, name, listing)
        if not listing.people and (roster is not None or _is_numbered(item)):
            entry.remark = f"No {METADATA} says whose this is."
        # Here the file's name says who the student is, so it is no mistake of theirs.
        file = wanted if item.name.lower().endswith(".py") else item.name
        yield entry, item.inside if item.is_folder else partial(_files, {file: item})
    for (name, user), files in from_canvas.items():
        late = any(match["late"] for match, _ in files)
        entry = Entry(tidy(f"{name}_{user}"), [Person(tidy(name), user)], late=late)
        yield entry, partial(_files, _as_uploaded(files, wanted))
    for folder, listing in unclaimed.items():
        entry = _listed(folder, folder, listing)
        entry.remark = f"Listed in {METADATA}, but the export has no such folder."
        yield entry, list


def _listed(folder: str, name: str, listing: Listing) -> Entry:
    return Entry(tidy(folder), listing.people or [Person(tidy(name))], listing.submitted)


def _canvas(item: Item) -> re.Match[str] | None:
    matches = (pattern.fullmatch(item.name) for pattern in CANVAS_NAMES)
    return None if item.is_folder else next(filter(None, matches), None)


def _as_uploaded(files: list[tuple[re.Match[str], Item]], wanted: str) -> dict[str, Item]:
    """Canvas turns a resubmitted game.py into game-1.py. Of several, the newest counts."""
    named: dict[str, Item] = {}
    for match, item in sorted(files, key=lambda file: int(file[0]["id"] or 0)):
        name, renamed = match["file"] or item.name, 1
        while renamed and name != wanted:
            name, renamed = re.subn(r"(?<=.)-\d+(\.py|\.zip)$", r"\1", name, flags=re.I)
        named[name] = item
    return named


def _files(named: dict[str, Item]) -> list[Upload]:
    return with_zips_opened(chain.from_iterable(item.as_file(n) for n, item in named.items()))


def _find(assignment: Assignment, entry: Entry, gather: Gather) -> None:
    try:
        entry.submission = find_submission(assignment, gather())
    except Ungradable as problem:
        entry.problem, entry.mistake = str(problem), problem.mistake
    except (OSError, ValueError, RuntimeError) as error:  # such as a loop of links
        entry.problem = f"The upload can't be read: {type(error).__name__}: {error}"
        entry.mistake = "Unreadable upload"


def _label(entries: list[Entry]) -> None:
    seen: Counter[str] = Counter()
    for entry in entries:
        seen[entry.id] += 1
        entry.id += f" #{seen[entry.id]}" if seen[entry.id] > 1 else ""
        entry.label = " & ".join(person.name for person in entry.people)
    labels = Counter(entry.label for entry in entries)
    for entry in entries:
        entry.label += f" ({entry.id})" if labels[entry.label] > 1 else ""
