"""Mend a graded submission one fault at a time, and let the real tests judge the result."""

import contextlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from autograder.feedback.exception_causes import is_refusal
from autograder.repair.distance import SLIP
from autograder.repair.edit_search import Fault, Mender
from autograder.repair.prefilter import CUT, Screen
from autograder.repair.probes import Evidence, Probe, failed_attempt, probes_of
from autograder.repair.program import Edit, Layout, Program, edited
from autograder.repair.proofs import Grader, Trials
from autograder.results.sheet import Aspect, Place, Result, ScoreSheet, Slip
from autograder.student.session import Session

STEPS, STEPS_PER_TEST = 3_000_000, 20_000  # the screen's budget
MOST_MISSES = 4  # mends of one fault that the real tests may refuse


class Key(NamedTuple):
    """What sets one fault apart from another."""

    subject: str  # the function under test
    slip: bool  # only wording or a stray print is wrong


@dataclass
class Mend:
    """One or two edits that mend one fault."""

    key: Key
    places: list[Place]
    program: Program  # with these edits, and those of all earlier mends
    tests: list[str]  # whose probes they made pass


@dataclass
class Repair:
    mends: list[Mend] = field(default_factory=list)
    passed: list[str] = field(default_factory=list)  # the tests that passed with all of them
    files: dict[str, str] = field(default_factory=dict)  # those that they change


