"""Two-player games between strategies. An assignment's game.py supplies the rules."""

from autograder.match.games import Ending, Game, Step, play_deals, play_game
from autograder.match.seats import Forfeit, HouseSeat, Seat, StudentSeat
from autograder.match.tally import Tally

__all__ = [
    "Ending",
    "Forfeit",
    "Game",
    "HouseSeat",
    "Seat",
    "Step",
    "StudentSeat",
    "Tally",
    "play_deals",
    "play_game",
]
