"""Take public courses through `racko-kit new` unchanged, and compare with their own runners.

    python benchmarks/existing_tests.py --exercism DIR --quixbugs DIR --gradescope DIR --jmu DIR

Each DIR is a copy of a repository on GitHub: exercism/python (MIT licence, by Exercism's
contributors), jkoppel/QuixBugs (MIT, by James Koppel and Derrick Lin),
gradescope/autograder_samples (by Gradescope) and JMU-CS/jmu_python_gradescope_utils (MIT, by JMU's
computer science department), which needs flake8 and coverage. --refactory takes the data.zip that
refactory.py does, and looks for cancelled passes in its correct programs. Linux only.
"""

import argparse
import contextlib
import io
import json
import os
import random
import shutil
import sys
import tempfile
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import refactory
from measure import KIT, measured
from own_runners import GRADESCOPE_RUNNER, Scores, under_a_json_runner, under_pytest

from autograder import cli
from autograder.course.assignment import Assignment, Course
from autograder.course.mutants import plant_bugs
from autograder.grading.grade import grade_each
from autograder.grading.scope import Scope
from autograder.ordinary.survey import baseline_of
from autograder.sandbox.interpreters import shared_starter

Program = dict[str, str]  # its files
CLASS_SIZE = 20
TRIES = 5  # of a short command, of which the cheapest counts
REFACTORY_SAMPLE = 40  # correct programs for each question


@dataclass
class Lab:
    """One assignment. The first of its `programs` is the solution."""

    name: str
    tests: dict[str, Path]  # files and folders, by their names among the tests
    programs: dict[str, Program]
    # For a course with a JSON runner: its scores, given a folder that is laid out as /autograder.
    json_runner: Callable[[Path], Scores] | None = None
    template: Path | None = None


def exercism_labs(copy: Path) -> Iterator[Lab]:
    """Yield each exercise with its example, its stub, and the example with one slip."""
    for config in sorted(copy.glob("exercises/*/*/.meta/config.json")):
        folder = config.parents[1]
        files = json.loads(config.read_bytes())["files"]
        stub = folder / files["solution"][0]
        example = (folder / files.get("example", files.get("exemplar"))[0]).read_text("utf-8")
        sources = {"example": example, "stub": stub.read_text("utf-8")}
        if bugs := list(plant_bugs(example)):
            sources["slip"] = random.Random(folder.name).choice(bugs).source
        tests = {path.name: path for path in sorted(folder.glob("*.py")) if path != stub}
        programs = {kind: {stub.name: source} for kind, source in sources.items()}
        yield Lab(folder.name, tests, programs, template=stub)


def quixbugs_labs(copy: Path) -> Iterator[Lab]:
    """Yield each program, corrected and with its bug."""
    for test in sorted(copy.glob("python_testcases/test_*.py")):
        name = test.stem.removeprefix("test_")
        needed = ["conftest.py", f"json_testcases/{name}.json"]
        needed += [
            f"python_testcases/{each}" for each in (test.name, "load_testdata.py", "node.py")
        ]
        programs = {}
        for kind, folder in [("correct", "correct_python_programs"), ("buggy", "python_programs")]:
            source = (copy / folder / f"{name}.py").read_text("utf-8")
            programs[kind] = {f"python_programs/{name}.py": source}
        tests = {each: copy / each for each in needed if (copy / each).exists()}
        yield Lab(name.replace("_", "-"), tests, programs)


def gradescope_labs(copy: Path) -> Iterator[Lab]:
    """Yield the Python sample, with its solution and its four faulty submissions."""
    sample = copy / "python" / "src"
    files = [sample / "solution/calculator.py", *sorted(sample.glob("inco*/calculator.py"))]
    programs = {file.parent.name: {file.name: file.read_text("utf-8")} for file in files}
    tests = {name: sample / name for name in ("tests", "run_tests.py")}
    yield Lab(
        "calculator", tests, programs, lambda base: under_a_json_runner(base, GRADESCOPE_RUNNER)
    )


