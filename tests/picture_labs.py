"""Five drawings and five plots, each made into a lab from its solution alone."""

from drafting import new_lab
from helpers import ROOT, edited

from autograder.course.toml_tables import read_toml
from autograder.grading.grade import grade
from autograder.grading.scope import Scope
from autograder.submission.submission import submission_of

PROGRAMS = ROOT / "tests/submissions/pictures"
LABS = read_toml(PROGRAMS / "drawings.toml") | read_toml(PROGRAMS / "plots.toml")


def make_lab(name, folder):
    """Return a lab as `new` makes it, with pandas allowed if a right program uses it."""
    files = {"lab.py": LABS[name]["solution"]}
    for key, file in (("examples", "calls.txt"), ("typed", "sample.in")):
        if key in LABS[name]:
            files[file] = LABS[name][key]
    examples = "".join(f" --examples {file}" for file in list(files)[1:])
    lab = new_lab(folder, files, f"--solution lab.py{examples}")
    if "pandas" in "".join(LABS[name]["right"]):
        settings = lab.package / "settings.toml"
        text = edited(
            settings.read_text(encoding="utf-8"), '["matplotlib', '["pandas", "matplotlib'
        )
        settings.write_text(text, encoding="utf-8")
    return lab.course.assignment("lab")


def sheet_of(lab, source, **scope):
    return grade(lab, submission_of(lab, source), Scope(**scope))


def assert_fair(lab, name, most=None):
    """Check that the right programs get 100, and that the wrong ones lose points and see why."""
    for source in LABS[name]["right"][:most]:
        sheet = sheet_of(lab, source, until_failure=True, search=False)
        assert sheet.score == 100, (source, sheet.problem, sheet.results[-1].message)
    for old, new, told in LABS[name]["wrong"][:most]:
        source = edited(LABS[name]["solution"], old, new)
        last = sheet_of(lab, source, until_failure=True, explain=False).results[-1]
        assert last.score == 0, new
        assert told in last.message, last.message
        assert [image.heading for image in last.explanation.images] == ["Yours", "Expected"]
