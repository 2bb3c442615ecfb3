"""Golden transcripts: NAME.in, NAME.out and the cases.toml that lists them."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import ClassVar

from autograder.course.privacy import has_private_name
from autograder.course.text import read_text
from autograder.course.toml_tables import fill, read_toml
from autograder.errors import KitError

END_OF_INPUT = "(end of input)"


@dataclass(frozen=True)
class Dialogue:
    r"""What a program prints and what is typed. It asks for a line between any two pieces.

    Example:
        Dialogue.parse("Word: <cat>\nVowels: 1\n")
    """

    END_OF_INPUT: ClassVar[str] = END_OF_INPUT  # in <brackets>, where the input runs out

    pieces: list[str]
    typed: list[str]
    refused: bool = False  # it must end with an error on the last line that it reads
    status: int = 0  # or else with this exit status

    @classmethod
    def parse(cls, text: str, *, refused_then: list[str] | None = None) -> "Dialogue":
        """Read a screen on which each typed line stands in <angle brackets>.

        With `refused_then`, the last one is invalid, and these lines wait unread behind it.
        """
        parts = re.split(r"<([^<\n]*)>\n", text)
        typed = [line for line in parts[1::2] if line != END_OF_INPUT]
        if refused_then is None:
            return cls(parts[::2], typed)
        return cls(parts[::2], typed + refused_then, refused=True)

    @property
    def reads(self) -> int:
        """Return how many times the program asks for a line."""
        return len(self.pieces) - 1

    def echo(self, read: int) -> str:
        """Return what is typed at one of those reads, counting from 0."""
        return self.typed[read] if read < len(self.typed) else END_OF_INPUT

    def screen(self) -> str:
        """Return the dialogue as a terminal shows it, with typed input in line."""
        asked = (f"{piece}{self.echo(read)}\n" for read, piece in enumerate(self.pieces[:-1]))
        return "".join(asked) + self.pieces[-1]


@dataclass(frozen=True)
class Entry:
    """One table of cases.toml. `racko-kit record` fills in `status` and `asks_at`."""

    title: str
    args: list[str] = field(default_factory=list)
    hidden: bool = False
    status: int = 0
    asks_at: list[int] = field(default_factory=list)  # where in NAME.out each line is read


@dataclass(frozen=True)
class Transcript:
    """A recorded run of the reference. A test that takes `transcript` runs once for each.

    Example:
        def test_program(student, transcript):
            student.replay(transcript)
    """

    name: str
    title: str
    args: list[str]
    hidden: bool
    dialogue: Dialogue


def read_entries(folder: Path) -> dict[str, Entry]:
    """Return the tables of a folder's cases.toml, by the name of the case."""
    path = folder / "cases.toml"
    if not path.exists():
        return {}
    entries = {}
    for name, table in read_toml(path).items():
        check_name(name)
        entry = fill(Entry, table, path, name + ".")
        entries[name] = replace(entry, hidden=entry.hidden or has_private_name(name))
    return entries


def check_name(name: str) -> None:
    """Raise KitError unless a case's name is safe as a file's name and in a command."""
    if not re.fullmatch(r"\w[\w-]*", name, re.ASCII):
        raise KitError(f"Name the case {name!r} with letters, digits, - and _ only.")


def read_typed(path: Path) -> list[str]:
    """Return the lines of a NAME.in file."""
    if not path.is_file():
        raise KitError(f"{path} is missing. Write the lines to type in it, one per line.")
    text = read_text(path)
    return text.removesuffix("\n").split("\n") if text else []


def read_transcripts(folder: Path, refusals: bool) -> list[Transcript]:
    """Return a folder's transcripts.

    With `refusals`, an exit status other than 0 means that the last line read was invalid.
    """
    transcripts = []
    for name, entry in read_entries(folder).items():
        golden = folder / f"{name}.out"
        if not golden.is_file():
            raise KitError(f"{golden} is missing. Run `racko-kit record {folder.name}`.")
        output = read_text(golden)
        cuts = [0, *entry.asks_at, len(output)]
        pieces = [output[start:end] for start, end in pairwise(cuts)]
        typed = read_typed(folder / f"{name}.in")
        refused = refusals and entry.status != 0
        dialogue = Dialogue(pieces, typed, refused, entry.status)
        transcripts.append(Transcript(name, entry.title, entry.args, entry.hidden, dialogue))
    return transcripts
