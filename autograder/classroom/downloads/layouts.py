"""How each learning system names the files of a download.

To add a system, add a line to LAYOUTS, at the end of this file. `--layout` and the recognition of
downloads follow from that list. Subclass `Layout` only if names alone don't say enough.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import median_low

from autograder.classroom.downloads.tree import Item
from autograder.classroom.times import read_time
from autograder.course.text import decode
from autograder.errors import Ungradable
from autograder.feedback.formatting import common_start

CANVAS = "canvas"
MOODLE = "moodle"
BLACKBOARD = "blackboard"
BRIGHTSPACE = "brightspace"
# In these two, each file or folder is one submission, and its name follows no pattern.
GRADESCOPE = "gradescope"
PLAIN = "plain"


@dataclass
class Piece:
    """A file or folder of a download, and what its name says."""

    item: Item
    user: str  # the system's id for the student or group
    name: str
    file: str = ""  # what the student called it; empty for a receipt, and unused for a folder
    time: str = ""  # equal for the pieces of one attempt
    late: bool = False
    file_id: str = ""  # Canvas's id for the file, which grows with time


class Layout:
    """One system's way of naming what students hand in.

    `pattern` matches the whole name of a file or folder. Its groups say who and what that is, and
    any may be left out: `user` (an id), `name`, `file` (as the student named it), `time`, and
    `late` (present if it was). With `school_ids`, a `user` is also an id in other systems.

    Example:
        Layout("hub", r"(?P<name>.+) #(?P<user>[0-9]+) - (?P<file>.+)")
    """

    def __init__(self, name: str, pattern: str, school_ids: bool = False) -> None:
        self.name = name
        self.pattern = re.compile(pattern)
        self.school_ids = school_ids

    def read(self, item: Item) -> Piece | None:
        """Return what an item's name says, or None if it isn't one of this layout's names."""
        match = self.pattern.fullmatch(item.name)
        return self._piece(item, match) if match else None

    def split(self, items: list[Item]) -> tuple[list[Piece], list[Item]]:
        """Return the pieces that are students' work, and the items that aren't."""
        pieces = []
        strays = []
        for item in items:
            if piece := self.read(item):
                pieces.append(piece)
            else:
                strays.append(item)
        return pieces, strays

    def student_key(self, piece: Piece) -> tuple[str, ...]:
        """Return what the pieces of one student or group have in common."""
        return (piece.user or piece.name,)

    def as_uploaded(self, pieces: list[Piece], wanted: str) -> list[Piece]:
        """Return one student's pieces with any renaming by the system undone."""
        return pieces

    def feedback_prefix(self, pieces: list[Piece], wanted: str) -> str:
        """Return how a feedback file's name must start for the system to take it, if it does."""
        return ""

    def _piece(self, item: Item, match: re.Match[str]) -> Piece:
        groups = match.groupdict(default="")
        return Piece(
            item,
            user=groups.get("user", ""),
            name=groups.get("name") or groups.get("user", ""),
            file=groups.get("file") or item.name,
            time=self._sortable(groups.get("time", "")),
            late=bool(groups.get("late")),
            file_id=groups.get("file_id", ""),
        )

    def _sortable(self, text: str) -> str:
        """Return `Oct 5, 2030 203 PM` as `2030-10-05 14:03`. What can't be read stays as it is."""
        # A file's name can't hold a colon.
        time = read_time(re.sub(r"(\d{4}\s+\d\d?)[_.]?(\d\d)(?!\d)", r"\1:\2", text))
        if not time:
            return text
        return time.isoformat(" ", "seconds" if time.second else "minutes")


class Moodle(Layout):
    """`Ada Lovelace_4821_assignsubmission_file/`, or a file whose name goes on from there."""

    def __init__(self) -> None:
        # Those who are in no group hand in as "Default group", which has no number.
        owner = r"(?P<name>.+?)(_(?P<user>\d+))?"
        super().__init__(MOODLE, owner + r"_assignsubmission_[a-z]+_?(?P<file>.*)")

    def student_key(self, piece: Piece) -> tuple[str, ...]:
        return piece.user, piece.name  # a group's number can be some student's too

    def feedback_prefix(self, pieces: list[Piece], wanted: str) -> str:
        owner = filter(None, [pieces[0].name, pieces[0].user])
        return "_".join([*owner, "assignsubmission_file"])