class Search:
    """Only `results` and their evidence have any say in what it finds."""

    def __init__(
        self,
        session: Session,
        results: list[Result],
        evidence: Mapping[str, Evidence],
        grade: Grader,
    ) -> None:
        self.submission, self.layout = session.submission, Layout(session)
        self.results = {result.id: result for result in results}
        self.evidence = {test: evidence[test] for test in self.results}
        self.slips = {slip for result in results for slip in result.slips}
        self.screen = Screen(session, self.layout, STEPS + STEPS_PER_TEST * len(results))
        self.mender, self.trials = Mender(self.screen), Trials(session, self.evidence, grade)
        self.probes: list[Probe] = []
        self.unwritten = {piece.name for piece in self.layout.pieces if piece.unwritten}
        self.abandoned = {Key(name, False) for name in self.unwritten}
        # No edit brings back a file or a network that was refused. It could only hide the line.
        failed = filter(None, map(failed_attempt, self.evidence.values()))
        self.abandoned |= {Key(each.subject, False) for each in failed if is_refusal(each.outcome)}
        self.misses: Counter[Key] = Counter()
        self.confirmed: set[Program] = set()

    def run(self) -> Repair:
        failures = {r.id: self.evidence[r.id] for r in self.results.values() if self._is_open(r)}
        if not failures or all(piece.provided or piece.unwritten for piece in self.layout.pieces):
            return Repair()
        self.trials.learn_expectations(failures)
        found = self._probes(self.evidence)
        if not any(probe.test in failures for probe in found):
            return Repair()
        with contextlib.closing(self.screen):
            self.probes = self._admit(self.layout.program, found, self.evidence)
            while self.trials.left >= self.trials.whole and (mends := self._plan()):
                if repair := self._prove(mends):
                    return repair
        return Repair()

    def _is_open(self, result: Result) -> bool:
        """Whether it failed, and not for want of a function that is still to be written."""
        cause = self.results.get(result.follows, result)
        return not (result.passed or {result.subject, cause.subject} & self.unwritten)

    def _probes(self, evidence: Mapping[str, Evidence]) -> list[Probe]:
        slips = bool(self.slips)
        return [probe for test, seen in evidence.items() for probe in probes_of(test, seen, slips)]

    def _admit(
        self, program: Program, found: list[Probe], evidence: Mapping[str, Evidence]
    ) -> list[Probe]:
        """Those probes of what `program` did on which it does the same on the screen."""

        def faithful(probes: Iterable[Probe]) -> list[Probe]:
            self.screen.admit(probes := [probe for probe in probes if probe.requests])
            row = self.screen.row(program, probes)
            return [probe for probe in probes if probe.is_faithful(row[probe])]

        kept = faithful(found)
        # A call may need what came before it in its process, unless it is just too long.
        unlike = [p for p in found if p.alone and p not in kept and p.own != CUT]
        kept += faithful(replace(probe, alone=False) for probe in unlike)
        results = self.screen.row(program, kept)
        plain_fault = any(probe.gap(result) > SLIP for probe, result in results.items())
        for probe, result in results.items():
            if probe.attempt is failed_attempt(evidence[probe.test]) and probe.passes(result):
                # A test may refuse a right dialogue for a fault that shows elsewhere.
                if plain_fault and probe.checks(Aspect.SCREEN):
                    right = replace(probe, blind=False, allowed=SLIP * bool(self.slips))
                    kept[kept.index(probe) : kept.index(probe) + 1] = faithful([right])
                else:
                    probe.fail_blindly(result)
        return kept

    def _failing(self, program: Program) -> dict[Probe, bool]:
        """The probes that it fails, each with whether that is only by a slip."""
        gaps = {p: p.gap(result) for p, result in self.screen.row(program, self.probes).items()}
        return {probe: gap <= SLIP for probe, gap in gaps.items() if gap > probe.allowed}

    def _plan(self) -> list[Mend]:
        """What the screen suggests for each fault in turn."""
        program, mends, tried = self.layout.program, [], set(self.abandoned)
        while faults := self._faults(program, tried):
            key, goals = next(iter(faults.items()))
            tried.add(key)
            failing = self._failing(program)
            guards = [probe for probe in self.probes if probe not in failing]
            hopes = [probe for probe in failing if probe not in goals and not probe.blind]
            fault = Fault(self.mender, program, goals, guards, hopes)
            # Part of the budget is kept for the other faults.
            left, others = self.screen.left, min(len({key.subject for key in faults}) - 1, 2)
            edits = fault.one_edit(left * others / 4) or fault.two_edits(left * (others / 4 + 0.1))
            causes = self._by_cause(goals)
            for some in causes if len(causes) > 1 and not edits else []:
                if edits := fault.part_way(some):
                    tried.remove(key)  # the rest of them get another turn
                    break
            places = []
            for edit in edits:
                places.append(self._place(program, edit))
                program = edited(program, edit)
            if edits:
                still = self._failing(program)
                tests = dict.fromkeys(p.test for p in [*goals, *failing] if p not in still)
                mends.append(Mend(key, places, program, list(tests)))
                # A wrong edit of a helper would send the search after faults in its callers.
                if program not in self.confirmed and self._run_by(still, program, edits):
                    self.confirmed.add(program)
                    own = {goal.test for goal in goals} - {probe.test for probe in still}
                    if own and not self._trial(mends, sorted(own), self.slips, []):
                        return self._plan() if self.trials.left >= self.trials.whole else []
        return mends

    def _run_by(self, probes: Iterable[Probe], program: Program, edits: list[Edit]) -> bool:
        surveys = self.screen.surveys(program, list(probes))
        return any(0 in survey.lines.get(edit.piece, ()) for survey in surveys for edit in edits)

    def _faults(self, program: Program, tried: set[Key]) -> dict[Key, list[Probe]]:
        """The failing probes of each fault: helpers before their callers, and wording last."""
        failing = self._failing(program)
        lenient = {probe.attempt for probe in failing if probe.allowed}
        probes = [probe for probe in failing if probe.allowed or probe.attempt not in lenient]
        broken = {probe.subject for probe in probes if not failing[probe]} - {""}
        helpers = {}
        for probe, survey in zip(probes, self.screen.surveys(program, probes), strict=True):
            used = {self.layout.pieces[n].name for n, lines in survey.lines.items() if 0 in lines}
            helpers[probe] = used & broken - {probe.subject}
        faults: dict[Key, list[Probe]] = {}
        for probe in sorted(probes, key=lambda p: (failing[p], not p.subject, len(helpers[p]))):
            # Nothing can be learnt from a caller while its helper is broken.
            if not any(Key(name, False) in faults for name in helpers[probe]):
                faults.setdefault(Key(probe.subject, failing[probe]), []).append(probe)
        return {key: goals for key, goals in faults.items() if key not in tried}

    def _by_cause(self, goals: list[Probe]) -> list[list[Probe]]:
        causes: dict[str, list[Probe]] = {}
        for goal in goals:
            causes.setdefault(self.results[goal.test].follows or goal.test, []).append(goal)
        return list(causes.values())

    def _place(self, program: Program, edit: Edit) -> Place:
        file, line = self.layout.pieces[edit.piece].file, self.layout.line_in_file(program, edit)
        code = self.submission.source(file).split("\n")[line - 1].strip()
        return Place(file, line, str(edit.advice), True, code)

    def _prove(self, mends: list[Mend]) -> Repair | None:
        """Run the tests that passed and those that should now. None means: plan again."""
        program = mends[-1].program
        failing = self._failing(program)
        broken = {probe.test for probe, slip in failing.items() if not slip}
        aimed = [test for mend in mends for test in mend.tests if test not in broken]
        if not aimed:
            return Repair()
        sound = [test for test, result in self.results.items() if result.passed or result.slipped]
        # A failing test with no probe may have been mended along the way, or may not.
        unknown = [] if broken else [test for test in self.results if test not in aimed + sound]
        slips = self.slips if failing or unknown else set()
        guesses = [probe.test for probe in self.probes if probe.failed and probe.test in aimed]
        if guesses and not self._trial(mends, guesses, slips, []):
            return None
        if not (sheet := self._trial(mends, aimed + sound, slips, unknown)):
            return None
        passed = [result.id for result in sheet.results if result.passed]
        mended = any(not self.results[test].passed for test in passed)
        return Repair(mends, passed, self.layout.files(program)) if mended else Repair()

    def _trial(
        self, mends: list[Mend], tests: list[str], slips: set[Slip], others: list[str]
    ) -> ScoreSheet | None:
        """The sheet, if `tests` pass but for those slips. `others` are run too, and may fail."""
        changed = self.layout.files(mends[-1].program)
        sheet, evidence = self.trials.run(changed, tests + others, not (slips or others))
        judged = [result for result in sheet.results if result.id not in others]
        wrong = [result.id for result in judged if self._is_worse(result, slips)]
        if not (wrong or sheet.faults):
            return sheet
        self._learn(mends, {test: evidence[test] for test in wrong[:3] if test in evidence})
        return None

    def _is_worse(self, result: Result, slips: set[Slip]) -> bool:
        """A test that passed must pass again. It may not even take over the charge for a slip."""
        may_slip = result.slipped and not self.results[result.id].passed
        return not (result.passed or may_slip) or bool(set(result.slips) - slips)

    def _learn(self, mends: list[Mend], evidence: Mapping[str, Evidence]) -> None:
        """What the real tests objected to joins the probes, so that no later plan repeats it."""
        program = mends[-1].program
        for probe in self._admit(program, self._probes(evidence), evidence):
            earlier = [p for p in self.probes if p.blind and p.requests == probe.requests]
            for twin in earlier:
                twin.failed |= probe.failed
            if not (probe.blind and earlier):
                self.probes = [*(p for p in self.probes if p not in earlier), probe]
        blamed = next((mend for mend in mends if set(mend.tests) & set(evidence)), mends[-1])
        if not any(probe.test in evidence for probe in self._failing(program)):
            self.mender.refuted.add(blamed.program)
        self.misses[blamed.key] += 1
        # Enough is kept to prove the others.
        if self.misses[blamed.key] == MOST_MISSES or self.trials.left < 2 * self.trials.whole:
            self.abandoned.add(blamed.key)
