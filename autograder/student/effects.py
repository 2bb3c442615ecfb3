"""Checks on what a call or a run leaves behind: text on the screen, and files."""

from pathlib import Path
from typing import NoReturn

from autograder.course.text import decode
from autograder.course.transcripts import Dialogue
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import last_lines, shortened
from autograder.results.sheet import Aspect, Mismatch
from autograder.sandbox.case import Case
from autograder.student import compare_dialogues as dialogues
from autograder.student import files, screens
from autograder.student.attempt import Attempt, Expectation
from autograder.student.slips import Forgiven


class Effects(Attempt):
    """What calls, runs and conversations all have."""

    case: Case
    may_print = False  # a test has asked what it printed
    any_prompts = False

    def expect_printed(self, *wanted: screens.Wanted, within: float = 0) -> None:
        """These texts, numbers or patterns were printed in this order. Prompts don't count.

        Example:
            student.run(typed=["2"]).expect_printed("Area:", 12.57, within=0.01)
        """
        text, start = self._searched([Expectation(Aspect.PRINTED, wanted)]), 0
        for index, each in enumerate(wanted):
            if not (span := screens.find(each, text, start, within)):
                name = screens.described(each, within)
                is_printed = screens.find(each, text, 0, within)
                if not is_printed and screens.find(each, self.printed, 0, within):
                    name += " outside a prompt"
                elif index:
                    name += f" after {screens.described(wanted[index - 1], within)}"
                near = screens.nearest(each, text, start)
                self.blamed_line = (
                    0 if near is None else screens.line_on_screen(self.dialogue, near)
                )
                self._fail_by_screen(f"should print {name}, but it doesn't", name, "Output missing")
            start = span[1]

    def expect_not_printed(self, *unwanted: screens.Wanted) -> None:
        """None of these texts, numbers or patterns was printed. Prompts don't count.

        Example:
            student.run(typed=["7"]).expect_not_printed("not prime")
        """
        text = self._searched([Expectation(Aspect.NOT_PRINTED, unwanted)])
        for each in unwanted:
            if span := screens.find(each, text, 0, 0):
                found = f"`{shortened(text[span[0] : span[1]])}`"
                self.blamed_line = screens.line_on_screen(self.dialogue, span[0])
                self._fail_by_screen(
                    f"prints {found}, but it shouldn't", f"no {found}", "Extra output"
                )

    def expect_dialogue(self, expected: Dialogue, any_prompts: bool = False) -> None:
        r"""It printed and asked as in `expected`. With `any_prompts`, it may ask in any words.

        Example:
            run.expect_dialogue(Dialogue.parse("Word: <cat>\nCAT\n"), any_prompts=True)
        """
        self.any_prompts = any_prompts
        super().expect_dialogue(self.with_own_prompts(expected))

    def compare_screen(
        self, expected: Dialogue
    ) -> tuple[dialogues.Difference | None, Forgiven | None]:
        return super().compare_screen(self.with_own_prompts(expected))

    def with_own_prompts(self, expected: Dialogue) -> Dialogue:
        """`expected`, with the student's prompts if the test or the settings allow any."""
        if self.any_prompts or self.student.assignment.settings.output.any_prompts:
            return screens.with_their_prompts(expected, self.dialogue)
        return expected

    def file(self, name: str) -> str:
        """The text of a file that it wrote. Fails the test if there is none.

        Example:
            assert "Ada" in student.run().file("winners.txt"), "Ada should be a winner."
        """
        return decode(self._written(name))

    def expect_file(self, name: str, expected: files.Content) -> None:
        r"""It wrote a file with this text, these very bytes, or the text at this path.

        Example:
            student.run().expect_file("totals.txt", "Ada 12\nBo 7\n")
        """
        self.expectations.append(Expectation(Aspect.FILE, expected, name))
        right, theirs = files.as_bytes(expected), self._written(name)
        if right == theirs:
            return
        if isinstance(expected, bytes) or (isinstance(expected, Path) and b"\0" in right):
            alike = files.alike_until(right, theirs)
            message = f"After {self.what}, {name} differs from byte {alike + 1} on."
            mismatch = Mismatch(Aspect.FILE, right[alike:], theirs[alike:], name)
            self._raise(Failure(message, "File differs"), mismatch)
        exact = self.student.assignment.settings.output.match == "exact"
        wanted, got = (files.lines_of(decode(data), exact) for data in (right, theirs))
        if wanted != got:
            state = "differs:" if theirs else "is empty. Was it written to, and closed?"
            message = f"After {self.what}, {name} {state}\n"
            mismatch = Mismatch(Aspect.FILE, decode(right), decode(theirs), name)
            self._raise(Failure(message + files.line_diff(wanted, got), "File differs"), mismatch)

    def _written(self, name: str) -> bytes:
        """After a call, whose process goes on, this is the file as it is now."""
        self.expect_finished()
        asks = self.case.is_open and not self.case.waiting
        found = (
            files.written(self.case, self.student.limits.load_seconds) if asks else self.outcome
        ).files
        text = found.get(name)
        if not isinstance(text, str):
            others = [other for other in found if other not in self.student.given]
            message = f"{self.what} should write the file {name}, but "
            if name in found:
                message += "it wrote far too much."
            else:
                message += f"it wrote {shortened(', '.join(others))}." if others else "it doesn't."
            self._raise(
                Failure(message, "File not written"), Mismatch(Aspect.FILE, name, None, name)
            )
        return text.encode("latin-1", errors="replace")

    def _searched(self, wanted: list[Expectation]) -> str:
        self.expectations += wanted
        self.may_print = True
        if not (self.case.waiting or self.ending.is_orderly and not self.subject):
            self.expect_finished()
        return screens.without_prompts(self.dialogue)

    def _fail_by_screen(self, fault: str, wanted: str, mistake: str) -> NoReturn:
        screen = last_lines(self.dialogue.screen(), 10)
        shows = f"The screen ends:\n{screen}" if screen else "It prints nothing."
        failure = Failure(f"{self.what} {fault}. {shows}", mistake)
        self._raise(failure, Mismatch(Aspect.PRINTED, wanted, self.printed))
