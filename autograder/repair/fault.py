"""Find the few edits that mend one fault."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import islice, pairwise

from autograder.repair import overfitting
from autograder.repair.edit_search import EditSearch
from autograder.repair.nearby import nearby_probes
from autograder.repair.prefilter import NOT_RUN
from autograder.repair.probes import RUN_PRICE, Probe, Replies, outcome_of, spread
from autograder.repair.program import Edit, Program, edited

COST_TIERS = (0, 2.5, 3.5, math.inf)  # dearer edits are tried only when no cheaper one will do
MOST_PARTIAL_COST = 2.75  # of an edit that mends only some of the goals
MOST_DODGES = 12  # of a crash, in one tier, before the rest are taken to be no better
MOST_RIVALS = 6  # edits of one tier that pass, and are compared on nearby calls
PATIENCE = 200_000  # steps, before settling for an edit that a later one might beat

MOST_FIRST_EDITS = 30
MOST_FIRST_COST = 3.5
MOST_SECOND_COSTS = (3.5, 3, 2.5)  # after the best three first edits, the next three, and the rest
LIKELY_FIRST_EDITS = 5  # most pairs that work start with one of these
LONG_SHOT_STEPS = 1_250_000  # past this, only the likely first edits are followed up
MOST_CRASH_EDITS = 12  # of the line that crashes, which are tried as the first of three
CRASH_STEPS = 600_000  # for what follows each of those


class Fault:
    """Probes that a program fails (`goals`), beside those that it must go on passing (`guards`).

    `others` fail too, and may have the same cause. A `reserve` is the number of steps that must be
    left in the budget for other faults.
    """

    def __init__(
        self,
        search: EditSearch,
        program: Program,
        goals: list[Probe],
        guards: list[Probe],
        others: list[Probe],
    ) -> None:
        self.search = search
        self.prefilter = search.prefilter
        self.budget = search.prefilter.budget
        self.program = program
        self.unedited = program  # as it was before any edit for this fault
        self.goals = sorted(goals, key=lambda probe: probe.price)
        self.others = sorted(others, key=lambda probe: probe.price)[:5]
        subjects = {goal.subject for goal in goals}
        self.guards = sorted(guards, key=lambda probe: (probe.subject not in subjects, probe.price))
        self.near_guards = [each for each in self.guards if each.subject in subjects or each.blind]
        self._nearby: dict[Probe, Replies] | None = None  # the calls that the program answers

    @cached_property
    def edits(self) -> list[Edit]:
        """Every single edit that could matter, the likeliest first."""
        cheap_guards = [probe for probe in self.guards if probe.price < RUN_PRICE]
        guards = spread(self.near_guards, 6) + spread(cheap_guards, 12)
        return self.search.ranked_edits(self.program, self.goals, guards)

    def one_edit(self, reserve: float, max_cost: float = math.inf) -> list[Edit]:
        """Return the best single edit that mends it, in a list, or an empty list."""
        steps_before = self.budget.steps
        is_guessing = all(goal.blind for goal in self.goals)
        if is_guessing:
            reserve = max(reserve, steps_before - self.search.guessing_steps)
        edits = [edit for edit in self.edits if edit.cost <= max_cost]
        best = self._best(self.program, edits, self.goals, reserve)
        if is_guessing:
            self.search.guessing_steps -= steps_before - self.budget.steps
        return [best] if best else []

    def two_edits(self, reserve: float) -> list[Edit]:
        """Return two edits that together mend it, or an empty list."""
        if any(goal.blind for goal in self.goals):  # nothing would say which first edit is nearer
            return []
        long_shot_reserve = max(reserve, self.budget.steps - LONG_SHOT_STEPS)
        sample = self._sample(self.goals, 6) + self._sample(self.near_guards, 6)
        for rank, first in enumerate(self._first_edits(reserve)):
            if self.budget.steps <= (reserve if rank < LIKELY_FIRST_EDITS else long_shot_reserve):
                break
            program = edited(self.program, first)
            self.prefilter.coverage(program, sample)  # which finds all their replies at once
            goals = [
                each for each in sample if not each.passes(self.prefilter.replay(program, each))
            ]
            if not goals:
                continue
            guards = [probe for probe in sample if probe not in goals]
            max_cost = MOST_SECOND_COSTS[min(rank // 3, 2)]
            edits = self.search.ranked_edits(program, goals, guards, max_cost)
            if second := self._best(program, edits, goals[::-1], reserve):
                return [first, second]
        return []

    def edits_past_crash(self, reserve: float) -> list[Edit]:
        """Return an edit of the line that crashes, and one or two for what that lays bare."""
        goal = self.goals[0]
        [before] = self.prefilter.coverage(self.program, [goal])
        on_line = [edit for edit in self.edits if (edit.piece, edit.line) == before.crash]
        for first in on_line[:MOST_CRASH_EDITS]:
            if goal.blind or first.cost > MOST_PARTIAL_COST or self.budget.steps <= reserve:
                break
            program = edited(self.program, first)
            [after] = self.prefilter.coverage(program, [goal])
            if after.steps <= before.steps or after.crash == before.crash:
                continue
            replies = self.prefilter.replay_all(program, self.goals + self.near_guards)
            goals = [probe for probe in replies if not probe.passes(replies[probe])]
            if not goals:
                continue
            guards = [probe for probe in self.goals + self.guards if probe not in goals]
            rest = Fault(self.search, program, goals, guards, [])
            rest.unedited = self.program
            share = max(reserve, self.budget.steps - CRASH_STEPS)
            if edits := rest.one_edit(share) or rest.two_edits(share):
                return [first, *edits]
        return []

    def partial_edit(self, some_goals: list[Probe]) -> list[Edit]:
        """Return a common edit that mends some goals and gives no other a new wrong answer."""
        part = Fault(self.search, self.program, some_goals, self.guards, [])
        for edit in part.one_edit(0, MOST_PARTIAL_COST):
            replies = self.prefilter.replay_all(self.program, spread(self.goals, 8), edit)
            if all(self._is_no_worse(goal, new) for goal, new in replies.items()):
                return [edit]
        return []

    def _is_no_worse(self, goal: Probe, new: Replies) -> bool:
        old = self.prefilter.replay(self.program, goal)
        if new == old or goal.passes(new):
            return True
        got_further = outcome_of(new).ending is not outcome_of(old).ending
        return got_further and goal.distance(new) < goal.distance(old)

    def _best(
        self, program: Program, edits: list[Edit], goals: list[Probe], reserve: float
    ) -> Edit | None:
        """Return the likeliest edit that passes, or a rival that changes only part as much."""
        for coverage in self.prefilter.coverage(program, goals):
            edits = [edit for edit in edits if edit.needs in coverage.lines_in(edit.piece)]
        for low, high in pairwise(COST_TIERS):
            tier = [edit for edit in edits if low < edit.cost <= high]
            best = None
            fewest: set[Probe] = set()
            for edit in islice(self._passing(program, tier, goals, reserve), MOST_RIVALS):
                changed = self._answers_changed(edited(program, edit))
                if changed is not None and (best is None or changed < fewest):
                    best, fewest = edit, changed
                if best and not fewest:
                    break
            if best:
                return best
        return None

    def _passing(
        self, program: Program, edits: list[Edit], goals: list[Probe], reserve: float
    ) -> Iterator[Edit]:
        """Yield the edits that pass every probe by honest means, the least doubtful first."""
        some_goals = spread(self.goals, 8)
        telling = list(dict.fromkeys([*goals[:4], *spread(self.near_guards, 12), *some_goals]))
        rest = [probe for probe in self.goals + self.guards if probe not in telling]
        crash_probes = [goals[0], *spread(self.near_guards, 2)]
        dodges = 0
        for edit in self._promising(program, edits, telling, reserve):
            after = edited(program, edit)
            coverage = partial(self.prefilter.coverage, after, telling)
            if overfitting.drops_the_work(self.unedited, after, coverage):
                continue
            if overfitting.changes_the_question(self.prefilter, self.unedited, after, telling):
                continue
            if overfitting.stands_in_for_a_later_line(self.unedited, after):
                continue
            if overfitting.only_crashes(self.prefilter, program, edit, some_goals):
                continue
            if overfitting.dodges_crash(self.prefilter, program, edit, crash_probes):
                dodges += 1
                if dodges == MOST_DODGES:
                    return
            elif self.search.passing(program, [edit], rest):
                yield edit

    def _answers_changed(self, mended: Program) -> set[Probe] | None:
        """Return the nearby calls whose answer has changed, or None if one is spoilt."""
        if self._nearby is None:
            probes = nearby_probes(self.prefilter, mended, self.goals + self.near_guards)
            replies = self.prefilter.replay_all(self.program, probes)
            self._nearby = {probe: old for probe, old in replies.items() if probe.passes(old)}
        changed = set()
        for probe, new in self.prefilter.replay_all(mended, list(self._nearby)).items():
            if new != NOT_RUN and not probe.passes(new):
                return None
            if outcome_of(new).value != outcome_of(self._nearby[probe]).value:
                changed.add(probe)
        return changed

    def _promising(
        self, program: Program, edits: list[Edit], probes: list[Probe], reserve: float
    ) -> Iterator[Edit]:
        """Yield the edits that pass these probes, least doubtful first, trying few at a time."""
        doubts: dict[Edit, float] = {}
        batch_size = max(1, min(50, PATIENCE // probes[0].price))
        for start in range(0, len(edits), batch_size):
            batch = edits[start : start + batch_size]
            is_free = self.prefilter.has_replayed(program, batch[0], probes[0])
            if self.budget.steps > reserve or is_free:
                doubts |= self._credited(program, self.search.passing(program, batch, probes))
            least_doubt = min(doubts.values(), default=math.inf)
            is_unbeatable = least_doubt <= -len(self.others) / 4
            has_waited = (start + batch_size) * max(probes[0].price, 1000) >= PATIENCE
            is_running_out = self.budget.steps < 4 * PATIENCE
            if is_unbeatable or (has_waited and least_doubt < 1) or is_running_out:
                yield from _ascending(doubts)
                doubts = {}
        yield from _ascending(doubts)

    def _credited(self, program: Program, doubts: dict[Edit, float]) -> dict[Edit, float]:
        """Return the doubts, less a quarter for each other failure that a likely edit mends."""
        likeliest = _ascending(doubts)[:4]
        for edit, row in self.prefilter.replay_edits(program, likeliest, self.others).items():
            mended = [p for p, replies in zip(self.others, row, strict=True) if p.passes(replies)]
            doubts[edit] -= len(mended) / 4
        return doubts

    def _sample(self, probes: list[Probe], count: int) -> list[Probe]:
        """Return a few of the probes, without long ones, which tell no more than short ones do."""
        most_price = self.goals[0].price + 2 * RUN_PRICE
        return spread([probe for probe in probes if probe.price <= most_price], count)

    def _first_edits(self, reserve: float) -> list[Edit]:
        """Return the edits that bring the outcomes nearest to what the tests expect."""
        goals = self._sample(self.goals, 3)
        guards = self._sample(self.near_guards, 3)
        unedited = [self.prefilter.replay(self.program, goal) for goal in goals]
        affordable = max(0, self.budget.steps - reserve) / 2 / sum(goal.price for goal in goals)
        edits = [edit for edit in self.edits if edit.cost <= MOST_FIRST_COST][: int(affordable)]
        rows = self.prefilter.replay_edits(self.program, edits, goals)
        effective = [edit for edit, row in rows.items() if row != unedited and NOT_RUN not in row]
        effective.sort(key=lambda edit: _total_distance(goals, rows[edit]) + edit.cost / 5)
        scores = {}
        for edit, row in self.prefilter.replay_edits(self.program, effective[:120], guards).items():
            rows[edit] += row
            mean_distance = _total_distance(goals + guards, rows[edit]) / len(rows[edit])
            scores[edit] = mean_distance + edit.cost / 12
        # For variety, each moves back for the better ones with the same replies, or the same line.
        same_replies: Counter[tuple[Replies, ...]] = Counter()
        same_line: Counter[tuple[int, int]] = Counter()
        for edit in _ascending(scores):
            replies = tuple(rows[edit])
            line = (edit.piece, edit.line)
            scores[edit] += same_replies[replies] / 10 + same_line[line] / 30
            same_replies[replies] += 1
            same_line[line] += 1
        return _ascending(scores)[:MOST_FIRST_EDITS]


def _total_distance(probes: list[Probe], row: list[Replies]) -> float:
    return sum(probe.distance(replies) for probe, replies in zip(probes, row, strict=True))


def _ascending(scores: dict[Edit, float]) -> list[Edit]:
    return sorted(scores, key=scores.__getitem__)
