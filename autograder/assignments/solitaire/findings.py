"""The rules, and what the referee has found out about each."""

from dataclasses import dataclass, field
from enum import Enum

from .clues import Clue
from .moments import Moment

CARDS = range(1, 41)
SLOTS = range(1, 11)
WHERE_IT_STANDS = " "  # the line of code at which the program waits or has ended
# Keys of two slips: a rack that has not ten cards, and a face-up card that is not shown.
MISCOUNTED, UNSEEN = "miscounted", "unseen"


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
Way = tuple[Rule, str]  # how a card reached the discard pile: the move, and which card it was


@dataclass(eq=False)
class Fault(Exception):
    """A broken rule. It is raised when the game can't go on."""

    rule: Rule
    mistake: str
    message: str
    line: str = ""  # the wrong line of the screen, or WHERE_IT_STANDS, if one line is to blame
    clue: Clue | None = None
    symptom: str = ""  # equal for one crash that is met under several rules
    moment: Moment | None = None


@dataclass
class Findings:
    answers_asides: bool = False  # whether questions that look like "Press Enter" are answered
    met_aside: bool = False
    slips: dict[str, Fault] = field(default_factory=dict)  # of the screen; play goes on after them
    broken: dict[Rule, Fault] = field(default_factory=dict)  # each rule's first fault
    blocked: dict[Rule, Fault] = field(default_factory=dict)  # what kept it from being checked
    cards: set[int] = field(default_factory=set)  # shown in any game
    turns: int = 0  # in any game, with a proper screen after them
    counted: bool = False  # a game of some length ended with the right count
    messages: dict[str, str] = field(default_factory=dict)  # answers to illegal values
    first_questions: set[str] = field(default_factory=set)  # of a turn
    slot_questions: set[str] = field(default_factory=set)
    openings: dict[str, list[int]] = field(default_factory=dict)  # a place's first card, by game
    face_up_changes: bool = False
    unchanged: Fault | None = None  # a turn after which the face-up card was the same

    @property
    def failed(self) -> set[Rule]:
        return {*self.broken, *self.blocked}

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

    def put_down_to(self, cause: Fault, rules: list[Rule]) -> None:
        """These rules may only have seemed broken, because of `cause`."""
        seeming = {rule: self.broken.pop(rule) for rule in rules if rule in self.broken}
        blocked = self.blocked | seeming
        self.blocked = {r: cause if f in seeming.values() else f for r, f in blocked.items()}
