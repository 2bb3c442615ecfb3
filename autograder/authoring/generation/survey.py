"""What the parts of the generator share while they work on one assignment."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from types import ModuleType

from autograder.authoring.generation.oracle import Observation, Oracle
from autograder.course.generated import Answer, Rules


@dataclass(frozen=True)
class Question:
    """A yes-or-no question for the instructor."""

    subject: str
    text: str
    example: str  # what a yes would let in, or would check


@dataclass(frozen=True)
class Candidate:
    """A fair input, what the reference did with it, and its traits."""

    seen: Observation
    traits: frozenset[str] = frozenset()


@dataclass
class Survey:
    """The oracle and the rules, and all that the instructor is to be told afterwards."""

    oracle: Oracle
    stored_rules: dict[str, Rules]  # from the file and from --requires
    ask: Callable[[Question], Answer]
    makers: ModuleType | None  # the instructor's input makers
    chance: random.Random = field(default_factory=random.Random)
    rules: dict[str, Rules] = field(default_factory=dict)  # those that still apply
    unanswered: list[Question] = field(default_factory=list)
    crashes: list[Observation] = field(default_factory=list)

    def requirement(self, subject: str) -> str:
        """Return the condition that states a subject's whole domain, or "" if none is stated."""
        requires = self.stored_rules.get(subject, Rules()).requires
        self.rules.setdefault(subject, Rules(requires))
        return requires

    def says_yes(self, question: Question, default: Answer | None = None) -> bool:
        """Return the answer that is stored, or else the `default`, or else ask for one."""
        stored = self.stored_rules.get(question.subject, Rules()).answers
        answer = stored.get(question.text, "unanswered")
        if answer == "unanswered":
            answer = default or self.ask(question)
        if answer == "unanswered":
            self.unanswered.append(question)
        self.rules.setdefault(question.subject, Rules()).answers[question.text] = answer
        return answer == "yes"
