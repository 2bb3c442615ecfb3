"""The files that staff get: spreadsheets and one-file pages, readable by their owner alone."""

import contextlib
import csv
import io
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from autograder import writing
from autograder.classroom.downloads.export import Entry
from autograder.errors import KitError
from autograder.results.views import words
from autograder.results.views.terminal import say_warnings

Value = str | int | float

PERSON_HEADINGS = ["Name", "ID", "Email", "Submission"]
OWNER = f"{writing.STATE_FOLDER}/results.json"  # says whose results a folder holds
OWNER_VERSION = 1
COPIES_NAMED = 5
# Where Excel splits lines at semicolons instead of commas, a cell can begin after one.
CELL_START = r"(^|[;\t\r\n])"
FORMULA_START = r"[-=+@\uff0d\uff1d\uff0b\uff20]"
BEFORE_FORMULA = re.compile(rf"""{CELL_START}(?=[\s"]*{FORMULA_START})""")
GUARD = re.compile(rf"""{CELL_START}'(?=[\s"']*{FORMULA_START})""")


class Verbatim(str):
    """A cell that staff typed, which is written back as it was even if it is a formula."""


class ResultsFolder:
    """The folder that --out names. It holds one command's results for one assignment."""

    def __init__(self, path: Path, command: str, assignment: str) -> None:
        self.path = path
        self.owner = f"{command} {assignment}"
        self.copies: list[Path] = []  # of files that held someone's work

    def prepare(self, names: Iterable[str]) -> None:
        """Finish any interrupted write, and find out before the long run if the next can't work."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise KitError(f"Can't make the folder {self.path}: {error.strerror}.") from None
        if not os.access(self.path, os.W_OK):
            raise KitError(f"You aren't allowed to write in {self.path}. Choose another --out.")
        with _owner_only():
            say_warnings(writing.kept_notices(writing.recover(self.path)))
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            self.check_owner(json.loads((self.path / OWNER).read_bytes())["owner"])
        writing.check_replaceable(self.path, names)

    def check_owner(self, owner: str) -> None:
        """Raise KitError if `owner`, such as "class checkpoint-a", isn't this run."""
        if owner != self.owner:
            raise KitError(
                f"{self.path} holds the results of `racko-kit {owner}`. Choose another --out."
            )

    def write(self, files: Mapping[str, str | bytes], remove: Iterable[str] = ()) -> str:
        """Replace the results together, and return a sentence that says so."""
        contents = {OWNER: json.dumps({"version": OWNER_VERSION, "owner": self.owner}).encode()}
        for name, content in files.items():
            if isinstance(content, str):
                content = content.encode(errors="backslashreplace")
            contents[name] = content
        hidden = [name for name in contents if name.startswith(".")]
        with _owner_only():
            self.copies = writing.replace_files(self.path, contents, remove, no_copy=hidden)
        tops = dict.fromkeys(name.partition("/")[0] for name in files if name not in hidden)
        return f"Wrote {', '.join(str(self.path / name) for name in tops)}."

    def copy_notices(self) -> list[str]:
        """Return what to tell staff about the dated copies that `write` kept."""
        notices = writing.kept_notices(self.copies[:COPIES_NAMED])
        if rest := self.copies[COPIES_NAMED:]:
            notices.append(f"Kept {words.counted(len(rest), 'more file')} in the same way.")
        return notices


def spreadsheet(headings: Sequence[str], rows: Iterable[Sequence[Value]]) -> str:
    """Return a CSV file in which no text can run as a formula."""
    text = io.StringIO()
    text.write("\ufeff")  # tells Excel that this is UTF-8
    writer = csv.writer(text)
    for row in (headings, *rows):
        writer.writerow(map(_cell, row))
    return text.getvalue()


def unguarded(cell: str) -> str:
    """Return a cell without the apostrophes that `spreadsheet` puts before a formula."""
    return GUARD.sub(r"\1", cell)


def members(entry: Entry) -> list[list[str]]:
    """Return the cells under PERSON_HEADINGS, for each member of a group."""
    return [[person.name, person.id, person.email, entry.id] for person in entry.people]


def id_warnings(entries: list[Entry]) -> list[str]:
    """Return a warning if Excel would change any student's id."""
    # Ids are written as they are, since any wrapping would break an upload to a gradebook.
    cure = "To keep them, open the file with Data > From Text/CSV and make ID a text column."
    for entry in entries:
        for person in entry.people:
            if re.fullmatch(r"0\d+|\d{12,}|\d+[eE]\d+", person.id):
                return [f"Excel changes ids such as {person.id} into numbers. {cure}"]
    return []


def clipped(text: str, limit: int) -> str:
    """Return a student's text fit to be shown, and cut off after `limit` characters."""
    if len(text) > limit:
        text = text[:limit] + "\n... The rest is left out."
    return words.printable(text)


def page(template: str, **values: Any) -> str:
    """Return one of templates/, filled in."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(points=words.points, counted=words.counted, text=words.printable)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "default": vars}
    return environment.get_template(template).render(values)


def _cell(value: Value) -> str:
    if isinstance(value, Verbatim):
        return value
    if isinstance(value, str):
        return BEFORE_FORMULA.sub(r"\1'", value)
    return f"{value:.4f}".rstrip("0").rstrip(".")


@contextlib.contextmanager
def _owner_only() -> Iterator[None]:
    """Keep the files made meanwhile from other users, among whom is student code."""
    usual = os.umask(0o077)
    try:
        yield
    finally:
        os.umask(usual)
