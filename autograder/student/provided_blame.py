"""Put a failure of the whole program down to the provided code, where that is its cause."""

import math
from contextlib import closing

from autograder.course.assignment import Assignment
from autograder.feedback.crashes import as_place
from autograder.feedback.failure import Failure
from autograder.feedback.provided_code import Changes
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Frame, Outcome
from autograder.sandbox.worker import Worker
from autograder.student.attempt import Attempt
from autograder.student.screen_expectation import Screen

MAX_TRIALS = 4  # for one submission, since each starts a worker
MAX_CHANGES = 3  # that are shown


class ProvidedCodeBlame:
    """Finds out, for one submission, whether its runs go better with the provided code restored."""

    def __init__(self, assignment: Assignment, changes: Changes) -> None:
        self.assignment = assignment
        self.changes = changes
        self._file = changes.submission.main
        self._helped: dict[str, bool] = {}  # by symptom: whether restoring the code helped

    def explain(self, failure: Failure, run: Attempt) -> bool:
        """If the provided code is to blame, make the failure say so. Return whether it is."""
        changes = self.changes
        if not (changes and self._is_to_blame(failure, run)):
            return False
        if changes.missing and (changes.is_gone or not changes.changed):
            self._blame_missing(failure)
        elif changes.changed and not changes.never_called:
            self._blame_changed(failure, run)
        else:
            self._blame_start(failure)
        failure.symptom = failure.mistake
        # With no attempt, no function of the student's is suspected, and no hint is tried.
        failure.attempt = failure.evidence = None
        return True

    def _is_to_blame(self, failure: Failure, run: Attempt) -> bool:
        outcome, screen = run.outcome, run.expected_screen
        is_cut_off = self.changes.is_gone or self.changes.never_called
        did_nothing = outcome.ending is Ending.RETURNED and not (outcome.reads or outcome.printed)
        if is_cut_off and did_nothing:
            return True
        if not screen:
            return False
        progress = _progress(screen, outcome)
        first_line_is_wrong = progress[0] == 1
        if is_cut_off and (first_line_is_wrong or any(self._helped.values())):
            return True
        symptom = failure.symptom or failure.headline
        if symptom not in self._helped and len(self._helped) < MAX_TRIALS:
            self._helped[symptom] = _progress(screen, self._with_code_restored(run)) > progress
        return self._helped.get(symptom, False)

    def _with_code_restored(self, run: Attempt) -> Outcome:
        """Return the outcome of the same run, in a worker whose time is not the student's."""
        assert run.recording
        with closing(Worker(self.assignment, self.changes.restored())) as worker:
            return list(worker.new_case(run.recording.seed).repeat(run.recording))[-1]

    def _blame_missing(self, failure: Failure) -> None:
        changes = self.changes
        failure.restate(
            f"The whole program needs code that was provided in {self._file}, and your file "
            f"doesn't have it: {', '.join(changes.missing)}."
        )
        cure = f"Copy it back from the {self._file} in the handout"
        cure += ", with the last lines, which start the program." if changes.other_start else "."
        if changes.never_called:
            cure += f" As it is, nothing calls {changes.template.entry}()."
        failure.advise(cure)
        failure.mistake = "Provided code missing"
        failure.places = []

    def _blame_changed(self, failure: Failure, run: Attempt) -> None:
        changes, suspects = self.changes, run.suspects()
        failure.leads.append(
            "The provided code has been changed. "
            f"Put it back as it was, from the {self._file} in the handout."
        )
        failure.mistake = "Provided code changed"
        failure.places = []
        ran = [name for name in changes.changed if name in suspects]
        for name in (ran or changes.changed)[:MAX_CHANGES]:
            line, sides = changes.first_change(name)
            failure.leads.append(f"{name}, line {line}:\n{sides}")
            frame = Frame(self._file, line, name)
            failure.places.append(as_place(frame, changes.submission, "was provided otherwise"))
        if changes.missing:
            failure.leads.append(f"Missing: {', '.join(changes.missing)}")

    def _blame_start(self, failure: Failure) -> None:
        template = self.changes.template
        assert template.start
        if self.changes.never_called:
            fault = f"Nothing in your file calls {template.entry}()"
        else:
            fault = "Your file doesn't start the program as the template does"
        failure.restate(f"{fault}. It must end with these lines, at the left edge:")
        lines = template.source.split("\n")[template.start.lineno - 1 : template.start.end_lineno]
        failure.details = [f"    {line}" for line in lines]
        failure.mistake = "Program never started"
        failure.places = []


def _progress(screen: Screen, outcome: Outcome) -> tuple[float, bool]:
    """Return the first expected line that is wrong, then whether the ending is right."""
    difference = screen.compare(outcome).difference
    if difference:
        return difference.wanted.line, False
    return math.inf, screen.check(outcome) is None
