"""Text with a fixed form is recognised, and only text of that form fits it."""

import random

import pytest

from autograder.authoring.generation.patterns import pattern_of


@pytest.mark.parametrize(
    ("example", "fitting", "unfitting"),
    [
        ("03/14/2015", "02/29/2020", ["00/10/1999", "02/30/2020", "3/14/2015", "14/03/2015"]),
        ("03/04/2015", "12/11/2020", ["12/25/2020", "25/12/2020"]),
        ("9/28/1636", "1/2/2003", ["01/02/2003"]),
        ("14:05", "00:59", ["4:1", "24:00", "545455:5"]),
        ("2:30 PM", "12:00 AM", ["13:00 PM"]),
        ("555-1234", "101-9999", ["5-1234", "555 1234"]),
        ("1011", "10", ["1007"]),
    ],
)
def test_only_text_of_the_examples_form_fits(example, fitting, unfitting):
    pattern = pattern_of(example)
    assert [text for text in [example, fitting, *unfitting] if pattern.fits(text)] == [
        example,
        fitting,
    ]


@pytest.mark.parametrize("examples", [["Hello, world!"], ["([])"], [""], ["1-2", "1+2"]])
def test_prose_bare_signs_and_unlike_texts_have_no_form(examples):
    assert pattern_of(*examples) is None


def test_random_dates_fit_and_cover_the_year():
    pattern = pattern_of("2015-03-14")
    chance = random.Random(0)
    dates = [pattern.random_date(chance) for _ in range(200)]
    assert all(map(pattern.fits, dates))
    assert len({date[5:7] for date in dates}) == 12
