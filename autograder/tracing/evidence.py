"""Pick out of a traced rerun the events at which an attempt went wrong."""

import ast
import os
import re
from dataclasses import replace
from typing import NamedTuple

from autograder.course.transcripts import Dialogue
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import plain
from autograder.results.sheet import Aspect, Mismatch
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome
from autograder.student.attempt import Attempt
from autograder.student.calls import Call
from autograder.student.compare_dialogues import ASK, END
from autograder.student.files import alike_until, lines_of
from autograder.student.runs import Conversation
from autograder.tracing.source_lines import SourceLines
from autograder.tracing.trace import Event, Trace, record_trace

MOST_STEPS = 20_000  # that are followed in one call, or between two lines of a conversation
MOST_REPLIES = 20  # the latest of a conversation


class Clue(NamedTuple):
    """An event that led to a failure, and a sentence about it with {} where "here" goes."""

    sentence: str
    event: Event


class Rerun:
    """An attempt and the trace of its rerun, which began at reply number `first_reply`.

    A rerun that ended otherwise than the attempt is not `faithful`, and gives no clues.
    """

    def __init__(self, attempt: Attempt, trace: Trace, outcome: Outcome, first_reply: int) -> None:
        self.attempt = attempt
        self.trace = trace
        self.lines = SourceLines(attempt.context.assignment, attempt.context.submission)
        graded = attempt.outcome
        self.faithful = graded.ending is outcome.ending and graded.frames == outcome.frames
        self.earlier_screen = ""  # as it was when the tracing began
        if isinstance(attempt, Conversation) and first_reply:
            earlier = Dialogue(attempt.dialogue.pieces[:first_reply], attempt.typed or [])
            self.earlier_screen = earlier.screen()

    @classmethod
    def of(cls, attempt: Attempt) -> "Rerun":
        """Trace an attempt's events. Tests that share an attempt share its rerun."""
        recording = attempt.recording
        assert recording
        traced_replies = 1 if isinstance(attempt, Call) else MOST_REPLIES
        first_reply = max(recording.replies - traced_replies, 0)
        if recording.replies not in attempt.traces:
            files = any(wanted.aspect is Aspect.FILE for wanted in attempt.expectations)
            attempt.traces[recording.replies] = record_trace(
                attempt, "events", MOST_STEPS, first_reply=first_reply, files=files
            )
        trace, outcome = attempt.traces[recording.replies]
        return cls(attempt, trace, outcome, first_reply)

    def clues_to(self, failure: Failure) -> list[Clue]:
        """Return the events that led to a failure, the most telling first."""
        if not self.faithful:
            return []
        attempt = self.attempt
        if attempt.blamed_line:
            return self.printing(attempt.blamed_line, attempt.blamed_word, wrong_value=True)
        if failure.mismatch:
            clues = self._clues_to_mismatch(failure.mismatch)
            if clues is not None:
                return clues
        if isinstance(attempt, Call) and attempt.typed is None:  # it may neither read nor print
            if attempt.ending is Ending.STARVED and self.trace.last:
                return [Clue("It asked {}", Event(attempt.outcome.frames, self.trace.last.step))]
            if not failure.mismatch and attempt.printed.strip():
                return self.printing(0)
        if attempt.blamed_line is None:
            return []
        return self._returning() if isinstance(attempt, Call) else self._ending()

    def printing(self, line: int, word: str = "", wrong_value: bool = False) -> list[Clue]:
        """Return what printed a line of the screen, or with 0 the first line that has any text.

        Where several statements share the line, `word` chooses. With `wrong_value`, the last
        change to the value that it shows is a clue too.
        """
        if not self.faithful:
            return []
        printed, typed = self._writes_on(line)
        if word == ASK:
            return [Clue("It asked for input {}", read) for read in typed]
        if not printed:
            return []
        write = next((write for write, text in printed if word in text), printed[0][0])
        clues = [Clue("That was printed {}", write)]
        name = self._changed_variable(write) if wrong_value else None
        last_right = self.same_print_before(write)
        # A change whose result has been shown already, and was right then, is innocent.
        if name and not (last_right and last_right.changes.get(name) == write.changes[name]):
            change = write.changes[name]
            clue = Clue(f"The `{name}` on the screen was last changed {{}}", change)
            first_print = next(w for w in self.trace.writes if w.frames[-1:] == write.frames[-1:])
            # A statement that printed the right thing before the change is hardly to blame.
            if first_print.step < change.step:
                clues.insert(0, clue)
            else:
                clues.append(clue)
        # The student's own lines come before provided ones.
        return sorted(clues, key=lambda clue: not self.lines.innermost_own(clue.event.frames))

    def same_print_before(self, write: Event) -> Event | None:
        """Return the previous time that a print ran, called from the same lines."""
        for earlier in reversed(self.trace.writes):
            if earlier.step < write.step and earlier.frames == write.frames and not earlier.typed:
                return earlier
        return None

    def _clues_to_mismatch(self, mismatch: Mismatch) -> list[Clue] | None:
        """Return the clues for a mismatch of this aspect, or None if the aspect doesn't decide."""
        expected = self.attempt.expected
        match mismatch.aspect:
            case Aspect.ARGUMENT:
                return self._changing(mismatch.name)
            case Aspect.RETURNED:
                return self._returning()
            case Aspect.SILENCE:
                return self.printing(0)
            case Aspect.FILE:
                return _writing(mismatch, self.trace.files.get(os.path.basename(mismatch.name), []))
            case Aspect.SCREEN if isinstance(expected, Dialogue):
                return self._differing(expected)
            case Aspect.ENDING if isinstance(expected, Dialogue) and expected.refused:
                return self._accepting(expected)
        return None

    def _writes_on(self, line: int) -> tuple[list[tuple[Event, str]], list[Event]]:
        """Return the prints on a line of the screen, each with its text there, and the reads."""
        printed = []
        typed = []
        row = self.earlier_screen.count("\n") + 1
        for write in self.trace.writes:
            if not write.typed:
                for number, text in enumerate(plain(write.text).split("\n"), row):
                    if line in (0, number) and text.strip():
                        printed.append((write, text))
            elif row == line:
                typed.append(write)
            row += write.text.count("\n")
        return printed, typed

    def _changed_variable(self, event: Event) -> str | None:
        """Return the variable that the event's line reads, if just one is known to have changed."""
        if not event.frames:
            return None
        names = [name for name in self.lines.names_read(event.frames[-1]) if name in event.changes]
        return names[0] if len(names) == 1 else None

    def _differing(self, expected: Dialogue) -> list[Clue]:
        """Return the clues for a screen that differs from the expected one."""
        difference, _ = self.attempt.screen_like(expected).compare(self.attempt.outcome)
        if not difference:
            return []
        if difference.got.text == END:
            return self._ending()
        wrong_value = _numbers_in(difference.expected_line) != _numbers_in(difference.actual_line)
        return self.printing(difference.got.line, difference.got.text, wrong_value)

    def _accepting(self, expected: Dialogue) -> list[Clue]:
        """Return the clues for bad input that was not refused as it should be."""
        outcome = self.attempt.outcome
        if outcome.reads > expected.reads or outcome.ending is Ending.RETURNED:
            reads = [write for write in self.trace.writes if write.typed]
            bad_reads = reads[expected.reads - 1 : expected.reads]
            return [Clue("That input was read {}", read) for read in bad_reads]
        if outcome.ending is Ending.EXITED and self.trace.last:
            raised = self.trace.unwound[0] if self.trace.unwound else self.trace.last
            return [Clue("It exited {}", Event(outcome.frames, raised.step))]
        return []

    def _changing(self, name: str) -> list[Clue]:
        """Return the clues for an argument that is wrong after the call."""
        call = self.attempt
        returned = self.trace.returned
        if not isinstance(call, Call) or call.driven or not (returned and returned.frames):
            return []
        # By position, since the student may have given the parameter another name.
        position = call.position_of(name)
        key = name if position is None else str(position)
        if key not in self.trace.arguments:
            return []
        if change := self.trace.arguments[key]:
            return [Clue(f"`{name}` was last changed {{}}", change)]
        definition = Event([self.lines.def_line(returned.frames[-1])], returned.step)
        return [Clue(f"No line changed the `{name}` that was given to this function", definition)]

    def _returning(self) -> list[Clue]:
        """Return the clues for a wrong return value."""
        returned = self.trace.returned
        if not (returned and returned.frames and self.attempt.ending is Ending.RETURNED):
            return []
        last = returned.frames[-1]
        last_line = Event([last], returned.step)
        # `finally` and `with` run further lines after a return.
        for line in [last.line, *reversed(returned.lines)]:
            frame = last._replace(line=line)
            statement = self.lines.statement(frame)
            if not isinstance(statement, ast.Return):
                continue
            # With `if x: return y` on one line, it may not have got as far as the `return`.
            if self.attempt.outcome.value is None and not self.lines.has_own_line(frame):
                return [Clue("The last line to run was {}", last_line)]
            event = replace(returned, frames=[frame._replace(line=statement.lineno)])
            clues = [Clue("It returned {}", event)]
            if name := self._changed_variable(event):
                clues.append(Clue(f"It uses `{name}`, last changed {{}}", event.changes[name]))
            return clues
        if last.function.isidentifier() and last.function != "__init__" and not self.trace.ran_out:
            return [Clue("It reached no `return`. The last line to run was {}", last_line)]
        return []

    def _ending(self) -> list[Clue]:
        """Return the clues for a run that stopped, or waits for input, too soon."""
        ending = self.attempt.ending
        if ending is Ending.WAITING and self.trace.last:
            return [Clue("It is waiting for input {}", self.trace.last)]
        if ending is not Ending.RETURNED:
            return []
        writes = [write for write in self.trace.writes if write.text.strip()]
        if writes and not self.attempt.subject:
            sentence = "It last read {}" if writes[-1].typed else "It last printed {}"
            return [Clue(sentence, writes[-1])]
        if returned := self.trace.returned:
            return [Clue("The last line to run was {}", Event(returned.frames, returned.step))]
        return []


