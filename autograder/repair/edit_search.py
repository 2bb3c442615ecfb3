"""Find one edit, or two, with which a program passes some probes and keeps passing others."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from autograder.repair import cheats
from autograder.repair import distance as nearness
from autograder.repair.edits.catalog import edits_of
from autograder.repair.edits.site import Context
from autograder.repair.prefilter import LOST, RUN, Screen
from autograder.repair.probes import Probe, outcome_of, spread
from autograder.repair.program import Edit, Program, edited
from autograder.results.slips import PRINTING

TIERS = (0, 2.5, 3.5, math.inf)  # dearer edits are tried only when no cheaper one will do
SECOND_EDITS = (3.5, 3, 2.5)  # the dearest to try after the best first edits, the next, the rest
LIKELY_FIRST_EDITS = 5  # most pairs that work start with one of these
MOST_FIRST_EDITS = 30
LONG_SHOTS = 1_250_000  # of the budget: past this, only the likely first edits are followed up
GUESSING = 1_500_000  # of the budget, for all goals with no checks on record
MOST_DODGES = 12  # in one tier, before the rest are taken to be no better
GIVEN = 1.5  # the further cost of editing a line that the template has too
AT_ONCE = 200_000  # of the budget, before settling for an edit that a later one might beat
PER_EDIT = 40  # the price of working one out


class Mender:
    def __init__(self, screen: Screen) -> None:
        self.screen, self.layout = screen, screen.layout
        self.facts = {file: Context.of(tree) for file, tree in self.layout.trees.items()}
        self.refuted: set[Program] = set()  # by the real tests
        self.refusals: Counter[Probe] = Counter()  # of edits that an earlier probe had let through
        self.for_guesses = GUESSING
        self._edits: dict[object, list[Edit]] = {}

    def edits(
        self, program: Program, goals: list[Probe], guards: list[Probe], dearest: float = math.inf
    ) -> list[Edit]:
        """The edits of code that the goals run, the likeliest first."""
        surveys = self.screen.surveys(program, goals + guards)
        failing, passing = surveys[: len(goals)], surveys[len(goals) :]
        outcomes = [outcome_of(self.screen.result(program, goal)) for goal in goals[:3]]
        trials = map(nearness.with_outcome, (goal.attempt for goal in goals), outcomes)
        screens = list(
            dict.fromkeys(p for trial in trials for p in nearness.differing_lines(trial))
        )
        stray = any(
            slip.key == PRINTING for goal in goals for slip in goal.attempt.context.log.slips
        )
        found = []
        for piece, text in enumerate(program):
            ran = {line for survey in failing for line in survey.lines.get(piece, ())}
            about = self.layout.pieces[piece]
            if about.provided or about.unwritten or not ran or (about.name and 0 not in ran):
                continue
            key = (piece, text, frozenset(ran), dearest, stray, *screens)
            if key not in self._edits:
                kinds: dict[str, set[str]] = {}
                for _, variable, kind in (k for s in surveys for k in s.kinds if k[0] == piece):
                    kinds.setdefault(variable, set()).add(kind)
                facts = replace(
                    self.facts[about.file], types=kinds, wrong_lines=screens, has_stray_print=stray
                )
                self._edits[key] = edits_of(piece, text, facts, ran, dearest)
                self.screen.left -= PER_EDIT * len(self._edits[key])
            lines = text.split("\n")
            runs = [
                Counter(n for s in each for n in s.lines.get(piece, ()))
                for each in (failing, passing)
            ]
            for edit in self._edits[key]:
                # A line is suspect if failing probes run it and passing ones don't.
                bad, good = (each[edit.line] or each[edit.needs] for each in runs)
                cost = edit.cost + GIVEN * (lines[edit.line - 1].strip() in about.given)
                found.append((cost + 0.4 * good / (bad + good), edit))
        return [edit for _, edit in sorted(found, key=lambda pair: pair[0])]

    def passing(
        self, program: Program, edits: list[Edit], probes: list[Probe]
    ) -> dict[Edit, float]:
        """Those that pass every probe, each with its doubt. Most fall at the first few."""
        doubts = dict.fromkeys(edits, 0.0)
        probes = probes[:1] + sorted(probes[1:], key=lambda p: -self.refusals[p] / p.price)
        done, size = 0, 1
        while doubts and done < len(probes):
            batch = probes[done : done + size]
            for edit, row in self.screen.results(program, [*doubts], batch).items():
                refusing = (p for p, result in zip(batch, row, strict=True) if not p.passes(result))
                if probe := next(refusing, None):
                    self.refusals[probe] += bool(done)
                    del doubts[edit]
                else:
                    doubts[edit] += sum(map(Probe.doubt, batch, row))
            done += size
            size = max(1, min(done * 2 - 1, 100 // (len(doubts) + 1)))
        return {e: doubt for e, doubt in doubts.items() if edited(program, e) not in self.refuted}


class Fault:
    """Probes that a program fails (`goals`), beside those that it must go on passing.

    `hopes` fail too, and may or may not have the same cause.
    """

    def __init__(
        self,
        mender: Mender,
        program: Program,
        goals: list[Probe],
        guards: list[Probe],
        hopes: list[Probe],
    ) -> None:
        self.mender, self.screen, self.program = mender, mender.screen, program
        self.hopes = sorted(hopes, key=lambda probe: probe.price)[:5]
        self.goals = sorted(goals, key=lambda probe: probe.price)
        subjects = {goal.subject for goal in goals}
        self.guards = sorted(guards, key=lambda p: (p.subject not in subjects, p.price))
        self.near = [probe for probe in self.guards if probe.subject in subjects or probe.blind]

    @cached_property
    def edits(self) -> list[Edit]:
        cheap = [probe for probe in self.guards if probe.price < RUN]
        return self.mender.edits(self.program, self.goals, spread(self.near, 6) + spread(cheap, 12))

    def one_edit(self, floor: float, dearest: float = math.inf) -> list[Edit]:
        """It stops when the budget is down to `floor`."""
        before, guessing = self.screen.left, all(goal.blind for goal in self.goals)
        floor = max(floor, before - self.mender.for_guesses) if guessing else floor
        edits = [edit for edit in self.edits if edit.cost <= dearest]
        found = self._best(self.program, edits, self.goals, floor)
        self.mender.for_guesses -= (before - self.screen.left) * guessing
        return found

    def part_way(self, some: list[Probe]) -> list[Edit]:
        """A common edit that mends some of the goals, and gives no other one a new wrong answer."""
        found = Fault(self.mender, self.program, some, self.guards, []).one_edit(0, dearest=2.75)
        for edit in found:
            for probe, new in self.screen.row(self.program, spread(self.goals, 8), edit).items():
                old = self.screen.result(self.program, probe)
                got_further = outcome_of(old).ending is not outcome_of(new).ending
                nearer = probe.passes(new) or (got_further and probe.gap(new) < probe.gap(old))
                if new != old and not nearer:
                    return []
        return found

    def two_edits(self, floor: float) -> list[Edit]:
        if any(goal.blind for goal in self.goals):  # nothing would say which first edit is nearer
            return []
        enough = max(floor, self.screen.left - LONG_SHOTS)
        sample = self._sample(self.goals, 6) + self._sample(self.near, 6)
        for rank, first in enumerate(self._first_edits(floor)):
            if self.screen.left <= (floor if rank < LIKELY_FIRST_EDITS else enough):
                break
            program = edited(self.program, first)
            self.screen.surveys(program, sample)  # which gives their results too
            goals = [p for p in sample if not p.passes(self.screen.result(program, p))]
            if not goals:
                continue
            dearest = SECOND_EDITS[min(rank // 3, len(SECOND_EDITS) - 1)]
            edits = self.mender.edits(
                program, goals, [p for p in sample if p not in goals], dearest
            )
            if second := self._best(program, edits, goals[::-1], floor):
                return [first, *second]
        return []

    def _best(
        self, program: Program, edits: list[Edit], goals: list[Probe], floor: float
    ) -> list[Edit]:
        """The cheapest that passes every probe, in a list. Among equals, the least doubtful."""
        surveys = self.screen.surveys(program, goals)
        edits = [e for e in edits if all(e.needs in s.lines.get(e.piece, ()) for s in surveys)]
        aims, witnesses = spread(self.goals, 8), [goals[0], *spread(self.near, 2)]
        telling = list(dict.fromkeys([*goals[:4], *spread(self.near, 12), *aims]))
        rest = [probe for probe in self.goals + self.guards if probe not in telling]
        for low, high in pairwise(TIERS):
            tier, dodges = [edit for edit in edits if low < edit.cost <= high], 0
            for edit in self._hopeful(program, tier, telling, floor):
                if cheats.only_crashes(self.screen, program, edit, aims):
                    continue
                if cheats.dodges_crash(self.screen, program, edit, witnesses):
                    if (dodges := dodges + 1) == MOST_DODGES:
                        break
                elif self.mender.passing(program, [edit], rest):
                    return [edit]
        return []

    def _hopeful(
        self, program: Program, edits: list[Edit], probes: list[Probe], floor: float
    ) -> Iterator[Edit]:
        """Those that pass these probes, the least doubtful first, with as few tried as can be."""
        kept: dict[Edit, float] = {}
        size, hopes = max(1, min(50, AT_ONCE // probes[0].price)), self.hopes
        for first in range(0, len(edits), size):
            if self.screen.left > floor or self.screen.knows(program, edits[first], probes[0]):
                new = self.mender.passing(program, edits[first : first + size], probes)
                likeliest = sorted(new, key=new.__getitem__)[:4]
                for edit, row in self.screen.results(program, likeliest, hopes).items():
                    new[edit] -= sum(map(Probe.passes, hopes, row)) / 4
                kept |= new
            best = min(kept.values(), default=math.inf)
            is_late = (first + size) * max(probes[0].price, 1000) >= AT_ONCE
            is_short = self.screen.left < 4 * AT_ONCE
            if best <= -len(hopes) / 4 or (is_late and best < 1) or is_short:
                yield from sorted(kept, key=kept.__getitem__)
                kept = {}
        yield from sorted(kept, key=kept.__getitem__)

    def _sample(self, probes: list[Probe], count: int) -> list[Probe]:
        """Without long ones, which tell no more about an edit than short ones do."""
        return spread([p for p in probes if p.price <= self.goals[0].price + 2 * RUN], count)

    def _first_edits(self, floor: float) -> list[Edit]:
        """Those that bring the outcomes nearest, and only a few that bring the very same ones."""
        goals, guards = self._sample(self.goals, 3), self._sample(self.near, 3)
        own = [self.screen.result(self.program, probe) for probe in goals]
        affordable = max(0, self.screen.left - floor) / 2 / sum(probe.price for probe in goals)
        edits = [edit for edit in self.edits if edit.cost <= 3.5][: int(affordable)]
        rows = self.screen.results(self.program, edits, goals)
        changed = [edit for edit, row in rows.items() if row != own and LOST not in row]
        changed.sort(key=lambda edit: sum(map(Probe.gap, goals, rows[edit])) + edit.cost / 5)
        scores = {}
        for edit, row in self.screen.results(self.program, changed[:120], guards).items():
            rows[edit] += row
            gaps = [*map(Probe.gap, goals + guards, rows[edit])]
            scores[edit] = sum(gaps) / len(gaps) + edit.cost / 12
        alike: Counter[object] = Counter()
        for edit in sorted(scores, key=scores.__getitem__):
            results, line = tuple(rows[edit]), (edit.piece, edit.line)
            scores[edit] += alike[results] / 10 + alike[line] / 30
            alike.update([results, line])
        return sorted(scores, key=scores.__getitem__)[:MOST_FIRST_EDITS]
