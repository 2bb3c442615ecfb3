"""Take Exercism's Python exercises through `racko-kit new`, and compare verdicts with pytest's.

Give it a copy of https://github.com/exercism/python (MIT licence, by Exercism's contributors).
Each exercise is graded on its example solution, its stub, and copies of the example with one slip.
The kit has its default settings, so it also explains each failure and looks for the faulty line.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

from measure import KIT, Cost, measured

from autograder.course.assignment import Course
from autograder.course.mutants import plant_bugs
from autograder.grading.grade import list_tests

# Plain pytest, without the plugins that happen to be installed. A slip may fill the memory.
PYTEST = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload"]
PYTEST += ["-p", "no:cacheprovider", "-p", "kits_time_limit"]
LIMITED = ["prlimit", "--as=1000000000"] if shutil.which("prlimit") else []
ENDLESS = "slip that times out"

Verdicts = dict[str, bool]  # whether each test passed


@dataclass
class Findings:
    """Of one exercise. A solution's costs are its kind, the kit's cost and pytest's."""

    name: str
    problems: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    costs: list[tuple[str, Cost, Cost]] = field(default_factory=list)

    def __str__(self) -> str:
        costs = [f"{kind} {ours.cpu:.1f}/{theirs.cpu:.1f}" for kind, ours, theirs in self.costs]
        line = f"{self.name:30}{self.counts['verdicts']:4} verdicts  {', '.join(costs)}"
        return "\n    ".join([line, *self.problems[:3]])


class Exercise:
    def __init__(self, folder: Path, work: Path) -> None:
        self.name, self.work = folder.name, work / folder.name
        files = json.loads((folder / ".meta/config.json").read_text(encoding="utf-8"))["files"]
        self.stub: Path = folder / files["solution"][0]
        self.example = (folder / files.get("example", files.get("exemplar"))[0]).read_text("utf-8")
        self.tests = [path for path in sorted(folder.glob("*.py")) if path != self.stub]

    def written(self, label: str, source: str) -> Path:
        """That solution's file, in a folder that also has the tests, for pytest."""
        folder = self.work / label
        folder.mkdir(parents=True)
        (folder / self.stub.name).write_text(source, encoding="utf-8")
        for test in self.tests:
            shutil.copy(test, folder)
        return folder / self.stub.name

    def solutions(self, slips: int) -> list[tuple[str, str]]:
        bugs = list(plant_bugs(self.example))
        chosen = random.Random(self.name).sample(bugs, min(slips, len(bugs)))
        stub = self.stub.read_text(encoding="utf-8")
        return [("example", self.example), ("stub", stub), *(("slip", b.source) for b in chosen)]


def under_pytest(folder: Path, seconds: float) -> tuple[Verdicts, Cost]:
    """There are no verdicts if a test file can't be imported."""
    report = folder / "report.xml"
    variables = [f"SECONDS_PER_TEST={seconds}", f"MARK_OF_A_TIMEOUT={folder / 'timed-out'}"]
    variables += [f"PYTHONPATH={Path(__file__).resolve().parent}"]
    command = ["env", *variables, *LIMITED, *PYTEST, f"--junitxml={report}", folder]
    cost = measured(command, fine=(0, 1, 2))
    verdicts: Verdicts = {}
    for case in ElementTree.parse(report).iter("testcase"):
        if case.get("classname") and case.find("skipped") is None:
            name = f"{case.attrib['classname'].rpartition('.')[2]}::{case.get('name')}"
            failed = case.find("failure") is not None or case.find("error") is not None
            verdicts[name] = verdicts.get(name, True) and not failed
    return verdicts, cost


def under_the_kit(name: str, file: Path, tests: list[str]) -> tuple[Verdicts, Cost]:
    report = file.with_name("results.json")
    cost = measured([KIT, "grade", name, file, "--json", report], fine=(0, 1))
    results = json.loads(report.read_text(encoding="utf-8"))["tests"]
    passed = [result["status"] == "passed" for result in results] or [False] * len(tests)
    return dict(zip(tests, passed, strict=False)), cost


