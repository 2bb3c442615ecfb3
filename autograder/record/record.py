"""The result of grading one submission. Every output of the kit is a view of this."""

from dataclasses import dataclass, field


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
    follows: str = ""  # the name of the failure to fix first

    @property
    def test(self) -> str:
        """The name that all cases of a parametrized test share."""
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
class Record:
    assignment: str
    title: str
    results: list[Result] = field(default_factory=list)
    problem: str = ""  # why no test could run
    mistake: str = ""  # the problem's short name
    notes: list[str] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)  # for a person to read
    warnings: list[str] = field(default_factory=list)  # for staff, about this machine
    faults: list[str] = field(default_factory=list)  # for staff: the kit's own errors
    leaderboard: list[Standing] = field(default_factory=list)
    used: set[str] = field(default_factory=set)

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
