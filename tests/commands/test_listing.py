"""`racko-kit list`."""

from helpers import kit_here

from autograder.course.assignment import Course


def test_list_shows_100_points_for_every_assignment():
    rows = [line.split() for line in kit_here("list").stdout.splitlines()[1:]]
    assert {row[0]: row[1] for row in rows} == dict.fromkeys(Course().names(), "100")
