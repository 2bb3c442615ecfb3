"""Spreadsheets, and the folder of results."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.classroom.output import ResultsFolder, spreadsheet, unguarded
from autograder.errors import KitError


@pytest.mark.parametrize(
    ("value", "written"),
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        (" @SUM(1)", "' @SUM(1)"),
        ("a;=1", "a;'=1"),
        ("Anne-Marie O'Example", "Anne-Marie O'Example"),
        ("Example, Zoë", '"Example, Zoë"'),
        ("007", "007"),
        (-1.5, "-1.5"),
        (100.0, "100"),
        (0, "0"),
        (0.1 + 0.2, "0.3"),
    ],
)
def test_cells(value, written):
    assert spreadsheet(["Name"], [[value]]) == f"\ufeffName\r\n{written}\r\n"


@given(st.text('a;\n\t "=-', min_size=1))
def test_guarded_text_is_read_back_as_it_was(text):
    [_, [cell]] = csv.reader(io.StringIO(spreadsheet(["Name"], [[text]])))
    assert unguarded(cell) == text


def test_an_unusable_out_is_found_before_the_run(tmp_path):
    (tmp_path / "file").touch()
    (tmp_path / "grades.csv").mkdir()
    with pytest.raises(KitError, match="Can't make the folder"):
        ResultsFolder(tmp_path / "file", "class", "lab").prepare([])
    with pytest.raises(KitError, match="grades.csv: it is not a file"):
        ResultsFolder(tmp_path, "class", "lab").prepare(["grades.csv"])


@pytest.mark.parametrize("other", [("class", "next"), ("tournament", "lab")])
def test_other_results_are_not_replaced(tmp_path, other):
    ResultsFolder(tmp_path, "class", "lab").write({"report.html": "first"})
    ResultsFolder(tmp_path, "class", "lab").prepare([])
    with pytest.raises(KitError, match="results of `racko-kit class lab`"):
        ResultsFolder(tmp_path, *other).prepare([])


def test_staff_are_told_of_the_copies_but_not_of_each(tmp_path, write):
    names = [f"{number}.txt" for number in range(8)]
    folder = ResultsFolder(write(tmp_path, dict.fromkeys(names, "mine")), "class", "lab")
    folder.write(dict.fromkeys(names, "new"))
    assert [copy.read_text() for copy in folder.copies] == ["mine"] * 8
    assert "0.kept-" in folder.copy_notices()[0]
    assert "3 more files" in folder.copy_notices()[-1]
