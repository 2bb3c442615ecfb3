"""Days late, by the times that Gradescope gives. test_policy.py has the penalty and the limit."""

import json

import pytest

from autograder.submission.metadata import read_metadata


@pytest.mark.parametrize(
    ("created", "days"),
    [
        ("2030-11-02T17:00:00.000000-07:00", 0),
        ("2030-11-02T17:00:01.000000-07:00", 1),
        ("2030-11-03T16:30:00.000000-08:00", 1),  # the clocks went back that night
        ("2030-11-03T17:00:01.000000-08:00", 2),
        ("2030-11-03T23:59:00Z", 1),
        ("yesterday", 0),
    ],
)
def test_days_late(tmp_path, created, days):
    data = {"created_at": created, "assignment": {"due_date": "2030-11-02T17:00:00.000000-07:00"}}
    (tmp_path / "metadata.json").write_text(json.dumps(data))
    assert read_metadata(tmp_path / "metadata.json").days_late == days
