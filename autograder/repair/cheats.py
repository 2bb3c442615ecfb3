"""Edits that would pass the tests without mending anything."""

import re
from collections.abc import Iterator

from autograder.repair.prefilter import Screen
from autograder.repair.probes import Probe, outcome_of
from autograder.repair.program import Edit, Program, edited
from autograder.results.sheet import Aspect
from autograder.sandbox.inside.protocol import Ending

RAISE = re.compile(r"(?m)(?:^|:)\s*(?:raise|assert)\b")


def only_crashes(screen: Screen, program: Program, edit: Edit, goals: list[Probe]) -> bool:
    """Whether it passes each goal by a new crash, which a test may take for an error exit.

    A crash that comes from the student's own `raise` is meant.
    """
    if any(map(_may_want_error, goals)):
        return False
    for goal, result in screen.row(program, goals, edit).items():
        new = outcome_of(result)
        if new.ending is not Ending.CRASHED or new.error_kinds == goal.attempt.outcome.error_kinds:
            return False
    if not RAISE.search("".join(program)):
        return True
    return not any(map(RAISE.search, _lines_run(screen, edited(program, edit), goals[:1])))


def dodges_crash(screen: Screen, program: Program, edit: Edit, probes: list[Probe]) -> bool:
    """Whether the line on which the first probe crashed is just never reached, by any of them.

    Only for a whole program with no checks on record: doing nothing may pass such a test.
    """
    goal = probes[0]
    outcome, submission = goal.attempt.outcome, screen.session.submission
    frames = [frame for frame in outcome.frames if frame.file in screen.layout.trees]
    if goal.subject or not (goal.blind and outcome.ending is Ending.CRASHED and frames):
        return False
    file, line = frames[-1].file, frames[-1].line
    changed = screen.layout.pieces[edit.piece].file, screen.layout.line_in_file(program, edit)
    if changed == (file, line):
        return False
    code = "".join(submission.source(file).split("\n")[line - 1 : line]).strip()
    is_mended = not code or code not in "".join(program)  # by an earlier edit
    return not is_mended and code not in _lines_run(screen, edited(program, edit), probes)


def _may_want_error(goal: Probe) -> bool:
    return goal.checks(Aspect.RAISED) or bool(goal.blind and goal.subject)


def _lines_run(screen: Screen, program: Program, probes: list[Probe]) -> Iterator[str]:
    for probe in probes if screen.left > 0 else probes[:1]:
        [survey] = screen.surveys(program, [probe])
        for piece, text in enumerate(program):
            ran = survey.lines.get(piece, ())
            yield from (line.strip() for n, line in enumerate(text.split("\n"), 1) if n in ran)
