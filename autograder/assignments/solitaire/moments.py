"""A game as it stood when a rule was broken. The referee often plays on afterwards."""

import copy

from autograder.api import Conversation, Ending, last_lines

MOST_LINES = 24


class Moment:
    """`line` is the wrong line of the screen, and `first_piece` where the turn began."""

    def __init__(self, talk: Conversation, first_piece: int, line: str) -> None:
        self.talk, self.first_piece, self.line = copy.copy(talk), first_piece, line
        self.talk.typed, self.talk.outcome = list(talk.typed or []), copy.copy(talk.outcome)
        self.talk.outcome.pieces = list(talk.outcome.pieces)

    def last_turn(self) -> str:
        dialogue = self.talk.dialogue
        if self.talk.ending is Ending.FLOODED or not dialogue.screen().strip():
            return ""
        pieces = dialogue.pieces[self.first_piece :]
        count = sum(piece.count("\n") + 1 for piece in pieces)
        return f"\nThe game up to there:\n{last_lines(dialogue.screen(), min(count, MOST_LINES))}"
