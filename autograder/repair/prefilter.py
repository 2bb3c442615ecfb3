"""Replay probes on many edited copies of the program, in one sandboxed process.

This only picks out the edits that are worth a proof. The other half is inside/candidates.py.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from autograder.repair.budget import Budget
from autograder.repair.probes import Probe, Replies
from autograder.repair.program import NO_EDIT, Edit, Layout, Program
from autograder.sandbox.case import Case
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.inside.serialize import unpack

# The budget is counted in steps of student code. Other work has a fixed price in them.
COMPILE_PRICE = 100
COMPILE_PRICE_PER_LINE = 25
PROCESS_PRICE = 500_000
MOST_PRICE = 250_000  # of one request

LEAST_STEPS = 3000  # before a replay counts as endless
MOST_STEPS = 30_000
TIMED_OUT: Replies = f'[{{"ending":"{Ending.TIMEOUT}","status":0}}]'
NOT_RUN: Replies = "[]"


@dataclass
class Coverage:
    """What ran when a program was given one probe. Pieces are known by their numbers."""

    steps: int = 0
    lines: dict[int, set[int]] = field(default_factory=dict)  # by piece
    called: set[int] = field(default_factory=set)  # the pieces in which a function ran
    types: list[tuple[int, str, str]] = field(default_factory=list)  # piece, variable, type
    calls: list[tuple[str, tuple[Any, ...]]] = field(default_factory=list)  # that the test made
    crash: tuple[int, int] | None = None  # the piece and the line of the latest exception

    def lines_in(self, piece: int) -> set[int]:
        """Return the lines of a piece that ran."""
        return self.lines.get(piece, set())


class Prefilter:
    """Remembers every replay, so that asking again costs nothing."""

    def __init__(self, new_case: Callable[[], Case], layout: Layout, budget: Budget) -> None:
        self.layout = layout
        self.budget = budget
        self._new_case = new_case
        self._case: Case | None = None
        self._replies: dict[Program, dict[tuple[Edit, Probe], Replies]] = {}
        self._coverage: dict[tuple[Program, Probe], Coverage] = {}
        self._compiled: set[tuple[str, Edit]] = set()
        future_import = re.search(r"(?m)^from __future__ import \w+", "".join(layout.program))
        self._about_pieces = {
            "files": [piece.file for piece in layout.pieces],
            "skipped": [number for number, piece in enumerate(layout.pieces) if piece.skipped],
            "future_import": future_import[0] if future_import else "",
        }

    def close(self) -> None:
        """End the process."""
        if self._case:
            self._case.close()

    def calibrate(self, probes: list[Probe]) -> None:
        """Replay new probes on the student's own program, and set their limits and prices by it."""
        for probe in probes:
            probe.max_steps = MOST_STEPS
        own = self.layout.program
        for probe, coverage in zip(probes, self.coverage(own, probes), strict=True):
            probe.original = self.replay(own, probe)
            steps = 0 if probe.original == TIMED_OUT else _roughly(coverage.steps)
            probe.max_steps = min(MOST_STEPS, LEAST_STEPS + 8 * steps)
            probe.price = probe.overhead + steps

    def has_replayed(self, program: Program, edit: Edit, probe: Probe) -> bool:
        """Return whether these replies are known already."""
        return (edit, probe) in self._replies.get(program, ())

    def replay(self, program: Program, probe: Probe) -> Replies:
        """Return a program's replies to one probe."""
        return self.replay_all(program, [probe])[probe]

    def replay_all(
        self, program: Program, probes: list[Probe], edit: Edit = NO_EDIT
    ) -> dict[Probe, Replies]:
        """Return the replies to each probe of a program, with one edit or none."""
        return dict(zip(probes, self.replay_edits(program, [edit], probes)[edit], strict=True))

    def replay_edits(
        self, program: Program, edits: Sequence[Edit], probes: list[Probe]
    ) -> dict[Edit, list[Replies]]:
        """Return each edit's replies to each probe, or NOT_RUN where the budget has run out."""
        known = self._replies.setdefault(program, {})
        new_edits = [edit for edit in edits if any((edit, p) not in known for p in probes)]
        new_probes = [probe for probe in probes if any((e, probe) not in known for e in new_edits)]
        price = sum(probe.price for probe in new_probes)
        batch_size = max(1, MOST_PRICE // (price + 500))
        for start in range(0, len(new_edits), batch_size):
            batch = new_edits[start : start + batch_size]
            if self.budget.steps > 0 or len(edits) == 1:  # a last check may overdraw it
                self.budget.spend(sum(price + self._compile_price(program, e) for e in batch))
                self._run(program, batch, new_probes, with_coverage=False)
        return {edit: [known.get((edit, probe), NOT_RUN) for probe in probes] for edit in edits}

    def coverage(self, program: Program, probes: list[Probe]) -> list[Coverage]:
        """Return what each probe runs of a program. This finds their replies too."""
        new = [probe for probe in probes if (program, probe) not in self._coverage]
        for start in range(0, len(new), 30):
            batch = new[start : start + 30]
            self.budget.spend(3 * sum(probe.price for probe in batch))
            found = self._run(program, [NO_EDIT], batch, with_coverage=True)
            for probe in batch:
                self._coverage[program, probe] = found.get(probe, Coverage())
        return [self._coverage[program, probe] for probe in probes]

    def _compile_price(self, program: Program, edit: Edit) -> int:
        text = program[edit.piece]
        if (text, edit) in self._compiled:
            return 0
        self._compiled.add((text, edit))
        return COMPILE_PRICE + COMPILE_PRICE_PER_LINE * text.count("\n")

    def _run(
        self, program: Program, edits: Sequence[Edit], probes: list[Probe], with_coverage: bool
    ) -> dict[Probe, Coverage]:
        """Replay each probe with each edit, remember the replies, and return any coverage."""
        known = self._replies.setdefault(program, {})
        for pair in product(edits, probes):
            known.setdefault(pair, NOT_RUN)
        case = self._open_case()
        if not case:
            return {}
        body = self._about_pieces | {
            "pieces": program,
            "edits": [[edit.piece, edit.start, edit.end, edit.text] for edit in edits],
            "probes": [probe.for_sandbox | {"max_steps": probe.max_steps} for probe in probes],
            "with_coverage": with_coverage,
            "seconds_left": self.budget.seconds_left,
        }
        outcome = case.ask({"do": "tool", "tool": "candidates", "body": body}, 1)
        self.budget.spend(seconds=outcome.spent)
        try:
            rows = _read_rows(outcome.seen, len(probes))
            coverage = [_read_coverage(**each) for each in outcome.seen["coverage"]]
        except (LookupError, TypeError, ValueError, ArithmeticError):  # it can say anything
            self.close()
            return {}
        for edit, row in zip(edits, rows, strict=False):
            for probe, replies in zip(probes, row, strict=True):
                known[edit, probe] = replies
                self.budget.steps -= _price_of_running_away(probe, replies)
        # If the clock stopped a copy, the edits after that one have not been tried.
        if untried := edits[len(rows) + 1 :]:
            self._run(program, untried, probes, with_coverage)
        return dict(zip(probes, coverage, strict=False))

    def _open_case(self) -> Case | None:
        """Return the process to replay in, or None if the budget doesn't allow for one."""
        if self._case and not self._case.is_open:  # a copy took it along when it ended
            self._case = None
            self.budget.spend(PROCESS_PRICE)
        if self.budget.steps <= -PROCESS_PRICE or self.budget.seconds_left <= 0:
            return None
        if not self._case:
            self._case = self._new_case()
        return self._case


def _roughly(steps: int) -> int:
    """Return a count to within a factor of two, as Python's versions count a little differently."""
    power_of_four = 1
    while power_of_four <= steps:
        power_of_four *= 4
    return power_of_four // 2


def _price_of_running_away(probe: Probe, replies: Replies) -> int:
    """Return what a replay cost beyond its probe's price, if it looped or recursed without end."""
    if replies == TIMED_OUT:
        return probe.max_steps // 2  # a loop's steps are cheap
    return LEAST_STEPS if '"RecursionError"' in replies else 0


def _read_rows(seen: dict[str, Any], length: int) -> list[list[Replies]]:
    """Return a row of replies for each edit that was tried. The sandbox sends each only once."""
    distinct = [str(replies) for replies in seen["replies"]]
    rows = []
    for positions in seen["rows"]:
        if len(positions) != length:
            raise ValueError("a row of the wrong length")
        rows.append([distinct[position] for position in positions])
    return rows


def _read_coverage(
    steps: Any, lines: Any, called: Any, types: Any, calls: Any, crash: Any
) -> Coverage:
    coverage = Coverage(min(int(steps), 2 * MOST_STEPS), called=set(map(int, called)))
    for piece, line in lines:
        coverage.lines.setdefault(int(piece), set()).add(int(line))
    coverage.types = [(int(piece), str(name), str(kind)) for piece, name, kind in types]
    coverage.calls = [(str(name), tuple(unpack(arguments))) for name, arguments in calls]
    if crash and str(crash[0]).isdigit():
        coverage.crash = (int(crash[0]), int(crash[1]))
    return coverage
