"""A table reads the same however it was saved, or the reader is told why it may not."""

import csv
import io
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900

from autograder.classroom.spreadsheets import read_table
from autograder.errors import KitError


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table"

    def table_of(saved):
        if isinstance(saved, openpyxl.Workbook):
            saved.save(path)
        else:
            path.write_bytes(saved.encode() if isinstance(saved, str) else saved)
        return read_table(path, lambda row: "Name" in map(str.strip, row), "a Name")

    return table_of


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


CELLS = st.sampled_from(
    ["", "7,5", "a;b", 'said "hi", twice', "O'Neil", "a|b", "x\ny", "王 é", "'=1"]
)


@given(
    rows=st.lists(st.tuples(st.just("Zoë"), CELLS, CELLS).map(list), max_size=4),
    heading=st.sampled_from(["Style", "Style, in all", "Style; tests", "Lab [Pts: 1,000] |12"]),
    delimiter=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    above=st.sampled_from(["", "Marks, autumn; draft\r\n\r\n", "sep={}\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"]),
)
def test_any_dialect_gives_the_same_table(read, rows, heading, delimiter, quoting, above, encoding):
    headings, text = ["Name", heading, "Comment"], io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows([headings, *rows])
    table = read((above.format(delimiter) + text.getvalue()).encode(encoding))
    assert (table.headings, table.rows, table.warnings) == (headings, rows, [])


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ('Name, Comment\nAnn, "Good, but late"', [["Ann", "Good, but late"]]),
        ("Name;Style;Comment\nAnn;7,5\n\nBo", [["Ann", "7,5", ""], ["Bo", "", ""]]),
        ("Name\nAnn", [["Ann"]]),
    ],
)
def test_a_table_as_a_person_types_it(read, text, rows):
    assert read(text).rows == rows


def test_an_open_quotation_mark_is_named(read):
    with pytest.raises(KitError, match="row 2 opens a quotation mark"):
        read('Name,Comment\nAnn,"Good\nBo,Fine\n')


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Muñoz", "cp1252"), ("Muñoz", "mac_roman"), ("Иванов", "cp1251"), ("王小明", "gbk")],
)
def test_an_assumed_encoding_is_named_with_a_sample(read, name, encoding):
    table = read(f"Name,Style\nAnn,1\n{name},2".encode(encoding))
    [warning] = table.warnings
    assert f'Windows-1252. If "{table.rows[1][0]}" is garbled' in warning
    assert (table.rows[1][0] == name) == (encoding == "cp1252")


def test_hidden_sheets_and_notes_are_passed_over(read):
    book = workbook(["Name"], ["Last year's"])
    book.create_sheet().append(["How to mark"])
    book.create_sheet().append(["Name"])
    book.worksheets[2].append(["Ann"])
    book.active = 1
    book.worksheets[0].sheet_state = "hidden"
    assert read(book).rows == [["Ann"]]


@pytest.mark.parametrize("epoch", [CALENDAR_WINDOWS_1900, CALENDAR_MAC_1904])
def test_a_workbooks_values_are_as_they_were_typed(read, epoch):
    values = [datetime(2030, 10, 7), datetime(2030, 10, 7, 17), 0.8, 0.1 + 0.2, 12, "a_x000D_\nb"]
    book = workbook(["Name"], [], values)
    book.epoch = epoch
    book.active["C3"].number_format = "0%"
    table = read(book)
    assert table.rows == [["2030-10-07", "2030-10-07 17:00", "80%", "0.3", "12", "a\nb"]]
    assert table.numbers == [3]


@pytest.mark.parametrize("data", [b"PK\3\4 cut short", b"\xd0\xcf\x11\xe0 an old .xls"])
def test_a_workbook_that_cannot_be_read(read, data):
    with pytest.raises(KitError, match="Save it as CSV or .xlsx"):
        read(data)
