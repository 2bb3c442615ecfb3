"""Time `racko-kit class`: beside other ways to grade, on a second run, and its report's search.

Usage: python benchmarks/whole_class.py [--students 500] [--in-turn 25] [--correct 100] [--rounds 5]
                                        [--compared 100]
       python benchmarks/whole_class.py --picture docs/class-report.png
Needs Linux or macOS, Playwright, and chromium on PATH.
"""

import argparse
import compileall
import contextlib
import csv
import json
import random
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from grade_speed import cases_of
from measure import KIT, Cost, measured

from autograder.authoring.pool import core_count
from autograder.course.assignment import ENGINE, Course
from autograder.course.markers import solution_blocks
from autograder.course.mutants import plant_bugs
from autograder.grading.grade import grade
from autograder.grading.scope import Scope

ASSIGNMENT = Course().assignment("checkpoint-a")
RECIPE_RUNS = 3  # before each run of the class, and again after it


def programs(count: int) -> list[str]:
    """Return a class's programs.

    Of every 50, 25 are right, 21 have a bug, 2 have two, one a syntax error, and one is the
    template. Each 50 has the same faults, so that classes of any size are equally hard to grade.
    """
    chance = random.Random(0)
    source = ASSIGNMENT.reference.read_text(encoding="utf-8")
    asked_for = {line for block in solution_blocks(source, ASSIGNMENT.reference) for line in block}
    used = grade(ASSIGNMENT, ASSIGNMENT.reference, Scope(observe=True)).used

    def bugs(text: str) -> list[str]:
        return [b.source for b in plant_bugs(text) if b.line in asked_for and b.function in used]

    single = bugs(source)
    made = []
    for number in range(count):
        chance.seed(number % 50)
        kind = number * 21 % 50  # so that a small class is mixed too
        text = source if kind < 25 else chance.choice(single)
        if kind in (46, 47):
            text = chance.choice(bugs(text))
        elif kind == 48:
            text = source.replace(":\n", "\n", 1)
        elif kind == 49:
            text = ASSIGNMENT.template.read_text(encoding="utf-8")
        made.append(f"{text}\nAUTHOR = 'Student {number + 1}'\n")
    return made


def correct_programs(count: int) -> list[str]:
    """Return programs that are all right, and all distinct."""
    source = ASSIGNMENT.reference.read_text(encoding="utf-8")
    return [f"{source}\nAUTHOR = {number}\n" for number in range(count)]


def write_export(folder: Path, texts: list[str]) -> Path:
    """Write a class as Gradescope exports one, and return its zip, beside `folder`."""
    listings = []
    for number, text in enumerate(texts, 1):
        (folder / f"submission_{number}").mkdir(parents=True)
        (folder / f"submission_{number}" / "racko.py").write_text(text, encoding="utf-8")
        listings.append(f"submission_{number}:\n  :submitters:\n  - :name: Student {number:03}\n")
    (folder / "submission_metadata.yml").write_text("".join(listings), encoding="utf-8")
    return Path(shutil.make_archive(str(folder), "zip", folder.parent, folder.name))


def as_a_class(export: Path) -> tuple[Cost, dict[str, float]]:
    """Return the cost of `class`, and each score. A second call is a regrade."""
    out = export.with_suffix(".out")
    cost = measured([KIT, "class", ASSIGNMENT.name, export, "--out", out])
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return cost, {row["Submission"]: float(row["Total"]) for row in csv.DictReader(file)}


def in_turn(folder: Path, numbers: range) -> tuple[Cost, dict[str, float]]:
    """Return the cost of `grade` on each of these students, and each score."""
    cost = Cost()
    scores = {}
    results = folder.with_name("results.json")
    for student in (folder / f"submission_{number}" for number in numbers):
        cost += measured([KIT, "grade", ASSIGNMENT.name, student, "--json", results], fine=(0, 1))
        scores[student.name] = json.loads(results.read_bytes())["score"]
    return cost, scores


