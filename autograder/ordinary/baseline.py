"""The baseline: an assignment's ordinary tests, and how each of them goes on the reference.

Tests can't be listed without running them beside some program. So they are listed beside the
reference, and no submission can add one or take one away.
"""

import json
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from autograder.course.usage import Files
from autograder.errors import KitError

VERSION = 1
SHIPPED = "baseline.json"  # at the top of a handout's kit, which has no reference
FULL_STAGE = "hidden"  # it has every file, so no student sees what their code says there


@dataclass
class OrdinaryTest:
    """One test, or one case of a parametrized test. Most fields come from its decorators."""

    key: str
    id: str
    doc: str
    parameters: list[str]
    weight: Any
    number: str | None
    visibility: str
    tags: list[str]
    hide_errors: str | None
    leaderboard_column: str | None
    leaderboard_sort_order: str | None
    subject: str = ""  # the student's function that it seems to be about
    can_screen: bool = False  # the search can call it without pytest
    seconds: int = 0  # the least time that it must be given
    score: float | None = None  # what it passed to set_score for the reference
    stage: str = FULL_STAGE
    unwitnessed: str = ""  # why the witness can't confirm it

    @property
    def file(self) -> str:
        """The file that it is in."""
        return self.id.partition("::")[0]


@dataclass
class Stage:
    """A sandbox's share of the tests: those of one visibility, and all that are shown sooner."""

    keys: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)  # files that it lacks
    rewritten: dict[str, str] = field(default_factory=dict)  # files with tests cut out, in Latin-1
    witnessed: list[str] = field(default_factory=list)
    privileges: dict[str, list[str]] = field(default_factory=dict)  # by key; see WitnessRun
    ranked: list[str] = field(default_factory=list)  # the witness gives their leaderboard values

    def files(self, package: Files) -> Files:
        """Return its part of the assignment's folder."""
        kept = {name: data for name, data in package.items() if name not in self.dropped}
        return kept | {name: text.encode("latin-1") for name, text in self.rewritten.items()}


@dataclass(frozen=True)
class Manner:
    """How the tests are run. It departs from the default only if the reference needs that."""

    trims: bool = True  # an import leaves out the lines that start the program
    isolates: bool = False  # each test has a process of its own
    script: str = ""  # a file that sets things up before the tests are collected


@dataclass
class Baseline:
    """`stages` are by visibility."""

    tests: list[OrdinaryTest]
    stages: dict[str, Stage]
    manner: Manner
    collect_seconds: int
    skipped: list[str]  # the ids of tests that aren't graded
    takes_student: list[str]  # files that also hold tests for the kit's `student`
    is_sound: bool  # the reference passed every test

    def for_students(self) -> "Baseline":
        """Return the part that check.py needs, which tells nothing of any other test."""
        tests = [test for test in self.tests if test.stage == "visible"]
        stage = replace(self.stages.get("visible", Stage()), dropped=[], rewritten={})
        return replace(self, tests=tests, stages={"visible": stage}, skipped=[])

    def dumps(self, digest: str = "") -> bytes:
        """Return it as a file. `digest` stands for all that it was made from."""
        return json.dumps({"version": VERSION, "digest": digest, **asdict(self)}).encode()

    @classmethod
    def loads(cls, data: bytes, digest: str = "") -> "Baseline":
        """Return the baseline in a file. Raises KitError if that is damaged or out of date."""
        try:
            table = json.loads(data)
            if (table.pop("version"), table.pop("digest")) != (VERSION, digest):
                raise ValueError(digest)
            table["tests"] = [OrdinaryTest(**test) for test in table["tests"]]
            table["stages"] = {name: Stage(**stage) for name, stage in table["stages"].items()}
            table["manner"] = Manner(**table["manner"])
            return cls(**table)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise KitError(f"{SHIPPED} is damaged. Extract the whole handout again.") from None
