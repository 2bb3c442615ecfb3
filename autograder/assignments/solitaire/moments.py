"""A game as it stood when a rule was broken. The referee often plays on afterwards."""

from autograder.api import Conversation, Ending, last_lines

MOST_LINES = 24


class Moment:
    def __init__(self, talk: Conversation, first_piece: int) -> None:
        self.talk, self.first_piece = talk.so_far(), first_piece  # where the turn began

    def last_turn(self) -> str:
        dialogue = self.talk.dialogue
        if self.talk.ending is Ending.FLOODED or not dialogue.screen().strip():
            return ""
        pieces = dialogue.pieces[self.first_piece :]
        count = sum(piece.count("\n") + 1 for piece in pieces)
        return f"\nThe game up to there:\n{last_lines(dialogue.screen(), min(count, MOST_LINES))}"
