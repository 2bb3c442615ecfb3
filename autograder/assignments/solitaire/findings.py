"""The rules, and what the referee has found out about each."""

from dataclasses import dataclass, field
from enum import Enum

from autograder.api import Conversation, Ending, last_lines

from .clues import Clue

CARDS = range(1, 41)
SLOTS = range(1, 11)
WHERE_IT_STANDS = " "  # the line of code at which the program waits or has ended
# Keys of two slips: a rack that has not ten cards, and a face-up card that is not shown.
MISCOUNTED = "miscounted"
UNSEEN = "unseen"
MOST_LINES_SHOWN = 24


class Rule(Enum):
    """A rule of the game. Each has one graded test, and its value is the name that replays it."""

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
Route = tuple[Rule, str]  # how a card reached the discard pile: the move, and which card it was


class GameSoFar:
    """A game as it stood when a rule was broken. The referee often plays on afterwards."""

    def __init__(self, talk: Conversation, turn_start: int) -> None:
        self.talk = talk.so_far()
        self.turn_start = turn_start  # an index into the dialogue's pieces

    def last_turn(self) -> str:
        """Return the screen of the last turn under a heading, or "" if there is none to show."""
        dialogue = self.talk.dialogue
        if self.talk.ending is Ending.FLOODED or not dialogue.screen().strip():
            return ""
        lines = sum(piece.count("\n") + 1 for piece in dialogue.pieces[self.turn_start :])
        shown = last_lines(dialogue.screen(), min(lines, MOST_LINES_SHOWN))
        return f"The game up to there:\n{shown}"


@dataclass(eq=False)
class Fault(Exception):
    """A broken rule. It is raised when the game can't go on."""

    rule: Rule
    mistake: str
    message: str
    line: str = ""  # the wrong line of the screen, or WHERE_IT_STANDS, if one line is to blame
    clue: Clue | None = None
    symptom: str = ""  # equal for one crash that is met under several rules
    game: GameSoFar | None = None


@dataclass
class Findings:
    """What all the games so far have shown about the program."""

    answers_extra_prompts: bool = False  # such as "Press Enter"
    met_extra_prompt: bool = False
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
        """The rules that were broken, or could not be checked."""
        return {*self.broken, *self.blocked}

    @property
    def moves(self) -> list[Rule]:
        """The kinds of turn that work. The referee makes do with these."""
        return [move for move in MOVES if move not in self.failed]

    def add(self, fault: Fault) -> Fault:
        """Record a fault, and return the one that the student will be told about."""
        for earlier in self.broken.values():
            if fault.symptom and fault.symptom == earlier.symptom:
                self.blocked.setdefault(fault.rule, earlier)
                return earlier
        return self.broken.setdefault(fault.rule, fault)

    def put_down_to(self, cause: Fault, rules: list[Rule]) -> None:
        """Count these rules as blocked by `cause`, which may be why they seemed broken."""
        seeming = []
        for rule in rules:
            if rule in self.broken:
                seeming.append(self.broken.pop(rule))
                self.blocked[rule] = cause
        for rule, fault in self.blocked.items():
            if fault in seeming:
                self.blocked[rule] = cause
