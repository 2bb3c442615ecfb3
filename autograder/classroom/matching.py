"""Tell whether two spreadsheets speak of the same student."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from autograder.classroom.downloads.export import Entry
from autograder.classroom.downloads.roster import Person
from autograder.classroom.output import unguarded
from autograder.classroom.spreadsheets import Table

# Letters that have no accent to take off.
LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)


def folded(text: str) -> str:
    """Without capitals or accents."""
    apart = unicodedata.normalize("NFKD", text.casefold())
    return "".join(c for c in apart if not unicodedata.combining(c)).translate(LETTERS)


def name_keys(name: str) -> set[str]:
    """`Lovelace, Ada`, `Ada Lovelace` and `lovelaceada` all share one."""
    words = re.findall(r"[^\W_]+", folded(name))
    return {"".join(words[turn:] + words[:turn]) for turn in range(len(words))}


def id_keys(*ids: str) -> set[str]:
    """Excel drops an id's leading zeros, and Brightspace puts # before it."""
    bare = (id.strip().lstrip("#'").casefold() for id in ids)
    return {re.sub(r"^0*(\d+)(\.0+)?$", r"\1", id) for id in bare if id}


class Index:
    """Finds the places in a list that have any of some keys."""

    def __init__(self, keys: Iterable[set[str]]) -> None:
        self._places: dict[str, set[int]] = defaultdict(set)
        for place, own in enumerate(keys):
            for key in own:
                self._places[key].add(place)

    def find(self, keys: set[str]) -> set[int]:
        return {place for key in keys for place in self._places.get(key, ())}


def students_of(entries: list[Entry]) -> list[tuple[Entry, Person]]:
    """In the order of grades.csv. Elsewhere a student is known by their place in this list."""
    return [(entry, person) for entry in entries for person in entry.people]


def owners(table: Table, entries: list[Entry]) -> list[set[int]]:
    """For each row of a table with the kit's own headings, the students that it could mean."""
    students = students_of(entries)
    ids = Index(id_keys(person.id) for _, person in students)
    emails = Index(id_keys(person.email) for _, person in students)
    submissions = Index({entry.id.casefold()} for entry, _ in students)
    names = Index(name_keys(person.name) for _, person in students)
    found = []
    for row in table.rows:
        id, email = id_keys(table.cell(row, "ID")), id_keys(table.cell(row, "Email"))
        submission = unicodedata.normalize("NFC", unguarded(table.cell(row, "Submission")))
        named = names.find(name_keys(table.cell(row, "Name")))
        handed_in = submissions.find({submission.casefold()})
        fitting = ids.find(id) or emails.find(email)
        if not fitting:
            # Where the row's id isn't theirs, as after Excel mangled it, it takes both the others.
            whos = {place: students[place][1] for place in handed_in or named}
            others = {p for p, who in whos.items() if (id and who.id) or (email and who.email)}
            fitting = (set(whos) - others) | (handed_in & named)
        for clue in (emails.find(email), handed_in, named):
            fitting = fitting & clue or fitting
        if fitting and named and not fitting & named:  # one's id beside another's name
            fitting |= named
        found.append(fitting)
    return found
