"""All that an assignment imports from the kit. docs/writing-tests.md is the guide.

Example:
    from autograder.api import Failure

    def test_uses_a_loop(student):
        if "for" not in student.source:
            raise Failure("Use a for loop here.")
"""

import importlib
from typing import TYPE_CHECKING, Any

from autograder.course.modules import template_module
from autograder.course.mutants import Bug, plant_bugs
from autograder.course.source_index import (
    SourceIndex,
    block_nodes,
    index_of,
    names_bound,
    names_read,
)
from autograder.course.transcripts import Dialogue, Transcript
from autograder.errors import KitError
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import last_lines, plain, shortened, shown
from autograder.results.sheet import Place
from autograder.sandbox.inside.protocol import Ending
from autograder.student.calls import Call
from autograder.student.hints import hint
from autograder.student.match.games import GameResult, Step, play_deals, play_game
from autograder.student.match.seats import Forfeit, HouseSeat, Seat, StudentSeat
from autograder.student.match.tally import Tally
from autograder.student.runs import Conversation, Run
from autograder.student.student import Student

if TYPE_CHECKING:
    from autograder.course.generated import GeneratedCase
    from autograder.ordinary.student_tests.checks import check_bugs_caught, check_tests_pass
    from autograder.pictures.picture import Fill, Line, NewTurtle
    from autograder.student.generated_cases import check_case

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
    # For generated cases
    "GeneratedCase",
    "check_case",
    # For the tests that students write
    "check_bugs_caught",
    "check_tests_pass",
    # For drawings
    "Fill",
    "Line",
    "NewTurtle",
    # For messages
    "Place",
    "last_lines",
    "plain",
    "shortened",
    "shown",
    # For reading a program without running it
    "SourceIndex",
    "block_nodes",
    "index_of",
    "names_bound",
    "names_read",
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

# Most assignments use none of these, and importing them takes a twentieth of one grading.
_IMPORTED_ON_USE = {
    "autograder.course.generated": ["GeneratedCase"],
    "autograder.ordinary.student_tests.checks": ["check_bugs_caught", "check_tests_pass"],
    "autograder.pictures.picture": ["Fill", "Line", "NewTurtle"],
    "autograder.student.generated_cases": ["check_case"],
}


def __getattr__(name: str) -> Any:
    for module, names in _IMPORTED_ON_USE.items():
        if name in names:
            return getattr(importlib.import_module(module), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
