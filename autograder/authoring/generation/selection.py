"""Choose a few of the candidates, which together cover the branches, traits and planted bugs."""

import ast
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import combinations

from autograder.authoring.generation.instrument import describe_branch
from autograder.authoring.generation.oracle import Observation, Oracle
from autograder.authoring.generation.results import Checks
from autograder.authoring.generation.survey import Report
from autograder.authoring.generation.values import size_of, spread
from autograder.course.generated import PROGRAM, GeneratedCase
from autograder.course.mutants import Bug, plant_bugs
from autograder.course.source_index import index_of

USUAL_CASES = 18  # for a subject. Only a branch or a planted bug adds more
MOST_MUTANTS = 200
WORD = re.compile(r"[^\W\d_]+")


@dataclass
class Selection:
    """The cases chosen for one subject, on top of those that a person wrote or edited."""

    oracle: Oracle
    checks: Checks
    kept: list[Observation]
    pool: list[Observation]  # smallest first
    report: Report  # which is told of each planted bug
    chosen: list[Observation] = field(default_factory=list)

    @property
    def so_far(self) -> list[Observation]:
        """Return the kept and the chosen candidates."""
        return self.kept + self.chosen

    def choose(self) -> list[GeneratedCase]:
        """Return the new cases, smallest first."""
        self._cover_branches()
        self._cover_traits(together=1)
        self._catch_mutants()
        self._cover_traits(together=2)
        self._fill_up()
        cases = [self.checks.expected(each.case) for each in self.chosen]
        cases.sort(key=lambda case: size_of(case.input_text))
        return self._with_some_visible(cases)

    def _add(self, candidate: Observation, why: str) -> None:
        self.chosen.append(replace(candidate, case=replace(candidate.case, why=why)))
        self.pool.remove(candidate)

    def _cover_branches(self) -> None:
        """Add the smallest candidate that reaches each branch that no case has reached."""
        reached = {branch for candidate in self.so_far for branch in candidate.branches}
        for candidate in list(self.pool):
            new = candidate.branches - reached
            if new:
                self._add(candidate, describe_branch(max(new)))
                reached |= new

    def _cover_traits(self, together: int) -> None:
        """Add, again and again, the candidate with the most new traits, or new pairs of them."""

        def groups(candidate: Observation) -> set[tuple[str, ...]]:
            return set(combinations(sorted(candidate.traits), together))

        covered = set().union(*map(groups, self.so_far))
        offers = [(candidate, groups(candidate)) for candidate in self.pool]
        counts = Counter(group for _, offered in offers for group in offered)
        while offers and len(self.so_far) < USUAL_CASES:
            best, offered = max(offers, key=lambda offer: len(offer[1] - covered))
            if offered <= covered:
                return
            rarest = min(sorted(offered - covered), key=counts.__getitem__)
            self._add(best, ", and ".join(rarest))
            covered |= offered

    def _catch_mutants(self) -> None:
        """Add the smallest candidate that catches each planted bug that no case has caught."""
        for bug in self._mutants():
            if self._first_to_catch(bug, self.so_far):
                self.report.caught.add(bug)
                continue
            catcher = self._first_to_catch(bug, self.pool)
            if catcher:
                self.report.caught.add(bug)
                self._add(catcher, f"catches {bug.change} on line {bug.line}")
            else:
                self.report.missed.append(bug)

    def _mutants(self) -> list[Bug]:
        """Return the planted bugs in the functions that some candidate runs."""
        subject = (self.so_far + self.pool)[0].case.subject
        index = index_of(self.oracle.tree(subject))
        lines = {abs(branch) for each in self.so_far + self.pool for branch in each.branches}
        running = {index.function_at(line) for line in lines}
        bugs = []
        for bug in plant_bugs(self.oracle.source(subject), is_run=subject == PROGRAM):
            function = index.function_at(bug.line)
            if function is None or function in running:
                bugs.append(bug)
        return spread(bugs, MOST_MUTANTS)

    def _first_to_catch(self, bug: Bug, candidates: list[Observation]) -> Observation | None:
        """Return the first candidate on which the bug changes the result, if there is one."""
        if self.checks.draws and len(candidates) > 1:  # each is slow, and most bugs show at once
            catchers = (self._first_to_catch(bug, [each]) for each in candidates)
            return next(filter(None, catchers), None)
        try:
            seen = self.oracle.observe([each.case for each in candidates], bug.source)
        except SyntaxError:
            return candidates[0]
        for candidate, theirs in zip(candidates, seen, strict=True):
            if not self.checks.agree(candidate, theirs):
                return candidate
        return None

    def _fill_up(self) -> None:
        """Add candidates of every size, for the faults of programs that work in another way."""
        for candidate in spread(self.pool[::-1], USUAL_CASES - len(self.so_far)):
            self._add(candidate, "a random input")

    def _with_some_visible(self, cases: list[GeneratedCase]) -> list[GeneratedCase]:
        """Make visible the first case to show each of the reference's own words or exceptions.

        Students could not otherwise know them. At least one case is visible.
        """
        subject = self.so_far[0].case.subject
        nodes = index_of(self.oracle.tree(subject)).nodes
        texts = [node.value for node in nodes if isinstance(node, ast.Constant)]
        own_words = set(WORD.findall(" ".join(text for text in texts if isinstance(text, str))))
        visible = [each.case for each in self.kept if each.case.visible]
        shown = {word for case in visible for word in _words_shown(case, own_words)}
        result = []
        for case in cases:
            new = _words_shown(case, own_words) - shown
            result.append(replace(case, visible=bool(new)))
            shown |= new
        if result and not visible and not any(case.visible for case in result):
            middle = len(result) // 2
            result[middle] = replace(result[middle], visible=True)
        return result


def _words_shown(case: GeneratedCase, own_words: set[str]) -> set[str]:
    """Return the exceptions in a case's result, and the words that didn't come from its input."""
    texts = [case.returns, *case.prints, *case.writes.values(), case.picture]
    exceptions = {case.raises}
    for step in case.steps:
        texts += [step.returns, step.prints]
        exceptions.add(step.raises)
    words = set(WORD.findall(" ".join(texts))) - set(WORD.findall(case.input_text))
    return (words & own_words) | (exceptions - {""})
