"""Try edited copies of the program on probes, many in one isolated process, within a budget."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from autograder.repair.probes import Probe
from autograder.repair.program import NO_EDIT, Edit, Layout, Program
from autograder.sandbox.case import Case
from autograder.sandbox.inside.protocol import Ending
from autograder.student.session import Session

# The budget is counted in steps of student code. Other work has a fixed price in them.
COMPILE, PER_LINE, REPLAY, RUN, PROCESS = 100, 25, 120, 1000, 500_000
LEAST_STEPS, MOST_STEPS = 3000, 30_000  # before a replay counts as endless
BATCH = 250_000  # the most to ask for in one request
CUT = f'[{{"ending":"{Ending.TIMEOUT}","status":0}}]'
LOST = "[]"


@dataclass(frozen=True)
class Survey:
    """What ran when a program was given one probe."""

    steps: int
    lines: dict[int, set[int]]  # by piece; line 0 means that a function in it was called
    kinds: list[tuple[int, str, str]]  # piece, variable, type


class Screen:
    """Remembers every result, so that asking again costs nothing."""

    def __init__(self, session: Session, layout: Layout, budget: int) -> None:
        self.session, self.layout, self.left = session, layout, budget
        self._case: Case | None = None
        self._results: dict[Program, dict[tuple[Edit, Probe], str]] = {}
        self._surveys: dict[tuple[Program, Probe], Survey] = {}
        self._compiled: set[tuple[str, Edit]] = set()
        future = re.search(r"(?m)^from __future__ import \w+", "".join(layout.program))
        self._head = future[0] if future else ""

    def close(self) -> None:
        if self._case:
            self._case.close()

    def admit(self, probes: list[Probe]) -> None:
        """Run new probes on the student's own program, and set their prices by that."""
        for probe in probes:
            probe.steps = MOST_STEPS
        own = self.layout.program
        for probe, survey in zip(probes, self.surveys(own, probes), strict=True):
            probe.own = self.result(own, probe)
            # Rounded, because Python's versions count steps a little differently.
            steps = 4 ** ((survey.steps.bit_length() + 1) // 2) // 2 * (probe.own != CUT)
            probe.steps = min(MOST_STEPS, LEAST_STEPS + 8 * steps)
            whole = any(request.get("do") == "run" for request in probe.requests)
            # An ordinary test's steps on objects cost more, and more again if they carry much.
            tools = sum(2 + len(str(r)) // 1000 * 8 for r in probe.requests if "tool" in r)
            probe.price = RUN * whole + REPLAY * (probe.replies + tools) + steps

    def knows(self, program: Program, edit: Edit, probe: Probe) -> bool:
        return (edit, probe) in self._results.get(program, ())

    def result(self, program: Program, probe: Probe) -> str:
        return self.row(program, [probe])[probe]

    def row(self, program: Program, probes: list[Probe], edit: Edit = NO_EDIT) -> dict[Probe, str]:
        return dict(zip(probes, self.results(program, [edit], probes)[edit], strict=True))

    def results(
        self, program: Program, edits: Sequence[Edit], probes: list[Probe]
    ) -> dict[Edit, list[str]]:
        """A row for each edit. What the budget doesn't cover is LOST."""
        known = self._results.setdefault(program, {})
        new = [edit for edit in edits if any((edit, probe) not in known for probe in probes)]
        asked = [probe for probe in probes if any((edit, probe) not in known for edit in new)]
        price = sum(probe.price for probe in asked)
        size = max(1, BATCH // (price + 500))
        for first in range(0, len(new), size):
            batch = new[first : first + size]
            if self.left > 0 or len(edits) == 1:  # a last check may overdraw it
                self.left -= sum(price + self._compiling(program, edit) for edit in batch)
                self._ask(program, batch, asked, survey=False)
        return {edit: [known.get((edit, probe), LOST) for probe in probes] for edit in edits}

    def surveys(self, program: Program, probes: list[Probe]) -> list[Survey]:
        new = [probe for probe in probes if (program, probe) not in self._surveys]
        for first in range(0, len(new), 30):
            batch = new[first : first + 30]
            self.left -= 3 * sum(probe.price for probe in batch)
            seen = self._ask(program, [NO_EDIT], batch, survey=True)
            for place, probe in enumerate(batch):
                self._surveys[program, probe] = _survey(seen, place)
        return [self._surveys[program, probe] for probe in probes]

    def _compiling(self, program: Program, edit: Edit) -> int:
        text = program[edit.piece]
        if (text, edit) in self._compiled:
            return 0
        self._compiled.add((text, edit))
        return COMPILE + PER_LINE * text.count("\n")

    def _ask(
        self, program: Program, edits: Sequence[Edit], probes: list[Probe], survey: bool
    ) -> Any:
        body = {
            "pieces": program,
            "modules": [piece.file.removesuffix(".py") for piece in self.layout.pieces],
            "skipped": [n for n, piece in enumerate(self.layout.pieces) if piece.skipped],
            "head": self._head,
            "edits": [edit[:4] for edit in edits],
            "probes": [{**probe.order, "steps": probe.steps} for probe in probes],
            "survey": survey,
        }
        known, seen = self._results.setdefault(program, {}), {}
        for pair in product(edits, probes):
            known.setdefault(pair, LOST)
        if self._case and not self._case.is_open:  # a copy took the last one with it
            self._case, self.left = None, self.left - PROCESS
        if self.left > -PROCESS:
            self._case = self._case or self.session.new_case()
            seen = self._case.ask({"do": "tool", "tool": "candidates", "body": body}, 1).seen
        try:
            for edit, row in zip(edits, seen["rows"], strict=False):
                for probe, place in zip(probes, row, strict=True):
                    known[edit, probe] = result = str(seen["results"][place])
                    self.left -= probe.steps // 2 * (result == CUT)  # a loop's steps are cheap
                    self.left -= LEAST_STEPS * ('"RecursionError"' in result)
            if after := edits[len(seen["rows"]) + 1 :]:  # those behind one that the clock stopped
                self._ask(program, after, probes, survey)
        except (LookupError, TypeError, ValueError):  # student code can say anything here
            self.close()
        return seen


def _survey(seen: Any, place: int) -> Survey:
    try:
        steps, ran, kinds = seen["surveys"][place]
        lines: dict[int, set[int]] = {}
        for piece, line in ran:
            lines.setdefault(int(piece), set()).add(int(line))
        return Survey(
            int(steps), lines, [(int(p), str(name), str(kind)) for p, name, kind in kinds]
        )
    except (LookupError, TypeError, ValueError, ArithmeticError):
        return Survey(0, {}, [])
