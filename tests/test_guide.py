"""Follow docs/customise.md to the letter, and try the hint in docs/writing-tests.md."""

import re
import shlex
import sys

from helpers import ROOT, kit, run

from autograder.course.assignment import ENGINE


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
    assert (
        "`Do` should be `Keep`"
        in kit("grade", "checkpoint-b", ROOT / "reference/racko", cwd=folder).stdout
    )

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

    [(_, _, hint)] = blocks("writing-tests.md")
    (folder / "autograder/assignments/vowels/hints.py").write_text(hint)
    graded = kit("grade", "vowels", tmp_path / "handout", cwd=folder).stdout
    assert "Capital vowels count too." in graded
    assert "Score: 60/100" in graded
