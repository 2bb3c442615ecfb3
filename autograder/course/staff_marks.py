"""Import StaffPart from course/settings.py."""

from autograder.course.settings import StaffPart

__all__ = ["StaffPart"]