def _writing(mismatch: Mismatch, events: list[Event]) -> list[Clue]:
    """Return the clues for a text file that differs, given what was done to it."""
    if not (events and isinstance(mismatch.actual, str)):
        return []
    openings = [number for number, event in enumerate(events) if not event.text]
    if openings and any(event.text for event in events[: openings[-1]]):
        sentence = 'Opening it with "w" again wiped what was written before, {}'
        return [Clue(sentence, events[openings[-1]])]
    expected = lines_of(mismatch.expected, exact=False)
    actual = lines_of(mismatch.actual, exact=False)
    if expected == actual:
        return []
    row = alike_until(expected, actual)
    if row >= len(actual):
        sentence = "It was last written to {}" if events[-1].text else "It was opened {}"
        return [Clue(sentence, events[-1])]
    expected_row = expected[row] if row < len(expected) else ""
    column = min(alike_until(expected_row, actual[row]), len(actual[row]) - 1)
    # Counted from the end, since the file may have been added to.
    from_end = len("\n".join(mismatch.actual.split("\n")[row:])) - max(column, 0)
    for event in reversed(events):
        from_end -= len(event.text.replace("\r\n", "\n"))
        if from_end <= 0:
            return [Clue(f"Line {row + 1} was written {{}}", event)]
    return []


def _numbers_in(text: str) -> list[str]:
    return re.findall(r"\d+", text)
