"""Mend a graded submission one fault at a time, and let the real tests judge the result."""

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from autograder.exam.exam import Exam
from autograder.locate import nearness
from autograder.locate.mending import Fault, Mender
from autograder.locate.probes import Evidence, Probe, failed_attempt, probes_of
from autograder.locate.program import NO_EDIT, Edit, Layout, Program, edited
from autograder.locate.screen import CUT, LOST, Screen
from autograder.results.sheet import Place, Result

# Grades an exam on the tests with these ids, and with True stops at the first lost point.
Grader = Callable[[Exam, tuple[str, ...], bool], Mapping[str, Evidence]]

STEPS, STEPS_PER_TEST = 2_000_000, 20_000  # for the screen
GRADINGS, LOADING, SPARE = 4, 3, 15  # for proofs, in processes: so many gradings, and a few more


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
    tests: list[str]  # that it was aimed at, or was seen to mend


@dataclass
class Repair:
    mends: list[Mend] = field(default_factory=list)
    passed: list[str] = field(default_factory=list)  # the tests that passed with all of them
    files: dict[str, str] = field(default_factory=dict)  # those that they change


class Search:
    """Only `results` and their evidence have any say in what it finds."""

    def __init__(
        self, exam: Exam, results: list[Result], evidence: Mapping[str, Evidence], grade: Grader
    ) -> None:
        self.exam, self.grade = exam, grade
        self.results = {result.id: result for result in results}
        self.evidence = {test: evidence[test] for test in self.results}
        self.slips = {slip for result in results for slip in result.slips}
        self.layout = Layout(exam)
        self.screen = Screen(exam, self.layout, STEPS + STEPS_PER_TEST * len(results))
        self.mender = Mender(self.screen)
        self.probes: list[Probe] = []
        self.abandoned: set[Key] = set()
        self.whole = LOADING + _processes(self.evidence)
        self.processes = GRADINGS * self.whole + SPARE

    def run(self) -> Repair:
        with contextlib.closing(self.screen):
            self._admit(
                [p for test, seen in self.evidence.items() for p in self._probes(test, seen)]
            )
            while self.processes >= self.whole and (mends := self._plan()):
                if repair := self._prove(mends):
                    return repair
        return Repair()

    def _probes(self, test: str, evidence: Evidence) -> list[Probe]:
        return probes_of(test, evidence, bool(self.slips))

    def _admit(self, probes: list[Probe]) -> None:
        """Keep those that behave on the screen as they did in the test."""
        self.screen.admit(probes)
        for probe in probes:
            evidence = self.evidence[probe.test]
            if probe.attempt is failed_attempt(evidence):
                slow = probe.own == CUT and not probe.attempt.ending.is_limit
                probe.blind |= probe.passes(probe.own)
                probe.failed |= {probe.own} if probe.blind else set()
                usable = not slow
            else:
                usable = probe.own != CUT and probe.gap(probe.own) <= nearness.SLIP
            if usable and probe.own != LOST:
                self.probes.append(probe)

    def _failing(self, program: Program) -> list[Probe]:
        [row] = self.screen.results(program, [NO_EDIT], self.probes)
        return [p for p, result in zip(self.probes, row, strict=True) if not p.passes(result)]

    def _plan(self) -> list[Mend]:
        """What the screen suggests: helpers before their callers, and wording last."""
        program, mends, tried = self.layout.program, [], set(self.abandoned)
        while faults := self._faults(program, tried):
            key, goals = next(iter(faults.items()))
            tried.add(key)
            failing = self._failing(program)
            guards = [probe for probe in self.probes if probe not in failing]
            fault, left = Fault(self.mender, program, goals, guards), self.screen.left
            others = min(len({key.subject for key in faults}) - 1, 2)
            edits = fault.one_edit(left * others / 4) or fault.two_edits(
                left * others / 4 + left / 10
            )
            causes = self._by_cause(goals)
            for some in causes if len(causes) > 1 and not edits else []:
                if edits := Fault(self.mender, program, some, guards).one_edit(0):
                    tried.remove(key)  # the rest of them get another turn
                    break
            if edits:
                places = []
                for edit in edits:
                    places.append(self._place(program, edit))
                    program = edited(program, edit)
                still = self._failing(program)
                tests = dict.fromkeys(p.test for p in goals + failing if p not in still)
                mends.append(Mend(key, places, program, list(tests)))
        return mends

    def _faults(self, program: Program, tried: set[Key]) -> dict[Key, list[Probe]]:
        """The failing probes by function under test, and by whether only a slip is wrong."""
        failing = self._failing(program)
        surveys = self.screen.surveys(program, failing)
        faults: dict[Key, list[Probe]] = {}
        ranked = []
        for probe, survey in zip(failing, surveys, strict=True):
            slip = probe.gap(self.screen.result(program, probe)) <= nearness.SLIP
            used = {self.layout.pieces[n].name for n, lines in survey.lines.items() if 0 in lines}
            if probe.allowed or slip or not self._has_twin(probe):
                ranked.append((slip, not probe.subject, used - {probe.subject, ""}, probe))
        broken = {probe.subject for slip, _, _, probe in ranked if not slip}
        for slip, _, used, probe in sorted(ranked, key=lambda r: (r[:2], len(r[2] & broken))):
            # Nothing can be learnt from a caller while its helper is broken.
            if not any(name in used and not other for name, other in faults):
                faults.setdefault(Key(probe.subject, slip), []).append(probe)
        return {key: goals for key, goals in faults.items() if key not in tried}

    def _has_twin(self, probe: Probe) -> bool:
        return any(other.attempt is probe.attempt and other.allowed for other in self.probes)

    def _by_cause(self, goals: list[Probe]) -> list[list[Probe]]:
        causes: dict[str, list[Probe]] = {}
        for goal in goals:
            causes.setdefault(self.results[goal.test].follows or goal.test, []).append(goal)
        return list(causes.values())

    def _place(self, program: Program, edit: Edit) -> Place:
        file, line = self.layout.pieces[edit.piece].file, self.layout.line_in_file(program, edit)
        code = self.exam.submission.source(file).split("\n")[line - 1].strip()
        return Place(file, line, edit.look.value, True, code)

    def _prove(self, mends: list[Mend]) -> Repair | None:
        """Run the tests that passed and those that should now. A failure becomes a new probe."""
        program = mends[-1].program
        failing = self._failing(program)
        gaps = {probe: probe.gap(self.screen.result(program, probe)) for probe in failing}
        broken = {probe.test for probe in failing if gaps[probe] > nearness.SLIP}
        slips = self.slips if broken or failing else set()
        aimed = [test for mend in mends for test in mend.tests if test not in broken]
        sound = [test for test, result in self.results.items() if result.passed or result.slipped]
        # A failing test with no probe may have been mended along the way, or may not.
        unknown = set(self.results) - {*sound, *aimed, *broken}
        rounds = [[*aimed, *sound, *(() if broken else unknown)]]
        if any(probe.blind and probe.test in aimed and probe.failed for probe in self.probes):
            rounds.insert(0, aimed[:1])
        submission, changed = self.exam.submission, self.layout.files(program)
        files = submission.files | {name: text.encode() for name, text in changed.items()}
        for tests in rounds:
            with Exam(self.exam.assignment, replace(submission, files=files, notes=[])) as trial:
                trial.deadline = self.exam.deadline
                evidence = self.grade(trial, tuple(tests), not (slips or unknown)) if tests else {}
            self.processes -= LOADING + _processes(evidence)
            results = [result for result in trial.sheet.results if result.id not in unknown]
            wrong = [r for r in results if not (r.passed or r.slipped) or set(r.slips) - slips]
            if trial.sheet.interrupted:
                self.processes = 0
            passed = [result.id for result in trial.sheet.results if result.passed]
            if wrong or not tests or trial.sheet.faults:
                self._learn(mends, wrong[0].id if wrong else "", evidence)
                return None
        mended = [test for test in passed if not self.results[test].passed]
        return Repair(mends, passed, changed) if mended else Repair()

    def _learn(self, mends: list[Mend], test: str, evidence: Mapping[str, Evidence]) -> None:
        program = mends[-1].program
        probes = self._probes(test, evidence[test]) if test in evidence else []
        failing = failed_attempt(evidence[test]) if probes else None
        probes = [probe for probe in probes if not failing or probe.attempt is failing]
        self.screen.admit(probes)
        probes = [probe for probe in probes if probe.own != LOST]
        for probe in probes:
            result = self.screen.result(program, probe)
            if failing and (probe.blind or probe.passes(result)):
                probe.blind = True
                earlier = [p for p in self.probes if p.blind and p.requests == probe.requests]
                for each in [probe, *earlier]:
                    each.failed.add(result)
                if earlier:
                    continue
            self.probes.append(probe)
        blamed = next((mend for mend in mends if test in mend.tests), mends[-1])
        if not any(probe.test == test for probe in self._failing(program)):
            self.mender.refuted.add(blamed.program)
        if self.processes < 2 * self.whole:  # keep enough to prove the others
            self.abandoned.add(blamed.key)


def _processes(evidence: Mapping[str, Evidence]) -> int:
    """How many those tests took."""
    used = (
        {id(a.recording.sent) for a in seen.attempts if a.recording} for seen in evidence.values()
    )
    return sum(max(1, len(each)) for each in used)
