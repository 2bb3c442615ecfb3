"""A game as it stood when a rule was broken. The referee often plays on afterwards."""

from autograder.api import Conversation, Ending, last_lines

MOST_LINES = 24
WHERE_IT_STANDS = " "  # the line of code at which the program waits or has ended


class Moment:
    """`first_piece` is where the turn began.

    `line` is the wrong line of the screen, or WHERE_IT_STANDS, or empty if the fault shows only
    over many turns or games.
    """

    def __init__(self, talk: Conversation, first_piece: int, line: str) -> None:
        self.talk, self.first_piece, self.line = talk.so_far(), first_piece, line

    @property
    def has_culprit(self) -> bool:
        return bool(self.line) or self.talk.ending not in (Ending.WAITING, Ending.RETURNED)

    def last_turn(self) -> str:
        dialogue = self.talk.dialogue
        if self.talk.ending is Ending.FLOODED or not dialogue.screen().strip():
            return ""
        pieces = dialogue.pieces[self.first_piece :]
        count = sum(piece.count("\n") + 1 for piece in pieces)
        return f"\nThe game up to there:\n{last_lines(dialogue.screen(), min(count, MOST_LINES))}"
