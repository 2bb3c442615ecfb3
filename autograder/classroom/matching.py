"""Find which rows of a spreadsheet are which students of a download."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from autograder.classroom.downloads.export import Entry
from autograder.classroom.downloads.layouts import MOODLE, PLAIN, has_school_ids
from autograder.classroom.downloads.roster import Person
from autograder.classroom.gradebook_formats import StudentRow
from autograder.classroom.output import unguarded
from autograder.classroom.spreadsheets import Table, plain

# Letters that have no accent to take off.
LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)


def folded(text: str) -> str:
    """Return text without capitals or accents."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    letters = (character for character in decomposed if not unicodedata.combining(character))
    return "".join(letters).translate(LETTERS)


def name_keys(name: str) -> set[str]:
    """Return keys of which `Lovelace, Ada`, `Ada Lovelace` and `lovelaceada` all share one."""
    words = re.findall(r"[^\W_]+", folded(name))
    return {"".join(words[first:] + words[:first]) for first in range(len(words))}


def id_keys(*ids: str) -> set[str]:
    """Return ids without the leading zeros that Excel drops, or the # that Brightspace adds."""
    keys = set()
    for text in ids:
        if bare := text.strip().lstrip("#'").casefold():
            keys.add(re.sub(r"^0*(\d+)(\.0+)?$", r"\1", bare))
    return keys


class Index:
    """Looks up the items of a list by key. Each item may have several keys."""

    def __init__(self, keys_of_items: Iterable[set[str]]) -> None:
        self._places: dict[str, set[int]] = defaultdict(set)
        for place, keys in enumerate(keys_of_items):
            for key in keys:
                self._places[key].add(place)

    def find(self, keys: set[str]) -> set[int]:
        """Return the places in the list of the items that have any of these keys."""
        return {place for key in keys for place in self._places.get(key, ())}


def students_of(entries: list[Entry]) -> list[tuple[Entry, Person]]:
    """Return the students in the order of grades.csv. Elsewhere each is known by this index."""
    return [(entry, person) for entry in entries for person in entry.people]


def owners(table: Table, entries: list[Entry], aliases: Sequence[Person] = ()) -> list[set[int]]:
    """Return the students that each row could mean, in a table with the kit's own headings.

    If there is a gradebook, `aliases` has each of `students_of` in turn, as that knows them.
    """
    students = _Students(entries, aliases)
    return [students.find(table, row) for row in table.rows]


class _Students:
    """A download's students, to be looked up by what a row of the marks file says."""

    def __init__(self, entries: list[Entry], aliases: Sequence[Person]) -> None:
        students = students_of(entries)
        self.people = [person for _, person in students]
        both = list(zip(self.people, aliases or self.people, strict=True))
        self.ids = Index(id_keys(person.id, alias.id) for person, alias in both)
        self.emails = Index(
            id_keys(person.email, *alias.email.split(",")) for person, alias in both
        )
        self.names = Index(name_keys(person.name) | name_keys(alias.name) for person, alias in both)
        self.submissions = Index({entry.id.casefold()} for entry, _ in students)

    def find(self, table: Table, row: list[str]) -> set[int]:
        """Return the students that a row could mean."""
        row_id = id_keys(table.cell(row, "ID"))
        row_email = id_keys(table.cell(row, "Email"))
        submission = unicodedata.normalize("NFC", unguarded(table.cell(row, "Submission")))
        by_email = self.emails.find(row_email)
        by_submission = self.submissions.find({submission.casefold()})
        by_name = self.names.find(name_keys(table.cell(row, "Name")))

        fitting = self.ids.find(row_id) or by_email
        if not fitting:
            for place in by_submission or by_name:
                person = self.people[place]
                contradicted = (row_id and person.id) or (row_email and person.email)
                # Excel may have mangled the id, so the submission and name together outweigh it.
                if not contradicted or place in by_submission & by_name:
                    fitting.add(place)
        for clue in (by_email, by_submission, by_name):
            if fitting & clue:
                fitting = fitting & clue
        if fitting and not fitting & by_name:
            return fitting | by_name  # one student's id beside another's name could mean either
        return fitting


def gradebook_rows(
    rows: list[StudentRow], system: str, people: list[tuple[Person, list[str]]], layout: str
) -> list[set[int]]:
    """Return each person's rows: their own, those of their group, or none if there is a doubt.

    `rows` are from a gradebook of `system`, and `people` from a download of `layout`. Each
    person comes with the ids that staff gave as their Gradebook ID.
    """
    gradebook = _GradebookRows(rows)
    same_system = layout == system and any(row.system_id for row in rows)
    matches: list[set[int]] = []
    by_name = []
    ids_agree = False
    for index, (person, given_ids) in enumerate(people):
        group = gradebook.groups.find({plain(person.name)})
        if given_ids:
            matches.append(gradebook.with_given_ids(given_ids))
        elif group and layout == MOODLE:
            matches.append(group)
        elif same_system:
            matches.append(_if_single(gradebook.with_system_id(person)))
        elif found := gradebook.with_school_id(person, layout):
            matches.append(_if_single(found))
            ids_agree = layout != PLAIN
        else:
            matches.append(set())
            by_name.append(index)

    taken = set().union(*matches)
    for index in by_name:
        person, _ = people[index]
        found = _if_single(gradebook.names.find(name_keys(person.name))) - taken
        # Where others match by id, a row with another id is a namesake's.
        if ids_agree and person.id:
            found = {place for place in found if not rows[place].school_ids}
        matches[index] = found
    return _without_shared_rows(matches)


class _GradebookRows:
    """A gradebook's rows, to be looked up by what a download says."""

    def __init__(self, rows: list[StudentRow]) -> None:
        self.rows = rows
        self.system_ids = Index(id_keys(row.system_id) for row in rows)
        self.school_ids = Index(id_keys(*row.school_ids) for row in rows)
        self.names = Index(name_keys(row.name) for row in rows)
        self.groups = Index({plain(row.group)} - {""} for row in rows)

    def with_given_ids(self, ids: list[str]) -> set[int]:
        """Return one row for each id, or none at all unless each id has just one."""
        places = set()
        for keys in map(id_keys, ids):
            found = self.system_ids.find(keys) or self.school_ids.find(keys)
            if len(found) != 1:
                return set()
            places |= found
        return places

    def with_system_id(self, person: Person) -> set[int]:
        """Return the rows with the id that the gradebook's own system gave in its download."""
        places = set()
        for place in self.system_ids.find(id_keys(person.id)):
            names = self.rows[place].download_names
            if not names or any(name_keys(name) & name_keys(person.name) for name in names):
                places.add(place)
        return places

    def with_school_id(self, person: Person, layout: str) -> set[int]:
        """Return the rows with the school's id for a person, or else with their email."""
        if layout == PLAIN:  # a folder's name may be an id of either kind
            keys = id_keys(person.name)
            return self.school_ids.find(keys) or self.system_ids.find(keys)
        if has_school_ids(layout) and (found := self.school_ids.find(id_keys(person.id))):
            return found
        return self.school_ids.find(id_keys(person.email))


def _if_single(places: set[int]) -> set[int]:
    return places if len(places) == 1 else set()


def _without_shared_rows(matches: list[set[int]]) -> list[set[int]]:
    """Return the matches, with none for anyone whose row somebody else has matched too."""
    claims = Counter(place for match in matches for place in match)
    shared = {place for place, count in claims.items() if count > 1}
    return [set() if match & shared else match for match in matches]