class Blackboard(Layout):
    """`Lab 1_alove_attempt_2030-10-05-14-03-22_racko.py`, with a .txt receipt for each attempt.

    The title and the username may both hold underscores, so `user` has both until `split`.
    """

    RECEIPT_BYTES = 50_000
    # The student's own words come later in a receipt, so only its first line says who they are.
    STUDENT = re.compile(r"\s*[^:\n]+: *(?P<name>.*?) *\((?P<user>[^()\n]+)\)[ \t]*$", re.M)
    FILE = re.compile(r"Original filename: *(.+)\s+Filename: *(.+)")

    def __init__(self) -> None:
        attempt = r"(?P<user>.+)_attempt_(?P<time>\d{4}(-\d\d){5})"
        ending = r"(_(?P<file>.+)|(?P<receipt>\.txt)|\.\w+)"
        super().__init__(BLACKBOARD, attempt + ending, school_ids=True)

    def split(self, items: list[Item]) -> tuple[list[Piece], list[Item]]:
        pieces, strays = super().split(items)
        people = {}
        for receipt in [piece for piece in pieces if not piece.file]:
            text = self._text_of(receipt)
            student = self.STUDENT.match(text)
            if student and receipt.user.endswith(student["user"]):
                people[receipt.user] = student["user"], student["name"]
            self._restore_names(receipt, text, pieces, strays)
        title = self._title(pieces, people)
        for piece in pieces:
            username = piece.user.removeprefix(title)
            piece.user, piece.name = people.get(piece.user, (username, username))
        return pieces, strays

    def _piece(self, item: Item, match: re.Match[str]) -> Piece:
        piece = super()._piece(item, match)
        return replace(piece, file="") if match["receipt"] and not item.is_folder else piece

    def _sortable(self, text: str) -> str:
        return "{}-{}-{} {}:{}:{}".format(*text.split("-"))

    def _text_of(self, receipt: Piece) -> str:
        try:
            return decode(next(receipt.item.as_file("receipt")).start(self.RECEIPT_BYTES))
        except (Ungradable, StopIteration):
            return ""

    def _restore_names(
        self, receipt: Piece, text: str, pieces: list[Piece], strays: list[Item]
    ) -> None:
        """Give the files that a receipt lists their true names. Some are mangled past reading."""
        for original, stored in self.FILE.findall(text.rpartition("\nFiles:")[2]):
            for item in [item for item in strays if item.name == stored.strip()]:
                strays.remove(item)
                pieces.append(replace(receipt, item=item))
            for piece in pieces:
                if piece.user == receipt.user and piece.item.name == stored.strip():
                    piece.file = re.split(r"[/\\]", original.strip())[-1]

    def _title(self, pieces: list[Piece], people: dict[str, tuple[str, str]]) -> str:
        """Return the assignment's title and the underscore after it, which start every name."""
        for piece in pieces:
            if piece.user in people:
                username, _ = people[piece.user]
                return piece.user.removesuffix(username)
        # With no receipt, it is the longest beginning that all share.
        shared = common_start([piece.user for piece in pieces])
        return shared[: shared.rfind("_") + 1]


