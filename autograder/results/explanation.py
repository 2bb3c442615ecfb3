"""The parts of a message to a student, and the one place where they are put together."""

import copy
from dataclasses import dataclass, field, fields

SCREEN_HEADING = "The last lines on the screen were:"


@dataclass(frozen=True)
class Image:
    """A picture that goes with a message, wherever one can be shown."""

    heading: str
    description: str  # for someone who can't see it
    uri: str  # a PNG, as a data URI


@dataclass
class Explanation:
    """What went wrong, in parts. Each stage of grading fills in its own, and reads no other's."""

    headline: str = ""  # what was expected, and what came
    details: list[str] = field(default_factory=list)  # more of the same, such as a crash
    comparison: str = ""  # the student's line of output above the expected one
    variables: str = ""  # their values at a crash
    screen: str = ""  # its last lines, numbered
    advice: list[str] = field(default_factory=list)  # likely causes, and where to look
    leads: list[str] = field(default_factory=list)  # causes that are shown before all else
    images: list[Image] = field(default_factory=list)  # what was drawn, and what was expected

    @property
    def message(self) -> str:
        """The words that the student reads."""
        parts = [*self.leads, self.headline, self.comparison, *self.details, self.variables]
        if self.screen:
            parts += [SCREEN_HEADING, self.screen]
        return paragraphs(*parts, *self.advice)

    def parts(self) -> "Explanation":
        """Return a copy of just these parts, which holds on to nothing else of a Failure."""
        names = [part.name for part in fields(Explanation)]
        return Explanation(**{name: copy.copy(getattr(self, name)) for name in names})

    def restate(self, headline: str) -> None:
        """Drop all that has been said, and say this instead."""
        Explanation.__init__(self, headline)


def paragraphs(*parts: str) -> str:
    """Return the parts that aren't empty, each starting on a new line."""
    return "\n".join(part for part in parts if part)
