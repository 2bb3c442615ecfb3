"""The late penalty and the submission limit."""

import json

import pytest

from autograder.course.settings import Late
from autograder.results.policy import late_penalty, submission_count
from autograder.submission.metadata import Metadata, read_metadata

RULE = Late(percent_per_day=10, max_percent=25, grace_minutes=15)
DUE = {"due_date": "2025-03-01T23:59:00.000000-08:00"}


@pytest.fixture
def metadata(tmp_path):
    def read(data):
        (tmp_path / "metadata.json").write_text(json.dumps(data))
        return read_metadata(tmp_path / "metadata.json")

    return read


@pytest.mark.parametrize(
    ("created", "percent", "told"),
    [
        ("2025-03-01T23:59:00-08:00", 0, ""),
        ("2025-03-02T07:58:59.12Z", 0, ""),
        ("2025-03-02T08:14:00Z", 0, "within the grace period"),
        ("2025-03-02T08:14:00.5+0000", 10, "16 min after your deadline of 2025-03-01 23:59"),
        ("2025-03-02T23:59:00-08:00", 10, "24 h 0 min"),
        ("2025-03-02T23:59:01-08:00", 20, "20% comes off"),
        ("2025-04-01T00:00:00-07:00", 25, "up to 25%"),
        ("last week", 0, ""),
        ("2025-13-45T00:00:00Z", 0, ""),
    ],
)
def test_penalty(metadata, created, percent, told):
    found = metadata({"created_at": created, "assignment": DUE, "users": []})
    penalty, reason = late_penalty(RULE, found)
    assert (penalty, bool(reason)) == (percent, bool(told))
    assert told in reason
    assert late_penalty(Late(), found) == (0, "")


def test_a_students_own_deadline_wins_and_a_group_gets_its_latest(metadata):
    def penalty(*deadlines):
        users = [{"assignment": deadline and {"due_date": deadline}} for deadline in deadlines]
        data = {"created_at": "2025-03-03T12:00:00Z", "assignment": DUE, "users": users}
        return late_penalty(RULE, metadata(data))[0]

    assert penalty(None) == 20
    assert penalty("2025-03-03T00:00:00Z") == 10
    assert penalty(None, "2025-03-05T00:00:00Z") == 0


def test_the_limit_skips_gradescopes_errors_and_later_submissions(metadata):
    earlier = [
        {"submission_time": "2025-02-03T00:00:00Z", "score": "70.0", "autograder_error": False},
        {"submission_time": "2025-02-09T00:00:00Z", "score": "99.0"},  # seen only on a regrade
        {"submission_time": "2025-02-02T00:00:00Z", "score": None, "autograder_error": True},
        {"submission_time": "2025-02-01T00:00:00Z", "score": 40},
    ]
    found = metadata({"created_at": "2025-02-05T00:00:00Z", "previous_submissions": earlier})
    assert submission_count(0, found) == (None, "")
    assert submission_count(3, found) == (None, "This is submission 3 of the 3 allowed.")
    assert submission_count(2, found)[0] == 70
    assert submission_count(1, found)[0] == 40


@pytest.mark.parametrize("data", [None, [], {"users": 3, "previous_submissions": [None, {}]}])
def test_odd_metadata_costs_nothing(metadata, data):
    assert metadata(data) == Metadata()