def compare(work: Path, slips: int, folder: Path) -> Findings:
    exercise, found = Exercise(folder, work), Findings(folder.name)
    os.chdir(work / "course")
    command: list[str | Path] = [KIT, "new", exercise.name, "--template", exercise.stub]
    command += ["--solution", exercise.written("solution", exercise.example)]
    made = subprocess.run([*command, "--tests", *exercise.tests], capture_output=True, text=True)
    if made.returncode:
        found.problems.append(f"Refused. {made.stderr.strip()[:600]}")
        return found
    assignment = Course.at(Path.cwd()).assignment(exercise.name)
    # Gradescope's results have titles, and pytest's have ids.
    tests = [result.id.partition("::")[2] for result in list_tests(assignment)]
    for number, (kind, source) in enumerate(exercise.solutions(slips)):
        file = exercise.written(f"{kind}{number}", source)
        theirs, their_cost = under_pytest(file.parent, assignment.settings.limits.seconds)
        ours, our_cost = under_the_kit(exercise.name, file, tests)
        timed_out = kind == "slip" and file.with_name("timed-out").exists()
        found.costs.append((ENDLESS if timed_out else kind, our_cost, their_cost))
        if not theirs and kind != "example":
            found.counts["solutions that pytest can't import, and gives no verdicts for"] += 1
            continue
        found.counts["verdicts"] += len(theirs)
        found.counts["verdicts that are failures"] += list(theirs.values()).count(False)
        wanted = dict.fromkeys(theirs, True) if kind == "example" else theirs
        for test in sorted(wanted.keys() | ours.keys()):
            if wanted.get(test) != ours.get(test):
                does = "passes" if ours.get(test) else "fails"
                found.problems.append(f"On the {kind}, {test} {does} only in the kit")
    found.counts["verdicts that differ"] = len(found.problems)
    found.counts["exercises that `new` takes"] = 1
    found.counts["exercises with every verdict the same"] = not found.problems
    return found


def print_totals(findings: list[Findings]) -> None:
    counts = Counter({"exercises": len(findings)})
    for found in findings:
        counts.update(found.counts)
    for name, count in sorted(counts.items()):
        print(f"{count:7} {name}")
    costs = [cost for found in findings for cost in found.costs]
    rows = {kind: [c for c in costs if c[0] == kind] for kind in sorted({c[0] for c in costs})}
    rows |= {"all that don't time out": [c for c in costs if c[0] != ENDLESS], "all": costs}
    print(f"{'Seconds, kit / pytest':30}{'by the clock':>24}{'of CPU':>24}")
    for kind, chosen in rows.items() if costs else ():
        ours, theirs = sum((c[1] for c in chosen), Cost()), sum((c[2] for c in chosen), Cost())
        pairs = [(ours.wall, theirs.wall), (ours.cpu, theirs.cpu)]
        ratios = "".join(f"{f'{a:.1f} / {b:.1f} = {a / b:.2f}':>24}" for a, b in pairs)
        print(f"{len(chosen):4} {kind:25}{ratios}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("copy", type=Path, help="of exercism/python")
    parser.add_argument("--slips", type=int, default=1, help="broken copies of each example")
    parser.add_argument("--only", nargs="+", metavar="EXERCISE")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth exercise")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="exercises at a time")
    options = parser.parse_args()
    configs = sorted(options.copy.resolve().glob("exercises/*/*/.meta/config.json"))
    folders = [path.parents[1] for path in configs[:: options.every]]
    folders = [folder for folder in folders if folder.name in (options.only or [folder.name])]
    if not folders:
        sys.exit(f"There are no such exercises in {options.copy}.")
    print("Seconds of CPU, kit/pytest:")
    findings = []
    with tempfile.TemporaryDirectory() as temporary, ProcessPoolExecutor(options.jobs) as pool:
        work = Path(temporary).resolve()
        measured([KIT, "init", work / "course", "--empty"])
        for found in pool.map(partial(compare, work, options.slips), folders):
            print(found, flush=True)
            findings.append(found)
    print_totals(findings)


if __name__ == "__main__":
    main()
