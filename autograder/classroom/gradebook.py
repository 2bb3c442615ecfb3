"""Fill in one column of the gradebook that a learning system exported."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from autograder.classroom.downloads.layouts import (
    BLACKBOARD,
    BRIGHTSPACE,
    CANVAS,
    GRADESCOPE,
    MOODLE,
    PLAIN,
)
from autograder.classroom.final_scores import Final
from autograder.classroom.matching import Index, id_keys, name_keys
from autograder.classroom.spreadsheets import Table, number, plain, read_table
from autograder.course.assignment import Assignment
from autograder.errors import KitError
from autograder.results.views.words import counted, points, printable

# What ends the heading of a column that takes a score. It may hold the column's points.
ENDINGS = {
    CANVAS: r"\(\d+\)",
    BLACKBOARD: r"(\[[^\[\]]*?(?P<points>\d[\d.,]*)[^\[\]]*\])?\s*\|\s*\d+",
    BRIGHTSPACE: r"Points\W*Grade(\s*<.*?(MaxPoints:\s*(?P<points>[\d.,]+).*)?>)?",
}
# Headings of the ids that a school gives, which are the same in every system.
SCHOOL_IDS = ["SIS User ID", "SIS Login ID", "Username", "Student ID", "OrgDefinedId", "ID number"]
EMAILS = ["Email", "Email address", "SIS Login ID", "Username"]
NAMES = ["Student", "Student Name", "Full name", "Name"]
IDENTIFIERS = ["Identifier", "ID", "Identifiant", "Identificador"]  # Moodle's, in some languages
GROUPS = ["Group", "Gruppe", "Groupe", "Grupo"]
NO_SCORE = ("", "-", "needs grading", "in progress")
KNOWN = {plain(title) for title in (*SCHOOL_IDS, *EMAILS, *NAMES, *IDENTIFIERS, "Last Name")}


@dataclass
class Filled:
    text: str
    summary: str
    warnings: list[str] = field(default_factory=list)
    emails: dict[int, str] = field(default_factory=dict)  # by student


class Gradebook:
    """Read before grading starts, so that a wrong file or column stops the command early."""

    def __init__(self, path: Path, title: str | None, assignment: Assignment) -> None:
        needs = "the headings that Canvas, Moodle, Blackboard or Brightspace exported"
        self.table = table = read_table(path, _is_headings, needs)
        self.system = _system(table)
        # Canvas has rows for points and posting above the students, and neither has an id.
        self.students = [row for row in table.rows if any(self._ids(row)) or self._is_named(row)]
        self.column = self._find_column(title, assignment)
        self.heading = table.headings[self.column].strip()

    def fill(self, finals: list[Final], layout: str, most: float) -> Filled:
        found = self._match(finals, layout)
        claims = Counter(place for places in found for place in places)
        cells = (cell.strip() for row in self.table.rows for cell in row)
        commas = self.table.delimiter == ";" and any(re.fullmatch(r"\d+,\d+", c) for c in cells)
        filled, unmatched, waiting, count, replaced = Filled("", ""), [], [], 0, []
        empty = set(range(len(self.students))) - claims.keys()
        for student, (final, places) in enumerate(zip(finals, found, strict=True)):
            who = final.person.name + f" ({final.person.id})" * bool(final.person.id)
            if not places or any(claims[place] > 1 for place in places):
                unmatched.append(who)
                continue
            rows = [self.students[place] for place in sorted(places)]
            emails = (self.table.cell(row, title) for row in rows for title in EMAILS)
            filled.emails[student] = ", ".join(dict.fromkeys(e for e in emails if "@" in e))
            if final.entry.absent and final.marked.override is None:
                empty |= places
            elif final.score is None:
                waiting.append(who)
            else:
                for row in rows:
                    own = self._points(row)
                    score = points(final.score * own / most if own and most else final.score)
                    old = row[self.column].strip()
                    if old.lower() not in NO_SCORE and number(old) != float(score):
                        replaced.append(f"{who} had {printable(old)}")
                    row[self.column] = score.replace(".", ",") if commas else score
                    count += 1
        out_of = self._points(self.students[0]) if self.students else None
        filled.summary = (
            f'Filled in "{printable(self.heading)}" for {counted(count, "student")} of '
            f"{len(self.students)}, out of {points(out_of or most)}."
        )
        absent = [self._shown(self.students[place]) for place in sorted(empty)]
        cure = " Give each one's id under Gradebook ID in the marks file."
        if layout == BRIGHTSPACE and not any(map(self._name, self.students)):
            cure = " Export the gradebook again, with first and last names."
        for names, what, end in [
            (unmatched, "No one row of the gradebook matches", cure),
            (absent, "In the gradebook with no submission, and left as they were", ""),
            (waiting, "No final score yet, so left as they were in the gradebook", ""),
            (replaced, "Scores that the gradebook already had were replaced", ""),
        ]:
            filled.warnings += [f"{what}: {'; '.join(names)}.{end}"] * bool(names)
        if not out_of:
            filled.warnings.append("The gradebook gives the column no points, so none is scaled.")
        filled.text = self._text(";" if commas else ",")
        return filled

    def _find_column(self, title: str | None, assignment: Assignment) -> int:
        table, ending = self.table, ENDINGS.get(self.system, r"(?!)")
        split = [re.fullmatch(rf"(.*?)\s*(?:{ending})\s*", h, re.I | re.S) for h in table.headings]
        titles = {column: match[1].strip() for column, match in enumerate(split) if match}
        if self.system == MOODLE and (grade := table.column("Grade")) is not None:
            titles = {grade: "Grade"}
        others = {n: h for n, h in enumerate(table.headings) if plain(h) not in {"", *KNOWN}}
        if title:
            fitting = [n for n, heading in others.items() if plain(heading) == plain(title)]
            fitting = fitting or [n for n, own in titles.items() if plain(own) == plain(title)]
        else:
            names = (assignment.settings.title, assignment.name)
            fitting = [n for n, own in titles.items() if plain(own) in map(plain, names)] or [
                n for n, own in titles.items() if any(_is_named_like(own, name) for name in names)
            ]
            # A lone column under another title may be another assignment's, if it has scores.
            empty = not any(row[n].strip() for row in self.students for n in titles)
            if len(titles) == 1 and (empty or self.system == MOODLE):
                fitting = list(titles)
        if len(fitting) != 1:
            choices = fitting or list(titles or others)
            listed = ", ".join(f'"{printable(table.headings[n].strip())}"' for n in choices)
            problem = f'has no one column "{title}"' if title else "has no one column to fill in"
            cure = (
                f"Add --column and one of: {listed}." if listed else "Export it with that column."
            )
            raise KitError(f"{table.path} {problem}. {cure}")
        return fitting[0]

    def _points(self, row: list[str]) -> float | None:
        table = self.table
        if self.system == MOODLE:  # in any language, the maximum follows the grade
            after = row[self.column + 1 : self.column + 2]
            return _maximum(table.cell(row, "Maximum grade") or "".join(after))
        if self.system == CANVAS:
            above = (row for row in table.rows if not self._ids(row)[0])
            return next(filter(None, (_maximum(row[self.column]) for row in above)), None)
        match = re.search(ENDINGS.get(self.system, r"(?!)") + "$", self.heading, re.I)
        return _maximum(match["points"] or "") if match else None

    def _ids(self, row: list[str]) -> list[str]:
        """A row's ids: first the one in the system's downloads, then the school's."""
        cell = self.table.cell
        own = {
            CANVAS: cell(row, "ID"),
            MOODLE: re.sub(r"\D", "", cell(row, *IDENTIFIERS) or row[0]),
            BLACKBOARD: cell(row, "Username"),
        }.get(self.system, "")
        school = [*SCHOOL_IDS, *EMAILS, *["ID"] * (self.system == PLAIN)]
        return [own, *(cell(row, title) for title in school)]

    def _is_named(self, row: list[str]) -> bool:
        return self.system != CANVAS and bool(self._name(row))

    def _name(self, row: list[str]) -> str:
        parts = self.table.cell(row, "First Name"), self.table.cell(row, "Last Name", "Surname")
        return self.table.cell(row, *NAMES) or " ".join(parts).strip()

    def _shown(self, row: list[str]) -> str:
        id = next(filter(None, self._ids(row)), "").lstrip("#")
        return printable(
            f"{self._name(row)} ({id})" if id and self._name(row) else id or self._name(row)
        )

    def _match(self, finals: list[Final], layout: str) -> list[set[int]]:
        """For each student, their rows: one, those of their group, or none if there is a doubt."""
        rows, ids = self.students, [self._ids(row) for row in self.students]
        own, school = Index(id_keys(each[0]) for each in ids), Index(id_keys(*e[1:]) for e in ids)
        names = Index(name_keys(self._name(row)) for row in rows)
        groups = Index({plain(self.table.cell(row, *GROUPS))} - {""} for row in rows)
        found, by_name, shared_ids = [], [], False
        for student, final in enumerate(finals):
            person, given = final.person, final.marked.gradebook_ids
            members = groups.find({plain(person.name)})
            if given:
                each = [own.find(id_keys(id)) or school.find(id_keys(id)) for id in given]
                found.append(set().union(*each) if all(len(one) == 1 for one in each) else set())
                continue
            if members and layout == MOODLE:
                found.append(members)
                continue
            if layout == self.system and layout in (CANVAS, MOODLE, BLACKBOARD):
                places = own.find(id_keys(person.id))
                if layout == MOODLE:  # a group's number can be some student's too
                    places = {p for p in places if self._could_be(rows[p], person.name)}
            else:
                # The other systems' ids mean nothing outside them.
                id = {GRADESCOPE: person.id, BLACKBOARD: person.id, PLAIN: person.name}.get(layout)
                places = school.find(id_keys(id or "")) or school.find(id_keys(person.email))
                shared_ids |= bool(places) and layout != PLAIN
                places = places or (own.find(id_keys(person.name)) if layout == PLAIN else set())
                if not places:
                    places = names.find(name_keys(person.name))
                    by_name.append(student)
            found.append(places if len(places) == 1 else set())
        sure = set().union(*(found[student] for student in set(range(len(found))) - set(by_name)))
        for student in by_name:
            found[student] -= sure
            # Where others match by id, a row with another id is a namesake's.
            person = finals[student].person
            if shared_ids and person.id:
                found[student] = {place for place in found[student] if not any(ids[place][1:])}
        return found

    def _could_be(self, row: list[str], name: str) -> bool:
        """Whether a Moodle row fits a name in the download, which is "Participant" if anonymous."""
        said = [self._name(row), re.sub(r"\d", "", self.table.cell(row, *IDENTIFIERS) or row[0])]
        if not said[0]:
            return True
        said.append(f"{self.table.cell(row, *GROUPS)} {said[0]}")  # as in Team 1-Ada Lovelace
        return any(name_keys(each) & name_keys(name) for each in said)

    def _text(self, delimiter: str) -> str:
        text, table = io.StringIO(), self.table
        quoting = csv.QUOTE_ALL if table.quoted else csv.QUOTE_MINIMAL
        writer = csv.writer(text, delimiter=delimiter, quoting=quoting)  # type: ignore[arg-type]
        writer.writerows([table.headings, *table.rows])
        return "\ufeff" * table.marked + text.getvalue()


