"""Read a spreadsheet, however a learning system, Excel or a person saved it."""

import codecs
import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, time
from functools import cache
from pathlib import Path

from autograder.course.text import LEGACY_ENCODING, decode, encoding_of
from autograder.errors import KitError
from autograder.results.views.words import printable

HEADING_ROWS = 10  # how far down the headings may be
DELIMITERS = ",;\t|"
SAMPLE_SIZE = 4096  # characters for csv.Sniffer, which is slow on long texts
BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx, and the older .xls

Rows = list[list[str]]
IsHeadings = Callable[[list[str]], bool]


@dataclass
class Table:
    """A spreadsheet's headings and the rows below them, all as text."""

    path: Path
    headings: list[str]
    rows: Rows  # none is shorter than the headings, and none is empty
    numbers: list[int]  # of those rows, as a spreadsheet shows them
    delimiter: str = ","
    all_quoted: bool = False
    has_byte_order_mark: bool = False
    warnings: list[str] = field(default_factory=list)  # for whoever gave the file

    def column(self, *titles: str) -> int | None:
        """Return the index of the first of these titles that the table has."""
        headings = [plain(heading) for heading in self.headings]
        for title in titles:
            if plain(title) in headings:
                return headings.index(plain(title))
        return None

    def cell(self, row: list[str], *titles: str) -> str:
        """Return a row's cell under the first of these titles that the table has, or ""."""
        return cell_at(row, self.column(*titles)).strip()

    def where(self, index: int) -> str:
        """Return the file and number of one of `rows`, for a message."""
        return f"{self.path}, row {self.numbers[index]}"


def cell_at(row: list[str], place: int | None) -> str:
    """Return a cell as it was typed, or "" if the row has no such place."""
    return row[place] if place is not None and place < len(row) else ""


@cache
def plain(heading: str) -> str:
    """Return a heading without the case, spacing and punctuation that retyping changes."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())


def number(text: str) -> float | None:
    """Return the number in a cell, or None. A comma is a decimal point: no mark has thousands."""
    text = unicodedata.normalize("NFKC", text).strip().replace("\u2212", "-").replace(",", ".")
    if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d\d?)?", text):
        return float(text)
    return None


def read_table(path: Path, is_headings: IsHeadings, needs: str) -> Table:
    """Return the table in a delimited text file or a workbook, less anything above its headings.

    If no row passes `is_headings`, the KitError says that the file `needs` something.
    """
    try:
        data = path.read_bytes()
    except OSError as error:
        raise KitError(f"Can't read {path}: {error.strerror}.") from None
    if data.startswith(WORKBOOK_SIGNATURES):
        table = _read_workbook(path, data, is_headings)
    else:
        table = _read_delimited(path, data, is_headings)
    if not table:
        raise KitError(f"Found no headings in {path}. It needs {needs}.")
    return table


def _table_in(path: Path, rows: Rows, is_headings: IsHeadings) -> Table | None:
    """Return the table that starts at the widest row of headings, if there is one."""
    starts = [index for index, row in enumerate(rows[:HEADING_ROWS]) if is_headings(row)]
    if not starts:
        return None
    start = max(starts, key=lambda index: sum(bool(cell.strip()) for cell in rows[index]))
    table = Table(path, rows[start], [], [])
    for row_number, row in enumerate(rows[start + 1 :], start + 2):
        if any(cell.strip() for cell in row):
            table.rows.append(row + [""] * (len(table.headings) - len(row)))
            table.numbers.append(row_number)
    return table


def _read_delimited(path: Path, data: bytes, is_headings: IsHeadings) -> Table | None:
    """Return the table in a text file, read in the dialect that gives it the most headings."""
    text = decode(data)
    readings = []
    # Left to choose, the sniffer takes the comma of `Name;Style, in all` for the delimiter.
    for delimiter in DELIMITERS:
        if table := _table_in(path, _split(text, delimiter), is_headings):
            table.delimiter = delimiter
            readings.append(table)
    if not readings:
        return None
    table = max(readings, key=lambda reading: len(reading.headings))
    if not _split(text, table.delimiter, strict=True):
        _check_quotes_are_closed(table)
    table.all_quoted = text.startswith('"')
    table.has_byte_order_mark = data.startswith(BYTE_ORDER_MARKS)
    if encoding_of(data) == LEGACY_ENCODING:
        table.warnings += _encoding_warnings(table)
    return table


def _split(text: str, delimiter: str, strict: bool = False) -> Rows:
    """Return a text's rows, or none if it can't be read with this delimiter."""
    try:
        spaced = csv.Sniffer().sniff(text[:SAMPLE_SIZE], delimiter).skipinitialspace
    except csv.Error:  # as when some rows are short
        spaced = False
    file = io.StringIO(text)
    try:
        return list(csv.reader(file, delimiter=delimiter, skipinitialspace=spaced, strict=strict))
    except csv.Error:
        return []


def _check_quotes_are_closed(table: Table) -> None:
    """Raise KitError at the first cell that seems to have swallowed the rows below it."""
    for index, row in enumerate(table.rows):
        if any("\n" in cell for cell in row):
            raise KitError(f"{table.where(index)} opens a quotation mark that is never closed.")


def _encoding_warnings(table: Table) -> list[str]:
    """Return a warning that quotes the first cell whose letters depend on the encoding."""
    for row in [table.headings, *table.rows]:
        for cell in row:
            if doubtful := re.search(r".{0,20}[^\x00-\x7f].{0,20}", cell):
                return [
                    f"{table.path} isn't saved as UTF-8, so it was read as {LEGACY_ENCODING}. If "
                    f'"{printable(doubtful[0])}" is garbled, save the file as CSV UTF-8 or .xlsx, '
                    "and run this again."
                ]
    return []


def _read_workbook(path: Path, data: bytes, is_headings: IsHeadings) -> Table | None:
    """Return the table on the first visible sheet that has one."""
    try:
        sheets = _visible_sheets(data)
    except Exception:  # damage shows as errors of many kinds
        raise KitError(f"Can't read {path} as a workbook. Save it as CSV or .xlsx.") from None
    for rows in sheets:
        if table := _table_in(path, rows, is_headings):
            return table
    return None


def _visible_sheets(data: bytes) -> list[Rows]:
    # Imported here because it is slow to import, and most runs read no workbook.
    import openpyxl
    from openpyxl.utils.escape import unescape

    sheets = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which hold no values
        for sheet in openpyxl.load_workbook(io.BytesIO(data), data_only=True).worksheets:
            if sheet.sheet_state != "visible":
                continue
            rows = []
            for cells in sheet.iter_rows():
                texts = [unescape(_as_typed(cell.value, cell.number_format)) for cell in cells]
                rows.append([re.sub("\r\n?", "\n", text) for text in texts])
            sheets.append(rows)
    return sheets


def _as_typed(value: object, number_format: str) -> str:
    """Return a workbook's value as a person would type it: Excel stores 80% as 0.8."""
    if value is None:
        return ""
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d}" if value.time() == time() else f"{value:%Y-%m-%d %H:%M}"
    if isinstance(value, int | float) and number_format.endswith("%"):
        return f"{100 * value:.12g}%"
    if isinstance(value, float):
        return f"{value:.15g}"
    return str(value)
