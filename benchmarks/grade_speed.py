"""Time `racko-kit grade checkpoint-a` beside the usual gradescope-utils recipe, on the same cases.

Usage: python benchmarks/grade_speed.py [--rounds 21]
"""

import argparse
import compileall
import contextlib
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from unittest import mock

from measure import KIT, measured

from autograder.course.assignment import ENGINE, Assignment, Course
from autograder.grading.grade import check_reference
from autograder.student.attempt import Attempt
from autograder.student.calls import Call


def cases_of(assignment: Assignment) -> dict[str, list[Any]]:
    """Every call and run that the kit's tests make of the reference, with what came of it."""
    attempts: list[Attempt] = []
    original = Attempt.__init__

    def watched(attempt: Attempt, *args: Any) -> None:
        original(attempt, *args)
        attempts.append(attempt)

    with mock.patch.object(Attempt, "__init__", watched):
        check_reference(assignment)
    functions: dict[object, list[Any]] = {}
    transcripts = []
    for attempt in attempts:
        outcome, typed = attempt.outcome, "".join(f"{line}\n" for line in attempt.typed or [])
        case = {"typed": typed, "printed": outcome.printed, "status": outcome.status}
        if isinstance(attempt, Call):
            call = {"name": attempt.subject, "args": attempt.args, "value": outcome.value}
            functions.setdefault(attempt.student, []).append(
                {**case, **call, "after": outcome.args}
            )
        else:
            transcripts.append({**case, "args": attempt.what.split()[2:]})
    return {"functions": list(functions.values()), "transcripts": transcripts}


def resident_kb(pid: int) -> int:
    """Of a process and all below it. Shared pages count once for each, so this errs high."""
    with contextlib.suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/status").read_text().split("VmRSS:")[1].split()[0])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return own + sum(resident_kb(int(child)) for child in children)
    return 0


def peak_megabytes(command: list[str]) -> float:
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, resident_kb(process.pid))
    return peak / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=21)
    rounds = parser.parse_args().rounds
    assignment = Course().assignment("checkpoint-a")
    compileall.compile_dir(ENGINE, quiet=1)  # as installing does, and has done for the recipe
    cases = cases_of(assignment)
    tests = len(cases["functions"]) + len(cases["transcripts"])
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(assignment.reference, folder)
        Path(folder, "cases.json").write_text(json.dumps(cases))
        results = Path(folder, "results.json")
        kit = [str(KIT), "grade", assignment.name]
        kit += [f"{folder}/racko.py", "--json", f"{folder}/kit.json"]
        recipe = [sys.executable, str(Path(__file__).with_name("usual_recipe.py"))]
        recipe += [f"{folder}/cases.json", folder, str(results)]
        times = [(measured(kit).wall, measured(recipe).wall) for _ in range(rounds + 1)][1:]
        if json.loads(results.read_text())["score"] != tests:
            sys.exit("The recipe did not pass every test, so the comparison means nothing.")
        memory = peak_megabytes(kit)
    ratios = sorted(ours / theirs for ours, theirs in times)
    calls = sum(map(len, cases["functions"]))
    print(f"{calls} calls and {len(cases['transcripts'])} transcripts")
    for name, column in zip(["racko-kit", "usual recipe"], zip(*times, strict=True), strict=True):
        print(f"{name:<13} {statistics.median(column):.3f} s")
    print(f"ratio         {statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})")
    print(f"peak memory   {memory:.0f} MB in all of racko-kit's processes")


if __name__ == "__main__":
    main()
