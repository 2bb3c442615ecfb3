"""Running totals for one seat. They take the same memory after any number of games."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

Z = 1.96  # for 95% intervals
SUMMED = ("games", "wins", "draws", "forfeits", "unplayed", "turns", "points", "deals", "squares")


class Reason(NamedTuple):
    """One mistake that games were forfeited for."""

    games: int  # that were forfeited for one mistake
    message: str  # of one of them


@dataclass
class Tally:
    """One seat's totals over many games.

    Example:
        student.say(f"It won {tally.win_rate:.0%} of {tally.games} games.")
    """

    games: int = 0
    wins: int = 0
    draws: int = 0
    forfeits: int = 0
    unplayed: int = 0  # counted among the games, as losses
    turns: int = 0
    points: int = 0  # own points less the opponent's
    deals: int = 0
    squares: int = 0  # of each deal's points, for the interval
    reason: str = ""  # for the first forfeit
    mistake: str = ""
    forfeited_game: int = 0  # its number, counted from 1
    lost_game: int = 0  # the number of the first loss; `add` leaves it alone
    reasons: dict[str, Reason] = field(default_factory=dict)  # of all the forfeits, by mistake

    def add(self, other: "Tally") -> None:
        """Add another tally's games. All are whole numbers, so the order makes no difference."""
        if not self.reason:
            self.reason = other.reason
            self.mistake = other.mistake
            self.forfeited_game = other.forfeited_game
        for mistake, reason in other.reasons.items():
            self.add_reason(mistake, reason)
        for name in SUMMED:
            setattr(self, name, getattr(self, name) + getattr(other, name))

    def add_reason(self, mistake: str, reason: Reason) -> None:
        """Count forfeits under a mistake. Which message is kept doesn't depend on the order."""
        games, message = self.reasons.get(mistake, (0, reason.message))
        self.reasons[mistake] = Reason(games + reason.games, min(message, reason.message))

    @property
    def losses(self) -> int:
        """The games that were lost, forfeited or left unplayed."""
        return self.games - self.wins - self.draws

    @property
    def win_rate(self) -> float:
        """The share of games that were won."""
        return self.wins / max(self.games, 1)

    @property
    def win_interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for `win_rate`, which stays sensible near 0% and 100%."""
        games, rate = max(self.games, 1), self.win_rate
        middle = (rate + Z * Z / (2 * games)) / (1 + Z * Z / games)
        half = Z * math.sqrt(rate * (1 - rate) / games + (Z / (2 * games)) ** 2)
        half /= 1 + Z * Z / games
        return max(0.0, middle - half), min(1.0, middle + half)

    @property
    def mean_points(self) -> float:
        """The points gained in an average game."""
        return self.points / max(self.games, 1)

    @property
    def points_interval(self) -> tuple[float, float]:
        """The 95% interval for `mean_points`."""
        # A deal's games share their cards, so the deal is the unit that varies.
        deals = max(self.deals, 2)
        variance = max(0.0, self.squares - self.points**2 / deals) / (deals - 1)
        half = Z * math.sqrt(variance * deals) / max(self.games, 1)
        return self.mean_points - half, self.mean_points + half

    @property
    def mean_turns(self) -> float:
        """The turns in an average game."""
        return self.turns / max(self.games, 1)