@contextlib.contextmanager
def in_a_browser() -> Iterator[Any]:
    """Yield a page of Chromium."""
    # Imported here, so that the timings that need no browser run without Playwright.
    from playwright.sync_api import sync_playwright

    flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    flags += ["--disable-gpu", "--disable-quic", "--no-first-run"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        yield browser.new_page(viewport={"width": 1100, "height": 860}, offline=True)


def seconds_to_search(report: Path) -> float:
    """Return the time to open a report and search it, which reads all the code too."""
    with in_a_browser() as page:
        start = time.perf_counter()
        page.goto(report.as_uri())
        page.fill("#search", "Student 2")
        found = page.locator(".student bdi").all_inner_texts()
        seconds = time.perf_counter() - start
    if found != ["Student 002"]:
        sys.exit(f"The search found {found}.")
    return seconds


def mixed_class(scratch: Path, size: int, sample: int) -> None:
    """Time a class with mistakes in it twice, beside `grade` on a sample of it."""
    export = write_export(scratch / "mixed", programs(size))
    sample = min(sample, size)
    # A machine's speed drifts, so each comparison is run half before and half after.
    theirs, expected = in_turn(scratch / "mixed", range(1, sample + 1, 2))
    first, scores = as_a_class(export)
    second, again = as_a_class(export)
    rest, more = in_turn(scratch / "mixed", range(2, sample + 1, 2))
    theirs += rest
    expected |= more
    if again != scores or any(scores[name] != score for name, score in expected.items()):
        sys.exit("The scores differ.")
    report = export.with_suffix(".out") / "report.html"
    print(f"{size} mixed students, of whom {sum(s == 100 for s in scores.values())} get full marks")
    print(f"  first run  {first}\n  second run {second}")
    print(f"  second / first: {second.wall / first.wall:.3f}")
    print(f"  a student / `grade` on one: {first.wall / size / (theirs.wall / sample):.3f}")
    megabytes = report.stat().st_size / 1e6
    print(f"  the report, {megabytes:.1f} MB, is searched in {seconds_to_search(report):.2f} s")


def correct_class(scratch: Path, size: int, rounds: int) -> None:
    """Time a class of correct programs beside the usual recipe."""
    export = write_export(scratch / "right", correct_programs(size))
    cases = cases_of(ASSIGNMENT)
    results = scratch / "recipe.json"
    (scratch / "cases.json").write_text(json.dumps(cases))
    recipe = [sys.executable, Path(__file__).with_name("usual_recipe.py"), scratch / "cases.json"]
    recipe += [scratch / "right" / "submission_1", results]
    print(f"{size} distinct correct students")
    measured(recipe)  # to warm the caches
    after = [measured(recipe).wall for _ in range(RECIPE_RUNS)]
    ratios = []
    for _ in range(rounds):
        shutil.rmtree(export.with_suffix(".out"), ignore_errors=True)
        ours, scores = as_a_class(export)
        before = after
        after = [measured(recipe).wall for _ in range(RECIPE_RUNS)]
        passed = json.loads(results.read_text())["score"] == sum(map(len, cases.values()))
        if not passed or set(scores.values()) != {100}:
            sys.exit("A correct program lost points, so the comparison means nothing.")
        usual = statistics.median(before + after)
        ratios.append(ours.wall / size / usual)
        print(f"  first run  {ours}; the usual recipe on one, {usual:.2f} s", flush=True)
    spread = f"{min(ratios):.3f} to {max(ratios):.3f}"
    print(f"  a student / the usual recipe on one: {statistics.median(ratios):.3f} ({spread})")


def cost_of_mistakes(scratch: Path, size: int) -> None:
    """Compare the CPU time of a mixed class with that of a correct class of the same size."""
    # A machine's speed drifts, so the correct class is run both before and after.
    before, _ = as_a_class(write_export(scratch / "before", correct_programs(size)))
    mixed, scores = as_a_class(write_export(scratch / "between", programs(size)))
    after, _ = as_a_class(write_export(scratch / "after", correct_programs(size)))
    print(f"{size} mixed students, of whom {sum(s < 100 for s in scores.values())} lose points")
    print(f"  correct    {before}\n  mixed      {mixed}\n  correct    {after}")
    print(f"  mixed / correct, in CPU: {mixed.cpu / statistics.mean([before.cpu, after.cpu]):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=500, help="in the mixed class; 0 skips it")
    parser.add_argument("--in-turn", type=int, default=25, help="of those, to `grade` one by one")
    parser.add_argument("--correct", type=int, default=100, help="in the correct class; 0 skips it")
    parser.add_argument("--rounds", type=int, default=5, help="of the correct class")
    parser.add_argument(
        "--compared", type=int, default=100, help="in each class, mixed beside correct; 0 skips it"
    )
    parser.add_argument("--picture", type=Path, help="only save a picture of a small class's page")
    options = parser.parse_args()
    compileall.compile_dir(ENGINE, quiet=1)  # as installing does
    with tempfile.TemporaryDirectory() as folder:
        if options.picture:
            as_a_class(write_export(Path(folder, "small"), programs(24)))
            with in_a_browser() as page:
                page.goto(Path(folder, "small.out", "report.html").as_uri())
                for cause in (".mistake[open]", ".mistake:has(.proven)"):  # close one, open another
                    page.locator(f"{cause} > summary").first.click()
                page.mouse.move(0, 0)
                page.screenshot(path=options.picture)
            return
        print(f"{core_count()} cores")
        if options.students:
            mixed_class(Path(folder), options.students, options.in_turn)
        if options.correct:
            correct_class(Path(folder), options.correct, options.rounds)
        if options.compared:
            cost_of_mistakes(Path(folder), options.compared)


if __name__ == "__main__":
    main()
