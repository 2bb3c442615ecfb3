"""The score sheet of one submission, and its parts."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from autograder import __version__
from autograder.results.explanation import Explanation

# Gradescope's words for when students see a test, from at once to never.
VISIBILITIES = ("visible", "after_due_date", "after_published", "hidden")


class Aspect(str, Enum):
    """What a check looks at."""

    RETURNED = "returned"
    ARGUMENT = "argument"
    SCREEN = "screen"
    ENDING = "ending"
    RAISED = "raised"
    PRINTED = "printed"  # somewhere on the screen
    NOT_PRINTED = "not printed"
    SILENCE = "silence"  # of a function that may not print
    FILE = "file"
    PICTURE = "picture"  # what is drawn and plotted
    SOURCE = "source"
    OTHER = "other"


@dataclass(frozen=True)
class Mismatch:
    """What a check wanted and what it found. On a score sheet both are text."""

    aspect: Aspect
    expected: Any
    actual: Any
    name: str = ""  # of the argument or file
    is_none: bool = False  # on a score sheet: what it found was None
    progress: float = 0  # for output: the share of it that was right, before this point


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
    explanation: Explanation = field(compare=False)
    subject: str = field(compare=False, default="")  # the function under test
    line: int = field(compare=False, default=0)  # of the screen; 0 for the first that has text
    word: str = field(compare=False, default="")  # the first wrong one on that line
    is_omission: bool = field(compare=False, default=False)  # so no line of code printed it

    @property
    def message(self) -> str:
        """The words that the student reads."""
        return self.explanation.message

    @property
    def cost(self) -> str:
        """A sentence on the most that it can cost."""
        unit = "point" if self.points == 1 else "points"
        return f"This costs at most {self.points:g} {unit} in all. The rest is judged as usual."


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
    explanation: Explanation = field(default_factory=Explanation)  # of its failure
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
    leads: list[str] = field(default_factory=list)  # on the lines that were proven to be at fault
    said: list[str] = field(default_factory=list)  # by the test, whether or not it passed
    slips: list[Slip] = field(default_factory=list)  # all that it met
    charged: list[Slip] = field(default_factory=list)  # those that it lost points for
    mentioned: list[Slip] = field(default_factory=list)  # those shown beside its own failure
    traceable: bool = False  # the student's code ran, and the test doesn't hide its errors

    @property
    def message(self) -> str:
        """The words that the student reads."""
        return self.whole().message

    def whole(self) -> Explanation:
        """Return all that there is to say about it, in parts."""
        if self.charged:
            first, *others = self.charged
            whole = first.explanation.parts()
            whole.advice.append(first.cost)
            for slip in others:
                whole.advice += [slip.message, slip.cost]
        else:
            whole = self.explanation.parts()
        whole.leads = [*self.leads, *self.said, *whole.leads]
        whole.advice += [f"Also: {slip.message}" for slip in self.mentioned]
        return whole

    def without_outcome(self) -> "Result":
        """Return a new result for the same test, as it is before the test has run."""
        return Result(
            self.name,
            self.number,
            self.title,
            self.max_score,
            self.visibility,
            list(self.tags),
            self.case,
            test_number=self.test_number,
            test_title=self.test_title,
        )

    @property
    def slipped(self) -> bool:
        """Whether slips are all that it lost points for."""
        return bool(self.charged)

    def shows(self, slip: Slip) -> bool:
        """Return whether its message tells of this very slip, and not just of an equal one."""
        return any(slip is shown for shown in [*self.charged, *self.mentioned])

    @property
    def id(self) -> str:
        """Its name for pytest, such as test_games.py::test_game[sample]."""
        return self.name

    @property
    def is_secret(self) -> bool:
        """Whether its file is one that the handout leaves out, though students see the result."""
        return "secret" in self.name.partition("::")[0]

    @property
    def is_practice(self) -> bool:
        """Whether only check.py runs it."""
        return self.name.startswith("practice_")

    @property
    def test(self) -> str:
        """The id that all cases of a parametrized test share."""
        return self.name.partition("[")[0]

    @property
    def visible(self) -> bool:
        """Whether students see it at once."""
        return self.visibility == "visible"

    @property
    def secrecy(self) -> int:
        """How late students see it, from 0 for at once. It may not sway a test seen sooner."""
        return VISIBILITIES.index(self.visibility)


@dataclass(frozen=True)
class Standing:
    """One leaderboard column."""

    name: str
    value: float | str
    order: str


@dataclass
class ScoreSheet:
    """All that grading one submission found out."""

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
    guarded: list[str] = field(default_factory=list)  # those that only the guard closed
    held: list[str] = field(default_factory=list)  # why it has no score: what the guard refused
    alerts: list[str] = field(default_factory=list)  # what runs here but would fail on Gradescope

    @property
    def score(self) -> float:
        """The points that were earned."""
        return total([result.score for result in self.results])

    @property
    def max_score(self) -> float:
        """The points that could be earned."""
        return total([result.max_score for result in self.results])

    @property
    def passed(self) -> bool:
        """Whether every test passed."""
        return all(result.passed for result in self.results)


def total(points: list[float]) -> float:
    """Return a sum of points, without the residue of floating point."""
    return round(sum(points), 2)


def by_secrecy(results: list[Result]) -> list[list[Result]]:
    """Return the results in groups that students get to see together, the soonest first."""
    return [[each for each in results if each.visibility == when] for when in VISIBILITIES]
