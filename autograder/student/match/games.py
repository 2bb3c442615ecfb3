"""Play deals from every seat, and keep the score. Nothing here knows any game's rules."""

import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from autograder.student.match.seats import Forfeit, Seat
from autograder.student.match.tally import Reason, Tally

GIVE_UP_AFTER = 6  # forfeits in a row; the games left are then forfeited without being played
GIVEN_UP = f"Not played, after {GIVE_UP_AFTER} forfeits in a row"


@dataclass(frozen=True)
class Step:
    """One move, for people to watch: what happened, and how things stand, as rows of items.

    Example:
        watch(Step("Red takes two.", {"Heaps": ["3", "1"]}, moved="1"))
    """

    text: str
    rows: dict[str, list[str]] = field(default_factory=dict)
    moved: str = ""  # the item to draw the eye to


@dataclass(frozen=True)
class GameResult:
    """What a game.py's `play` returns. With no winner it is a draw.

    Example:
        return GameResult(seats[0], points=25, turns=12)
    """

    winner: Seat | None
    points: int = 1  # what the winner gains and the loser gives up
    turns: int = 0  # for each player
    forfeit: Forfeit | None = None


Watcher = Callable[[Step], None]


class Game(Protocol):
    """What an assignment's game.py defines."""

    RANK_BY: Literal["wins", "points"]
    FORFEIT_POINTS: int
    MAX_TURNS: int

    def play(
        self, seats: Sequence[Seat], chance: random.Random, watch: Watcher | None
    ) -> GameResult:
        """Referee one game. Draw only on `chance`. Raises Forfeit for an illegal answer."""


def play_game(
    game: Game, seats: Sequence[Seat], deals: str, number: int, watch: Watcher | None = None
) -> GameResult:
    """Play game `number`, counted from 1, of the series that the phrase `deals` stands for.

    Each deal is played once from every seat: between two players, games 1 and 2 share a deal.

    Example:
        result = play_game(game, [seat, house], "practice", 7, watch=steps.append)
    """
    deal, shift = divmod(number - 1, len(seats))
    order = [*seats[shift:], *seats[:shift]]
    try:
        for place, seat in enumerate(order):
            seat.moves = 0
            # Seeding from text hashes it, so a strategy's own seed tells nothing of the deal.
            seat.begin(random.Random(f"{deals}/{deal}/seat {place}").getrandbits(32))
        return game.play(order, random.Random(f"{deals}/{deal}"), watch)
    except Forfeit as forfeit:
        winner = next((seat for seat in seats if seat is not forfeit.seat), None)
        return GameResult(winner, game.FORFEIT_POINTS, game.MAX_TURNS, forfeit)
    finally:
        for seat in seats:
            seat.end()


def play_deals(
    game: Game,
    seats: Sequence[Seat],
    deals: str,
    count: int,
    deadline: float = math.inf,
    budgeted: bool = False,
) -> list[Tally]:
    """Play `count` deals, and return a tally for each seat.

    If `budgeted`, the games left when a seat has no more time count as lost. A `deadline`, by
    time.monotonic, also does that, but makes the result depend on the machine.

    Example:
        [tally, _] = play_deals(game, [seat, house], student.assignment.secret, 200, budgeted=True)
    """
    is_timed = budgeted or deadline < math.inf

    def has_time() -> bool:
        return all(seat.has_time() for seat in seats) and time.monotonic() < deadline

    scoreboard = _Scoreboard(game, seats)
    for number in range(1, count * len(seats) + 1):
        if scoreboard.given_up:
            scoreboard.count(number, scoreboard.given_up)
        elif is_timed and not has_time():
            scoreboard.count_unplayed()
        else:
            scoreboard.count(number, play_game(game, seats, deals, number))
        if number % len(seats) == 0:
            scoreboard.end_deal()
    return list(scoreboard.tallies.values())


class _Scoreboard:
    """The tallies of a match while it is played."""

    def __init__(self, game: Game, seats: Sequence[Seat]) -> None:
        self.game = game
        self.tallies = {seat: Tally() for seat in seats}
        self.given_up: GameResult | None = None  # the forfeit that all further games repeat
        self._streaks = dict.fromkeys(seats, 0)  # of forfeits
        self._before_deal = dict.fromkeys(seats, 0)  # points

    def count(self, number: int, result: GameResult) -> None:
        """Count game `number` for every seat."""
        for seat, tally in self.tallies.items():
            tally.games += 1
            tally.turns += result.turns
            if result.winner is seat:
                tally.wins += 1
                tally.points += result.points
            elif result.winner or result.forfeit:
                tally.points -= result.points
                tally.lost_game = tally.lost_game or number
            else:
                tally.draws += 1
            if result.forfeit and result.forfeit.seat is seat:
                self._count_forfeit(number, result.forfeit)
            else:
                self._streaks[seat] = 0
        if max(self._streaks.values()) >= GIVE_UP_AFTER:
            self.given_up = result

    def count_unplayed(self) -> None:
        """Count a game that there was no time for, as lost by every seat."""
        for tally in self.tallies.values():
            tally.games += 1
            tally.unplayed += 1
            tally.turns += self.game.MAX_TURNS
            tally.points -= self.game.FORFEIT_POINTS

    def end_deal(self) -> None:
        """Note each seat's points in the deal that is over, for its interval."""
        for seat, tally in self.tallies.items():
            tally.deals += 1
            tally.squares += (tally.points - self._before_deal[seat]) ** 2
            self._before_deal[seat] = tally.points

    def _count_forfeit(self, number: int, forfeit: Forfeit) -> None:
        tally = self.tallies[forfeit.seat]
        tally.forfeits += 1
        self._streaks[forfeit.seat] += 1
        if not tally.reason:
            tally.reason = forfeit.message
            tally.mistake = forfeit.mistake
            tally.forfeited_game = number
        if self.given_up:
            tally.add_reason(GIVEN_UP, Reason(1, ""))
        else:
            tally.add_reason(forfeit.mistake, Reason(1, forfeit.message))
