"""Rank the edits of a program, and sift out those that pass some probes.

Here and in fault.py, the `goals` are the probes that an edit is to make pass, and the `guards`
are those that pass already and must go on passing.
"""

import math
from collections import Counter
from dataclasses import replace

from autograder.repair.edits.catalog import edits_of
from autograder.repair.edits.site import Context
from autograder.repair.prefilter import Coverage, Prefilter
from autograder.repair.probes import Probe
from autograder.repair.program import Edit, Program, edited
from autograder.results.slips import PRINTING

TEMPLATE_LINE_COST = 1.5  # further, for editing a line that the template has too
PASSING_LINE_COST = 0.4  # further, at most, for editing a line that the guards run
PRICE_PER_EDIT = 40  # of working one out, in steps
GUESSING_STEPS = 1_500_000  # of the budget, for all the faults whose goals are blind


class EditSearch:
    """The part of the search that all of a submission's faults share."""

    def __init__(self, prefilter: Prefilter) -> None:
        self.prefilter = prefilter
        self.layout = prefilter.layout
        self.refuted: set[Program] = set()  # by the real tests
        self.guessing_steps = GUESSING_STEPS
        self._catches: Counter[Probe] = Counter()  # of edits that an earlier probe let through
        self._edits: dict[object, list[Edit]] = {}

    def ranked_edits(
        self, program: Program, goals: list[Probe], guards: list[Probe], max_cost: float = math.inf
    ) -> list[Edit]:
        """Return the edits of code that the goals run, the likeliest first."""
        coverage = self.prefilter.coverage(program, goals + guards)
        failing = coverage[: len(goals)]
        passing = coverage[len(goals) :]
        wrong_lines = self._wrong_lines(program, goals)
        has_stray_print = any(_met_stray_print(goal) for goal in goals)
        scores: dict[Edit, float] = {}
        for number, piece in enumerate(self.layout.pieces):
            failing_runs = _count_runs(failing, number)
            is_called = any(number in each.called for each in failing)
            if not (piece.is_editable and failing_runs) or (piece.name and not is_called):
                continue
            text = program[number]
            ran = set(failing_runs)
            key = (number, text, frozenset(ran), max_cost, has_stray_print, *wrong_lines)
            if key not in self._edits:
                context = replace(
                    Context.of(self.layout.trees[piece.file]),
                    types=_types_seen(coverage, number),
                    wrong_lines=wrong_lines,
                    has_stray_print=has_stray_print,
                )
                self._edits[key] = edits_of(number, text, context, ran, max_cost)
                self.prefilter.budget.spend(PRICE_PER_EDIT * len(self._edits[key]))
            passing_runs = _count_runs(passing, number)
            lines = text.split("\n")
            for edit in self._edits[key]:
                scores[edit] = edit.cost
                if lines[edit.line - 1].strip() in piece.template_lines:
                    scores[edit] += TEMPLATE_LINE_COST
                scores[edit] += PASSING_LINE_COST * _share_passing(edit, failing_runs, passing_runs)
        return sorted(scores, key=scores.__getitem__)

    def passing(
        self, program: Program, edits: list[Edit], probes: list[Probe]
    ) -> dict[Edit, float]:
        """Return those of the edits that pass every probe, each with the doubt that remains."""
        doubts = dict.fromkeys(edits, 0.0)
        # Most edits fail the first few probes, so batches start small, with the most telling.
        probes = probes[:1] + sorted(probes[1:], key=lambda p: -self._catches[p] / p.price)
        done = 0
        while doubts and done < len(probes):
            size = max(1, min(2 * done - 1, 100 // (len(doubts) + 1)))
            batch = probes[done : done + size]
            for edit, row in self.prefilter.replay_edits(program, list(doubts), batch).items():
                replies = dict(zip(batch, row, strict=True))
                failed = next((probe for probe in batch if not probe.passes(replies[probe])), None)
                if failed is None:
                    doubts[edit] += sum(probe.doubt(replies[probe]) for probe in batch)
                    continue
                del doubts[edit]
                if done:
                    self._catches[failed] += 1
            done += size
        return {
            edit: doubt
            for edit, doubt in doubts.items()
            if edited(program, edit) not in self.refuted
        }

    def _wrong_lines(self, program: Program, goals: list[Probe]) -> list[tuple[str, str]]:
        """Return the first wrong line of a few goals' screens, as printed and as expected."""
        lines = [goal.wrong_line(self.prefilter.replay(program, goal)) for goal in goals[:3]]
        return [line for line in dict.fromkeys(lines) if line]


def _met_stray_print(probe: Probe) -> bool:
    return any(slip.key == PRINTING for slip in probe.attempt.context.log.slips)


def _count_runs(coverage: list[Coverage], piece: int) -> Counter[int]:
    """Return, for each line of a piece, how many of the probes run it."""
    return Counter(line for each in coverage for line in each.lines_in(piece))


def _share_passing(edit: Edit, failing_runs: Counter[int], passing_runs: Counter[int]) -> float:
    """Return the share of passing probes among all that run the edit's line."""
    failing = failing_runs[edit.line] or failing_runs[edit.needs]
    passing = passing_runs[edit.line] or passing_runs[edit.needs]
    return passing / (failing + passing)


def _types_seen(coverage: list[Coverage], piece: int) -> dict[str, set[str]]:
    """Return the types that each variable of a piece was seen to hold."""
    types: dict[str, set[str]] = {}
    for each in coverage:
        for number, variable, name in each.types:
            if number == piece:
                types.setdefault(variable, set()).add(name)
    return types
