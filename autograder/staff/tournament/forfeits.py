"""Keep the reason for every forfeit. A tally keeps only the first."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from autograder.match import Forfeit, Game, Seat, Tally
from autograder.match.games import GIVE_UP_AFTER, GameResult, Watcher

GIVEN_UP = f"Not played, after {GIVE_UP_AFTER} forfeits in a row"


@dataclass(frozen=True)
class Reason:
    mistake: str
    message: str  # of one such game
    games: int
    opponent: str = ""  # in that game


class Noting:
    """A game that notes its forfeits, by the names of the seats."""

    def __init__(self, game: Game) -> None:
        self.game, self.RANK_BY = game, game.RANK_BY
        self.FORFEIT_POINTS, self.MAX_TURNS = game.FORFEIT_POINTS, game.MAX_TURNS
        self.forfeits: list[tuple[str, str, str]] = []

    def play(
        self, seats: Sequence[Seat], chance: random.Random, watch: Watcher | None
    ) -> GameResult:
        try:
            return self.game.play(seats, chance, watch)
        except Forfeit as forfeit:
            self.forfeits.append((forfeit.seat.name, forfeit.mistake, forfeit.message))
            raise

    def reasons(self, name: str, tally: Tally) -> list[Reason]:
        own = [(mistake, message) for seat, mistake, message in self.forfeits if seat == name]
        counts, firsts = Counter(mistake for mistake, _ in own), dict(reversed(own))
        found = [Reason(mistake, firsts[mistake], count) for mistake, count in counts.items()]
        return found + [Reason(GIVEN_UP, "", tally.forfeits - len(own))] * (
            tally.forfeits > len(own)
        )


def add_reasons(totals: dict[str, Reason], reasons: list[Reason], opponent: str) -> None:
    """The message kept is from the lowest opponent, whichever pairing finished first."""
    for reason in reasons:
        both = [replace(reason, opponent=opponent), *filter(None, [totals.get(reason.mistake)])]
        first = min(both, key=lambda each: each.opponent)
        totals[reason.mistake] = replace(first, games=sum(each.games for each in both))
