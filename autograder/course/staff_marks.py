"""A part of the grade that a person gives: one `[[staff_marks]]` table of settings.toml."""

from dataclasses import dataclass

from autograder.course.toml_tables import between


@dataclass(frozen=True)
class StaffPart:
    title: str
    points: float = between(0, 1000, default=0)  # with none, its mark only adjusts the total
    answer: str = ""  # how the heading of its `show_staff` text starts, if not as the title does
    guide: str = ""  # what to look for, shown beside the box for the mark
