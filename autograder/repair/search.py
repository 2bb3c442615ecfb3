"""Mend a graded submission one fault at a time, and let the real tests judge the result.

1. What the tests asked becomes probes (probes.py), which can be replayed quickly (prefilter.py).
2. The failing probes are grouped into faults, and each gets a few edits (fault.py).
3. The real tests run on the edited program (proofs.py). What they object to becomes further
   probes, and the search plans again.
4. For staff, who see the change itself, it is also tried on calls that no test makes (nearby.py).
"""

import contextlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from autograder.feedback.exception_causes import is_refusal
from autograder.repair.budget import Budget
from autograder.repair.distance import SLIP
from autograder.repair.edit_search import EditSearch
from autograder.repair.fault import MOST_PARTIAL_COST, Fault
from autograder.repair.nearby import nearby_probes
from autograder.repair.prefilter import NOT_RUN, TIMED_OUT, Prefilter
from autograder.repair.probes import Evidence, Probe, failed_attempt, probes_of
from autograder.repair.program import Edit, Layout, Program, edited
from autograder.repair.proofs import Grader, Prover, count_processes, student_seconds
from autograder.results.sheet import Aspect, Place, Result, ScoreSheet, Slip
from autograder.student.session import Session

MOST_MISSES = 4  # fixes of one fault that the real tests may refuse

UNWRITTEN = "the functions that fail are not written yet"
NO_OWN_CODE = "the failing tests ran no code that the student wrote"
NOT_REPLAYABLE = "what the failing tests did is too long to replay, or can't be replayed"
REFUSED = "the failures come from something that grading doesn't allow"


class FaultKey(NamedTuple):
    """What sets one fault apart from another."""

    subject: str  # the function under test
    is_slip: bool  # only wording or a stray print is wrong


@dataclass
class Fix:
    """The edits that mend one fault."""

    key: FaultKey
    places: list[Place]
    program: Program  # with these edits, and those of all earlier fixes
    tests: list[str]  # whose probes they made pass


@dataclass
class Repair:
    """What a search proved, which may be nothing."""

    fixes: list[Fix] = field(default_factory=list)
    passed: list[str] = field(default_factory=list)  # the tests that passed with all of them
    files: dict[str, str] = field(default_factory=dict)  # those that they change
    odd_call: str = ""  # that no test makes, and whose result with the fixes is unlike theirs
    mends_odd_call: bool = False  # `files` has a further edit for it, which no test needs
    why_not_searched: str = ""  # if no edit was tried at all
    ran_out: bool = False  # the budget ended a search that found nothing


