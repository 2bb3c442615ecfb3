"""All that an assignment imports from the kit. docs/writing-tests.md is the guide.

Example:
    from autograder.api import Failure

    def test_uses_a_loop(student):
        if "for" not in student.source:
            raise Failure("Use a for loop here.")
"""

from autograder.checks.calls import Call
from autograder.checks.hints import hint
from autograder.checks.runs import Conversation, Run
from autograder.checks.student import Student
from autograder.course.bugs import Bug, plant_bugs
from autograder.course.modules import template_module
from autograder.course.transcripts import Dialogue, Transcript
from autograder.errors import KitError
from autograder.explain.failure import Failure
from autograder.explain.text import last_lines, plain, shortened, shown
from autograder.match.games import GameResult, Step, play_deals, play_game
from autograder.match.seats import Forfeit, HouseSeat, Seat, StudentSeat
from autograder.match.tally import Tally
from autograder.results.sheet import Place
from autograder.run.inside.protocol import Ending

__all__ = [
    # For any assignment
    "Call",
    "Conversation",
    "Dialogue",
    "Ending",
    "Failure",
    "KitError",
    "Run",
    "Student",
    "Transcript",
    "hint",
    "template_module",
    # For messages
    "Place",
    "last_lines",
    "plain",
    "shortened",
    "shown",
    # For hidden_bugs.py
    "Bug",
    "plant_bugs",
    # For game.py, and matches between strategies
    "Forfeit",
    "GameResult",
    "HouseSeat",
    "Seat",
    "Step",
    "StudentSeat",
    "Tally",
    "play_deals",
    "play_game",
]
