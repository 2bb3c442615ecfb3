"""Decide which rule a fault in one game counts against, and record it."""

from collections import Counter
from dataclasses import replace

from .findings import MOVES, Fault, Rule, Way
from .screen import Screen

NEARLY_ALL = 25  # of the 30 cards that are not in the rack
# Faults that say something about an illegal value when they follow one.
SIDE_EFFECTS = (*MOVES, Rule.SCREEN, Rule.QUIT, Rule.NEAR_WIN, Rule.WIN)


class Blame:
    """`aim` is the rule that the game is played for. A fault may be against any rule."""

    def __init__(self, screen: Screen, aim: Rule) -> None:
        self.screen, self.findings, self.aim = screen, screen.findings, aim
        self.turns = 0
        self.illegal = ""  # the last illegal value typed in this turn
        self.mishap: Fault | None = None  # what seems to have happened, if the turn goes wrong
        self._away: dict[int, Way] = {}  # discards that haven't been seen since
        self._thrown: Counter[Way] = Counter()
        self._returned: set[Way] = set()

    def discarded(self, pile: dict[Way, int]) -> None:
        self._away |= {card: way for way, card in pile.items()}
        self._thrown.update(pile.keys())

    def seen(self, card: int) -> None:
        if card in self._away:
            self._returned.add(self._away.pop(card))

    def described(self, fault: Fault) -> Fault:
        """The fault with the game so far, but not recorded."""
        fault = replace(fault, moment=self.screen.moment())
        if self.illegal and fault.rule is self.aim:
            should = "It should get a message and the same question again, and change nothing."
            typed = f"{self.illegal} was typed, which is illegal here. {should}"
            fault.message = f"{typed}\n{fault.message}"
            fault.mistake = fault.mistake or "Illegal value not refused"
        return fault

    def record(self, fault: Fault) -> Fault:
        """Returns the fault that the student will be told about. Raise it if play can't go on."""
        broken = self.findings.broken
        if self.illegal and fault.rule in SIDE_EFFECTS and fault.rule not in broken:
            message = f"The rest of that turn went wrong. {fault.message}"
            fault = replace(fault, rule=self.aim, mistake="", message=message)
        if fault.rule in broken:
            return broken[fault.rule]
        if self.mishap and self.mishap.rule is fault.rule:
            return self.findings.add(self.mishap)
        return self.findings.add(self.described(fault))

    def stuck(self, fault: Fault) -> Fault:
        """The game has broken off. Late in a game, the move that was being made is not to blame."""
        lost = sum(count for way, count in self._thrown.items() if way not in self._returned)
        if lost >= NEARLY_ALL:
            advice = "After every turn, the whole discard pile must be shuffled back into the deck."
            cause = f"The deck ran out: {lost} cards were discarded and never came back. {advice}"
            fault = Fault(Rule.RESHUFFLE, "Discards never come back", f"{cause}\n{fault.message}")
        elif self.aim is Rule.LONG and fault.rule in MOVES:
            fault = self.of_length(fault)
        return self.record(fault)

    def of_length(self, fault: Fault) -> Fault:
        message = f"This happened after {self.turns} turns. {fault.message}"
        return replace(fault, rule=Rule.LONG, message=message)
