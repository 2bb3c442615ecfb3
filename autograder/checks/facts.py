"""Say which line printed, returned or changed what was wrong, and what a crash's variables held."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from autograder.checks import dialogues
from autograder.checks.attempt import Attempt
from autograder.checks.calls import Call
from autograder.checks.runs import Conversation
from autograder.course.transcripts import Dialogue
from autograder.exam.exam import Exam
from autograder.exam.lines import Lines
from autograder.exam.sightings import Sighting, Spot, of_kind, watch_again
from autograder.explain.crashes import place, traceback
from autograder.explain.failure import Failure
from autograder.explain.text import plain, shortened
from autograder.results.sheet import Aspect, Place, Result
from autograder.run.inside.protocol import Ending

MOST_STEPS = 20_000  # that are watched in one call, or between two lines of a conversation
MOST_REPLIES = 12  # of a conversation: the latest
MOST_VARIABLES = 6
PROVIDED = "That came from the provided code, so look at what your functions did before it."


class Facts:
    """What one watched rerun of an attempt shows. It claims nothing if the rerun went otherwise."""

    def __init__(self, attempt: Attempt, sighting: Sighting, since: int) -> None:
        self.attempt, self.seen, self.lines = attempt, sighting, Lines(attempt.student.exam)
        before, again = attempt.outcome, sighting.outcomes[-1]
        self.holds = (before.ending, before.frames) == (again.ending, again.frames)
        # What was on the screen before the watching began.
        self.screen = ""
        if isinstance(attempt, Conversation) and since:
            self.screen = Dialogue(attempt.dialogue.pieces[:since], attempt.typed or []).screen()

    @classmethod
    def of(cls, attempt: Attempt) -> "Facts":
        """Tests that share an attempt share its rerun."""
        exam, recording = attempt.student.exam, attempt.recording
        assert recording
        since = max(
            recording.replies - (MOST_REPLIES if isinstance(attempt, Conversation) else 1), 0
        )
        key = cls, id(recording.sent), recording.replies
        if key not in exam.remembered:
            exam.remembered[key] = cls(
                attempt, watch_again(exam, recording, since, MOST_STEPS), since
            )
        facts: Facts = exam.remembered[key]
        return facts

    def about(self, failure: Failure, attempt: Attempt) -> Iterator[tuple[str, Spot | None]]:
        """Where it went wrong, best first: the start of a sentence, and the moment."""
        mismatch, ending = failure.mismatch, attempt.ending
        aspect = mismatch.aspect if mismatch else None
        silent = isinstance(attempt, Call) and attempt.typed is None
        expected = attempt.expected if isinstance(attempt.expected, Dialogue) else None
        if attempt.blamed_line:
            yield from self.printing(attempt.blamed_line, values=True)
        elif mismatch and aspect is Aspect.ARGUMENT:
            yield from self._change(mismatch.name)
        elif aspect is Aspect.RETURNED:
            yield from self._return()
        elif (
            aspect is Aspect.SCREEN and expected and (found := attempt.compare_screen(expected)[0])
        ):
            numbers = [
                re.findall(r"\d+", line) for line in (found.expected_line, found.actual_line)
            ]
            if found.got.text == dialogues.END:
                yield from self._end(ending)
            else:
                word = found.got.text
                yield from self.printing(found.got.line, word, numbers[0] != numbers[1])
        elif aspect is Aspect.ENDING and expected and expected.refused and ending.is_orderly:
            reads = [write for write in self.seen.writes if write.typed][: expected.reads]
            if attempt.outcome.reads == expected.reads and ending is Ending.EXITED:
                yield "It exited", Spot(attempt.outcome.frames, self._last_step())
            else:
                yield "That input was read", reads[-1] if reads else None
        elif aspect is None and silent and attempt.printed.strip():
            yield from self.printing(0)
        elif attempt.blamed_line is not None:
            yield from self._return() if isinstance(attempt, Call) else self._end(ending)

    def printing(
        self, line: int, word: str = "", values: bool = False
    ) -> Iterator[tuple[str, Spot | None]]:
        """For a line of the screen, or with 0 the first that has any text.

        Several statements may share a line: `word` chooses. With `values`, it shows wrong ones.
        """
        row, printed, typed = self.screen.count("\n") + 1, [], []
        for write in self.seen.writes:
            if write.typed:
                typed += [write] * (row == line)
            else:
                rows = enumerate(plain(write.text).split("\n"), row)
                printed += [(write, text) for n, text in rows if line in (0, n) and text.strip()]
            row += write.text.count("\n")
        if word == dialogues.ASK:
            yield from (("It asked for input", write) for write in typed)
        if word == dialogues.ASK or not printed:
            return
        write = next((write for write, text in printed if word in text), printed[0][0])
        found: list[tuple[str, Spot | None]] = [("That was printed", write)]
        if values and write.frames:
            names = [name for name in self.lines.names(write.frames[-1]) if name in write.changes]
            if len(names) == 1:
                found.append((f"It shows `{names[0]}`, last changed", write.changes[names[0]]))
        yield from sorted(found, key=lambda fact: not (fact[1] and self.lines.own(fact[1].frames)))

    def crash_variables(self) -> str:
        frame = self.lines.own(self.attempt.outcome.frames)
        spots = [spot for spot in self.seen.unwound if spot.frames == [frame]]
        if not (frame and spots) or self.attempt.outcome.error == "RecursionError":
            return ""
        values = _values(self.lines.names(frame), spots[0])
        return f"At line {frame.line}:{values}" if values else ""

    def _change(self, name: str) -> Iterator[tuple[str, Spot | None]]:
        attempt = self.attempt
        names = attempt.student.assignment.parameters.get(attempt.subject, [])
        by_position = name in names[: len(getattr(attempt, "args", ()))]
        key = str(names.index(name)) if by_position else name
        if spot := self.seen.arguments.get(key):
            yield f"`{name}` was last changed", spot
        elif key in self.seen.arguments and (spot := self.seen.returned) and spot.frames:
            start = self.lines.definition(spot.frames[-1])
            yield (
                f"No line changed the `{name}` that was given to this function:",
                Spot([start], spot.step),
            )

    def _return(self) -> Iterator[tuple[str, Spot | None]]:
        spot = self.seen.returned
        if not (spot and spot.frames and self.attempt.ending is Ending.RETURNED):
            return
        last = spot.frames[-1]
        # `finally` and `with` run further lines after a return.
        for frame in [last, *(last._replace(line=line) for line in reversed(spot.lines))]:
            if isinstance(statement := self.lines.statement(frame), ast.Return):
                yield "It returned", replace(spot, frames=[frame._replace(line=statement.lineno)])
                return
        if last.function not in ("<lambda>", "<module>") and not self.seen.cut:
            yield f"{last.function} ended without a `return`. The last line to run was", spot

    def _end(self, ending: Ending) -> Iterator[tuple[str, Spot | None]]:
        if ending is Ending.WAITING:
            yield "It is waiting for input", self.seen.last
        elif ending is Ending.RETURNED:
            writes = [write for write in self.seen.writes if write.text.strip()]
            if self.attempt.subject or not writes:
                yield "The last line to run was", self.seen.returned
            else:
                yield f"It last {'read' if writes[-1].typed else 'printed'}", writes[-1]

    def _last_step(self) -> int:
        return self.seen.last.step if self.seen.last else 0


def add_facts(failure: Failure, exam: Exam) -> None:
    """Add to its message and its places. The same rerun tells which functions ran."""
    failure.attempt = attempt = failure.attempt or _quoted_move(failure, exam)
    if not (attempt and attempt.recording):
        return
    lines = Lines(exam)
    if (failure.evidence or attempt.blamed_line is not None) and not attempt.ending.is_limit:
        facts = Facts.of(attempt)
        attempt.outcome.used = facts.seen.used
        if facts.holds and attempt.ending is Ending.CRASHED and (values := facts.crash_variables()):
            crash = traceback(attempt.outcome, exam.submission, exam.assignment)
            failure.message = failure.message.replace(crash, f"{crash}\n{values}", 1)
        moments = list(facts.about(failure, attempt)) if facts.holds else []
        told = [found for says, spot in moments if (found := _sentence(says, spot, lines))]
        for found in told:
            _tell(failure, *found)
        if not told and any(spot and spot.frames and spot.text for _, spot in moments):
            failure.message += f"\n{PROVIDED}"
    # A message about how it ended has named the line already, and one about a flood needs to.
    if frame := lines.own(attempt.outcome.frames):
        named = place(frame, exam.submission) in failure.message
        if attempt.ending is Ending.FLOODED and not named:
            failure.message += f"\nIt was printing here:\n{place(frame, exam.submission)}"
        if not failure.places and (named or attempt.ending is Ending.FLOODED):
            failure.places = [Place(frame.file, frame.line, code=lines.code(frame))]


def point_to_slips(result: Result, attempts: list[Attempt]) -> None:
    """Name the line that printed each slip for which this test lost points."""
    for attempt in attempts if result.slipped else []:
        for slip, line, word in attempt.slips:
            if slip.message in result.message and (facts := Facts.of(attempt)).holds:
                for says, spot in facts.printing(line, word):
                    if found := _sentence(says, spot, facts.lines):
                        told = f"{slip.message}\n{found[1]}"
                        result.message = result.message.replace(slip.message, told, 1)
                        result.places.append(found[0])


def finished(says: str) -> str:
    """The start of a sentence ends in "here", unless a colon says that it is whole."""
    return says.removesuffix(":") if says.endswith(":") else f"{says} here"


def _quoted_move(failure: Failure, exam: Exam) -> Attempt | None:
    """A failure that quotes a forfeit is about the move that caused it."""
    quoted = [message for message in exam.forfeits if message in failure.message]
    return exam.forfeits[max(quoted, key=len)] if quoted else None


def _tell(failure: Failure, found: Place, words: str) -> None:
    if all((found.file, found.line) != (known.file, known.line) for known in failure.places):
        failure.places = [*failure.places, found]
        failure.message += "\n" + words


def _sentence(says: str, spot: Spot | None, lines: Lines) -> tuple[Place, str] | None:
    """Nothing if only the provided code had a part in it: that would send them the wrong way."""
    if not (spot and (frame := lines.responsible(spot.frames))):
        return None
    if frame != spot.frames[-1]:
        says += f" through {shortened(spot.frames[spot.frames.index(frame) + 1].function)}, called"
    says = finished(says)
    words = f"{says}:\n{place(frame, lines.submission)}"
    if values := _values(lines.deciding(frame), spot):
        words += f"\nAt that moment:{values}"
    return Place(frame.file, frame.line, f"{says}.", code=lines.code(frame)), words


def _values(names: list[str], spot: Spot) -> str:
    variables, said = of_kind(dict, spot.variables), []
    for name in names:
        match variables.get(name):
            case [str(text), int(size)] if size > 0:
                items = f"{size:,} item" + "s" * (size > 1)
                said.append(f"`{name}` has {items}: {shortened(text)}")
            case [str(text), int()]:
                said.append(f"`{name} = {shortened(text)}`")
    return "".join(f"\n  {each}" for each in said[:MOST_VARIABLES])
