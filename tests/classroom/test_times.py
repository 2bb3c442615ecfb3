"""Deadlines, extensions and time zones."""

import pytest

from autograder.classroom import times
from autograder.errors import KitError
from autograder.submission.metadata import Metadata

DUE = times.read_deadline("2030-10-05 23:59")


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("2030-10-05", "2030-10-05 23:59:59"),
        ("2030/10/5 5 PM", "2030-10-05 17:00:59"),
        ("Oct 5, 2030 17:00:30", "2030-10-05 17:00:30"),
        ("25.10.2030", "2030-10-25 23:59:59"),
        ("2030-10-05T17:00Z", "2030-10-05 17:00:59+00:00"),
        ("2030-10-05 17:00 UTC", "2030-10-05 17:00:59+00:00"),
        ("2030-10-05 17:00-0330", "2030-10-05 17:00:59-03:30"),
        ("2030-10-05 17:00 -03:30", "2030-10-05 17:00:59-03:30"),
        ("2030-10-05 17:00 UTC-4", "2030-10-05 17:00:59-04:00"),
        ("2030-10-05 utc", "2030-10-05 23:59:59+00:00"),
        ("2030-10-05-04:00", "2030-10-05 23:59:59-04:00"),
        ("2030-10-05 -04:00", "2030-10-05 23:59:59-04:00"),
        ("2030-10-05 17:00 America/New_York", "2030-10-05 17:00:59-04:00"),
        ("2030-12-05 america/new_york", "2030-12-05 23:59:59-05:00"),
    ],
)
def test_deadlines(text, due):
    assert str(times.read_deadline(text)) == due


@pytest.mark.parametrize(
    "text",
    [
        "10/5/2030",
        "30-10-25",
        "Friday 17:00",
        "October 2030",
        "Oct 5",
        "2030-13-05",
        "2030-10-05 17:00 CST",
        "2030-10-05 17:00 America/Gotham",
        "2030-10-05 17:00 +99",
    ],
)
def test_a_deadline_is_never_guessed(text):
    with pytest.raises(KitError, match="America/New_York"):
        times.read_deadline(text)


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("2", "2030-10-07 23:59:59"),
        ("1,5 Days", "2030-10-07 11:59:59"),
        ("12 hours", "2030-10-06 11:59:59"),
        ("2030-10-07", "2030-10-07 23:59:59"),
        ("2030-10-07T17:00", "2030-10-07 17:00:59"),
        ("10/7/2030 5:00 PM", "2030-10-07 17:00:59"),
        ("07.10.30", "2030-10-07 23:59:59"),
        ("7-Oct-30", "2030-10-07 23:59:59"),
        ("October 7, 2030 17:00", "2030-10-07 17:00:59"),
        ("7 octobre 2030", "2030-10-07 23:59:59"),
        ("47763.5", "2030-10-07 12:00:59"),
        ("10/11/2030", "None"),
        ("2030-09-01", "None"),
        ("-1", "None"),
        ("1e99", "None"),
        ("soon", "None"),
    ],
)
def test_extensions(text, due):
    assert str(times.extended(DUE, text)) == due


def days_late(due, submitted):
    return Metadata(times.alike(times.read_time(submitted), due), due).days_late


@pytest.mark.parametrize(
    ("due", "submitted", "days"),
    [
        # New York's clocks go back on 3 November 2030, and forward on 10 March.
        ("2030-11-02 20:00", "2030-11-03 19:30:00.000000000 -05:00", 1),
        ("2030-11-02 20:00", "2030-11-04 00:30:00.000000000 Z", 1),
        ("2030-11-02 20:00", "2030-11-03 20:01:00 -05:00", 2),
        ("2030-11-02 20:00", "2030-11-03 19:30", 1),
        ("2030-11-03 01:30", "2030-11-03 01:10:00 -05:00", 1),
        ("2030-03-09 20:00", "2030-03-10 20:30:00 -04:00", 1),
        ("2030-03-09 20:00", "2030-03-10 21:01:00 -04:00", 2),
        ("2030-11-02 20:00", "2030-11-02 17:00:59.900 -07:00", 0),
    ],
)
@pytest.mark.parametrize("has_name", [True, False])
def test_a_change_of_the_clocks_costs_no_day(due, submitted, days, has_name):
    named = times.read_deadline(f"{due} America/New_York")
    deadline = named if has_name else times.read_deadline(f"{due} {named:%z}")
    assert days_late(deadline, submitted) == days


@pytest.mark.parametrize("zone", ["America/New_York", "-04:00"])
def test_an_extension_in_days_keeps_the_hour_over_a_change_of_the_clocks(zone):
    due = times.read_deadline(f"2030-11-02 20:00 {zone}")
    assert str(times.extended(due, "2")) == "2030-11-04 20:00:59-05:00"


@pytest.mark.parametrize(
    ("due", "submitted", "days"),
    [
        ("2030-10-26 20:00 +02:00", "2030-10-27 11:30 -07:00", 1),  # Europe's go back a week sooner
        ("2030-07-02 20:00 -04:00", "2030-07-03 20:30 -04:00", 2),
        ("2030-10-26 20:00 UTC", "2030-10-27 20:30 UTC", 2),
        ("2030-11-02 20:00 America/Puerto_Rico", "2030-11-03 19:30 -05:00", 2),
    ],
)
def test_a_day_has_25_hours_only_where_the_clocks_may_have_gone_back(due, submitted, days):
    assert days_late(times.read_deadline(due), submitted) == days
