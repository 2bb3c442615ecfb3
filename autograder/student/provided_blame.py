"""Put a failure of the whole program down to the provided code, where that is its cause."""

import math
from dataclasses import dataclass, field

from autograder.course.transcripts import Dialogue
from autograder.feedback.crashes import as_place
from autograder.feedback.failure import Failure
from autograder.feedback.provided_code import Changes, template_of
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Frame, Outcome
from autograder.sandbox.worker import Worker
from autograder.student import compare_dialogues as dialogues
from autograder.student.attempt import Attempt

MAX_TRIALS = 4  # for one submission, since each starts a worker


@dataclass
class Findings:
    changes: Changes
    idle: dict[str, list[tuple[int, str]]] = field(default_factory=dict)  # by function
    trials: dict[str, bool] = field(default_factory=dict)  # by symptom


def findings_for(attempt: Attempt) -> Findings:
    session = attempt.student.session
    if Findings not in session.remembered:
        session.remembered[Findings] = Findings(
            Changes(template_of(session.assignment), session.submission)
        )
    findings: Findings = session.remembered[Findings]
    return findings


def blame_provided_code(failure: Failure, attempt: Attempt) -> bool:
    """For a run. If the provided code is to blame, rewrite the failure to say so."""
    findings = findings_for(attempt)
    changes = findings.changes
    if not (changes and _is_to_blame(findings, failure, attempt)):
        return False
    file, template = changes.submission.main, changes.template
    copy = f"from the {file} in the handout"
    if changes.missing and (changes.is_gone or not changes.changed):
        failure.mistake, failure.places = "Provided code missing", []
        failure.message = (
            f"The whole program needs code that was provided in {file}, and your file doesn't "
            f"have it: {', '.join(changes.missing)}.\nCopy it back {copy}"
        ) + (", with the last lines, which start the program." if changes.other_start else ".")
        if changes.never_called:
            failure.message += f" As it is, nothing calls {template.entry}()."
    elif changes.changed and not changes.never_called:
        failure.mistake = "Provided code changed"
        ran = [name for name in changes.changed if name in attempt.suspects()] or changes.changed
        found = {name: changes.first_change(name) for name in ran[:3]}
        lines = [f"{name}, line {line}:\n{sides}" for name, (line, sides) in found.items()]
        lines += [f"Missing: {', '.join(changes.missing)}"] * bool(changes.missing)
        cause = f"The provided code has been changed. Put it back as it was, {copy}."
        failure.message = "\n".join([cause, *lines, failure.message])
        frames = [Frame(file, line, name) for name, (line, _) in found.items()]
        failure.places = [as_place(f, changes.submission, "was provided otherwise") for f in frames]
    else:
        assert template.start
        start = template.source.split("\n")[template.start.lineno - 1 : template.start.end_lineno]
        failure.mistake, failure.places = "Program never started", []
        fault = "Your file doesn't start the program as the template does"
        fault = f"Nothing in your file calls {template.entry}()" if changes.never_called else fault
        failure.message = f"{fault}. It must end with these lines, at the left edge:"
        failure.message += "".join(f"\n    {line}" for line in start)
    # With no attempt, no function of the student's is suspected, and no hint is tried.
    failure.symptom, failure.attempt, failure.evidence = failure.mistake, None, None
    return True


def _is_to_blame(findings: Findings, failure: Failure, attempt: Attempt) -> bool:
    changes, trials, outcome = findings.changes, findings.trials, attempt.outcome
    did_nothing = outcome.ending is Ending.RETURNED and not outcome.reads and not outcome.printed
    is_cut_off = changes.is_gone or changes.never_called
    if did_nothing and is_cut_off:
        return True
    if not isinstance(attempt.expected, Dialogue):
        return False
    theirs = _progress(attempt, outcome)
    if is_cut_off and (theirs[0] == 1 or any(trials.values())):
        return True
    symptom = failure.symptom or failure.message
    if symptom not in trials and len(trials) < MAX_TRIALS:
        trials[symptom] = _progress(attempt, _with_code_restored(attempt, changes)) > theirs
    return trials.get(symptom, False)


def _with_code_restored(attempt: Attempt, changes: Changes) -> Outcome:
    """The same run, in a worker of its own, whose time is not the student's."""
    assert attempt.recording
    worker = Worker(attempt.student.assignment, changes.restored())
    try:
        return list(worker.new_case(attempt.recording.seed).repeat(attempt.recording))[-1]
    finally:
        worker.close()


def _progress(attempt: Attempt, outcome: Outcome) -> tuple[float, bool]:
    """The first line of the expected screen that is wrong, then whether the ending is right."""
    expected: Dialogue = attempt.expected
    rerun = Attempt(attempt.student, "", "", attempt.typed, outcome)
    difference: dialogues.Difference | None = rerun.compare_screen(expected)[0]
    if difference:
        return difference.wanted.line, False
    fails = bool(expected.refused or expected.status)
    return math.inf, bool(outcome.status) == fails and not outcome.ending.is_limit