class Search:
    """The search of one submission. Only `results` and their evidence have any say in it."""

    def __init__(
        self,
        session: Session,
        results: list[Result],
        evidence: Mapping[str, Evidence],
        grade: Grader,
    ) -> None:
        self.submission = session.submission
        self.results = {result.id: result for result in results}
        self.evidence = {test: evidence[test] for test in self.results}
        self.slips = {slip for result in results for slip in result.slips}

        self.layout = Layout(session.assignment, session.submission, session.worker.skipped)
        self.budget = Budget(len(results), count_processes(self.evidence), student_seconds(session))
        self.prefilter = Prefilter(session.new_case, self.layout, self.budget)
        self.edit_search = EditSearch(self.prefilter)
        self.prover = Prover(session, grade, self.budget)

        self.probes: list[Probe] = []
        self.unwritten = {p.name for p in self.layout.pieces if p.unwritten and not p.replaced}
        self.abandoned = {FaultKey(name, False) for name in self.unwritten | self._refused()}
        self.misses: Counter[FaultKey] = Counter()
        self.checked: set[Program] = set()  # by the real tests, in the course of a plan

    def run(self, for_staff: bool) -> Repair:
        """Return the fixes that the real tests confirm."""
        failures = {test: self.evidence[test] for test in self.results if self._is_open(test)}
        if not failures:
            return Repair(why_not_searched=UNWRITTEN)
        if not any(piece.is_editable for piece in self.layout.pieces):
            return Repair(why_not_searched=NO_OWN_CODE)
        if not self._probes_of(failures):
            return Repair(why_not_searched=NOT_REPLAYABLE)
        with contextlib.closing(self.prefilter):
            self.probes = self._usable_probes(self.layout.program, self.evidence)
            if reason := self._why_not_to_search():
                return Repair(why_not_searched=reason)
            while self.budget.covers_proofs(1):
                fixes = self._plan()
                if fixes == []:
                    break
                if fixes and (repair := self._prove(fixes)):
                    return self._completed(repair) if for_staff else repair
        return Repair(ran_out=self.budget.steps <= 0 or not self.budget.covers_proofs(1))

    def _refused(self) -> set[str]:
        """Return the functions that crashed on something that the sandbox refuses.

        No edit brings back a file or a network. It could only hide the line.
        """
        failed = [failed_attempt(evidence) for evidence in self.evidence.values()]
        return {attempt.subject for attempt in failed if attempt and is_refusal(attempt.outcome)}

    def _is_open(self, test: str) -> bool:
        """Return whether a test failed, and not for want of a function still to be written."""
        result = self.results[test]
        cause = self.results.get(result.follows, result)
        return not (result.passed or {result.subject, cause.subject} & self.unwritten)

    def _why_not_to_search(self) -> str:
        """Return why the probes leave nothing to try, or "" if they do leave something."""
        program = self.layout.program
        if not self._failing(program):
            return NOT_REPLAYABLE
        faults = self._faults(program, self.abandoned)
        if not faults:
            return REFUSED if self._refused() else UNWRITTEN
        goals = [goal for goals in faults.values() for goal in goals]
        for coverage in self.prefilter.coverage(program, goals):
            for number, piece in enumerate(self.layout.pieces):
                has_run = number in (coverage.called if piece.name else coverage.lines)
                if piece.is_editable and has_run:
                    return ""
        return NO_OWN_CODE

    # Probes

    def _probes_of(self, evidence: Mapping[str, Evidence]) -> list[Probe]:
        probes: list[Probe] = []
        for test in evidence:
            probes += probes_of(test, evidence[test], may_slip=bool(self.slips))
        return probes

    def _usable_probes(self, program: Program, evidence: Mapping[str, Evidence]) -> list[Probe]:
        """Return the probes of what `program` did in the real tests that replay truly."""
        probes = self._probes_of(evidence)
        usable = self._faithful(program, probes)
        # A call may need what came before it in its process, unless it is just too long.
        retries = [p for p in probes if p.alone and p not in usable and p.original != TIMED_OUT]
        usable += self._faithful(program, [replace(probe, alone=False) for probe in retries])
        replies = self.prefilter.replay_all(program, usable)
        has_plain_fault = any(probe.distance(replies[probe]) > SLIP for probe in usable)
        found = []
        for probe in usable:
            was_failed = probe.attempt is failed_attempt(evidence[probe.test])
            if not (was_failed and probe.passes(replies[probe])):
                found.append(probe)
            elif has_plain_fault and probe.checks(Aspect.SCREEN):
                # A test may refuse a right dialogue for a fault that shows elsewhere.
                guard = replace(probe, blind=False, allowed=SLIP if self.slips else 0)
                found += self._faithful(program, [guard])
            else:
                probe.refuse(replies[probe])
                found.append(probe)
        return found

    def _faithful(self, program: Program, probes: list[Probe]) -> list[Probe]:
        probes = [probe for probe in probes if probe.requests]
        self.prefilter.calibrate(probes)
        replies = self.prefilter.replay_all(program, probes)
        return [probe for probe in probes if probe.is_faithful(replies[probe])]

    def _failing(self, program: Program) -> dict[Probe, FaultKey]:
        """Return the probes that a program fails, each with the fault that it would be part of."""
        failing = {}
        for probe, replies in self.prefilter.replay_all(program, self.probes).items():
            distance = probe.distance(replies)
            if distance > probe.allowed:
                failing[probe] = FaultKey(probe.subject, is_slip=distance <= SLIP)
        return failing

    # Planning

    def _plan(self) -> list[Fix] | None:
        """Return what the prefilter suggests for each fault in turn, or None to plan again."""
        program = self.layout.program
        fixes = []
        tried = set(self.abandoned)
        while faults := self._faults(program, tried):
            key, goals = next(iter(faults.items()))
            other_subjects = {other.subject for other in faults} - {key.subject}
            edits, is_partial = self._edits_for(program, goals, len(other_subjects))
            if not is_partial:  # or else the rest of its goals get another turn
                tried.add(key)
            if not edits:
                continue
            fixes.append(self._fix(key, goals, program, edits))
            program = fixes[-1].program
            if not self._is_safe_to_build_on(fixes, goals, edits):
                return None
        return fixes

    def _faults(self, program: Program, tried: set[FaultKey]) -> dict[FaultKey, list[Probe]]:
        """Return the goals of each untried fault: helpers before their callers, and slips last."""
        keys = self._failing(program)
        # Where an attempt has two probes, its slip waits until its worse fault is mended.
        lenient = {probe.attempt for probe in keys if probe.allowed}
        probes = [probe for probe in keys if probe.allowed or probe.attempt not in lenient]
        broken = {probe.subject for probe in probes if not keys[probe].is_slip} - {""}
        broken_helpers = {}
        for probe, coverage in zip(probes, self.prefilter.coverage(program, probes), strict=True):
            called = {self.layout.pieces[piece].name for piece in coverage.called}
            broken_helpers[probe] = (called & broken) - {probe.subject}
        probes.sort(key=lambda p: (keys[p].is_slip, not p.subject, len(broken_helpers[p])))
        faults: dict[FaultKey, list[Probe]] = {}
        for probe in probes:
            # Nothing can be learnt from a caller while its helper is broken.
            if not any(FaultKey(name, False) in faults for name in broken_helpers[probe]):
                faults.setdefault(keys[probe], []).append(probe)
        return {key: goals for key, goals in faults.items() if key not in tried}

    def _edits_for(
        self, program: Program, goals: list[Probe], other_faults: int
    ) -> tuple[list[Edit], bool]:
        """Return the edits for one fault, if any are found, and whether they mend only part."""
        failing = self._failing(program)
        guards = [probe for probe in self.probes if probe not in failing]
        others = [probe for probe in failing if probe not in goals and not probe.blind]
        fault = Fault(self.edit_search, program, goals, guards, others)
        steps = self.budget.steps
        reserve = steps * min(other_faults, 2) / 4
        if edits := fault.one_edit(reserve) or fault.two_edits(reserve + steps / 10):
            return edits, False
        if edits := fault.edits_past_crash(reserve + steps / 10):
            return edits, False
        by_cause: dict[str, list[Probe]] = {}
        for goal in goals:
            by_cause.setdefault(self.results[goal.test].follows or goal.test, []).append(goal)
        if len(by_cause) > 1:
            for some_goals in by_cause.values():
                if edits := fault.partial_edit(some_goals):
                    return edits, True
        return [], False

    def _fix(self, key: FaultKey, goals: list[Probe], program: Program, edits: list[Edit]) -> Fix:
        failed_before = [*goals, *self._failing(program)]
        places = []
        for edit in edits:
            file = self.layout.pieces[edit.piece].file
            line = self.layout.line_in_file(program, edit)
            code = self.submission.source(file).split("\n")[line - 1].strip()
            places.append(Place(file, line, str(edit.advice), proven=True, code=code))
            program = edited(program, edit)
        failing = self._failing(program)
        tests = dict.fromkeys(probe.test for probe in failed_before if probe not in failing)
        return Fix(key, places, program, list(tests))

    def _is_safe_to_build_on(self, fixes: list[Fix], goals: list[Probe], edits: list[Edit]) -> bool:
        """Give the latest fix its own tests at once if failing probes call what it edits.

        A wrong edit of a helper would send the search after faults in its callers.
        """
        program = fixes[-1].program
        failing = self._failing(program)
        pieces = {edit.piece for edit in edits}
        coverage = self.prefilter.coverage(program, list(failing))
        if program in self.checked or not any(pieces & each.called for each in coverage):
            return True
        self.checked.add(program)
        tests = {goal.test for goal in goals} - {probe.test for probe in failing}
        return not tests or self._run_tests(fixes, sorted(tests), self.slips) is not None

    # Proving

    def _prove(self, fixes: list[Fix]) -> Repair | None:
        """Run the tests that passed and those that should now. Return None to plan again."""
        program = fixes[-1].program
        failing = self._failing(program)
        broken = {probe.test for probe, key in failing.items() if not key.is_slip}
        mended = [test for fix in fixes for test in fix.tests if test not in broken]
        if not mended:
            return Repair()
        sound = [test for test, result in self.results.items() if result.passed or result.slipped]
        unknown = []
        if not broken:  # a failing test with no probe may have been mended along the way
            unknown = [test for test in self.results if test not in mended + sound]
        slips = self.slips if failing or unknown else set()
        guessed = [probe.test for probe in self.probes if probe.refused and probe.test in mended]
        if guessed and not self._run_tests(fixes, guessed, slips):  # the likeliest to fail
            return None
        sheet = self._run_tests(fixes, mended + sound, slips, unknown)
        if not sheet:
            return None
        passed = [result.id for result in sheet.results if result.passed]
        if all(self.results[test].passed for test in passed):
            return Repair()
        return Repair(fixes, passed, self.layout.changed_files(program))

    def _completed(self, repair: Repair) -> Repair:
        """Try a repair that passes every test on nearby calls, and note any that it gets wrong."""
        if len(repair.passed) < len(self.results):
            return repair
        program = repair.fixes[-1].program
        nearby = []
        for subject in dict.fromkeys(probe.subject for probe in self.probes):
            probes = [probe for probe in self.probes if probe.subject == subject]
            nearby += nearby_probes(self.prefilter, program, probes)
        replies = self.prefilter.replay_all(program, nearby)
        goals = [p for p in nearby if replies[p] != NOT_RUN and not p.passes(replies[p])]
        if not goals:
            return repair
        repair.odd_call = min((goal.attempt.what for goal in goals), key=len)
        guards = self.probes + [probe for probe in nearby if probe not in goals]
        fault = Fault(self.edit_search, program, goals, guards, [])
        # A new `return` could be making the answer up.
        fault.edits = [edit for edit in fault.edits if "return" not in edit.text]
        edits = fault.one_edit(0, MOST_PARTIAL_COST)
        if not (edits and self.budget.covers_proofs(1)):
            return repair
        files = self.layout.changed_files(edited(program, edits[0]))
        sheet, _ = self.prover.run(files, repair.passed, until_failure=True)
        if sheet.faults or not sheet.passed:
            return repair
        return replace(repair, files=files, mends_odd_call=True)

    def _run_tests(
        self, fixes: list[Fix], tests: list[str], slips: set[Slip], optional: Iterable[str] = ()
    ) -> ScoreSheet | None:
        """Return the sheet if `tests` pass but for those slips. The `optional` ones may fail."""
        if self.budget.seconds_left <= 0:
            return None
        optional = list(optional)
        files = self.layout.changed_files(fixes[-1].program)
        sheet, evidence = self.prover.run(files, tests + optional, not (slips or optional))
        required = [result for result in sheet.results if result.id not in optional]
        failed = [result.id for result in required if self._is_worse(result, slips)]
        if not (failed or sheet.faults):
            return sheet
        self._learn(fixes, {test: evidence[test] for test in failed[:3] if test in evidence})
        return None

    def _is_worse(self, result: Result, slips: set[Slip]) -> bool:
        """Return whether a test fails, has a new slip, or has taken over the charge for one."""
        may_slip = result.slipped and not self.results[result.id].passed
        return not (result.passed or may_slip) or bool(set(result.slips) - slips)

    def _learn(self, fixes: list[Fix], evidence: Mapping[str, Evidence]) -> None:
        """Add what the real tests objected to to the probes, so that no later plan repeats it."""
        program = fixes[-1].program
        for probe in self._usable_probes(program, evidence):
            twins = [old for old in self.probes if old.blind and old.requests == probe.requests]
            if twins and probe.blind:
                for twin in twins:
                    twin.refused |= probe.refused
            else:
                self.probes = [old for old in self.probes if old not in twins] + [probe]
        blamed = next((fix for fix in fixes if set(fix.tests) & set(evidence)), fixes[-1])
        if not any(probe.test in evidence for probe in self._failing(program)):
            self.edit_search.refuted.add(blamed.program)
        self.misses[blamed.key] += 1
        # Enough is kept to prove the other fixes.
        if self.misses[blamed.key] == MOST_MISSES or not self.budget.covers_proofs(2):
            self.abandoned.add(blamed.key)
