"""Take Exercism's Python exercises through `racko-kit new`, and compare verdicts with pytest's.

Give it a copy of https://github.com/exercism/python (MIT licence, by Exercism's contributors).
Each exercise is graded on its example solution, its stub, and copies of the example with one slip.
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
from pathlib import Path
from xml.etree import ElementTree

from measure import KIT, Cost, measured

from autograder.course.assignment import Course
from autograder.course.bugs import plant_bugs
from autograder.harness.grade import list_tests

# Plain pytest, without the plugins that happen to be installed. A slip may loop for ever.
PYTEST = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload", "-p", "pytest_timeout"]
LIMITED = ["prlimit", "--as=2000000000"] if shutil.which("prlimit") else []


class Exercise:
    def __init__(self, folder: Path, work: Path) -> None:
        self.name, self.work = folder.name, work / folder.name
        files = json.loads((folder / ".meta/config.json").read_text(encoding="utf-8"))["files"]
        self.stub = folder / files["solution"][0]
        self.example = (folder / files.get("example", files.get("exemplar"))[0]).read_text("utf-8")
        self.tests = [path for path in sorted(folder.glob("*.py")) if path != self.stub]

    def written(self, label: str, source: str) -> Path:
        """A folder with that solution and, for pytest, the tests."""
        folder = self.work / label
        folder.mkdir(parents=True)
        (folder / self.stub.name).write_text(source, encoding="utf-8")
        for test in self.tests:
            shutil.copy(test, folder)
        return folder

    def solutions(self, slips: int) -> dict[str, str]:
        bugs = list(plant_bugs(self.example))
        chosen = random.Random(self.name).sample(bugs, min(slips, len(bugs)))
        broken = {f"slip{n}": bug.source for n, bug in enumerate(chosen)}
        return {"example": self.example, "stub": self.stub.read_text(encoding="utf-8"), **broken}


def under_pytest(folder: Path, seconds: float) -> tuple[dict[str, bool], Cost]:
    """Whether each test passed. There are none if a test file can't be imported."""
    report = folder / "report.xml"
    command = [*LIMITED, *PYTEST, f"--timeout={seconds}", f"--junitxml={report}", folder]
    cost = measured(command, fine=(0, 1, 2))
    verdicts: dict[str, bool] = {}
    for case in ElementTree.parse(report).iter("testcase"):
        if case.get("classname") and case.find("skipped") is None:
            name = f"{case.attrib['classname'].rpartition('.')[2]}::{case.get('name')}"
            failed = case.find("failure") is not None or case.find("error") is not None
            verdicts[name] = verdicts.get(name, True) and not failed
    return verdicts, cost


def under_the_kit(name: str, file: Path, tests: list[str]) -> tuple[dict[str, bool], Cost]:
    report = file.with_name("results.json")
    cost = measured([KIT, "grade", name, file, "--json", report], fine=(0, 1))
    results = json.loads(report.read_text(encoding="utf-8"))["tests"]
    passed = [result["status"] == "passed" for result in results] or [False] * len(tests)
    return dict(zip(tests, passed, strict=False)), cost


def compare(exercise: Exercise, slips: int, counts: Counter[str], costs: dict[str, Cost]) -> None:
    solution = exercise.written("solution", exercise.example) / exercise.stub.name
    command: list[str | Path] = [KIT, "new", exercise.name]
    command += ["--solution", solution, "--template", exercise.stub]
    made = subprocess.run([*command, "--tests", *exercise.tests], capture_output=True, text=True)
    if made.returncode:
        print(f"{exercise.name}: refused. {made.stderr.strip()[:600]}")
        return
    assignment = Course.at(Path.cwd()).assignment(exercise.name)
    tests = [result.id.partition("::")[2] for result in list_tests(assignment)]
    differing = []
    for label, source in exercise.solutions(slips).items():
        folder = exercise.written(label, source)
        theirs, their_cost = under_pytest(folder, assignment.settings.limits.seconds)
        ours, our_cost = under_the_kit(exercise.name, folder / exercise.stub.name, tests)
        kind = "examples" if label == "example" else "broken"
        for key, cost in [(f"{kind}, pytest", their_cost), (f"{kind}, kit", our_cost)]:
            costs[key] = costs.get(key, Cost()) + cost
        if not theirs:
            counts["solutions that pytest can't import, and gives no verdicts for"] += 1
            continue
        counts[f"solutions: {kind}"] += 1
        counts["verdicts"] += len(theirs)
        counts["verdicts that are failures"] += list(theirs.values()).count(False)
        wanted = dict.fromkeys(theirs, True) if label == "example" else theirs
        names = sorted(wanted.keys() | ours.keys())
        differing += [(label, n, ours.get(n)) for n in names if wanted.get(n) != ours.get(n)]
    counts["verdicts that differ"] += len(differing)
    counts["exercises that `new` takes"] += 1
    counts["exercises with every verdict the same"] += not differing
    for label, test, passed in differing[:3]:
        print(f"{exercise.name}: on {label}, {test} {'passes' if passed else 'fails'} in the kit")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("copy", type=Path, help="of exercism/python")
    parser.add_argument("--slips", type=int, default=1, help="broken copies of each example")
    parser.add_argument("--only", nargs="+", metavar="EXERCISE")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth exercise")
    options = parser.parse_args()
    configs = sorted(options.copy.resolve().glob("exercises/*/*/.meta/config.json"))
    folders = [path.parents[1] for path in configs[:: options.every]]
    folders = [folder for folder in folders if folder.name in (options.only or [folder.name])]
    if not folders:
        sys.exit(f"There are no such exercises in {options.copy}.")
    counts, costs = Counter({"exercises": len(folders)}), dict[str, Cost]()
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary).resolve()
        measured([KIT, "init", work / "course", "--empty"])
        os.chdir(work / "course")
        for folder in folders:
            compare(Exercise(folder, work / "work"), options.slips, counts, costs)
            sys.stdout.flush()
        os.chdir(work.parent)
    for name, count in sorted(counts.items()):
        print(f"{count:7} {name}")
    for name, cost in costs.items():
        print(f"{name:17}{cost}")
    ours, theirs = (
        sum((costs[k] for k in costs if k.endswith(e)), Cost()) for e in ("kit", "test")
    )
    if theirs.wall:
        clock, cpu = ours.wall / theirs.wall, ours.cpu / theirs.cpu
        print(f"Kit / pytest: {clock:.2f} by the clock, {cpu:.2f} in CPU")


if __name__ == "__main__":
    main()
