"""The files that staff get: spreadsheets and one-file pages, readable by their owner alone."""

import csv
import errno
import io
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from autograder.classroom.downloads.export import Entry
from autograder.errors import KitError
from autograder.results.views import words
from autograder.results.views.terminal import say

Cell = str | int | float
PERSON_HEADINGS = ["Name", "ID", "Email", "Submission"]
# Where Excel splits lines at semicolons instead of commas, a cell can begin after one.
CELL_START, FORMULA = r"(^|[;\t\r\n])", r"(?=[\s\"]*[-=+@\uff0d\uff1d\uff0b\uff20])"


class Verbatim(str):
    """A cell that staff typed, which is written back as it was even if it is a formula."""


def prepare(folder: Path, names: Iterable[str]) -> None:
    """Find out now, not after the long run, if the results can't be written."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise KitError(f"Can't make the folder {folder}: {error.strerror}.") from None
    if not os.access(folder, os.W_OK):
        raise KitError(f"You aren't allowed to write in {folder}. Choose another --out.")
    for path in (folder / name for name in names if (folder / name).exists()):
        try:
            path.open("ab").close()
        except OSError as error:
            cure = "Close it if it is open in Excel, or choose another --out."
            raise KitError(f"Can't replace {path}: {error.strerror}. {cure}") from None


def write_all(folder: Path, files: Mapping[str, str | bytes], stale: Iterable[str] = ()) -> str:
    """Replace the files, and remove the `stale` ones, together or not at all.

    Returns a sentence that says so.
    """
    usual, path = os.umask(0o077), folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder) as staging:
            moves = [(folder / name, Path(staging, f"stale {n}")) for n, name in enumerate(stale)]
            for number, (name, text) in enumerate(files.items()):
                path, new = folder / name, Path(staging, f"new {number}")
                if path.is_dir():
                    raise IsADirectoryError(errno.EISDIR, "It is a folder")
                if path.parent.is_file():
                    raise NotADirectoryError(errno.ENOTDIR, f"{path.parent} is not a folder")
                path.parent.mkdir(exist_ok=True)
                data = text.encode(errors="backslashreplace") if isinstance(text, str) else text
                new.write_bytes(data)
                moves += [(path, Path(staging, f"old {number}")), (new, path)]
            path = folder
            _move_all([(source, target) for source, target in moves if os.path.lexists(source)])
    except OSError as error:
        cure = "Nothing was replaced. Close whatever has it open, or choose another --out."
        raise KitError(f"Can't write {path}: {error.strerror}. {cure}") from None
    finally:
        os.umask(usual)
    tops = dict.fromkeys(name.partition("/")[0] for name in files if name[0] != ".")
    return f"Wrote {', '.join(str(folder / name) for name in tops)}."


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """If one fails, or Ctrl-C comes, those already made are undone."""
    begun = []
    try:
        for source, target in moves:
            begun.append((source, target))
            os.replace(source, target)
    except BaseException:
        for source, target in reversed(begun):
            if not os.path.lexists(source):
                os.replace(target, source)
        raise


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"Warning: {warning}", sys.stderr)


def spreadsheet(headings: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    """The byte order mark tells Excel that this is UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in (headings, *rows))
    return "\ufeff" + text.getvalue()


def unguarded(cell: str) -> str:
    """A cell without the apostrophes that `spreadsheet` puts before what looks like a formula."""
    return re.sub(f"{CELL_START}'{FORMULA}", r"\1", cell)


def members(entry: Entry) -> list[list[Cell]]:
    """The cells under PERSON_HEADINGS, for each member of a group."""
    return [[person.name, person.id, person.email, entry.id] for person in entry.people]


def id_warnings(entries: list[Entry]) -> list[str]:
    """Ids are written as they are, since any wrapping would break an upload to a gradebook."""
    ids = [person.id for entry in entries for person in entry.people]
    changed = [each for each in ids if re.fullmatch(r"0\d+|\d{12,}|\d+[eE]\d+", each)]
    cure = "To keep them, open the file with Data > From Text/CSV and make ID a text column."
    return [f"Excel changes ids such as {each} into numbers. {cure}" for each in changed[:1]]


def page(template: str, **values: Any) -> str:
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


def _cell(value: Cell) -> str:
    if isinstance(value, str):
        return value if isinstance(value, Verbatim) else re.sub(CELL_START + FORMULA, r"\1'", value)
    return f"{value:.4f}".rstrip("0").rstrip(".")
