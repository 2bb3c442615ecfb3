"""Look into a submission's failures and slips, with further calls and reruns. No score changes."""

from collections import defaultdict
from collections.abc import Mapping

from autograder.feedback.failure import Failure
from autograder.feedback.formatting import shortened
from autograder.grading.verdicts import described
from autograder.results.causes import put_under
from autograder.results.sheet import Result, Slip
from autograder.results.slips import PRINTING, may_be_the_answer
from autograder.student.attempt import Attempt
from autograder.student.diagnoses import Diagnoser
from autograder.student.hints import Hint, add_hint
from autograder.student.session import Session
from autograder.tracing.annotate import FROM_PROVIDED_CODE, add_evidence, point_to_slips, trace_once
from autograder.tracing.evidence import Rerun

MAX_ALIKE = 2  # failures with the same subject and symptom that get a traced rerun

Attempts = Mapping[str, list[Attempt]]  # by the id of their test


class Investigation:
    """Adds diagnoses, hints and the evidence of traces to what one submission's tests found."""

    def __init__(self, session: Session, hints: list[Hint]) -> None:
        self.session = session
        self.hints = hints
        self._diagnoser = Diagnoser(session.assignment, session.submission)
        self._traced: dict[tuple[str, ...], list[Attempt]] = defaultdict(list)  # by likeness

    def look_into(self, failure: Failure) -> None:
        """Add advice to a failure, and note which functions may be to blame for it."""
        # A failure that looks like earlier ones is shown under them, so it needs no rerun.
        likeness = _likeness(failure)
        alike = self._traced[likeness]
        is_comparable = bool(failure.subject or failure.symptom)
        is_repeat = is_comparable and bool(failure.evidence) and len(alike) >= MAX_ALIKE
        if is_repeat:
            failure.attempt.outcome.used = alike[0].used
        elif failure.evidence:
            trace_once(failure)
            alike.append(failure.attempt)

        if failure.attempt:
            self._diagnoser.diagnose(failure, failure.attempt)
        for error in add_hint(failure, self.hints):
            self.session.sheet.broken_hints.append(described(error, self.session.assignment))
        self.session.end_cases()
        if not is_repeat or _likeness(failure) != likeness:
            self.session.forfeits.attach_move(failure)
            add_evidence(failure)

        attempt = failure.attempt
        hit_a_limit = attempt and attempt.ending.is_limit and attempt.blamed_line is None
        if failure.evidence or hit_a_limit:
            failure.used += attempt.suspects()
        if not (failure.symptom or failure.subject):
            # Nothing else shows that two failures of the whole program are the same problem.
            failure.symptom = failure.headline

    def look_into_slips(self, results: list[Result], attempts: Attempts) -> None:
        """Name each slip's line, and put a result whose slips all have one cause under that."""
        slipped = [result for result in results if result.slipped]
        for result in slipped:
            point_to_slips(result, attempts[result.id])
        for result in slipped:
            peers = [peer for peer in results if peer.secrecy <= result.secrecy]
            causes = []
            for attempt in attempts[result.id]:
                for slip in filter(result.shows, attempt.slips):
                    rerun = Rerun.of(attempt)
                    is_misled = self._explain_provided(result, slip, rerun)
                    causes.append(_cause_of(slip, rerun, is_misled, peers, attempts))
            if causes and causes[0] and all(causes) and not result.follows:
                put_under(causes[0], result, results)

    def _explain_provided(self, result: Result, slip: Slip, rerun: Rerun) -> bool:
        """Say so if provided code printed the slip. Return whether it did, though unchanged."""
        clues = rerun.printing(slip.line, slip.word)
        frames = clues[0].event.frames if clues else []
        if not frames:
            return False
        explanation = slip.explanation
        if slip.line and not rerun.lines.innermost_own(frames):
            # Its words can't be wrong, so it was led to print another line.
            where = f"line {slip.line} of the output"
            explanation.headline = f"{rerun.attempt.what} goes wrong at {where}."
            explanation.details = [FROM_PROVIDED_CODE]
            if slip.key == PRINTING:
                row = rerun.attempt.dialogue.screen().split("\n")[slip.line - 1]
                explanation.comparison = f"It shouldn't print `{shortened(row.strip())}`."
            result.mistake = "Wrong line from provided code"
            return True
        name, main = frames[-1].function, self.session.submission.main
        if frames[-1].file == main and name in self._diagnoser.changes.changed:
            cure = f"Put it back as it was, from the {main} in the handout."
            explanation.details.append(f"{name} was provided, and has been changed. {cure}")
            result.mistake = "Provided code changed"
        return False


def _likeness(failure: Failure) -> tuple[str, ...]:
    return failure.subject, failure.symptom, failure.mistake


def _cause_of(
    slip: Slip, rerun: Rerun, is_misled: bool, peers: list[Result], attempts: Attempts
) -> Result | None:
    """Return the failure of a function that explains a slip, if one does.

    `is_misled` says that provided code printed the slip, though that code is unchanged.
    """
    broken = [peer for peer in peers if _is_broken_function(peer)]
    if slip.key == PRINTING and not is_misled:
        return next((peer for peer in broken if may_be_the_answer(slip, peer)), None)
    cause = next((peer for peer in broken if peer.subject in rerun.trace.used), None)
    if is_misled or not cause:
        return cause
    if cause.subject == slip.subject:
        return None  # A broken function's own wording is a second thing to fix in it.
    for peer in peers:
        if slip in peer.slips and not _runs(cause.subject, attempts[peer.id]):
            return None  # The slip is there without the broken function too.
    return cause


def _is_broken_function(result: Result) -> bool:
    return bool(result.subject) and not (result.passed or result.slipped or result.follows)


def _runs(function: str, attempts: list[Attempt]) -> bool:
    return any(function in attempt.suspects() for attempt in attempts)
