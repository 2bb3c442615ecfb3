"""The course's own gin.py, for the judge's side. It is never the student's copy."""

from typing import TYPE_CHECKING

from autograder.api import template_module

__all__ = ["gin"]

if TYPE_CHECKING:
    import gin
else:
    gin = template_module(__file__, "gin/gin.py")
