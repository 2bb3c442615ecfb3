"""Take Gradescope's own Python sample through `new` and `build`, and compare with its own runner.

Give it python/src of a copy of https://github.com/gradescope/autograder_samples (by Gradescope).
The kit's scores come from the engine in the built zip. One of the sample's tests gives a random
score, so its own runner is given the seed that the kit gives every test.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from measure import KIT, measured

# The sample's run_tests.py, with two paths under /autograder changed, and the seed.
OWN_RUNNER = """
import random, unittest
from gradescope_utils.autograder_utils import files
from gradescope_utils.autograder_utils.json_test_runner import JSONTestResult, JSONTestRunner

files.check_submitted_files.__defaults__ = (".",)
start = JSONTestResult.startTest
JSONTestResult.startTest = lambda result, test: (random.seed(0), start(result, test))
with open("results.json", "w") as results:
    runner = JSONTestRunner(visibility="visible", stream=results)
    runner.run(unittest.defaultTestLoader.discover("tests"))
"""


def scores(results: Path) -> dict[str, tuple[float, float]]:
    tests = json.loads(results.read_text(encoding="utf-8"))["tests"]
    return {
        test["name"]: (test["score"], test["max_score"]) for test in tests if test.get("max_score")
    }


def under_its_own_runner(sample: Path, submission: Path, folder: Path) -> Path:
    shutil.copytree(sample / "tests", folder / "tests")
    shutil.copy(submission / "calculator.py", folder)
    subprocess.run([sys.executable, "-c", OWN_RUNNER], cwd=folder, check=True, capture_output=True)
    return folder / "results.json"


def under_the_kit(built: Path, submission: Path, folder: Path) -> Path:
    zipfile.ZipFile(built).extractall(folder / "source")
    shutil.copytree(submission, folder / "submission")
    (folder / "results").mkdir()
    measured([sys.executable, "-S", folder / "source" / "on_gradescope.py", folder])
    return folder / "results" / "results.json"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("copy", type=Path, help="of python/src")
    sample = parser.parse_args().copy.resolve()
    submissions = sorted(path.parent for path in sample.glob("*/calculator.py"))
    if sample / "solution" not in submissions:
        sys.exit(f"There is no solution/calculator.py in {sample}.")
    differing = 0
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary).resolve()
        measured([KIT, "init", work / "course", "--empty"])
        os.chdir(work / "course")
        solution = sample / "solution" / "calculator.py"
        measured([KIT, "new", "calculator", "--solution", solution, "--tests", sample / "tests"])
        measured([KIT, "build", "calculator"])
        [built] = Path.cwd().rglob("*gradescope*.zip")
        for each in submissions:
            theirs = scores(under_its_own_runner(sample, each, work / "theirs" / each.name))
            ours = scores(under_the_kit(built, each, work / "ours" / each.name))
            totals = [sum(score for score, _ in side.values()) for side in (theirs, ours)]
            print(f"{each.name:13} its own runner {totals[0]:4g}, the kit {totals[1]:4g}")
            for name in sorted(theirs.keys() | ours.keys()):
                if theirs.get(name) != ours.get(name):
                    differing += 1
                    print(f"  {name}: {theirs.get(name)} and {ours.get(name)}")
        os.chdir(work.parent)
    print(f"Tests whose scores differ: {differing}")
    sys.exit(bool(differing))


if __name__ == "__main__":
    main()
