"""Two-player games between strategies. An assignment's game.py supplies the rules."""

from autograder import released
from autograder.match.games import Game, GameResult, Step, play_deals, play_game
from autograder.match.seats import Forfeit, HouseSeat, Seat, StudentSeat
from autograder.match.tally import Tally

__all__ = [
    "Forfeit",
    "Game",
    "GameResult",
    "HouseSeat",
    "Seat",
    "Step",
    "StudentSeat",
    "Tally",
    "play_deals",
    "play_game",
]
__getattr__ = released.names_in(__name__)
