"""Take nbgrader's and otter's own examples through `new`, and compare with those tools' verdicts.

It needs copies of https://github.com/jupyter/nbgrader (by the Jupyter Development Team) and
https://github.com/ucbds-infra/otter-grader (by UC Berkeley), and another Python that has
nbgrader, otter-grader, ipykernel, pandas, matplotlib and tqdm, with numpy<2: under NumPy 2, otter
fails its own solution, whose saved output says True for np.True_. The kit's Python needs pandas.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from measure import KIT

from autograder.course.assignment import Course
from autograder.grading.grade import grade
from autograder.grading.scope import Scope

Verdicts = dict[str, tuple[bool, float]]  # by test: whether it passed, and what it is worth

OTTER_GRADES = """
import glob, json, sys
from otter.execute import grade_notebook
results = grade_notebook(sys.argv[1], tests_glob=glob.glob("tests/*.py"), test_dir="tests", cwd=".")
verdicts = {}
for name, file in results.results.items():
    for number, each in enumerate(file.test_case_results, 1):
        verdicts[f"{name}_{number}"] = (each.passed, each.test_case.points)
json.dump(verdicts, open("verdicts.json", "w"))
"""
SHORTEST_SECRET = 8  # characters; a shorter line is in any program


def run(*command: object, cwd: Path) -> None:
    """Run a command, and end the benchmark if it fails."""
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)


def cells_of(notebook: Path) -> list[dict]:  # type: ignore[type-arg]
    """Return a notebook's cells."""
    return list(json.loads(notebook.read_text(encoding="utf-8"))["cells"])


def lines_of(*notebooks: Path) -> set[str]:
    """Return the lines of some notebooks' cells, less any comment at their ends."""
    cells = [cell for notebook in notebooks for cell in cells_of(notebook)]
    lines = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] != "raw")
    return {re.sub(r"#.*|\*\*SOLUTION:\*\*", "", line).strip() for line in lines.split("\n")}


def bare(text: str) -> str:
    """Return text in a form that neither JSON nor the kit's rewriting of a test changes."""
    return re.sub(r"""\b(demo|problem\d)\.|\\n|[\s"'\\]""", "", text)


def leaks(handout: Path, secrets: set[str], given: set[str]) -> list[str]:
    """Return the lines that the tool keeps from students, and that a handout has."""
    with zipfile.ZipFile(handout) as archive:
        engine = re.compile(r"packages\.zip|licences/|/autograder/(?!assignments/)")
        names = [name for name in archive.namelist() if not engine.search(name)]
        text = bare("".join(archive.read(name).decode(errors="replace") for name in names))
    public = bare("".join(given))
    secrets = {bare(line) for line in secrets if len(bare(line)) >= SHORTEST_SECRET}
    secrets = {line for line in secrets if line not in public}
    found = sorted(line for line in secrets if line in text)
    print(f"  {len(found)} of {len(secrets)} lines of answers and hidden tests are in the handout")
    return found


def under_the_kit(course: Path, name: str, submission: Path) -> Verdicts:
    """Return the kit's verdicts."""
    sheet = grade(Course.at(course).assignment(name), submission, Scope(search=False))
    return {
        result.name.partition("::test_")[2]: (result.passed, result.max_score)
        for result in sheet.results
    }


def differences(course: Path, name: str, work: list[Path], tool: Callable[[Path], Verdicts]) -> int:
    """Print how each submission does both ways, and return how many verdicts differ."""
    count = 0
    for submission in work:
        theirs = tool(submission)
        ours = under_the_kit(course, name, submission)
        differing = sorted(theirs.keys() ^ ours.keys())
        for test in theirs.keys() & ours.keys():
            # The kit's points are in hundredths.
            if theirs[test][0] != ours[test][0] or abs(theirs[test][1] - ours[test][1]) > 0.01:
                differing.append(test)
        failed = sum(not passed for passed, _ in theirs.values())
        print(f"  {submission.name}: fails {failed} of {len(theirs)}; differing: {differing}")
        count += len(differing)
    return count


