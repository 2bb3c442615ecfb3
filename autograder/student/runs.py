"""The whole program, run on given input or answered one line at a time."""

from typing import TYPE_CHECKING

from autograder.feedback.formatting import plain
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome
from autograder.student.effects import Effects

if TYPE_CHECKING:
    from autograder.student.student import Student


class Run(Effects):
    r"""One run of the whole program.

    Example:
        run = student.run(["--loud"], typed=["cat"])
        run.expect_dialogue(Dialogue.parse("Word: <cat>\nCAT\n"))
    """


class Conversation(Effects):
    """A running program that is answered one line at a time.

    Example:
        talk = student.converse()
        while talk.waiting and "Right!" not in talk.latest:
            talk.type(next(guesses))
    """

    def __init__(self, student: "Student", what: str, outcome: Outcome) -> None:
        super().__init__(student, "", what, [], outcome)
        self._size = 0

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
            self._fail_by_ending()
        before = self.outcome
        self.outcome = self.case.answer(line, self.student.session.seconds_for(""))
        self.student.took(self, self.case)
        self._size += len(self.outcome.printed)
        before.pieces.append(self.outcome.printed)
        self.outcome.pieces = before.pieces
        self.typed.append(line)
        if self._size > 50_000 * self.student.session.limits.output_kb:
            self.outcome.ending = Ending.FLOODED
        return self.latest

    def expect_no_accident(self) -> None:
        """It is waiting, or it ended without a crash and within the limits."""
        if not (self.waiting or self.ending.is_orderly):
            self._fail_by_ending()
