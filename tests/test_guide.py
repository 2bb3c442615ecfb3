"""Follow docs/customise.md to the letter, and try each example in docs/writing-tests.md."""

import re
import shlex
import sys

import pytest
from helpers import ROOT, kit, run

from autograder.cli import main
from autograder.course.assignment import ENGINE, Course
from autograder.grading.grade import grade
from autograder.grading.scope import Scope
from autograder.submission.submission import submission_of


def blocks(page):
    """Each code block's language and text, with the paths named in the line before it."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    for lead, language, body in re.findall(r"(.*)\n\n```(\w+)\n((?:.*\n)*?)```", text):
        yield re.findall(r"`(\S+/\S+)`", lead), language, body


def type_commands(body, folder):
    for command, *shown in (step.splitlines() for step in body.split("$ ")[1:]):
        program, *args = shlex.split(command)
        if program == "cd":
            folder /= args[0]
            continue
        answers = [line.rpartition(": ")[2] for line in shown if "--add" in args and ": " in line]
        done = kit(*args, cwd=folder, typed="".join(f"{answer}\n" for answer in answers))
        assert done.returncode == 0, done.stdout + done.stderr
        assert set(shown) <= set(done.stdout.splitlines())
    return folder


def apply_diff(body, path):
    rows = body.splitlines()
    old, new = ("\n".join(row[1:] for row in rows if row[0] != skip) for skip in "+-")
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


@pytest.mark.once
def test_the_guide_works_and_changes_no_engine_file(tmp_path):
    engine = {path: path.read_bytes() for path in ENGINE.rglob("*.py")}
    folder = tmp_path
    for paths, language, body in blocks("customise.md"):
        if language == "console":
            folder = type_commands(body, folder)
        elif language == "diff":
            for path in paths:
                apply_diff(body, folder / path)
        else:
            (folder / paths[0]).parent.mkdir(exist_ok=True)
            (folder / paths[0]).write_text(body, encoding="utf-8")
    assert engine == {path: path.read_bytes() for path in ENGINE.rglob("*.py")}

    graded = kit("grade", "checkpoint-a", "reference/racko", cwd=folder).stdout
    assert re.search(r"show_top_card returns .* 4/4", graded)
    assert re.search(r"Whole game \(17 cases\) +15/15", graded)
    graded = kit("grade", "checkpoint-b", ROOT / "reference/racko", cwd=folder).stdout
    assert "expected | Keep this card?" in graded

    run(
        sys.executable,
        "-m",
        "zipfile",
        "-e",
        "vowels-handout.zip",
        tmp_path / "handout",
        cwd=folder,
    )
    solution = (folder / "reference/vowels/vowels.py").read_text().replace(".lower()", "")
    (tmp_path / "handout/vowels.py").write_text(solution)
    assert "Visible tests: 60/60" in run(sys.executable, "-S", tmp_path / "handout/check.py").stdout

    [hint] = [body for _, _, body in blocks("writing-tests.md") if "@hint" in body]
    (folder / "autograder/assignments/vowels/hints.py").write_text(hint)
    graded = kit("grade", "vowels", tmp_path / "handout", cwd=folder).stdout
    assert "Capital vowels count too." in graded
    assert "Score: 60/100" in graded


def examples():
    """The files of each section that has any, by its heading."""
    text = (ROOT / "docs/writing-tests.md").read_text(encoding="utf-8")
    for heading, section in re.findall(r"(?m)^### (.*)\n((?:(?!##).*\n)*)", text):
        if files := dict(re.findall(r"`(\w+\.py)`:\n\n```python\n((?:.*\n)*?)```", section)):
            yield heading, files


# For each example: a mistake in its first file, and what the student is told.
MISTAKES = {
    "Numbers and exceptions": ("math.pi", "3.14", "should return 12.566, give or take 0.001"),
    "A program that asks and prints": ("0.15", "0.2", "should print the number 6.165"),
    "Files": ("sum(", "max(", "yours, line 1 | Ada 7"),
    "Drawings": ("    t.end_fill()\n", "", "where it should be red"),
    "Plots": ("plt.bar", "plt.plot", "makes a line plot, but it should make a bar chart"),
    "Required and banned": ("smallest(numbers[1:])", "min(numbers)", "must use recursion"),
    "Several files": ("sum(", "max(", "returned 3, but it should return 5"),
    "Classes": ("+=", "=", "7"),
    "Style": ("(number)", "( number )", "square.py:1:12: E201"),
    "Tests that students write": (">=", ">", "is_adult(18)"),
    "Doctests": ("word[0]", "word[-1]", "'AK'"),
}


@pytest.mark.parametrize("heading", [heading for heading, _ in examples()])
def test_each_example_passes_its_solution_and_catches_a_mistake(heading, tmp_path, monkeypatch):
    files = dict(examples())[heading]
    monkeypatch.chdir(tmp_path)
    assert main(["init", ".", "--empty"]) == 0
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    tests = [name for name in files if name.startswith("test_")]
    solution = [name for name in files if name not in tests]
    command = ["new", "lab", "--solution", *solution]
    if tests:
        command += ["--student-tests" if "students write" in heading else "--tests", *tests]
    assert main(command) == 0
    lab = Course.at(tmp_path).assignment("lab")
    assert (lab.settings.template_points, lab.settings.reference_points) == (0, 0)
    right, wrong, told = MISTAKES[heading]
    mistaken = submission_of(lab, files[solution[0]].replace(right, wrong))
    sheet = grade(lab, mistaken, Scope(search=False))
    lost = [result for result in sheet.results if not result.passed]
    assert told in "".join(result.message + "".join(result.said) for result in lost)
    if heading == "Style":
        assert sheet.score == 3
