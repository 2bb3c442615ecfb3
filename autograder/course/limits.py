"""Import Limits from course/settings.py."""

from autograder.course.settings import Limits

__all__ = ["Limits"]