class Canvas(Layout):
    """`lovelaceada_LATE_1234_99001_racko.py`: a name, perhaps LATE, a user's id and a file's."""

    def __init__(self) -> None:
        ending = r"_((?P<file_id>{digits})_(?P<file>.+)|(text|link)\.html)"
        anonymous = r"(?P<late>LATE_)?(?P<name>anon_(?P<user>[A-Za-z0-9]{{5}}))"
        named = r"(?i)(?P<name>.+?)_(?P<late>LATE_)?(?P<user>{digits})"
        super().__init__(CANVAS, (named + ending).format(digits=r"\d+"))
        self.patterns = [
            re.compile((anonymous + ending).format(digits=r"\d+")),
            # Long numbers come first, so that the 1 of "team_1" isn't taken for an id.
            re.compile((named + ending).format(digits=r"\d{4,}")),
            self.pattern,
        ]

    def read(self, item: Item) -> Piece | None:
        return next(self._readings(item), None)

    def split(self, items: list[Item]) -> tuple[list[Piece], list[Item]]:
        pieces, strays = super().split(items)
        file_ids = [int(piece.file_id) for piece in pieces if piece.file_id]
        if file_ids:
            usual_id = median_low(file_ids)
            pieces = [self._reread(piece, usual_id) for piece in pieces]
        return pieces, strays

    def student_key(self, piece: Piece) -> tuple[str, ...]:
        return piece.user, piece.name  # a group has the id of one of its members

    def as_uploaded(self, pieces: list[Piece], wanted: str) -> list[Piece]:
        # Canvas turns a resubmitted game.py into game-1.py. Of several, the newest counts.
        copy_number = re.compile(r"(?<=.)-\d+(?=\.(py|zip|ipynb)$)", re.I)
        newest = {}
        for piece in sorted(pieces, key=lambda piece: int(piece.file_id or 0)):
            while piece.file != wanted and copy_number.search(piece.file):
                piece.file = copy_number.sub("", piece.file)
            newest[piece.file] = piece
        return list(newest.values())

    def feedback_prefix(self, pieces: list[Piece], wanted: str) -> str:
        piece = max(pieces, key=lambda piece: (piece.file == wanted, int(piece.file_id or 0)))
        if not piece.file_id:
            return ""
        # Canvas reads the first two numbers as the user and the file, so the name can't be one.
        name = re.sub(r"[\W_]", "", piece.name)
        if piece.name == f"anon_{piece.user}":
            name = "anon"
        elif not name or name.isdigit():
            name = f"student{name}"
        return f"{name}_{piece.user}_{piece.file_id}"

    def _readings(self, item: Item) -> Iterator[Piece]:
        """Yield each way to read a file's name, the likeliest first."""
        if item.is_folder:
            return
        for pattern in self.patterns:
            if match := pattern.fullmatch(item.name):
                yield self._piece(item, match)

    def _reread(self, piece: Piece, usual_id: int) -> Piece:
        """Return the reading of `ada_812_45678_2030_lab.py` whose file id is like the others'."""
        for reading in self._readings(piece.item):
            if not reading.file_id or usual_id / 2 < int(reading.file_id) < usual_id * 2:
                return reading
        return piece


# The most distinctive come first. Keep Canvas last: its names are little more than two numbers.
LAYOUTS = [
    Moodle(),
    Blackboard(),
    # 12345-67890 - Ada Lovelace - Oct 5, 2030 203 PM/, or a file that goes on " - racko.py".
    # A clock must follow the year, so that a group called "Class of 2030" isn't a date.
    Layout(
        BRIGHTSPACE,
        r"(?P<user>\d+)-\d+ - (?P<name>.+?) ?- "
        r"(?P<time>([^-]*\b\d{4}\b|\d{4}-\d\d-\d\d)[^-]*?\d\d[^-]*?)( ?- (?P<file>.+))?",
    ),
    Canvas(),
]


def layout_names() -> list[str]:
    """Return the names that --layout takes."""
    return [GRADESCOPE, *sorted(layout.name for layout in LAYOUTS), PLAIN]


def layout_named(name: str) -> Layout | None:
    """Return the one of LAYOUTS that has this name."""
    return next((layout for layout in LAYOUTS if layout.name == name), None)


def layout_of(item: Item) -> Layout | None:
    """Return the first of LAYOUTS that can read an item's name."""
    return next((layout for layout in LAYOUTS if layout.read(item)), None)


def has_school_ids(name: str) -> bool:
    """Return whether the ids in a download of this layout mean something in other systems."""
    layout = layout_named(name)
    return layout.school_ids if layout else name == GRADESCOPE
