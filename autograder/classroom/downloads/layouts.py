"""How each learning system names the files of a download, and which of them a download fits."""

import contextlib
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from statistics import median_low

from autograder.classroom.downloads.tree import Item
from autograder.course.text import decode
from autograder.errors import KitError, Ungradable

GRADESCOPE, PLAIN = "gradescope", "plain"
CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE = "canvas", "moodle", "blackboard", "brightspace"

ANONYMOUS = r"(?P<late>LATE_)?(?P<name>anon)_(?P<user>[A-Za-z0-9]{5})"
CANVAS_END = r"_((?P<id>{0})_(?P<file>.+)|(text|link)\.html)"
CANVAS_NAMES = [re.compile(ANONYMOUS + CANVAS_END.format(r"\d+"))] + [
    # Long numbers are tried first, so that the 1 of "team_1" isn't taken for an id.
    re.compile((r"(?P<name>.+?)_(?P<late>LATE_)?(?P<user>{0})" + CANVAS_END).format(number), re.I)
    for number in (r"\d{4,}", r"\d+")
]
MOODLE_NAME = re.compile(r"(.+?)_(\d+)_assignsubmission_([a-z]+)_?(.*)")
BLACKBOARD_NAME = re.compile(r"(.+)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt|(\.\w+))")
BRIGHTSPACE_NAME = re.compile(
    # A clock follows the year, so that "Class of 2030" isn't taken for the date.
    r"(\d+)-\d+ - (.+?) - ((?:[^-]*\b\d{4}\b|\d{4}-\d\d-\d\d)[^-]*?\d\d[^-]*?)(?: - (.+))?"
)
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]


@dataclass
class Piece:
    """A file or folder of a download, and what its name says."""

    item: Item
    user: str  # the system's id for the student or group
    name: str
    file: str = ""  # what the student called it; empty for a folder or a receipt
    attempt: str = ""  # its time; equal for pieces that were handed in together
    number: str = ""  # Canvas's id for the file, which grows with time
    late: bool = False


def _canvas(item: Item) -> Piece | None:
    return next(_canvas_readings(item), None)


def _canvas_readings(item: Item) -> Iterator[Piece]:
    """The likeliest first."""
    for pattern in [] if item.is_folder else CANVAS_NAMES:
        if match := pattern.fullmatch(item.name):
            name = f"anon_{match['user']}" if pattern is CANVAS_NAMES[0] else match["name"]
            file, number = match["file"] or item.name, match["id"] or ""
            yield Piece(item, match["user"], name, file, number=number, late=bool(match["late"]))


def _with_like_ids(pieces: list[Piece]) -> list[Piece]:
    """In `ada_812_45678_2030_lab.py`, the file's id is the number most like the other files'."""
    usual = median_low([int(piece.number) for piece in pieces if piece.number] or [0])

    def reread(piece: Piece) -> Piece:
        readings = _canvas_readings(piece.item)
        return next((p for p in readings if usual / 2 < int(p.number or usual) < 2 * usual), piece)

    return list(map(reread, pieces))


def _moodle(item: Item) -> Piece | None:
    match = MOODLE_NAME.fullmatch(item.name)
    return Piece(item, match[2], match[1], match[4] or match[3]) if match else None


def _blackboard(item: Item) -> Piece | None:
    """`user` still starts with the assignment's title: either may hold an underscore."""
    match = BLACKBOARD_NAME.fullmatch(item.name)
    if not match:
        return None
    time = "{}-{}-{} {}:{}:{}".format(*match[2].split("-"))
    return Piece(item, match[1], "", match[3] or (item.name if match[4] else ""), time)


def _brightspace(item: Item) -> Piece | None:
    match = BRIGHTSPACE_NAME.fullmatch(item.name)
    if not match:
        return None
    file = "" if item.is_folder else match[4] or item.name
    return Piece(item, match[1], match[2], file, _brightspace_time(match[3]))


def _brightspace_time(text: str) -> str:
    """`Oct 5, 2026 203 PM` as `2026-10-05 14:03`. What can't be read stays as it is."""
    clock = r"(\d{4})\s+(\d\d?)[:_.]?(\d\d)(?!\d)\s*([ap]?)"
    match = re.match(rf"(?:(\d+)\s+)?([a-z]{{3}})[a-z.]*\s*(\d*),?\s+{clock}", text.lower())
    with contextlib.suppress(ValueError):
        if match:
            before, month, after, year, hour, minute, half = match.groups()
            hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
            day = int(year), MONTHS.index(month) + 1, int(before or after)
            return f"{datetime(*day, hours, int(minute)):%Y-%m-%d %H:%M}"
    return text


# The most distinctive first: a Canvas name is little more than two numbers in a row.
READERS: dict[str, Callable[[Item], Piece | None]] = {
    MOODLE: _moodle,
    BLACKBOARD: _blackboard,
    BRIGHTSPACE: _brightspace,
    CANVAS: _canvas,
}


