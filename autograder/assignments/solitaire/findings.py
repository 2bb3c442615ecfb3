"""The rules, and what the referee has found out about each."""

from dataclasses import dataclass, field
from enum import Enum

CARDS = range(1, 41)
SLOTS = range(1, 11)


class Rule(Enum):
    """One per graded test. The value is the name that replays it."""

    SCREEN = "screen"
    DEAL = "deal"
    RANGE = "cards"
    DOUBLES = "doubles"
    TAKE = "take"
    SWAP = "swap"
    DISCARD = "discard"
    RESHUFFLE = "reshuffle"
    LONG = "long-game"
    QUIT = "quit"
    WIN = "win"
    NEAR_WIN = "near-win"
    TURNS = "turns"
    BAD_CHOICE = "illegal-choice"
    BAD_TAKE = "illegal-take"
    BAD_DRAW = "illegal-draw"


MOVES = (Rule.TAKE, Rule.SWAP, Rule.DISCARD)


@dataclass(eq=False)
class Fault(Exception):
    """A broken rule. It is raised when the game can't go on."""

    rule: Rule
    mistake: str
    message: str
    screen: str  # the whole game so far
    symptom: str = ""  # equal for one crash that is met under several rules


@dataclass
class Findings:
    broken: dict[Rule, Fault] = field(default_factory=dict)  # each rule's first fault
    blocked: dict[Rule, Fault] = field(default_factory=dict)  # what kept it from being checked
    cards: set[int] = field(default_factory=set)  # shown in any game
    turns: int = 0  # in any game, with a proper screen after them
    counted: bool = False  # a game of some length ended with the right count
    messages: dict[str, str] = field(default_factory=dict)  # answers to illegal values

    @property
    def moves(self) -> list[Rule]:
        """The kinds of turn that work. The referee makes do with these."""
        return [move for move in MOVES if move not in self.broken and move not in self.blocked]

    def add(self, fault: Fault) -> Fault:
        """Returns the fault that the student will be told about."""
        for earlier in self.broken.values():
            if fault.symptom and fault.symptom == earlier.symptom:
                self.blocked.setdefault(fault.rule, earlier)
                return earlier
        return self.broken.setdefault(fault.rule, fault)