def _maximum(text: str) -> float | None:
    """A column's points, which unlike a mark may be written 1,000 or 1.000,00."""
    thousands = re.fullmatch(r"\d(,\d{3}(\.\d+)?|\.\d{3},\d+)", text := text.strip())
    return number(text[0] + text[2:] if thousands else text)


def _is_headings(row: list[str]) -> bool:
    scores = any(re.search(ENDINGS[BLACKBOARD] + r"\s*$", cell) for cell in row)
    return len(row) > 1 and (scores or bool(KNOWN & set(map(plain, row))))


def _system(table: Table) -> str:
    if table.column("ID") is not None and table.column("Student", "Student Name") is not None:
        return CANVAS
    for system in (BLACKBOARD, BRIGHTSPACE):
        if any(re.search(ENDINGS[system] + r"\s*$", heading, re.I) for heading in table.headings):
            return system
    identifiers = [table.cell(row, *IDENTIFIERS) or row[0].strip() for row in table.rows]
    numbered = sum(bool(re.fullmatch(r"\D{8,}\d+", each)) for each in identifiers)
    return MOODLE if 2 * numbered > len(identifiers) else PLAIN


def _is_named_like(title: str, name: str) -> bool:
    """Whether a column's title holds the assignment's name, or is how that name ends."""
    one, other = (" " + " ".join(re.findall(r"\w+", t.casefold())) + " " for t in (title, name))
    return other in one or other.endswith(one)
