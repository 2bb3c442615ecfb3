"""Time `racko-kit class` beside `racko-kit grade` on each student in turn, and compare the scores.

Usage: python benchmarks/whole_class.py [--students 500] [--small 50]
       python benchmarks/whole_class.py --picture docs/class-report.png
Needs Linux or macOS; the picture needs Playwright, and chromium on PATH.
"""

import argparse
import compileall
import csv
import json
import random
import shutil
import sys
import tempfile
from pathlib import Path

from measure import KIT, Cost, measured

from autograder.course.assignment import ENGINE, Course
from autograder.course.bugs import plant_bugs
from autograder.course.markers import solution_blocks
from autograder.harness.grade import check_reference
from autograder.staff.cores import core_count

ASSIGNMENT = Course().assignment("checkpoint-a")


def programs(count: int) -> list[str]:
    """Of every 50: 25 right, 21 with a planted bug, 2 with two, a syntax error, a template.

    Each 50 has the same faults, so that classes of different sizes are equally hard to grade.
    """
    chance, source = random.Random(0), ASSIGNMENT.reference.read_text(encoding="utf-8")
    asked_for = {line for block in solution_blocks(source, ASSIGNMENT.reference) for line in block}
    used = check_reference(ASSIGNMENT).used

    def bugs(text: str) -> list[str]:
        return [b.source for b in plant_bugs(text) if b.line in asked_for and b.function in used]

    single, made = bugs(source), []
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


def write_export(folder: Path, texts: list[str]) -> Path:
    """As Gradescope lays one out. Returns the zip, which is beside `folder`."""
    listings = []
    for number, text in enumerate(texts, 1):
        (folder / f"submission_{number}").mkdir(parents=True)
        (folder / f"submission_{number}" / "racko.py").write_text(text, encoding="utf-8")
        listings.append(f"submission_{number}:\n  :submitters:\n  - :name: Student {number:03}\n")
    (folder / "submission_metadata.yml").write_text("".join(listings), encoding="utf-8")
    return Path(shutil.make_archive(str(folder), "zip", folder.parent, folder.name))


def as_a_class(export: Path) -> tuple[Cost, dict[str, float]]:
    out = export.with_name("out")
    cost = measured([KIT, "class", ASSIGNMENT.name, export, "--out", out])
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return cost, {row["Submission"]: float(row["Total"]) for row in csv.DictReader(file)}


def in_turn(folder: Path, half: int) -> tuple[Cost, dict[str, float]]:
    cost, scores, results = Cost(), {}, folder.with_name("results.json")
    for student in sorted(folder.glob("submission_*/racko.py"))[half::2]:
        command = [KIT, "grade", ASSIGNMENT.name, student.parent, "--json", results]
        cost += measured(command, fine=(0, 1))
        tests = json.loads(results.read_bytes())["tests"]
        scores[student.parent.name] = round(sum(test.get("score", 0) for test in tests), 2)
    return cost, scores


def take_picture(report: Path, picture: Path) -> None:
    from playwright.sync_api import sync_playwright

    flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    flags += ["--disable-gpu", "--disable-quic", "--no-first-run"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(viewport={"width": 1000, "height": 960}, offline=True)
        page.goto(report.as_uri())
        page.screenshot(path=picture)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=500)
    parser.add_argument("--small", type=int, default=50, help="a second class, to show growth")
    parser.add_argument("--picture", type=Path, help="only save a picture of the small one's page")
    options = parser.parse_args()
    compileall.compile_dir(ENGINE, quiet=1)  # as installing does
    texts = programs(options.small if options.picture else max(options.students, options.small))
    with tempfile.TemporaryDirectory() as scratch:
        few = write_export(Path(scratch, "small"), texts[: options.small])
        if options.picture:
            as_a_class(few)
            return take_picture(Path(scratch, "out", "report.html"), options.picture)
        many = write_export(Path(scratch, "large"), texts[: options.students])
        # A machine's speed drifts, so each comparison is run half before and half after.
        theirs, expected = in_turn(Path(scratch, "large"), half=0)
        smalls = [as_a_class(few)[0] for _ in range(2)]
        ours, scores = as_a_class(many)
        smalls += [as_a_class(few)[0] for _ in range(2)]
        rest, more = in_turn(Path(scratch, "large"), half=1)
    theirs, expected, every = theirs + rest, expected | more, sum(smalls, Cost())
    small = Cost(every.wall / len(smalls), every.cpu / len(smalls), every.megabytes)
    print(f"{core_count()} cores; {sum(s == 100 for s in scores.values())} get full marks")
    print(f"class, {options.small:<4} students  {small}")
    print(f"class, {options.students:<4} students  {ours}")
    print(f"grade, each in turn   {theirs}")
    print(
        f"class / in turn: {ours.wall / theirs.wall:.3f}; in CPU time {ours.cpu / theirs.cpu:.2f}"
    )
    growth = f"{ours.wall / small.wall:.1f} times as long"
    print(f"{options.students / options.small:.1f} times the students take {growth}")
    if differing := [name for name in expected if scores.get(name) != expected[name]]:
        sys.exit(f"The scores differ: {', '.join(differing)}")
    print(f"All {len(expected)} scores are identical.")


if __name__ == "__main__":
    main()
