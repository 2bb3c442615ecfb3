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
        """Referee one game. All luck comes from `chance`. Raises Forfeit for an illegal answer."""


def play_game(
    game: Game, seats: Sequence[Seat], deals: str, number: int, watch: Watcher | None = None
) -> GameResult:
    """Game `number`, counted from 1, of the series that the phrase `deals` stands for.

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
        return _forfeited(game, seats, forfeit)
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
    """A tally for each seat, over `count` deals.

    If `budgeted`, the games left when a seat has no more time count as lost. A `deadline`, by
    time.monotonic, also does that, but makes the result depend on the machine.

    Example:
        [tally, _] = play_deals(game, [seat, house], student.assignment.secret, 200, budgeted=True)
    """
    timed = [seat for seat in seats if budgeted or deadline < math.inf]
    tallies = {seat: Tally() for seat in seats}
    streak = dict.fromkeys(seats, 0)
    given_up: GameResult | None = None
    for deal in range(count):
        before = [tally.points for tally in tallies.values()]
        for number in range(deal * len(seats) + 1, (deal + 1) * len(seats) + 1):
            ending = given_up
            if not ending and all(s.has_time() for s in timed) and time.monotonic() < deadline:
                ending = play_game(game, seats, deals, number)
            for seat, tally in tallies.items():
                _count(game, tally, seat, ending, number)
                if not (ending and (forfeit := ending.forfeit) and forfeit.seat is seat):
                    streak[seat] = 0
                elif given_up:
                    tally.add_reason(GIVEN_UP, Reason(1, ""))
                else:
                    tally.add_reason(forfeit.mistake, Reason(1, forfeit.message))
                    streak[seat] += 1
            if max(streak.values()) >= GIVE_UP_AFTER:
                given_up = ending
        for points, tally in zip(before, tallies.values(), strict=True):
            tally.deals += 1
            tally.squares += (tally.points - points) ** 2
    return list(tallies.values())


def _forfeited(game: Game, seats: Sequence[Seat], forfeit: Forfeit) -> GameResult:
    winner = next((seat for seat in seats if seat is not forfeit.seat), None)
    return GameResult(winner, game.FORFEIT_POINTS, game.MAX_TURNS, forfeit)


def _count(game: Game, tally: Tally, seat: Seat, ending: GameResult | None, number: int) -> None:
    tally.games += 1
    tally.turns += ending.turns if ending else game.MAX_TURNS
    if ending is None:
        tally.unplayed += 1
        tally.points -= game.FORFEIT_POINTS
    elif ending.winner is seat:
        tally.wins += 1
        tally.points += ending.points
    elif ending.winner or ending.forfeit:
        tally.points -= ending.points
        tally.lost_game = tally.lost_game or number
    else:
        tally.draws += 1
    if ending and ending.forfeit and ending.forfeit.seat is seat:
        tally.forfeits += 1
        if not tally.reason:
            tally.reason, tally.mistake = ending.forfeit.message, ending.forfeit.mistake
            tally.forfeited_game = number
