"""The score sheet of one submission, and its parts."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from autograder import __version__


class Aspect(str, Enum):
    """What a check looks at."""

    RETURNED = "returned"
    ARGUMENT = "argument"
    SCREEN = "screen"
    ENDING = "ending"
    RAISED = "raised"
    PRINTED = "printed"  # somewhere on the screen
    NOT_PRINTED = "not printed"
    FILE = "file"
    SOURCE = "source"


@dataclass(frozen=True)
class Mismatch:
    """What a check wanted and what it found. On a score sheet both are text."""

    aspect: Aspect
    expected: Any
    actual: Any
    name: str = ""  # of the argument
    is_none: bool = False  # on a score sheet: what it found was None


@dataclass(frozen=True)
class Place:
    """A line of the student's code, and what the kit knows of it.

    Example:
        failure.places = [Place("racko.py", 12, "This function has no comment.")]
    """

    file: str
    line: int
    says: str = ""
    proven: bool = False  # a small change here was run, and mended the tests
    code: str = ""  # the line itself


@dataclass(frozen=True)
class Slip:
    """A fault on the screen that leaves the behaviour right. Equal keys are charged once."""

    key: str
    points: float
    mistake: str = field(compare=False)
    message: str = field(compare=False)
    subject: str = field(compare=False, default="")  # the function under test
    places: list[Place] = field(compare=False, default_factory=list)


@dataclass
class Result:
    """One test's outcome."""

    name: str
    number: str
    title: str
    max_score: float
    visibility: str = "visible"
    tags: list[str] = field(default_factory=list)
    case: str = ""  # the name to replay it by
    score: float = 0
    passed: bool = False
    message: str = ""
    mistake: str = ""  # a short name, the same for every student who made it
    notes: list[str] = field(default_factory=list)
    subject: str = ""  # the function under test; empty for the whole program
    used: list[str] = field(default_factory=list)  # the student's functions that ran
    symptom: str = ""  # equal for failures that look alike
    follows: str = ""  # the id of the failure to fix first
    test_number: str = ""  # this and the next are shared by all cases of a parametrized test
    test_title: str = ""
    mismatch: Mismatch | None = None
    places: list[Place] = field(default_factory=list)  # the best first
    slips: list[Slip] = field(default_factory=list)
    slipped: bool = False  # a slip is all that it lost points for
    traceable: bool = False  # the student's code ran, and the test doesn't hide its errors

    @property
    def id(self) -> str:
        """Such as test_games.py::test_game[sample]. It outlasts a change of title or points."""
        return self.name

    @property
    def test(self) -> str:
        """The id that all cases of a parametrized test share."""
        return self.name.partition("[")[0]

    @property
    def visible(self) -> bool:
        return self.visibility == "visible"


@dataclass(frozen=True)
class Standing:
    """One leaderboard column."""

    name: str
    value: float | str
    order: str


@dataclass
class ScoreSheet:
    assignment: str
    title: str
    results: list[Result] = field(default_factory=list)
    problem: str = ""  # why no test could run
    mistake: str = ""  # the problem's short name
    notes: list[str] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)  # for a person to read
    warnings: list[str] = field(default_factory=list)  # for staff, about this machine
    faults: list[str] = field(default_factory=list)  # for staff: why the score can't be trusted
    leaderboard: list[Standing] = field(default_factory=list)
    used: set[str] = field(default_factory=set)  # the student's functions that ran
    places: list[Place] = field(default_factory=list)  # of the problem
    interrupted: str = ""  # how the machine kept the grading from finishing
    broken_hints: list[str] = field(default_factory=list)  # for `audit`
    kit: str = __version__
    enforced: list[str] = field(default_factory=list)  # the ways out that were closed to its code
    alerts: list[str] = field(default_factory=list)  # what runs here but would fail on Gradescope

    @property
    def score(self) -> float:
        return total([result.score for result in self.results])

    @property
    def max_score(self) -> float:
        return total([result.max_score for result in self.results])

    @property
    def passed(self) -> bool:
        return all(result.passed for result in self.results)


def total(points: list[float]) -> float:
    return round(sum(points), 2)