def jmu_labs(copy: Path) -> Iterator[Lab]:
    """Yield each example with its sample, and that with wrong words, bad style or more code."""

    def runner(base: Path) -> Scores:
        (base / "source/tests/__init__.py").touch()  # as JMU's builder does
        return under_a_json_runner(base, "import run_tests", JMU_GRADESCOPE_BASE=str(base))

    for folder in sorted(copy.glob("examples/*")):
        sample = {file.name: file.read_text("utf-8") for file in folder.glob("sample/*.py")}
        source = sample["hello_world.py"]
        programs = {
            "sample": sample,
            "wrong": sample | {"hello_world.py": source.replace("World", "Earth")},
            "untidy": sample | {"hello_world.py": source + "\nx=1"},
            "untested": sample | {"hello_world.py": source + "\n\ndef more():\n    return 1\n"},
        }
        tests = {file.name: file for file in folder.glob("configurations/*.cfg")}
        tests |= {name: folder / name for name in ("tests", "config.ini")}
        tests["jmu_gradescope_utils"] = copy / "jmu_gradescope_utils"
        tests["run_tests.py"] = copy / "jmu_gradescope_utils/data/run_tests.py"
        yield Lab(folder.name.replace("_", "-"), tests, programs, runner)


def written(program: Program, folder: Path) -> Path:
    """Write a program's files, and return the folder."""
    for name, source in program.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(source, encoding="utf-8")
    return folder


def with_tests(lab: Lab, folder: Path) -> Path:
    """Copy a lab's tests into a folder, and return that."""
    for name, path in lab.tests.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            shutil.copytree(path, folder / name, ignore=shutil.ignore_patterns("data", "*.pyc"))
        else:
            shutil.copy(path, folder / name)
    return folder


def new(name: str, *arguments: object) -> Assignment:
    """Run `racko-kit new` in this process. Raises ValueError if it refuses."""
    said = io.StringIO()
    with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
        if cli.main(["new", name, *map(str, arguments)]):
            raise ValueError(said.getvalue().strip()[:600])
    return Course.at(Path.cwd()).assignment(name)


def make(lab: Lab, work: Path) -> Assignment:
    """Make a lab's assignment from its own files."""
    solution = written(next(iter(lab.programs.values())), work / "solution")
    tests = with_tests(lab, work / "tests")
    template = ["--template", lab.template] if lab.template else []
    named = ["--solution", *sorted(solution.iterdir()), "--tests", *sorted(tests.iterdir())]
    return new(lab.name, *named, *template)


def own_scores(lab: Lab, program: Program, base: Path, seconds: float) -> Scores:
    """Return a program's scores under the course's own runner."""
    source = with_tests(lab, written(program, base / "source"))
    if not lab.json_runner:
        return under_pytest(source, seconds)
    written(program, base / "submission")
    return lab.json_runner(base)


def compare(lab: Lab, work: Path, counts: Counter[str]) -> Assignment | None:
    """Count a lab's verdicts, and print each that differs from its own runner's."""
    counts["assignments"] += 1
    try:
        assignment = make(lab, work)
    except ValueError as error:
        print(f"{lab.name} is refused: {error}")
        return None
    counts["assignments that `new` takes"] += 1
    tests = baseline_of(assignment).tests
    unwitnessed = [test for test in tests if test.unwitnessed]
    counts.update({"tests": len(tests), "tests witnessed": len(tests) - len(unwitnessed)})
    if unwitnessed:
        print(f"{lab.name}: {len(unwitnessed)} not witnessed, as {unwitnessed[0].unwitnessed}")
    uploads = [written(files, work / "uploads" / kind) for kind, files in lab.programs.items()]
    sheets = grade_each(assignment, uploads, Scope(explain=False))
    for (kind, program), sheet in zip(lab.programs.items(), sheets, strict=True):
        theirs = own_scores(lab, program, work / kind, assignment.settings.limits.seconds)
        if lab.json_runner:
            ours = {each.title: each.score for each in sheet.results if each.max_score}
        else:
            ours = {each.id.partition("::")[2]: each.score for each in sheet.results}
        counts["cancelled passes"] += sum(r.mistake == "Pass cancelled" for r in sheet.results)
        if not theirs:
            counts["programs that their runner can't import, so gives no verdicts on"] += 1
            continue
        counts["verdicts"] += len(theirs)
        counts["verdicts that are failures"] += list(theirs.values()).count(0)
        for test in sorted(theirs.keys() | ours.keys()):
            if theirs.get(test) != ours.get(test):
                counts["verdicts that differ"] += 1
                print(f"{lab.name}, {kind}, {test}: {ours.get(test)}, not {theirs.get(test)}")
    return assignment