def nbgrader(copy: Path, python: Path, course: Path, folder: Path) -> int:
    """Return the number of faults on ps1."""
    guide = copy / "nbgrader/docs/source/user_guide"
    run(KIT, "new", "ps1", "--solution", guide / "source/ps1", cwd=course)
    run(KIT, "build", "ps1", cwd=course)
    shutil.copytree(guide / "source/ps1", folder / "source/ps1")
    shutil.copytree(guide / "submitted", folder / "submitted")
    for command in ("generate_assignment", "autograde"):
        run(python, "-m", "nbgrader", command, "ps1", "--CourseDirectory.course_id=c", cwd=folder)

    def verdicts(submission: Path) -> Verdicts:
        found = {}
        for notebook in (folder / "autograded" / submission.name / "ps1").glob("*.ipynb"):
            for cell in cells_of(notebook):
                about = cell["metadata"].get("nbgrader", {})
                if about.get("grade") and not about.get("solution"):
                    crashed = any(each["output_type"] == "error" for each in cell["outputs"])
                    found[about["grade_id"]] = (not crashed, about["points"])
        return found

    print("nbgrader's ps1")
    secrets = lines_of(*folder.glob("source/ps1/*.ipynb"))
    given = lines_of(*folder.glob("release/ps1/*.ipynb"))
    leaked = leaks(course / "ps1-handout.zip", secrets, given)
    return len(leaked) + differences(course, "ps1", sorted(folder.glob("submitted/*")), verdicts)


def otter(copy: Path, python: Path, course: Path, folder: Path) -> int:
    """Return the number of faults on the tutorial's demo.ipynb."""
    shutil.copytree(copy / "docs/tutorial", folder)
    run(KIT, "new", "demo", "--solution", folder / "demo.ipynb", cwd=course)
    run(KIT, "build", "demo", cwd=course)
    assign = ["assign", "demo.ipynb", "dist", "--no-pdfs", "--no-run-tests"]
    run(python, "-m", "otter", *assign, cwd=folder)
    with zipfile.ZipFile(next(folder.glob("dist/autograder/*.zip"))) as archive:
        archive.extractall(folder / "grader")

    def verdicts(submission: Path) -> Verdicts:
        run(python, "-c", OTTER_GRADES, submission, cwd=folder / "grader")
        return dict(json.loads((folder / "grader/verdicts.json").read_text(encoding="utf-8")))

    print("otter's demo")
    released = folder / "dist/student/demo.ipynb"
    public_tests = json.loads(released.read_text(encoding="utf-8"))["metadata"]["otter"]["tests"]
    given = lines_of(released) | {re.sub(r">>> |\.\.\. ", "", json.dumps(public_tests))}
    leaked = leaks(course / "demo-handout.zip", lines_of(folder / "demo.ipynb"), given)
    work = sorted(folder.glob("submissions/ipynbs/*.ipynb"))
    return len(leaked) + differences(course, "demo", work, verdicts)


def main() -> None:
    """Run both comparisons, and fail if any verdict differs or any line leaks."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nbgrader", type=Path, help="a copy of its repository")
    parser.add_argument("otter", type=Path, help="a copy of its repository")
    parser.add_argument("python", type=Path, help="one that has both tools")
    options = parser.parse_args()
    python = options.python.absolute()
    os.environ["PATH"] = (
        f"{python.parent}{os.pathsep}{os.environ['PATH']}"  # for nbgrader's alembic
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        course = folder / "course"
        run(KIT, "init", course, "--empty", cwd=folder)
        faults = nbgrader(options.nbgrader.resolve(), python, course, folder / "nbgrader")
        faults += otter(options.otter.resolve(), python, course, folder / "otter")
    sys.exit(f"{faults} faults" if faults else 0)


if __name__ == "__main__":
    main()
