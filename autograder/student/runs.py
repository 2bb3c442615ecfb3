"""The whole program, run on given input or answered one line at a time."""

from collections.abc import Callable

from autograder.feedback.formatting import plain
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome
from autograder.student.attempt import Attempt
from autograder.student.context import Context
from autograder.student.expectations import NoAccident

FLOOD_FACTOR = 50  # a whole conversation may print this many times as much as one reply


class Run(Attempt):
    r"""One run of the whole program.

    Example:
        run = student.run(["--loud"], typed=["cat"])
        run.expect_dialogue(Dialogue.parse("Word: <cat>\nCAT\n"))
    """


class Conversation(Attempt):
    """A running program that is answered one line at a time.

    Example:
        talk = student.converse()
        while talk.waiting and "Right!" not in talk.latest:
            talk.type(next(guesses))
    """

    def __init__(
        self,
        context: Context,
        what: str,
        outcome: Outcome,
        send: Callable[["Conversation", str], None],
    ) -> None:
        """`send(conversation, line)` types a line, and makes the reply its outcome."""
        super().__init__(context, "", what, [], outcome)
        self._send = send
        self._characters = 0

    @property
    def waiting(self) -> bool:
        """Whether it is asking for a line. If not, it has ended."""
        return self.ending is Ending.WAITING

    @property
    def latest(self) -> str:
        """What it printed since the last line was typed."""
        return plain(self.outcome.pieces[-1])

    def type(self, line: str) -> str:
        """Type a line, and return what the program prints until it asks again or ends."""
        assert self.typed is not None
        if not self.waiting:
            self._raise(self.bad_ending())
        pieces = self.outcome.pieces
        self._send(self, line)
        reply = self.outcome.printed
        pieces.append(reply)
        self.outcome.pieces = pieces
        self.typed.append(line)
        self._characters += len(reply)
        limits = self.context.assignment.settings.limits
        if self._characters > FLOOD_FACTOR * 1000 * limits.output_kb:
            self.outcome.ending = Ending.FLOODED
        return self.latest

    def expect_no_accident(self) -> None:
        """Check that it is waiting, or has ended without a crash and within the limits."""
        self._require(NoAccident())
