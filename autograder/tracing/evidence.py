"""Pick out of a watched rerun the moments at which an attempt went wrong."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from autograder.course.transcripts import Dialogue
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import plain
from autograder.results.sheet import Aspect
from autograder.sandbox.inside.protocol import Ending
from autograder.student import compare_dialogues as dialogues
from autograder.student import files
from autograder.student.attempt import Attempt
from autograder.student.calls import Call
from autograder.student.runs import Conversation
from autograder.tracing.source_lines import Lines
from autograder.tracing.trace_events import Sighting, Spot, watch_again

MOST_STEPS = 20_000  # that are watched in one call, or between two lines of a conversation
MOST_REPLIES = 20  # the latest of a conversation, or of what a test did with its objects


class Moment(NamedTuple):
    says: str  # with {} where "here" goes
    spot: Spot


class Moments:
    """`holds` is false if the rerun ended otherwise than the attempt. Then there are none."""

    def __init__(self, attempt: Attempt, seen: Sighting, since: int) -> None:
        self.attempt, self.seen, self.lines = attempt, seen, Lines(attempt.student.session)
        before, again = attempt.outcome, seen.outcomes[-1]
        self.holds = (before.ending, before.frames) == (again.ending, again.frames)
        self.screen = ""  # as it was when the watching began
        if isinstance(attempt, Conversation) and since:
            self.screen = Dialogue(attempt.dialogue.pieces[:since], attempt.typed or []).screen()

    @classmethod
    def of(cls, attempt: Attempt) -> "Moments":
        """Tests that share an attempt share its rerun."""
        session, recording = attempt.student.session, attempt.recording
        assert recording
        watched = 1 if isinstance(attempt, Call) else MOST_REPLIES
        since, key = max(recording.replies - watched, 0), (id(recording.sent), recording.replies)
        if key not in session.remembered:  # the recording is kept too, so that its id stays its own
            filing = any(each.aspect is Aspect.FILE for each in attempt.expectations)
            seen = watch_again(session, recording, since, MOST_STEPS, files=filing)
            session.remembered[key] = recording, seen
        return cls(attempt, session.remembered[key][1], since)

    def behind(self, failure: Failure) -> list[Moment]:
        """The moments that led to a failure, the most telling first."""
        return list(self._behind(failure)) if self.holds else []

    def printing(self, line: int, word: str = "", values: bool = False) -> list[Moment]:
        """For a line of the screen, or with 0 the first that has any text.

        Where several statements share the line, `word` chooses. With `values`, what it shows is
        wrong, so the last change to that is of interest too.
        """
        row, printed, typed = self.screen.count("\n") + 1, [], []
        for write in self.seen.writes if self.holds else []:
            if write.typed:
                typed += [write] * (row == line)
            else:
                rows = enumerate(plain(write.text).split("\n"), row)
                printed += [(write, text) for n, text in rows if line in (0, n) and text.strip()]
            row += write.text.count("\n")
        if word == dialogues.ASK:
            return [Moment("It asked for input {}", write) for write in typed]
        if not printed:
            return []
        write = next((write for write, text in printed if word in text), printed[0][0])
        found = [Moment("That was printed {}", write)]
        says = "The `NAME` on the screen was last changed {}"
        for change in self._last_change(write, says) if values else []:
            # A statement that printed the right thing before the change is hardly to blame.
            same = [each for each in self.seen.writes if each.frames[-1:] == write.frames[-1:]]
            found.insert(0 if same[0].step < change.spot.step else 1, change)
        return sorted(found, key=lambda moment: not self.lines.own(moment.spot.frames))

    def _last_change(self, spot: Spot, says: str) -> list[Moment]:
        """If the line reads just one thing that is known to have changed, the line that did so."""
        read = self.lines.names(spot.frames[-1]) if spot.frames else []
        names = [name for name in read if name in spot.changes]
        found = [Moment(says.replace("NAME", name), spot.changes[name]) for name in names]
        return found if len(found) == 1 else []

    def _behind(self, failure: Failure) -> Iterator[Moment]:
        attempt, mismatch = self.attempt, failure.mismatch
        aspect = mismatch.aspect if mismatch else None
        expected = attempt.expected if isinstance(attempt.expected, Dialogue) else None
        silent = isinstance(attempt, Call) and attempt.typed is None
        if attempt.blamed_line:
            yield from self.printing(attempt.blamed_line, attempt.blamed_word, values=True)
        elif mismatch and aspect is Aspect.ARGUMENT:
            yield from self._change(mismatch.name)
        elif aspect is Aspect.RETURNED:
            yield from self._return()
        elif mismatch and aspect is Aspect.FILE:
            yield from map(Moment._make, files.writers(mismatch, self.seen.files))
        elif aspect is Aspect.SCREEN and expected:
            yield from self._difference(expected)
        elif aspect is Aspect.ENDING and expected and expected.refused:
            yield from self._refusal(expected)
        elif silent and attempt.ending is Ending.STARVED and self.seen.last:
            yield Moment("It asked {}", Spot(attempt.outcome.frames, self.seen.last.step))
        elif not aspect and silent and attempt.printed.strip():
            yield from self.printing(0)
        elif attempt.blamed_line is not None:
            yield from self._return() if isinstance(attempt, Call) else self._end()

    def _difference(self, expected: Dialogue) -> Iterator[Moment]:
        found, _ = self.attempt.compare_screen(expected)
        if found and found.got.text == dialogues.END:
            yield from self._end()
        elif found:
            right, theirs = (
                re.findall(r"\d+", s) for s in (found.expected_line, found.actual_line)
            )
            yield from self.printing(found.got.line, found.got.text, values=right != theirs)

    def _refusal(self, expected: Dialogue) -> Iterator[Moment]:
        outcome, last = self.attempt.outcome, self.seen.last
        reads = [write for write in self.seen.writes if write.typed]
        if outcome.reads > expected.reads or outcome.ending is Ending.RETURNED:
            bad = reads[expected.reads - 1 : expected.reads]
            yield from (Moment("That input was read {}", read) for read in bad)
        elif outcome.ending is Ending.EXITED and last:
            step = self.seen.unwound[0].step if self.seen.unwound else last.step
            yield Moment("It exited {}", Spot(outcome.frames, step))

    def _change(self, name: str) -> Iterator[Moment]:
        attempt, end = self.attempt, self.seen.returned
        if not (isinstance(attempt, Call) and end and end.frames) or attempt.driven:
            return
        # By position, since the student may have given the parameter another name.
        given = list(attempt.before)[: len(attempt.args)]
        key = str(given.index(name)) if name in given else name
        if spot := self.seen.arguments.get(key):
            yield Moment(f"`{name}` was last changed {{}}", spot)
        elif key in self.seen.arguments:
            spot = Spot([self.lines.definition(end.frames[-1])], end.step)
            yield Moment(f"No line changed the `{name}` that was given to this function", spot)

    def _return(self) -> Iterator[Moment]:
        spot = self.seen.returned
        if not (spot and spot.frames and self.attempt.ending is Ending.RETURNED):
            return
        last = spot.frames[-1]
        # `finally` and `with` run further lines after a return.
        for frame in [last, *(last._replace(line=line) for line in reversed(spot.lines))]:
            if isinstance(statement := self.lines.statement(frame), ast.Return):
                if self.attempt.outcome.value is None and not self.lines.starts_line(frame):
                    yield Moment("The last line to run was {}", Spot([last], spot.step))
                    return  # with `if x: return y` on one line, it may not have got that far
                spot = replace(spot, frames=[frame._replace(line=statement.lineno)])
                yield Moment("It returned {}", spot)
                yield from self._last_change(spot, "It uses `NAME`, last changed {}")
                return
        if last.function.isidentifier() and last.function != "__init__" and not self.seen.cut:
            yield Moment(
                "It reached no `return`. The last line to run was {}", Spot([last], spot.step)
            )

    def _end(self) -> Iterator[Moment]:
        ending, end = self.attempt.ending, self.seen.returned
        writes = [write for write in self.seen.writes if write.text.strip()]
        if ending is Ending.WAITING and self.seen.last:
            yield Moment("It is waiting for input {}", self.seen.last)
        elif ending is Ending.RETURNED and writes and not self.attempt.subject:
            yield Moment(f"It last {'read' if writes[-1].typed else 'printed'} {{}}", writes[-1])
        elif ending is Ending.RETURNED and end:
            yield Moment("The last line to run was {}", Spot(end.frames, end.step))
