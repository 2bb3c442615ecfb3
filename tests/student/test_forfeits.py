"""A test's own words about a forfeit lead back to the move."""

from autograder.api import Failure
from autograder.student.forfeits import ForfeitedMoves


def test_a_failure_gets_the_first_move_behind_the_fullest_message_that_it_quotes():
    moves = ForfeitedMoves()
    moves.add("It crashed.", lambda: "short")
    moves.add("It crashed. Turn 3.", lambda: "first")
    moves.add("It crashed. Turn 3.", lambda: "second")
    quoting, other = Failure("It forfeited:\nIt crashed. Turn 3."), Failure("It lost.")
    moves.attach_move(quoting)
    moves.attach_move(other)
    assert (quoting.attempt, other.attempt) == ("first", None)
