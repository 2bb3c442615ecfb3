"""What the parts of the generator share while they work on one assignment."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from types import ModuleType

from autograder.authoring.generation.oracle import Observation, Oracle
from autograder.course.generated import Answer, Generated, Rules
from autograder.course.mutants import Bug


@dataclass(frozen=True)
class Question:
    """A yes-or-no question for the instructor."""

    subject: str
    text: str
    example: str  # what a yes would let in, or would check


@dataclass
class Report:
    """The new content of generated.toml, and what the instructor should know about it."""

    random_calls: list[str]
    generated: Generated = field(default_factory=Generated)
    unanswered: list[Question] = field(default_factory=list)
    assumed: list[Question] = field(default_factory=list)  # yes, as the reference has code for it
    uncalled: list[str] = field(default_factory=list)  # the template's functions that have no case
    crashes: list[Observation] = field(default_factory=list)
    caught: set[Bug] = field(default_factory=set)
    missed: list[Bug] = field(default_factory=list)  # by one subject's cases, if not by another's


@dataclass
class Survey:
    """The oracle, the instructor's rules and answers, and the report so far."""

    oracle: Oracle
    stored_rules: dict[str, Rules]  # from the file and from --requires
    ask: Callable[[Question], Answer]
    makers: ModuleType | None  # the instructor's input makers
    report: Report
    chance: random.Random = field(default_factory=random.Random)

    def requirement(self, subject: str) -> str:
        """Return the condition that states a subject's whole domain, or "" if none is stated."""
        requires = self.stored_rules.get(subject, Rules()).requires
        self.report.generated.rules.setdefault(subject, Rules(requires))
        return requires

    def says_yes(self, question: Question, default: Answer | None = None) -> bool:
        """Return the answer that is stored, or else the `default`, or else ask for one."""
        stored = self.stored_rules.get(question.subject, Rules()).answers
        answer = stored.get(question.text, "unanswered")
        if answer == "unanswered":
            answer = default or self.ask(question)
            if default == "yes":
                self.report.assumed.append(question)
        if answer == "unanswered":
            self.report.unanswered.append(question)
        rules = self.report.generated.rules.setdefault(question.subject, Rules())
        rules.answers[question.text] = answer
        return answer == "yes"