def system_of(item: Item) -> str:
    return next((system for system, read in READERS.items() if read(item)), PLAIN)


def recognise(items: list[Item], wanted: str) -> tuple[str, list[str]]:
    """The layout, and any warning. Raises KitError where a guess could merge or invent students."""
    systems = [system_of(item) for item in items]
    examples = {system: item.name for system, item in zip(systems, items, strict=True)}
    counts = Counter(systems)
    others = counts.pop(PLAIN, 0)
    if not counts:
        return PLAIN, []
    [(system, count), *rivals] = counts.most_common()
    pieces = list(filter(None, map(READERS[system], items)))
    doubt = ""
    if rivals:
        doubt = f"{examples[rivals[0][0]]} is named as {rivals[0][0].title()} would"
    elif others >= count:
        doubt = f"{others} of the {len(items)} names are not, such as {examples[PLAIN]}"
    elif system == CANVAS:
        named = any(wanted.removesuffix(".py").lower() in piece.file.lower() for piece in pieces)
        doubt = _unlike_canvas(pieces)
        if doubt and not named:
            cure = "If they are from Canvas, add `--layout canvas`."
            return PLAIN, [f"The files' names look like Canvas's, but {doubt}. {cure}"]
        programs = Counter(piece.user for piece in pieces if piece.file.endswith(".py"))
        if not named and len(programs) < sum(programs.values()):
            doubt = f"that would give one student several programs, and no file is {wanted}"
    if doubt:
        raise KitError(
            f"The layout is in doubt: {examples[system]} is named as {system.title()} would, but "
            f"{doubt}. Add `--layout {system}`, or `--layout plain` for a student per file or "
            "folder."
        )
    return system, []


def _unlike_canvas(pieces: list[Piece]) -> str:
    files = [(piece.user, piece.number) for piece in pieces if piece.number]
    if len(set(files)) < len(files):
        return "two files have the same ids"
    if len({(piece.user, piece.name) for piece in pieces}) > len({p.user for p in pieces}):
        return "two names have the same id"
    return "an id starts with 0" if any(number[0] == "0" for _, number in files) else ""


def pieces_of(system: str, items: list[Item]) -> tuple[list[Piece], list[Item]]:
    """What belongs to students, and what doesn't."""
    read = [(item, READERS[system](item)) for item in items]
    pieces, rest = [p for _, p in read if p], [item for item, piece in read if not piece]
    if system == CANVAS:
        return _with_like_ids(pieces), rest
    return _with_receipts(pieces, rest) if system == BLACKBOARD else (pieces, rest)


def is_download(items: list[Item]) -> bool:
    """Whether most of these are named by one system, for more than one student."""
    for system, read in READERS.items():
        pieces = list(filter(None, map(read, items)))
        if 2 * len(pieces) > len(items) and len({(p.user, p.name) for p in pieces}) > 1:
            # One student's lab_1_2_a.py and lab_2_2_b.py share a "name".
            names = {piece.name for piece in pieces}
            return system != CANVAS or (len(names) > 1 and not _unlike_canvas(pieces))
    return False


def _with_receipts(pieces: list[Piece], rest: list[Item]) -> tuple[list[Piece], list[Item]]:
    """Blackboard mangles some names. Each attempt's receipt has the true ones."""
    loose, people, originals = {item.name: item for item in rest}, {}, {}
    for receipt in [piece for piece in pieces if not piece.file and not piece.item.is_folder]:
        try:
            text = decode(next(receipt.item.as_file("receipt")).start(50_000))
        except (Ungradable, StopIteration):
            continue
        # The student's own words come later in it, so only the first line can say who they are.
        who = re.match(r"\s*[^:\n]+: *(.*?) *\(([^()\n]+)\)[ \t]*$", text, re.M)
        if who and receipt.user.endswith(who[2]):
            people[receipt.user] = who[2], who[1]
        files = text.rpartition("\nFiles:")[2]
        for original, stored in re.findall(r"Original filename: *(.+)\s+Filename: *(.+)", files):
            originals[receipt.user, stored.strip()] = re.split(r"[/\\]", original.strip())[-1]
            if item := loose.pop(stored.strip(), None):
                pieces.append(Piece(item, receipt.user, "", item.name, receipt.attempt))
    titles = [whole.removesuffix(user) for whole, (user, _) in people.items()]
    for piece in pieces:
        piece.file = originals.get((piece.user, piece.item.name), piece.file)
    starts = {piece.user for piece in pieces}
    title = titles[0] if titles else _shared_title(starts)
    for piece in pieces:
        user = piece.user.removeprefix(title)
        piece.user, piece.name = people.get(piece.user, (user, user))
    return pieces, list(loose.values())


def _shared_title(starts: set[str]) -> str:
    """The longest beginning that all share and that ends in an underscore."""
    first = min(starts, default="")
    heads = [first[: mark.end()] for mark in re.finditer("_", first)]
    return max((h for h in heads if all(s.startswith(h) for s in starts)), key=len, default="")
