"""Lead from a test's own words about a forfeit back to the move that caused it."""

from collections.abc import Callable

from autograder.feedback.failure import Failure

MAX_MOVES = 200


class ForfeitedMoves:
    """For one submission: the move behind each Forfeit's message.

    Tests get a forfeit as text, through a Tally, and write their own Failure around that.
    """

    def __init__(self) -> None:
        self._moves: dict[str, Callable[[], object]] = {}

    def add(self, message: str, make_move: Callable[[], object]) -> None:
        """Keep the first move that is forfeited in these words."""
        if message and len(self._moves) < MAX_MOVES:
            self._moves.setdefault(message, make_move)

    def attach_move(self, failure: Failure) -> None:
        """Give a failure with no attempt the move whose forfeit its headline quotes, if any."""
        quoted = [message for message in self._moves if message in failure.headline]
        if quoted and not failure.attempt:
            failure.attempt = self._moves[max(quoted, key=len)]()
