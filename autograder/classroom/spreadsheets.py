"""Read a spreadsheet however a learning system, Excel or a person saved it."""

import codecs
import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from autograder.course.text import decode
from autograder.errors import KitError

HEADING_ROWS = 10  # how far down the headings may be
MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


@dataclass
class Table:
    path: Path
    headings: list[str]
    rows: list[list[str]]  # none shorter than the headings, and none empty
    numbers: list[int]  # of those rows, as a spreadsheet shows them
    delimiter: str = ","
    quoted: bool = False  # every cell
    marked: bool = False  # with a byte order mark

    def column(self, *titles: str) -> int | None:
        """The place of the first of these titles that the table has."""
        own = [plain(heading) for heading in self.headings]
        return next((own.index(plain(title)) for title in titles if plain(title) in own), None)

    def cell(self, row: list[str], *titles: str) -> str:
        column = self.column(*titles)
        return "" if column is None else row[column].strip()

    def where(self, index: int) -> str:
        return f"{self.path}, row {self.numbers[index]}"


@cache
def plain(heading: str) -> str:
    """Without the case, spacing and punctuation that retyping changes."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())


def number(text: str) -> float | None:
    """With a point or a comma for decimals. No mark is large enough to need thousands."""
    text = unicodedata.normalize("NFKC", text).strip().replace("\u2212", "-").replace(",", ".")
    return float(text) if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d\d?)?", text) else None


def read_table(path: Path, is_headings: Callable[[list[str]], bool], needs: str) -> Table:
    """Anything above the headings is left out. `needs` says what they should have been."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise KitError(f"Can't read {path}: {error.strerror}.") from None
    if data.startswith((b"PK", b"\xd0\xcf\x11\xe0")):
        text, readings = "", {",": _workbook(path, data)}
    else:
        text = decode(data)
        readings = {delimiter: _delimited(text, delimiter) for delimiter in ",;\t|"}
    found = [
        (len(row), -start, delimiter)
        for delimiter, rows in readings.items()
        for start, row in enumerate(rows[:HEADING_ROWS])
        if is_headings(row)
    ]
    if not found:
        raise KitError(f"Found no headings in {path}. It needs {needs}.")
    _, start, delimiter = max(found, key=lambda each: each[:2])
    headings, *below = readings[delimiter][-start:]
    table = Table(path, headings, [], [], delimiter, text[:1] == '"', data.startswith(MARKS))
    for count, row in enumerate(below, 2 - start):
        if any(cell.strip() for cell in row):
            table.rows.append(row + [""] * (len(headings) - len(row)))
            table.numbers.append(count)
    if text and not _delimited(text, delimiter, strict=True) and _swallowed(table):
        raise KitError(f"{_swallowed(table)} opens a quotation mark that is never closed.")
    return table


def _delimited(text: str, delimiter: str, strict: bool = False) -> list[list[str]]:
    spaced = f'{delimiter} "' in text and f'{delimiter}"' not in text  # as people type it
    try:
        file = io.StringIO(text)
        return list(csv.reader(file, delimiter=delimiter, skipinitialspace=spaced, strict=strict))
    except csv.Error:
        return []


def _swallowed(table: Table) -> str:
    """Where a cell seems to hold the rows below it."""
    holding = (n for n, row in enumerate(table.rows) if any("\n" in cell for cell in row))
    return next(map(table.where, holding), "")


def _percent_styles(styles: ElementTree.Element) -> set[str]:
    """Excel stores a typed 80% as 0.8, in one of these styles."""
    own = styles.findall("{*}numFmts/{*}numFmt")
    formats = {"9", "10", *(f.get("numFmtId") for f in own if f.get("formatCode", "")[-1:] == "%")}
    used = enumerate(styles.findall("{*}cellXfs/{*}xf"))
    return {str(place) for place, style in used if style.get("numFmtId") in formats}


def _workbook(path: Path, data: bytes) -> list[list[str]]:
    """The values on the first sheet of an .xlsx file."""

    def texts(node: ElementTree.Element) -> str:
        return "".join(t.text or "" for t in [*node.findall("{*}t"), *node.findall("{*}r/{*}t")])

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as book:
            parts = {name: book.read(name) for name in book.namelist() if name.startswith("xl/")}
        strings = list(map(texts, ElementTree.XML(parts.get("xl/sharedStrings.xml", b"<none/>"))))
        first = ElementTree.XML(parts["xl/workbook.xml"]).findall(".//{*}sheet")[0]
        links = ElementTree.XML(parts["xl/_rels/workbook.xml.rels"])
        [target] = [
            link.attrib["Target"] for link in links if link.get("Id") in first.attrib.values()
        ]
        percents = _percent_styles(ElementTree.XML(parts.get("xl/styles.xml", b"<none/>")))
        rows: list[list[str]] = []
        for row in ElementTree.XML(parts["xl/" + target.removeprefix("/xl/")]).findall(".//{*}row"):
            rows += [[] for _ in range(int(row.get("r", len(rows) + 1)) - len(rows))]
            for cell in row.findall("{*}c"):
                value, kind = cell.findtext("{*}v", ""), cell.get("t", "n")
                if kind == "n" and value and cell.get("s", "0") in percents:
                    value = f"{100 * float(value):.12g}%"
                elif kind == "n" and "." in value:
                    value = f"{float(value):.15g}"
                value = strings[int(value)] if kind == "s" else value
                letters = re.sub(r"\d", "", cell.get("r", ""))
                place = sum((ord(c) - 64) * 26**power for power, c in enumerate(letters[::-1]))
                rows[-1] += [""] * (place - 1 - len(rows[-1]))
                rows[-1].append(value or "".join(map(texts, cell.findall("{*}is"))))
        return rows
    except Exception:  # from the zip, from the XML, or from its shape
        raise KitError(f"Can't read {path} as a workbook. Save it as CSV or .xlsx.") from None
