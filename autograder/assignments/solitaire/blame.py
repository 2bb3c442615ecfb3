"""Decide which rule a fault in one game counts against, and record it."""

from collections import Counter
from dataclasses import replace

from .findings import MOVES, Fault, Route, Rule
from .screen import Screen

NEARLY_ALL = 25  # of the 30 cards that are not in the rack
# Faults that say something about an illegal value when they follow one.
SIDE_EFFECTS = (*MOVES, Rule.SCREEN, Rule.QUIT, Rule.NEAR_WIN, Rule.WIN)


class Blame:
    """Follows one game closely enough to put each fault down to the right rule.

    `aim` is the rule that the game is played for. A fault may be against any rule.
    """

    def __init__(self, screen: Screen, aim: Rule) -> None:
        self.screen = screen
        self.findings = screen.findings
        self.aim = aim
        self.turns = 0
        self.refusals = 0  # illegal values typed in this game
        self.illegal = ""  # the last illegal value typed in this turn
        self.suspicion: Fault | None = None  # what seems to have happened, if the turn goes wrong
        self._unseen_discards: dict[int, Route] = {}
        self._discard_counts: Counter[Route] = Counter()
        self._routes_that_return: set[Route] = set()

    def discarded(self, pile: dict[Route, int]) -> None:
        """Note the cards that a turn left on the discard pile."""
        for route, card in pile.items():
            self._unseen_discards[card] = route
            self._discard_counts[route] += 1

    def seen(self, card: int) -> None:
        """Note that a card was shown, which for a discard means that it came back."""
        if card in self._unseen_discards:
            self._routes_that_return.add(self._unseen_discards.pop(card))

    def described(self, fault: Fault) -> Fault:
        """Return the fault with the game so far, without recording it."""
        fault = replace(fault, game=self.screen.game_so_far())
        if not self.illegal or fault.rule is not self.aim:
            return fault
        message = (
            f"{self.illegal} was typed, which is illegal here. It should get a message and "
            f"the same question again, and change nothing.\n{fault.message}"
        )
        return replace(fault, mistake=fault.mistake or "Illegal value not refused", message=message)

    def record(self, fault: Fault) -> Fault:
        """Record a fault, and return the one that the student will be told about.

        The caller raises that if play can't go on.
        """
        broken = self.findings.broken
        if self.illegal and fault.rule in SIDE_EFFECTS and fault.rule not in broken:
            message = f"The rest of that turn went wrong. {fault.message}"
            fault = replace(fault, rule=self.aim, mistake="", message=message)
        if fault.rule in broken:
            return broken[fault.rule]
        if self.suspicion and self.suspicion.rule is fault.rule:
            return self.findings.add(self.suspicion)
        return self.findings.add(self.described(fault))

    def record_breakdown(self, fault: Fault) -> Fault:
        """Record a fault that broke the game off. Late in a game, the move is not to blame."""
        lost = 0
        for route, count in self._discard_counts.items():
            if route not in self._routes_that_return:
                lost += count
        if lost >= NEARLY_ALL:
            message = (
                f"The deck ran out: {lost} cards were discarded and never came back. After every "
                f"turn, the whole discard pile must be shuffled back into the deck.\n"
                f"{fault.message}"
            )
            fault = Fault(Rule.RESHUFFLE, "Discards never come back", message)
        elif self.aim is Rule.LONG and fault.rule in MOVES:
            fault = self.due_to_length(fault)
        return self.record(fault)

    def due_to_length(self, fault: Fault) -> Fault:
        """Return the fault as one against the rule that a long game keeps going."""
        message = f"This happened after {self.turns} turns. {fault.message}"
        return replace(fault, rule=Rule.LONG, message=message)