def measure_cpu(lab: Lab, work: Path, cpu: Counter[str]) -> None:
    """Add the milliseconds that the solution costs the kit, alone and in a class, and pytest."""

    def cost(*command: object, tries: int = TRIES) -> int:
        return round(1000 * min(measured(list(command)).cpu for _ in range(tries)))

    kind, program = next(iter(lab.programs.items()))
    pytest: list[object] = [sys.executable, "-m", "pytest", "-q", "-pno:cacheprovider"]
    pytest.append(work / kind / "source")
    cpu["plain pytest"] += cost(*pytest, "--disable-plugin-autoload")
    cpu["one grading"] += cost(KIT, "grade", lab.name, work / "uploads" / kind)
    sizes = []
    for size in (1, 1 + CLASS_SIZE):
        for student in range(size):  # each differs, as equal programs are graded only once
            own = {name: f"{source}\n# {student}\n" for name, source in program.items()}
            written(own, work / f"class{size}" / f"student{student}")
        options = ["--out", work / f"out{size}", "--jobs", 1]
        sizes.append(cost(KIT, "class", lab.name, work / f"class{size}", *options, tries=1))
    cpu["each in a class"] += (sizes[1] - sizes[0]) // CLASS_SIZE


def count_refactory(data: zipfile.ZipFile, work: Path, counts: Counter[str]) -> None:
    """Count the passes of a sample of correct programs, and those that are cancelled."""
    for question in refactory.QUESTIONS:
        assignment = new(f"q{question}", *refactory.write_question(data, question, work / question))
        names = sorted(n for n in data.namelist() if f"_{question}/code/correct/correct" in n)
        uploads = []
        for name in random.Random(0).sample(names, REFACTORY_SAMPLE):
            source = refactory.given(data, question) + refactory.text_of(data, name)
            uploads.append(written({"answer.py": source}, work / Path(name).stem))
        sheets = grade_each(assignment, uploads, Scope(explain=False))
        for upload, sheet in zip(uploads, sheets, strict=True):
            cancelled = sum(result.mistake == "Pass cancelled" for result in sheet.results)
            passes = sum(result.passed for result in sheet.results)
            counts.update({"programs": 1, "passes": passes, "cancelled passes": cancelled})
            if cancelled:
                print(f"{upload.name}: {cancelled} cancelled")


COURSES = {
    "quixbugs": quixbugs_labs,
    "jmu": jmu_labs,
    "gradescope": gradescope_labs,
    "exercism": exercism_labs,
}


def do_share(options: argparse.Namespace, job: int) -> dict[str, Counter[str]]:
    """Compare one job's share of the labs, in a course of its own. Return the counts by course."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as temporary, shared_starter():
        work = Path(temporary).resolve()
        measured([KIT, "init", work / "course", "--empty"])
        os.chdir(work / "course")
        for course, labs_in in COURSES.items():
            if not getattr(options, course):
                continue
            for number, lab in enumerate(labs_in(Path(getattr(options, course)))):
                if number % options.jobs != job or lab.name not in (options.only or [lab.name]):
                    continue
                lab.name = f"{course}-{lab.name}"
                assignment = compare(lab, work / lab.name, counts[course])
                if assignment and course == "exercism" and number % options.time_every == 0:
                    measure_cpu(lab, work / lab.name, counts["cpu"])
                sys.stdout.flush()
        if options.refactory and job == options.jobs - 1:
            count_refactory(zipfile.ZipFile(options.refactory), work, counts["refactory"])
    return counts


def main() -> None:
    """Print what differs as it is found, and then the totals."""
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    for course in (*COURSES, "refactory"):
        parser.add_argument(f"--{course}", type=os.path.abspath)
    parser.add_argument("--only", nargs="+", metavar="ASSIGNMENT")
    parser.add_argument("--time-every", type=int, default=17, metavar="N", help="of Exercism's")
    parser.add_argument("--jobs", type=int, default=1, metavar="N")
    options = parser.parse_args()
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    with ProcessPoolExecutor(options.jobs) as pool:
        for counts in pool.map(partial(do_share, options), range(options.jobs)):
            for course, found in counts.items():
                totals[course].update(found)
    cpu = totals.pop("cpu", Counter())
    for course, found in totals.items():
        print(course)
        for name, count in sorted(found.items()):
            print(f"{count:8} {name}")
    for name, milliseconds in cpu.items():
        ratio = milliseconds / cpu["plain pytest"]
        print(f"{milliseconds:8} ms of CPU, {ratio:.2f} of plain pytest's: {name}")


if __name__ == "__main__":
    main()
